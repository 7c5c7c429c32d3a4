"""The tag that ends each review's permanent address. No choice here may move one that has been published."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import count, groupby
from typing import NamedTuple

from reviewdigest.library.history import age
from reviewdigest.model.review import Head
from reviewdigest.records.tags import copy_tag, spare_tag


class Address(NamedTuple):
    paper_version: int | None
    tag: str


class Tags(NamedTuple):
    own: list[str]
    shared: list[Address]  # which two reviews could each have had, so that neither gets them


def tags(newest_first: Sequence[Head], taken: Iterable[Address] = ()) -> Tags:
    """A tag that `add` stored counts first. Then the older review keeps the tag that it wants."""
    used, found = set(taken), Tags([""] * len(newest_first), [])
    as_stored: dict[int, Iterator[str]] = {}
    corrected: dict[int, Iterator[str]] = {}  # each may be a copy, with the tag of the record that it was made from
    for place, head in enumerate(newest_first):
        if head.filing and not head.filing.is_other_version:
            claims = corrected if head.filing.is_corrected else as_stored
            claims[place] = iter([head.filing.tag])
    _grant(as_stored, newest_first, used, found)
    _grant(corrected, newest_first, used, found)
    others = {place: _wishes(head) for place, head in enumerate(newest_first) if not found.own[place]}
    _grant(others, newest_first, used, found)
    return found


def free_tag(head: Head, taken: Set[Address]) -> str:
    """The tag for a review that is being stored. A draft, or one from another digest, keeps the tag that it has."""
    if head.filing and not head.filing.is_other_version and Address(head.paper_version, head.filing.tag) not in taken:
        return head.filing.tag
    return next(tag for tag in _wishes(head) if Address(head.paper_version, tag) not in taken)


def _grant(wishes: dict[int, Iterator[str]], heads: Sequence[Head], used: set[Address], found: Tags) -> None:
    """Gives each its first free wish, oldest first. Of two as old, either may have been cited, so neither gets it."""
    oldest_first = sorted(wishes, reverse=True)
    for _, equally_old in groupby(oldest_first, key=lambda place: age(heads[place])):
        wanted = {place: _next_free(heads[place], wishes[place], used) for place in equally_old}
        for address, claims in Counter(wanted.values()).items():
            if address and claims > 1:
                found.shared.append(address)
                used.add(address)
        for place, address in wanted.items():
            if address in used:
                address = _next_free(heads[place], wishes[place], used)
            if address:
                used.add(address)
                found.own[place] = address.tag


def _next_free(head: Head, wishes: Iterator[str], used: Set[Address]) -> Address | None:
    for tag in wishes:
        if Address(head.paper_version, tag) not in used:
            return Address(head.paper_version, tag)
    return None


def _wishes(head: Head) -> Iterator[str]:
    """In order of preference."""
    if not head.filing:
        yield from head.wanted_tags
    elif head.filing.is_other_version:
        yield copy_tag(head, head.filing.tag)
    for attempt in count():
        yield spare_tag(head, attempt)
