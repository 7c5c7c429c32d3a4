"""The one way into the store: look a record up in the ledger, and then skip, hold, replace or store it.

`add` never merges, and changes only a file that it wrote and that nobody has touched.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

from msgspec.structs import replace

from reviewdigest.importing.flags import Flags, marked
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.storing.arrival import Arrival, Incoming, arrival_of, public_hash, renamed, told_apart
from reviewdigest.importing.storing.store import Store
from reviewdigest.library.details import are_two_papers, two_papers
from reviewdigest.library.identity import ledger_name, with_head
from reviewdigest.library.kin import Touches
from reviewdigest.library.papers import clash
from reviewdigest.library.reading import Record
from reviewdigest.model.review import Head
from reviewdigest.problems import Failure, Problem, Severity
from reviewdigest.project.ledger import Original, copy_key, joined
from reviewdigest.records.bookkeeping.imported import content_hash
from reviewdigest.records.read import located

_NO_PAPER = "Name the paper with --paper, which takes its arXiv id, DOI, OpenReview address or title."
_LATEST_WITHOUT_A_DATE = 10**9  # what stands for the time of a paper's record that is no export's lies below this


class Intake:
    def __init__(self, store: Store, touches: Touches, flags: Flags, report: AddReport) -> None:
        self.store, self.touches, self.flags, self.report = store, touches, flags, report
        self.shown_elsewhere: Counter[str] = Counter()  # `Published.shown` of the digests that are being added
        self._lines: dict[str, list[str]] = {}  # the names of the ledger's lines, by each of their hashes
        self._guesses: dict[str, list[str]] = {}  # the names of those that are guesses, by their source
        for line in store.ledger.originals.values():
            self._index(line)
            if line.is_guess:
                self._guesses.setdefault(line.source, []).append(line.name)

    def add(self, equals: Sequence[Incoming]) -> Iterator[Arrival]:
        """Takes the records made from one object. Gives back those of OpenReview, which wait for their forum."""
        repeats: Counter[str] = Counter()
        arrivals, sources = [], []
        source = public_hash(equals[0].source.value)
        for incoming in equals:
            with self._reporting(incoming):
                arrivals.append(arrival_of(incoming, self.flags, source, repeats))
                sources.append(incoming)
        if arrivals and not sources[0].is_guess:
            self._discard_guesses(source)
        if len(arrivals) > 1:
            is_new_list = not any(map(self.line_of, arrivals))
            papers = {arrival.head.paper for arrival in arrivals if is_new_list}
            stored = [record.head for paper in papers for record in self.store.of_paper(paper)]
            arrivals = list(told_apart(arrivals, stored))
        for arrival, incoming in zip(arrivals, sources, strict=True):
            if arrival.bookkeeping.forum:
                yield arrival
                continue
            with self._reporting(incoming):
                if record := self._take(arrival, incoming.may_rename):
                    if incoming.is_guess or self.report.is_dry_run:
                        guessed_in = arrival.file if incoming.is_guess else ""
                        self.report.converted(self.store.files.load(record), incoming.source.value, guessed_in)
                    self._note(arrival.checked.problems, incoming)

    def line_of(self, arrival: Arrival) -> Original | None:
        """The line of the same original, unless the command names another reviewer or paper than it did then."""
        for known_by in (arrival.line.name, arrival.original):
            for line in filter(None, map(self.store.ledger.originals.get, self._lines.get(known_by, ()))):
                has_same_flags = all(line.flags.get(flag, value) == value for flag, value in arrival.line.flags.items())
                is_explained = line.is_guess and not arrival.line.is_guess
                if (has_same_flags and not is_explained) or known_by == arrival.line.name:
                    return line
        return None

    def was_added(self, original: str) -> bool:
        return original in self._lines

    def was_rejected(self, original: str) -> bool:
        lines = self.store.ledger.originals
        return any(name in lines and lines[name].state == "rejected" for name in self._lines.get(original, ()))

    def store_new(self, arrival: Arrival) -> Record:
        """Live, as a draft, or held if it is kin of something that the editor has touched."""
        bookkeeping = arrival.bookkeeping
        held = bookkeeping.held or self.why_held(arrival)
        is_draft = held or self.report.as_draft or bookkeeping.state == "draft"
        bookkeeping = replace(bookkeeping, state="draft" if is_draft else "live", held=held)
        line = replace(arrival.line, is_guess=arrival.line.is_guess and not self.report.as_draft)
        record = self.store.put(arrival.checked, bookkeeping, line)
        self._index(line)
        self.report.took(record)
        return record

    def why_held(self, arrival: Arrival) -> str:
        head, others = arrival.head, []
        if not head.is_review:
            head = arrival.checked.review.summarised(b"")
            others = [record.head for record in self.store.of_paper(head.paper)]
        # Only other flags make a new record of an object, and then nobody can say which of its reviews this is.
        line = replace(arrival.line, hashes=joined(arrival.line.hashes, [arrival.line.source]))
        touch = self.touches.of_kin(line, head, others)
        if touch and not touch.record and self.store.ledger.originals[touch.name].state != "rejected":
            self.report.require_readable_store()
        return touch.said if touch else ""

    def found_again(self, record: Record) -> None:
        """It adds nothing, but --machine still marks a review that nobody has touched."""
        self.report.repeated += record.head.is_review
        if not self.flags.machines or record.head.reviewer.kind or not record.head.is_review:
            return
        fields = self.store.files.load(record)
        changed = marked(fields, self.flags.machines)
        if changed != fields and self.is_untouched(record):
            self.store.rewrite(record, changed)
            self.report.marked += 1
        elif changed != fields:
            hint = 'Write "kind": "model" beside its reviewer\'s name.'
            self.report.notice("not marked as a model's, because you have touched it", hint, record.file)

    def is_untouched(self, record: Record) -> bool:
        return not self.touches.of_record(record) and self.store.files.is_alone(record)

    def may_be_corrected(self, record: Record) -> bool:
        """By another digest. A copy that came with that digest's edits counts as edited, although we have made none."""
        if self.is_untouched(record):
            return True
        is_as_it_came = content_hash(self.store.files.load(record)) in self.store.line_of(record).hashes
        return is_as_it_came and not self.touches.is_taken_down(record) and self.store.files.is_alone(record)

    def _discard_guesses(self, source: str) -> None:
        """The command now says what the object is, so the drafts that were guessed from it give way, unless touched."""
        for name in self._guesses.pop(source, ()):
            records = self.store.of_line(name)
            if len(records) == 1 and self.is_untouched(records[0]):
                self.store.remove(records[0])
                del self.store.ledger.originals[name]

    def _take(self, arrival: Arrival, may_rename: bool) -> Record | None:
        """The record that was stored, if any was."""
        if line := self.line_of(arrival):
            return self._take_again(arrival, line)
        if not arrival.head.is_review:
            return self.store_new(self._in_its_turn(arrival))
        if copy := self._earlier_copy(arrival):
            return self.mend(copy, arrival)
        if arrival.head.paper.scheme == "local":
            self._refuse_another_paper(arrival.head)
        rivals = [rival for rival in self.store.rivals(arrival.head) if not self.store.is_replaced(rival)]
        twin = self.store.twin_among(rivals, arrival.checked)
        if twin and not arrival.bookkeeping.held:
            self.found_again(twin)
            return None
        if rivals and may_rename:
            return self.store_new(self._with_a_free_name(arrival))
        if not rivals or self.why_held(arrival):
            return self.store_new(arrival)
        if twin or self._is_mended(rivals[0], arrival):
            return self.mend(twin or rivals[0], arrival)
        if arrival.bookkeeping.held:
            return self.store_new(arrival)
        raise Failure(clash(rivals[0]))

    def _take_again(self, arrival: Arrival, line: Original) -> Record | None:
        if line.state == "rejected":
            self.report.rejected += 1
        elif records := self.store.of_line(line.name):
            self.found_again(records[0])
            if not records[0].head.filing:  # only its original can say who it was by before any correction
                self.store.ledger.originals[line.name] = with_head(line, arrival.head)
        else:
            return self.store_new(arrival._replace(line=line))  # which its own line holds back
        return None

    def _earlier_copy(self, arrival: Arrival) -> Record | None:
        """What we took from another digest's record before that was corrected, in whichever field."""
        key = copy_key(ledger_name(arrival.head))
        if self.shown_elsewhere[key] != 1:  # one of several began as a copy of the other's file
            return None
        for name in self._lines.get(key, ()):
            for record in self.store.of_line(name):
                as_that_record = arrival._replace(line=replace(arrival.line, name=name))
                if self.may_be_corrected(record) and not self.why_held(as_that_record):
                    return record
        return None

    def _is_mended(self, record: Record, arrival: Arrival) -> bool:
        """Whether a review that is neither older nor newer is this one, as its source had it before."""
        if self.store.is_new(record) or not record.head.imported:
            return False
        if record.head.imported.name in arrival.line.hashes:  # the other digest has corrected it
            return True
        return bool(record.head.id) and (record.head.id, record.head.created) == (arrival.head.id, arrival.head.created)

    def mend(self, record: Record, arrival: Arrival) -> Record:
        """Replaces it at the same address. A draft stays one, and a review that calls itself private becomes one."""
        held = arrival.bookkeeping.held or record.head.held
        if (self.report.as_draft or arrival.bookkeeping.state == "draft") and not (record.head.is_draft or held):
            return self.store_new(arrival)
        is_draft, line = bool(held) or record.head.is_draft, self.store.line_of(record)
        line = replace(line, hashes=joined(line.hashes, arrival.line.hashes), source=arrival.line.source, comments=0)
        self.store.remove(record)
        file = Path(record.file) if record.head.is_draft == is_draft else None
        bookkeeping = replace(arrival.bookkeeping, state="draft" if is_draft else "live", held=held)
        mended = self.store.put(arrival.checked, bookkeeping, line, file, tag=record.head.tag)
        self._index(line)
        self.report.mended.append(mended)
        if held:
            self.report.held.append((mended.file, held))
        return mended

    def _in_its_turn(self, arrival: Arrival) -> Arrival:
        """A paper's record that is no export's counts as later than those of earlier commands, and before any note."""
        times = [1]
        for record in self.store.of_paper(arrival.head.paper):
            if record.head.imported and not self.store.is_new(record):
                times += [time for time in record.head.imported.edited.values() if time < _LATEST_WITHOUT_A_DATE]
        parts = [f"paper.{name}" for name in arrival.checked.record["paper"] if name != "id"]
        parts += [f"replies.{reply.id}" for reply in arrival.checked.review.replies if reply.id]
        edited = dict.fromkeys(parts, max(times) + 1)
        return arrival._replace(bookkeeping=replace(arrival.bookkeeping, edited=edited))

    def _with_a_free_name(self, arrival: Arrival) -> Arrival:
        """The AI Scientist's files name no reviewer, and two of one paper are equals."""
        name = arrival.head.reviewer.name or "Reviewer"
        labels = chain([Path(arrival.file).stem], map(str, count(2)))
        others = (renamed(arrival, f"{name} ({label})") for label in labels)
        return next(other for other in others if not self.store.rivals(other.head))

    def _refuse_another_paper(self, head: Head) -> None:
        for record in self.store.of_paper(head.paper):
            if are_two_papers(record.head, head):
                raise Failure(two_papers(record))

    def _index(self, line: Original) -> None:
        for name in line.hashes:
            self._lines.setdefault(name, []).append(line.name)

    @contextmanager
    def _reporting(self, incoming: Incoming) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            self._note(failure.problems, incoming)

    def _note(self, problems: Sequence[Problem], incoming: Incoming) -> None:
        _, file, piece = incoming.source
        shown = [problem for problem in problems if problem.severity is not Severity.NOTE]
        for problem in located(shown, piece.data):
            if problem.field == "paper.id" and not incoming.record.get("paper"):
                problem = problem._replace(hint=_NO_PAPER)
            self.report.problems.append(problem.at(file.path, piece.line))
