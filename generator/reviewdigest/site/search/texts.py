"""Which of a paper's texts are searched, and where on the site each of them stands."""

from collections.abc import Iterable, Iterator, Sequence

from markupsafe import escape

from reviewdigest.model.paper import Term
from reviewdigest.model.review import AnyBlock, Citations, Passage, Points, Section
from reviewdigest.project.verdicts import Verdict
from reviewdigest.site.lists.groups import listed_under
from reviewdigest.site.pages.review_view import ReviewView
from reviewdigest.site.pages.threads import Post
from reviewdigest.site.pages.view import PaperView
from reviewdigest.site.search.entry import Catalogued, Option, Part, Plain, Searchable
from reviewdigest.site.writer import Written

# The blocks that every scope searches, wherever they stand.
_IN_BRIEF = ("one_line_summary", "lead", "major_comments", "falsifier", "proposed_test")


def searchable(paper: PaperView) -> Searchable:
    writer, current = paper.writer, [*paper.current, *paper.meta_reviews]
    parts = [part for review in current for part in _of_review(review, paper)]
    if paper.settings.search_scope != "brief":
        if abstract := paper.details.abstract:
            caption = paper.language.gettext("The authors’ abstract")
            parts.append(_part(paper, [abstract], caption, f"{paper.path}#abstract"))
        for review in current:
            parts += _replies(paper, review.body.posts, review.path)
        parts += _replies(paper, paper.discussion, paper.path)
    versioned_id = paper.lead.label.removeprefix("arXiv:") if paper.paper.id.scheme == "arxiv" else paper.id
    title = paper.title if paper.plain_title != paper.plain_headline else None
    findings = _plain(paper, [one.text for review in _on_the_card(paper) for one in review.statements])
    return Searchable(
        catalogued=_catalogued(paper),
        leading=Plain([versioned_id, paper.plain_headline, *paper.plain_keywords], writer.formulas(paper.headline)),
        authors=list(map(writer.plain, paper.names)),
        opening=Plain([writer.plain(title), *findings.texts], [*writer.formulas(title), *findings.formulas]),
        parts=[part for part in parts if part.plain.texts],
    )


def _of_review(review: ReviewView, paper: PaperView) -> Iterator[Part]:
    name = _called(paper, review.name, review.is_machine and bool(review.head.reviewer.name))
    headline = review.head.headline if review.head.headline is not paper.claim else None
    yield _part(paper, [headline, review.body.fields["subtitle"]], name, review.path)
    if review not in _on_the_card(paper):
        for statement in review.statements:
            yield _part(paper, [statement.text], name, f"{review.path}#{statement.name}")
    for section in review.body.sections:
        heading = paper.wording.heading(section)
        caption = paper.language.gettext("%(reviewer)s, under “%(section)s”", reviewer=name, section=heading)
        others: list[Written] = []
        for block in section.blocks:
            is_searched, points = _is_searched(block, section, review, paper), review.body.parts(block)
            if is_searched and not points:
                others += _texts(block)
            for point in points:
                if point.is_objection or (is_searched and point.kind):
                    part = _part(
                        paper, [point.place, point.quote, point.body], caption, f"{review.path}#{point.anchor}"
                    )
                    is_reviewers = point.is_objection and review not in paper.meta_reviews
                    yield part._replace(objector=_filter_value(review)) if is_reviewers else part
                elif is_searched:
                    others.append(point.body)
        yield _part(paper, others, caption, f"{review.path}#{section.anchor}")


def _on_the_card(paper: PaperView) -> list[ReviewView]:
    return paper.on_a_card if paper.is_panel else [paper.lead]


def _is_searched(block: AnyBlock, section: Section, review: ReviewView, paper: PaperView) -> bool:
    """Objections always are."""
    scope = paper.settings.search_scope
    if scope == "all" or block.name in _IN_BRIEF:
        return True
    if section.place == "fold":
        return False
    if scope == "standard" or section.key == "summary":
        return True
    return bool(review.excerpt and review.excerpt.anchor == section.anchor)


def _texts(block: AnyBlock) -> Sequence[Written]:
    if isinstance(block, Citations):
        return [text for citation in block.items for text in (citation.marker, citation.title, citation.why)]
    return [block.text] if isinstance(block, Passage) else block.items if isinstance(block, Points) else []


def _replies(paper: PaperView, posts: Iterable[Post], path: str) -> Iterator[Part]:
    gettext = paper.language.gettext
    for post in posts:
        author = _called(paper, *paper.signed(post.reply))
        caption = gettext("Reply from %(author)s", author=author) if post.reply.author else gettext("Unsigned reply")
        yield _part(paper, [post.reply.title, post.reply.text], caption, f"{path}#{post.anchor}")


def _called(paper: PaperView, name: str, is_machine: bool) -> str:
    return paper.language.gettext("%(name)s (a model)", name=name) if is_machine else name


def _part(paper: PaperView, texts: Sequence[Written], caption: str, address: str) -> Part:
    return Part(_plain(paper, texts), paper.language.marked(str(escape(caption))), address)


def _plain(paper: PaperView, texts: Sequence[Written]) -> Plain:
    writer, present = paper.writer, list(filter(None, texts))
    return Plain(list(map(writer.plain_prose, present)), [tex for text in present for tex in writer.formulas(text)])


def _catalogued(paper: PaperView) -> Catalogued:
    heads, spread = [review.head for review in paper.current], paper.paper.spread
    word, verdicts = (
        paper.wording.word,
        list(map(paper.wording.shown, listed_under(paper.paper, paper.in_english.settings))),
    )
    risks = [head.facts.get("correctness_risk", "") for head in heads]
    labels = {
        "verdict": _with_aliases(verdicts),
        "confidence": {head.confidence.lower(): word(head.confidence) for head in heads},
        "risk": {risk.lower(): word(risk) for risk in risks},
        "keyword": dict(zip([term.slug for term in paper.paper.keywords], paper.plain_keywords, strict=True)),
        "reviewer": {_filter_value(review): review.name for review in paper.current},
        "topic": _with_aliases(paper.topics),
    }
    return Catalogued(
        id=paper.id,
        created=int(paper.created.timestamp()) if paper.created else None,
        gap=spread.gap if spread else None,
        level=spread.level if spread else None,
        facets={
            facet: [Option(value, paper.language.unmarked(label)) for value, label in of_facet.items() if value]
            for facet, of_facet in labels.items()
        },
    )


def _filter_value(review: ReviewView) -> str:
    """A model is the same in any letter case, but Reviewer_qUnt and Reviewer_QUNt are two people."""
    name = review.head.reviewer.name
    return name.lower() if review.is_machine else name


def _with_aliases(terms: Sequence[Term | Verdict]) -> dict[str, str]:
    """An alias works in an address. It has no label, so it is not offered."""
    return {alias: "" for term in terms for alias in term.aliases} | {term.slug: term.label for term in terms}
