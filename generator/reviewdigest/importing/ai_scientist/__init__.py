"""The AI Scientist's folders."""
