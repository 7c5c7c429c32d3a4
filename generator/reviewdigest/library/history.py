"""Several reviews of one paper: which are current, and what each is called for good."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby, pairwise
from typing import NamedTuple

from reviewdigest.model.dates import UNDATED
from reviewdigest.model.review import Head
from reviewdigest.records.tags import spare_tag


class Address(NamedTuple):
    paper_version: int | None
    tag: str


class Tags(NamedTuple):
    own: list[str]
    shared: list[Address]  # which two reviews could each have had, so that neither gets them


def age(head: Head) -> tuple[int, int, datetime]:
    """Sorts older reviews first. A missing version counts as 1."""
    return head.paper_version or 1, _version(head), head.created or UNDATED


def reviewer_key(head: Head) -> str:
    return head.reviewer.name.casefold()


def cannot_be_ordered(one: Head, other: Head) -> bool:
    """Whether neither of two different reviews of a paper is newer, although one must supersede the other."""
    if reviewer_key(one) != reviewer_key(other) or age(one)[:2] != age(other)[:2]:
        return False
    return one.created is None or other.created is None or one.created == other.created


def ties(newest_first: Sequence[Head]) -> Iterator[tuple[int, int]]:
    """The places of reviews that cannot be ordered."""
    places: dict[str, list[int]] = {}
    for place, head in enumerate(newest_first):
        places.setdefault(reviewer_key(head), []).append(place)
    for own in places.values():
        yield from (pair for pair in pairwise(own) if cannot_be_ordered(newest_first[pair[0]], newest_first[pair[1]]))


def are_current(newest_first: Sequence[Head]) -> list[bool]:
    latest = newest_first[0].paper_version or 1
    of_latest = [head for head in newest_first if (head.paper_version or 1) == latest]
    out_since = min(head.created or UNDATED for head in of_latest)
    last_round = max((head.round for head in of_latest if head.round is not None), default=1)
    heard: set[str] = set()
    current = []
    for head in newest_first:
        # A plain record that names no version may well be of the latest, unless it is older than any review of that.
        may_be_of_latest = head.round is None and not head.paper_version and (head.created or out_since) >= out_since
        is_of_latest = (head.paper_version or 1) == latest or may_be_of_latest
        is_of_last_round = head.round in (None, last_round)
        current.append(is_of_latest and is_of_last_round and reviewer_key(head) not in heard)
        heard.add(reviewer_key(head))
    return current


def tags(newest_first: Sequence[Head], taken: Iterable[Address] = ()) -> Tags:
    """Where two would collide the older keeps its tag, so that no published address moves.

    Of two as old, either may have been published first. Then neither keeps it.
    """
    used, found = set(taken), Tags([], [])
    for _, group in groupby(reversed(newest_first), key=age):
        heads = list(group)
        wanted = [next(address for address in _addresses(head) if address not in used) for head in heads]
        shared = [address for address, claims in Counter(wanted).items() if claims > 1]
        found.shared.extend(shared)
        used.update(shared)
        for head in heads:
            address = next(address for address in _addresses(head) if address not in used)
            used.add(address)
            found.own.append(address.tag)
    found.own.reverse()
    return found


def _addresses(head: Head) -> Iterator[Address]:
    """In order of preference."""
    for tag in head.wanted_tags:
        yield Address(head.paper_version, tag)
    for attempt in range(1000):
        yield Address(head.paper_version, spare_tag(head, attempt))


def _version(head: Head) -> int:
    return 1 if head.version is None else head.version
