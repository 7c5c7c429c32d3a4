"""What the search index holds of one paper: its words, whose they are, and the facts that filters and sorts need."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from msgspec import Struct, msgpack

from reviewdigest.library.subjects.words import UNSPACED, words

FACETS = ("verdict", "confidence", "risk", "keyword", "reviewer", "topic")
GAP = "|"  # takes a word's place, so that no phrase runs from one text into the next
_NAME = "@"  # as in static/search/words.js

_LETTER = rf"[^\W\d_{UNSPACED}]"
_COMPOUND = re.compile(rf"(?<!{_LETTER}){_LETTER}++(?:[-‐‑–'’]{_LETTER}++)+")
_HUMPS = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]{2})|\u200b")  # a zero-width space may or may not end a word
_AROUND_A_NAME = re.compile(r"\([^()]*\)|,? (?:Jr|Sr|II|III|IV)\b\.?")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})


class Option(NamedTuple):
    """One choice of a filter."""

    value: str  # as in the search page's address
    label: str


class Catalogued(Struct, frozen=True):
    """By which the search page filters and sorts."""

    id: str
    created: int | None
    gap: float | None
    level: float | None
    facets: dict[str, list[Option]]  # by the names in FACETS


class Plain(NamedTuple):
    """Some texts with no markup, and the TeX of their formulas as it was typed."""

    texts: Sequence[str]
    formulas: Sequence[str] = ()


class Part(NamedTuple):
    """A section, a comment or a reply, from which an excerpt can be taken."""

    plain: Plain
    caption: str  # as HTML: whose words they are
    address: str
    objector: str | None = None  # of a major comment or a weakness: its reviewer, as the filter's value


class Searchable(NamedTuple):
    """One paper with all its current reviews."""

    catalogued: Catalogued
    leading: Plain  # its id, headline and keywords
    authors: list[str]
    opening: Plain  # the rest of what a card shows: its title and findings
    parts: list[Part]


class Whereabouts(Struct, frozen=True, array_like=True):
    """A part without its words, which the search page reads from the published page."""

    start: int
    caption: str
    address: str


class SearchEntry(Struct, frozen=True):
    catalogued: Catalogued
    words: str  # with a space between them; a word's place is its number in this row
    lead: int  # how many the leading words are
    opening: int  # how many come before the first part
    authors: list[str]
    origins: list[Whereabouts]
    objections: list[tuple[str, int]]  # they follow the opening: each reviewer's, and where they end


def search_entry(paper: Searchable) -> bytes:
    row = _indexed(paper.leading)
    lead = len(row)
    row += [*_name_keys(paper.authors), GAP, *_indexed(Plain([*paper.authors, *_respelled(paper.authors)]))]
    row += _indexed(paper.opening)
    opening, origins, ends = len(row), [], {}
    # Each reviewer's objections stand together, so that one range of places tells them from the rest.
    for part in sorted(paper.parts, key=lambda part: (part.objector is None, part.objector)):
        origins.append(Whereabouts(len(row), part.caption, part.address))
        row += _indexed(part.plain)
        if part.objector is not None:
            ends[part.objector] = len(row)
    entry = SearchEntry(paper.catalogued, " ".join(row), lead, opening, paper.authors, origins, list(ends.items()))
    return msgpack.encode(entry)


def _indexed(plain: Plain) -> list[str]:
    """The texts' words, then their other spellings: "pre-training" as one word, and "ImageNet" as two."""
    row = []
    for text in plain.texts:
        row += words(text)
        row.append(GAP)
    unusual = [piece for piece in " ".join(plain.texts).split() if not (piece.isalpha() and piece.islower())]
    row += [*dict.fromkeys(chain.from_iterable(map(_other_spellings, unusual))), GAP]
    return row + _unsaid(plain.formulas, " ".join(row)) if plain.formulas else row


@lru_cache(maxsize=1 << 15)
def _other_spellings(piece: str) -> tuple[str, ...]:
    joined = ["".join(words(compound)) for compound in _COMPOUND.findall(piece)]
    return (*joined, *words(_HUMPS.sub(" ", piece))) if _HUMPS.search(piece) else tuple(joined)


def _unsaid(formulas: Sequence[str], said: str) -> list[str]:
    """The formulas as they were typed, where their plain form has other words."""
    typed = dict.fromkeys(" ".join(words(formula)) for formula in dict.fromkeys(formulas))
    return [word for formula in typed if f" {formula} " not in said for word in (*formula.split(), GAP)]


def _name_keys(authors: list[str]) -> Iterator[str]:
    """One word for each author, surname first, so that its start finds the surname alone or with an initial."""
    for author in authors:
        surname, _, given = _AROUND_A_NAME.sub("", author).rpartition(",")
        if name := words(f"{given} {surname}"):
            yield f"{_NAME}{name[-1]}{_NAME}{name[0]}"


def _respelled(authors: list[str]) -> list[str]:
    """Müller is also cited as Mueller."""
    return [other for author in authors if (other := author.lower().translate(_UMLAUTS)) != author.lower()]
