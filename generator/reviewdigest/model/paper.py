"""A paper, with its reviews and what the editor has added."""

from datetime import datetime
from typing import Literal

from reviewdigest.identifiers import PaperId
from reviewdigest.model.review import Details, Head, Value
from reviewdigest.model.text import Text


class Term(Value, frozen=True):
    """What a paper is listed under: a keyword, a topic, a verdict, a month or a week."""

    slug: str
    label: str
    has_page: bool = True
    aliases: tuple[str, ...] = ()  # other slugs that it goes by, whose addresses keep working


class Note(Value, frozen=True):
    """The editor's own words."""

    text: Text
    date: datetime | None = None
    is_correction: bool = False
    tags: tuple[str, ...] = ()  # of the versions of the review that it is about; none if it is about the paper


class Withdrawal(Value, frozen=True):
    """All that is left of one version of a review whose text is no longer shown.

    The editor has withdrawn it, or another version has replaced it, or its source no longer shows it.
    """

    paper_version: int | None
    tag: str
    created: datetime | None
    notice: Text | None  # the editor's
    date: datetime | None = None  # when the editor withdrew it
    cause: Literal["editor", "replaced", "source"] = "editor"
    current: tuple[int | None, str] | None = None  # the paper's version and the tag of the review that replaced it
    verdict: str = ""  # of one that was replaced, so that a changed verdict can still be told


class Spread(Value, frozen=True):
    """Where a paper's overall scores lie, as shares of their scale. It orders lists, and is never shown."""

    gap: float | None  # between the two farthest apart on one scale
    level: float  # the mean place


class Paper(Value, frozen=True):
    id: PaperId
    details: Details
    reviews: tuple[Head, ...]  # newest first
    verdicts: tuple[str, ...]  # those that it is listed under, each by the name of the verdict meant
    created: datetime | None  # of its newest current review
    keywords: tuple[Term, ...] = ()
    topics: tuple[Term, ...] = ()
    forums: tuple[Head, ...] = ()  # records that hold replies, and no review
    shared_tags: tuple[tuple[int | None, str], ...] = ()  # version and tag of addresses that two reviews could claim
    notes: tuple[Note, ...] = ()  # oldest first
    withdrawals: tuple[Withdrawal, ...] = ()  # newest first
    withdrawn_on: datetime | None = None  # if the whole paper is withdrawn, and the editor gave the date
    verdict_aliases: tuple[str, ...] = ()  # its verdicts as they were written, where another is meant
    review_keywords: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 (msgspec copies it) slugs, by a review's tag
    spread: Spread | None = None
    is_split: bool = False

    @property
    def current(self) -> list[Head]:
        """Its reviewers' current reviews. A meta-review counts as one only where it is all that there is."""
        standing = [review for review in self.reviews if review.standing == "current"]
        return [review for review in standing if review.role != "meta-review"] or standing

    @property
    def meta_reviews(self) -> list[Head]:
        """The current ones, which stand with the decision."""
        current = self.current
        return [review for review in self.reviews if review.standing == "current" and review not in current]

    @property
    def is_draft(self) -> bool:
        return all(review.is_draft for review in self.reviews)

    @property
    def updated(self) -> datetime | None:
        """When a reader who follows it last had something new to see."""
        dates = [self.created, *(note.date for note in self.notes), *(one.date for one in self.withdrawals)]
        for review in (*self.reviews, *self.forums):
            if review.standing != "waiting":
                dates += [review.last_reply, *(answer.date for answer in review.answers)]
                dates.append(review.outcome.date if review.outcome else None)
        return max(filter(None, dates), default=None)
