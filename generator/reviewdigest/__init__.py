"""Publish reviews of research papers as a static website.

The public surface is the names below, the command line, and `reviewdigest.cli.main`.
"""

__version__ = "0.1.0"

from reviewdigest.api import build, check, read
from reviewdigest.problems import Failure

__all__ = ["Failure", "__version__", "build", "check", "read"]
