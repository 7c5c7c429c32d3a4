"""Store one review, unless its original has been added before or it clashes with another."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

from reviewdigest.importing import merge
from reviewdigest.importing.checked import CheckedRecord, check
from reviewdigest.importing.flags import Flags, marked
from reviewdigest.importing.incoming import Incoming, released
from reviewdigest.importing.inputs import lies_in
from reviewdigest.importing.origins import Origin, flags_in, leaves, shares_most_texts
from reviewdigest.importing.papers import damaged, named
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.store import Store, tagged
from reviewdigest.importing.stored import StoredRecord
from reviewdigest.library.reading import fingerprint as published_hash
from reviewdigest.model.review import Head
from reviewdigest.problems import Failure, Problem, error
from reviewdigest.records.imported import bookkeeping, with_bookkeeping, without_bookkeeping
from reviewdigest.records.tags import filing_hashes

_RELEASE = "Correct the draft, and release it with `reviewdigest add FILE`."


@dataclass
class ReviewIntake:
    flags: Flags
    store: Store
    report: AddReport

    def copy_of(self, incoming: Incoming, head: Head, origin: Origin) -> StoredRecord | None:
        """The stored record that was made from the same original, whatever the editor has done to it since."""
        for original in (origin.original, origin.content):
            if file := self.store.faulty.get(original):
                message = f"this was added before as {file}, which now has errors"
                raise Failure(error(message, "Mend what `reviewdigest check` lists."))
        found = [stored for stored in self._made_from(incoming, head, origin) if self._counts(stored, incoming)]
        # The editor's own copies name the same original.
        return min(found, key=lambda stored: bool(stored.head.filing and stored.head.filing.is_corrected), default=None)

    def add(self, incoming: Incoming, checked: CheckedRecord, origin: Origin) -> bool:
        """For a review of which `copy_of` finds nothing. Whether it was stored."""
        rivals = [stored for stored in self.store.rivals(checked.review.head) if self._counts(stored, incoming)]
        published = published_hash(checked.review) if rivals else b""
        twin = next((stored for stored in rivals if stored.published == published), None)
        rival = next((stored for stored in rivals if stored.published != published), None)
        if twin and (twin.is_held_back or self.is_release(incoming)):
            self.found_again(twin, incoming, None)
        elif rival and incoming.may_rename:
            return self.add(incoming, self._renamed(checked, incoming), origin)
        elif rival and _is_corrected(rival, checked):
            self.found_again(rival, incoming, origin)
        elif rival:
            raise Failure(_clash(rival, incoming))
        elif self.is_release(incoming):
            self._release_named(incoming, checked, origin)
            return True
        else:
            self._put(incoming, checked, origin, twin)
            return True
        return False

    def is_release(self, incoming: Incoming) -> bool:
        return incoming.file.is_draft and not self.report.as_draft

    def found_again(self, stored: StoredRecord, incoming: Incoming, origin: Origin | None) -> None:
        differs = _substance(stored.load()) != _substance(incoming.record)
        if not _is_source(stored, incoming):
            stored = self.settle(stored, origin.as_bookkeeping() if origin and not self.is_release(incoming) else {})
        else:
            stored = self.settle(stored, None)
        place = incoming.file.path, incoming.piece.line
        if differs:
            hint = "The stored copy wins. To take this one instead, delete that copy, or raise review_version."
            self.report.notice(f"left alone: {stored.file} is this review with changes", hint, *place)
        elif self.is_release(incoming):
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
        if (
            origin is not None
            and not stored.head.filing
            and stored.head.is_review
            and (tag := self.store.tag_of(stored))
        ):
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

    def with_corrections(self, review: dict[str, Any], versions: list[StoredRecord]) -> merge.MergedRecord:
        """A version of an OpenReview review, with the editor's corrections to the others, the latest first."""
        records = {stored: stored.load() for stored in sorted(versions, key=lambda item: -(item.head.version or 1))}
        for stored, record in records.items():
            if not merge.is_mergeable(record):
                raise Failure(damaged(stored))
        renamed = next((record for stored, record in records.items() if _was_renamed(stored.head)), None)
        if renamed and not _was_renamed(check(review).review.head):
            review = review | {"reviewer": renamed.get("reviewer")}
        return merge.with_corrections(review, records.values())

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

    def _made_from(self, incoming: Incoming, head: Head, origin: Origin) -> Iterator[StoredRecord]:
        for stored in self.store.made_from([origin.content]):
            if stored.knows_its_original or stored.lies_in_store:
                yield stored
        for stored in self.store.made_from([origin.original]):
            if stored.knows_its_original and not origin.names_another(flags_in(bookkeeping(stored.load()))):
                yield stored
        for stored in self.store.made_from(origin.formerly):
            # Such a record does not say which flags it was added with, but its id was made from them.
            is_same = stored.head.id == head.id or _byline(stored.head) == _byline(head) or not origin.flags
            if stored.lies_in_store and (
                is_same if "original" in bookkeeping(stored.load()) else not stored.knows_its_original
            ):
                yield stored
        forum = str(bookkeeping(incoming.record).get("forum"))
        for stored in chain(self.store.made_from(origin.inherited), self.store.of_forum(forum)):
            if not (stored.is_new or incoming.file.is_draft) and _as_added(stored.head) == _as_added(head):
                yield stored

    def _counts(self, stored: StoredRecord, incoming: Incoming) -> bool:
        """A record that is being released, or converted where it lies, is neither its own copy nor its own rival."""
        if stored.in_drafts and self.is_release(incoming):
            return False
        return not _is_source(stored, incoming) or stored.load() == incoming.record

    def _put(self, incoming: Incoming, checked: CheckedRecord, origin: Origin, twin: StoredRecord | None) -> None:
        file, head = incoming.file, checked.review.head
        siblings = self.store.of_paper(head.paper) if file.is_in_content else []
        own = next((stored for stored in siblings if _is_source(stored, incoming)), None)
        record = with_bookkeeping(checked.record, bookkeeping(checked.record) | origin.as_bookkeeping())
        stored = self.store.put(checked._replace(record=record), self.report.as_draft, replacing=twin or own)
        self.report.took(head)
        if file.is_in_content and not (own and own.published == stored.published):
            hint = "Move the original out of content/, because a build would read both."
            self.report.warn(f"its converted copy is {stored.file}", hint, file.path)

    def _release_named(self, incoming: Incoming, checked: CheckedRecord, origin: Origin) -> None:
        """A draft that `add` stored is no original, for the editor may have corrected it."""
        draft, record = self.store.draft_in(incoming.file.path), checked.record
        if not draft or _holds_more(draft, record):
            record = with_bookkeeping(record, bookkeeping(record) | origin.as_bookkeeping())
        if self._release(draft, record):
            self.discard_draft(incoming)

    def _release(self, draft: StoredRecord | None, record: dict[str, Any]) -> StoredRecord | None:
        """The live record, unless the draft has to wait, because a correction made since cannot be carried over."""
        if draft and draft.forum and merge.is_mergeable(record):
            others = [other for other in self.store.of_forum(draft.forum) if other.head.id == draft.head.id]
            record, disputed = self.with_corrections(record, [other for other in others if other is not draft])
            if disputed:
                self.hold_back(self.store.replace(draft, check(record | {"draft": True})), disputed)
                return None
        self.report.released += 1
        return self.store.put(check(record), as_draft=False, replacing=draft)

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


def _byline(head: Head) -> tuple[object, ...]:
    return head.paper, head.reviewer.name


def _as_added(head: Head) -> tuple[object, ...]:
    """What one record has in common in two digests."""
    return head.is_review, head.id or (head.filing and head.filing.tag), head.paper_version, head.version or 1


def _was_renamed(head: Head) -> bool:
    return bool(head.filing and head.filing.reviewer != filing_hashes(head)["reviewer"])


def _is_source(stored: StoredRecord, incoming: Incoming) -> bool:
    file = incoming.file
    is_within = file.is_in_content or file.is_draft
    return is_within and stored.span.start == incoming.piece.offset and lies_in(file.path, stored.file)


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
