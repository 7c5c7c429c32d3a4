"""The reviews that the statistics count, whose row each belongs to, and how many papers a figure needs."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Head, Kind, Reviewer, Score
from reviewdigest.site.lists.statistics.bins import chartable
from reviewdigest.slugs import verdict_slug

T = TypeVar("T")

FEWEST_PAPERS = 10
_MOST_NAMED = 24
_POOLS: dict[Kind, str] = {"model": "other-models", "human": "people", "": "others"}


class ReviewerGroup(NamedTuple):
    """Who has a row: one reviewer, or all the rest of one kind. Rows sort in the order of these fields."""

    kind_order: int
    is_pooled: bool
    name: str
    kind: Kind

    @classmethod
    def of(cls, kind: Kind, name: str | None) -> "ReviewerGroup":
        return cls(list(_POOLS).index(kind), name is None, _POOLS[kind] if name is None else name, kind)


class Sample(NamedTuple):
    """One reviewer's current review."""

    group: ReviewerGroup
    review: Head
    score: Score | None  # its overall one, if that is a number
    paper: int  # its place among the site's papers
    venue: str
    decision: str  # the slug of the venue's, if there is one


class ByDecision(NamedTuple, Generic[T]):
    """One figure, three times. Each is None where it would come from too few papers."""

    overall: T | None
    accepted: T | None
    rejected: T | None


def samples_of(papers: Sequence[Paper]) -> list[Sample]:
    reviews = [[review for review in paper.current if review.role == "review"] for paper in papers]
    groups = _groups(Counter(review.reviewer for current in reviews for review in current))
    decisions = [verdict_slug(paper.verdicts[0]) if paper.details.decision else "" for paper in papers]
    return [
        Sample(groups[review.reviewer], review, _numeric(review.score), place, paper.details.venue, decisions[place])
        for place, paper in enumerate(papers)
        for review in reviews[place]
    ]


def papers_in(samples: Iterable[Sample]) -> int:
    return len({sample.paper for sample in samples})


def by_group(samples: Iterable[Sample]) -> list[list[Sample]]:
    """In the order of the rows. Those with too few papers for any figure come last."""
    found: dict[ReviewerGroup, list[Sample]] = {}
    for sample in samples:
        found.setdefault(sample.group, []).append(sample)
    return sorted(found.values(), key=lambda own: (papers_in(own) < FEWEST_PAPERS, own[0].group))


def by_decision(samples: Sequence[Sample], figure: Callable[[Sequence[Sample]], T]) -> ByDecision[T]:
    parts = samples, decided(samples, "accept"), decided(samples, "reject")
    return ByDecision(*(figure(part) if papers_in(part) >= FEWEST_PAPERS else None for part in parts))


def decided(samples: Iterable[Sample], decision: str) -> list[Sample]:
    return [sample for sample in samples if sample.decision == decision]


def _numeric(score: Score | None) -> Score | None:
    return score if score and chartable(score.value) is not None else None


def _groups(reviews: Mapping[Reviewer, int]) -> dict[Reviewer, ReviewerGroup]:
    """A model has its own row. So has a reviewer of unknown kind, given enough papers for a figure."""
    spellings: dict[tuple[Kind, str], list[Reviewer]] = {}
    for reviewer in reviews:
        if reviewer.kind != "human" and (reviewer.kind or reviewer.name):
            spellings.setdefault((reviewer.kind, reviewer.name.casefold()), []).append(reviewer)
    papers = {key: sum(reviews[reviewer] for reviewer in same) for key, same in spellings.items()}
    named = [(kind, name) for (kind, name), count in papers.items() if kind or count >= FEWEST_PAPERS]
    pools = {kind: ReviewerGroup.of(kind, None) for kind in _POOLS}
    if not named and not any(reviewer.kind for reviewer in reviews):
        pools[""] = pools[""]._replace(name="all")
    groups = {reviewer: pools[reviewer.kind] for reviewer in reviews}
    for key in sorted(named, key=lambda key: (-papers[key], key))[:_MOST_NAMED]:
        usual = min(spellings[key], key=lambda reviewer: (-reviews[reviewer], reviewer.name))
        groups |= dict.fromkeys(spellings[key], ReviewerGroup.of(usual.kind, usual.name))
    return groups
