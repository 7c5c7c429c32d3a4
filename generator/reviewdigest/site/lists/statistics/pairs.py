"""What two rows said of the same papers. Every two reviews of one paper are one comparison."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Generic, NamedTuple, TypeVar

from reviewdigest.site.lists.statistics.samples import FEWEST_PAPERS, Sample

Said = TypeVar("Said")

_MOST_PAIRS = 28  # as many as eight rows make


class Pair(NamedTuple, Generic[Said]):
    """A pooled row is also paired with itself, and then each comparison is there both ways round."""

    one: int  # this and the next are places among the rows
    other: int
    papers: int
    comparisons: Counter[tuple[Said, Said]]

    def share(self, holds: Callable[[Said, Said], bool]) -> float:
        return sum(count for said, count in self.comparisons.items() if holds(*said)) / self.comparisons.total()


class Pairs(NamedTuple, Generic[Said]):
    shown: list[Pair[Said]]
    left_out: int  # for want of room, though they have papers enough


def pairs_of(rows: Sequence[Iterable[Sample]], said: Callable[[Sample], Said]) -> Pairs[Said]:
    """Those with the most papers in common, in the order of the rows."""
    by_paper: dict[int, dict[int, dict[Said, int]]] = {}
    for row, samples in enumerate(rows):
        for sample in samples:
            given, value = by_paper.setdefault(sample.paper, {}).setdefault(row, {}), said(sample)
            given[value] = given.get(value, 0) + 1
    shared: dict[tuple[int, int], list[dict[int, dict[Said, int]]]] = {}
    for paper in by_paper.values():
        for both in _meetings(paper):
            shared.setdefault(both, []).append(paper)
    enough = sorted(both for both, papers in shared.items() if len(papers) >= FEWEST_PAPERS)
    chosen = sorted(sorted(enough, key=lambda both: -len(shared[both]))[:_MOST_PAIRS])
    return Pairs([_pair(*both, shared[both]) for both in chosen], len(enough) - len(chosen))


def rank_correlation(comparisons: Mapping[tuple[float, float], int]) -> float | None:
    """Spearman's, or None if one side never varies. `statistics.correlation` takes no counts, nor ranks before 3.12."""
    firsts, seconds = Counter[float](), Counter[float]()
    for (first, second), count in comparisons.items():
        firsts[first] += count
        seconds[second] += count
    left, right = _ranks(firsts), _ranks(seconds)
    together = sum(count * left[first] * right[second] for (first, second), count in comparisons.items())
    apart = sum(firsts[value] * left[value] ** 2 for value in left)
    apart *= sum(seconds[value] * right[value] ** 2 for value in right)
    return together / math.sqrt(apart) if apart else None


def _ranks(counts: Counter[float]) -> dict[float, int]:
    """Each value's count below it less its count above, which is its mean rank, centred and doubled."""
    ranks, below, total = {}, 0, counts.total()
    for value in sorted(counts):
        ranks[value] = below - (total - below - counts[value])
        below += counts[value]
    return ranks


def _meetings(paper: Mapping[int, Mapping[Said, int]]) -> Iterator[tuple[int, int]]:
    for one, other in product(paper, paper):
        if one < other or (one == other and sum(paper[one].values()) > 1):
            yield one, other


def _pair(one: int, other: int, papers: Sequence[Mapping[int, Mapping[Said, int]]]) -> Pair[Said]:
    comparisons = Counter[tuple[Said, Said]]()
    for paper in papers:
        for (first, firsts), (second, seconds) in product(paper[one].items(), paper[other].items()):
            is_itself = one == other and first == second  # no review is compared with itself
            comparisons[first, second] += firsts * (seconds - is_itself)
    return Pair(one, other, len(papers), comparisons)
