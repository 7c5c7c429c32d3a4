"""The bookkeeping of releases that had no ledger. No other module knows its forms.

Version 1 has only `original` or, from OpenReview, a hash of each part. Version 2 adds `originals`, `flags`, `tag`
and `live`. Neither is ever rewritten: each is read as today's, and the first `add` enters it in the ledger.
"""

import re
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from reviewdigest.hashes import hash_of_json
from reviewdigest.model.review import Head
from reviewdigest.records.bookkeeping.imported import (
    UNKNOWN,
    WHOLE,
    Bookkeeping,
    Statement,
    content_hash,
    record_hash,
    without_bookkeeping,
    without_marks,
    written_bookkeeping,
)
from reviewdigest.records.tags import Tagged, filing_hashes

_CHAIR = re.compile(r"(?:senior_)?area[ _]chair|action_editor", re.IGNORECASE)
_META_SECTION = re.compile(r"sections\.meta ?review", re.IGNORECASE)
_NUMBERED = re.compile(r"^Reviewer \d+$| \([^()]*\)$")
_NAMED_BY = {"replies": "id", "sections": "heading", "scores": "name"}
_NOT_HASHED = ("format", "role", "id", "reviewer", "review_version", "source")


class Earlier(Struct, frozen=True):
    original: str = ""
    originals: list[str] = []  # the last is the `content_hash` of the record as it came
    flags: dict[str, str] = {}
    tag: str = ""
    tagged: Tagged | None = None
    came_as: str = ""  # a hash of its paper, id and reviewer
    live: bool = False
    forum: str = ""
    edited: int | dict[str, int] = 0
    hashes: dict[str, str] = {}  # of each part, as it came
    decision: dict[str, Statement] = {}
    reviews: dict[str, int] = {}  # in a paper's record, the ids of all the reviews that were ever stored
    withheld: dict[str, int] = {}
    part: int = 0  # of a paper's record that continues another


def earlier_bookkeeping(record: dict[str, Any]) -> Earlier | None:
    """None if the record has today's, or none at all. Raises msgspec.ValidationError."""
    written = written_bookkeeping(record)
    if not written or (isinstance(written, dict) and "name" in written):
        return None
    return msgspec.convert(written, Earlier)


def upgraded(earlier: Earlier, record: dict[str, Any], head: Head) -> Bookkeeping:
    stored = UNKNOWN
    if earlier.hashes or earlier.originals:
        stored = record_hash(record) if is_unedited(earlier, [record], head) else "before an edit"
    edited = dict(earlier.edited) if isinstance(earlier.edited, dict) else {WHOLE: earlier.edited}
    if earlier.decision:
        edited["paper.decision"] = max(statement.edited for statement in earlier.decision.values())
    # `add` marked a draft only if it had to wait for the editor.
    was_live = earlier.live or head.is_draft
    return Bookkeeping(
        name=hash_of_json(written_bookkeeping(record)),
        state="live" if was_live else "",
        stored=stored,
        tag=earlier.tag,
        tagged=earlier.tagged,
        forum=earlier.forum,
        edited=edited if earlier.hashes else {},
        decision=earlier.decision,
    )


def with_role(earlier: Earlier, head: Head) -> Head:
    """Version 1 stored no role, but only a meta-review has a chair's signature or that form's field."""
    if earlier.tag or not earlier.forum or not head.is_review:
        return head
    if _CHAIR.match(head.reviewer.name) or any(map(_META_SECTION.match, earlier.hashes)):
        return replace(head, role="meta-review")
    return head


def is_unedited(earlier: Earlier, records: Sequence[dict[str, Any]], head: Head) -> bool:
    """`records` are the one that has this bookkeeping, and any that continue it."""
    if earlier.tagged and earlier.tagged != filing_hashes(head):
        return False
    if earlier.came_as not in ("", hash_of_json([str(head.paper), head.id, head.reviewer.name.casefold()])):
        return False
    if not earlier.hashes:
        return earlier.originals[-1] in _content_hashes(records[0])
    now: dict[str, str] = {}
    for record in reversed(records):
        now |= _part_hashes(record)
    return now == earlier.hashes


def _content_hashes(record: dict[str, Any]) -> list[str]:
    """The hash was taken without what --date gave, and before a reviewer was numbered or marked as a model."""
    forms = [record]
    reviewer = record.get("reviewer")
    if isinstance(reviewer, dict):
        for name in (reviewer.get("name"), _NUMBERED.sub("", str(reviewer.get("name") or ""))):
            for kind in (reviewer.get("kind"), None):
                came = {key: value for key, value in (("name", name), ("kind", kind)) if value}
                forms += [record | {"reviewer": came or None}, record | {"reviewer": None if kind else name}]
    forms += [form | {"created_at": None} for form in forms]
    return list(map(content_hash, forms))


def _part_hashes(record: dict[str, Any]) -> dict[str, str]:
    parts: dict[str, object] = {}
    for key, value in without_marks(without_bookkeeping(record)).items():
        if key == "paper" and isinstance(value, dict):
            parts |= {f"paper.{name}": detail for name, detail in value.items()}
        elif key in _NAMED_BY and isinstance(value, list):
            for number, item in enumerate(value):
                own = item.get(_NAMED_BY[key]) if isinstance(item, dict) else None
                name = f"{key}.{own or hash_of_json(item)}"
                if key == "replies" and isinstance(item, dict):
                    item = {field: text for field, text in item.items() if field != "kind"}
                parts[f"{name}#{number}" if name in parts else name] = item
        elif key not in _NOT_HASHED:
            parts[key] = value
    return {name: hash_of_json(value) for name, value in parts.items()}
