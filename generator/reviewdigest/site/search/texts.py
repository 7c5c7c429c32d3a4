"""What the search index holds of one paper, as plain text."""

from collections.abc import Iterator, Sequence

from reviewdigest.model import Text
from reviewdigest.site.pages.review import ReviewPage
from reviewdigest.site.pages.threads import Post
from reviewdigest.site.pages.view import PaperView
from reviewdigest.site.search.entry import Option, Panellist, Searchable


def searchable(paper: PaperView, current: Sequence[ReviewPage], discussion: Sequence[Post]) -> Searchable:
    writer, heads = paper.writer, [review.head for review in paper.current]
    body = [text for page in current for text in _searched(page) if text and text is not paper.claim]
    leading = [paper.headline, paper.title, *(head.finding for head in heads)]
    risks = [review.head.facts.get("correctness_risk", "") for review in paper.current]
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
    if not any(section.place == "fold" for section in page.sections):
        yield flat.summary
        if (brief := page.brief) and brief.anchor not in ("major-comments", "summary"):
            yield from brief.texts


def _options(labels: Sequence[str]) -> list[Option]:
    return list({label.lower(): Option(label.lower(), label) for label in labels if label}.values())
