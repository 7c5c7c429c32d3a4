"""Related papers: the nearest by the cosine of sublinear TF-IDF, looked for only where they are likely to be."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from reviewdigest.library.subjects.terms import ENGLISH
from reviewdigest.library.subjects.vocabulary import Vocabulary

T = TypeVar("T")

_PLACES = 3
_LEAST_LIKENESS = 0.094
# Rarity is judged as if the site had this many more papers. Among five, a term that two share is not a common one.
_UNSEEN_PAPERS = 20
# Below 1, so that the vocabulary of a field counts beside a paper's rarest words.
_RARITY_POWER = 0.7
# A term that no other paper has is often a coinage, which should not hide what the rest says.
_UNSHARED_WEIGHT = 0.6
# A term is stock if half the papers in a language have it. No list takes the grammar out of any language but English,
# so in the others this number of papers and this share of them together are enough.
_STOCK_PAPERS, _STOCK_SHARE = 9, 0.05
# These three bound the work for each paper, which keeps the whole linear.
_LEADING_TERMS = 16
_PAPERS_PER_TERM = 8
_CANDIDATES = 8

# Of the terms that another paper has too, heaviest first. A term is known by its number.
Weights = dict[int, float]


class Relation(NamedTuple):
    paper: str
    terms: tuple[str, ...]  # that the two papers share, as a reader would write them


def related(terms: Iterable[tuple[str, Sequence[str]]], tick: Callable[[], None]) -> dict[str, tuple[Relation, ...]]:
    """For each paper's id and the `terms_of` each of its records, up to three others, nearest first."""
    written = dict(sorted(terms))
    papers, vocabulary = list(written), Vocabulary()
    languages, counts = [], []
    for records in _ticking(written.values(), tick):
        parts = [record.partition(" ") for record in records]
        languages.append(next((language for language, _, _ in parts if language != ENGLISH), ENGLISH))
        counts.append(vocabulary.counted(" ".join([own for _, _, own in parts])))
    vectors = _vectors(counts, languages, tick)
    index = _index(vectors, tick)
    return {
        paper: tuple(
            Relation(papers[other], vocabulary.shown(shared, written[paper]))
            for other, shared in _nearest(place, vectors, index)
        )
        for place, paper in enumerate(_ticking(papers, tick))
    }


def _ticking(items: Iterable[T], tick: Callable[[], None]) -> Iterator[T]:
    for done, item in enumerate(items):
        if done % 256 == 0:
            tick()
        yield item


def _rarities(holders: Counter[int], papers: int, is_english: bool) -> dict[int, float]:
    """Among the papers of one language. Its stock phrases, which are how its reviews are worded, weigh nothing."""
    papers += _UNSEEN_PAPERS if is_english else 1
    most = papers / 2 if is_english else min(papers / 2, _STOCK_PAPERS + _STOCK_SHARE * papers)
    of_held = {held: math.log(papers / held) ** _RARITY_POWER * (held <= most) for held in set(holders.values())}
    return {term: of_held[held] for term, held in holders.items()}


def _vectors(counts: list[Counter[int]], languages: list[str], tick: Callable[[], None]) -> list[Weights]:
    holders: dict[str, Counter[int]] = defaultdict(Counter)
    for language, count in zip(languages, counts, strict=True):
        holders[language].update(count.keys())
    unshared = {term for term, held in sum(holders.values(), Counter[int]()).items() if held == 1}
    rarities = {}
    for language, papers in Counter(languages).items():
        rarity = rarities[language] = _rarities(holders[language], papers, language == ENGLISH)
        rarity |= {term: rarity[term] * _UNSHARED_WEIGHT for term in unshared.intersection(rarity)}

    vectors = []
    for language, count in _ticking(zip(languages, counts, strict=True), tick):
        rarity = rarities[language]
        weights = {term: weight for term, times in count.items() if (weight := times * rarity[term])}
        length = math.hypot(*weights.values())
        vectors.append({term: weights[term] / length for term in _heaviest(weights) if term not in unshared})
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
) -> list[tuple[int, Weights]]:
    """The places of the nearest papers, each with the terms that it shares."""
    vector = vectors[place]
    estimates: dict[int, float] = defaultdict(float)
    for term, weight in islice(vector.items(), _LEADING_TERMS):
        for other, other_weight in index[term]:
            estimates[other] += weight * other_weight
    estimates.pop(place, None)

    likenesses, shares, own = {}, {}, set(vector)
    for other in _heaviest(estimates, _CANDIDATES):
        theirs = vectors[other]
        # One word in common is as often a pun as a subject, so the heaviest counts by half, and never alone.
        if len(terms := own.intersection(theirs)) > 1:
            products = [vector[term] * theirs[term] for term in terms]
            if (likeness := math.fsum(products) - max(products) / 2) >= _LEAST_LIKENESS:
                likenesses[other], shares[other] = likeness, zip(terms, products, strict=True)
    return [(other, dict(shares[other])) for other in _heaviest(likenesses, _PLACES)]


def _heaviest(weights: dict[int, float], most: int | None = None) -> list[int]:
    return sorted(weights, key=weights.__getitem__, reverse=True)[:most]
