"""Picking a paper for the issue of its review's week."""

from collections.abc import Mapping
from pathlib import Path

from reviewdigest.editing.changes import Change, rewrite
from reviewdigest.library.weeks import week_of_review
from reviewdigest.model.review import Head
from reviewdigest.problems import Failure, error
from reviewdigest.project.issues import EditorIssue, issue_file, with_pick


def reason_for(review: Head, issues: Mapping[str, EditorIssue]) -> str | None:
    """None unless its paper is picked."""
    issue, paper = issues.get(week_of_review(review, issues)), str(review.paper)
    if issue is None or paper not in issue.picks:
        return None
    why = issue.picks[paper]
    return why.source if why else ""


def pick(review: Head, issues: Mapping[str, EditorIssue], why: str | None) -> list[Change]:
    """With None for `why`, the paper is no longer picked."""
    week = week_of_review(review, issues)
    if not week:
        raise Failure(error("this review has no date, so it is in no issue", 'Give its record a "created_at".'))
    return rewrite(Path(issue_file(week, issues)), lambda written: with_pick(written, str(review.paper), why))
