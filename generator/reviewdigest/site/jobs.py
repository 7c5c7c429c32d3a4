"""The units of work. Each is a pure function of what it holds, so its hash decides whether it must be done again."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from reviewdigest.digests import digest, digest_of
from reviewdigest.model import Output, Text
from reviewdigest.problems import Problem
from reviewdigest.records.papers import Row
from reviewdigest.records.split import Piece
from reviewdigest.settings.editorial import Decision
from reviewdigest.settings.site import Settings


@dataclass(frozen=True)
class Site:
    """What every page depends on. It holds no count, so that adding a review changes few pages."""

    settings: Settings
    navigation: tuple[tuple[Text, str], ...]  # the editor's pages: title, path
    custom_styles: bool
    verify_math: bool  # run KaTeX for its warnings, even if the browser will do the typesetting
    version: bytes  # of the code, the libraries and the templates


class Keyword(NamedTuple):
    slug: str
    label: str
    has_page: bool = True


class OtherReview(NamedTuple):
    path: str
    verdict: str
    paper_version: int | None
    created: datetime | None


class ReviewJob(NamedTuple):
    """One review's page and, if it leads, its excerpts for the lists."""

    source: str  # a UTF-8 file that holds the record
    piece: Piece
    path: str
    tag: str
    keywords: tuple[Keyword, ...]
    history: tuple[OtherReview, ...]  # every review of the paper, newest first; empty if there is only this one
    paper: Row | None
    decision: Decision | None

    def key(self, site: bytes) -> bytes:
        return digest_of(site, self.piece.digest, *self[2:])


class PageJob(NamedTuple):
    """A file made from a template, and from excerpts that are named by their digests until the job is run."""

    path: str
    template: str
    context: dict[str, Any]
    excerpts: tuple[bytes, ...] = ()

    def key(self, site: bytes) -> bytes:
        return digest(b"".join((site, ascii(self[:3]).encode(), *self.excerpts)))


class Excerpts(NamedTuple):
    """A paper as each kind of list shows it. Empty where it has no place in that list."""

    card: bytes
    falsifier: bytes
    split: bytes
    feed_entry: bytes
    csv_row: bytes
    json_row: bytes
    search_entry: bytes


class Result(NamedTuple):
    outputs: tuple[Output, ...]
    problems: tuple[Problem, ...] = ()
    excerpts: Excerpts | None = None
    novelty: str = ""


class Card(NamedTuple):
    """All that planning the lists knows of a paper. The excerpts are digests; their bytes stay in the cache."""

    arxiv_id: str
    created: datetime | None
    verdict: str
    keywords: tuple[Keyword, ...]
    novelty: str
    excerpts: Excerpts
