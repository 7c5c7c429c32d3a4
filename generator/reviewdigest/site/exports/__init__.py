"""Tables, citations and other copies for use elsewhere."""
