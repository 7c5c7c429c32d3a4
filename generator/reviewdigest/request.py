"""What a build is asked to do, and what it reports."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from reviewdigest.problems import Problem

BROKEN_DRAFT = "a broken draft"  # the cause of a problem in a draft that cannot be read


@dataclass(frozen=True)
class Request:
    folder: Path  # the digest's; absolute, and every other path counts from it
    out: Path | None  # None checks everything and writes nothing
    content: tuple[str, ...] = ("content",)
    base_url: str | None = None  # for this and the next two, None leaves it to the settings
    math: str | None = None
    search: bool | None = None
    drafts: bool = False
    keep_going: bool = False
    strict: bool = False
    clean: bool = False
    jobs: int | None = None
    preview: bool = False  # the pages are for the editor, and never for a host


class Report(NamedTuple):
    ok: bool
    problems: list[Problem]
    base_url: str = ""
    reviews: int = 0
    pages: int = 0
    size: int = 0
    drafts: int = 0  # how many wait
