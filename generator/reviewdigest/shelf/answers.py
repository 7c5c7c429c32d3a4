"""The replies and outcomes in `editorial.toml`, each given to the review that it belongs to."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from reviewdigest.model.paper import Filed, Outcome
from reviewdigest.model.review import Reply
from reviewdigest.problems import Problem, Severity, did_you_mean, shortened
from reviewdigest.records.history import are_current
from reviewdigest.settings.editorial import Decision, EditorOutcome, EditorReply
from reviewdigest.settings.site import Settings

_MOST_NAMED = 8


def with_answers(
    reviews: Sequence[Filed], decision: Decision, settings: Settings, problems: list[Problem]
) -> list[Filed]:
    """`reviews` are newest first, drafts included. An entry that fits no single one is an error, and is left out."""
    answered = list(reviews)
    for reply in sorted(decision.replies, key=lambda reply: reply.date) if settings.shows("replies") else ():
        if (place := _place_of(reply, reviews, problems)) is None:
            continue
        review, comment = answered[place], reply.comment if settings.shows("major_comments") else None
        if comment and comment > review.gist.major_comments:
            message = (
                f"there is no major comment {shortened(str(comment))}: the review has {review.gist.major_comments}"
            )
            problems.append(_error(reply, message, "Correct the number, or remove it to answer the whole review."))
            continue
        answer = Reply(reply.author, reply.text, reply.date, kind="human", comment=comment)
        answered[place] = replace(review, answers=(*review.answers, answer))
    for outcome in decision.outcomes if settings.shows("falsifier") else ():
        if (place := _place_of(outcome, reviews, problems)) is None:
            continue
        review = answered[place]
        if not review.gist.has_falsifier:
            problems.append(
                _error(outcome, "the review has no falsifier", "Name the review that has one, or use a note.")
            )
        elif review.outcome:
            problems.append(_error(outcome, "this review has two outcomes", "Keep one, and tell of both in its text."))
        else:
            answered[place] = replace(review, outcome=Outcome(outcome.outcome, outcome.date, outcome.url, outcome.text))
    return answered


def _place_of(entry: EditorReply | EditorOutcome, reviews: Sequence[Filed], problems: list[Problem]) -> int | None:
    if entry.review:
        written = entry.review.lower().removesuffix(".html")  # a whole address names it too
        places = [place for place, review in enumerate(reviews) if f"-{written}".endswith(f"-{review.tag}")]
        places = [place for place in places if f"v{reviews[place].head.paper_version or 0}-" in written] or places
        suggestion = did_you_mean(written, [review.tag for review in reviews])
        cause = (
            "several reviews have this tag" if places else f'no review has the tag "{shortened(written)}"{suggestion}'
        )
    else:
        places = _current_on(entry.date, reviews)
        cause = f"this is ambiguous: {len(places)} reviews were current on {entry.date.date()}"
    if len(places) == 1:
        return places[0]
    named = ", ".join(_described(reviews[place]) for place in (places or range(len(reviews)))[:_MOST_NAMED])
    problems.append(_error(entry, cause, f"Say which it belongs to, with one of: {named}."))
    return None


def _current_on(date: datetime, reviews: Sequence[Filed]) -> list[int]:
    """At any time of that day. A date before every review means the first of them."""
    live = [place for place, review in enumerate(reviews) if review.standing != "waiting"]
    written = {place: created.date() for place in live if (created := reviews[place].head.created)}
    day = max(date.date(), min(written.values())) if len(written) == len(live) else date.date()
    by_evening = [place for place in live if place not in written or written[place] <= day]
    by_morning = [place for place in by_evening if written.get(place) != day]
    found: set[int] = set()
    for places in filter(None, (by_morning, by_evening)):
        current = are_current([reviews[place].head for place in places])
        found.update(place for place, is_current in zip(places, current, strict=True) if is_current)
    return sorted(found)


def _described(review: Filed) -> str:
    head = review.head
    about = [
        head.reviewer.name,
        f"v{head.paper_version}" if head.paper_version else "",
        head.created and head.created.date(),
    ]
    return f'review = "{review.tag}" ({", ".join(map(str, filter(None, about))) or "undated"})'


def _error(entry: EditorReply | EditorOutcome, message: str, hint: str) -> Problem:
    return entry.origin._replace(severity=Severity.ERROR, message=message, hint=hint)
