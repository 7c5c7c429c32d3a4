"""Records that are in one of the two formats already."""
