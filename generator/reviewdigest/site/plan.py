"""The jobs for the papers themselves. Those for lists are in `listings`."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from reviewdigest import urls
from reviewdigest.library.grouping import Library
from reviewdigest.library.subjects.related import Relation
from reviewdigest.model.paper import Note, Paper, Withdrawal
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
    """A notice at every address that a paper or a review had, where its text is no longer shown."""
    for paper, notice in library.withdrawn:
        whole = Withdrawal(None, "", paper.created, notice, paper.withdrawn_on)
        if paper.reviews:
            yield _notice(urls.paper(paper.id), paper, whole)
        else:
            # Each review has gone singly, so no other page is left for the notes on the paper.
            whole = whole if notice else paper.withdrawals[0]
            latest = next((one for one in paper.withdrawals if one.notice == notice and one.cause != "replaced"), whole)
            yield _notice(urls.paper(paper.id), paper, latest, paper.notes)
        for review in paper.reviews:
            own = replace(whole, created=review.created)
            yield _notice(urls.review(paper.id, review.paper_version, review.tag), paper, own)
        for address in paper.shared_tags:
            yield _notice(urls.review(paper.id, *address), paper, whole)
        yield from _single_notices(paper, is_listed=False)
    for paper in library.papers:
        yield from _single_notices(paper, is_listed=True)


def _single_notices(paper: Paper, is_listed: bool) -> Iterator[PageJob]:
    for one in paper.withdrawals:
        notes = [note for note in paper.notes if one.tag in note.tags]
        yield _notice(urls.review(paper.id, one.paper_version, one.tag), paper, one, notes, is_listed)


def _notice(path: str, paper: Paper, gone: Withdrawal, notes: Sequence[Note] = (), is_listed: bool = False) -> PageJob:
    context = {"paper_id": paper.id, "paper_title": paper.details.title, "gone": gone}
    return PageJob(path, "withdrawn.html", context | {"notes": notes, "has_other_reviews": is_listed})
