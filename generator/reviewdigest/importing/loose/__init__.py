"""JSON of no fixed format, where its meaning is plain."""
