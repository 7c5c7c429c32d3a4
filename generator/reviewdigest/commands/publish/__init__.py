"""`publish`: the site to a branch."""
