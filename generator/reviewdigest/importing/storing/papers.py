"""A paper's own record, which holds its details and replies, and into which each later one is merged."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

from reviewdigest.identifiers import PaperId
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.storing import merge
from reviewdigest.importing.storing.checked import check, encoded
from reviewdigest.importing.storing.store import Store
from reviewdigest.importing.storing.stored import StoredRecord
from reviewdigest.problems import Failure, Problem, error, shortened
from reviewdigest.records.compared import part_hashes, released
from reviewdigest.records.imported import bookkeeping, with_bookkeeping
from reviewdigest.records.scanner import MOST_BYTES


class PaperFiles(NamedTuple):
    """A paper's record continues in further files if its replies would take it past the limit."""

    files: list[StoredRecord]
    record: dict[str, Any]  # with the replies of all of them; empty if there is none


class StoredPaper(NamedTuple):
    live: PaperFiles
    draft: PaperFiles  # only what the live record lacks


@dataclass
class PaperIntake:
    store: Store
    report: AddReport

    def stored(self, paper: PaperId, forum: str = "") -> StoredPaper:
        """A forum's record is found even if the editor has given the paper its arXiv id or DOI."""
        by_id = [stored for stored in self.store.of_paper(paper) if stored.is_mergeable_paper]
        forum = forum or next((stored.forum for stored in by_id if stored.forum), "")
        found = self.store.of_forum(forum or paper.value) + [stored for stored in by_id if not stored.forum]
        files = [stored for stored in found if stored.is_mergeable_paper]
        live, drafts = ([stored for stored in files if stored.in_drafts == side] for side in (False, True))
        return StoredPaper(self._joined(live), self._joined(drafts))

    def add(self, paper: dict[str, Any], stored: StoredPaper) -> None:
        live, draft = stored
        if self.report.as_draft or paper != released(paper) or any(file.is_held_back for file in draft.files):
            self._add_draft(paper, stored)
            return
        known = bookkeeping(live.record).get("hashes", {})
        # An export that lacks some of the draft's replies does not release them.
        covered = bookkeeping(paper)["hashes"].keys() | known.keys()
        is_release = draft.record and bookkeeping(draft.record)["hashes"].keys() <= covered
        if is_release:
            paper = self._merged(draft, paper)
        elif draft.record:
            paper = self._undisputed(merge.corrected_as(paper, draft.record), draft)
        self._save(live, self._merged(live, paper), as_draft=False)
        if is_release:
            self._remove(draft)

    def release(self, stored: StoredPaper) -> None:
        """The live record may have been corrected since the draft was made, so the two are merged."""
        if stored.draft.record:
            self._save(stored.live, self._merged(stored.live, released(stored.draft.record)), as_draft=False)
            self._remove(stored.draft)

    def _add_draft(self, paper: dict[str, Any], stored: StoredPaper) -> None:
        live, draft = stored
        if live.record:
            if not draft.record and merge.merge_paper(live.record, paper).record == live.record:
                return
            known, now = bookkeeping(live.record)["hashes"], bookkeeping(paper)["hashes"]
            paper = merge.only(paper, lambda name: known.get(name) != now.get(name))
        self._save(draft, self._merged(draft, paper), as_draft=True, is_whole=not live.record)

    def _merged(self, stored: PaperFiles, later: dict[str, Any]) -> dict[str, Any]:
        return self._undisputed(merge.merge_paper(stored.record, later), stored) if stored.record else later

    def _undisputed(self, merged: merge.MergedRecord, stored: PaperFiles) -> dict[str, Any]:
        if merged.disputed:
            message = f"{named(merged.disputed)} changed at its source, but your corrected text stays"
            self.report.warn(message, "Compare it with the original, and correct it again.", stored.files[0].file)
        return merged.record

    def _joined(self, files: list[StoredRecord]) -> PaperFiles:
        if not files:
            return PaperFiles([], {})
        records = {stored: stored.load() for stored in files}
        files = sorted(files, key=lambda stored: ("part" in bookkeeping(records[stored]), not stored.was_live))
        firsts = [stored for stored in files if "part" not in bookkeeping(records[stored])] or files
        for stored in files:
            if not stored.is_alone or (stored in firsts and not merge.is_mergeable(records[stored])):
                raise Failure(damaged(stored))
        record = records[files[0]]
        for stored in firsts[1:]:  # a draft that was moved beside the live record
            record = self._merged(PaperFiles(files, record), records[stored])
        return PaperFiles(files, joined(record, [records[stored] for stored in files[len(firsts) :]]))

    def _save(self, paper: PaperFiles, record: dict[str, Any], as_draft: bool, is_whole: bool = True) -> None:
        if len(paper.files) == 1 and record == paper.record and (as_draft or paper.files[0].was_live):
            return
        files = paper.files
        parts = _in_parts(record, [stored.load() for stored in files])
        if not files and len(parts) > 1:  # so that a killed `add` leaves no later part without a first
            details = merge.only(record, lambda name: not name.startswith("replies."))
            files = [self.store.put(check(details), as_draft)]
        # The first part goes last, because it says which replies have been stored.
        for stored, part in reversed(list(zip_longest(files, parts))):
            if part and not stored:
                first = self.store.put(check(part), as_draft)
            elif part and (part.get("replies") or part is parts[0]):
                first = self.store.replace(stored, check(part))
        for stored, part in zip_longest(files[1:], parts[1:]):
            if stored and not (part and part["replies"]):
                self.store.remove(stored)
        old, new = part_hashes(paper.record), part_hashes(record)
        self.report.papers += old != new
        self.report.replies += sum(name.startswith("replies.") for name in new.keys() - old.keys())
        if is_whole and "forum" in bookkeeping(record) and "paper.title" not in new and old != new:
            hint = "The export lacks the submission. Add one that has it, or write a title under `paper` in this file."
            self.report.notice("this paper has no title", hint, first.file)

    def _remove(self, draft: PaperFiles) -> None:
        for stored in reversed(draft.files):
            self.store.remove(stored)
        self.report.released += 1


def joined(first: dict[str, Any], continued: list[dict[str, Any]]) -> dict[str, Any]:
    """With each reply once, even if a killed `add` was moving it."""
    if not continued:
        return first
    replies = {merge.reply_name(reply): reply for part in (first, *continued) for reply in merge.replies_in(part)}
    return first | {"replies": list(replies.values())}


def damaged(stored: StoredRecord) -> Problem:
    message = f"nothing can be merged into {stored.file}, because its source.imported was changed or it shares a file"
    return error(message, "Restore that file, or delete it and add the export again.")


def named(names: Sequence[str]) -> str:
    return shortened(", ".join(names), 120)


def _in_parts(record: dict[str, Any], before: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A reply stays in its file while it fits, so that a killed `add` neither doubles nor loses one."""
    continued = [part if "part" in bookkeeping(part) else {} for part in before[1:]]
    if not any(continued) and len(encoded(record, indent=None)) <= MOST_BYTES * 0.9:
        return [record]
    first = {key: value for key, value in record.items() if key != "replies"}
    parts = [before[0] if before else {}, *continued]
    homes = {merge.reply_name(reply): place for place, part in enumerate(parts) for reply in merge.replies_in(part)}
    replies: list[list[Any]] = [[] for _ in parts]
    sizes = [len(encoded(first, indent=None)), *(0 for _ in continued)]
    for reply in merge.replies_in(record):
        size, place = len(encoded(reply, indent=None)), homes.get(merge.reply_name(reply))
        if place is None or sizes[place] + size > MOST_BYTES * 0.95:
            # Half of each further file is left for edits.
            if len(sizes) == len(parts) or sizes[-1] + size > MOST_BYTES / 2:
                replies.append([])
                sizes.append(0)
            place = len(sizes) - 1
        replies[place].append(reply)
        sizes[place] += size
    forum = {key: value for key, value in bookkeeping(record).items() if key == "forum"}
    paper = record["paper"]
    further = first | {"paper": {"id": paper["id"]} if isinstance(paper, dict) else paper}
    return [
        with_bookkeeping(further | {"replies": own}, forum | {"part": place + 1}) if place else first | {"replies": own}
        for place, own in enumerate(replies)
    ]
