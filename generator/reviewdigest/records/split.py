"""Cut a file into records without parsing it or holding it in memory.

One scanner serves an object, an array, JSON Lines, objects run together and code fences. After a
broken record it resumes at the next line that starts one, so that the rest is not lost.
"""

import io
import json
import re
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import BinaryIO, NamedTuple

import msgspec

from reviewdigest.problems import Problem, Severity, error
from reviewdigest.records.scanner import MOST_BYTES, MOST_LEVELS, Scanner, scan

RUN_ADD = "Move the file out of content/, and run `reviewdigest add FILE`, which converts other tools' JSON."
# The kinds of file in which people also keep reviews.
NOT_READ = {".md": "Markdown", ".markdown": "Markdown", ".csv": "CSV", ".tsv": "CSV", ".pdf": "PDF", ".xlsx": "Excel"}
ONLY_JSON = "Save the reviews as JSON, with the fields that `reviewdigest schema` describes."

_TOO_DEEP = b"\n" + b" " * MOST_LEVELS  # a line of JSON that is indented by one space for each level
_GAP = re.compile(rb"(?:[ \t\r\n,]++|\xef\xbb\xbf|\x1a|\x1e)*+")
_FENCE = re.compile(rb"(?:```|~~~)[`~]*+[ \t]*+[A-Za-z0-9]*+")
_FENCED_JSON = re.compile(rb"(?:```|~~~)[ \t]*+[A-Za-z0-9]*+\s*+[\[{]")
# Some models get the opening tag with their prompt. A line that holds only the closing tag cannot be part of JSON.
_REASONING = re.compile(rb"(?s)<(think(?:ing)?)>.*?</\1>\s*+|(?![\[{]).*?\n</think>\r?\n\s*+")
_LOOKS_LIKE_JSON = re.compile(rb"""(?m)^(?:\xef\xbb\xbf)?[ \t]*+(?:\[\s*+)?\{\s*+(?:["']|\Z)""")


class Piece(NamedTuple):
    """One record, and where it lies in the UTF-8 form of its file."""

    data: bytes
    offset: int
    line: int


def is_utf8(start: bytes) -> bool:
    return json.detect_encoding(start).startswith("utf-8")


def as_utf8(data: bytes) -> BinaryIO:
    """Raises UnicodeError. A stray byte in UTF-8 stays, to be reported with its record."""
    return io.BytesIO(data if is_utf8(data) else data.decode(json.detect_encoding(data)).encode())


def split(
    stream: BinaryIO, name: str, on_read: Callable[[bytes], object] = len, most_bytes: int = MOST_BYTES
) -> Iterator[Piece | Problem]:
    """The records, and the faults that show without parsing. `on_read` is given each block of the file."""
    scanner = Scanner(stream, on_read)
    if scanner.holds_the_whole_file and len(scanner.data) <= most_bytes and _is_one_record(scanner.data):
        yield Piece(scanner.data.rstrip(), 0, 1)
        return
    yield from _split(scanner, name, most_bytes)
    scanner.finish()


def _is_one_record(data: bytes) -> bool:
    """Most files are, and a library checks one many times faster than Python scans it."""
    try:
        return data.startswith(b"{") and _TOO_DEEP not in msgspec.json.format(data, indent=1)
    except (msgspec.DecodeError, RecursionError):
        return False


def _split(scanner: Scanner, name: str, most_bytes: int) -> Iterator[Piece | Problem]:
    scanner.skip(_GAP)
    scanner.skip(_REASONING)  # which often holds a first try at the answer
    start, suffix = scanner.data[scanner.at : scanner.at + (1 << 16)], PurePath(name).suffix.lower()
    if start.startswith(b"<think"):
        yield error("the model's reasoning never ends, so its answer is missing", "Ask the model again.", line=1)
        return
    holds_json = _LOOKS_LIKE_JSON.search(start) or _FENCED_JSON.search(start)
    if suffix == ".txt" and not holds_json:
        yield Problem(Severity.NOTICE, "skipped, because it is not JSON", line=1)
        return
    if not scanner.peek():
        yield error("the file is empty", "Put a record in it, or delete it.")
        return
    if not holds_json and (suffix in NOT_READ or scanner.peek() not in b"{["):
        kind = f"{NOT_READ[suffix]}, which is" if suffix in NOT_READ else "not JSON, and Markdown and CSV are"
        yield error(f"this is {kind} not read", ONLY_JSON)
        return
    # A chat reply wraps its JSON in a fence, often with a sentence before or after.
    fenced = scanner.peek() not in b"{[" and bool(_FENCED_JSON.search(start))
    in_fence, open_array = False, 0
    while first := scanner.peek():
        if scanner.skip(_FENCE):
            in_fence = not in_fence
        elif fenced and not in_fence and first != b"{":
            scanner.skip_line()
        elif first == b"[" and not open_array:
            open_array = scanner.line
            scanner.advance(scanner.at + 1)
        elif first == b"]" and open_array:
            open_array = 0
            scanner.advance(scanner.at + 1)
        else:
            piece, whole = _take_record(scanner, most_bytes)
            yield piece
            if not whole and not scanner.peek():
                return
        scanner.skip(_GAP)
    if open_array:
        message = f"the list that opens on line {open_array} never closes, so the file may be cut off"
        yield error(message, "Save or download the file again.", line=scanner.line)


def _take_record(scanner: Scanner, most_bytes: int) -> tuple[Piece | Problem, bool]:
    """The next record, and whether its brackets balance."""
    offset, line = scanner.offset, scanner.line
    end = scanner.end_of_value(most_bytes) if scanner.peek() in b"{[" else None
    data = scanner.data[scanner.at : end or scanner.at + most_bytes + 1]
    if end:
        scanner.advance(end)
    else:
        scanner.skip_broken_record()
    length = scanner.offset - offset
    if not end and scan(data[:length], 0).too_deep:
        message = f"nested more deeply than the limit of {MOST_LEVELS} levels"
        return error(message, "Check that this is a review record.", line=line), False
    if length > most_bytes:
        message = f"the record takes {length / MOST_BYTES:.1f} MB, and the limit is {most_bytes // MOST_BYTES} MB"
        hint = "Give each review a record of its own, in an array or on its own line."
        if most_bytes == MOST_BYTES:
            hint += " If it is an export, move it out of content/ and run `reviewdigest add FILE`."
        return error(message, hint, line=line), bool(end)
    return Piece(data[:length], offset, line), bool(end)
