"""The one way from converted records to the store."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from reviewdigest.engine.progress import Progress
from reviewdigest.identifiers import PaperId
from reviewdigest.importing.flags import Flags
from reviewdigest.importing.incoming import Incoming
from reviewdigest.importing.inputs import REVIEWS, InputFile
from reviewdigest.importing.openreview import withheld
from reviewdigest.importing.openreview.forums import ForumIntake
from reviewdigest.importing.openreview.notes import Forum
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.storing import merge
from reviewdigest.importing.storing.checked import CheckedRecord, check
from reviewdigest.importing.storing.copies import Copies
from reviewdigest.importing.storing.origins import Origin, content_hash, origin_of, shares_most_texts
from reviewdigest.importing.storing.papers import PaperIntake, StoredPaper, joined, named
from reviewdigest.importing.storing.reviews import ReviewIntake, with_name
from reviewdigest.importing.storing.store import Store
from reviewdigest.importing.storing.stored import StoredRecord
from reviewdigest.library import history
from reviewdigest.model.review import Head
from reviewdigest.problems import Failure, Problem, Severity
from reviewdigest.records.compared import part_hashes
from reviewdigest.records.imported import bookkeeping, without_bookkeeping
from reviewdigest.records.private import without_private
from reviewdigest.records.read import located

_NO_PAPER = "Name the paper with --paper, which takes its arXiv id, DOI, OpenReview address or title."


class _Candidate(NamedTuple):
    incoming: Incoming
    checked: CheckedRecord
    origin: Origin
    copy: StoredRecord | None  # what was stored when its original was added before

    @property
    def head(self) -> Head:
        return self.checked.review.head


class Intake:
    def __init__(self, flags: Flags, report: AddReport, progress: Progress, dry_run: bool = False) -> None:
        self._flags, self._report, self._progress = flags, report, progress
        self._store = store = Store(progress, dry_run)
        self._copies = Copies(store, report.as_draft)
        self._reviews, self._papers = ReviewIntake(flags, store, self._copies, report), PaperIntake(store, report)
        self._forums = ForumIntake(flags, store, self._reviews, self._papers, report)
        self._paper_drafts: list[StoredRecord] = []
        self._from_digests: dict[PaperId, list[Incoming]] = {}

    @property
    def first(self) -> dict[str, Any] | None:
        """The first review that was stored, as it was stored."""
        return self._store.first_review

    def is_stored(self, original: dict[str, Any]) -> bool:
        """Whether this object lies among the stored reviews as it is, unconverted."""
        public = without_bookkeeping(without_private(original))
        copies = self._store.made_from([content_hash(public)])
        return any(copy.file.is_relative_to(REVIEWS) and without_bookkeeping(copy.load()) == public for copy in copies)

    def release(self, file: InputFile) -> bool:
        """Whether this file is the draft of a paper's record, which is then released without being converted."""
        draft = self._store.draft_in(file.path) if file.is_draft and not self._report.as_draft else None
        if draft and draft.is_mergeable_paper:
            self._paper_drafts.append(draft)
        return bool(draft and draft.is_mergeable_paper)

    def add(self, equals: Sequence[Incoming]) -> None:
        """The records that were made from one object. None of its reviews supersedes another."""
        for candidate in _told_apart(list(self._candidates(equals)), self._store):
            with self._reporting(candidate.incoming):
                if candidate.copy and not self._store.holds(candidate.copy):  # an earlier release made one of several
                    candidate = candidate._replace(
                        copy=self._copies.of(candidate.incoming, candidate.head, candidate.origin)
                    )
                if candidate.head.is_review:
                    self._add_review(candidate)
                else:
                    self._add_paper(candidate)

    def finish(self, forums: Mapping[str, Forum]) -> None:
        for draft in self._paper_drafts:
            try:
                self._papers.release(self._papers.stored(draft.head.paper, draft.forum))
            except Failure as failure:
                self._report.problems += failure.problems
        for paper, files in self._from_digests.items():
            self._add_from_digests(paper, files)
        for forum in self._progress.track(forums.values(), len(forums), "Forums"):
            self._forums.add(forum)
        self._forums.finish(forums.values())
        self._report.found += len(forums) + len(self._paper_drafts)
        hint = "Move this file out of content/ before you push. `reviewdigest add` stores a copy without them."
        for file in self._store.exposed:
            self._report.warn("this file still holds private fields", hint, file)

    def _candidates(self, equals: Sequence[Incoming]) -> Iterator[_Candidate]:
        repeats: Counter[str] = Counter()
        for incoming in equals:
            with self._reporting(incoming):
                checked, origin = check(incoming.record), origin_of(incoming, self._flags)
                repeats.update({origin.original, origin.content})
                origin = origin.repeated(repeats[origin.original], repeats[origin.content])
                copy = self._copies.of(incoming, checked.review.head, origin)
                yield _Candidate(incoming, checked, origin, copy)

    def _add_review(self, candidate: _Candidate) -> None:
        incoming, checked, origin, copy = candidate
        if copy:
            self._reviews.found_again(copy, incoming, origin)
        elif not self._forums.stays_out(incoming) and self._reviews.add(incoming, checked, origin):
            self._note(checked.problems, incoming)

    def _add_paper(self, candidate: _Candidate) -> None:
        incoming, checked, origin, copy = candidate
        if (copy := copy or self._corrected_copy(candidate)) and not copy.is_mergeable_paper:
            self._reviews.found_again(copy, incoming, None)
        elif merge.is_mergeable(checked.record) or "part" in bookkeeping(checked.record):
            if not incoming.file.is_in_content:
                self._from_digests.setdefault(candidate.head.paper, []).append(incoming)
        else:
            if not copy or copy.in_drafts:
                paper, forum = (copy.head.paper, copy.forum) if copy else (candidate.head.paper, "")
                record = merge.as_mergeable(checked.record, origin.as_bookkeeping())
                self._papers.add(record, self._papers.stored(paper, forum))
                self._note(checked.problems, incoming)
                self._note_details_left_alone(record, self._papers.stored(paper, forum))
            if self._copies.is_release(incoming):
                self._reviews.discard_draft(incoming)

    def _corrected_copy(self, candidate: _Candidate) -> StoredRecord | None:
        """Among the papers' records that earlier releases stored, into which nothing can be merged."""
        rivals = () if candidate.incoming.file.is_draft else self._store.rivals(candidate.head)
        earlier = (stored for stored in rivals if stored.lies_in_store and not stored.is_mergeable_paper)
        return next((stored for stored in earlier if shares_most_texts(stored.load(), candidate.checked.record)), None)

    def _add_from_digests(self, paper: PaperId, files: list[Incoming]) -> None:
        """Another digest's record is merged as an export would be, once all its parts have been read."""
        continued = [item.record for item in files if "part" in bookkeeping(item.record)]
        for incoming in (item for item in files if "part" not in bookkeeping(item.record)):
            with self._reporting(incoming):
                record = withheld.paper_without(joined(incoming.record, continued), self._store.withheld)
                self._papers.add(record, self._papers.stored(paper, str(bookkeeping(record).get("forum") or "")))
        if len(continued) == len(files):
            message = "this continues a paper's record, and was not added without it"
            self._report.warn(message, "Add the folder that holds both.", files[0].file.path)

    def _note_details_left_alone(self, record: dict[str, Any], stored: StoredPaper) -> None:
        live, draft = stored
        kept = part_hashes(live.record) | part_hashes(draft.record)
        given = part_hashes(record)
        if kept and (names := [name for name in given if name != "paper.id" and kept.get(name) != given[name]]):
            hint = "An export's word and your corrections count first. To change it, edit this file."
            self._report.notice(f"left alone: {named(names)}", hint, (live.files or draft.files)[0].file)

    @contextmanager
    def _reporting(self, incoming: Incoming) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            self._note(failure.problems, incoming)

    def _note(self, problems: Sequence[Problem], incoming: Incoming) -> None:
        shown = [problem for problem in problems if problem.severity is not Severity.NOTE]
        for problem in located(shown, incoming.piece.data):
            if problem.field == "paper.id" and not incoming.record.get("paper"):
                problem = problem._replace(hint=_NO_PAPER)
            self._report.problems.append(problem.at(incoming.file.path, incoming.piece.line))


def _told_apart(candidates: list[_Candidate], store: Store) -> Iterator[_Candidate]:
    """Reviews of one paper under one name are numbered, by their place unless a stored one has that number."""

    def byline(head: Head) -> tuple[object, str]:
        return head.paper, history.reviewer_key(head)

    bylines = Counter(byline(item.head) for item in candidates if item.head.is_review)
    taken = {byline(item.copy.head) for item in candidates if item.copy} | bylines.keys()
    if not any(item.copy for item in candidates):
        # The "Reviewer 1" of another list is someone else, whom a date must not supersede.
        papers = {item.head.paper for item in candidates if item.head.created and not item.head.reviewer.name}
        taken |= {byline(stored.head) for paper in papers for stored in store.of_paper(paper)}
    places: Counter[object] = Counter()
    for item in candidates:
        places[item.head.paper] += item.head.is_review
        if not item.copy and item.head.is_review and bylines[byline(item.head)] > 1:
            name = item.head.reviewer.name
            names = (
                f"{name} ({number})" if name else f"Reviewer {number}" for number in count(places[item.head.paper])
            )
            others = (with_name(item.checked, name) for name in names)
            item = item._replace(checked=next(other for other in others if byline(other.review.head) not in taken))
            taken.add(byline(item.head))
        yield item
