"""What `add` writes into a record about its past, and what a build makes of that."""
