"""Cut a file into records without parsing it or holding it in memory.

One scanner serves an object, an array, JSON Lines, objects run together and code fences. After a
broken record it resumes at the next line that starts one, so that the rest is not lost.
"""

import io
import json
import re
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

from reviewdigest.problems import Problem, Severity, error
from reviewdigest.records.foreign import OPENREVIEW, RUN_ADD, looks_like_export
from reviewdigest.records.window import MOST_BYTES, MOST_LEVELS, Window, scan

_GAP = re.compile(rb"(?:[ \t\r\n,]++|\xef\xbb\xbf|\x1a|\x1e)*+")
_FENCE = re.compile(rb"(?:```|~~~)[`~]*+[ \t]*+[A-Za-z0-9]*+")
_FENCED_JSON = re.compile(rb"(?:```|~~~)[ \t]*+[A-Za-z0-9]*+\s*+[\[{]")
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


def split(stream: BinaryIO, name: str, on_read: Callable[[bytes], object] = len) -> Iterator[Piece | Problem]:
    """The records, and the faults that show without parsing. `on_read` is given each block of the file."""
    window = Window(stream, on_read)
    yield from _split(window, name)
    window.finish()


def _split(window: Window, name: str) -> Iterator[Piece | Problem]:
    start = window.data[: 1 << 16]
    if name.lower().endswith(".txt") and not (_LOOKS_LIKE_JSON.search(start) or _FENCED_JSON.search(start)):
        yield Problem(Severity.NOTICE, "skipped, because it is not JSON", line=1)
        return
    window.skip(_GAP)
    if not window.peek():
        yield error("the file is empty", "Put a record in it, or delete it.")
        return
    # A chat reply wraps its JSON in a fence, often with a sentence before or after.
    fenced = window.peek() not in b"{[" and bool(_FENCED_JSON.search(start))
    in_fence, open_array = False, 0
    while first := window.peek():
        if window.skip(_FENCE):
            in_fence = not in_fence
        elif fenced and not in_fence and first != b"{":
            window.skip_line()
        elif first == b"[" and not open_array:
            open_array = window.line
            window.advance(window.at + 1)
        elif first == b"]" and open_array:
            open_array = 0
            window.advance(window.at + 1)
        else:
            piece, whole = _take_record(window)
            yield piece
            if not whole and not window.peek():
                return
        window.skip(_GAP)
    if open_array:
        message = f"the list that opens on line {open_array} never closes, so the file may be cut off"
        yield error(message, "Save or download the file again.", line=window.line)


def _take_record(window: Window) -> tuple[Piece | Problem, bool]:
    """The next record, and whether its brackets balance."""
    offset, line = window.offset, window.line
    end = window.end_of_value() if window.peek() in b"{[" else None
    data = window.data[window.at : end or window.at + MOST_BYTES + 1]
    if end:
        window.advance(end)
    else:
        window.skip_broken_record()
    length = window.offset - offset
    if not end and scan(data[:length], 0).too_deep:
        message = f"nested more deeply than the limit of {MOST_LEVELS} levels"
        return error(message, "Check that this is a review record.", line=line), False
    if length > MOST_BYTES and looks_like_export(data[:MOST_BYTES]):
        return error(f"this is {OPENREVIEW}, not a record", RUN_ADD, line=line), bool(end)
    if length > MOST_BYTES:
        message = f"the record takes {length / MOST_BYTES:.1f} MB, and the limit is 1 MB"
        hint = "Give each review a record of its own, in an array or on its own line."
        return error(message, hint, line=line), bool(end)
    return Piece(data[:length], offset, line), bool(end)
