"""What kinds of thing a site holds. There is no count here, so that adding a review changes few pages."""

from typing import NamedTuple

from reviewdigest.library.grouping import Library
from reviewdigest.project.settings import Settings


class Contents(NamedTuple):
    all_by_models: bool
    any_by_models: bool
    is_conference: bool  # most papers have a venue's decision
    is_scored: bool  # most papers are a venue's, with scores on a scale and no verdict
    has_roles: bool  # some review is written in roles, with their judgements and figures
    has_arxiv: bool
    has_claims: bool
    has_scores: bool
    has_verdicts: bool
    has_splits: bool
    has_falsifiers: bool
    has_keywords: bool
    has_topics: bool
    has_several_topics: bool
    has_several_reviewers: bool
    has_issues: bool
    has_drafts: bool

    @property
    def is_venue(self) -> bool:
        """Such a site is read as a whole, and is not followed by the week."""
        return self.is_conference or self.is_scored


def contents_of(library: Library, settings: Settings) -> Contents:
    papers = library.papers
    heads = [review for paper in papers for review in paper.reviews]
    kinds, topics = {head.reviewer.kind for head in heads}, {topic.slug for paper in papers for topic in paper.topics}
    unjudged = [paper for paper in papers if paper.verdicts == ("unverdicted",)]
    return Contents(
        all_by_models=kinds == {"model"},
        any_by_models="model" in kinds,
        is_conference=2 * sum(bool(paper.details.decision) for paper in papers) > len(papers),
        is_scored=2 * sum(bool(paper.spread and paper.details.venue) for paper in unjudged) > len(papers),
        has_roles=any(head.facts for head in heads),
        has_arxiv=any(paper.id.scheme == "arxiv" for paper in papers),
        has_claims=any(head.headline for head in heads),
        has_scores=any(head.scores for head in heads),
        has_verdicts=len(unjudged) < len(papers),
        has_splits=any(paper.is_split for paper in papers),
        has_falsifiers=any(head.has_falsifier and (head.standing == "current" or head.outcome) for head in heads),
        has_keywords=any(term.has_page for paper in papers for term in paper.keywords),
        has_topics=bool(topics),
        has_several_topics=len(topics) > 1,
        has_several_reviewers=len({head.reviewer.name for head in heads if head.role == "review"}) > 1,
        has_issues=settings.issues and (any(head.created for head in heads) or bool(library.withdrawn_dates)),
        has_drafts=any(head.is_draft for head in heads),
    )
