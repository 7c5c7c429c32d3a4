"""Which outputs exist, and the bytes of each."""
