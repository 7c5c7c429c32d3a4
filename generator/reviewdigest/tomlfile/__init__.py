"""TOML as editors write it, read so that every mistake is named with its file, line and key."""
