"""Jobs, their cache, the worker pool and the site's folder. Nothing here knows what a review is."""
