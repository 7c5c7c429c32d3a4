"""The notes, replies and outcomes in `editorial.toml`, each given to the review that it belongs to."""

from collections import deque
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from functools import cache
from itertools import compress

from msgspec.structs import replace

from reviewdigest.library.history import are_current, is_anonymous, reviewer_key, same_review
from reviewdigest.library.identity import identity
from reviewdigest.model.dates import UNDATED
from reviewdigest.model.paper import Note
from reviewdigest.model.review import Head, Outcome, Reply
from reviewdigest.problems import Problem, Severity, did_you_mean, shortened
from reviewdigest.project.editorial import EditorNote, EditorOutcome, EditorReply, Rulings
from reviewdigest.project.folder import Project

_MOST_NAMED = 8


def with_answers(reviews: Sequence[Head], rulings: Rulings, project: Project, problems: list[Problem]) -> list[Head]:
    """`reviews` are newest first, drafts included. An entry that fits no single one is an error, and is left out."""
    settings, answered, finder = project.settings, list(reviews), _Finder(reviews, rulings, problems)
    answers: dict[int, list[Reply]] = {}
    for reply in sorted(rulings.replies, key=lambda reply: reply.date) if settings.shows("replies") else ():
        if (place := finder.place_of(reply)) is None:
            continue
        review, comment = answered[place], reply.comment if settings.shows("major_comments") else None
        if comment and (fault := _misnumbered(reply, comment, review, project)):
            problems.append(fault)
            continue
        answer = Reply(reply.author, reply.text, reply.date, kind="human", comment=comment)
        answers.setdefault(place, []).append(answer)
    for place, own in answers.items():
        answered[place] = replace(answered[place], answers=tuple(own))
    for outcome in rulings.outcomes if settings.shows("falsifier") else ():
        if (place := finder.place_of(outcome)) is None:
            continue
        review = answered[place]
        if not review.has_falsifier:
            problems.append(
                _error(outcome, "the review has no falsifier", "Name the review that has one, or use a note.")
            )
        elif review.outcome:
            problems.append(_error(outcome, "this review has two outcomes", "Keep one, and tell of both in its text."))
        else:
            answered[place] = replace(review, outcome=Outcome(outcome.outcome, outcome.date, outcome.url, outcome.text))
    return answered


def _misnumbered(reply: EditorReply, comment: int, review: Head, project: Project) -> Problem | None:
    came_with = identity(review, project.ledger).comments
    if review.major_comments < came_with and not (review.filing and review.filing.is_other_version):
        message = f"the review came with {came_with} major comments and now has {review.major_comments}, so this reply"
        hint = 'Put {"removed": true} in the place of each comment that you have deleted, which keeps the numbers.'
        return _error(reply, f"{message} may stand under the wrong one", hint)
    if comment > review.major_comments:
        message = f"there is no major comment {shortened(str(comment))}: the review has {review.major_comments}"
        return _error(reply, message, "Correct the number, or remove it to answer the whole review.")
    return None


def notes_of(reviews: Sequence[Head], rulings: Rulings, problems: list[Problem]) -> tuple[Note, ...]:
    """A note about a review follows it into its later versions, where an `id` says which those are."""
    notes = []
    for entry in sorted(rulings.notes, key=lambda entry: entry.date or UNDATED):
        named = [reviews[place] for place in with_tag(entry.review, reviews)] if entry.review else []
        if entry.review and not named:
            if not rulings.withdrawn:
                problems.append(_no_such_tag(entry, reviews))
            continue
        versions = [one for one in reviews if one.id and any(same_review(one, other) for other in named)]
        tags = tuple(dict.fromkeys(review.tag for review in (*named, *versions)))
        notes.append(Note(entry.text, entry.date, entry.is_correction, tags))
    return tuple(notes)


def with_tag(written: str, reviews: Sequence[Head]) -> list[int]:
    """The places of the reviews that a tag names. A whole address names one too."""
    tag = tag_in(written)
    places = [place for place, review in enumerate(reviews) if review.tag == tag]
    # A review whose version the editor has raised in its record has a new tag, and must not come out of hiding.
    places = places or [place for place, review in enumerate(reviews) if review.filing and review.filing.tag == tag]
    return [place for place in places if f"v{reviews[place].paper_version or 0}-" in written.lower()] or places


def tag_in(written: str) -> str:
    return written.lower().partition("#")[0].removesuffix(".html").rpartition("-")[2]


def described(reviews: Sequence[Head]) -> str:
    return ", ".join(map(_described, reviews[:_MOST_NAMED]))


class _Finder:
    """Which review an entry belongs to."""

    def __init__(self, reviews: Sequence[Head], rulings: Rulings, problems: list[Problem]) -> None:
        self._reviews, self._problems = reviews, problems
        self._by_tag = cache(lambda tag: with_tag(tag, reviews))
        entries: list[EditorReply | EditorOutcome] = [*rulings.replies, *rulings.outcomes]
        self._by_day = _current_on({entry.date.date() for entry in entries if not entry.review}, reviews)

    def place_of(self, entry: EditorReply | EditorOutcome) -> int | None:
        places = self._by_tag(entry.review) if entry.review else self._by_day[entry.date.date()]
        if len(places) == 1:
            return places[0]
        if not places:
            self._problems.append(_no_such_tag(entry, self._reviews))
            return None
        if entry.review:
            cause = "several reviews have this tag"
        else:
            cause = f"this is ambiguous: {len(places)} reviews were current on {entry.date.date()}"
        named = described([self._reviews[place] for place in places])
        self._problems.append(_error(entry, cause, f"Say which it belongs to, with one of: {named}."))
        return None


def _no_such_tag(entry: EditorReply | EditorOutcome | EditorNote, reviews: Sequence[Head]) -> Problem:
    suggestion = did_you_mean(entry.review, [review.tag for review in reviews])
    message = f'no review has the tag "{shortened(entry.review)}"{suggestion}'
    return _error(entry, message, f"Say which it belongs to, with one of: {described(reviews)}.")


def _current_on(days: Collection[date], reviews: Sequence[Head]) -> dict[date, list[int]]:
    """At any time of each day. A date before every review means the first of them."""
    live = [place for place, review in enumerate(reviews) if review.standing != "waiting"]
    coming = deque(sorted((created.date(), place) for place in live if (created := reviews[place].created)))
    written = [place for place in live if not reviews[place].created]
    first = date.min if written else coming[0][0]
    found: dict[date, list[int]] = {}
    for day in sorted({max(day, first) for day in days}):
        while coming and coming[0][0] < day:
            written.append(coming.popleft()[1])
        by_morning = _current(written, reviews)
        while coming and coming[0][0] == day:
            written.append(coming.popleft()[1])
        written = _contenders(written, reviews)
        found[day] = sorted(by_morning | _current(written, reviews))
    return {day: found[max(day, first)] for day in days}


def _current(places: Iterable[int], reviews: Sequence[Head]) -> set[int]:
    newest_first = sorted(places)
    heads = [reviews[place] for place in newest_first]
    return set(compress(newest_first, are_current(heads))) if heads else set()


def _contenders(places: Iterable[int], reviews: Sequence[Head]) -> list[int]:
    """All that can still decide what is current: each reviewer's newest, and the first of the latest version."""
    heads = {place: reviews[place] for place in sorted(places, reverse=True)}
    newest = {}
    for place, head in heads.items():
        newest[place if is_anonymous(head) else reviewer_key(head), head.round is None] = place
    first = min(heads, key=lambda place: (-(heads[place].paper_version or 1), heads[place].created or UNDATED))
    return list({first, *newest.values()})


def _described(head: Head) -> str:
    about = [
        head.reviewer.name,
        f"v{head.paper_version}" if head.paper_version else "",
        head.created and head.created.date(),
    ]
    return f'review = "{head.tag}" ({", ".join(map(str, filter(None, about))) or "undated"})'


def _error(entry: EditorReply | EditorOutcome | EditorNote, message: str, hint: str) -> Problem:
    return entry.origin._replace(severity=Severity.ERROR, message=message, hint=hint)
