"""Where files wait until the whole build has succeeded."""

import os
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msgspec import Struct

from reviewdigest.hashes import hash_of

_SITE = "site"


class Output(Struct, frozen=True, array_like=True):
    """One file of the site."""

    path: str
    hash: bytes
    size: int


class Stage(NamedTuple):
    scratch: Path
    keeps_files: bool  # `check` runs a build that keeps none
    wanted: frozenset[str] = frozenset()  # to be read back, and so kept in any case

    def file(self, path: str) -> Path:
        return self.scratch / f"{_SITE}/{path}"

    def write(self, path: str, data: bytes) -> Output:
        if self.keeps_files or path in self.wanted:
            with _created(f"{self.scratch}/{_SITE}/{path}") as file:  # a Path would cost as much as the writing
                file.write(data)
        return Output(path, hash_of(data), len(data))


def _created(file: str) -> BinaryIO:
    try:
        return open(file, "wb")
    except FileNotFoundError:
        os.makedirs(os.path.dirname(file), exist_ok=True)
        return open(file, "wb")
