"""Each ISO week with reviews is an issue."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from reviewdigest.model import Text
from reviewdigest.model.dates import week_of
from reviewdigest.model.paper import Paper
from reviewdigest.nearest import nearest
from reviewdigest.problems import Problem, Severity
from reviewdigest.project.issues import EditorIssue
from reviewdigest.project.settings import Settings
from reviewdigest.site.lists.groups import Share, mix, recency


class Issue(NamedTuple):
    """Without its papers."""

    week: str
    title: Text | None
    introduction: Text | None
    is_edited: bool  # the editor has written its file
    picks: int  # how many of its papers, from the first, the editor picked
    papers: int
    mix: tuple[Share, ...]
    updated: datetime  # the date of its last review


def issues_of(
    papers: Iterable[Paper], written: Mapping[str, EditorIssue], settings: Settings
) -> list[tuple[Issue, list[Paper]]]:
    """Newest first. A paper stays in the issue of an earlier review, so that an issue never loses its address."""
    by_id = {str(paper.id): paper for paper in sorted(papers, key=recency, reverse=True)}
    by_week: dict[str, dict[str, datetime]] = {}
    for name, paper in by_id.items():
        for date in sorted(_dates(paper)):
            by_week.setdefault(week_of(date), {})[name] = date
    issues = []
    for week, dates in sorted(by_week.items(), reverse=True):
        own = written.get(week)
        picks = [name for name in own.picks if name in by_id] if own else []
        listed = [by_id[name] for name in dict.fromkeys([*picks, *dates])]
        issue = Issue(
            week=week,
            title=own.title if own else None,
            introduction=own.introduction if own else None,
            is_edited=bool(own),
            picks=len(picks),
            papers=len(listed),
            mix=mix(listed, settings),
            updated=max(dates.values()),
        )
        issues.append((issue, listed))
    return issues


def published_issues(written: Mapping[str, EditorIssue], papers: Iterable[Paper]) -> list[EditorIssue]:
    """Those of weeks that have a review."""
    weeks = {week_of(date) for paper in papers for date in _dates(paper)} if written else set()
    return [issue for issue in written.values() if issue.week in weeks]


def issue_warnings(
    written: Mapping[str, EditorIssue], papers: Sequence[Paper], known: Collection[str]
) -> Iterator[Problem]:
    if not written:
        return
    weeks = {issue.week for issue in published_issues(written, papers)}
    meant = nearest([pick for issue in written.values() for pick in issue.picks if pick not in known], set(known))
    for issue in written.values():
        if issue.week not in weeks:
            message = f"no published review is dated in {issue.week}, so this issue is left out"
            yield Problem(Severity.NOTICE, message, "It appears once that week has a review.", issue.file)
        for pick in issue.picks:
            if pick not in known:
                message = f"no review has the id {pick}" + (f'; did you mean "{meant[pick]}"?' if pick in meant else "")
                yield Problem(Severity.WARNING, message, "Correct the id, or remove it.", issue.file, field="picks")


def _dates(paper: Paper) -> list[datetime]:
    return [review.created for review in paper.reviews if review.created and review.standing != "waiting"]
