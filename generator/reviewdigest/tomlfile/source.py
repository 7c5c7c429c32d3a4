"""The text of a TOML file: what it holds, and on which line each key stands."""

import re
import tomllib
from functools import cached_property
from typing import Any

from reviewdigest.problems import Unreadable

# From the top of the file down to one key. A number is a place in a list of tables, counted from 0.
KeyPath = tuple[str | int, ...]

_STRING_OR_COMMENT = r"""
    "{3} (?: [^"\\] | \\[\s\S] | "(?!"") )*+ (?:"{3,5})?
  | '{3} (?: [^'] | '(?!'') )*+ (?:'{3,5})?
  | " (?: [^"\\\n] | \\. )*+ "?
  | ' [^'\n]*+ '?
  | \# .*
"""
_SLIP = re.compile(
    rf"""
      (?P<fence> ^[^\S\n]*+ (?:```|~~~) .* )
    | (?P<space> [^\S\n\t\ ] | [\u200b\u2060\ufeff] )
    | (?P<number> (?<![\w-]) -? \d \w{{200,}} )
    | (?P<curly> [“”‘’„] )
    | {_STRING_OR_COMMENT}
    """,
    re.VERBOSE | re.MULTILINE,
)
_KEY = r"""(?: [\w-]++ | "(?:[^"\\\n]|\\.)*+" | '[^'\n]*+' )"""
_KEYS = rf"{_KEY} (?: [ \t]*+ \. [ \t]*+ {_KEY} )*+"
_STATEMENT = re.compile(
    rf"""
      ^[ \t]*+ (?P<brackets> \[\[? ) [ \t]*+ (?P<header> {_KEYS} ) [ \t]*+ \]
    | ^[ \t]*+ (?P<key> {_KEYS} ) [ \t]*+ =
    | {_STRING_OR_COMMENT}
    """,
    re.VERBOSE | re.MULTILINE,
)


class Source:
    def __init__(self, written: str) -> None:
        """Raises Unreadable."""
        self._text = _SLIP.sub(_mended, re.sub(r"\r+\n|\r", "\n", written))
        try:
            self.data: dict[str, Any] = tomllib.loads(self._text)
        except RecursionError:
            raise Unreadable("broken TOML: brackets are nested too deeply", "Remove the extra brackets.") from None
        except tomllib.TOMLDecodeError as fault:
            line = re.search(r"at line (\d+)", str(fault))
            raise Unreadable(f"broken TOML: {fault}", _remedy(fault, written), int(line[1]) if line else 0) from None

    def line(self, path: KeyPath) -> int:
        """A key that is missing, or inside { }, is given the line of what holds it."""
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)

    @cached_property
    def _lines(self) -> dict[KeyPath, int]:
        lines: dict[KeyPath, int] = {}
        latest: dict[KeyPath, int] = {}  # for each list of tables, the place of the one that is open
        table: KeyPath = ()
        line, counted = 1, 0
        for found in _STATEMENT.finditer(self._text):
            if found["header"]:
                path = table = _opened(_names(found["header"]), found["brackets"] == "[[", latest)
            elif found["key"]:
                path = (*table, *_names(found["key"]))
            else:
                continue
            line += self._text.count("\n", counted, found.start())
            counted = found.start()
            for length in range(1, len(path) + 1):
                lines.setdefault(path[:length], line)
        return lines


def _mended(found: re.Match[str]) -> str:
    """What copying from a chat or a web page adds. No valid TOML has these outside its strings and comments."""
    if found["number"]:
        raise Unreadable("a number is too long to read", "Correct it, or put it in quotes.", _line_of(found))
    if found["curly"]:
        raise Unreadable("broken TOML: curly quotation marks", 'Use straight ones: ".', _line_of(found))
    return " " if found["fence"] or found["space"] else found[0]


def _line_of(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1


def _remedy(fault: tomllib.TOMLDecodeError, written: str) -> str:
    if re.search("twice|overwrite|redefine", str(fault)):
        return "Give each key and [table] once. A table that may be repeated has [[double brackets]]."
    if "```toml" in written.lower():
        return "Keep only what stands inside the code fence. Text needs quotes."
    return "Text needs quotes. Put TeX in 'single quotes', where a backslash is itself."


def _names(dotted: str) -> list[str]:
    keys = re.findall(_KEY, dotted, re.VERBOSE)
    return [tomllib.loads(f"name = {key}")["name"] if key[0] in "\"'" else key for key in keys]


def _opened(names: list[str], repeated: bool, latest: dict[KeyPath, int]) -> KeyPath:
    path: KeyPath = ()
    for depth, name in enumerate(names, 1):
        path = (*path, name)
        if repeated and depth == len(names):
            latest[path] = latest.get(path, -1) + 1
        if path in latest:
            path = (*path, latest[path])
    return path
