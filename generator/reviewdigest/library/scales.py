"""The scale of each score, and where a paper's scores lie on theirs."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from reviewdigest.model.paper import Paper, Spread
from reviewdigest.model.review import Head, Scale, Score
from reviewdigest.problems import Problem, Severity, did_you_mean, shortened
from reviewdigest.project.reviewers import ScaleRule
from reviewdigest.project.settings import FILE

FEWEST_FOR_A_STAND_IN = 20


class _Series(NamedTuple):
    """The scores of one name at one venue."""

    venue: str
    name: str


def number(written: str) -> float | None:
    try:
        value = float(written)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def place(score: Score) -> float:
    """Of a score that has a scale, from 0 at its start to 1 at its end."""
    assert score.scale
    return (float(score.value) - score.scale.low) / (score.scale.high - score.scale.low)


def with_scales(papers: Sequence[Paper], rules: Sequence[ScaleRule]) -> list[Paper]:
    """A score has a scale only if it is a number that lies on it."""
    scales = _stand_ins(papers)
    for series in {_series(paper, score) for paper in papers for score in _scores(paper.reviews)}:
        if rule := next((rule for rule in rules if rule.fits(series.name, series.venue)), None):
            scales[series] = rule.scale
    return [_scaled(paper, scales) if any(review.scores for review in paper.reviews) else paper for paper in papers]


def scale_problems(papers: Sequence[Paper], rules: Sequence[ScaleRule]) -> Iterator[Problem]:
    names: dict[_Series, str] = {}
    unscaled: Counter[_Series] = Counter()
    worded: Counter[_Series] = Counter()
    for paper in papers:
        for score in _scores(paper.current):
            names.setdefault(series := _series(paper, score), score.name)
            unscaled[series] += not score.scale and number(score.value) is not None
            worded[series] += number(score.value) is None and any(map(str.isdigit, score.value))
    for series, count in sorted((+worded).items()):
        message = f"{count} of the scores {_described(series, names)} are not plain numbers, so they have no scale"
        yield Problem(Severity.NOTE, message, 'In each record, write "value": 7, with "of" and "label" beside it.')
    for series, count in sorted((+unscaled).items()):
        scores = _described(series, names)
        if any(rule.fits(series.name, series.venue) for rule in rules):
            message = f"{count} of the scores {scores} lie outside their scale, so they are shown without one"
            yield Problem(Severity.WARNING, message, "Correct from and to, or the records.", FILE, field="scales")
        else:
            message = f"{count} of the scores {scores} have no scale that they lie on, so they make no split decision"
            yield Problem(Severity.NOTE, message, "Give one under [[scales]].", FILE, field="scales")
    for rule in rules:
        if not any(rule.fits(series.name, series.venue) for series in names):
            is_named = any(series.name == rule.score.casefold() for series in names)
            wrong, known = (rule.venue, {s.venue for s in names}) if is_named else (rule.score, set(names.values()))
            message = f'no score fits the scale of "{rule.score}"{did_you_mean(wrong, sorted(known))}'
            yield Problem(
                Severity.NOTE, message, "Spell its score and its venue as the pages do.", FILE, field="scales"
            )


def _described(series: _Series, names: Mapping[_Series, str]) -> str:
    return f'"{shortened(names[series])}"' + (f" at {series.venue}" if series.venue else "")


def _scores(reviews: Iterable[Head]) -> Iterator[Score]:
    return (score for review in reviews for score in review.scores)


def _series(paper: Paper, score: Score) -> _Series:
    return _Series(paper.details.venue, score.name.casefold())


def _stand_ins(papers: Iterable[Paper]) -> dict[_Series, Scale]:
    given: dict[_Series, list[float]] = {}
    for paper in papers:
        for score in _scores(paper.current) if paper.details.venue else ():
            if not score.of and (value := number(score.value)) is not None:
                given.setdefault(_series(paper, score), []).append(value)
    return {
        series: Scale(min(values), max(values), is_observed=True)
        for series, values in given.items()
        if len(values) >= FEWEST_FOR_A_STAND_IN and min(values) < max(values)
    }


def _scaled(paper: Paper, scales: dict[_Series, Scale]) -> Paper:
    # Settled for the paper as a whole, so that its reviewers share one scale and no other paper's page depends on it.
    from_zero = {_own_scale(score) for score in _scores(paper.reviews) if score.of and _is_below_one(score)}

    def scaled(score: Score) -> Score:
        scale = scales.get(_series(paper, score))
        high = number(score.of) or 0
        # A record gives only the top, so a scale of the editor's with that top says where it starts.
        if score.of and not (scale and not scale.is_observed and scale.high == high):
            scale = Scale(0.0 if _own_scale(score) in from_zero or high <= 1 else 1.0, high) if high > 0 else None
        value = number(score.value)
        return (
            replace(score, scale=scale) if scale and value is not None and scale.low <= value <= scale.high else score
        )

    reviews = tuple(replace(review, scores=tuple(map(scaled, review.scores))) for review in paper.reviews)
    paper = replace(paper, reviews=reviews)
    return replace(paper, spread=_spread(paper.current))


def _own_scale(score: Score) -> tuple[str, float | None]:
    return "" if score.is_main else score.name.casefold(), number(score.of)


def _is_below_one(score: Score) -> bool:
    value = number(score.value)
    return value is not None and value < 1


def _spread(current: Sequence[Head]) -> Spread | None:
    places: dict[Scale, list[float]] = {}
    for review in current:
        if (score := review.score) and score.scale:
            places.setdefault(score.scale, []).append(place(score))
    if not places:
        return None
    # Rounded, so that equal gaps are equal, and half a scale is not a hair under it.
    gaps = [round(max(own) - min(own), 9) for own in places.values() if len(own) > 1]
    return Spread(max(gaps, default=None), round(fmean(one for own in places.values() for one in own), 9))
