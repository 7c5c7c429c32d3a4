"""Which file stands for each template and static name."""

import os
from pathlib import Path

from reviewdigest.bundled import bundled
from reviewdigest.folders import visible_files

TEMPLATES = "templates"
STATIC = "static"
_BUILD_INPUTS = ("package.json", "package-lock.json")


def built_in_files(kind: str) -> dict[str, Path]:
    return _files(bundled(kind))


def own_files(root: Path, kind: str) -> dict[str, Path]:
    """In this project's own checkout the digest's files are the built-in ones, and count once."""
    folder = root / kind
    return _files(folder) if folder.is_dir() and folder.resolve() != bundled(kind).resolve() else {}


def static_files(root: Path) -> dict[str, Path]:
    """Names that GitHub Pages would drop are left out."""
    files = built_in_files(STATIC) | own_files(root, STATIC)
    return {
        name: files[name]
        for name in sorted(files)
        if not (name in _BUILD_INPUTS or name.startswith("node_modules/") or "/_" in f"/{name}")
    }


def _files(folder: Path) -> dict[str, Path]:
    return {Path(os.path.relpath(file, folder)).as_posix(): Path(file) for file in visible_files(str(folder))}
