"""Store one review, unless its original has been added before or it clashes with another."""

from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

from reviewdigest.importing.flags import Flags, marked
from reviewdigest.importing.incoming import Incoming
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.storing.checked import CheckedRecord, check
from reviewdigest.importing.storing.copies import Copies, was_read_from
from reviewdigest.importing.storing.corrections import (
    stored_versions,
    under_other_ids,
    with_corrected_ids,
    with_corrections,
    with_text_hashes,
)
from reviewdigest.importing.storing.origins import Origin, leaves, shares_most_texts
from reviewdigest.importing.storing.papers import named
from reviewdigest.importing.storing.store import Store, tagged
from reviewdigest.importing.storing.stored import StoredRecord
from reviewdigest.library.reading import fingerprint as published_hash
from reviewdigest.problems import Failure, Problem, error
from reviewdigest.records.compared import released
from reviewdigest.records.imported import bookkeeping, with_bookkeeping, without_bookkeeping

_RELEASE = "Correct the draft, and release it with `reviewdigest add FILE`."


@dataclass
class ReviewIntake:
    flags: Flags
    store: Store
    copies: Copies
    report: AddReport

    def add(self, incoming: Incoming, checked: CheckedRecord, origin: Origin) -> bool:
        """For a review of which `Copies.of` finds nothing. Whether it was stored."""
        if not self.copies.is_release(incoming):
            checked = with_corrected_ids(checked, self.store)
        rivals = self.copies.rivals(incoming, checked.review.head)
        published = published_hash(checked.review) if rivals else b""
        twin = next((stored for stored in rivals if stored.published == published), None)
        rival = next((stored for stored in rivals if stored.published != published), None)
        if twin and (twin.is_held_back or self.copies.is_release(incoming)):
            self.found_again(twin, incoming, None)
        elif rival and incoming.may_rename:
            return self.add(incoming, self._renamed(checked, incoming), origin)
        elif rival and _is_corrected(rival, checked):
            self.found_again(rival, incoming, origin)
        elif rival:
            raise Failure(_clash(rival, incoming))
        elif self.copies.is_release(incoming):
            self._release_named(incoming, checked, origin)
            return True
        else:
            self._put(incoming, checked, origin, twin)
            return True
        return False

    def found_again(self, stored: StoredRecord, incoming: Incoming, origin: Origin | None) -> None:
        differs = _substance(stored.load()) != _substance(incoming.record)
        learnt = origin.as_bookkeeping() if origin and not self.copies.is_release(incoming) else {}
        if learnt and not stored.knows_its_original:
            learnt = bookkeeping(with_text_hashes(with_bookkeeping(incoming.record, learnt)))
        stored = self.settle(stored, None if was_read_from(incoming, stored) else learnt)
        place = incoming.file.path, incoming.piece.line
        if differs:
            hint = "The stored copy wins. To take this one instead, delete that copy, or raise review_version."
            self.report.notice(f"left alone: {stored.file} is this review with changes", hint, *place)
        elif self.copies.is_release(incoming):
            self.discard_draft(incoming)
        elif stored.in_drafts and not self.report.as_draft:
            self.report.notice(f"left alone: {stored.file} stays a draft until you name it", _RELEASE, *place)

    def settle(self, stored: StoredRecord, origin: dict[str, Any] | None, role: str = "") -> StoredRecord:
        """What adding a review again does: --machine marks it, and without --draft it leaves the drafts.

        A record of an earlier release also gets its tag and `origin`, unless that is None.
        """
        if not (stored.is_alone and stored.lies_in_store):
            self.report.repeated += stored.head.is_review
            return stored
        record = stored.load()
        changed = record if stored.head.reviewer.kind else marked(record, self.flags.machines)
        self.report.marked += changed != record
        lacks_tag = origin is not None and stored.head.is_review and not stored.head.filing
        if lacks_tag and (tag := self.store.tag_of(stored)):
            changed = tagged(changed | ({"role": role} if role else {}), stored.head, tag)[0]
        if origin and not stored.knows_its_original:
            changed = with_bookkeeping(changed, bookkeeping(changed) | origin)
        is_newly_live = bool(stored.head.filing) and not (stored.in_drafts or stored.was_live)
        if changed != record or is_newly_live:
            stored = self.store.replace(stored, check(changed))
        if stored.in_drafts and not (self.report.as_draft or stored.is_held_back):
            if live := self._release(stored, changed):
                self.store.remove(stored)
            return live or stored
        self.report.repeated += stored.head.is_review
        return stored

    def hold_back(self, draft: StoredRecord, disputed: list[str]) -> None:
        cause = f"also changed {named(disputed)}, which you had corrected" if disputed else "edited it"
        self.report.warn(f"the reviewer has {cause}, so the new version is a draft", _RELEASE, draft.file)

    def discard_draft(self, incoming: Incoming) -> None:
        """Only if the live copy has everything that the draft had."""
        draft = self.store.draft_in(incoming.file.path)
        if draft and not _holds_more(draft, incoming.record):
            self.store.remove(draft)
            return
        hint = "It holds more than the released copy, so it was not removed. Move it out of drafts/."
        self.report.notice("released, but still among the drafts", hint, incoming.file.path)

    def _put(self, incoming: Incoming, checked: CheckedRecord, origin: Origin, twin: StoredRecord | None) -> None:
        file, head = incoming.file, checked.review.head
        siblings = self.store.of_paper(head.paper) if file.is_in_content else []
        own = next((stored for stored in siblings if was_read_from(incoming, stored)), None)
        record = with_text_hashes(
            with_bookkeeping(checked.record, bookkeeping(checked.record) | origin.as_bookkeeping())
        )
        corrected, disputed = with_corrections(record, head, self.store, own)
        checked = checked._replace(record=record) if corrected == record else check(corrected)
        alike = [other for other in under_other_ids(head, self.store) if shares_most_texts(other.load(), corrected)]
        if reason := None if twin or own else self._reason_to_wait(checked, alike):
            stored = self.store.put(check(corrected | {"draft": True}), as_draft=True)
            self.report.warn(*reason, stored.file)
        else:
            stored = self.store.put(checked, self.report.as_draft, replacing=twin or own)
            self.report.took(head)
            if alike:
                message = f"it repeats most of {alike[0].file}, but hiding or withdrawing that one does not cover it"
                self.report.notice(message, "If the two are one review, give this one the other's id.", stored.file)
        self._warn_of(disputed, stored)
        if _substance(corrected) != _substance(record):
            message = f"{stored.file} has your corrections to another review by this reviewer, whose text it repeated"
            self.report.notice(message, "", file.path, incoming.piece.line)
        if file.is_in_content and not (own and own.published == stored.published):
            hint = "Move the original out of content/, because a build would read both."
            self.report.warn(f"its converted copy is {stored.file}", hint, file.path)

    def _reason_to_wait(self, checked: CheckedRecord, alike: list[StoredRecord]) -> tuple[str, str] | None:
        """A message and a hint, if publishing this review might undo what the editor has done."""
        versions = stored_versions(checked.record, checked.review.head, self.store, None)
        if held := next((other for other in (*versions[:1], *alike) if other.is_held_back), None):
            return f"its other version, {held.file}, is held back, so this one is a draft too", _RELEASE
        if stored := self.copies.in_doubt(checked):
            hint = "If it is, delete this draft. If it is a new review, release it with `reviewdigest add FILE`."
            return f"this may be the original of {stored.file}, without your corrections, so it is a draft", hint
        return None

    def _release_named(self, incoming: Incoming, checked: CheckedRecord, origin: Origin) -> None:
        """A draft that `add` stored is no original, for the editor may have corrected it."""
        draft, record = self.store.draft_in(incoming.file.path), checked.record
        if not draft or _holds_more(draft, record):
            record = with_bookkeeping(record, bookkeeping(record) | origin.as_bookkeeping())
        if self._release(draft, record):
            self.discard_draft(incoming)

    def _release(self, draft: StoredRecord | None, record: dict[str, Any]) -> StoredRecord | None:
        """The live record, unless the draft has to wait, because a correction made since cannot be carried over."""
        record, review, _ = with_corrected_ids(check(record), self.store, draft)
        record, disputed = with_corrections(record, review.head, self.store, draft)
        if draft and disputed and draft.forum:  # only its bookkeeping remembers that the editor has been asked
            self.hold_back(self.store.replace(draft, check(record | {"draft": True})), disputed)
            return None
        self.report.released += 1
        live = self.store.put(check(record), as_draft=False, replacing=draft)
        self._warn_of(disputed, live)
        return live

    def _warn_of(self, disputed: list[str], stored: StoredRecord) -> None:
        if disputed:
            message = f"this version changes {named(disputed)}, which you had corrected in another"
            self.report.warn(message, "Read it before you publish, and correct it again if need be.", stored.file)

    def _renamed(self, checked: CheckedRecord, incoming: Incoming) -> CheckedRecord:
        """The AI Scientist's files name no reviewer, and two of one paper are equals."""
        name = checked.review.head.reviewer.name or "Reviewer"
        labels = chain([Path(incoming.file.path).stem], map(str, count(2)))
        others = (with_name(checked, f"{name} ({label})") for label in labels)
        return next(other for other in others if not next(self.store.rivals(other.review.head), None))


def with_name(checked: CheckedRecord, name: str) -> CheckedRecord:
    reviewer = checked.record.get("reviewer")
    return check(checked.record | {"reviewer": (reviewer if isinstance(reviewer, dict) else {}) | {"name": name}})


def _holds_more(draft: StoredRecord, record: dict[str, Any]) -> bool:
    return not leaves(released(draft.load())) <= leaves(record)


def _is_corrected(stored: StoredRecord, checked: CheckedRecord) -> bool:
    """Whether a review that clashes with this one is this one, with changes."""
    if stored.is_new or stored.head.id != checked.review.head.id:
        return False
    return bool(stored.head.id) or (not stored.knows_its_original and shares_most_texts(stored.load(), checked.record))


def _clash(rival: StoredRecord, incoming: Incoming) -> Problem:
    place = f"{rival.file}:{rival.line}"
    message = f"this review of {rival.head.paper} differs from the one in {place}, and neither is newer"
    hint = "Delete the stored one, name another reviewer, or give the newer a higher review_version or a later date."
    return error(message, hint, file=incoming.file.path, line=incoming.piece.line, field="review_version")


def _substance(record: dict[str, Any]) -> dict[str, Any]:
    """Without what flags and `add` supply."""
    fields = released(without_bookkeeping(record))
    return {key: value for key, value in fields.items() if key not in ("reviewer", "id", "created_at")}
