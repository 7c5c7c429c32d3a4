"""Where files wait until the whole build has succeeded."""

from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from reviewdigest.hashes import hash_of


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
        return self.scratch / f"site/{path}"

    def write(self, path: str, data: bytes) -> Output:
        if self.keeps_files or path in self.wanted:
            file = self.file(path)
            try:
                file.write_bytes(data)
            except FileNotFoundError:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
        return Output(path, hash_of(data), len(data))
