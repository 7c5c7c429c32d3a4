"""The papers of each month. Each is counted once, so that a column is as high as its month has papers."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from reviewdigest.model.dates import month_of
from reviewdigest.model.paper import Paper
from reviewdigest.project.settings import Settings
from reviewdigest.project.verdicts import Verdict
from reviewdigest.site.lists.groups import listed_under

_MOST_CHARTED = 60


class Month(NamedTuple):
    name: str  # as 2026-08
    counts: list[int]  # of papers, for each verdict


class Months(NamedTuple):
    verdicts: list[Verdict | None]  # None for the papers that have several
    listed: list[Month]  # oldest first
    charted: list[Month]


def by_month(papers: Sequence[Paper], verdicts: Sequence[Verdict], settings: Settings) -> Months:
    counts: Counter[tuple[str, str]] = Counter()
    for paper in papers:
        if paper.created:
            first, *others = listed_under(paper, settings)
            counts[month_of(paper.created), "" if others else first.slug] += 1
    used = {slug for _, slug in counts}
    parts = {slug: one for slug, one in (*((one.slug, one) for one in verdicts), ("", None)) if slug in used}
    names = sorted({name for name, _ in counts})

    def month(name: str) -> Month:
        return Month(name, [counts[name, slug] for slug in parts])

    return Months(list(parts.values()), list(map(month, names)), list(map(month, _evenly(names))))


def _evenly(names: Sequence[str]) -> list[str]:
    """The latest five years, with empty months put in so that time runs evenly."""
    numbers = [int(name[:4]) * 12 + int(name[5:]) - 1 for name in names]
    recent = [number for number in numbers if number > numbers[-1] - _MOST_CHARTED]
    return [f"{n // 12:04d}-{n % 12 + 1:02d}" for n in range(recent[0], recent[-1] + 1)] if recent else []
