"""The records in content/ and drafts/: which original each came from, and what a later one changes."""
