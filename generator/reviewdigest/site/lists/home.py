"""What opens the home page, above the list of all papers."""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from reviewdigest.library.splits import has_wide_gap
from reviewdigest.model.paper import Paper
from reviewdigest.project.settings import Settings
from reviewdigest.site.lists.groups import Share, mix

_PAPERS_SHOWN = 3
_MOST_WORDINGS = 4


class Highlights(NamedTuple):
    """What a visitor asks of a conference: what was accepted, what was best, and what was contested."""

    venue: str  # if all its papers have the same
    papers: int
    reviews: int
    by_models: int
    by_people: int
    splits: int
    decisions: tuple[Share, ...]
    wordings: dict[
        str, list[tuple[str, int]]
    ]  # by verdict, where the venue tells kinds of it apart, as oral and poster
    highest: list[Paper]
    contested: list[Paper]


def highlights(papers: Sequence[Paper], settings: Settings) -> Highlights:
    venues = {paper.details.venue for paper in papers}
    decided = [paper for paper in papers if paper.details.decision]
    kinds = Counter(review.reviewer.kind for paper in papers for review in paper.current)
    scored = [paper for paper in papers if paper.spread]
    return Highlights(
        venue=venues.pop() if len(venues) == 1 else "",
        papers=len(papers),
        reviews=kinds.total(),
        by_models=kinds["model"],
        by_people=kinds["human"],
        splits=sum(paper.is_split for paper in papers),
        decisions=mix(decided, settings),
        wordings=_wordings(decided, settings),
        highest=heapq.nlargest(_PAPERS_SHOWN, scored, key=lambda paper: paper.spread.level if paper.spread else 0),
        contested=heapq.nlargest(_PAPERS_SHOWN, filter(has_wide_gap, scored), key=gap),
    )


def gap(paper: Paper) -> float:
    return (paper.spread and paper.spread.gap) or 0


def _wordings(decided: Sequence[Paper], settings: Settings) -> dict[str, list[tuple[str, int]]]:
    counts: dict[str, Counter[str]] = {}
    for paper in decided:
        counts.setdefault(settings.verdict(paper.verdicts[0]).slug, Counter())[paper.details.decision] += 1
    return {slug: sorted(found.items()) for slug, found in counts.items() if 1 < len(found) <= _MOST_WORDINGS}
