"""The digest's folder: its files, settings, editorial decisions, pages and issues."""
