"""The reviewers' verdicts, each as it was meant: their mix, and how often they match each other and the decision."""

import operator
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from reviewdigest.project.settings import Settings
from reviewdigest.project.verdicts import Verdict
from reviewdigest.site.lists.statistics.pairs import pairs_of
from reviewdigest.site.lists.statistics.samples import (
    ByDecision,
    ReviewerGroup,
    Sample,
    by_decision,
    by_group,
    papers_in,
)

_MOST_VERDICTS = 8


class VerdictRow(NamedTuple):
    group: ReviewerGroup
    papers: int
    reviews: int
    mix: list[tuple[Verdict | None, int]]  # None for all the rarest together
    matches: ByDecision[float]  # how often its verdict is the venue's decision


class VerdictPair(NamedTuple):
    one: VerdictRow
    other: VerdictRow
    papers: int
    agreement: float


class VerdictFigures(NamedTuple):
    rows: list[VerdictRow]
    pairs: list[VerdictPair]
    pairs_left_out: int


class Meanings:
    """The verdict that each of some reviews means."""

    def __init__(self, samples: Iterable[Sample], settings: Settings) -> None:
        verdicts = {written: settings.verdict(written) for written in sorted({one.review.verdict for one in samples})}
        self._slugs = {written: verdict.slug for written, verdict in verdicts.items()}
        by_slug = {verdict.slug: verdict for verdict in verdicts.values()}
        order = dict.fromkeys([*settings.verdicts, *sorted(by_slug)])
        self.verdicts = [by_slug[slug] for slug in order if slug in by_slug]  # in the order of the settings

    def slug(self, sample: Sample) -> str:
        return self._slugs[sample.review.verdict]


def verdict_figures(samples: Iterable[Sample], settings: Settings) -> VerdictFigures:
    given = [sample for sample in samples if sample.review.verdict]
    meanings = Meanings(given, settings)
    rows, judged_by_row = [], []
    for own in by_group(given):
        judged = [sample for sample in own if meanings.slug(sample) != "unverdicted"]
        matches = by_decision(
            [sample for sample in judged if sample.decision in ("accept", "reject")],
            lambda part: fmean(meanings.slug(sample) == sample.decision for sample in part),
        )
        rows.append(VerdictRow(own[0].group, papers_in(own), len(own), _mix(own, meanings), matches))
        judged_by_row.append(judged)
    pairs = pairs_of(judged_by_row, meanings.slug)
    shown = [
        VerdictPair(rows[pair.one], rows[pair.other], pair.papers, pair.share(operator.eq)) for pair in pairs.shown
    ]
    return VerdictFigures(rows, shown, pairs.left_out)


def _mix(samples: Sequence[Sample], meanings: Meanings) -> list[tuple[Verdict | None, int]]:
    counts = Counter(map(meanings.slug, samples))
    usual = sorted(counts, key=lambda slug: (-counts[slug], slug))[:_MOST_VERDICTS]
    named = [(verdict, counts[verdict.slug]) for verdict in meanings.verdicts if verdict.slug in usual]
    rest = len(samples) - sum(counts[slug] for slug in usual)
    return [*named, (None, rest)] if rest else [*named]
