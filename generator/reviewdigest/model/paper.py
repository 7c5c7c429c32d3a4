"""A paper, with its reviews and what the editor has added."""

from datetime import datetime
from typing import Literal

from reviewdigest.identifiers import PaperId
from reviewdigest.model.review import Details, Gist, Head, Reply, Value
from reviewdigest.model.text import Text


class Term(Value, frozen=True):
    """What a paper is listed under: a keyword, a topic, a verdict, a month or a week."""

    slug: str
    label: str
    has_page: bool = True


class Outcome(Value, frozen=True):
    """What came of running a falsifier."""

    result: str
    date: datetime | None
    url: str
    text: Text | None


class Filed(Value, frozen=True):
    """A review in its place among the paper's others. Its whole text stays in the cache, under `content`."""

    head: Head
    gist: Gist
    content: bytes
    tag: str
    standing: Literal["current", "earlier", "waiting"]  # a draft beside a live review is waiting
    answers: tuple[Reply, ...] = ()  # the replies that the editor has entered
    outcome: Outcome | None = None


class Paper(Value, frozen=True):
    id: PaperId
    details: Details
    reviews: tuple[Filed, ...]  # newest first
    verdicts: tuple[str, ...]  # those that it is listed under
    created: datetime | None  # of its newest current review
    keywords: tuple[Term, ...] = ()
    topics: tuple[Term, ...] = ()
    forums: tuple[Filed, ...] = ()  # records that hold replies, and no review
    shared_tags: tuple[tuple[int | None, str], ...] = ()  # version and tag of addresses that two reviews could claim
    note: Text | None = None
    note_date: datetime | None = None

    @property
    def current(self) -> list[Filed]:
        return [review for review in self.reviews if review.standing == "current"]

    @property
    def is_draft(self) -> bool:
        return all(review.head.is_draft for review in self.reviews)

    @property
    def updated(self) -> datetime | None:
        """When a reader who follows it last had something new to see."""
        dates = [self.created, self.note_date]
        for review in (*self.current, *self.forums):
            dates += [review.gist.last_reply, *(answer.date for answer in review.answers)]
            dates.append(review.outcome.date if review.outcome else None)
        return max(filter(None, dates), default=None)
