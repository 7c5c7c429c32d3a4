"""What lists are made of: papers in order, groups of them, their mix of verdicts, and pages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from reviewdigest.model.dates import UNDATED
from reviewdigest.model.paper import Paper, Term
from reviewdigest.project.settings import Settings
from reviewdigest.project.verdicts import Verdict
from reviewdigest.site.jobs import ListEntry
from reviewdigest.slugs import verdict_slug

T = TypeVar("T")


class Group(NamedTuple):
    term: Term
    entries: list[ListEntry]

    @property
    def papers(self) -> list[Paper]:
        return [entry.paper for entry in self.entries]


class Share(NamedTuple):
    verdict: Verdict
    papers: int


class Tally(NamedTuple):
    """A group as an index shows it."""

    slug: str
    label: str
    papers: int
    mix: tuple[Share, ...] = ()


class Pager(NamedTuple):
    first: str  # the path of the first page
    number: int
    pages: int
    items: int


def recency(paper: Paper) -> tuple[object, ...]:
    return paper.created or UNDATED, str(paper.id)


def newest_first(entries: Iterable[ListEntry]) -> list[ListEntry]:
    return sorted(entries, key=lambda entry: recency(entry.paper), reverse=True)


def mix(papers: Iterable[Paper], settings: Settings) -> tuple[Share, ...]:
    """In the order of the settings. A paper with two verdicts counts under each."""
    counts: Counter[str] = Counter()
    spelled = {}
    for written, count in sorted(Counter(written for paper in papers for written in paper.verdicts).items()):
        counts[verdict_slug(written)] += count
        spelled[verdict_slug(written)] = written
    order = [*(name for name in settings.verdicts if name in counts), *sorted(counts.keys() - settings.verdicts.keys())]
    return tuple(Share(settings.verdict(spelled[name]), counts[name]) for name in order)


def tally(group: Group, settings: Settings | None = None) -> Tally:
    """With its mix, if `settings` are given."""
    return Tally(group.term.slug, group.term.label, len(group.entries), mix(group.papers, settings) if settings else ())


def paginated(first: str, items: Sequence[T], size: int) -> Iterator[tuple[Pager, Sequence[T]]]:
    """An empty list still has one page."""
    pages = max(1, -(-len(items) // size))
    for number in range(1, pages + 1):
        yield Pager(first, number, pages, len(items)), items[(number - 1) * size : number * size]
