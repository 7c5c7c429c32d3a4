"""`fetch`: papers' details from arXiv."""
