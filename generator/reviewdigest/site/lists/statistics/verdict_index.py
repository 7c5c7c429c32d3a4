"""What the index of verdicts compares their papers by."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from reviewdigest.model.paper import Paper, Term
from reviewdigest.site.lists.groups import Group

_TOPICS_COMPARED = 3


class Profile(NamedTuple):
    """Of the papers under one verdict."""

    splits: int
    answered: int
    topics: list[tuple[Term, int]]  # the site's commonest, each with its papers under this verdict


def profiles(verdicts: Sequence[Group]) -> dict[str, Profile]:
    topics = [Counter(topic for paper in group.papers for topic in paper.topics) for group in verdicts]
    overall = sum(topics, Counter[Term]())
    compared = sorted(overall, key=lambda topic: (-overall[topic], topic.slug))[:_TOPICS_COMPARED]
    return {
        group.term.slug: Profile(
            splits=sum(paper.is_split for paper in group.papers),
            answered=sum(map(_is_answered, group.papers)),
            topics=[(topic, counts[topic]) for topic in compared],
        )
        for group, counts in zip(verdicts, topics, strict=True)
    }


def _is_answered(paper: Paper) -> bool:
    return any(review.answers or review.has_replies for review in (*paper.current, *paper.forums))
