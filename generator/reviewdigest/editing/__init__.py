"""The editor's acts. Each writes ordinary files, and returns the changes by which it can be undone."""
