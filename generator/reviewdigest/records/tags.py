"""The eight characters that name a review for good: correcting its text does not change them."""

import re

from msgspec import Struct

from reviewdigest.hashes import hash_of_values
from reviewdigest.model.review import Head


class Tagged(Struct, frozen=True):
    """Hashes of what a review was when it got its tag, by which it is told from a copy of it."""

    reviewer: str
    date: str
    versions: str


def plain_tags(head: Head) -> tuple[str, ...]:
    return (_hashed(head.reviewer.name.casefold(), head.id, _version(head), None if head.id else _date(head)),)


def five_role_tags(head: Head) -> tuple[str, ...]:
    dated = _hashed(head.id, _version(head), _date(head))
    if (head.version or 1) == 1 and re.match("[0-9a-fA-F]{8}", head.id):
        return head.id[:8].lower(), dated
    return (dated,)


def spare_tag(head: Head, attempt: int) -> str:
    """For a review whose wanted tags are all taken."""
    return _hashed(head.reviewer.name.casefold(), head.id, _version(head), _date(head), attempt)


def copy_tag(head: Head, copied: str) -> str:
    """For a new version that began as a copy of the record with that tag."""
    return _hashed(copied, head.paper_version, _version(head))


def filing_hashes(head: Head) -> Tagged:
    return Tagged(
        reviewer=_hashed(head.reviewer.name.casefold()),
        date=_hashed(_date(head)),
        versions=_hashed(head.paper_version, _version(head)),
    )


def _hashed(*values: object) -> str:
    return hash_of_values(*values).hex()[:8]


def _date(head: Head) -> str | None:
    return head.created.isoformat() if head.created else None


def _version(head: Head) -> int:
    return 1 if head.version is None else head.version
