"""Approving and rejecting, by the functions that `add drafts/FILE` and `reject` call."""

from collections.abc import Mapping
from pathlib import Path

from reviewdigest.editing import picks
from reviewdigest.editing.changes import Change
from reviewdigest.editing.shelf import Entry, Shelf
from reviewdigest.folders import bytes_in
from reviewdigest.importing.drafts import reject_drafts, release_drafts
from reviewdigest.problems import Problem


def approve(shelf: Shelf, draft: Entry) -> tuple[list[Change], list[Problem]]:
    report = release_drafts([draft.record], shelf.library.inventory)
    return _changes(report.before), report.problems


def reject(shelf: Shelf, draft: Entry) -> list[Change]:
    """A pick goes with its paper's last review, since its reason would be all that is left."""
    changes = _changes(reject_drafts([draft.record], shelf.library.inventory).before)
    reviews, issues = [entry for entry in shelf.entries(draft.head.paper) if entry.head.is_review], shelf.project.issues
    if reviews == [draft] and picks.reason_for(draft.head, issues) is not None:
        changes += picks.pick(draft.head, issues, None)
    return changes


def _changes(before: Mapping[Path, bytes | None]) -> list[Change]:
    return [Change(file, data, bytes_in(file)) for file, data in before.items()]
