"""A paper's story: its reviews in turn, and what followed each. Pages, cards, feeds and issues all tell this one."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import ClassVar

from reviewdigest.library.history import reviewer_key
from reviewdigest.model.paper import Note, Paper, Withdrawal
from reviewdigest.model.review import Head, Outcome, Reply, Value
from reviewdigest.project.settings import Settings


class Reviewed(Value, frozen=True):
    kind: ClassVar[str] = "review"
    date: datetime | None
    review: Head
    was: Head | None  # the same reviewer's review before this one, if that gave another verdict


class Replied(Value, frozen=True):
    kind: ClassVar[str] = "reply"
    date: datetime | None
    review: Head | None  # None where the authors wrote in the paper's forum
    reply: Reply | None  # None for the authors' replies of one day in a record, whose texts stay in the cache

    @property
    def is_by_authors(self) -> bool:
        return self.reply is None or self.reply.is_by_authors


class Tested(Value, frozen=True):
    kind: ClassVar[str] = "outcome"
    date: datetime | None
    review: Head  # whose falsifier was run
    outcome: Outcome


class Corrected(Value, frozen=True):
    kind: ClassVar[str] = "correction"
    date: datetime | None
    review: Head | None  # None where the note names no review
    note: Note


class Withdrawn(Value, frozen=True):
    kind: ClassVar[str] = "withdrawal"
    review: ClassVar[None] = None
    date: datetime | None
    withdrawal: Withdrawal  # of the review's latest version


Step = Reviewed | Replied | Tested | Corrected | Withdrawn


def story_of(paper: Paper, settings: Settings) -> list[Step]:
    """Oldest first. A draft that waits beside a live review has no part in it."""
    reviews = _oldest_first(paper)
    steps: list[Step] = list(_reviewed(reviews, settings))
    for review in reviews:
        steps += _replies_in_record(review, review)
        steps += [Replied(answer.date, review, answer) for answer in review.answers]
        if review.outcome:
            steps.append(Tested(review.outcome.date, review, review.outcome))
    for forum in paper.forums:
        steps += _replies_in_record(forum, None)
    steps += _corrections(paper.notes, reviews)
    steps += _withdrawals(paper.withdrawals)
    return _in_order(steps, reviews)


def changed_verdicts(paper: Paper, settings: Settings) -> list[Reviewed]:
    """For each current review whose reviewer once gave another verdict, the step at which that last changed."""
    if len(paper.reviews) == 1:
        return []
    reviews = _oldest_first(paper)
    last_changes = {}
    for step in _reviewed(reviews, settings):
        if step.was:
            last_changes[_who(step.review)] = step
    changes = []
    for review in reviews:
        if review.standing == "current" and review.verdict and _who(review) in last_changes:
            changes.append(last_changes[_who(review)])
    return changes


def _oldest_first(paper: Paper) -> list[Head]:
    return [review for review in reversed(paper.reviews) if review.standing != "waiting"]


def _who(review: Head) -> tuple[str, str]:
    """Who wrote a review. Two that name nobody are one writer's only if they share an id."""
    if review.reviewer.name:
        return reviewer_key(review), ""
    return reviewer_key(review), review.id or review.content.hex()


def _reviewed(oldest_first: Sequence[Head], settings: Settings) -> Iterator[Reviewed]:
    last_judged: dict[tuple[str, str], Head] = {}
    for review in oldest_first:
        was = None
        if review.verdict:
            before = last_judged.get(_who(review))
            if before and before.standing == "earlier" and _differ(before, review, settings):
                was = before
            last_judged[_who(review)] = review
        yield Reviewed(review.created, review, was)


def _differ(one: Head, other: Head, settings: Settings) -> bool:
    return settings.verdict(one.verdict).slug != settings.verdict(other.verdict).slug


def _replies_in_record(record: Head, review: Head | None) -> list[Replied]:
    if record.authors_replied and not record.authors_replied_on:
        return [Replied(None, review, None)]
    by_day = {moment.date(): moment for moment in record.authors_replied_on}
    return [Replied(moment, review, None) for moment in by_day.values()]


def _corrections(notes: Sequence[Note], reviews: Sequence[Head]) -> Iterator[Corrected]:
    """The correction of a review that was then withdrawn is left out, or it would pass for one of those that stand."""
    by_tag = {review.tag: review for review in reversed(reviews)}
    for note in notes:
        about = [by_tag[tag] for tag in note.tags if tag in by_tag]
        if note.is_correction and about:
            yield Corrected(note.date, about[0], note)
        elif note.is_correction and not note.tags:
            yield Corrected(note.date, None, note)


def _withdrawals(newest_first: Sequence[Withdrawal]) -> list[Withdrawn]:
    """One step for each of the editor's notices, however many versions it covers."""
    latest = {withdrawal.notice: withdrawal for withdrawal in reversed(newest_first) if withdrawal.notice}
    return [Withdrawn(withdrawal.date, withdrawal) for withdrawal in latest.values()]


def _in_order(steps: Sequence[Step], reviews: Sequence[Head]) -> list[Step]:
    """By day, since the editor's dates have no time. Nothing stands before the review that it is about."""
    places = {review.content: place for place, review in enumerate(reviews)}

    def order(step: Step) -> tuple[date, int]:
        if step.review:
            return max(_day(step.date), _day(step.review.created)), places[step.review.content]
        return step.date.date() if step.date else date.max, len(reviews)

    return sorted(steps, key=order)


def _day(moment: datetime | None) -> date:
    return moment.date() if moment else date.min
