"""What went wrong, where, and what to do about it."""

import difflib
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Severity(StrEnum):
    ERROR = "error"  # stops a build
    WARNING = "warning"  # stops a strict build
    NOTICE = "notice"  # about the run itself
    NOTE = "note"  # for the editor's eye; only `check` lists these


class Problem(NamedTuple):
    severity: Severity
    message: str
    hint: str = ""
    file: str = ""
    line: int = 0
    field: str = ""
    cause: str = ""  # what it shares with others that one edit would mend, where the message also names particulars
    is_fatal: bool = False  # going on could publish what must stay out, so it stops even --keep-going

    def at(self, file: str, first_line: int = 1) -> "Problem":
        """Place a problem that was found in a record, whose lines count from its own start."""
        if self.file:
            return self
        return self._replace(file=file, line=first_line + max(self.line, 1) - 1)

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        return ": ".join(part for part in (self.place, self.field, self.message) if part)


class Failure(Exception):
    """The work cannot go on. The command line shows the problems and exits with 1."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(f"{problem} {problem.hint}".rstrip() for problem in self.problems)


class Unreadable(Exception):
    """One value cannot be understood. Whoever catches this knows the file and the field."""

    def __init__(self, message: str, hint: str = "", line: int = 0) -> None:
        super().__init__(message, hint, line)
        self.message, self.hint, self.line = message, hint, line

    def problem(self, file: str = "", field: str = "") -> Problem:
        return error(self.message, self.hint, file=file, line=self.line, field=field)


def error(message: str, hint: str = "", *, file: str = "", line: int = 0, field: str = "") -> Problem:
    return Problem(Severity.ERROR, message, hint, file, line, field)


def errors(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity is Severity.ERROR]


def system_error(cause: OSError, file: str = "") -> Problem:
    hint = "Check that the path exists, that you may use it, and that the disk has room."
    return error(cause.strerror or str(cause), hint, file=file or str(cause.filename or ""))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A clause to end a message with, or nothing when no known word is close."""
    close = difflib.get_close_matches(word[:80].lower(), list(known), n=1)
    return f'; did you mean "{close[0]}"?' if close else ""


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def describe(value: object) -> str:
    """A JSON or TOML value, as a message names it."""
    match value:
        case None:
            return "null"
        case bool():
            return "true" if value else "false"
        case int() | float():
            return f"the number {shortened(str(value))}"
        case str():
            return f'the text "{shortened(value)}"'
        case list():
            return "a list"
        case dict():
            return "an object"
    return f"the value {value}"
