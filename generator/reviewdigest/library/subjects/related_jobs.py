"""The jobs that find each paper's terms, and from those its related papers."""

from collections.abc import Iterable

from reviewdigest.engine.engine import Engine
from reviewdigest.engine.jobs import Bench, Job
from reviewdigest.identifiers import PaperId
from reviewdigest.library.grouping import Library
from reviewdigest.library.subjects.related import Relation, related
from reviewdigest.library.subjects.terms import terms_of
from reviewdigest.model.paper import Paper
from reviewdigest.project.settings import Settings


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

    terms: tuple[tuple[str, tuple[str, ...]], ...]  # of each paper's records, after its id

    def run(self, bench: Bench) -> dict[str, tuple[Relation, ...]]:
        return related(self.terms, bench.tick)


def related_job(library: Library, settings: Settings, engine: Engine) -> RelatedJob:
    """From the terms of each paper's current reviews, and of its title and abstract where those are known."""
    papers = [paper for paper in library.papers if not paper.is_draft] if settings.shows("related") else []
    jobs = _terms_jobs(papers)
    own_terms = dict(zip(jobs, engine.run(list(jobs.values()), "Abstracts"), strict=True))
    terms = []
    for paper in papers:
        of_reviews = [library.records[review.content].terms for review in paper.current]
        terms.append((str(paper.id), tuple(filter(None, [*of_reviews, own_terms.get(paper.id)]))))
    return RelatedJob(tuple(terms))


def _terms_jobs(papers: Iterable[Paper]) -> dict[PaperId, TermsJob]:
    jobs = {}
    for paper in papers:
        details = paper.details
        if texts := tuple(text.source for text in (details.title, details.abstract) if text):
            jobs[paper.id] = TermsJob(texts, tuple(keyword.source for keyword in details.keywords))
    return jobs
