"""Publish reviews of research papers as a static website.

The public surface is the names below, the command line, and `reviewdigest.cli.main`.
"""

from typing import TYPE_CHECKING, Any

from reviewdigest.version import VERSION

if TYPE_CHECKING:
    from reviewdigest.api import Failure, build, check, read

__version__ = VERSION
__all__ = ["Failure", "__version__", "build", "check", "read"]


def __getattr__(name: str) -> Any:
    """Loaded when first used, since every command and every worker imports this package."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from reviewdigest import api

    return getattr(api, name)
