"""Related papers: the nearest by the cosine of sublinear TF-IDF, looked for only where they are likely to be."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple, TypeVar

from reviewdigest.library.terms import JOINER, term_key, terms_of

__all__ = ["Relation", "related", "terms_of"]

T = TypeVar("T")

_PLACES = 3
_TERMS_SHOWN = 3
_LEAST_LIKENESS = 0.09
# Rarity is judged as if the site had this many more papers. Among five, a term that two share is not a common one.
_UNSEEN_PAPERS = 20
# Below 1, so that the vocabulary of a field counts beside a paper's rarest words.
_RARITY_POWER = 0.7
# A term that no other paper has is often a coinage, which should not hide what the rest says.
_UNSHARED_WEIGHT = 0.6
# These three bound the work for each paper, which keeps the whole linear.
_LEADING_TERMS = 16
_PAPERS_PER_TERM = 8
_CANDIDATES = 8

# Of the terms that another paper has too, heaviest first. A term is known by its number.
Weights = dict[int, float]


class Relation(NamedTuple):
    paper: str
    terms: tuple[str, ...]  # that the two papers share, as a reader would write them


class _Vocabulary:
    """Numbers the terms, so that the spellings of one share a number."""

    def __init__(self) -> None:
        self.keys: list[str] = []
        self.spellings: list[str] = []
        self._numbers: dict[str, int] = {}

    def number(self, spelling: str) -> int:
        key = term_key(spelling)
        number = self._numbers.setdefault(key, len(self.keys))
        if number == len(self.keys):
            self.keys.append(key)
            self.spellings.append(spelling)
        elif spelling.islower() and not self.spellings[number].islower():
            self.spellings[number] = spelling
        return number

    def shown(self, shared: list[int]) -> tuple[str, ...]:
        """A word gives way to a phrase that holds it. The order is alphabetical, which no other review disturbs."""
        phrases = {
            self._numbers.get(word): term
            for term in reversed(shared)
            if JOINER in self.keys[term]
            for word in self.keys[term].split(JOINER)
        }
        terms = list(dict.fromkeys(map(phrases.get, shared, shared)))[:_TERMS_SHOWN]
        return tuple(sorted((self.spellings[term].replace(JOINER, " ") for term in terms), key=str.lower))


def related(terms: Iterable[tuple[str, str]], tick: Callable[[], None]) -> dict[str, tuple[Relation, ...]]:
    """For each paper's id and its `terms_of`, up to three others, nearest first."""
    written = dict(sorted(terms))
    papers, vocabulary = list(written), _Vocabulary()
    number = cache(vocabulary.number)
    vectors = _vectors([Counter(map(number, text.split())) for text in _ticking(written.values(), tick)], tick)
    index = _index(vectors, tick)
    return {
        paper: tuple(
            Relation(papers[other], vocabulary.shown(shared)) for other, shared in _nearest(place, vectors, index)
        )
        for place, paper in enumerate(_ticking(papers, tick))
    }


def _ticking(items: Iterable[T], tick: Callable[[], None]) -> Iterator[T]:
    for done, item in enumerate(items):
        if done % 256 == 0:
            tick()
        yield item


def _vectors(counts: list[Counter[int]], tick: Callable[[], None]) -> list[Weights]:
    holders: Counter[int] = Counter()
    for count in _ticking(counts, tick):
        holders.update(count.keys())
    rarity = {term: math.log((len(counts) + _UNSEEN_PAPERS) / held) ** _RARITY_POWER for term, held in holders.items()}
    rarity |= {term: rarity[term] * _UNSHARED_WEIGHT for term, held in holders.items() if held == 1}
    vectors = []
    for count in _ticking(counts, tick):
        weights = {term: times * rarity[term] for term, times in count.items()}
        length = math.hypot(*weights.values())
        heaviest = sorted(weights, key=weights.__getitem__, reverse=True)
        vectors.append({term: weights[term] / length for term in heaviest if holders[term] > 1})
    return vectors


def _index(vectors: list[Weights], tick: Callable[[], None]) -> dict[int, list[tuple[int, float]]]:
    """For each term, the papers that are most about it."""
    holders: dict[int, dict[int, float]] = defaultdict(dict)
    for place, vector in enumerate(_ticking(vectors, tick)):
        for term, weight in islice(vector.items(), _LEADING_TERMS):
            holders[term][place] = weight
    return {
        term: [(place, weights[place]) for place in _heaviest(weights, _PAPERS_PER_TERM)]
        for term, weights in holders.items()
    }


def _nearest(
    place: int, vectors: list[Weights], index: dict[int, list[tuple[int, float]]]
) -> list[tuple[int, list[int]]]:
    """The places of the nearest papers, each with the terms that it shares, the most telling first."""
    vector = vectors[place]
    estimates: dict[int, float] = defaultdict(float)
    for term, weight in islice(vector.items(), _LEADING_TERMS):
        for other, other_weight in index[term]:
            estimates[other] += weight * other_weight
    estimates.pop(place, None)

    likenesses, shares = {}, {}
    for other in _heaviest(estimates, _CANDIDATES):
        theirs = vectors[other]
        shared = {term: vector[term] * theirs[term] for term in vector if term in theirs}
        # One word in common is as often a pun as a subject, so the heaviest counts by half, and never alone.
        likeness = math.fsum(shared.values()) - max(shared.values()) / 2
        if len(shared) > 1 and likeness >= _LEAST_LIKENESS:
            likenesses[other], shares[other] = likeness, shared
    return [(other, _heaviest(shares[other], 2 * _TERMS_SHOWN)) for other in _heaviest(likenesses, _PLACES)]


def _heaviest(weights: dict[int, float], most: int) -> list[int]:
    return sorted(weights, key=weights.__getitem__, reverse=True)[:most]
