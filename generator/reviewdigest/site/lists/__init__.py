"""Every page that lists or counts papers."""
