"""A converted record on its way to the store, with the hashes by which it is known when it is added again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from msgspec.structs import replace

from reviewdigest.hashes import hash_of_json
from reviewdigest.identifiers import local_id, parse_paper_id
from reviewdigest.importing.flags import Flags
from reviewdigest.importing.importer import Original as Source
from reviewdigest.importing.names import filled
from reviewdigest.importing.storing.checked import CheckedRecord, check
from reviewdigest.library import history
from reviewdigest.library.identity import ledger_name, with_head
from reviewdigest.model.review import Head
from reviewdigest.project.ledger import Original, copy_key, joined
from reviewdigest.records.bookkeeping.imported import Bookkeeping, content_hash
from reviewdigest.records.bookkeeping.provenance import bookkeeping_of
from reviewdigest.records.private import without_private


class Incoming(NamedTuple):
    """What the converter made of an original."""

    record: dict[str, Any]
    source: Source
    known_by: object  # the part of the original that it was made from, before any flag or conversion
    may_rename: bool = False  # its reviewer's name is a stand-in, to which the file's name is added in a clash
    is_guess: bool = False  # nobody has said which key is which field
    mark: str = ""  # by which the original calls itself private or a draft


class Arrival(NamedTuple):
    checked: CheckedRecord
    line: Original  # the one that it would have in the ledger
    bookkeeping: Bookkeeping
    file: str
    original: str = ""  # a hash of the value in the file, which an upgrade does not change

    @property
    def head(self) -> Head:
        return self.checked.review.head


def arrival_of(incoming: Incoming, flags: Flags, source: str, repeats: Counter[str]) -> Arrival:
    """`repeats` counts the hashes of the records before it in one list, so that two alike are told apart."""
    checked, record = check(incoming.record), incoming.record
    if flags.date and record.get("created_at") == flags.date:
        record = record | {"created_at": None}
    original = source if incoming.known_by is incoming.source.value else public_hash(incoming.known_by)
    content = content_hash(record)
    if incoming.mark:
        content = hash_of_json([content, incoming.mark])
    repeats.update({original, content})
    original, content = _numbered(original, repeats), _numbered(content, repeats)

    hashes = [original, content]
    bookkeeping = Bookkeeping(content)
    if theirs := bookkeeping_of(incoming.record, checked.review.head):  # it comes from another digest
        hashes.append(theirs.name)
        is_edited = checked.review.head.imported and checked.review.head.imported.is_edited
        bookkeeping = replace(theirs, name=content, state="", held="", stored=theirs.stored if is_edited else "")
    if incoming.source.file.digest:
        hashes.append(copy_key(ledger_name(checked.review.head)))
    if incoming.mark:
        bookkeeping = replace(bookkeeping, held=f"it says {incoming.mark}")
    elif incoming.is_guess:
        bookkeeping = replace(bookkeeping, state="draft")
    line = Original(
        content, (), hashes=joined(hashes, ()), flags=flag_hashes(flags), source=source, is_guess=incoming.is_guess
    )
    return Arrival(checked, with_head(line, checked.review.head), bookkeeping, incoming.source.file.path, original)


def public_hash(value: object) -> str:
    """Beside the rest of a record, a short private field could be guessed from its hash, so those are left out."""
    return hash_of_json(without_private(value))


def flag_hashes(flags: Flags) -> dict[str, str]:
    """One file may be added for several reviewers or papers, if the command names each."""
    named: dict[str, object] = {"reviewer": flags.reviewer.casefold()}
    if (flags.paper_id or flags.paper_title) and (
        paper := parse_paper_id(flags.paper_id or local_id(flags.paper_title))
    ):
        named["paper"] = [str(paper[0]), paper[1] or 1]
    return {name: hash_of_json(value) for name, value in filled(named).items()}


def told_apart(equals: Sequence[Arrival], stored: Sequence[Head]) -> Iterator[Arrival]:
    """The reviews of one list are equals, so those of one paper under one name are numbered by their place."""

    def byline(head: Head) -> tuple[object, str]:
        return head.paper, history.reviewer_key(head) if head.reviewer.name else ""

    bylines = Counter(byline(arrival.head) for arrival in equals if arrival.head.is_review)
    taken = set(bylines)
    # The "Reviewer 1" of another list is someone else, whom a date must not supersede.
    others = set(map(byline, stored))
    places: Counter[object] = Counter()
    for arrival in equals:
        head = arrival.head
        places[head.paper] += head.is_review
        if head.is_review and bylines[byline(head)] > 1:
            for number in count(places[head.paper]):
                name = f"{head.reviewer.name} ({number})" if head.reviewer.name else f"Reviewer {number}"
                numbered = renamed(arrival, name)
                if byline(numbered.head) not in taken and (head.reviewer.name or byline(numbered.head) not in others):
                    break
            taken.add(byline(numbered.head))
            arrival = numbered
        yield arrival


def renamed(arrival: Arrival, name: str) -> Arrival:
    reviewer = arrival.checked.record.get("reviewer")
    reviewer = (reviewer if isinstance(reviewer, dict) else {}) | {"name": name}
    checked = check(arrival.checked.record | {"reviewer": reviewer})
    return arrival._replace(checked=checked, line=with_head(arrival.line, checked.review.head))


def _numbered(name: str, repeats: Counter[str]) -> str:
    return hash_of_json([name, repeats[name]]) if repeats[name] > 1 else name
