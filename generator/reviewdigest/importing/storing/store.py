"""The digest's records and their ledger, as `add` and the editor's acts look them up and change them."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from reviewdigest.identifiers import PaperId
from reviewdigest.importing.inputs import REVIEWS
from reviewdigest.importing.storing.checked import CheckedRecord, check, readable
from reviewdigest.importing.storing.files import Files
from reviewdigest.library import history
from reviewdigest.library.addresses import Address, free_tag
from reviewdigest.library.identity import identity, ledger_name, with_head
from reviewdigest.library.inventory import Inventory
from reviewdigest.library.outdated import edited_at, is_replaced, withhold_part
from reviewdigest.library.reading import Record, fingerprint
from reviewdigest.model.review import Filing, Head, Imported
from reviewdigest.project.discover import DRAFTS
from reviewdigest.project.ledger import Original, joined
from reviewdigest.records.bookkeeping.imported import (
    UNKNOWN,
    Bookkeeping,
    with_bookkeeping,
    without_bookkeeping,
    without_marks,
)
from reviewdigest.records.bookkeeping.provenance import bookkeeping_of
from reviewdigest.records.tags import filing_hashes


class Store:
    """Only one may be open at a time, so whoever opens it holds the lock on `REVIEWS`."""

    def __init__(self, inventory: Inventory) -> None:
        self.files = Files()
        self.ledger = self.files.ledger
        self._index: dict[tuple[Hashable, ...], dict[tuple[str, int], Record]] = {}
        self._taken = {paper: set(shared) for paper, shared in inventory.shared.items()}
        self._new: set[str] = set()
        for record in inventory.all_records():
            self._enter(record)

    def of_line(self, name: str) -> list[Record]:
        return self._found("line", name)

    def of_paper(self, paper: PaperId) -> list[Record]:
        return self._found("paper", paper)

    def of_forum(self, forum: str) -> list[Record]:
        return self._found("forum", forum)

    def rivals(self, head: Head) -> list[Record]:
        """The reviews that neither come before nor after this one, as `history.cannot_be_ordered` has it."""
        if history.is_anonymous(head):
            return self._found("dated", _slot(head), head.created) if history.has_time_of_day(head) else []
        if not head.created:
            return self._found("slot", _slot(head))
        return self._found("dated", _slot(head), head.created) + self._found("dated", _slot(head), None)

    def twin_among(self, records: Iterable[Record], checked: CheckedRecord) -> Record | None:
        """The first that would make the same page."""
        for record in records:
            if fingerprint(check(self.files.load(record)).review) == fingerprint(checked.review):
                return record
        return None

    def is_new(self, record: Record) -> bool:
        return record.file in self._new

    def line_of(self, record: Record) -> Original:
        return identity(record.head, self.ledger)

    def bookkeeping(self, record: Record) -> Bookkeeping:
        return bookkeeping_of(self.files.load(record), record.head) or Bookkeeping(ledger_name(record.head))

    def put(
        self, checked: CheckedRecord, bookkeeping: Bookkeeping, line: Original, file: Path | None = None, tag: str = ""
    ) -> Record:
        """Stores a record, live or as a draft as its bookkeeping says. A review gets its tag here."""
        head = replace(checked.review.summarised(b""), is_draft=bookkeeping.state == "draft", held=bookkeeping.held)
        if head.is_review:
            tag = tag or free_tag(head, self._taken.get(head.paper, set()))
            if not (head.filing and head.filing.tag == tag and bookkeeping.tag == tag):
                bookkeeping = replace(bookkeeping, tag=tag, tagged=filing_hashes(head))
                head = replace(head, filing=Filing(tag, filing_hashes(head).reviewer))
            head = replace(head, tag=tag, signature=head.reviewer.name if bookkeeping.forum else "")
        fields = without_marks(without_bookkeeping(checked.record))
        is_edited = None if bookkeeping.stored == UNKNOWN else bookkeeping.stored not in ("", checked.hash)
        bookkeeping = replace(bookkeeping, name=line.name, stored=bookkeeping.stored or checked.hash)
        imported = Imported(line.name, is_edited, not head.is_draft, False, bookkeeping.forum, bookkeeping.edited)
        head = replace(head, imported=imported)

        data = readable(with_bookkeeping(fields | {"draft": True} if head.is_draft else fields, bookkeeping))
        if not file:
            folder = Path(DRAFTS) if head.is_draft else REVIEWS
            file = folder / next(filter(self.files.is_free, _file_names(head)))
            self._new.add(str(file))
        self.files.write(file, data)
        self.ledger.originals[line.name] = with_head(replace(line, comments=line.comments or head.major_comments), head)
        record = Record(head, "", b"", str(file), 1)
        if not head.is_draft:
            self.outdate_earlier_copies(head)
        self._enter(record)
        return record

    def rewrite(self, record: Record, fields: dict[str, Any]) -> Record:
        """Changes a record that nobody has touched, so that it stays untouched."""
        bookkeeping = replace(self.bookkeeping(record), stored="", state="draft" if record.head.is_draft else "live")
        if record.head.role == "meta-review":
            fields = fields | {"role": record.head.role}
        checked = check(with_bookkeeping(fields, bookkeeping))
        self.forget(record)
        return self.put(checked, bookkeeping, self.line_of(record), Path(record.file), record.head.tag)

    def remove(self, record: Record) -> None:
        self.forget(record)
        self.files.remove(record)

    def forget(self, record: Record) -> None:
        """Frees its address, for a record that takes its place."""
        known = self._index["paper", record.head.paper][record.file, record.place]
        self._taken.get(known.head.paper, set()).discard(Address(known.head.paper_version, known.head.tag))
        for key in _keys(known):
            del self._index[key][known.file, known.place]

    def mark_replaced(self, record: Record) -> None:
        """Its file stays as it is, and its address shows a notice."""
        line = self.line_of(record)
        self.ledger.originals[line.name] = replace(line, state="replaced")

    def is_replaced(self, record: Record) -> bool:
        return is_replaced(record.head, self.ledger)

    def note_later_versions(self) -> None:
        """So that an earlier version does not return when a later one is deleted."""
        for key, records in self._index.items():
            if key[0] != "live versions" or len(records) < 2:
                continue
            versions = {ledger_name(record.head): record.head for record in records.values()}
            for name, head in versions.items():
                if later := [other for other in versions if history.is_later(versions[other], head)]:
                    line = self.ledger.originals[name]
                    self.ledger.originals[name] = replace(line, later=joined(line.later, later))

    def outdate_earlier_copies(self, head: Head) -> None:
        """A note's earlier wording must not return if this file is deleted."""
        forum = head.imported.forum if head.imported else ""
        for other in self.of_forum(forum):
            if head.is_review and other.head.is_review and other.head.id == head.id:
                if (edited_at(other.head), history.age(other.head)) < (edited_at(head), history.age(head)):
                    self.mark_replaced(other)
            elif head.imported and not head.is_review and not other.head.is_review:
                for part, edited in head.imported.edited.items():
                    if 0 < edited_at(other.head, part) < edited:
                        withhold_part(edited - 1, forum, part, self.ledger)

    def _found(self, *key: Hashable) -> list[Record]:
        return list(self._index.get(key, {}).values())

    def _enter(self, record: Record) -> None:
        for key in _keys(record):
            self._index.setdefault(key, {})[record.file, record.place] = record
        if record.head.tag:
            self._taken.setdefault(record.head.paper, set()).add(Address(record.head.paper_version, record.head.tag))


def _keys(record: Record) -> Iterator[tuple[Hashable, ...]]:
    head = record.head
    yield "paper", head.paper
    if head.imported:
        yield "line", head.imported.name
    if head.imported and head.imported.forum:
        yield "forum", head.imported.forum
    elif head.is_review:  # a note's versions are ordered by the times of their edits
        yield "slot", _slot(head)
        yield "dated", _slot(head), head.created
        if head.imported and head.tag and not head.is_draft:  # a mere copy has no tag
            for writer in history.writers(head):
                yield "live versions", head.paper, writer


def _slot(head: Head) -> Hashable:
    paper_version, review_version, _ = history.age(head)
    return head.paper, history.reviewer_key(head), paper_version, review_version


def _file_names(head: Head) -> Iterator[str]:
    stem = f"{head.paper.stem}-paper"
    if head.is_review:
        if not (head.is_draft or head.signature):
            yield f"{head.paper.stem}.json"
        stem = f"{head.paper.stem}-v{head.paper_version or 0}-{head.tag}"
    yield f"{stem}.json"
    for number in count(2):
        yield f"{stem}-{number}.json"
