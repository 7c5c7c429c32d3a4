"""From files to a site: read, review, plan, render, write."""
