"""The files in content/ and drafts/. What a command changes stays in memory, and is written in one step at its end."""

import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from reviewdigest.folders import bytes_in, write_whole
from reviewdigest.importing.inputs import REVIEWS, record_files
from reviewdigest.importing.storing.checked import encoded
from reviewdigest.library.reading import Record
from reviewdigest.problems import Failure, Problem, error
from reviewdigest.project.discover import CONTENT, DRAFTS, LEDGER
from reviewdigest.project.ledger import Ledger, file_key, read_ledger
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.read import pieces_of
from reviewdigest.records.split import Piece

LEDGER_FILE = Path(CONTENT, LEDGER)


class Files:
    def __init__(self) -> None:
        self._changes: dict[Path, bytes | None] = {}  # None removes a file
        self._removed: dict[str, set[int]] = {}  # by file, the places of the records that leave it
        self._pieces = lru_cache(maxsize=16)(pieces_of)
        faults: list[Problem] = []
        self.ledger = read_ledger({str(LEDGER_FILE): bytes_in(LEDGER_FILE) or b""}, faults)
        if faults:
            raise Failure(*faults)
        if self.ledger.unfinished:
            for file in (*record_files(str(REVIEWS)), *record_files(DRAFTS)):
                if self.ledger.is_unfinished(file):
                    self._changes[Path(file)] = None

    def load(self, record: Record) -> dict[str, Any]:
        data = self._changes.get(Path(record.file))
        if data is None:
            pieces = self._pieces(record.file)
            if record.place >= len(pieces):
                raise Failure(error("the file changed while it was being read", "Try again.", file=record.file))
            data = pieces[record.place].data
        fields: dict[str, Any] = decode_exactly(data)
        return fields

    def is_alone(self, record: Record) -> bool:
        return Path(record.file) in self._changes or len(self._pieces(record.file)) == 1

    def is_free(self, name: str) -> bool:
        """In both folders, so that moving a file from one to the other replaces nothing."""
        for file in (REVIEWS / name, Path(DRAFTS, name)):
            if self._changes[file] is not None if file in self._changes else os.path.lexists(file):
                return False
        return True

    def write(self, file: Path, data: bytes) -> None:
        self._changes[file] = data

    def remove(self, record: Record) -> None:
        if self.is_alone(record):
            self._changes[Path(record.file)] = None
        else:
            self._removed.setdefault(record.file, set()).add(record.place)

    def commit(self) -> dict[Path, bytes | None]:
        """Gives what each file held before. The ledger names the new files first, so a build sees all or none."""
        for name, places in self._removed.items():
            rest = [piece for place, piece in enumerate(self._pieces(name)) if place not in places]
            self._changes[Path(name)] = _as_file(rest, name) if rest else None
        before = {file: bytes_in(file) for file in (*self._changes, LEDGER_FILE)}
        written = {file: data for file, data in self._changes.items() if data is not None}
        new = {file_key(file) for file in written if before[file] is None}
        if new:
            earlier = read_ledger({LEDGER: before[LEDGER_FILE] or b""}, [])
            _save(replace(earlier, withheld=self.ledger.withheld, unfinished=earlier.unfinished | new))
        if any(file.parts[0] == DRAFTS for file in written):
            _ignore_drafts()
        for file, data in written.items():
            write_whole(file, data)
        removed = self._changes.keys() - written.keys()
        for file in filter(self.ledger.is_unfinished, removed):
            file.unlink(missing_ok=True)
        _save(replace(self.ledger, unfinished=set()))
        for file in removed:
            file.unlink(missing_ok=True)
        if bytes_in(LEDGER_FILE) == before[LEDGER_FILE]:
            del before[LEDGER_FILE]
        return before


def _as_file(pieces: list[Piece], name: str) -> bytes:
    if name.lower().endswith(".json"):
        return b"[\n" + b",\n".join(piece.data for piece in pieces) + b"\n]\n"
    return b"".join(encoded(decode_exactly(piece.data)) for piece in pieces)


def _save(ledger: Ledger) -> None:
    data = ledger.encoded()
    if data != (bytes_in(LEDGER_FILE) or b""):
        write_whole(LEDGER_FILE, data)


def _ignore_drafts() -> None:
    """So that no draft reaches a public repository."""
    rules = Path(DRAFTS, ".gitignore")
    if not bytes_in(rules):
        rules.parent.mkdir(exist_ok=True)
        rules.write_text("*\n")
