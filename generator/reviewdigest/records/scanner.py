"""Finding where a JSON value ends without parsing it, in a file of any size."""

import os
import re
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

MOST_BYTES = 1 << 20
MOST_LEVELS = 64
# Scanning past the limit finds the end of an oversized record, even in an array on one line.
_PAST_THE_LIMIT = 15 * MOST_BYTES
_BLOCK = 2 * MOST_BYTES

_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+")*+')
_NEXT_OBJECT = re.compile(rb"\s*+\{")


class Scan(NamedTuple):
    end: int | None = None
    ran_out: bool = False
    too_deep: bool = False


def scan(data: bytes, at: int) -> Scan:
    """Follow brackets from `at` to where they balance."""
    depth = 0
    while True:
        at = _match_end(_TO_BRACKET, data, at)
        bracket = data[at : at + 1]
        if bracket in (b"", b'"'):
            return Scan(ran_out=data.find(b"\n", at) < 0)
        at += 1
        depth += 1 if bracket in b"{[" else -1
        if depth <= 0:
            return Scan(at)
        if depth > MOST_LEVELS:
            return Scan(too_deep=True)
        if bracket == b"}" and _NEXT_OBJECT.match(data, at):
            return Scan()  # two objects with no comma: a cut-off line has run into the next records


def _match_end(pattern: re.Pattern[bytes], data: bytes, at: int) -> int:
    found = pattern.match(data, at)
    return found.end() if found else at


class Scanner:
    """A position in a file, with the bytes around it."""

    _KEPT_BEHIND = 256  # enough to see a record's indentation

    def __init__(self, file: BinaryIO, on_read: Callable[[bytes], object]) -> None:
        self._file = file
        self._on_read = on_read
        self._unread = file.seek(0, os.SEEK_END)
        file.seek(0)
        self._dropped = 0
        self.data = b""
        self.at = 0
        self.line = 1
        self._read_more()

    @property
    def offset(self) -> int:
        return self._dropped + self.at

    @property
    def holds_the_whole_file(self) -> bool:
        return not self._unread and not self._dropped

    def finish(self) -> None:
        """Read whatever is left."""
        while self._read_more():
            self.at = len(self.data)

    def peek(self) -> bytes:
        return self.data[self.at : self.at + 1]

    def advance(self, to: int) -> None:
        if (first := self.data.find(b"\n", self.at, to)) >= 0:  # finding is much faster than counting
            self.line += self.data.count(b"\n", first, to)
        self.at = to
        if len(self.data) - to <= MOST_BYTES:
            self._read_more()

    def skip(self, pattern: re.Pattern[bytes]) -> bool:
        start = self.offset
        while (end := _match_end(pattern, self.data, self.at)) > self.at:
            self.advance(end)
        return self.offset > start

    def skip_line(self) -> None:
        self._skip_to(re.compile(rb"\n|```|~~~"))

    def skip_broken_record(self) -> None:
        """Go to the next line that opens a record no further in than this one, or that closes a fence."""
        before = self.data[max(0, self.at - self._KEPT_BEHIND) : self.at].rpartition(b"\n")[2]
        indent = len(before) if not before.strip(b" \t[,") else 0
        self._skip_to(re.compile(rb"\n(?:[ \t]{0,%d}\{|```|~~~)" % indent))

    def end_of_value(self, most_bytes: int) -> int | None:
        while True:
            found, held = scan(self.data, self.at), len(self.data) - self.at
            # Each round doubles what is held, so that a long value is not scanned again and again.
            if not found.ran_out or held > most_bytes + _PAST_THE_LIMIT or not self._read_more(max(_BLOCK, held)):
                return found.end

    def _skip_to(self, pattern: re.Pattern[bytes]) -> None:
        while not (found := pattern.search(self.data, self.at + 1)):
            if len(self.data) - self.at <= MOST_BYTES:
                return self.advance(len(self.data))
            self.advance(len(self.data) - self._KEPT_BEHIND)
        return self.advance(found.start())

    def _read_more(self, size: int = _BLOCK) -> bool:
        block = self._file.read(min(size, self._unread)) if self._unread else b""
        self._unread -= len(block)
        if block:
            self._on_read(block)
            cut = max(0, self.at - self._KEPT_BEHIND)
            self.data = self.data[cut:] + block
            self._dropped += cut
            self.at -= cut
        return bool(block)
