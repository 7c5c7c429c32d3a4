"""The one hash by which inputs, outputs and cache entries are compared."""

import hashlib
from pathlib import Path

SIZE = 16


def digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:SIZE]


def digest_of(*values: object) -> bytes:
    """For values whose `repr` is complete and stable: no sets, no plain objects."""
    return digest(ascii(values).encode())


def file_digest(path: str | Path) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").digest()[:SIZE]
