"""From records to papers: what is published, which reviews are current, splits, topics and related papers."""
