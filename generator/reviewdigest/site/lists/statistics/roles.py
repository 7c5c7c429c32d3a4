"""Reviews that are written in roles: how often each role departs from the reader, and the novelty that they see."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reviewdigest.library.splits import roles_split
from reviewdigest.project.settings import Settings
from reviewdigest.project.verdicts import Verdict
from reviewdigest.site.lists.statistics.bins import bins_for, chartable
from reviewdigest.site.lists.statistics.samples import FEWEST_PAPERS, Sample, papers_in
from reviewdigest.site.lists.statistics.verdicts import Meanings

_FACTS = {
    "referee": ("recommendation",),
    "skeptic": ("skeptic_agreement", "skeptic_verdict"),
    "desk-editor": ("would_send_to_review",),
}


class Departures(NamedTuple):
    role: str
    departed: int
    reviews: int  # in which the role gave a judgement
    share: float | None


class NoveltyColumn(NamedTuple):
    start: float
    counts: list[int]  # of reviews, for each verdict


class Novelty(NamedTuple):
    verdicts: list[Verdict]
    columns: list[NoveltyColumn]
    is_exact: bool  # each column holds one whole number


def departures(samples: Sequence[Sample], settings: Settings) -> list[Departures]:
    """A role departs where it alone would make the review a split decision."""
    found = []
    for role, names in _FACTS.items():
        alike: dict[tuple[str | None, ...], list[Sample]] = {}
        for sample in samples:
            if any(said := tuple(map(sample.review.facts.get, names))):
                alike.setdefault((sample.review.verdict, *said), []).append(sample)
        if judged := [sample for same in alike.values() for sample in same]:
            departed = sum(len(same) for same in alike.values() if _departs(same[0], names, settings))
            share = departed / len(judged) if papers_in(judged) >= FEWEST_PAPERS else None
            found.append(Departures(role, departed, len(judged), share))
    return found


def _departs(sample: Sample, names: Sequence[str], settings: Settings) -> bool:
    own = {name: value for name, value in sample.review.facts.items() if name in names}
    return roles_split(replace(sample.review, facts=own), settings)


def by_novelty(samples: Sequence[Sample], settings: Settings) -> Novelty | None:
    """The scale is undocumented, so the columns follow the scores. A score counts with its whole part."""
    meanings = Meanings(samples, settings)
    scored = Counter(
        (math.floor(value), meanings.slug(sample))
        for sample in samples
        if (value := chartable(sample.review.facts.get("novelty", ""))) is not None
    )
    if not scored:
        return None
    bins, counts = bins_for([value for value, _ in scored]), Counter[tuple[int, str]]()
    for (value, slug), count in scored.items():
        counts[bins.holding(value), slug] += count
    slugs = {slug for _, slug in scored}
    verdicts = [verdict for verdict in meanings.verdicts if verdict.slug in slugs]
    columns = [
        NoveltyColumn(start, [counts[step, verdict.slug] for verdict in verdicts])
        for step, start in enumerate(bins.starts)
    ]
    return Novelty(verdicts, columns, bins.width == 1)
