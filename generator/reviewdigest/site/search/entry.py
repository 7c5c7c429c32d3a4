"""What the search index holds of one paper: its words for Pagefind, its card, and the facts that filters need."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import orjson

from reviewdigest.site.pages.view import Badge, Mark
from reviewdigest.site.search.index import FACETS
from reviewdigest.site.search.words import words

# Two letters that `words` never leaves, so they can serve as marks. static/search/words.js has the same two.
# Pagefind answers a word that it lacks with any shorter word that starts it. With an end mark, none does.
_END = "ø"
_NAME = "ß"
_GAP = "|"  # takes a word's place, so that no phrase runs from one text into the next

_COMPOUND = re.compile(r"(?<![^\W\d_])[^\W\d_]++(?:[-‐‑–'’][^\W\d_]++)+")
_HUMPS = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]{2})")
_AROUND_A_NAME = re.compile(r"\([^()]*\)|,? (?:Jr|Sr|II|III|IV)\b\.?")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})


class Option(NamedTuple):
    """One choice of a filter."""

    value: str  # as in the search page's address
    label: str


class Panellist(NamedTuple):
    """One of a paper's several reviewers, as its card shows them."""

    name: str
    badge: Badge
    finding: str


@dataclass(frozen=True, slots=True)
class Searchable:
    """One paper with all its current reviews. Every text is plain, with no markup."""

    id: str
    versioned_id: str
    label: str  # the id as a card prints it, if it prints one
    stem: str  # of the paper's page
    headline: str
    is_claim: bool  # false when the headline is only the paper's title
    finding: str  # of a lone review
    panel: list[Panellist]  # of several
    title: str
    authors: list[str]
    body: list[str]
    formulas: list[str]  # the TeX of every formula in the texts above, as typed
    created: datetime | None
    badges: list[Badge]
    marks: list[Mark]
    facets: dict[str, list[Option]]  # by the names in FACETS; one that is left out has no values


def search_entry(paper: Searchable) -> bytes:
    keywords = [keyword.label for keyword in paper.facets.get("keyword", ())]
    # Scores from different shards do not compare well, so the page first ranks matches among these leading words.
    leading = _indexed([paper.versioned_id, paper.headline, *keywords])
    parts = [
        (10, leading),
        (3, [*_name_keys(paper.authors), _GAP, *_indexed([*paper.authors, *_respelled(paper.authors)])]),
        (5, _indexed([paper.title] if paper.title != paper.headline else [])),
        (2, _indexed([paper.finding, *(one.finding for one in paper.panel)])),
        (1, _indexed(paper.body)),
    ]
    parts.append((1, _unsaid(paper.formulas, " ".join(" ".join(part) for _, part in parts))))
    spans = (f'<span data-pagefind-weight="{weight}">{_marked(part)}</span>' for weight, part in parts)
    card = {
        "id": paper.id,
        "label": paper.label,
        "stem": paper.stem,
        "headline": paper.headline,
        "is_claim": paper.is_claim,
        "finding": paper.finding,
        "title": paper.title,
        "authors": paper.authors,
        "body": [text for text in paper.body if text],
        "badges": [badge._asdict() for badge in paper.badges],
        "marks": [mark._asdict() for mark in paper.marks],
        "panel": [one._asdict() | {"badge": one.badge._asdict()} for one in paper.panel],
    }
    return orjson.dumps(
        {
            "id": paper.id,
            # With no language Pagefind stems nothing. It would stem a half-typed word into another: "phys" into "phi".
            "page": f'<html lang="und"><body><p>{" ".join(spans)}</p></body></html>',
            "card": card,
            "lead": len(leading) + 1,  # with the gap that ends a part
            "created": int(paper.created.timestamp()) if paper.created else None,
            "facets": {facet: _once_each(paper.facets.get(facet, ())) for facet in FACETS},
        }
    )


def _indexed(texts: list[str]) -> list[str]:
    """The texts' words, then their other spellings: "pre-training" as one word, and "ImageNet" as two."""
    found = chain.from_iterable([*words(text), _GAP] for text in texts)
    unusual = [piece for piece in " ".join(texts).split() if not (piece.isalpha() and piece.islower())]
    return [*found, *dict.fromkeys(chain.from_iterable(map(_other_spellings, unusual))), _GAP]


@lru_cache(maxsize=1 << 13)
def _other_spellings(piece: str) -> tuple[str, ...]:
    joined = ["".join(words(compound)) for compound in _COMPOUND.findall(piece)]
    return (*joined, *words(_HUMPS.sub(" ", piece))) if _HUMPS.search(piece) else tuple(joined)


def _unsaid(formulas: list[str], said: str) -> list[str]:
    """The formulas as they were typed, where their plain form has other words."""
    typed = dict.fromkeys(" ".join(words(formula)) for formula in formulas)
    return [word for formula in typed if f" {formula} " not in said for word in (*formula.split(), _GAP)]


def _name_keys(authors: list[str]) -> Iterator[str]:
    """One word for each author, surname first, so that its start finds the surname alone or with an initial."""
    for author in authors:
        surname, _, given = _AROUND_A_NAME.sub("", author).rpartition(",")
        if name := words(f"{given} {surname}"):
            yield f"{_NAME}{name[-1]}{_NAME}{name[0]}"


def _respelled(authors: list[str]) -> list[str]:
    """Müller is also cited as Mueller."""
    return [other for author in authors if (other := author.lower().translate(_UMLAUTS)) != author.lower()]


def _marked(part: list[str]) -> str:
    return f"{_END} ".join([*part, _GAP]).replace(_GAP + _END, _GAP)


def _once_each(options: Iterable[Option]) -> list[list[str]]:
    return list({option.value: list(option) for option in options}.values())
