"""What `add` writes into a record under `source.imported`. It is never published."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from reviewdigest.hashes import hash_of_json
from reviewdigest.records.marks import why_private
from reviewdigest.records.plain.table import is_plain
from reviewdigest.records.tags import Tagged

WHOLE = "review"  # in `Bookkeeping.edited`, the name of a review's only part
UNKNOWN = "unknown"  # in `Bookkeeping.stored`, for a record of which nobody can tell whether it has been edited


class Statement(Struct, frozen=True):
    """What one note of OpenReview says of the decision."""

    text: str
    edited: int


class Bookkeeping(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str  # of its line in the ledger
    state: Literal["live", "draft", ""] = ""  # where `add` put it, if that is known
    held: str = ""  # why only naming this draft releases it
    stored: str = ""  # the `record_hash` that it had before any edit
    tag: str = ""
    tagged: Tagged | None = None
    forum: str = ""  # on OpenReview
    edited: dict[str, int] = {}  # when each part was last edited at its source, such as "paper.title" or "replies.ID"
    decision: dict[str, Statement] = {}  # by the kind of note


def written_bookkeeping(record: dict[str, Any]) -> Any:
    """As the file has it, or None. It stands beside a `source` that is no object, which a five-role record may have."""
    source = record.get("source")
    holder = source if isinstance(source, dict) else record
    return holder.get("imported")


def with_bookkeeping(record: dict[str, Any], bookkeeping: Bookkeeping) -> dict[str, Any]:
    imported = msgspec.to_builtins(bookkeeping)
    source = record.get("source") or {}
    if isinstance(source, str) and is_plain(record):
        source = {"url": source}
    if isinstance(source, dict):
        return record | {"source": source | {"imported": imported}}
    return record | {"imported": imported}


def without_bookkeeping(record: dict[str, Any]) -> dict[str, Any]:
    if written_bookkeeping(record) is None:
        return record
    if not isinstance(record.get("source"), dict):
        return _without(record, "imported")
    if source := _without(record["source"], "imported"):
        return record | {"source": source}
    return _without(record, "source")


def without_marks(record: dict[str, Any]) -> dict[str, Any]:
    """The record without whatever in it says that it is a draft or private."""
    kept = {}
    for key, value in record.items():
        if not why_private({key: value}):
            kept[key] = value
        elif isinstance(value, dict):
            kept[key] = {name: item for name, item in value.items() if not why_private({key: {name: item}})}
    return kept


def record_hash(record: dict[str, Any]) -> str:
    """Only an edit changes it: another layout, key order or line ending does not, nor does becoming a draft."""
    fields = without_bookkeeping(record)
    if why_private(fields):
        fields = without_marks(fields)
    return hash_of_json(fields)


def content_hash(record: dict[str, Any]) -> str:
    """By this a converted record is known again, whatever wrapped it. Ledgers hold it, so it must never change."""
    fields = without_marks(without_bookkeeping(record))
    return hash_of_json({key: value for key, value in fields.items() if key != "id" and value is not None})


def _without(fields: dict[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name != key}
