"""The files that `add` was given, as JSON objects and OpenReview notes."""

import io
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from reviewdigest.folders import visible_files
from reviewdigest.importing.openreview.notes import Forum, gather
from reviewdigest.problems import Failure, Problem, Severity, Unreadable, error, system_error
from reviewdigest.project.discover import CONTENT, DRAFTS, PAPERS, SUFFIXES
from reviewdigest.records import foreign
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.split import Piece, as_utf8, is_utf8, split
from reviewdigest.records.window import MOST_BYTES

REVIEWS = Path(CONTENT, "reviews")
STANDARD_INPUT = "standard input"
MOST_EXPORT_BYTES = 250 * MOST_BYTES

_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]++|(?:```|~~~)\w*+)*+")


@dataclass(frozen=True)
class Source:
    file: str
    folder: str  # the named folder in which it was found; empty if it was named itself

    @cached_property
    def is_draft(self) -> bool:
        return lies_in(self.file, DRAFTS)

    @cached_property
    def is_in_content(self) -> bool:
        return lies_in(self.file, CONTENT)

    @cached_property
    def is_stored(self) -> bool:
        return lies_in(self.file, REVIEWS)


def find_sources(paths: Sequence[str]) -> list[Source]:
    if missing := [path for path in paths if path != "-" and not os.path.exists(path)]:
        hint = "Name the files or folders that hold the reviews."
        raise Failure(*(error("no such file or folder, so there are no records", hint, file=path) for path in missing))
    sources: dict[str, Source] = {}
    for path in paths:
        if path == "-" or not os.path.isdir(path):
            sources[os.path.abspath(path)] = Source(STANDARD_INPUT if path == "-" else str(Path(path)), "")
            continue
        # Drafts are released by naming them, never by naming a folder around them.
        holds_drafts = lies_in(DRAFTS, path) and not lies_in(path, DRAFTS)
        for file in record_files(str(Path(path))):
            if not (holds_drafts and lies_in(file, DRAFTS)):
                sources.setdefault(os.path.abspath(file), Source(file, path))
    return list(sources.values())


def record_files(folder: str) -> Iterator[str]:
    return (file for file in visible_files(folder) if file.lower().endswith(SUFFIXES) and Path(file).name != PAPERS)


def lies_in(path: str, folder: str | Path) -> bool:
    return path != STANDARD_INPUT and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def read_source(file: str, piped: bytes, forums: dict[str, Forum]) -> Iterator[Piece | Problem]:
    """The file's records and faults. An export's notes go to `forums` instead, since a forum may span files."""
    try:
        with _opened(file, piped) as stream:
            start = stream.read(MOST_BYTES)
            stream.seek(0)
            if foreign.looks_like_export(start) and (found := _read_export(stream, file, forums)) is not None:
                yield from found
            else:
                stream.seek(0)
                yield from split(stream if is_utf8(start) else as_utf8(stream.read()), file)
    except UnicodeError as fault:
        encoding = getattr(fault, "encoding", "utf-8").upper()
        yield error(f"unknown encoding: it is not valid {encoding}", "Save the file as UTF-8.")
    except OSError as fault:
        yield system_error(fault, file)


def piped_input(sources: Sequence[Source]) -> bytes:
    return sys.stdin.buffer.read() if any(source.file == STANDARD_INPUT for source in sources) else b""


def _opened(file: str, piped: bytes) -> BinaryIO:
    if file == STANDARD_INPUT:
        return io.BytesIO(piped)
    return open(file, "rb") if os.path.isfile(file) else io.BytesIO(Path(file).read_bytes())  # a pipe cannot rewind


def _read_export(stream: BinaryIO, file: str, forums: dict[str, Forum]) -> list[Problem] | None:
    """None if it holds no note after all."""
    if (size := stream.seek(0, os.SEEK_END)) > MOST_EXPORT_BYTES:
        message = f"the export takes {size / MOST_BYTES:,.0f} MB, and the limit is {MOST_EXPORT_BYTES // MOST_BYTES} MB"
        return [error(message, "Export it in several files, and add them one at a time.")]
    stream.seek(0)
    try:
        values = list(_values(_text(stream.read())))
    except Unreadable as fault:
        return [fault.problem()]
    if not gather(values, file, forums):
        return None
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    if any(
        isinstance(item, dict) and (foreign.is_plain(item) or {"arxiv_id", "verdict"} <= item.keys()) for item in items
    ):
        message = "records lie among this export's notes, and were not added"
        return [Problem(Severity.WARNING, message, "Put them in a file of their own, and add that.")]
    return []


def _text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data))


def _values(text: str) -> Iterator[Any]:
    """One JSON value, or many in a row, as from fetching page after page into one file."""
    decoder, at = json.JSONDecoder(parse_constant=lambda _: None), 0
    while (gap := _BETWEEN_VALUES.match(text, at)) and gap.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except RecursionError:
            raise Unreadable("nested too deeply to be read", "Check that this is an OpenReview export.") from None
        except ValueError:
            raise _explained(text, gap.end()) from None
        yield value


def _explained(text: str, start: int) -> Unreadable:
    try:
        decode_exactly(text[start:].encode(errors="replace"))
    except Unreadable as fault:
        return Unreadable(fault.message, fault.hint, text.count("\n", 0, start) + max(fault.line, 1))
    return Unreadable("broken JSON", "Export it again.")
