"""The editor's corrections to one version of a review, carried over to another that repeats the same text."""

from typing import Any

from reviewdigest.importing.names import filled
from reviewdigest.importing.storing import merge
from reviewdigest.importing.storing.checked import CheckedRecord, check
from reviewdigest.importing.storing.papers import damaged
from reviewdigest.importing.storing.store import Store
from reviewdigest.importing.storing.stored import StoredRecord
from reviewdigest.library import history
from reviewdigest.model.review import Head
from reviewdigest.problems import Failure
from reviewdigest.records.compared import Place, text_at, text_hash, texts_of
from reviewdigest.records.imported import bookkeeping, with_bookkeeping
from reviewdigest.records.plain.table import is_plain
from reviewdigest.records.tags import filing_hashes


def with_text_hashes(record: dict[str, Any]) -> dict[str, Any]:
    """For a review that does not come from OpenReview, whose records have a hash of every part."""
    imported = bookkeeping(record)
    if "forum" in imported or "texts" in imported:
        return record
    texts = " ".join(text_hash(place, text) for place, text in texts_of(record))
    return with_bookkeeping(record, imported | filled({"texts": texts}))


def with_corrected_ids(checked: CheckedRecord, store: Store, own: StoredRecord | None = None) -> CheckedRecord:
    """Under the id and the paper that the editor gave its other versions, so that it stays one of them."""
    record, head = checked.record, checked.review.head
    others = [other.head for other in store.came_like(head) if other is not own]
    if not others or any((other.paper, other.id) == (head.paper, head.id) for other in others):
        return checked
    latest = max(others, key=history.age)
    if latest.paper != head.paper:
        if not head.id:  # then it may well be a new review, of the paper that it names
            return checked
        record = _with(record, ("paper", "id") if is_plain(record) else ("arxiv_id",), str(latest.paper))
        record = record | filled({"paper_version": head.paper_version})  # which the id may have held
    return check(_with(record, ("id",), latest.id or None))


def stored_versions(record: dict[str, Any], head: Head, store: Store, own: StoredRecord | None) -> list[StoredRecord]:
    """Newest first. `own` is the draft that `record` comes from, if there is one."""
    if forum := bookkeeping(record).get("forum"):
        found = [other for other in store.of_forum(str(forum)) if other.head.id == head.id]
    else:
        found = [other for other in _by_its_reviewer(head, store) if other.head.id == head.id]
    found.sort(key=lambda other: history.age(other.head), reverse=True)
    return [other for other in found if other is not own and other.head.is_review]


def with_corrections(record: dict[str, Any], head: Head, store: Store, own: StoredRecord | None) -> merge.MergedRecord:
    forum = bookkeeping(record).get("forum")
    versions = {other: other.load() for other in stored_versions(record, head, store, own)}
    renamed = next((version for other, version in versions.items() if _was_renamed(other.head)), {})
    if "reviewer" in renamed and not _was_renamed(head):
        record = record | {"reviewer": renamed["reviewer"]}
    if not (forum and merge.is_mergeable(record)):
        alike = {other: other.load() for other in under_other_ids(head, store)}
        return _with_corrected_texts(_with_corrected_texts(record, alike).record, versions)
    for other, version in versions.items():
        if not merge.is_mergeable(version):
            raise Failure(damaged(other))
    return merge.with_corrections(record, versions.values())


def under_other_ids(head: Head, store: Store) -> list[StoredRecord]:
    """`add` makes an id from a model's answer, so an answer that was only touched up comes with another."""
    return [other for other in _by_its_reviewer(head, store) if other.head.id != head.id]


def _by_its_reviewer(head: Head, store: Store) -> list[StoredRecord]:
    filed = (other for other in store.of_paper(head.paper) if other.head.filing and not other.is_new)
    return [other for other in filed if history.same_reviewer(other.head, head)]


def _with_corrected_texts(record: dict[str, Any], versions: dict[StoredRecord, dict[str, Any]]) -> merge.MergedRecord:
    """`repeated` leads from a correction that was carried over to the text that it stands for."""
    imported = bookkeeping(record)
    repeated = dict(imported["repeated"]) if isinstance(imported.get("repeated"), dict) else {}
    # What the editor wrote in a copy, as a new version, is no correction.
    others = [
        version for other, version in versions.items() if other.head.filing and not other.head.filing.is_other_version
    ]
    for place, text in texts_of(record) if others else ():
        original = str(repeated.get(text_hash(place, text)) or text_hash(place, text))
        theirs = (text_at(other, place) for other in others if original in str(bookkeeping(other).get("texts")).split())
        corrected = next((other for other in theirs if other != text and text_hash(place, other) != original), text)
        if corrected != text:
            record = _with(record, place, corrected)
            repeated[text_hash(place, corrected)] = original
    record = with_bookkeeping(record, imported | {"repeated": repeated}) if repeated else record
    return merge.MergedRecord(record, _disputed(record, others[0]) if others else [])


def _disputed(record: dict[str, Any], other: dict[str, Any]) -> list[str]:
    """The fields that the editor has corrected in the other version, and that this one words anew."""
    originals = str(bookkeeping(other).get("texts") or "").split()
    corrected = [
        (place, text) for place, text in texts_of(other) if originals and text_hash(place, text) not in originals
    ]
    return [".".join(place) for place, text in corrected if text_at(record, place) not in (None, text)]


def _was_renamed(head: Head) -> bool:
    return bool(head.filing and head.filing.reviewer != filing_hashes(head)["reviewer"])


def _with(fields: dict[str, Any], place: Place, value: object) -> dict[str, Any]:
    key = place[0]
    changed = fields | {key: _with(fields[key], place[1:], value) if place[1:] else value}
    return {name: item for name, item in changed.items() if name != key or item is not None}
