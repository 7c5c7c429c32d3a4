"""The jobs for the papers themselves. Those for lists are in `listings`."""

from collections.abc import Iterator, Mapping, Sequence

from reviewdigest import urls
from reviewdigest.library.grouping import Library
from reviewdigest.library.related import Relation
from reviewdigest.model import Text
from reviewdigest.model.paper import Note, Paper
from reviewdigest.site.jobs import Card, Neighbour, PageJob, PaperJob


def paper_jobs(
    papers: Sequence[Paper], cards: Sequence[Card], relations: Mapping[str, Sequence[Relation]]
) -> list[PaperJob]:
    ids = [str(paper.id) for paper in papers]
    card_of = dict(zip(ids, cards, strict=True))
    return [
        PaperJob(paper, tuple(Neighbour(one.paper, card_of[one.paper], one.terms) for one in relations.get(name, ())))
        for name, paper in zip(ids, papers, strict=True)
    ]


def withdrawal_jobs(library: Library) -> Iterator[PageJob]:
    """The editor's notice, at every address that a withdrawn paper or review had."""
    for paper, notice in library.withdrawn:
        addresses = [*((review.paper_version, review.tag) for review in paper.reviews), *paper.shared_tags]
        # Where each review was withdrawn singly, no other page is left for the notes on the paper.
        yield _notice(urls.paper(paper.id), paper, notice, () if paper.reviews else paper.notes)
        for address in addresses:
            yield _notice(urls.review(paper.id, *address), paper, notice)
        yield from _single_notices(paper, is_listed=False)
    for paper in library.papers:
        yield from _single_notices(paper, is_listed=True)


def _single_notices(paper: Paper, is_listed: bool) -> Iterator[PageJob]:
    for one in paper.withdrawals:
        notes = [note for note in paper.notes if one.tag in note.tags]
        yield _notice(urls.review(paper.id, one.paper_version, one.tag), paper, one.notice, notes, is_listed)


def _notice(path: str, paper: Paper, notice: Text, notes: Sequence[Note] = (), is_listed: bool = False) -> PageJob:
    context = {"paper_id": paper.id, "notice": notice, "notes": notes, "has_other_reviews": is_listed}
    return PageJob(path, "withdrawn.html", context)
