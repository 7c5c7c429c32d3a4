"""OpenReview's exports."""
