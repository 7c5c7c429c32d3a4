"""A TOML table whose reader names the file, the line and the key of every mistake."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from reviewdigest.encoding import text_of
from reviewdigest.model import one_line
from reviewdigest.problems import Problem, Severity, Unreadable, describe, did_you_mean
from reviewdigest.tomlfile.source import KeyPath, Source

T = TypeVar("T")

_LARGEST_COUNT = 10**9  # as good as any larger one, and it fits every integer type


@dataclass(frozen=True)
class Table:
    data: dict[str, Any]
    file: str
    problems: list[Problem]
    source: Source
    path: KeyPath = ()

    @classmethod
    def load(cls, data: bytes, file: str, problems: list[Problem]) -> "Table":
        try:
            return cls.parse(text_of(data), file, problems)
        except Unreadable as fault:
            problems.append(fault.problem(file))
            return cls.parse("", file, problems)

    @classmethod
    def parse(cls, written: str, file: str, problems: list[Problem]) -> "Table":
        """Broken TOML is reported, and gives an empty table."""
        try:
            source = Source(written)
        except Unreadable as fault:
            problems.append(fault.problem(file))
            source = Source("")
        return cls(source.data, file, problems, source)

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

    def require(self, key: str, example: str) -> None:
        if key not in self.data:
            self.report(key, "this is missing", f"Add a line such as {key} = {example}.")

    def table(self, key: str) -> "Table":
        return replace(self, data=self.read(key, _table) or {}, path=(*self.path, key))

    def tables(self) -> Iterator[tuple[str, "Table"]]:
        return ((key, self.table(key)) for key in self.data)

    def repeated(self, key: str) -> list["Table"]:
        """The tables under [[key]], or the one under [key]."""
        if isinstance(self.data.get(key), dict):
            return [self.table(key)]
        listed = self.read(key, _tables) or []
        return [replace(self, data=data, path=(*self.path, key, place)) for place, data in enumerate(listed)]

    def field(self, *keys: str) -> str:
        return "".join(map(_step, (*self.path, *keys))).removeprefix(".")

    def origin(self, *keys: str) -> Problem:
        """Where this table or one of its keys stands: a warning that lacks only its words."""
        return Problem(Severity.WARNING, "", "", self.file, self.source.line((*self.path, *keys)), self.field(*keys))

    def problem(self, key: str, message: str, hint: str, severity: Severity = Severity.ERROR) -> Problem:
        return self.origin(key)._replace(severity=severity, message=message, hint=hint)

    def report(self, key: str, message: str, hint: str) -> None:
        self.problems.append(self.problem(key, message, hint))


def text(value: object) -> str:
    if not isinstance(value, str):
        raise Unreadable(f"expected text, found {describe(value)}", 'Put it in quotes: "like this".')
    return value


def line(value: object) -> str:
    return one_line(text(value))


def name(value: object) -> str:
    if not (written := line(value)):
        raise Unreadable("this cannot be empty", "Write some text, or remove the line.")
    return written


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        is_misspelled = isinstance(value, str) and value not in ("true", "false")
        suggestion = did_you_mean(str(value), ("true", "false")) if is_misspelled else ""
        raise Unreadable(f"expected true or false, found {describe(value)}{suggestion}", "Write it without quotes.")
    return value


def count(value: object) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,18}\s*", value):
        value = int(value)
    if not isinstance(value, int) or isinstance(value, bool) or value < 1:
        raise Unreadable(f"expected a whole number from 1 up, found {describe(value)}", "Write it in digits, as 3.")
    return min(value, _LARGEST_COUNT)


def texts(value: object) -> tuple[str, ...]:
    """A list of texts, or one by itself."""
    listed: list[Any] = value if isinstance(value, list) else [value]
    for item in listed:
        if not isinstance(item, str):
            raise Unreadable(f"expected text, found {describe(item)}", 'Put each in quotes: ["one", "two"].')
    return tuple(listed)


def _step(part: str | int) -> str:
    if isinstance(part, int):
        return f"[{part}]"
    return f".{part}" if re.fullmatch(r"[\w-]+", part) else f'."{part}"'


def _tables(value: object) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise Unreadable(f"expected tables, found {describe(value)}", "Start each with its name in [[brackets]].")
    return value


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Unreadable(f"expected a table, found {describe(value)}", "Start it with its name in [brackets].")
    return value
