"""The one hash by which inputs, outputs and cache entries are compared."""

import hashlib
import json
from pathlib import Path

SIZE = 16


def hash_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:SIZE]


def hash_of_values(*values: object) -> bytes:
    """For values whose `repr` is complete and stable: no sets, no plain objects."""
    return hash_of(ascii(values).encode())


def hash_of_json(value: object) -> str:
    """The same for the same JSON, however it is laid out."""
    return hash_of(json.dumps(value, sort_keys=True).encode()).hex()[:16]


def hash_of_file(path: str | Path) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").digest()[:SIZE]


def mark_of(source: str) -> str:
    """By this a page of the preview says which wording of a text it shows."""
    return hash_of(source.encode()).hex()[:8]
