"""What `add` writes into a record under `source.imported`, and what a build makes of it."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from msgspec.structs import replace

from reviewdigest.model.review import Filing, Head
from reviewdigest.records.fields import Fields
from reviewdigest.records.plain.table import is_plain
from reviewdigest.records.tags import filing_hashes

LATEST_MOMENT = 10**14  # milliseconds; a later one is no date

_TAG = re.compile("[0-9a-f]{8}")
_CHAIR = re.compile(r"(?:senior_)?area[ _]chair|action_editor", re.IGNORECASE)
_META_SECTION = re.compile(r"sections\.meta ?review", re.IGNORECASE)


def bookkeeping(record: dict[str, Any]) -> dict[str, Any]:
    """It stands beside a `source` that is no object, which a five-role record may have."""
    source = record.get("source")
    imported = (source if isinstance(source, dict) else record).get("imported")
    return imported if isinstance(imported, dict) else {}


def with_bookkeeping(record: dict[str, Any], imported: dict[str, Any]) -> dict[str, Any]:
    source = record.get("source") or {}
    if isinstance(source, str) and is_plain(record):
        source = {"url": source}
    return record | (
        {"source": source | {"imported": imported}} if isinstance(source, dict) else {"imported": imported}
    )


def without_bookkeeping(record: dict[str, Any]) -> dict[str, Any]:
    if not bookkeeping(record):
        return record
    if not isinstance(record.get("source"), dict):
        return _without(record, "imported")
    source = _without(record["source"], "imported")
    return record | {"source": source} if source else _without(record, "source")


def read_bookkeeping(head: Head, record: Fields) -> Head:
    if not (imported := bookkeeping(record.data)):
        return head
    if not isinstance(source := record.data.get("source"), dict):
        record.raw("imported")
    elif len(source) == 1:
        record.raw("source")
    filing = _filing(head, imported)
    if not imported.get("forum") or not head.is_review:
        return replace(head, filing=filing)
    is_edit = (head.version or 1) > 1 and not (filing and filing.is_other_version)
    return replace(
        head,
        filing=filing,
        signature=head.reviewer.name,
        edited=from_milliseconds(imported.get("edited")) if is_edit else None,
        role="meta-review" if not filing and _was_meta_review(head, imported) else head.role,
    )


def from_milliseconds(moment: object) -> datetime | None:
    if not isinstance(moment, int) or not 0 < moment <= LATEST_MOMENT:
        return None
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=moment // 1000)


def _filing(head: Head, imported: dict[str, Any]) -> Filing | None:
    tag, then = imported.get("tag"), imported.get("tagged")
    if not (isinstance(tag, str) and _TAG.fullmatch(tag) and isinstance(then, dict)):
        return None
    now = filing_hashes(head)
    return Filing(tag, str(then.get("reviewer")), then != now, then.get("versions") != now["versions"])


def _was_meta_review(head: Head, imported: dict[str, Any]) -> bool:
    """Earlier releases stored no role, but only a meta-review has a chair's signature or that form's field."""
    parts = imported.get("hashes")
    return bool(_CHAIR.match(head.reviewer.name)) or (isinstance(parts, dict) and any(map(_META_SECTION.match, parts)))


def _without(fields: dict[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name != key}
