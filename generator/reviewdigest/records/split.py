"""Cut a file into records without parsing it or holding it in memory.

One scanner serves an object, an array, JSON Lines, objects run together and code fences. After a
broken record it resumes at the next line that starts one, so that the rest is not lost.
"""

import io
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from reviewdigest import encoding
from reviewdigest.digests import digest
from reviewdigest.problems import Failure, Problem, Severity, error, system_error
from reviewdigest.records.window import MOST_BYTES, MOST_LEVELS, Window, scan

_GAP = re.compile(rb"(?:[ \t\r\n,]++|\xef\xbb\xbf|\x1a|\x1e)*+")
_FENCE = re.compile(rb"(?:```|~~~)[`~]*+[ \t]*+[A-Za-z0-9]*+")
_FENCED_JSON = re.compile(rb"(?:```|~~~)[ \t]*+[A-Za-z0-9]*+\s*+[\[{]")
_LOOKS_LIKE_JSON = re.compile(rb"""(?m)^(?:\xef\xbb\xbf)?[ \t]*+(?:\[\s*+)?\{\s*+(?:["']|\Z)""")


class Piece(NamedTuple):
    """Where one record lies in the UTF-8 form of its file."""

    offset: int
    length: int
    line: int
    digest: bytes


class SplitFile(NamedTuple):
    source: str  # the file itself if it is UTF-8, else a converted copy
    pieces: list[Piece]
    problems: list[Problem]
    digest: bytes  # of the source as it was read


def split_file(file: str, scratch: Path) -> SplitFile:
    try:
        source = _as_utf8(file, scratch)
        with open(source, "rb", buffering=0) as stream:
            window = Window(stream)
            found = list(_split(window, file))
    except UnicodeError:
        return SplitFile(file, [], [error("unknown encoding: it is not valid UTF-16", encoding.SAVE_AS_UTF8)], b"")
    except OSError as fault:
        return SplitFile(file, [], [system_error(fault, file)], b"")
    pieces = [item for item in found if isinstance(item, Piece)]
    return SplitFile(source, pieces, [item for item in found if isinstance(item, Problem)], window.digest())


class Excerpt(NamedTuple):
    data: bytes
    line: int


def split(stream: BinaryIO, name: str) -> Iterator[Excerpt | Problem]:
    for piece in list(_split(Window(stream), name)):
        if isinstance(piece, Problem):
            yield piece
        else:
            stream.seek(piece.offset)
            yield Excerpt(stream.read(piece.length), piece.line)


def read_piece(source: str, piece: Piece) -> bytes:
    with open(source, "rb", buffering=0) as file:
        file.seek(piece.offset)
        data = file.read(piece.length)
    if digest(data) != piece.digest:
        raise Failure(error("the file changed while it was being read", "Run the command again.", file=source))
    return data


def _as_utf8(file: str, scratch: Path) -> str:
    with open(file, "rb", buffering=64) as source:
        name = encoding.detect(source.read(4))
        if name == encoding.UTF8:
            return file
        copy = scratch / f"{digest(os.fsencode(file)).hex()}.utf8"
        source.seek(0)
        with (
            io.TextIOWrapper(source, name, newline="") as text,
            open(copy, "w", encoding="utf-8", newline="") as target,
        ):
            shutil.copyfileobj(text, target)
    return str(copy)


def _split(window: Window, name: str) -> Iterator[Piece | Problem]:
    """The records, and the faults that show without parsing."""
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
    if length > MOST_BYTES:
        message = f"the record takes {length / MOST_BYTES:.1f} MB, and the limit is 1 MB"
        hint = "Give each review a record of its own, in an array or on its own line."
        return error(message, hint, line=line), bool(end)
    return Piece(offset, length, line, digest(data[:length])), bool(end)
