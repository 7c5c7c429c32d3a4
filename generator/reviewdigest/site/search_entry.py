"""What the search index holds of one paper: a small page of plain text, and the facts that cards and filters need."""

from dataclasses import dataclass
from datetime import datetime
from html import escape
from typing import NamedTuple

import orjson

FACETS = ("verdict", "confidence", "risk", "keyword", "reviewer", "topic")
# static/search/cards.js cuts a result's text at this sign, and expects the parts in this order.
_BETWEEN_PARTS = "¦"


class Option(NamedTuple):
    """A badge, or one choice of a filter."""

    value: str  # as in the search page's address; empty for a score that stands in a badge's place
    label: str
    symbol: str = ""


@dataclass(frozen=True, slots=True)
class Searchable:
    """One paper with all its current reviews. Every text is plain, with no markup."""

    id: str
    versioned_id: str
    label: str  # the id as a card prints it, if it prints one
    stem: str  # of the paper's page
    headline: str
    is_claim: bool  # false when the headline is only the paper's title
    finding: str
    title: str
    authors: list[str]
    body: list[str]
    formulas: list[str]  # the TeX of every formula in the texts above, as typed
    created: datetime | None
    badges: list[Option]
    marks: list[str]  # such as "Split decision"
    facets: dict[str, list[Option]]  # by the names in FACETS; one that is left out has no values


def search_entry(paper: Searchable) -> bytes:
    keywords = ", ".join(keyword.label for keyword in paper.facets.get("keyword", ()))
    # Scores from different shards do not compare well, so the page first ranks matches among these leading words.
    leading = [(10, paper.id), (10, paper.headline), (10, keywords)]
    weighted = [
        *leading,
        (2, paper.finding),
        (5, paper.title),
        (3, ", ".join(paper.authors)),
        (1, " ".join(paper.body)),
        (1, paper.versioned_id),
    ]
    lead = sum(len(_indexable(text).split()) + 1 for _, text in leading)
    parts = (f'<span data-pagefind-weight="{weight}">{_indexable(text)}</span>' for weight, text in weighted)
    page = f'<html lang="en"><body><p>{f" {_BETWEEN_PARTS} ".join(parts)}</p></body></html>'
    facets = {facet: [list(option) for option in paper.facets.get(facet, ())] for facet in FACETS}
    created = int(paper.created.timestamp()) if paper.created else None
    return orjson.dumps({"id": paper.id, "page": page, "lead": lead, "created": created, "facets": facets})


def _indexable(text: str) -> str:
    # Pagefind gives a zero-width space, and names that start with three underscores, meanings of its own.
    return escape(text.replace(_BETWEEN_PARTS, "|").replace("\u200b", "").replace("___", "__ _"), False)
