"""The jobs for the papers themselves. Those for lists are in `listings`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from reviewdigest import urls
from reviewdigest.library.related import Relation
from reviewdigest.model import Text
from reviewdigest.model.paper import Paper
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


def withdrawal_jobs(withdrawn: Iterable[tuple[Paper, Text]]) -> Iterator[PageJob]:
    """The editor's notice, at every address that the paper had."""
    for paper, notice in withdrawn:
        addresses = [*((review.paper_version, review.tag) for review in paper.reviews), *paper.shared_tags]
        for path in (urls.paper(paper.id), *(urls.review(paper.id, *address) for address in addresses)):
            yield PageJob(path, "withdrawn.html", {"paper_id": paper.id, "notice": notice})
