"""Where the built-in templates, static files and sample content are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def bundled(name: str) -> Path:
    """A wheel carries these folders inside the package; an editable install finds them in the checkout."""
    inside = PACKAGE / "_bundled"
    return (inside if inside.is_dir() else PACKAGE.parent.parent) / name
