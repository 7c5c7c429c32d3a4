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
from reviewdigest.site.exports.revision import revision_of
from reviewdigest.site.lists.groups import Share, mix, recency


class Issue(NamedTuple):
    """Without its papers."""

    week: str
    title: Text | None
    introduction: Text | None
    is_edited: bool  # the editor has written its file
    picks: int  # how many of its papers, from the first, the editor picked
    papers: int  # with the picks; none if all were withdrawn
    mix: tuple[Share, ...]
    mix_of_rest: tuple[Share, ...]  # without the picks
    updated: datetime  # the date of its last review or correction
    revision: str  # by which `publish` knows that it has changed


def issues_of(
    papers: Iterable[Paper],
    written: Mapping[str, EditorIssue],
    settings: Settings,
    withdrawn: Iterable[datetime],
) -> list[tuple[Issue, list[Paper]]]:
    """Newest first. So that an issue keeps its address, earlier reviews count, and the dates of `withdrawn` ones."""
    by_id = {str(paper.id): paper for paper in sorted(papers, key=recency, reverse=True)}
    last_withdrawn = {week_of(date): date for date in sorted(withdrawn)}
    by_week: dict[str, dict[str, datetime]] = {week: {} for week in last_withdrawn}
    for name, paper in by_id.items():
        for date in sorted(_dates(paper)):
            by_week.setdefault(week_of(date), {})[name] = date
    issues = []
    for week, dates in sorted(by_week.items(), reverse=True):
        own = written.get(week)
        title, introduction = (own.title, own.introduction) if own else (None, None)
        picks = [name for name in own.picks if name in by_id] if own else []
        listed = [by_id[name] for name in dict.fromkeys([*picks, *dates])]
        corrected = [note.date for paper in listed for note in paper.notes if note.is_correction and note.date]
        issue = Issue(
            week=week,
            title=title,
            introduction=introduction,
            is_edited=bool(own),
            picks=len(picks),
            papers=len(listed),
            mix=mix(listed, settings),
            mix_of_rest=mix(listed[len(picks) :], settings),
            updated=max([*(dates.values() or [last_withdrawn[week]]), *corrected]),
            revision=revision_of({"title": title, "introduction": introduction, "picks": picks, "week": sorted(dates)}),
        )
        issues.append((issue, listed))
    return issues


def published_issues(
    written: Mapping[str, EditorIssue], papers: Iterable[Paper], withdrawn: Iterable[datetime]
) -> list[EditorIssue]:
    """Those of weeks that have a review, or had one that is withdrawn."""
    if not written:
        return []
    weeks = set(map(week_of, [*withdrawn, *(date for paper in papers for date in _dates(paper))]))
    return [issue for issue in written.values() if issue.week in weeks]


def issue_warnings(
    written: Mapping[str, EditorIssue],
    papers: Sequence[Paper],
    known: Collection[str],
    drafts: Collection[str],
    withdrawn: Iterable[datetime],
) -> Iterator[Problem]:
    """`known` holds the id of every paper that has a record, and `drafts` of those that have only drafts."""
    if not written:
        return
    weeks = {issue.week for issue in published_issues(written, papers, withdrawn)}
    meant = nearest([pick for issue in written.values() for pick in issue.picks if pick not in known], set(known))
    for issue in written.values():
        if issue.week not in weeks:
            message = f"no published review is dated in {issue.week}, so this issue is left out"
            yield Problem(Severity.NOTICE, message, "It appears once that week has a review.", issue.file)
        for pick in issue.picks:
            if pick in drafts:
                # An issue that is still being prepared must not stop a strict build of the rest.
                severity = Severity.WARNING if issue.week in weeks else Severity.NOTICE
                message = f"{pick} is still a draft, so the published issue leaves it out"
                yield Problem(severity, message, "Release the draft, or remove the pick.", issue.file, field="picks")
            elif pick not in known:
                message = f"no review has the id {pick}" + (f'; did you mean "{meant[pick]}"?' if pick in meant else "")
                yield Problem(Severity.WARNING, message, "Correct the id, or remove it.", issue.file, field="picks")


def _dates(paper: Paper) -> list[datetime]:
    return [review.created for review in paper.reviews if review.created and review.standing != "waiting"]
