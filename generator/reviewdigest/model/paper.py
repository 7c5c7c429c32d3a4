"""A paper, with its reviews and what the editor has added."""

from datetime import datetime

from reviewdigest.identifiers import PaperId
from reviewdigest.model.review import Details, Head, Value
from reviewdigest.model.text import Text


class Term(Value, frozen=True):
    """What a paper is listed under: a keyword, a topic, a verdict, a month or a week."""

    slug: str
    label: str
    has_page: bool = True


class Paper(Value, frozen=True):
    id: PaperId
    details: Details
    reviews: tuple[Head, ...]  # newest first
    verdicts: tuple[str, ...]  # those that it is listed under
    created: datetime | None  # of its newest current review
    keywords: tuple[Term, ...] = ()
    topics: tuple[Term, ...] = ()
    forums: tuple[Head, ...] = ()  # records that hold replies, and no review
    shared_tags: tuple[tuple[int | None, str], ...] = ()  # version and tag of addresses that two reviews could claim
    note: Text | None = None
    note_date: datetime | None = None

    @property
    def current(self) -> list[Head]:
        return [review for review in self.reviews if review.standing == "current"]

    @property
    def is_draft(self) -> bool:
        return all(review.is_draft for review in self.reviews)

    @property
    def updated(self) -> datetime | None:
        """When a reader who follows it last had something new to see."""
        dates = [self.created, self.note_date]
        for review in (*self.current, *self.forums):
            dates += [review.last_reply, *(answer.date for answer in review.answers)]
            dates.append(review.outcome.date if review.outcome else None)
        return max(filter(None, dates), default=None)
