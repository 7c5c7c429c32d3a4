"""What papers are about: their keywords, their topics, and which are related."""
