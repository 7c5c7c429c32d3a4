"""Where files wait until the whole build has succeeded."""

import os
from typing import NamedTuple

from reviewdigest.digests import digest
from reviewdigest.model import Output


class Stage(NamedTuple):
    """Without a folder it keeps nothing, which is how `check` runs a build."""

    folder: str | None

    def write(self, path: str, data: bytes) -> Output:
        if self.folder:
            file = f"{self.folder}/{path}"
            try:
                _write(file, data)
            except FileNotFoundError:
                os.makedirs(os.path.dirname(file), exist_ok=True)
                _write(file, data)
        return Output(path, digest(data), len(data))

    def take(self, file: str, path: str) -> tuple[Output, bytes]:
        """Move in a file that another program wrote in the same workspace."""
        with open(file, "rb") as source:
            data = source.read()
        target = f"{self.folder}/{path}"
        try:
            os.replace(file, target)
        except FileNotFoundError:
            os.makedirs(os.path.dirname(target), exist_ok=True)
            os.replace(file, target)
        return Output(path, digest(data), len(data)), data


def _write(file: str, data: bytes) -> None:
    """Without `open`, which makes three more system calls for each of thousands of small files."""
    descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0), 0o666)
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    finally:
        os.close(descriptor)
