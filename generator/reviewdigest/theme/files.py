"""Which file stands for each template and static name."""

import os
from pathlib import Path

from reviewdigest.bundled import bundled
from reviewdigest.folders import visible_files

TEMPLATES = "templates"
STATIC = "static"
_BUILD_INPUTS = ("package.json", "package-lock.json")


def overrides(kind: str) -> Path | None:
    """In this project's own checkout the working folder's files are the built-in ones, and count once."""
    folder = Path(kind)
    return folder if folder.is_dir() and not folder.samefile(bundled(kind)) else None


def theme_files(kind: str) -> dict[str, str]:
    """The file for each name. Names that GitHub Pages would drop are left out."""
    files = {}
    for folder in filter(None, (bundled(kind), overrides(kind))):
        for file in visible_files(str(folder)):
            name = Path(os.path.relpath(file, folder)).as_posix()
            unpublished = name in _BUILD_INPUTS or name.startswith("node_modules/") or "/_" in f"/{name}"
            if not (kind == STATIC and unpublished):
                files[name] = file
    return dict(sorted(files.items()))
