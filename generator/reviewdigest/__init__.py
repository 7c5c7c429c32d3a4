"""Publish machine reviews of arXiv papers as a static website.

The public surface is the command line, `reviewdigest.cli.main` and `__version__`.
"""

__version__ = "0.1.0"
