"""Store an OpenReview forum, or merge it into what an earlier export left."""

from dataclasses import dataclass

from reviewdigest.importing import merge
from reviewdigest.importing.converting import released
from reviewdigest.importing.given import Given
from reviewdigest.importing.merge import bookkeeping
from reviewdigest.importing.omissions import Reason
from reviewdigest.importing.openreview import records as openreview
from reviewdigest.importing.openreview.notes import Forum
from reviewdigest.importing.openreview.papers import Paper, Papers, Record, accepted, damaged, named
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.reviews import Reviews
from reviewdigest.importing.store import Entry, Store
from reviewdigest.problems import Failure, error, shortened


@dataclass
class Forums:
    given: Given
    store: Store
    reviews: Reviews
    papers: Papers
    account: AddReport

    def add(self, forum: Forum) -> None:
        try:
            self._add(forum)
        except Failure as failure:
            self.account.problems += [problem._replace(file=problem.file or forum.file) for problem in failure.problems]

    def _add(self, forum: Forum) -> None:
        if file := self.store.faulty.get(f"openreview:{forum.id}"):
            message = f"it has errors, so the export of forum {shortened(forum.id)} cannot be merged into it"
            raise Failure(error(message, "Mend what `reviewdigest check` lists, and add the export again.", file=file))
        live, draft = self.papers.stored(forum.id)
        versions: dict[str, list[Entry]] = {}
        for entry in self.store.of_forum(forum.id):
            if entry.head.is_review:
                versions.setdefault(entry.head.id, []).append(entry)
        self._warn_of_withdrawn_notes(forum, versions, [live, draft])
        reviews, paper = openreview.convert(forum, self.given.machines, self.account.omissions)
        if not paper:
            return
        accepted(paper | {"replies": [], "source": None})
        seen = bookkeeping(live.record).get("reviews", {}) | bookkeeping(draft.record).get("reviews", {})
        machines = merge.machines_in(live.record) | merge.machines_in(draft.record)
        machines |= {
            entry.head.reviewer.name
            for own in versions.values()
            for entry in own
            if entry.head.reviewer.kind == "model"
        }
        for review in reviews:
            if known := live.entries or draft.entries:
                review["paper"]["id"] = _paper_id(known[0], review)
            if review["reviewer"]["name"] in machines:
                review["reviewer"]["kind"] = "model"
            if self._add_review(review, versions.get(review["id"], []), seen.get(review["id"]), forum.file):
                bookkeeping(paper)["reviews"][review["id"]] = bookkeeping(review)["edited"]
        # It is written last, so that it lists no review that a killed `add` failed to store.
        self.papers.add(merge.with_marked_replies(paper, machines), live, draft)

    def _add_review(self, review: Record, versions: list[Entry], seen: int | None, file: str) -> bool:
        """Whether it is now accounted for. `seen` is when it was last edited, as far as earlier exports knew."""
        if not versions and seen is not None:
            message = f"review {shortened(review['id'])} stays out, because its stored copy was deleted"
            hint = "To have it back, remove its id from source.imported.reviews in the paper's record, and add again."
            self.account.notice(message, hint, file)
            return True
        try:
            if not versions:
                self.account.took(self.store.put(accepted(review), self.account.as_draft).head)
            elif _is_edited(review, versions, seen or 0):
                self._add_version(review, versions)
            else:
                self._settle(review, versions)
        except Failure as failure:
            name = f"review {shortened(review['id'])}"
            self.account.problems += [
                fault._replace(file=file, line=0, field=f"{name}: {fault.field}".rstrip(": "))
                for fault in failure.problems
            ]
            return False
        return True

    def _settle(self, review: Record, versions: list[Entry]) -> None:
        """An older export releases no draft of a later version."""
        same = [entry for entry in versions if bookkeeping(entry.load()).get("hashes") == bookkeeping(review)["hashes"]]
        if same:
            self.reviews.settle(same[-1])
        else:
            self.account.repeated += 1

    def _add_version(self, review: Record, versions: list[Entry]) -> None:
        latest = _latest(versions)
        merged = merge.next_version(released(latest.load()), review)
        record = merged.record | {"review_version": (latest.head.version or 1) + 1}
        if not latest.head.reviewer.kind and "kind" in review["reviewer"]:
            record["reviewer"] = {"name": latest.head.reviewer.name, "kind": "model"}
        # What follows a draft that awaits the editor has to wait too.
        if not merged.disputed and not latest.head.is_draft:
            self.account.took(self.store.put(accepted(record), self.account.as_draft).head)
            self.account.edited += 1
            return
        entry = self.store.put(accepted(record | {"draft": True}), as_draft=True)
        cause = f"also changed {named(merged.disputed)}, which you had corrected" if merged.disputed else "edited it"
        message = f"the reviewer has {cause}, so the new version is a draft: {entry.file}"
        self.account.warn(message, "Correct the draft, and release it with `reviewdigest add FILE`.", latest.file)

    def _warn_of_withdrawn_notes(self, forum: Forum, versions: dict[str, list[Entry]], papers: list[Paper]) -> None:
        held = [(paper, merge.hashes(paper.record).keys()) for paper in papers if paper.record]
        for note in forum.notes.values():
            if not (parts := openreview.not_public(note)):
                continue
            files = [
                entry.file
                for entry in versions.get(note.id, ())
                if parts & merge.hashes(stored := entry.load()).keys() and _edited(stored) <= note.edited
            ]
            files += [
                paper.entries[0].file
                for paper, names in held
                if any(
                    part in names
                    and part in (edited := bookkeeping(paper.record)["edited"])
                    and edited[part] <= note.edited
                    for part in parts
                )
            ]
            state = "deleted" if note.withheld is Reason.DELETED else "restricted"
            what = (
                f"note {shortened(note.id)}"
                if note.withheld
                else f"{named(note.restricted)} of note {shortened(note.id)}"
            )
            for file in files:
                hint = (
                    "It is still published here. Remove it from the file, or delete the file, unless you may keep it."
                )
                self.account.warn(f"{what} has since been {state} on OpenReview", hint, file)


def _paper_id(stored: Entry, review: Record) -> str:
    """The editor may have given the paper its arXiv id or DOI."""
    return review["paper"]["id"] if stored.head.paper.scheme == "openreview" else str(stored.head.paper)


def _latest(versions: list[Entry]) -> Entry:
    return max(versions, key=lambda entry: entry.head.version or 1)


def _edited(record: Record) -> int:
    return bookkeeping(record)["edited"] if merge.is_mergeable(record) else 0


def _is_edited(review: Record, versions: list[Entry], seen: int) -> bool:
    latest = _latest(versions)
    if not merge.is_mergeable(stored := latest.load()):
        raise Failure(damaged(latest))
    now, hashes = _edited(review), bookkeeping(review)["hashes"]
    if now == _edited(stored) >= seen:  # a note can change without its date
        return all(bookkeeping(entry.load()).get("hashes") != hashes for entry in versions)
    return now > max(seen, _edited(stored)) and hashes != bookkeeping(stored)["hashes"]
