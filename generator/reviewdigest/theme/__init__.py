"""Templates and static files: the built-in ones, under the working folder's overrides."""
