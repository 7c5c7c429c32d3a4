"""What a publication changes for readers, found by comparing the site on the branch with the new one."""

from collections import Counter
from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from reviewdigest.commands.publish.publication import Publication, Row, page_of
from reviewdigest.counts import counted
from reviewdigest.problems import shortened

_NO_VERDICT = "no verdict"


class Change(StrEnum):
    """In the order in which an editor should read them."""

    VERDICT = "changed in verdict"
    NEW = "new"
    WITHDRAWN = "withdrawn"
    HIDDEN = "hidden"
    REMOVED = "removed"
    EDITED = "edited"


class Changes(NamedTuple):
    papers: list[tuple[Change, str]]  # a line for each paper, and for each review that is taken down alone
    issues: list[str]

    @property
    def counts(self) -> str:
        """Fit for a public commit message, which must neither name what was just hidden nor say that something was."""
        counts: Counter[Change] = Counter(Change.REMOVED if kind is Change.HIDDEN else kind for kind, _ in self.papers)
        papers = ", ".join(f"{counts[kind]:,} {kind}" for kind in Change if counts[kind]) or "no paper changed"
        return f"{papers}; {counted(len(self.issues), 'issue')} changed" if self.issues else papers

    @property
    def lines(self) -> Iterator[str]:
        groups = {kind.capitalize(): [line for its, line in self.papers if its is kind] for kind in Change}
        for heading, lines in (groups | {"Issues": self.issues}).items():
            if lines:
                yield f"{heading} ({len(lines):,}):"
                yield from (f"  {line}" for line in lines)


def compare(before: Publication, after: Publication, hidden: Collection[str]) -> Changes:
    """`hidden` holds the addresses that the editor has hidden."""

    def fate(path: str) -> Change:
        return Change.WITHDRAWN if path in after.paths else Change.HIDDEN if path in hidden else Change.REMOVED

    lines = []
    gone = {path: review for path, review in before.reviews.items() if path not in after.reviews}
    added = {review.paper for path, review in after.reviews.items() if path not in before.reviews}
    with_other_reviews = {review.paper for review in gone.values()} | added
    for name in sorted(before.papers.keys() | after.papers.keys()):
        old, new = before.papers.get(name), after.papers.get(name)
        if old and new and (change := _change_of_verdict(old, new)):
            lines.append((Change.VERDICT, _line(name, change + _change_of_reviewers(old, new), new)))
        elif old and new and (name in with_other_reviews or old.get("revision") != new["revision"]):
            lines.append((Change.EDITED, _line(name, _verdict(new) + _change_of_reviewers(old, new), new)))
        elif new and not old:
            lines.append((Change.NEW, _line(name, _verdict(new), new)))
        elif old and not new:
            lines.append((fate(page_of(old)), _line(name, _verdict(old), old)))
    for path, review in gone.items():
        # One that was merely removed is an error.
        if review.paper in after.papers and fate(path) is not Change.REMOVED:
            tag = path.removesuffix(".html").rpartition("-")[2]
            which = f"review {tag} by {review.reviewer or 'an unnamed reviewer'}: {review.verdict or _NO_VERDICT}"
            lines.append((fate(path), _line(review.paper, which, after.papers[review.paper])))
    return Changes(lines, list(_issues(before, after)))


def _issues(before: Publication, after: Publication) -> Iterator[str]:
    for week in sorted(before.weeks | after.weeks):
        if week not in before.weeks:
            yield f"{week}  new"
        elif week not in after.weeks:
            yield f"{week}  removed"
        elif before.issue_revision(week) not in (b"", after.issue_revision(week)):
            yield f"{week}  changed"


def _verdict(row: Row) -> str:
    return str(row.get("verdict") or _NO_VERDICT)


def _change_of_verdict(old: Row, new: Row) -> str:
    """Among several reviewers, it also says whose verdict changed."""
    before, after = _by_reviewer(old, "verdict_slugs"), _by_reviewer(new, "verdict_slugs")  # a label can be reworded
    changed = [name for name in after if name and name in before and before[name] != after[name]]
    given = [set(verdicts.values()) - {_NO_VERDICT} for verdicts in (before, after)]
    differs = changed or given[0] != given[1] or old.get("decision") != new.get("decision")
    parts = [f"{_verdict(old)} -> {_verdict(new)}"] if differs and _verdict(old) != _verdict(new) else []
    if len(after) > 1:
        parts += (f"{name}: {_by_reviewer(old).get(name)} -> {_by_reviewer(new)[name]}" for name in changed)
    return "; ".join(parts)


def _change_of_reviewers(old: Row, new: Row) -> str:
    """One can come or go while the paper's verdicts stay the same."""
    before, after = _by_reviewer(old), _by_reviewer(new)
    added = [f"; {name} added: {verdict}" for name, verdict in after.items() if name and name not in before]
    gone = [f"; {name} gone: {verdict}" for name, verdict in before.items() if name and name not in after]
    return "".join(added + gone)


def _by_reviewer(row: Row, column: str = "verdicts") -> dict[str, str]:
    names, verdicts = row.get("reviewers"), row.get(column)
    if not (isinstance(names, list) and isinstance(verdicts, list)):
        return {}
    return {str(name or ""): str(verdict or _NO_VERDICT) for name, verdict in zip(names, verdicts, strict=False)}


def _line(name: str, verdict: str, row: Row) -> str:
    """A record can hold anything, and must not be able to steer the terminal or reverse the text."""
    line = f"{name}  {verdict}  {shortened(str(row.get('title') or row.get('headline') or ''), 70)}"
    return "".join(sign if sign.isprintable() else " " for sign in line).rstrip()
