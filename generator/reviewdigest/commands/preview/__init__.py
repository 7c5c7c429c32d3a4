"""`serve`: the preview."""
