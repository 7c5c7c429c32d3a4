"""Store an OpenReview forum, or merge it into what an earlier export left."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from reviewdigest.identifiers import PaperId
from reviewdigest.importing.flags import Flags
from reviewdigest.importing.incoming import Incoming
from reviewdigest.importing.names import filled
from reviewdigest.importing.omissions import Reason
from reviewdigest.importing.openreview import decisions, withheld
from reviewdigest.importing.openreview import records as openreview
from reviewdigest.importing.openreview.notes import Forum, ForumNote, NoteKind
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.storing import merge
from reviewdigest.importing.storing.checked import check
from reviewdigest.importing.storing.corrections import with_corrections
from reviewdigest.importing.storing.papers import PaperIntake, StoredPaper, damaged, named
from reviewdigest.importing.storing.reviews import ReviewIntake
from reviewdigest.importing.storing.store import Store
from reviewdigest.importing.storing.stored import StoredRecord
from reviewdigest.problems import Failure, error, shortened
from reviewdigest.records.compared import part_hashes
from reviewdigest.records.imported import bookkeeping, with_bookkeeping

_WITHHELD = "To take it all the same, remove source.imported.withheld from the paper's record, and add it again."
_NO_REPLIES = (
    'Export again with get_all_notes(…, details="replies"), and save vars(note): note.to_json() drops the replies.'
)


@dataclass
class ForumIntake:
    flags: Flags
    store: Store
    reviews: ReviewIntake
    papers: PaperIntake
    report: AddReport
    _withheld: dict[str, int] = field(default_factory=dict)  # of forums with no public note

    def add(self, forum: Forum) -> None:
        try:
            self._add(forum)
        except Failure as failure:
            self.report.problems += [problem._replace(file=problem.file or forum.file) for problem in failure.problems]

    def finish(self, forums: Collection[Forum]) -> None:
        for record in withheld.records_of(self._withheld):
            self.store.put(check(record), as_draft=False)
        has_reviews = (stored.head.is_review for forum in forums for stored in self.store.of_forum(forum.id))
        if forums and all(forum.notes.keys() == {forum.id} for forum in forums) and not any(has_reviews):
            self.report.warn(
                "this export holds submissions, but no review or reply",
                _NO_REPLIES,
                min(forum.file for forum in forums),
            )

    def stays_out(self, incoming: Incoming) -> bool:
        """Whether this is another digest's copy of a review that an export showed to be withheld."""
        imported, note = bookkeeping(incoming.record), str(incoming.record.get("id"))
        if incoming.file.is_draft or not merge.is_mergeable(incoming.record):
            return False
        if found := withheld.is_withheld(self.store.withheld, imported["edited"], str(imported.get("forum")), note):
            self._say_withheld([note], incoming.file.path)
        return found

    def _add(self, export: Forum) -> None:
        if file := self.store.faulty.get(export.id):
            message = f"it has errors, so the export of forum {shortened(export.id)} cannot be merged into it"
            hint = "Mend what `reviewdigest check` lists, and add the export again."
            raise Failure(error(message, hint, file=str(file)))
        stored = self.papers.stored(PaperId("openreview", export.id), export.id)
        versions: dict[str, list[StoredRecord]] = {}
        for record in self.store.of_forum(export.id):
            if record.head.is_review:
                versions.setdefault(record.head.id, []).append(record)
        self._warn_of_withdrawn_notes(export, versions, stored)
        forum = withheld.forum_without(export, self.store.withheld)
        if masked := [name for name, note in export.notes.items() if note is not forum.notes[name]]:
            self._say_withheld(masked, export.file)
        hidden = withheld.shown_by(forum, self.store.withheld)
        reviews, paper = openreview.convert(forum, self.flags.machines, self.report.omissions)
        if not paper:
            self._withheld |= {
                name: edited for name, edited in hidden.items() if self.store.withheld.get(name) != edited
            }
            return
        check(paper | {"replies": [], "source": None})
        if hidden:
            bookkeeping(paper)["withheld"] = hidden
        live, draft = stored
        seen = bookkeeping(live.record).get("reviews", {}) | bookkeeping(draft.record).get("reviews", {})
        machines = merge.machines_in(live.record) | merge.machines_in(draft.record)
        heads = [record.head for own in versions.values() for record in own]
        machines |= {head.reviewer.name for head in heads if head.reviewer.kind == "model"}
        for review in reviews:
            # The editor may have given the paper its arXiv id or DOI.
            if (known := live.files or draft.files) and known[0].head.paper != PaperId("openreview", forum.id):
                review["paper"]["id"] = str(known[0].head.paper)
            if review["reviewer"]["name"] in machines:
                review["reviewer"]["kind"] = "model"
            if self._add_review(review, versions.get(review["id"], []), seen.get(review["id"]), forum.file):
                bookkeeping(paper)["reviews"][review["id"]] = bookkeeping(review)["edited"]
        # It is written last, so that it lists no review that a killed `add` failed to store.
        self.papers.add(merge.with_marked_replies(paper, machines), stored)

    def _add_review(self, review: dict[str, Any], versions: list[StoredRecord], seen: int | None, file: str) -> bool:
        """Whether it is now accounted for. `seen` is when it was last edited, as far as earlier exports knew."""
        if not versions and seen is not None:
            message = f"review {shortened(review['id'])} stays out, because its stored copy was deleted"
            hint = "To have it back, remove its id from source.imported.reviews in the paper's record, and add again."
            self.report.notice(message, hint, file)
            return True
        try:
            if versions:
                self._add_again(review, sorted(versions, key=lambda stored: stored.head.version or 1), seen or 0)
            else:
                self.report.took(self.store.put(check(review), self.report.as_draft).head)
        except Failure as failure:
            name = f"review {shortened(review['id'])}"
            self.report.problems += [
                fault._replace(file=file, line=0, field=f"{name}: {fault.field}".rstrip(": "))
                for fault in failure.problems
            ]
            return False
        return True

    def _add_again(self, review: dict[str, Any], versions: list[StoredRecord], seen: int) -> None:
        """`versions` are oldest first. An older export makes no version, and releases no draft of a later one."""
        imported, latest = bookkeeping(review), versions[-1]
        records = {stored: stored.load() for stored in versions}
        if not merge.is_mergeable(records[latest]):
            raise Failure(damaged(latest))
        same = [stored for stored in versions if _is_same_note(bookkeeping(records[stored]), imported)]
        now, last = imported["edited"], bookkeeping(records[latest])["edited"]
        # A note can change without its date.
        if (now == last >= seen and not same) or (now > max(seen, last) and latest not in same):
            self._add_version(review, versions, records[latest])
        elif same:
            self.reviews.settle(same[-1], {"originals": imported["originals"]}, review.get("role", ""))
        else:
            self.report.repeated += 1

    def _add_version(self, review: dict[str, Any], versions: list[StoredRecord], latest: dict[str, Any]) -> None:
        head = versions[-1].head
        reviewer = filled({"name": head.reviewer.name, "kind": head.reviewer.kind or review["reviewer"].get("kind")})
        own = {"reviewer": reviewer, "review_version": (head.version or 1) + 1, "source": latest.get("source")}
        review = with_bookkeeping(review | own, bookkeeping(review))
        record, disputed = with_corrections(review, check(review).review.head, self.store, None)
        # What follows a draft that awaits the editor has to wait too.
        if disputed or versions[-1].is_held_back:
            self.reviews.hold_back(self.store.put(check(record | {"draft": True}), as_draft=True), disputed)
            return
        self.report.took(self.store.put(check(record), self.report.as_draft).head)
        self.report.edited += 1

    def _say_withheld(self, notes: list[str], file: str) -> None:
        message = f"all or part of note {named(notes)} stays out, because another export showed it as withheld"
        self.report.notice(message, _WITHHELD, file)

    def _warn_of_withdrawn_notes(
        self, forum: Forum, versions: dict[str, list[StoredRecord]], paper: StoredPaper
    ) -> None:
        hint = "It is still published here. Remove it from the file, or delete the file, unless you may keep it."
        for note in forum.notes.values():
            state = "deleted" if note.withheld is Reason.DELETED else "restricted"
            what = f"{'' if note.withheld else f'{named(note.restricted)} of '}note {shortened(note.id)}"
            for stored in _holding(forum, note, versions.get(note.id, []), paper):
                self.report.warn(f"{what} has since been {state} on OpenReview", hint, stored.file)


def _is_same_note(stored: dict[str, Any], imported: dict[str, Any]) -> bool:
    """Even if it would now convert differently. Earlier releases stored no hash of a note, only its date."""
    key = "originals" if "originals" in stored else "edited"
    return bool(stored.get(key) == imported[key] or stored.get("hashes") == imported["hashes"])


def _holding(forum: Forum, note: ForumNote, versions: list[StoredRecord], paper: StoredPaper) -> Iterator[StoredRecord]:
    """The records that hold what the public can no longer see of this note."""
    if not (note.withheld or note.restricted):
        return
    parts = openreview.not_public(note)
    for stored in versions if parts else ():
        record = stored.load()
        edited = bookkeeping(record)["edited"] if merge.is_mergeable(record) else 0
        if parts & part_hashes(record).keys() and edited <= note.edited:
            yield stored
    for files, record in paper:
        if not record or note.kind is NoteKind.REVIEW:
            continue
        imported, held = bookkeeping(record), part_hashes(record).keys()
        if any(imported["edited"].get(part, note.edited + 1) <= note.edited for part in parts & held) or (
            "paper.decision" in held and decisions.is_withdrawn(imported["decision"], note, forum)
        ):
            yield files[0]
