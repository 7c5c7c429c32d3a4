"""Stores what an OpenReview forum has that is newer than the stored copy, and takes away what is no longer public.

Nothing is merged. An edited review becomes a new version, and new replies and details get a new record of the paper.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from reviewdigest.hashes import hash_of_json
from reviewdigest.identifiers import PaperId
from reviewdigest.importing.names import filled
from reviewdigest.importing.openreview import records as openreview
from reviewdigest.importing.openreview.notes import Forum
from reviewdigest.importing.openreview.paper_records import PaperRecords, without_withheld
from reviewdigest.importing.openreview.records import FromForum
from reviewdigest.importing.openreview.withheld import remember_withheld
from reviewdigest.importing.storing.arrival import Arrival
from reviewdigest.importing.storing.checked import check
from reviewdigest.importing.storing.intake import Intake
from reviewdigest.library import history
from reviewdigest.library.identity import with_head
from reviewdigest.library.outdated import AS_A_REPLY, edited_at, is_withheld
from reviewdigest.library.reading import Record
from reviewdigest.problems import Failure, shortened
from reviewdigest.project.ledger import Original, key_of
from reviewdigest.records.bookkeeping.imported import WHOLE, without_bookkeeping

_MAY_BE_OLDER = "which stays, because nothing shows that the export is the later one"
_IF_GONE = "If the note has gone from OpenReview, hide that review, or take that reply out of its paper's record."
_TEXTS = ("finding", "summary", "strengths", "weaknesses", "questions")
_WITHOUT_ITS_WORDS = ("format", "role", "paper", "reviewer", "id", "created_at", "review_version")


class ForumIntake:
    def __init__(self, intake: Intake) -> None:
        self._intake, self._store, self._report = intake, intake.store, intake.report
        self._papers = PaperRecords(intake)

    def add_export(self, export: Forum) -> None:
        stored = self._store.of_forum(export.id)
        times = _times_of_notes(stored)
        forum = remember_withheld(export, times, self._store.ledger)
        for name in sorted(times.keys() - export.whole.notes) if export.whole else ():
            if not self._store.ledger.is_withheld(times[name], export.id, name):
                self._report.warn(
                    f"this export lacks the stored note {shortened(name)}, {_MAY_BE_OLDER}", _IF_GONE, export.file
                )
        reviews, paper = openreview.convert(forum, self._machines(stored), self._report.omissions)
        for review in reviews:
            self._add(review, forum.file)
        if paper:
            self._add(paper, forum.file, forum)
        if stored:
            self._leave_old_places(reviews, paper, stored)
            self._erase_withheld(export.id)

    def add_copy(self, arrival: Arrival) -> None:
        """A record that another digest made of a forum."""
        hashes = arrival.line.hashes
        self._add(FromForum(without_bookkeeping(arrival.checked.record), arrival.bookkeeping, hashes), arrival.file)

    def _add(self, item: FromForum, file: str, forum: Forum | None = None) -> None:
        stored = self._store.of_forum(item.bookkeeping.forum)
        # The editor may have given the paper its arXiv id or DOI, and may have hidden it under that.
        for record in stored:
            if record.head.paper != PaperId("openreview", item.bookkeeping.forum):
                item.record["paper"] = item.record["paper"] | {"id": str(record.head.paper)}
        try:
            if item.record.get("role") == "paper":
                self._papers.add(item, file, forum)
            else:
                self._add_review(item, file, [one for one in stored if one.head.id == item.record.get("id")])
        except Failure as failure:
            name = shortened(str(item.record.get("id") or item.bookkeeping.forum))
            for problem in failure.problems:
                field = f"note {name}: {problem.field}".rstrip(": ")
                self._report.problems.append(problem._replace(file=problem.file or file, line=0, field=field))

    def _add_review(self, item: FromForum, file: str, versions: Sequence[Record]) -> None:
        record, bookkeeping, hashes, _ = item
        edited, ledger = bookkeeping.edited.get(WHOLE, 0), self._store.ledger
        if ledger.is_withheld(edited, bookkeeping.forum, record["id"]):
            return
        if self._intake.was_rejected(hashes[0]):
            self._report.rejected += 1
            return
        if versions:
            latest = max(versions, key=lambda one: (edited_at(one.head), history.age(one.head)))
            if not self._is_newer(item, latest):
                self._intake.found_again(latest)
                return
            is_corrected_copy = item.note is None and edited == edited_at(latest.head)
            if is_corrected_copy and self._intake.may_be_corrected(latest) and not self._report.as_draft:
                self._intake.mend(latest, Arrival(check(record), Original("", (), hashes=hashes), bookkeeping, file))
                return
            for earlier in versions:
                if _parts(self._store.files.load(earlier)) - _parts(record):
                    self._store.mark_replaced(earlier)  # at once, even if the new version has to wait
            record = record | {"review_version": max(one.head.version or 1 for one in versions) + 1}
            self._report.edited += 1
        checked = check(record)
        name = hash_of_json([hashes[0], edited, record.get("review_version")])
        hashes = (*hashes, key_of(bookkeeping.forum, record["id"]))  # all wordings of a note are kin
        line = with_head(ledger.originals.get(name) or Original(name, (), hashes=hashes), checked.review.head)
        stored = self._intake.store_new(Arrival(checked, line, bookkeeping, file))
        if self._report.is_dry_run:
            self._report.converted(self._store.files.load(stored), item.note)

    def _is_newer(self, item: FromForum, latest: Record) -> bool:
        """Who may read a field can change while the note's date does not, so at one date less is later than more."""
        edited, stored = item.bookkeeping.edited.get(WHOLE, 0), edited_at(latest.head)
        if edited > stored:
            known = self._store.line_of(latest).hashes
            return item.hashes[0] not in known or is_withheld(latest.head, self._store.ledger)
        if edited < stored or self._intake.was_added(item.hashes[0]):
            return False
        if item.note is None:  # another digest's copy, which has a hash from before an edit only if it was corrected
            return bool(item.bookkeeping.stored)
        return _parts(item.record) < _parts(self._store.files.load(latest))

    def _machines(self, stored: Sequence[Record]) -> list[str]:
        """A name that was marked as a model's stays so."""
        names = [record.head.reviewer.name for record in stored if record.head.reviewer.kind == "model"]
        return [*self._intake.flags.machines, *filter(None, names)]

    def _leave_old_places(self, reviews: list[FromForum], paper: FromForum | None, stored: Sequence[Record]) -> None:
        """A stored reply may now be known for a review, and the reverse."""
        are_reviews = {review.record["id"]: review.bookkeeping for review in reviews}
        for record in stored:
            if paper and record.head.is_review and f"replies.{record.head.id}" in paper.bookkeeping.edited:
                self._store.mark_replaced(record)
            for name, _ in record.head.thread:
                if review := are_reviews.get(name):
                    self._store.ledger.withhold(review.edited[WHOLE], review.forum, name, AS_A_REPLY)

    def _erase_withheld(self, forum: str) -> None:
        """From the files that nobody has touched. A build leaves it out of the others."""
        for record in self._store.of_forum(forum):
            written = without_bookkeeping(self._store.files.load(record))
            if not record.head.is_review:
                kept = without_withheld(written, record.head, self._store.ledger, self._intake.flags.machines)
            elif is_withheld(record.head, self._store.ledger) or self._store.is_replaced(record):
                kept = {key: value for key, value in written.items() if key in _WITHOUT_ITS_WORDS}
            else:
                continue
            if kept != filled(written) and self._intake.is_untouched(record):
                self._store.rewrite(record, kept)
                self._report.erased += 1


def _times_of_notes(stored: Sequence[Record]) -> dict[str, int]:
    times: dict[str, int] = {}
    for record in stored:
        for name, edited in _notes_in(record):
            times[name] = max(edited, times.get(name, 0))
    return times


def _notes_in(record: Record) -> Iterator[tuple[str, int]]:
    head = record.head
    for part, edited in head.imported.edited.items() if head.imported else ():
        kind, _, name = part.partition(".")
        if kind == "replies":
            yield name, edited
        elif kind == WHOLE:
            yield head.id, edited
        elif name != "decision" and head.imported:
            yield head.imported.forum, edited


def _parts(review: dict[str, Any]) -> set[str]:
    """The names of what the fields of its form became."""
    parts = {key for key in _TEXTS if review.get(key)}
    for key, named_by in (("sections", "heading"), ("scores", "name")):
        items = review.get(key)
        for item in items if isinstance(items, list) else ():
            if isinstance(item, dict):
                parts.add(str(item.get(named_by)))
    return parts
