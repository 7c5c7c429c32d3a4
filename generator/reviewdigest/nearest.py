"""The name that a mistyped one was meant to be, found without comparing every pair."""

import difflib
import operator
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection

_LONGEST = 120


def nearest(mistyped: Collection[str], known: Collection[str]) -> dict[str, str]:
    """Names with nothing near them are left out."""
    if not mistyped:
        return {}
    # Two names that are one slip apart become equal when each loses at most one character.
    by_remainder = defaultdict(list)
    for name in mistyped:
        for remainder in _remainders(name):
            by_remainder[remainder].append(name)
    close = defaultdict(list)
    ordered = sorted(known)
    for candidate in ordered:
        for remainder in _remainders(candidate):
            for name in by_remainder.get(remainder, ()):
                close[name].append(candidate)

    found = {}
    for name in mistyped:
        place = bisect(ordered, name)
        neighbours = ordered[max(place - 2, 0) : place + 2]
        if candidates := close[name] or difflib.get_close_matches(name[:_LONGEST], neighbours, 1, 0.75):
            found[name] = _likeliest(name, candidates)
    return found


def _remainders(name: str) -> set[str]:
    name = name[:_LONGEST].lower()
    return {name[:place] + name[place + 1 :] for place in range(len(name) + 1)}


def _likeliest(name: str, candidates: list[str]) -> str:
    """One with the same characters in another order, else the one that has the most of them in the same places."""
    characters = sorted(name.lower())
    return max(candidates, key=lambda other: (sorted(other.lower()) == characters, sum(map(operator.eq, name, other))))
