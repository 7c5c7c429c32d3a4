"""Store one record, unless it is there already, has been corrected since, or clashes with another."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from reviewdigest.importing.converting import Incoming, released
from reviewdigest.importing.given import Given, marked
from reviewdigest.importing.merge import bookkeeping
from reviewdigest.importing.names import fingerprint
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.sources import REVIEWS, lies_in
from reviewdigest.importing.store import Checked, Entry, Store, check
from reviewdigest.problems import Problem, Severity, error
from reviewdigest.records import foreign
from reviewdigest.records.read import located

_NO_PAPER = "Name the paper with --paper, which takes its arXiv id, DOI, OpenReview address or title."


@dataclass
class Reviews:
    given: Given
    store: Store
    account: AddReport
    _numbers: dict[str, Iterator[int]] = field(default_factory=dict)

    def add(self, incoming: Incoming) -> None:
        checked, problems = check(incoming.record)
        if not checked:
            self._report(problems, incoming)
            return
        is_release = not self.account.as_draft and incoming.source.is_draft
        if copy := next((entry for entry in self._copies(checked, incoming) if self._counts(entry, incoming)), None):
            self._found_again(copy, checked, incoming)
        elif (rival := self._rival(checked, incoming)) and incoming.kind == foreign.AI_SCIENTIST:
            self._put(self._relabelled(checked, incoming), incoming, is_release)
        elif rival and _is_corrected(rival, checked):
            self._found_again(rival, checked, incoming)
        elif rival and checked.head.is_review:
            self.account.problems.append(_clash(rival, incoming))
        else:
            self._report(problems, incoming)
            self._put(checked, incoming, is_release)

    def settle(self, entry: Entry) -> Entry:
        """What adding a stored record again does: --machine marks it, and without --draft it leaves the drafts."""
        record = entry.load()
        changed = record if entry.head.round is not None else marked(record, self.given.machines)
        # A draft that says so itself waits until it is named.
        leaves = entry.in_drafts and not self.account.as_draft and not entry.head.is_draft
        is_ours = entry.is_alone and (entry.in_drafts or entry.file.is_relative_to(REVIEWS))
        if not is_ours or (changed == record and not leaves) or not (checked := check(changed)[0]):
            self.account.repeated += entry.head.is_review
            return entry
        self.account.marked += changed != record
        if not leaves:
            return self.store.replace(entry, checked)
        live = self.store.put(checked, as_draft=False)
        self.store.remove(entry)
        self.account.released += 1
        return live

    def _copies(self, checked: Checked, incoming: Incoming) -> Iterator[Entry]:
        same = self.store.with_fields(checked.record)
        yield from (entry for entry in same if entry.in_drafts or entry.file.is_relative_to(REVIEWS))
        if not incoming.kind:
            return
        yield from self.store.converted_as(checked.head.id)
        # Without the flags that it was first added with, the same original is still no new review.
        if not (self.given.reviewer or self.given.paper_id or self.given.paper_title):
            earlier = self.store.converted_from(bookkeeping(checked.record)["original"])
            yield from (entry for entry in earlier if not entry.is_new)

    def _counts(self, entry: Entry, incoming: Incoming) -> bool:
        """A record that is being released, or converted where it lies, is neither its own copy nor its own rival."""
        if entry.in_drafts and not self.account.as_draft and incoming.source.is_draft:
            return False
        return not _is_source(entry, incoming) or entry.whole == fingerprint(incoming.record)

    def _rival(self, checked: Checked, incoming: Incoming) -> Entry | None:
        rivals = (entry for entry in self.store.rivals(checked.head) if entry.published != checked.published)
        return next((entry for entry in rivals if self._counts(entry, incoming)), None)

    def _found_again(self, entry: Entry, checked: Checked, incoming: Incoming) -> None:
        differs = _substance(entry.load()) != _substance(checked.record)
        entry = self.settle(entry)
        if differs:
            message = f"left alone: {entry.file} is this review with changes"
            hint = "The stored copy wins. To take this one instead, delete that copy, or raise review_version."
            self.account.notice(message, hint, incoming.source.file, incoming.piece.line)
        elif not self.account.as_draft and incoming.source.is_draft:
            self._discard_draft(checked, incoming)

    def _put(self, checked: Checked, incoming: Incoming, is_release: bool) -> None:
        entry = self.store.put(checked, self.account.as_draft)
        if is_release:
            self.account.released += 1
            self._discard_draft(checked, incoming)
            return
        self.account.took(checked.head)
        if incoming.source.is_in_content and not any(
            _is_source(other, incoming) for other in self.store.publishing(checked.published)
        ):
            hint = "Move the original out of content/, because a build would read both."
            self.account.warn(f"its converted copy is {entry.file}", hint, incoming.source.file)

    def _discard_draft(self, checked: Checked, incoming: Incoming) -> None:
        """Only if the live copy has everything that the draft had."""
        entry = self.store.draft_in(incoming.source.file)
        if entry and _leaves(released(entry.load())) <= _leaves(checked.record):
            self.store.remove(entry)
            return
        hint = "It holds more than the released copy, so it was not removed. Move it out of drafts/."
        self.account.notice("released, but still among the drafts", hint, incoming.source.file)

    def _relabelled(self, checked: Checked, incoming: Incoming) -> Checked:
        """The AI Scientist's files name no reviewer, and two of one paper are equals."""
        name = checked.head.reviewer.name
        label, numbers = (
            Path(incoming.source.file).stem,
            self._numbers.setdefault(f"{checked.head.paper} {name}", count(2)),
        )
        while True:
            reviewer = checked.record["reviewer"] | {"name": f"{name} ({label})"}
            other = check(checked.record | {"reviewer": reviewer})[0] or checked
            if other is checked or not next(self.store.rivals(other.head), None):
                return other
            label = str(next(numbers))

    def _report(self, problems: list[Problem], incoming: Incoming) -> None:
        shown = [problem for problem in problems if problem.severity is not Severity.NOTE]
        for problem in located(shown, incoming.piece.data):
            if problem.field == "paper.id" and not incoming.record.get("paper"):
                problem = problem._replace(hint=_NO_PAPER)
            self.account.problems.append(problem.at(incoming.source.file, incoming.piece.line))


def _is_source(entry: Entry, incoming: Incoming) -> bool:
    source = incoming.source
    is_within = source.is_in_content or source.is_draft
    return is_within and entry.span.start == incoming.piece.offset and lies_in(source.file, entry.file)


def _is_corrected(stored: Entry, checked: Checked) -> bool:
    """Whether a review that clashes with this one is this one, after the editor's corrections."""
    if stored.is_new or stored.head.id != checked.head.id:
        return False
    if stored.head.id:
        return True
    mine, theirs = _texts(stored.load()), _texts(checked.record)
    return 2 * len(mine & theirs) > max(len(mine), len(theirs))


def _clash(rival: Entry, incoming: Incoming) -> Problem:
    message = (
        f"this review of {rival.head.paper} differs from the one in {rival.file}:{rival.line}, and neither is newer"
    )
    hint = "Delete one, or give the newer one a higher review_version or a later created_at."
    if incoming.kind:
        hint = "Name another reviewer with --reviewer, date both with --date, or delete the stored one."
    return error(message, hint, file=incoming.source.file, line=incoming.piece.line, field="review_version")


def _substance(record: dict[str, Any]) -> dict[str, Any]:
    """Without what flags supply."""
    return {key: value for key, value in released(record).items() if key not in ("reviewer", "id", "created_at")}


def _texts(record: dict[str, Any]) -> set[str]:
    """Its prose. Words such as a verdict or an id are alike in quite different reviews."""
    own = {key: value for key, value in record.items() if key not in ("paper", "reviewer", "created_at", "source")}
    return {leaf for leaf in _leaves(own) if isinstance(leaf, str) and " " in leaf}


def _leaves(value: object) -> set[object]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return set().union(*map(_leaves, value))
    return set() if value in (None, "") else {value}
