"""A TOML table whose reader names the file, the line and the key of every mistake."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar

from reviewdigest import encoding
from reviewdigest.problems import Problem, Severity, Unreadable, describe, did_you_mean, error

T = TypeVar("T")


class Table:
    def __init__(self, data: dict[str, Any], file: str, text: str, problems: list[Problem], path: tuple[str, ...] = ()):
        self.data, self.file, self.problems = data, file, problems
        self._text, self._path = text, path

    @classmethod
    def load(cls, file: str, problems: list[Problem]) -> "Table":
        data, text = {}, ""
        try:
            text = encoding.read_text(file)
            data = tomllib.loads(text)
        except UnicodeError:
            problems.append(error("unknown encoding", encoding.SAVE_AS_UTF8, file=file))
        except (tomllib.TOMLDecodeError, RecursionError) as fault:
            line = re.search(r"at line (\d+)", str(fault))
            hint = "Text needs quotes. Put TeX in 'single quotes', where a backslash is itself."
            problems.append(error(f"broken TOML: {fault}", hint, file=file, line=int(line[1]) if line else 0))
        return cls(data, file, text, problems)

    def allow(self, known: Collection[str]) -> None:
        for key in self.data:
            if key not in known:
                self.report(key, f"unknown key{did_you_mean(key, known)}", f"The keys here are: {', '.join(known)}.")

    def read(self, key: str, reader: Callable[[Any], T]) -> T | None:
        try:
            return reader(self.data[key]) if key in self.data else None
        except Unreadable as fault:
            self.report(key, fault.message, fault.hint)
            return None

    def read_all(self, readers: dict[str, Callable[[Any], Any]]) -> dict[str, Any]:
        return {key: value for key, reader in readers.items() if (value := self.read(key, reader)) is not None}

    def table(self, key: str) -> "Table":
        return Table(self.read(key, _table) or {}, self.file, self._text, self.problems, (*self._path, key))

    def tables(self) -> Iterator[tuple[str, "Table"]]:
        return ((key, self.table(key)) for key in self.data)

    def field(self, key: str) -> str:
        return ".".join(part if re.fullmatch(r"[\w-]+", part) else f'"{part}"' for part in (*self._path, key))

    def problem(self, key: str, message: str, hint: str, severity: Severity = Severity.ERROR) -> Problem:
        at = 0
        for part in (*self._path, key):
            found = re.compile(rf"""(?m)^[^#\n]*?(?<![\w-])(["']?{re.escape(part)})["']?\s*[.=\]]""").search(
                self._text, self._text.rfind("\n", 0, at) + 1
            )
            at = found.start(1) if found else at
        return Problem(severity, message, hint, self.file, self._text.count("\n", 0, at) + 1, self.field(key))

    def report(self, key: str, message: str, hint: str) -> None:
        self.problems.append(self.problem(key, message, hint))


def text(value: object) -> str:
    if not isinstance(value, str):
        raise Unreadable(f"expected text, found {describe(value)}", 'Put it in quotes: "like this".')
    return value


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        suggestion = did_you_mean(value, ("true", "false")) if isinstance(value, str) else ""
        raise Unreadable(f"expected true or false, found {describe(value)}{suggestion}", "Write it without quotes.")
    return value


def count(value: object) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or value < 1:
        raise Unreadable(f"expected a whole number from 1 up, found {describe(value)}", "Write it without quotes.")
    return value


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Unreadable(f"expected a table, found {describe(value)}", "Start it with its name in [brackets].")
    return value
