"""A position in a text file of any size, of which only a little is held."""

import json
import re
from collections.abc import Callable
from typing import TextIO

from reviewdigest.problems import Unreadable

MOST_BYTES = 1 << 20
MOST_LEVELS = 64
STRAY_BYTES = "surrogateescape"  # a byte that is not UTF-8 stays, to be reported with its record
_BLOCK = 1 << 18  # characters
_LONGEST_TOKEN = 256  # of those that may lie across the end of what is held
_DECODER = json.JSONDecoder(parse_int=str)  # a number that is too long is reported with its record


class Scanner:
    def __init__(self, file: TextIO, on_read: Callable[[bytes], object]) -> None:
        self._file, self._on_read = file, on_read
        self._text, self._at = file.read(MOST_BYTES), 0
        self.offset, self.line = 0, 1  # in the UTF-8 form of the file

    def peek(self, length: int = 1) -> str:
        return self._text[self._at : self._at + length]

    def before(self) -> str:
        """What stands on this line before the position, or the end of that."""
        return self._text[max(0, self._at - _LONGEST_TOKEN) : self._at].rpartition("\n")[2]

    def take(self, length: int) -> bytes:
        data = self.peek(length).encode(errors=STRAY_BYTES)
        self._on_read(data)
        self._at += length
        self.offset += len(data)
        self.line += data.count(b"\n")
        if self._held < _BLOCK:
            self._read_more(_BLOCK)
        return data

    def skip(self, pattern: re.Pattern[str]) -> bool:
        start = self.offset
        while found := pattern.match(self._text, self._at):
            self.take(len(found[0]))
        return self.offset > start

    def skip_to(self, pattern: re.Pattern[str]) -> None:
        """Go on to the next match, or else to the file's end."""
        while not (found := pattern.search(self._text, self._at + 1)):
            if self._held <= _LONGEST_TOKEN:
                self.take(self._held)
                return
            self.take(self._held - _LONGEST_TOKEN)
        self.take(found.start() - self._at)

    def length_of_value(self, most: int) -> int:
        """Of the JSON value that starts here, in characters, or 0 if it is broken or goes on after `most`."""
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
                break
            except RecursionError:
                raise _too_deep() from None
            except json.JSONDecodeError as fault:
                ran_out = fault.msg.startswith("Unterminated") or fault.pos > len(self._text) - _LONGEST_TOKEN
                # Each round doubles what is held, so that a long value is not parsed again and again.
                if not ran_out or self._held > most or not self._read_more(min(self._held, most + 1 - self._held)):
                    return 0
        if _is_too_deep(value):
            raise _too_deep()
        return end - self._at

    @property
    def _held(self) -> int:
        return len(self._text) - self._at

    def _read_more(self, length: int) -> bool:
        block = self._file.read(length)
        if block:
            dropped = max(0, self._at - _LONGEST_TOKEN)
            self._text = self._text[dropped:] + block
            self._at -= dropped
        return bool(block)


def _too_deep() -> Unreadable:
    return Unreadable(
        f"nested more deeply than the limit of {MOST_LEVELS} levels", "Check that this is a review record."
    )


def _is_too_deep(value: dict[str, object] | list[object]) -> bool:
    level = [value]
    for _ in range(MOST_LEVELS):
        below = []
        for holder in level:
            for item in holder.values() if isinstance(holder, dict) else holder:
                if isinstance(item, (dict, list)):
                    below.append(item)
        if not below:
            return False
        level = below
    return True
