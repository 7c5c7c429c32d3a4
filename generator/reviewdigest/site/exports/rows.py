"""What the exports hold of one paper, as plain text."""

from typing import Any

from reviewdigest.library.scales import number
from reviewdigest.model.dates import timestamp
from reviewdigest.model.review import Score
from reviewdigest.site.pages.review import ReviewPage
from reviewdigest.site.pages.view import PaperView


def paper_row(paper: PaperView) -> dict[str, Any]:
    head, confidences = paper.lead.head, dict.fromkeys(review.head.confidence for review in paper.current)
    return {
        "arxiv_id": paper.id if head.paper.scheme == "arxiv" else "",
        "paper_version": head.paper_version,
        "verdict": paper.verdict_line if paper.is_panel or paper.decision or head.verdict else "Unverdicted",
        "confidence": head.confidence if len(confidences) == 1 else "",
        "headline": paper.plain_headline,
        "finding": paper.plain_finding,
        "title": paper.plain_title,
        "authors": paper.writer.plain(paper.authors()),
        "keywords": paper.plain_keywords,
        "created_at": paper.created and timestamp(paper.created),
        "url": paper.url or paper.path,
        "paper_id": paper.id,
        "reviewers": [review.head.reviewer.name or None for review in paper.current],
        "verdicts": [review.badge.label if review.head.verdict else None for review in paper.current],
        "venue": paper.details.venue,
        "decision": paper.details.decision,
        "verdict_slugs": [review.badge.slug if review.head.verdict else None for review in paper.current],
    }


def review_row(page: ReviewPage) -> dict[str, Any]:
    """With the rows of its scores, as `score_rows`."""
    view, head = page.view, page.view.head
    says = {judgement.anchor: judgement.says for judgement in view.judgements}
    shared = {
        "paper_id": page.paper.id,
        "reviewer": head.reviewer.name,
        "reviewer_kind": head.reviewer.kind,
        "current": view.is_current,
        "decision": page.paper.details.decision,
    }
    return {
        **shared,
        "paper_version": head.paper_version,
        "verdict": view.badge.label if head.verdict else "",
        "confidence": head.confidence,
        "scores": {score.name: score.figure for score in page.flat.scores},
        "falsifier": page.paper.writer.plain_prose(page.flat.falsifier),
        "outcome": view.outcome.result if view.outcome else "",
        "created_at": head.created and timestamp(head.created),
        "licence": head.credit.licence if head.credit else "",
        "url": page.paper.absolute(view.permanent_path) or view.permanent_path,
        "title": page.paper.plain_title,
        "finding": page.paper.writer.plain_prose(head.finding),
        "referee": says.get("referee"),
        "skeptic": says.get("skeptic"),
        "desk_editor": says.get("desk-editor"),
        "score_rows": [shared | _score_cells(score) for score in head.scores],
    }


def _score_cells(score: Score) -> dict[str, Any]:
    stated = score.scale.high if score.scale and not score.scale.is_observed else None
    return {
        "score": score.name,
        "value": _as_number(score.value) if score.value else score.label,
        "of": _as_number(score.of) if score.of else stated,
        "main": score.is_main,
    }


def _as_number(written: str) -> float | str:
    """Words stay words."""
    value = number(written)
    return written if value is None else value
