"""The jobs that render. Each hands itself to the tools of its bench, which know how to render it."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Protocol

from reviewdigest.engine.jobs import Bench, Job
from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Value
from reviewdigest.problems import Problem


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
    search_size: int
    rows: tuple[bytes, ...]  # its lines in each of `tables.PATHS`


class ListEntry(NamedTuple):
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


class Renders(Protocol):
    def card(self, paper: Paper) -> Callable[[], Card]: ...

    def paper(self, job: PaperJob, bench: Bench) -> Callable[[], Rendered]: ...

    def page(self, job: PageJob, bench: Bench) -> Callable[[], tuple[Problem, ...]]: ...


def _renderer(bench: Bench) -> Renders:
    renderer: Renders = bench.tools
    return renderer
