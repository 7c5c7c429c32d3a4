"""Releasing and rejecting drafts. The commands and the desk both call these, while they hold the lock on `REVIEWS`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from reviewdigest.folders import bytes_in
from reviewdigest.hashes import hash_of_json
from reviewdigest.importing.flags import Flags, five_role_with_flags, plain_with_flags
from reviewdigest.importing.leaves import leaves_of
from reviewdigest.importing.own import five_role, plain
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.storing.checked import check
from reviewdigest.importing.storing.store import Store
from reviewdigest.importing.storing.upgrade import fill_ledger
from reviewdigest.library.identity import identity
from reviewdigest.library.inventory import Inventory
from reviewdigest.library.papers import clash
from reviewdigest.library.reading import Record
from reviewdigest.problems import Failure, Unreadable
from reviewdigest.project.discover import CONTENT, DRAFTS, PAPERS
from reviewdigest.project.paper_store import release_rows
from reviewdigest.records.bookkeeping.imported import UNKNOWN, content_hash, with_bookkeeping, without_marks
from reviewdigest.records.plain.table import is_plain


def release_drafts(drafts: Sequence[Record], inventory: Inventory) -> AddReport:
    """Publishes these, held or not. Raises Failure, and then changes nothing."""
    return _act(release_draft, drafts, inventory)


def reject_drafts(drafts: Sequence[Record], inventory: Inventory) -> AddReport:
    """Discards these for good. Raises Failure, and then changes nothing."""
    return _act(reject_draft, drafts, inventory)


def open_store(inventory: Inventory) -> Store:
    store = Store(inventory)
    fill_ledger(store, inventory)
    return store


def release_draft(draft: Record, store: Store, report: AddReport, flags: Flags | None = None) -> None:
    written = without_marks(store.files.load(draft))
    line = replace(identity(draft.head, store.ledger), state="", is_guess=False, later=())
    bookkeeping = replace(store.bookkeeping(draft), state="live", held="")
    if draft.head.imported:
        checked = check(with_bookkeeping(written, bookkeeping))
    else:
        checked = check(_public_part(written, flags or Flags(), report))
        line = replace(line, name=content_hash(checked.record), hashes=(content_hash(checked.record),))
        bookkeeping = replace(bookkeeping, stored=UNKNOWN)

    rivals = [rival for rival in store.rivals(draft.head) if not (rival.head.is_draft or store.is_replaced(rival))]
    is_live = bool(store.twin_among(rivals, checked))
    tag = ""
    if not is_live and (unedited := _supersede(rivals, draft, store)):
        tag = unedited.head.tag
        line = replace(line, hashes=(*line.hashes, *store.ledger.originals.pop(store.line_of(unedited).name).hashes))
        store.remove(unedited)
    store.forget(draft)
    if draft.head.imported or _values(written) <= _values(checked.record):
        store.files.remove(draft)
    else:
        hint = "It holds more than the released copy, so it was not removed. Move it out of the digest."
        report.notice("released, but its file is still there", hint, draft.file)
    if not is_live:
        report.released.append(store.put(checked, bookkeeping, line, tag=tag))


def reject_draft(draft: Record, store: Store, report: AddReport) -> None:
    line, imported = identity(draft.head, store.ledger), draft.head.imported
    hashes = list(line.hashes)
    if not imported:
        hashes.append(content_hash(store.files.load(draft)))
    elif imported.forum and not draft.head.is_review:
        hashes += [part_hash(imported.forum, part, edited) for part, edited in imported.edited.items()]
    store.remove(draft)
    if not any(store.of_line(line.name)):  # else it was only a copy
        store.ledger.originals[line.name] = replace(line, hashes=tuple(dict.fromkeys(hashes)), state="rejected")
    report.rejected += 1


def save(store: Store, report: AddReport) -> None:
    """Writes all that the command has changed. A released paper takes its title along from the drafts."""
    store.note_later_versions()
    report.before = store.files.commit()
    papers = [record.head.paper.value for record in report.released if record.head.paper.scheme == "arxiv"]
    if papers and Path(DRAFTS, PAPERS).exists():
        titles = Path(CONTENT, PAPERS)
        report.before[titles] = bytes_in(titles)
        release_rows(Path(), papers)


def part_hash(forum: str, part: str, edited: int) -> str:
    """By this a reply or detail that was rejected is known in the next export."""
    return hash_of_json([forum, part, edited])


def _act(act: Callable[[Record, Store, AddReport], None], drafts: Sequence[Record], inventory: Inventory) -> AddReport:
    store, report = open_store(inventory), AddReport()
    for draft in drafts:
        try:
            act(draft, store, report)
        except Unreadable as fault:
            raise Failure(fault.problem().at(draft.file, draft.line)) from None
        except Failure as failure:
            raise Failure(*(problem.at(draft.file, draft.line) for problem in failure.problems)) from None
    save(store, report)
    return report


def _supersede(rivals: Sequence[Record], draft: Record, store: Store) -> Record | None:
    """The draft takes the place of live reviews that are neither older nor newer.

    Gives the one that it only mends, which may be removed. Any other keeps its file, and its address shows a notice.
    """
    for rival in rivals:
        if store.is_new(rival) or not rival.head.imported:
            raise Failure(clash(rival))
    for rival in rivals:
        is_unedited = rival.head.imported and rival.head.imported.is_edited is False
        if is_unedited and rival.head.id and rival.head.id == draft.head.id and not draft.head.held:
            return rival
        store.mark_replaced(rival)
    return None


def _public_part(record: dict[str, Any], flags: Flags, report: AddReport) -> dict[str, Any]:
    """Of a draft that `add` did not write."""
    if is_plain(record):
        return plain_with_flags(plain.allowed_fields(record, report.omissions), flags, report)
    return five_role_with_flags(five_role.allowed_fields(record, report.omissions), flags, report)


def _values(record: dict[str, Any]) -> set[object]:
    return {leaf.value for leaf in leaves_of(record)}
