"""Several reviews of one paper: which are current, and which are versions of one."""

from collections.abc import Hashable, Iterator, Sequence
from datetime import datetime, time
from itertools import pairwise

from reviewdigest.model.dates import UNDATED
from reviewdigest.model.review import Head
from reviewdigest.records.tags import filing_hashes


def age(head: Head) -> tuple[int, int, datetime]:
    """Sorts older reviews first. A missing version counts as 1."""
    version = 1 if head.version is None else head.version
    return head.paper_version or 1, version, head.created or UNDATED


def reviewer_key(head: Head) -> str:
    """A review supersedes only one with the same key. Of a review that names nobody, the id stands in for the name."""
    name = head.signature or head.reviewer.name.casefold() or f"\t{head.id}"
    return f"{name}\n" if head.role == "meta-review" else name


def is_anonymous(head: Head) -> bool:
    """Nothing says who wrote it or which review it is, so only a higher number makes another its later version."""
    return not head.reviewer.name and not head.id


def has_time_of_day(head: Head) -> bool:
    """Two reviews that name nobody may share a day, but those that share a moment are one review."""
    return head.created is not None and head.created.time() != time.min


def are_equals(one: Head, other: Head) -> bool:
    """Whether two reviews with one `reviewer_key` stand side by side all the same."""
    return is_anonymous(one) and age(one)[:2] == age(other)[:2]


def is_later(one: Head, other: Head) -> bool:
    """Whether a review supersedes another with the same `reviewer_key`."""
    return age(one) > age(other) and not are_equals(one, other)


def same_review(one: Head, other: Head) -> bool:
    """Whether two reviews of a paper are versions of one: they share their id and reviewer, as it is or as it came."""
    return one.id == other.id and not names(one).isdisjoint(names(other))


def names(head: Head) -> set[str]:
    """Hashes of its reviewer's name, and of the one that it had before a correction. A copy was never so named."""
    found = {filing_hashes(head).reviewer}
    if head.filing and (head.filing.is_other_version or head.tag in ("", head.filing.tag)):
        found.add(head.filing.reviewer)
    return found


def writers(head: Head) -> list[Hashable]:
    """What one reviewer's reviews of a paper share, even if a name has been corrected since."""
    if head.signature or not head.reviewer.name:
        return [reviewer_key(head)]
    return [(name, head.role) for name in names(head)]


def cannot_be_ordered(one: Head, other: Head) -> bool:
    """Whether neither of two different reviews of a paper is newer, although one must supersede the other."""
    if reviewer_key(one) != reviewer_key(other) or age(one)[:2] != age(other)[:2]:
        return False
    if is_anonymous(one):
        return one.created == other.created and has_time_of_day(one)
    return one.created is None or other.created is None or one.created == other.created


def ties(newest_first: Sequence[Head]) -> Iterator[tuple[int, int]]:
    """The places of reviews that cannot be ordered."""
    places: dict[str, list[int]] = {}
    for place, head in enumerate(newest_first):
        places.setdefault(reviewer_key(head), []).append(place)
    for own in places.values():
        for one, other in pairwise(own):
            if cannot_be_ordered(newest_first[one], newest_first[other]):
                yield one, other


def are_current(newest_first: Sequence[Head]) -> list[bool]:
    latest = newest_first[0].paper_version or 1
    of_latest = [head for head in newest_first if (head.paper_version or 1) == latest]
    out_since = min(head.created or UNDATED for head in of_latest)
    last_round = max((head.round for head in of_latest if head.round is not None), default=1)
    newest: dict[str, Head] = {}
    current = []
    for head in newest_first:
        # A review that names no version may well be of the latest, unless it is older than any review of that.
        is_unknown = not (head.paper_version or head.assumed_version)
        may_be_of_latest = is_unknown and (head.created or out_since) >= out_since
        is_of_latest = (head.paper_version or 1) == latest or may_be_of_latest
        is_of_last_round = head.round in (None, last_round)
        reviewers_newest = newest.setdefault(reviewer_key(head), head)
        is_superseded = reviewers_newest is not head and not are_equals(reviewers_newest, head)
        current.append(is_of_latest and is_of_last_round and not is_superseded)
    return current
