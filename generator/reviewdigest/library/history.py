"""Several reviews of one paper: which are current, and what each is called for good."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from datetime import datetime
from itertools import chain, count, groupby, pairwise
from typing import NamedTuple

from reviewdigest.model.dates import UNDATED
from reviewdigest.model.review import Head
from reviewdigest.records.tags import copy_tag, filing_hashes, spare_tag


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
    """A meta-review neither supersedes a review nor is superseded by one."""
    return (head.signature or head.reviewer.name.casefold()) + "\n" * (head.role == "meta-review")


def same_review(one: Head, other: Head) -> bool:
    """Whether two reviews of a paper are versions of one: they share their id and reviewer, as it is or as it came."""
    return one.id == other.id and same_reviewer(one, other)


def same_reviewer(one: Head, other: Head) -> bool:
    return not _names(one).isdisjoint(_names(other))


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
        # A review that names no version may well be of the latest, unless it is older than any review of that.
        is_unknown = not (head.paper_version or head.assumed_version)
        may_be_of_latest = is_unknown and (head.created or out_since) >= out_since
        is_of_latest = (head.paper_version or 1) == latest or may_be_of_latest
        is_of_last_round = head.round in (None, last_round)
        current.append(is_of_latest and is_of_last_round and reviewer_key(head) not in heard)
        heard.add(reviewer_key(head))
    return current


def tags(newest_first: Sequence[Head], taken: Iterable[Address] = ()) -> Tags:
    """A tag that `add` stored counts first, so that no published address moves. Then the older review keeps its tag.

    Of two as old, either may have been published first. Then neither keeps it.
    """
    used, found = set(taken), Tags([""] * len(newest_first), [])

    def claim(wishes: dict[int, Iterator[str]]) -> None:
        for _, group in groupby(sorted(wishes, reverse=True), key=lambda place: age(newest_first[place])):
            free = {place: _free(newest_first[place], wishes[place], used) for place in group}
            first = {place: next(addresses, None) for place, addresses in free.items()}
            shared = [address for address, claims in Counter(first.values()).items() if address and claims > 1]
            found.shared.extend(shared)
            used.update(shared)
            for place, wanted in first.items():
                if address := next(free[place], None) if wanted in used else wanted:
                    used.add(address)
                    found.own[place] = address.tag

    filed = {place: head.filing for place, head in enumerate(newest_first) if head.filing}
    own = {place: filing for place, filing in filed.items() if not filing.is_other_version}
    for is_corrected in (False, True) if own else ():  # a copy holds the same tag as the record that it was made from
        claim({place: iter([filing.tag]) for place, filing in own.items() if filing.is_corrected == is_corrected})
    claim({place: _wishes(head) for place, head in enumerate(newest_first) if not found.own[place]})
    return found


def free_tag(head: Head, taken: Set[Address]) -> str:
    """The tag for a review that is being stored. One from another digest keeps the tag that it had there."""
    kept = [head.filing.tag] if head.filing and not head.filing.is_other_version else []
    return next(_free(head, chain(kept, _wishes(head)), taken)).tag


def _free(head: Head, wishes: Iterable[str], used: Set[Address]) -> Iterator[Address]:
    return (address for tag in wishes if (address := Address(head.paper_version, tag)) not in used)


def _wishes(head: Head) -> Iterator[str]:
    """In order of preference."""
    if not head.filing:
        yield from head.wanted_tags
    elif head.filing.is_other_version:
        yield copy_tag(head, head.filing.tag)
    yield from (spare_tag(head, attempt) for attempt in count())


def _names(head: Head) -> set[str]:
    """Hashes of its reviewer's name, and of the one that it had before a correction. A copy was never so named."""
    filing = head.filing
    was_renamed = filing and (filing.is_other_version or head.tag in ("", filing.tag))
    return {filing_hashes(head)["reviewer"], *([filing.reviewer] if filing and was_renamed else [])}


def _version(head: Head) -> int:
    return 1 if head.version is None else head.version
