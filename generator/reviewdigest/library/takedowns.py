"""Single reviews that the editor has hidden or withdrawn, and the replies that go with them."""

from collections.abc import Callable, Collection, Iterable, Sequence

from msgspec import msgpack
from msgspec.structs import replace

from reviewdigest.library.answers import described, with_tag
from reviewdigest.library.history import same_review
from reviewdigest.model.review import Head, Review
from reviewdigest.problems import Problem, did_you_mean
from reviewdigest.project.editorial import ReviewRuling

Load = Callable[[bytes], bytes]  # gives a stored review by its name


def taken_down(
    reviews: Sequence[Head], rulings: Iterable[ReviewRuling], problems: list[Problem]
) -> dict[bytes, ReviewRuling]:
    """By the content of every version of each. Hiding counts before withdrawing."""
    found: dict[bytes, ReviewRuling] = {}
    for ruling in sorted(rulings, key=lambda ruling: ruling.hidden):
        named = [reviews[place] for place in with_tag(ruling.tag, reviews)]
        if not named:
            message = "no review of this paper has this tag" + did_you_mean(ruling.tag, [one.tag for one in reviews])
            hint = f"If it is mistyped, the review is still published. The paper has: {described(reviews)}."
            problems.append(ruling.origin._replace(message=message, hint=hint))
        if ruling.hidden or ruling.withdrawn:
            found |= {one.content: ruling for one in reviews if any(same_review(one, other) for other in named)}
    return found


def silenced_by(down: Sequence[Head], others: Sequence[Head], load: Load) -> tuple[str, ...]:
    """The ids of those reviews, and of every reply in a thread under one of them."""
    ids = {review.id for review in down} | {reply.id for review in down for reply in _whole(review, load).replies}
    ids.discard("")
    replies = [reply for review in others if review.has_replies for reply in _whole(review, load).replies]
    while more := {reply.id for reply in replies if reply.id and reply.to in ids} - ids:
        ids |= more
    return tuple(sorted(ids))


def without_replies_to(silenced: Collection[str], review: Review) -> Review:
    """A reply in a review's own record that names that review's id is to that review, whoever else had the id."""
    own = review.head.id if review.head.is_review else None
    kept = tuple(reply for reply in review.replies if reply.to == own or reply.to not in silenced)
    return replace(review, replies=kept)


def quietened(review: Head, silenced: Collection[str], load: Load) -> Head:
    """With no sign left of the replies that are not published."""
    if not (silenced and review.has_replies):
        return review
    whole = _whole(review, load)
    kept = without_replies_to(silenced, whole).replies
    places = tuple(place for place, reply in enumerate(whole.replies) if reply not in kept)
    return whole.as_published(replace(review, silenced=places)).summarised(review.content)


def _whole(review: Head, load: Load) -> Review:
    return msgpack.decode(load(review.content), type=Review)
