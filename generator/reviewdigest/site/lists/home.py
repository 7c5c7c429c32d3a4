"""The home page: the newest issue and its picks, or a conference's highlights, above the list of all papers."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewdigest import urls
from reviewdigest.library.splits import has_wide_gap
from reviewdigest.library.weeks import Calendar
from reviewdigest.model.paper import Paper
from reviewdigest.project.folder import Project
from reviewdigest.project.settings import Settings
from reviewdigest.site.frame import Frame
from reviewdigest.site.jobs import ListEntry, PageJob
from reviewdigest.site.lists.groups import Share, Tally, mix, paginated
from reviewdigest.site.lists.issues import WholeIssue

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
    wordings: dict[str, list[tuple[str, int]]]  # by verdict, where the venue has kinds of it, as oral and poster
    highest: list[Paper]
    contested: list[Paper]


def home_pages(
    entries: Sequence[ListEntry], topics: Sequence[Tally], issues: Sequence[WholeIssue], project: Project, frame: Frame
) -> Iterator[PageJob]:
    """`entries` are newest first. The picks lead, and each other paper stands under the week of its issue."""
    newest = next((whole for whole in issues if whole.issue.is_edited), None)
    reasons = {item.paper.id: item.why for item in newest.items if item.part == "pick"} if newest else {}
    by_id = {entry.paper.id: entry for entry in entries}
    calendar = Calendar(project.issues)
    weeks = {entry.paper.id: _week(entry.paper, calendar) for entry in entries if entry.paper.id not in reasons}
    order = [*reasons, *sorted(weeks, key=weeks.__getitem__, reverse=True)]
    opening: dict[str, object] = {
        "page": project.home,
        "issue": newest.issue if newest else None,
        "topics": topics,
        "highlights": None,
    }
    if frame.contents.is_venue:
        opening["highlights"] = _highlights([entry.paper for entry in entries], frame.settings)
    for pager, part in paginated(urls.HOME, order, frame.settings.page_size):
        context: dict[str, object] = {
            "pager": pager,
            "reasons": [reasons[paper] for paper in part if paper in reasons],
            "weeks": [weeks[paper] for paper in part if paper in weeks],
        }
        if pager.number == 1:
            context |= opening
        cards = tuple(by_id[paper].card for paper in part)
        yield PageJob(pager.path, "home.html", context, cards)


def _week(paper: Paper, calendar: Calendar) -> str:
    return max(calendar.of_review(paper.id, review).week for review in paper.reviews if review.standing == "current")


def _highlights(papers: Sequence[Paper], settings: Settings) -> Highlights:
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
