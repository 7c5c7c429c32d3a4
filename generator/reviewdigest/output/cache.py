"""Results of earlier builds, each under the hash of all that went into it."""

import pickle
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from reviewdigest.problems import Failure, error

_ROWS_PER_WRITE = 300
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class Damaged(Exception):
    """The cache cannot be trusted. The build starts again without it."""


class Cache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._used: set[bytes] = set()
        self._unwritten: dict[bytes, bytes] = {}
        database.executescript(
            "PRAGMA page_size = 16384; PRAGMA synchronous = OFF; PRAGMA cache_size = -16000;"
            "PRAGMA secure_delete = OFF;"
            "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, checksum INTEGER, value BLOB);"
            "BEGIN"  # else each of a rebuild's many reads would lock the file afresh
        )
        self._stored: set[bytes] = {key for (key,) in database.execute("SELECT key FROM entries")}

    def get(self, key: bytes) -> Any:
        """The value, or None."""
        data = self._read(key)
        try:
            return None if data is None else pickle.loads(data)
        except Exception as fault:  # unpickling can raise anything
            raise Damaged from fault

    def put(self, key: bytes, value: object) -> None:
        self.put_bytes(key, pickle.dumps(value, pickle.HIGHEST_PROTOCOL))

    def get_bytes(self, key: bytes) -> bytes:
        """For data that another entry refers to, and that must therefore be there."""
        if (data := self._read(key)) is None:
            raise Damaged
        return data

    def put_bytes(self, key: bytes, data: bytes) -> None:
        self._used.add(key)
        self._stored.add(key)
        self._unwritten[key] = data
        if len(self._unwritten) >= _ROWS_PER_WRITE:
            self.flush()

    def flush(self) -> None:
        rows = [(key, _checksum(key, data), data) for key, data in self._unwritten.items()]
        places = ", ".join(["(?, ?, ?)"] * len(rows))
        if rows:  # one statement, because each step of `executemany` gives way to the other threads
            self._database.execute(f"REPLACE INTO entries VALUES {places}", list(chain.from_iterable(rows)))
        self._unwritten.clear()

    def keep(self, keys: Iterable[bytes]) -> None:
        self._used.update(keys)

    def forget_unused(self) -> None:
        self._database.executemany("DELETE FROM entries WHERE key = ?", zip(self._stored - self._used))

    def _read(self, key: bytes) -> bytes | None:
        self._used.add(key)
        if key not in self._stored:
            return None
        if key in self._unwritten:
            return self._unwritten[key]
        row = self._database.execute("SELECT checksum, value FROM entries WHERE key = ?", (key,)).fetchone()
        checksum, data = row or (None, None)
        if not isinstance(data, bytes) or checksum != _checksum(key, data):
            raise Damaged
        return data


@contextmanager
def open_cache(file: Path, clean: bool) -> Iterator[Cache]:
    """What was learnt is saved only if the block ends without an exception."""
    if clean:
        for name in (file.name + "-journal", file.name):
            file.with_name(name).unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(file)) as database:
            yield (cache := Cache(database))
            cache.flush()
            database.commit()
    except (sqlite3.Error, UnicodeDecodeError) as fault:
        if clean or getattr(fault, "sqlite_errorcode", 0) & 0xFF in _NO_ROOM:
            raise Failure(
                error(f"cannot write the cache: {fault}", "Check that the disk has room.", file=str(file))
            ) from None
        raise Damaged from fault


def _checksum(key: bytes, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key))
