"""What a publication changes for readers, found by comparing two versions of `data/reviews.jsonl`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import orjson

from reviewdigest.problems import shortened

Papers = dict[str, dict[str, Any]]

# For a site from before rows had a revision. The address is left out, since it changes when the whole site moves.
_FIRST_COLUMNS = ("paper_version", "confidence", "headline", "finding", "title", "authors", "keywords", "created_at")


class Changes(NamedTuple):
    """A line for each paper, in the order in which an editor should read them."""

    verdicts: list[str]
    new: list[str]
    removed: list[str]
    edited: list[str]
    sees_whole_reviews: bool

    @property
    def counts(self) -> str:
        """Fit for a public commit message, which must not name a paper that was just hidden."""
        return ", ".join(f"{len(lines):,} {kind}" for kind, lines in self._kinds.items() if lines) or "no paper changed"

    @property
    def lines(self) -> Iterator[str]:
        for kind, lines in self._kinds.items():
            if lines:
                yield f"{kind.capitalize()} ({len(lines):,}):"
                yield from (f"  {line}" for line in lines)
        if not self.sees_whole_reviews:
            yield "An earlier release wrote the branch, so edits inside a review's text are not listed this time."

    @property
    def _kinds(self) -> dict[str, list[str]]:
        return {"changed in verdict": self.verdicts, "new": self.new, "removed": self.removed, "edited": self.edited}


def compare(published: bytes, built: bytes) -> Changes:
    before, after = _papers(published), _papers(built)
    changes = Changes([], [], [], [], all("revision" in row for row in before.values()))
    for name in sorted(before.keys() | after.keys()):
        old, new = before.get(name), after.get(name)
        if old and new and (change := _change_of_verdict(old, new)):
            changes.verdicts.append(_line(name, change + _change_of_reviewers(old, new), new))
        elif old and new and _is_edited(old, new):
            changes.edited.append(_line(name, _verdict(new) + _change_of_reviewers(old, new), new))
        elif new and not old:
            changes.new.append(_line(name, _verdict(new), new))
        elif old and not new:
            changes.removed.append(_line(name, _verdict(old), old))
    return changes


def _papers(export: bytes) -> Papers:
    """Anyone may have edited the branch. A paper whose row cannot be read there counts as new."""
    papers = {}
    for line in export.split(b"\n"):
        with suppress(orjson.JSONDecodeError):
            row = orjson.loads(line)
            if isinstance(row, dict) and isinstance(name := row.get("paper_id") or row.get("arxiv_id"), str):
                papers[name] = row
    return papers


def _verdict(row: dict[str, Any]) -> str:
    return str(row.get("verdict") or "no verdict")


def _change_of_verdict(old: dict[str, Any], new: dict[str, Any]) -> str:
    """Among several reviewers, it also says whose verdict changed."""
    parts = [f"{_verdict(old)} -> {_verdict(new)}"] if _verdict(old) != _verdict(new) else []
    before, after = _by_reviewer(old), _by_reviewer(new)
    if len(after) > 1:
        changed = [name for name in after if name in before and before[name] != after[name]]
        parts += (f"{name}: {before[name]} -> {after[name]}" for name in changed)
    return "; ".join(parts)


def _change_of_reviewers(old: dict[str, Any], new: dict[str, Any]) -> str:
    """One can come or go while the paper's verdicts stay the same."""
    if "reviewers" not in old:  # an earlier release did not name them
        return ""
    before, after = _by_reviewer(old), _by_reviewer(new)
    added = [f"; {name} added: {verdict}" for name, verdict in after.items() if name not in before]
    gone = [f"; {name} gone: {verdict}" for name, verdict in before.items() if name not in after]
    return "".join(added + gone)


def _by_reviewer(row: dict[str, Any]) -> dict[str, str]:
    names, verdicts = row.get("reviewers"), row.get("verdicts")
    if not (isinstance(names, list) and isinstance(verdicts, list)):
        return {}
    return {str(name): str(verdict or "no verdict") for name, verdict in zip(names, verdicts, strict=False) if name}


def _is_edited(old: dict[str, Any], new: dict[str, Any]) -> bool:
    columns = ["revision"] if "revision" in old else _FIRST_COLUMNS
    return any(old.get(column) != new.get(column) for column in columns)


def _line(name: str, verdict: str, row: dict[str, Any]) -> str:
    """A record can hold anything, and must not be able to steer the terminal or reverse the text."""
    line = f"{name}  {verdict}  {shortened(str(row.get('title') or row.get('headline') or ''), 70)}"
    return "".join(sign if sign.isprintable() else " " for sign in line).rstrip()
