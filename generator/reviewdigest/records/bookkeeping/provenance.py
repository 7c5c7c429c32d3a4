"""What a build makes of a record's bookkeeping."""

import re
from typing import Any

import msgspec
from msgspec.structs import replace

from reviewdigest.model.dates import from_milliseconds
from reviewdigest.model.review import Filing, Head, Imported
from reviewdigest.problems import Severity
from reviewdigest.records.bookkeeping import migration
from reviewdigest.records.bookkeeping.imported import UNKNOWN, WHOLE, Bookkeeping, record_hash, written_bookkeeping
from reviewdigest.records.fields import Fields
from reviewdigest.records.marks import why_private
from reviewdigest.records.parts import is_draft_key
from reviewdigest.records.tags import filing_hashes

_TAG = re.compile("[0-9a-f]{8}")


def bookkeeping_of(record: dict[str, Any], head: Head) -> Bookkeeping | None:
    """Of any release, in today's form. Raises msgspec.ValidationError."""
    if earlier := migration.earlier_bookkeeping(record):
        return migration.upgraded(earlier, record, head)
    written = written_bookkeeping(record)
    return msgspec.convert(written, Bookkeeping) if written else None


def with_provenance(head: Head, record: Fields) -> Head:
    """The head, with what the record says of its own past. Bookkeeping that cannot be read is an error."""
    if head.is_draft and (mark := why_private({k: v for k, v in record.data.items() if not is_draft_key(k)})):
        head = replace(head, held=f"it says {mark}")
    try:
        earlier, kept = migration.earlier_bookkeeping(record.data), bookkeeping_of(record.data, head)
    except (msgspec.ValidationError, UnicodeError):
        message = "this has been changed, so nobody can say whether the record may be published"
        record.report(Severity.ERROR, "source.imported", message, "Restore it from git, or delete the record.")
        return head
    if not kept:
        return head
    source = record.data.get("source")
    if not isinstance(source, dict):
        record.raw("imported")
    elif len(source) == 1:
        record.raw("source")

    is_edited = None if kept.stored in ("", UNKNOWN) else record_hash(record.data) != kept.stored
    head = replace(
        migration.with_role(earlier, head) if earlier else head,
        is_draft=head.is_draft or kept.state == "draft",
        held=head.held or kept.held,
        filing=_filing(head, kept),
        imported=Imported(kept.name, is_edited, kept.state == "live", bool(earlier), kept.forum, kept.edited),
    )
    if not kept.forum or not head.is_review:
        return head
    is_edit = (head.version or 1) > 1 and not (head.filing and head.filing.is_other_version)
    edited = from_milliseconds(kept.edited.get(WHOLE, 0)) if is_edit else None
    return replace(head, signature=head.reviewer.name, edited=edited)


def _filing(head: Head, kept: Bookkeeping) -> Filing | None:
    if not (_TAG.fullmatch(kept.tag) and kept.tagged):
        return None
    now = filing_hashes(head)
    return Filing(kept.tag, kept.tagged.reviewer, kept.tagged != now, kept.tagged.versions != now.versions)
