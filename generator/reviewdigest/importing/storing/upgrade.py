"""Brings the ledger up to date with the records, which fills it at the first `add` after an upgrade."""

import re
from pathlib import Path

from msgspec.structs import replace

from reviewdigest.hashes import hash_of_json
from reviewdigest.importing.inputs import REVIEWS
from reviewdigest.importing.storing.files import LEDGER_FILE
from reviewdigest.importing.storing.store import Store
from reviewdigest.library.identity import identity
from reviewdigest.library.inventory import Inventory, lost_ledger
from reviewdigest.library.reading import Record
from reviewdigest.problems import Failure
from reviewdigest.project.ledger import Original, joined, key_of
from reviewdigest.records.bookkeeping import migration

_AFTER_STEM = re.compile(r"(?:-v\d+-[0-9a-f]{8}|-paper)(?:-\d+)?$")


def fill_ledger(store: Store, inventory: Inventory) -> None:
    """Each line also learns what its record has been corrected to, so that this outlasts the file."""
    continued, notes = [], []
    for records in inventory.papers.values():
        for record in records:
            imported = record.head.imported
            if imported and not imported.is_earlier and not LEDGER_FILE.exists():
                raise Failure(lost_ledger(record))
            if not (imported or Path(record.file).is_relative_to(REVIEWS)):
                continue
            line = identity(record.head, store.ledger)
            if line.name not in store.ledger.originals:
                line = _first_line(line, record, store)
                if imported and imported.forum and not record.head.is_draft:
                    notes.append(record.head)
                if imported and imported.forum and imported.is_edited and not record.head.is_review:
                    continued.append(record)
            store.ledger.originals[line.name] = line
    for head in notes:
        store.outdate_earlier_copies(head)
    for record in continued:
        _restamp_if_unedited(record, store)


def _first_line(line: Original, record: Record, store: Store) -> Original:
    # A file keeps its name when the paper in it is corrected.
    named_after = key_of(_AFTER_STEM.sub("", Path(record.file).stem))
    line = replace(line, papers=joined(line.papers, [named_after]))
    if not record.head.imported:
        return line
    earlier = migration.earlier_bookkeeping(store.files.load(record))
    if not earlier:
        return replace(line, hashes=(line.name,))
    store.ledger.withhold_all(earlier.withheld)
    stored = {other.head.id for other in store.of_forum(earlier.forum)}
    for deleted in earlier.reviews.keys() - stored:
        name = key_of(earlier.forum, deleted)
        store.ledger.originals.setdefault(name, Original(name, line.papers, ids=(key_of(deleted),), hashes=(name,)))
    if earlier.originals or not earlier.original:
        return replace(line, hashes=tuple(earlier.originals), flags=earlier.flags)
    flags = {"reviewer": hash_of_json(record.head.reviewer.name.casefold())}
    return replace(line, hashes=(earlier.original,), flags=flags)


def _restamp_if_unedited(first: Record, store: Store) -> None:
    """The first file of a long forum had the hashes of all its files. If none was edited, each gets its own."""
    fields = store.files.load(first)
    earlier = migration.earlier_bookkeeping(fields)
    if not earlier:
        return
    parts = [(first, fields)]
    for other in store.of_forum(earlier.forum):
        if other.head.imported and other.head.imported.is_edited is None and not other.head.is_review:
            parts.append((other, store.files.load(other)))
    if len(parts) > 1 and migration.is_unedited(earlier, [fields for _, fields in parts], first.head):
        for record, fields in parts:
            store.rewrite(record, fields)
