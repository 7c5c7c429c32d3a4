"""The steps of `add`: read the sources, compare with what is stored, write, and say what happened."""
