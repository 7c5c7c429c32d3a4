"""The files that `add` was given, and the JSON in them."""

import io
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from reviewdigest.encoding import text_of
from reviewdigest.folders import visible_files
from reviewdigest.problems import Failure, Unreadable, error
from reviewdigest.project.discover import CONTENT, DRAFTS, LEDGER, PAPERS, SUFFIXES
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.scanner import MOST_BYTES

REVIEWS = Path(CONTENT, "reviews")
STANDARD_INPUT = "standard input"
MOST_ORIGINAL_BYTES = 20 * MOST_BYTES  # of one object, which in a filter can take 70 times as much memory
_MOST_EXPORT_BYTES = 250 * MOST_BYTES

_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]++|(?:```|~~~)\w*+)*+")


@dataclass(frozen=True)
class InputFile:
    path: str
    folder: str = ""  # the named folder in which it was found; empty if it was named itself
    digest: Path | None = None  # another digest, among whose records or drafts it lies
    piped: bytes = field(default=b"", compare=False, repr=False)

    @cached_property
    def is_draft(self) -> bool:
        return lies_in(self.path, DRAFTS)

    @cached_property
    def is_in_content(self) -> bool:
        return lies_in(self.path, CONTENT)

    def open(self) -> BinaryIO:
        if self.path == STANDARD_INPUT:
            return io.BytesIO(self.piped)
        # A pipe cannot rewind, and Windows does not let a draft be removed on its release while it is open.
        if self.is_draft or not os.path.isfile(self.path):
            return io.BytesIO(Path(self.path).read_bytes())
        return open(self.path, "rb")


def find_inputs(paths: Sequence[str]) -> list[InputFile]:
    """It reads standard input now, so that a slow pipe keeps no other `add` waiting."""
    # A fresh clone has no folder of drafts.
    paths = [path for path in paths if os.path.exists(path) or Path(path) != Path(DRAFTS)]
    if missing := [path for path in paths if path != "-" and not os.path.exists(path)]:
        hint = "Name the files or folders that hold the reviews."
        raise Failure(*(error("no such file or folder, so there are no records", hint, file=path) for path in missing))
    files: dict[str, InputFile] = {}
    for path in dict.fromkeys(paths):
        if path == "-":
            files[path] = InputFile(STANDARD_INPUT, piped=sys.stdin.buffer.read())
        elif not os.path.isdir(path):
            files[os.path.abspath(path)] = InputFile(str(Path(path)))
        else:
            # Drafts are released by naming them, never by naming a folder around them.
            holds_drafts = lies_in(DRAFTS, path) and not lies_in(path, DRAFTS)
            for file in record_files(str(Path(path))):
                if not (holds_drafts and lies_in(file, DRAFTS)):
                    files.setdefault(os.path.abspath(file), InputFile(file, path))
    return list(files.values())


def record_files(folder: str) -> Iterator[str]:
    for file in visible_files(folder):
        if file.lower().endswith(SUFFIXES) and Path(file).name not in (PAPERS, LEDGER):
            yield file


def lies_in(path: str, folder: str | Path) -> bool:
    return path != STANDARD_INPUT and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def all_values(stream: BinaryIO) -> list[Any]:
    """One JSON value, or many in a row, as from fetching page after page into one file."""
    if (size := stream.seek(0, os.SEEK_END)) > _MOST_EXPORT_BYTES:
        limit = _MOST_EXPORT_BYTES // MOST_BYTES
        message = f"the export takes {size / MOST_BYTES:,.0f} MB, and the limit is {limit} MB"
        raise Unreadable(message, "Export it in several files, and add them one at a time.")
    stream.seek(0)
    text = text_of(stream.read())
    decoder, at, values = json.JSONDecoder(parse_constant=lambda _: None), 0, []
    while (gap := _BETWEEN_VALUES.match(text, at)) and gap.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except RecursionError:
            raise Unreadable("nested too deeply to be read", "Check that this is an export.") from None
        except ValueError:
            raise _explained(text, gap.end()) from None
        values.append(value)
    return values


def _explained(text: str, start: int) -> Unreadable:
    try:
        decode_exactly(text[start:].encode(errors="replace"))
    except Unreadable as fault:
        return Unreadable(fault.message, fault.hint, text.count("\n", 0, start) + max(fault.line, 1))
    return Unreadable("broken JSON", "Export it again.")
