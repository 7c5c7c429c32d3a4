"""The only code that writes or deletes in the site's folder."""
