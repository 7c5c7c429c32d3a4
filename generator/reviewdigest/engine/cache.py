"""Results of earlier builds, each under the hash of all that went into it.

Values are MessagePack, decoded to types that the caller names, so nothing read from here can run code.
"""

import sqlite3
import zlib
from collections.abc import Collection
from itertools import chain
from pathlib import Path
from types import TracebackType
from typing import Self, TypeVar

import msgspec

from reviewdigest.problems import Failure, error

T = TypeVar("T")

_ROWS_PER_WRITE = 300
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class Damaged(Exception):
    """The cache cannot be trusted. The build starts again without it."""


def decoded(decoder: msgspec.msgpack.Decoder[T], data: bytes) -> T:
    try:
        return decoder.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as fault:
        raise Damaged from fault


class Cache:
    """What was learnt is kept only once it is saved."""

    def __init__(self, file: Path, clean: bool) -> None:
        self._file, self._is_new = file, clean
        self._unwritten: dict[bytes, bytes] = {}
        if clean or file.is_symlink():
            for name in (file.name + "-journal", file.name):
                file.with_name(name).unlink(missing_ok=True)

    def __enter__(self) -> Self:
        try:
            self._database = sqlite3.connect(self._file)
            self._database.executescript(
                "PRAGMA page_size = 16384; PRAGMA synchronous = OFF; PRAGMA cache_size = -16000;"
                "PRAGMA secure_delete = OFF; PRAGMA trusted_schema = OFF;"
                "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, checksum INTEGER, value BLOB);"
                "BEGIN"  # else each of a rebuild's many reads would lock the file afresh
            )
            self._stored: set[bytes] = {key for (key,) in self._database.execute("SELECT key FROM entries")}
        except (sqlite3.Error, UnicodeDecodeError) as fault:
            raise self._explained(fault) from fault
        return self

    def __exit__(self, kind: object, fault: BaseException | None, trace: TracebackType | None) -> None:
        self._database.close()
        if isinstance(fault, sqlite3.Error):
            raise self._explained(fault) from fault

    @property
    def is_empty(self) -> bool:
        return not self._stored

    def get(self, key: bytes) -> bytes | None:
        if key not in self._stored:
            return None
        if key in self._unwritten:
            return self._unwritten[key]
        row = self._database.execute("SELECT checksum, value FROM entries WHERE key = ?", (key,)).fetchone()
        checksum, data = row or (None, None)
        if not isinstance(data, bytes) or checksum != _checksum(key, data):
            raise Damaged
        return data

    def require(self, key: bytes) -> bytes:
        """For data that another entry refers to, and that must therefore be there."""
        if (data := self.get(key)) is None:
            raise Damaged
        return data

    def put(self, key: bytes, data: bytes) -> None:
        self._stored.add(key)
        self._unwritten[key] = data
        if len(self._unwritten) >= _ROWS_PER_WRITE:
            self._flush()

    def forget_all_but(self, keys: Collection[bytes]) -> None:
        self._flush()
        unused = self._stored.difference(keys)
        self._database.executemany("DELETE FROM entries WHERE key = ?", zip(unused))
        self._stored -= unused

    def save(self) -> None:
        self._flush()
        self._database.commit()
        self._database.execute("BEGIN")

    def _flush(self) -> None:
        rows = [(key, _checksum(key, data), data) for key, data in self._unwritten.items()]
        places = ", ".join(["(?, ?, ?)"] * len(rows))
        if rows:  # one statement, because each step of `executemany` gives way to the other threads
            self._database.execute(f"REPLACE INTO entries VALUES {places}", list(chain.from_iterable(rows)))
        self._unwritten.clear()

    def _explained(self, fault: Exception) -> Exception:
        if self._is_new or getattr(fault, "sqlite_errorcode", 0) & 0xFF in _NO_ROOM:
            hint = "Check that the disk has room."
            return Failure(error(f"cannot write the cache: {fault}", hint, file=str(self._file)))
        return Damaged()


def _checksum(key: bytes, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key))
