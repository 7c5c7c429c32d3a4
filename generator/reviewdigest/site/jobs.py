"""The units of work. Those that render hand themselves to `render.Renderer`, which is their kit's tools."""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from reviewdigest.engine.jobs import Bench, Job
from reviewdigest.hashes import hash_of
from reviewdigest.library.related import Relation, related
from reviewdigest.library.terms import terms_of
from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Value
from reviewdigest.problems import Problem
from reviewdigest.site.search.index import index_shard

if TYPE_CHECKING:
    from reviewdigest.site.render import Renderer


def _renderer(bench: Bench) -> "Renderer":
    renderer: Renderer = bench.tools
    return renderer


class Card(Value, frozen=True):
    """A paper as lists show it."""

    html: bytes
    hash: bytes


class Neighbour(Value, frozen=True):
    paper: str
    card: Card
    terms: tuple[str, ...]


class Rendered(Value, frozen=True):
    """What a paper's pages leave for the rest of the site. A name is empty if the paper has no place there."""

    problems: dict[bytes, tuple[Problem, ...]]  # by the content of the review that has them
    falsifier: bytes  # this and the next two are names of stored excerpts
    split: bytes
    search_entry: bytes
    rows: tuple[bytes, ...]  # its lines in each of `tables.PATHS`


class Entry(NamedTuple):
    """All that the lists know of a paper."""

    paper: Paper
    card: Card
    rendered: Rendered


class CardJob(Job[Card], frozen=True):
    returns = Card

    paper: Paper

    def effort(self) -> float:
        return 0.3

    def start(self, bench: Bench) -> Callable[[], Card]:
        return _renderer(bench).card(self.paper)


class PaperJob(Job[Rendered], frozen=True):
    """Every page of one paper."""

    returns = Rendered

    paper: Paper
    neighbours: tuple[Neighbour, ...]

    def identity(self) -> object:
        return self.paper, [(neighbour.card.hash, neighbour.terms) for neighbour in self.neighbours]

    def needs(self) -> Iterable[bytes]:
        return [review.content for review in (*self.paper.reviews, *self.paper.forums)]

    def effort(self) -> float:
        return 3 * len(self.paper.reviews)

    def start(self, bench: Bench) -> Callable[[], Rendered]:
        return _renderer(bench).paper(self, bench)


class PageJob(Job[tuple[Problem, ...]], frozen=True):
    """A file made from a template, which gets the cards or the stored excerpts as `excerpts`."""

    returns = tuple[Problem, ...]

    path: str
    template: str
    context: dict[str, Any]
    cards: tuple[Card, ...] = ()
    stored: tuple[bytes, ...] = ()

    def identity(self) -> object:
        return self.path, self.template, self.context, [card.hash for card in self.cards], self.stored

    def needs(self) -> Iterable[bytes]:
        return self.stored

    def effort(self) -> float:
        return 0.25 + 0.02 * (len(self.cards) + len(self.stored))

    def start(self, bench: Bench) -> Callable[[], tuple[Problem, ...]]:
        return _renderer(bench).page(self, bench)


class TermsJob(Job[str], frozen=True):
    returns = str

    texts: tuple[str, ...]
    keywords: tuple[str, ...]

    def effort(self) -> float:
        return 0.2

    def run(self, bench: Bench) -> str:
        return terms_of(self.texts, self.keywords)


class RelatedJob(Job[dict[str, tuple[Relation, ...]]], frozen=True):
    returns = dict[str, tuple[Relation, ...]]

    terms: tuple[tuple[str, str], ...]  # of each paper, after its id

    def run(self, bench: Bench) -> dict[str, tuple[Relation, ...]]:
        return related(self.terms, bench.tick)


class ShardJob(Job[None], frozen=True):
    returns = None
    most_at_once = 3  # Pagefind takes up to 280 MB for each

    name: str
    with_runtime: bool
    entries: tuple[bytes, ...]

    def hash(self) -> bytes:
        return hash_of(b"".join(self.entries))

    def needs(self) -> Iterable[bytes]:
        return self.entries

    def effort(self) -> float:
        return 200 + 2 * len(self.entries)

    def run(self, bench: Bench) -> None:
        entries = list(map(bench.load, self.entries))
        with tempfile.TemporaryDirectory(dir=bench.scratch) as work:
            index_shard(self.name, entries, self.with_runtime, Path(work), bench.write, bench.tick)
