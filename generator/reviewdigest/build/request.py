"""What a build is asked to do, and what it reports."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from reviewdigest.problems import Problem
from reviewdigest.records.discover import CONTENT

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    out: Path | None  # None checks everything and writes nothing
    content: tuple[str, ...] = (CONTENT,)
    base_url: str | None = None  # for this and the next two, None leaves it to the settings
    math: str | None = None
    search: bool | None = None
    keep_going: bool = False
    strict: bool = False
    clean: bool = False
    jobs: int | None = None


class Report(NamedTuple):
    succeeded: bool
    problems: list[Problem]
    base_url: str = ""
    reviews: int = 0
    pages: int = 0
    size: int = 0


class Progress:
    """Says nothing. The terminal has its own."""

    def track(self, items: Iterable[T], total: int, label: str) -> Iterator[T]:
        return iter(items)

    def waiting(self) -> None:
        """Another build holds the folder."""
