"""`papers.jsonl`: what arXiv says of each paper, one row each, in the shape of arXiv's bulk snapshot."""

import io
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import orjson

from reviewdigest.encoding import text_of
from reviewdigest.model import one_line
from reviewdigest.problems import Problem, Severity, Unreadable, describe, error
from reviewdigest.records import values
from reviewdigest.records.decode import decode
from reviewdigest.records.scanner import STRAY_BYTES
from reviewdigest.records.split import split

_MEND = "Mend this row, or delete it and run `reviewdigest fetch`."
_RENAME = "Give this file another name."


class ArxivRow(NamedTuple):
    """What arXiv says of a paper, with its TeX as it came."""

    title: str
    authors: str
    categories: str
    abstract: str
    file: str
    latest_version: int | None = None
    journal_ref: str = ""
    doi: str = ""


class Entry(NamedTuple):
    """A row, and the JSON that it was read from."""

    arxiv_id: str
    row: ArxivRow
    data: bytes


def read_papers(files: Mapping[str, bytes]) -> tuple[dict[str, ArxivRow], list[Problem]]:
    """A later row replaces an earlier one, so that an editor can correct a title by adding a line."""
    problems: list[Problem] = []
    papers = {entry.arxiv_id: entry.row for file, data in files.items() for entry in entries(file, data, problems)}
    return papers, problems


def entries(file: str, data: bytes, problems: list[Problem]) -> Iterator[Entry]:
    try:
        data = as_utf8(data)
    except Unreadable as fault:
        problems.append(fault.problem(file))
        return
    for line, written, fields in _objects(file, data, problems):
        found: list[Problem] = []
        try:
            yield Entry(*parse_row(fields or decode(written), file, found), written)
        except Unreadable as fault:
            found.append(error(fault.message, _RENAME if fault.hint == _RENAME else _MEND, line=fault.line))
        problems += (problem.at(file, line) for problem in found)


def _objects(file: str, data: bytes, problems: list[Problem]) -> Iterator[tuple[int, bytes, dict[str, Any] | None]]:
    """Each row's line, its bytes and, if they are parsed already, its fields.

    A row on a line of its own may be of any size, as format version 1 allows. The splitter, which has a record's
    limits, takes over at the first line of any other kind.
    """
    stream = io.BytesIO(data)
    for number, line in enumerate(stream, 1):
        if line.isspace():
            continue
        if fields := _plain_row(line):
            yield number, line.strip(), fields
            continue
        for piece in split(io.BytesIO(line + stream.read()), file):
            if isinstance(piece, Problem):
                problems.append(piece._replace(file="", hint=_MEND).at(file, number))
            else:
                yield number + piece.line - 1, piece.data, None


def _plain_row(line: bytes) -> dict[str, Any] | None:
    try:
        value = orjson.loads(line)
    except orjson.JSONDecodeError:
        return None
    return value if isinstance(value, dict) else None


def as_utf8(data: bytes) -> bytes:
    """Without a byte-order mark. A byte that is not UTF-8 stays, to be reported with its row."""
    return text_of(data, STRAY_BYTES).encode(errors=STRAY_BYTES)


def parse_row(fields: Mapping[str, Any], file: str, warnings: list[Problem]) -> tuple[str, ArxivRow]:
    if "verdict" in fields:
        raise Unreadable("this is a review, but the name papers.jsonl is kept for titles and authors", _RENAME)
    try:
        arxiv_id, _ = values.arxiv_id(fields.get("id"))
    except Unreadable as fault:
        raise Unreadable(f"id: {fault.message}") from None
    row = ArxivRow(
        title=_unwrapped(fields, "title"),
        authors=_unwrapped(fields, "authors", separator=", "),
        categories=_unwrapped(fields, "categories"),
        abstract=_unwrapped(fields, "abstract"),
        file=file,
        latest_version=_latest_version(fields, warnings),
        journal_ref=_optional(fields, "journal_ref", warnings) or _optional(fields, "journal-ref", warnings),
        doi=_optional(fields, "doi", warnings),
    )
    return arxiv_id, row


def _unwrapped(fields: Mapping[str, Any], key: str, separator: str = " ") -> str:
    """arXiv hard-wraps its text, even inside formulas."""
    value = fields.get(key)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = separator.join(value)
    if value is not None and not isinstance(value, str):
        raise Unreadable(f"{key}: expected text, found {describe(value)}")
    return one_line(value) if value else ""


def _optional(fields: Mapping[str, Any], key: str, warnings: list[Problem]) -> str:
    try:
        return _unwrapped(fields, key)
    except Unreadable as fault:
        warnings.append(Problem(Severity.WARNING, f"{fault.message}, so it is left out", _MEND))
        return ""


def _latest_version(fields: Mapping[str, Any], warnings: list[Problem]) -> int | None:
    """The snapshot lists every version, as `[{"version": "v1"}]` or, in older copies, `["v1"]`."""
    key = "versions" if values.is_blank(fields.get("latest_version")) else "latest_version"
    if values.is_blank(written := fields.get(key)):
        return None
    listed = written if isinstance(written, list) else [written]
    try:
        numbers = [values.version(item.get("version") if isinstance(item, dict) else item) for item in listed]
    except Unreadable as fault:
        warnings.append(Problem(Severity.WARNING, f"{key}: {fault.message}, so it is left out", _MEND))
        return None
    return max(filter(None, numbers), default=None)
