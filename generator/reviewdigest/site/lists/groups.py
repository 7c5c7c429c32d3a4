"""What lists are made of: papers in order, groups of them, their mix of verdicts, and pages."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from reviewdigest import urls
from reviewdigest.model.dates import UNDATED
from reviewdigest.model.paper import Paper, Term
from reviewdigest.project.settings import Settings
from reviewdigest.project.verdicts import Verdict, built_in
from reviewdigest.site.jobs import ListEntry
from reviewdigest.translatable import translatable

T = TypeVar("T")

_UNVERDICTED = built_in("unverdicted")
SCORES_ONLY = Verdict(
    "scores-only",
    translatable("Scores only"),
    translatable("The reviews of these papers give scores and no verdict, and no decision is known."),
    symbol="#",
    aliases=(_UNVERDICTED.slug,),
)


class Share(NamedTuple):
    verdict: Verdict
    papers: int


class Group(NamedTuple):
    term: Term
    entries: list[ListEntry]  # newest first
    mix: tuple[Share, ...]

    @property
    def papers(self) -> list[Paper]:
        return [entry.paper for entry in self.entries]


class Tally(NamedTuple):
    """A group as an index shows it."""

    slug: str
    label: str
    papers: int
    mix: tuple[Share, ...]


class Pager(NamedTuple):
    first: str  # the path of the first page
    number: int
    pages: int
    items: int

    @property
    def path(self) -> str:
        return urls.numbered(self.first, self.number)


def recency(paper: Paper) -> tuple[object, ...]:
    return paper.created or UNDATED, str(paper.id)


def newest_first(entries: Iterable[ListEntry]) -> list[ListEntry]:
    return sorted(entries, key=lambda entry: recency(entry.paper), reverse=True)


def listed_under(paper: Paper, settings: Settings) -> list[Verdict]:
    """A paper's verdicts, from settings that have not been translated.

    A paper with scores alone has a list of its own, unless the editor has found another word for "Unverdicted".
    """
    verdicts = list(map(settings.verdict, paper.verdicts))
    if verdicts[0].label != _UNVERDICTED.label or paper.details.decision:
        return verdicts
    reviews = paper.current
    if any(review.scores for review in reviews) and not any(review.verdict for review in reviews):
        return [SCORES_ONLY]
    return verdicts


def mix(papers: Iterable[Paper], settings: Settings) -> tuple[Share, ...]:
    """How many papers each verdict has. A paper with two verdicts counts under each."""
    return mix_of([verdict for paper in papers for verdict in listed_under(paper, settings)], settings)


def mix_of(verdicts: Sequence[Verdict], settings: Settings) -> tuple[Share, ...]:
    """In the order of the settings, and then of the alphabet."""
    if len(verdicts) == 1:  # as most keywords have
        return (Share(verdicts[0], 1),)
    counts = Counter(verdict.slug for verdict in verdicts)
    by_slug = {verdict.slug: verdict for verdict in sorted(set(verdicts))}
    order = dict.fromkeys([*settings.verdicts, *by_slug])
    return tuple(Share(by_slug[slug], counts[slug]) for slug in order if slug in counts)


def tally(group: Group) -> Tally:
    return Tally(group.term.slug, group.term.label, len(group.entries), group.mix)


def most_used(groups: Iterable[Group], most: int) -> list[Tally]:
    return list(map(tally, heapq.nlargest(most, groups, key=lambda group: len(group.entries))))


def paginated(first: str, items: Sequence[T], size: int) -> Iterator[tuple[Pager, Sequence[T]]]:
    """An empty list still has one page."""
    pages = max(1, -(-len(items) // size))
    for number in range(1, pages + 1):
        yield Pager(first, number, pages, len(items)), items[(number - 1) * size : number * size]
