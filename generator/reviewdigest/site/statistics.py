"""The counts behind the statistics page."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from reviewdigest.settings.site import Verdict
from reviewdigest.site.jobs import Card
from reviewdigest.slugs import verdict_slug

_MOST_MONTHS = 60
_FEWEST_MONTHS = 6
_MOST_BINS = 11

Row = tuple[str, list[int]]  # a label, and a count for each verdict


def month_of(moment: datetime) -> str:
    return f"{moment.year:04d}-{moment.month:02d}"


def tally(cards: Sequence[Card], verdicts: Sequence[Verdict]) -> dict[str, Any]:
    slugs = [verdict.slug for verdict in verdicts]
    totals = Counter(verdict_slug(card.verdict) for card in cards)
    return {
        "total": len(cards),
        "splits": sum(bool(card.excerpts.split) for card in cards),
        "mix": [(verdict, totals[verdict.slug]) for verdict in verdicts],
        "months": _by_month(cards, slugs),
        "novelty": _by_novelty(cards, slugs),
    }


def _by_month(cards: Sequence[Card], slugs: Sequence[str]) -> list[Row]:
    """The latest five years, with empty months kept so that time runs evenly."""
    counts = Counter(
        (card.created.year * 12 + card.created.month - 1, verdict_slug(card.verdict)) for card in cards if card.created
    )
    if not counts:
        return []
    last = max(month for month, _ in counts)
    first = min(last - _FEWEST_MONTHS + 1, *(month for month, _ in counts if month > last - _MOST_MONTHS))
    return [
        (f"{month // 12:04d}-{month % 12 + 1:02d}", [counts[month, slug] for slug in slugs])
        for month in range(max(first, 12), last + 1)
    ]


def _by_novelty(cards: Sequence[Card], slugs: Sequence[str]) -> list[Row]:
    """The scale is undocumented, so the bins follow the scores. A score counts with its whole part."""
    scored = [(score, verdict_slug(card.verdict)) for card in cards if (score := _whole_part(card.novelty)) is not None]
    if not scored:
        return []
    low, high = min(score for score, _ in scored), max(score for score, _ in scored)
    width = 1
    while high // width - low // width >= _MOST_BINS:
        width *= 5 if str(width)[0] == "1" else 2
    counts = Counter((score // width, slug) for score, slug in scored)
    return [
        (f"{step * width}" + "+" * (width > 1), [counts[step, slug] for slug in slugs])
        for step in range(low // width, high // width + 1)
    ]


def _whole_part(written: str) -> int | None:
    try:
        return math.floor(float(written)) if abs(float(written)) < 1e9 else None
    except ValueError:
        return None
