"""Replies in the order in which they answer one another."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from reviewdigest.hashes import hash_of_values
from reviewdigest.model.dates import UNDATED, timestamp
from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Head, Reply, Review

_DEEPEST = 3
_LONG_THREAD, _BRIEF_REPLY = 1500, 200  # characters: about two screens of a phone, and a few lines


class Post(NamedTuple):
    reply: Reply
    depth: int = 0
    anchor: str = ""
    is_folded: bool = False


def laid_out(posts: Sequence[Post], prefix: str) -> list[Post]:
    """With anchors that no correction of their text moves. In a long thread, all but the briefest are folded."""
    lengths = [len(post.reply.text.source) if post.reply.text else 0 for post in posts]
    is_long = sum(lengths) > _LONG_THREAD
    uses: Counter[str] = Counter()
    laid = []
    for post, length in zip(posts, lengths, strict=True):
        reply = post.reply
        name = hash_of_values(reply.id or (reply.author, timestamp(reply.date), reply.comment)).hex()[:6]
        uses[name] += 1
        anchor = f"{prefix}-{name}" if uses[name] == 1 else f"{prefix}-{name}-{uses[name]}"
        laid.append(Post(reply, post.depth, anchor, is_long and length > _BRIEF_REPLY))
    return laid


def threads(paper: Paper, reviews: Mapping[bytes, Review]) -> dict[bytes | None, list[Post]]:
    """The posts under each review, by its content, and under None those to the paper as a whole."""
    by_id = {head.id: head.content for head in reversed(paper.reviews) if head.standing != "waiting"}
    replies: list[tuple[Reply, bytes | None]] = [
        *((reply, _home(reply, head, by_id)) for head in paper.reviews for reply in reviews[head.content].replies),
        *((reply, None) for head in paper.forums for reply in reviews[head.content].replies),
    ]
    replies.sort(key=lambda pair: pair[0].date or UNDATED)
    places = {reply.id: place for place, (reply, _) in enumerate(replies) if reply.id}
    answers: dict[int, list[int]] = {}
    for place, (reply, _) in enumerate(replies):
        if reply.to in places:
            answers.setdefault(places[reply.to], []).append(place)
    found: dict[bytes | None, list[Post]] = {}
    shown: set[int] = set()
    # Openers come first. Any that are left then answer each other in a circle, and are shown all the same.
    for place in sorted(range(len(replies)), key=lambda place: replies[place][0].to in places):
        reply, home = replies[place]
        home = home or (by_id.get(reply.to) if reply.to else None)
        for member, depth in _thread(place, answers, shown):
            found.setdefault(home, []).append(Post(replies[member][0], min(depth, _DEEPEST)))
    return found


def _home(reply: Reply, record: Head, by_id: Mapping[str, bytes]) -> bytes:
    """A reply in a review's record is to that review, unless it names another."""
    if reply.to and reply.to != record.id and record.standing != "waiting":
        return by_id.get(reply.to, record.content)
    return record.content


def _thread(first: int, answers: Mapping[int, Sequence[int]], shown: set[int]) -> Iterator[tuple[int, int]]:
    waiting = [(first, 0)]
    while waiting:
        place, depth = waiting.pop()
        if place not in shown:
            shown.add(place)
            yield place, depth
            waiting += [(answer, depth + 1) for answer in reversed(answers.get(place, ()))]
