"""What the search index holds of one paper: a small page of plain text, and the facts that filters need."""

from html import escape

import orjson

from reviewdigest.site import wording
from reviewdigest.site.view import ReviewView

# static/search/cards.js cuts a result's text at this sign, and expects the parts in this order.
_BETWEEN_PARTS = "¦"


def search_entry(view: ReviewView) -> bytes:
    review, writer = view.review, view.writer
    comments = [f"{writer.plain(item.place)} {writer.plain_prose(item.body)}" for item in review.major_comments]
    body = [writer.plain_prose(review.one_line_summary), *comments, writer.plain_prose(review.falsifier)]
    # Scores from different shards do not compare well, so the page first ranks matches among these leading words.
    leading = [(10, review.arxiv_id), (10, view.plain_claim), (10, ", ".join(view.plain_keywords))]
    weighted = [
        *leading,
        (2, view.plain_finding),
        (5, view.plain_title),
        (3, view.plain_authors),
        (1, " ".join(body)),
        (1, view.versioned_id),
    ]
    lead = sum(len(_indexable(text).split()) + 1 for _, text in leading)
    parts = (f'<span data-pagefind-weight="{weight}">{_indexable(text)}</span>' for weight, text in weighted)
    page = f'<html lang="en"><body><p>{f" {_BETWEEN_PARTS} ".join(parts)}</p></body></html>'
    facets = {
        "verdict": [(view.verdict.slug, view.verdict.label, view.verdict.symbol)],
        "confidence": [(review.confidence.lower(), review.confidence)] if review.confidence else [],
        "risk": [(review.correctness_risk.lower(), review.correctness_risk)] if review.correctness_risk else [],
        "keyword": [(keyword.slug, label) for keyword, label in zip(view.keywords, view.plain_keywords, strict=True)],
    }
    created = wording.timestamp(review.created) if review.created else None
    return orjson.dumps({"id": review.arxiv_id, "page": page, "lead": lead, "created": created, "facets": facets})


def _indexable(text: str) -> str:
    # Pagefind gives a zero-width space, and names that start with three underscores, meanings of its own.
    return escape(text.replace(_BETWEEN_PARTS, "|").replace("\u200b", "").replace("___", "__ _"), False)
