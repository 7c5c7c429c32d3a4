"""Tokens to HTML, plain text, Markdown and TeX."""
