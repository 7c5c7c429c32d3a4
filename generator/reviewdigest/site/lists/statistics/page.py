"""All that stats.html is given."""

from collections.abc import Sequence
from typing import Any

from reviewdigest.project.settings import Settings
from reviewdigest.site.jobs import ListEntry
from reviewdigest.site.lists.groups import Group, mix, most_used
from reviewdigest.site.lists.statistics.months import by_month
from reviewdigest.site.lists.statistics.roles import by_novelty, departures
from reviewdigest.site.lists.statistics.samples import FEWEST_PAPERS, by_group, samples_of
from reviewdigest.site.lists.statistics.scores import score_figures
from reviewdigest.site.lists.statistics.verdicts import verdict_figures

_MOST_KEYWORDS = 10


def figures(entries: Sequence[ListEntry], keywords: Sequence[Group], settings: Settings) -> dict[str, Any]:
    papers = [entry.paper for entry in entries]
    samples, shares = samples_of(papers), mix(papers, settings)
    in_roles = [sample for sample in samples if sample.review.facts]
    silent = [sample for sample in samples if not (sample.review.verdict or sample.score)]
    return {
        "fewest_papers": FEWEST_PAPERS,
        "total": len(papers),
        "reviews": len(samples),
        "decided": sum(bool(paper.details.decision) for paper in papers),
        "undated": sum(paper.created is None for paper in papers),
        "splits": sum(paper.is_split for paper in papers),
        "scores": score_figures(samples),
        "verdicts": verdict_figures(samples, settings),
        "silent": [(own[0].group, len(own)) for own in by_group(silent)],
        "roles": departures(in_roles, settings),
        "mix": shares,
        "months": by_month(papers, [share.verdict for share in shares], settings),
        "novelty": by_novelty(in_roles, settings),
        "keywords": most_used(keywords, _MOST_KEYWORDS),
    }
