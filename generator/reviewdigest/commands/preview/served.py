"""The site as the preview shows it: each file as soon as the build in hand has made it, and none from before."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reviewdigest import urls
from reviewdigest.editing.shelf import Shelf
from reviewdigest.engine.stage import Output
from reviewdigest.hashes import hash_of

_MADE_IN_THE_BROWSER = (urls.SEARCH, urls.SAVED)


class ServedSite(NamedTuple):
    base_path: str = "/"
    outputs: Mapping[str, Output] = {}  # it grows until the site is complete
    folders: tuple[Path, ...] = ()  # in which a file may be: the stage, then the site
    theme: str = ""  # changes with the styles, scripts and images
    key: str = ""  # changes with anything
    is_complete: bool = False
    problems: str = ""  # that stopped the last build, so that these are the outputs of the one before
    warnings: str = ""
    shelf: Shelf | None = None  # the last reading of the records, even if it led to no site

    def find(self, paths: Iterable[str]) -> Output | None:
        """The first of them that is there."""
        return next((output for path in paths if (output := self.outputs.get(path))), None)

    def read(self, output: Output) -> bytes | None:
        """None while the build is writing or moving the file."""
        for folder in self.folders:
            with suppress(OSError):
                if hash_of(data := (folder / output.path).read_bytes()) == output.hash:
                    return data
        return None

    def version(self, output: Output | None) -> str:
        """A page reloads when this changes."""
        if output is None:
            return "none"
        return output.hash.hex() + (self.key if output.path in _MADE_IN_THE_BROWSER else self.theme)
