"""What the exports and the search index hold of one paper, as plain text."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import msgpack

from reviewdigest.hashes import hash_of
from reviewdigest.model import Text
from reviewdigest.model.text import contents
from reviewdigest.site import wording
from reviewdigest.site.pages.review import ReviewPage
from reviewdigest.site.pages.view import PaperView
from reviewdigest.site.search.entry import Option, Panellist, Searchable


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
        "created_at": paper.created and wording.timestamp(paper.created),
        "url": paper.url or paper.path,
        "paper_id": paper.id,
        "reviewers": [review.head.reviewer.name or None for review in paper.current],
        "verdicts": [review.badge.label if review.head.verdict else None for review in paper.current],
        "venue": paper.details.venue,
        "decision": paper.details.decision,
        "revision": _revision(paper),
    }


def review_row(page: ReviewPage) -> dict[str, Any]:
    view, head = page.view, page.view.head
    return {
        "paper_id": page.paper.id,
        "paper_version": head.paper_version,
        "reviewer": head.reviewer.name,
        "reviewer_kind": head.reviewer.kind,
        "verdict": view.badge.label if head.verdict else "",
        "confidence": head.confidence,
        "scores": {score.name: score.figure for score in page.flat.scores},
        "falsifier": page.paper.writer.plain_prose(page.flat.falsifier),
        "outcome": view.outcome.result if view.outcome else "",
        "current": view.is_current,
        "created_at": head.created and wording.timestamp(head.created),
        "licence": head.credit.licence if head.credit else "",
        "url": page.paper.absolute(view.permanent_path) or view.permanent_path,
    }


def searchable(paper: PaperView, current: Sequence[ReviewPage]) -> Searchable:
    writer, heads = paper.writer, [review.head for review in paper.current]
    body = [text for page in current for text in _searched(page) if text and text is not paper.claim]
    leading = [paper.headline, paper.title, *(head.finding for head in heads)]
    risks = [review.filed.gist.facts.get("correctness_risk", "") for review in paper.current]
    verdicts = map(paper.settings.verdict, paper.paper.verdicts)
    panel = paper.current if paper.is_panel else ()
    return Searchable(
        id=paper.id,
        versioned_id=paper.lead.label.removeprefix("arXiv:") if paper.paper.id.scheme == "arxiv" else paper.id,
        label=paper.label,
        stem=paper.paper.id.stem,
        headline=paper.plain_headline,
        is_claim=bool(paper.claim),
        finding="" if panel else paper.plain_finding,
        panel=[Panellist(one.name, one.badge, writer.plain_prose(one.head.finding)) for one in panel],
        title=paper.plain_title,
        authors=list(map(writer.plain, paper.names)),
        body=list(map(writer.plain_prose, body)),
        formulas=[tex for text in (*leading, *body) if text for tex in writer.formulas(text)],
        created=paper.created,
        badges=paper.badges,
        marks=paper.marks,
        facets={
            "verdict": [Option(verdict.slug, verdict.label) for verdict in verdicts],
            "confidence": _options([head.confidence for head in heads]),
            "risk": _options(risks),
            "keyword": list(map(Option, [term.slug for term in paper.paper.keywords], paper.plain_keywords)),
            "reviewer": _options([head.reviewer.name for head in heads]),
            "topic": [Option(topic.slug, topic.label) for topic in paper.topics],
        },
    )


def _searched(page: ReviewPage) -> Iterator[Text | None]:
    flat = page.flat
    yield from (page.view.head.headline, flat.subtitle, flat.one_line_summary, flat.lead)
    yield from (text for comment in flat.major_comments for text in (comment.place, comment.body))
    yield from (flat.falsifier, flat.proposed_test)
    if not page.view.head.is_five_role:
        yield flat.summary
        if (brief := page.brief) and brief.anchor not in ("major-comments", "summary"):
            yield from brief.texts


def _options(labels: Sequence[str]) -> list[Option]:
    return list({label.lower(): Option(label.lower(), label) for label in labels if label}.values())


def _revision(view: PaperView) -> str:
    """Changes with the paper's own published content, and with nothing else on the site."""
    paper = view.paper
    reviews = [(filed.content, filed.answers, filed.outcome) for filed in (*paper.reviews, *paper.forums)]
    keywords = tuple(keyword.label for keyword in paper.keywords)
    own = contents((tuple(reviews), paper.details, keywords, paper.note, paper.note_date))
    return hash_of(msgpack.encode(own)).hex()[:12]
