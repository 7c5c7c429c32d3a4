"""Cut a file into records without holding it in memory.

One loop serves an object, an array, JSON Lines, objects run together and code fences. After a broken record it resumes
where the next one starts, so that the rest is not lost.
"""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import BinaryIO, NamedTuple

from reviewdigest.encoding import SAVE_AS_UTF8, open_text
from reviewdigest.problems import Problem, Severity, Unreadable, error
from reviewdigest.records.reasoning import CLOSING, OPENING
from reviewdigest.records.scanner import MOST_BYTES, STRAY_BYTES, Scanner

RUN_ADD = "Move the file out of content/, and run `reviewdigest add FILE`, which converts other tools' JSON."
# The kinds of file in which people also keep reviews.
NOT_READ = {".md": "Markdown", ".markdown": "Markdown", ".csv": "CSV", ".tsv": "CSV", ".pdf": "PDF", ".xlsx": "Excel"}
ONLY_JSON = "Save the reviews as JSON, with the fields that `reviewdigest schema` describes."

_GAP = re.compile(r"[ \t\r\n,\ufeff\x1a\x1e]+")
_FENCE = re.compile(r"(?:```|~~~)[`~]*+[ \t]*+[A-Za-z0-9]*+")
_LINE_OR_FENCE = re.compile(r"\n|```|~~~")
_FENCED_JSON = re.compile(r"(?:```|~~~)[ \t]*+[A-Za-z0-9]*+\s*+[\[{]")
_LOOKS_LIKE_JSON = re.compile(r"""(?m)^\ufeff?[ \t]*+(?:\[\s*+)?\{\s*+(?:["']|\Z)""")
_FIRST_KEY = re.compile(r'\{"\w+":')
_OPENING = re.compile(OPENING, re.IGNORECASE)
# Some models get the opening mark with their prompt. Then the closing one starts a line, or stands before the answer.
_REASONING = re.compile(
    rf"""(?si)(?:(?:{OPENING}).*?(?:{CLOSING})"""
    rf"""|(?:[^\n]*+\n)+?(?:{CLOSING})"""
    rf"""|(?![\[{{]).*?(?:{CLOSING})(?=\s*(?:```|\{{\s*")))\s*+"""
)


class Piece(NamedTuple):
    """One record, and where it lies in the UTF-8 form of its file."""

    data: bytes
    offset: int
    line: int


def is_utf8(start: bytes) -> bool:
    """Whether a file that starts so is its own UTF-8 form, in which a piece can be found again by its offset."""
    return open_text(io.BytesIO(start)).encoding == "utf-8"


def split(
    stream: BinaryIO, name: str, on_read: Callable[[bytes], object] = len, most_bytes: int = MOST_BYTES
) -> Iterator[Piece | Problem]:
    """The records of a file, and the faults of the file itself. `on_read` is given all of its UTF-8 form, in parts."""
    stream.seek(0)
    try:
        scanner = Scanner(open_text(stream, STRAY_BYTES), on_read)
        scanner.skip(_GAP)
        scanner.skip(_REASONING)  # which often holds a first try at the answer
        if refusal := _refusal(scanner.peek(1 << 16), PurePath(name).suffix.lower()):
            yield refusal
        else:
            yield from _records(scanner, most_bytes)
        while scanner.peek():
            scanner.take(len(scanner.peek(MOST_BYTES)))
    except UnicodeError:
        yield error("unknown encoding: it is not valid UTF-16", SAVE_AS_UTF8)


def _refusal(start: str, suffix: str) -> Problem | None:
    """For a file whose start shows that it holds no records."""
    if _OPENING.match(start):
        return error("the model's reasoning never ends, so its answer is missing", "Ask the model again.", line=1)
    if _LOOKS_LIKE_JSON.search(start) or _FENCED_JSON.search(start):
        return None
    if suffix == ".txt":
        return Problem(Severity.NOTICE, "skipped, because it is not JSON", line=1)
    if not start:
        return error("the file is empty", "Put a record in it, or delete it.")
    if suffix in NOT_READ:
        return error(f"this is {NOT_READ[suffix]}, which is not read", ONLY_JSON)
    if start[0] not in "{[":
        return error("this is not JSON, and Markdown and CSV are not read", ONLY_JSON)
    return None


def _records(scanner: Scanner, most_bytes: int) -> Iterator[Piece | Problem]:
    # A chat reply wraps its JSON in a fence, often with a sentence before or after.
    is_chat = scanner.peek() not in "{[" and bool(_FENCED_JSON.search(scanner.peek(1 << 16)))
    in_fence, open_array = False, 0
    while first := scanner.peek():
        if scanner.skip(_FENCE):
            in_fence = not in_fence
        elif is_chat and not in_fence and first != "{":
            scanner.skip_to(_LINE_OR_FENCE)
        elif first == "[" and not open_array:
            open_array = scanner.line
            scanner.take(1)
        elif first == "]" and open_array:
            open_array = 0
            scanner.take(1)
        else:
            piece, is_whole = _take_record(scanner, most_bytes, bool(open_array))
            yield piece
            if not is_whole and not scanner.peek():
                return
        scanner.skip(_GAP)
    if open_array:
        message = f"the list that opens on line {open_array} never closes, so the file may be cut off"
        yield error(message, "Save or download the file again.", line=scanner.line)


def _take_record(scanner: Scanner, most_bytes: int, in_array: bool) -> tuple[Piece | Problem, bool]:
    """The next record, and whether its end was found. A broken one is a piece too, whose reader explains the fault."""
    offset, line = scanner.offset, scanner.line
    try:
        length = scanner.length_of_value(most_bytes) if scanner.peek() in "{[" else 0
    except Unreadable as fault:
        scanner.skip_to(_next_record(scanner, in_array))
        return error(fault.message, fault.hint, line=line), False
    if length:
        data = scanner.take(length)
    else:
        data = scanner.peek(most_bytes).encode(errors=STRAY_BYTES)
        scanner.skip_to(_next_record(scanner, in_array))
    size = scanner.offset - offset
    if size > most_bytes:
        message = f"the record takes {size / MOST_BYTES:.1f} MB, and the limit is {most_bytes // MOST_BYTES} MB"
        hint = "Give each review a record of its own, in an array or on its own line."
        if most_bytes == MOST_BYTES:
            hint += " If it is an export, move it out of content/ and run `reviewdigest add FILE`."
        return error(message, hint, line=line), bool(length)
    return Piece(data[:size], offset, line), bool(length)


def _next_record(scanner: Scanner, in_array: bool) -> re.Pattern[str]:
    """What follows a broken record: a line that opens one no further in, or the end of a fence.

    In an array on one line, it is the next object that starts with the same key.
    """
    before = scanner.before()
    indent = 0 if before.strip(" \t[,") else len(before)
    pattern = rf"\n(?:[ \t]{{0,{indent}}}\{{|```|~~~)"
    if in_array and (key := _FIRST_KEY.match(scanner.peek(100))):
        pattern += rf"|,(?<=\}},) ?{re.escape(key[0])}"
    return re.compile(pattern)
