"""What the exports hold of one paper, as plain text."""

from collections.abc import Iterator

from reviewdigest.library.scales import number
from reviewdigest.model.dates import timestamp
from reviewdigest.model.review import Score
from reviewdigest.site.exports.tables import Row, Rows
from reviewdigest.site.pages.review_view import ReviewView
from reviewdigest.site.pages.view import PaperView


def rows_of(paper: PaperView, revision: str) -> Rows:
    rows = Rows(_paper_row(paper) | {"revision": revision}, [], [], [])
    for review in paper.published:
        own = _review_row(review, paper)
        rows.reviews.append(own)
        rows.scores.extend(own | _score_cells(score) for score in review.head.scores)
        if review.is_current:
            rows.points.extend(_point_rows(review, paper, own))
    return rows


def _paper_row(paper: PaperView) -> Row:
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


def _review_row(review: ReviewView, paper: PaperView) -> Row:
    head, fields = review.head, review.body.fields
    says = {judgement.anchor: judgement.says for judgement in review.judgements}
    return {
        "paper_id": paper.id,
        "reviewer": head.reviewer.name,
        "reviewer_kind": head.reviewer.kind,
        "current": review.is_current,
        "decision": paper.details.decision,
        "paper_version": head.paper_version,
        "verdict": review.badge.label if head.verdict else "",
        "confidence": head.confidence,
        "scores": {score.name: score.figure for score in fields["scores"]},
        "falsifier": paper.writer.plain_prose(fields["falsifier"]),
        "outcome": review.outcome.result if review.outcome else "",
        "created_at": head.created and timestamp(head.created),
        "licence": review.licence.name if review.licence else "",
        "url": paper.absolute(review.permanent_path) or review.permanent_path,
        "title": paper.plain_title,
        "finding": paper.writer.plain_prose(head.finding),
        "referee": says.get("referee"),
        "skeptic": says.get("skeptic"),
        "desk_editor": says.get("desk-editor"),
    }


def _point_rows(review: ReviewView, paper: PaperView, own_row: Row) -> Iterator[Row]:
    """`own_row` is the review's. A point that the editor has removed has no row, and the others keep their numbers."""
    url, score = own_row["url"], review.score
    shared = own_row | {"score": _score_cells(score)["value"] if score else None}
    for point in review.body.points:
        if not point.is_removed:
            yield shared | {
                "kind": point.kind,
                "number": point.number,
                "text": paper.writer.plain_prose(point.body or point.place),
                "url": f"{url}#{point.anchor}",
                "answer_url": point.answer and f"{url}#{point.answer}",
            }


def _score_cells(score: Score) -> Row:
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
