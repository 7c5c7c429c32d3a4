"""The reviewers' overall scores: their spread, their means, and how they stand to each other and to the decision."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from reviewdigest.model.review import Scale
from reviewdigest.site.lists.statistics.bins import LARGEST, Bins, bins_for
from reviewdigest.site.lists.statistics.pairs import Pair, pairs_of, rank_correlation
from reviewdigest.site.lists.statistics.samples import (
    FEWEST_PAPERS,
    ByDecision,
    ReviewerGroup,
    Sample,
    by_decision,
    by_group,
    decided,
    papers_in,
)

_MOST_MEASURES = 6


class Measure(NamedTuple):
    """What scores must share to be counted together."""

    name: str
    venue: str  # only where nobody has stated the scale, which may then differ between venues
    scale: Scale | None


class Histogram(NamedTuple):
    columns: list[tuple[float, int]]  # from which score, and how many
    is_exact: bool  # each column holds one score
    marks: ByDecision[float]  # where the means lie, as shares of its width


class ScoreRow(NamedTuple):
    group: ReviewerGroup
    measure: Measure
    papers: int
    reviews: int
    histogram: Histogram
    means: ByDecision[float]
    decided: int  # of its papers, those accepted or rejected
    favours_accepted: float | None  # how often it scores an accepted paper above a rejected one


class ScorePair(NamedTuple):
    one: ScoreRow
    other: ScoreRow
    papers: int
    correlation: float | None
    within_a_point: float | None


class ScoreFigures(NamedTuple):
    measures: list[Measure]
    rows: list[ScoreRow]  # in the order of the measures
    reviews_left_out: int  # whose measures are the rarest
    pairs: list[ScorePair]
    pairs_left_out: int


def score_figures(samples: Iterable[Sample]) -> ScoreFigures:
    measured = sorted(_by_measure(samples).items(), key=lambda item: (-len(item[1]), repr(item[0])))
    rows, samples_by_row = [], []
    for measure, scored in measured[:_MOST_MEASURES]:
        scale = measure.scale
        bins = bins_for({scale.low, scale.high, *map(_value, scored)}) if scale else None
        for own in by_group(scored):
            rows.append(_row(measure, own, bins))
            samples_by_row.append(own)
    pairs = pairs_of(samples_by_row, _value)
    return ScoreFigures(
        measures=[measure for measure, _ in measured[:_MOST_MEASURES]],
        rows=rows,
        reviews_left_out=sum(len(scored) for _, scored in measured[_MOST_MEASURES:]),
        pairs=[_compared(rows[pair.one], rows[pair.other], pair) for pair in pairs.shown],
        pairs_left_out=pairs.left_out,
    )


def _value(sample: Sample) -> float:
    assert sample.score
    return float(sample.score.value)


def _by_measure(samples: Iterable[Sample]) -> dict[Measure, list[Sample]]:
    scored = [(sample, sample.score) for sample in samples if sample.score]
    # A record's own scale starts at 0 only on a paper that was given a 0. It is one scale all the same.
    from_zero = {score.scale.high for _, score in scored if score.of and score.scale and score.scale.low == 0}
    found: dict[Measure, list[Sample]] = {}
    for sample, score in scored:
        scale = score.scale if score.scale and max(-score.scale.low, score.scale.high) < LARGEST else None
        if scale and score.of and scale.high in from_zero:
            scale = Scale(0.0, scale.high)
        is_stated = scale and not scale.is_observed
        key = Measure("", "", scale) if is_stated else Measure(score.name.casefold(), sample.venue, scale)
        found.setdefault(key, []).append(sample)
    return {key._replace(name=_usual_name(same)): same for key, same in found.items()}


def _usual_name(samples: Iterable[Sample]) -> str:
    names = Counter(sample.score.name for sample in samples if sample.score)
    return min(names, key=lambda name: (-names[name], name))


def _row(measure: Measure, samples: Sequence[Sample], bins: Bins | None) -> ScoreRow:
    """With no scale, and so no `bins`, a row's chart spans only its own scores."""
    values, means = Counter(map(_value, samples)), by_decision(samples, lambda part: fmean(map(_value, part)))
    accepted, rejected = decided(samples, "accept"), decided(samples, "reject")
    return ScoreRow(
        group=samples[0].group,
        measure=measure,
        papers=papers_in(samples),
        reviews=len(samples),
        histogram=_histogram(values, bins or bins_for(values), means),
        means=means,
        decided=papers_in([*accepted, *rejected]),
        favours_accepted=_favours(accepted, rejected),
    )


def _histogram(values: Counter[float], bins: Bins, means: ByDecision[float]) -> Histogram:
    starts, counts = bins.starts, [0] * bins.number
    for value, count in values.items():
        counts[bins.holding(value)] += count
    is_exact = values.keys() <= set(starts)
    # A column of one score has it in its middle, and a column of a range starts with its lowest.
    edge = starts[0] - (bins.width / 2 if is_exact else 0)
    marks = (None if mean is None else (mean - edge) / (bins.width * bins.number) for mean in means)
    return Histogram(list(zip(starts, counts, strict=True)), is_exact, ByDecision(*marks))


def _favours(accepted: Sequence[Sample], rejected: Sequence[Sample]) -> float | None:
    """A tie counts as half. It is the area under the ROC curve."""
    if min(papers_in(accepted), papers_in(rejected)) < FEWEST_PAPERS:
        return None
    others = sorted(map(_value, rejected))
    beaten = (bisect_left(others, value) + bisect_right(others, value) for value in map(_value, accepted))
    return fmean(beaten) / 2 / len(others)


def _compared(one: ScoreRow, other: ScoreRow, pair: Pair[float]) -> ScorePair:
    """Ranks need no common scale. Points do, and one on which two scores can be more than a point apart."""
    scale = one.measure.scale
    has_points = scale and one.measure == other.measure and scale.high - scale.low > 1
    close = pair.share(lambda first, second: round(abs(first - second), 9) <= 1) if has_points else None
    return ScorePair(one, other, pair.papers, rank_correlation(pair.comparisons), close)
