"""The editor's two TOML files: `reviewdigest.toml` and `content/editorial.toml`."""
