"""The counts behind the statistics page."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

from reviewdigest.model.dates import month_of
from reviewdigest.model.paper import Paper, Term
from reviewdigest.model.review import Head
from reviewdigest.project.settings import Settings
from reviewdigest.site.jobs import ListEntry
from reviewdigest.site.lists.groups import Group, Tally, mix
from reviewdigest.slugs import verdict_slug

_MOST_MONTHS = 60
_FEWEST_MONTHS = 6
_MOST_BINS = 11
_MOST_MODELS = 12
_MOST_KEYWORDS = 12
_TOPICS_COMPARED = 3


class Row(NamedTuple):
    label: str
    counts: list[int]  # for each verdict of the mix
    papers: int


class Stance(NamedTuple):
    """What a model said of a paper: its verdict or, without one, its overall score."""

    slug: str  # empty for a score
    label: str


class Model(NamedTuple):
    name: str
    reviews: int
    stances: list[tuple[Stance, int]]


class Pair(NamedTuple):
    one: str
    other: str
    papers: int  # to which both gave a verdict, or both only a score
    agreed: int


class Profile(NamedTuple):
    """What the papers under one verdict are compared by."""

    splits: int
    answered: int
    topics: list[tuple[Term, int]]  # the site's commonest, each with its papers under this verdict


def profiles(verdicts: Sequence[Group]) -> dict[str, Profile]:
    topics = [Counter(topic for paper in group.papers for topic in paper.topics) for group in verdicts]
    overall = sum(topics, Counter[Term]())
    compared = sorted(overall, key=lambda topic: (-overall[topic], topic.slug))[:_TOPICS_COMPARED]
    return {
        group.term.slug: Profile(
            splits=sum(bool(entry.rendered.split) for entry in group.entries),
            answered=sum(map(_is_answered, group.papers)),
            topics=[(topic, counts[topic]) for topic in compared],
        )
        for group, counts in zip(verdicts, topics, strict=True)
    }


def _is_answered(paper: Paper) -> bool:
    return any(review.answers or review.has_replies for review in (*paper.current, *paper.forums))


def figures(entries: Sequence[ListEntry], keywords: Sequence[Tally], settings: Settings) -> dict[str, Any]:
    papers = [entry.paper for entry in entries]
    shares = mix(papers, settings)
    slugs = [share.verdict.slug for share in shares]
    months = _by_month(papers, slugs)
    return {
        "total": len(papers),
        "undated": sum(paper.created is None for paper in papers),
        "splits": sum(bool(entry.rendered.split) for entry in entries),
        "mix": shares,
        "months": months,
        "charted_months": _evenly(months, len(slugs)),
        "novelty": _by_novelty(papers, slugs),
        "keywords": keywords[:_MOST_KEYWORDS],
        **_models(papers, settings),
    }


def _by_month(papers: Sequence[Paper], slugs: Sequence[str]) -> list[Row]:
    dated = [(month_of(paper.created), paper) for paper in papers if paper.created]
    counts = Counter((month, verdict_slug(verdict)) for month, paper in dated for verdict in paper.verdicts)
    totals = Counter(month for month, _ in dated)
    return [Row(month, [counts[month, slug] for slug in slugs], totals[month]) for month in sorted(totals)]


def _evenly(months: Sequence[Row], verdicts: int) -> list[Row]:
    """The latest five years, with empty months put in so that time runs evenly."""
    numbered = {int(row.label[:4]) * 12 + int(row.label[5:]) - 1: row for row in months}
    if not numbered:
        return []
    last = max(numbered)
    first = min(last - _FEWEST_MONTHS + 1, *(month for month in numbered if month > last - _MOST_MONTHS))
    return [
        numbered.get(month) or Row(f"{month // 12:04d}-{month % 12 + 1:02d}", [0] * verdicts, 0)
        for month in range(max(first, 12), last + 1)
    ]


def _by_novelty(papers: Sequence[Paper], slugs: Sequence[str]) -> list[Row]:
    """The scale is undocumented, so the bins follow the scores. A score counts with its whole part."""
    scored = [
        (score, slug)
        for paper in papers
        for review in paper.current
        if (score := _whole_part(review.facts.get("novelty", ""))) is not None
        and (slug := verdict_slug(review.verdict)) in slugs
    ]
    if not scored:
        return []
    low, high = min(score for score, _ in scored), max(score for score, _ in scored)
    width = 1
    while high // width - low // width >= _MOST_BINS:
        width *= 5 if str(width)[0] == "1" else 2
    counts = Counter((score // width, slug) for score, slug in scored)
    rows = []
    for step in range(low // width, high // width + 1):
        row = [counts[step, slug] for slug in slugs]
        rows.append(Row(f"{step * width}+" if width > 1 else str(step), row, sum(row)))
    return rows


def _whole_part(written: str) -> int | None:
    try:
        return math.floor(float(written)) if abs(float(written)) < 1e9 else None
    except ValueError:
        return None


def _models(papers: Sequence[Paper], settings: Settings) -> dict[str, Any]:
    """Only over the papers that several models reviewed, so that their mixes compare."""
    panels = [said for paper in papers if len(paper.reviews) > 1 and len(said := _said(paper, settings)) > 1]
    uses = Counter(name for said in panels for name in said)
    names = sorted(sorted(uses, key=lambda name: (-uses[name], name))[:_MOST_MODELS])
    models = [
        Model(name, uses[name], sorted(Counter(said[name] for said in panels if name in said).items()))
        for name in names
    ]
    pairs = []
    for one, other in combinations(names, 2):
        both = [(said[one], said[other]) for said in panels if one in said and other in said]
        if alike := [(first, second) for first, second in both if bool(first.slug) == bool(second.slug)]:
            agreed = sum(first.slug == second.slug if first.slug else first == second for first, second in alike)
            pairs.append(Pair(one, other, len(alike), agreed))
    return {"models": models, "pairs": pairs}


def _said(paper: Paper, settings: Settings) -> dict[str, Stance]:
    models = [review for review in paper.current if review.reviewer.kind == "model" and review.reviewer.name]
    return {review.reviewer.name: stance for review in models if (stance := _stance(review, settings))}


def _stance(review: Head, settings: Settings) -> Stance | None:
    if review.verdict:
        verdict = settings.verdict(review.verdict)
        return Stance(verdict.slug, verdict.label)
    return Stance("", f"{score.name} {score.figure}") if (score := review.score) else None
