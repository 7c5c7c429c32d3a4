"""The pages that lead into the lists: the indexes by verdict, keyword, topic and month, and what opens each list."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from reviewdigest import urls
from reviewdigest.model.paper import Term
from reviewdigest.project.settings import Settings
from reviewdigest.project.verdicts import Verdict
from reviewdigest.site.jobs import Card, PageJob
from reviewdigest.site.lists.groups import Group, Tally, mix, most_used, paginated, tally

UNDATED_MONTH = "undated"
_NEWEST_PAPERS = 3
_TOPICS_COMPARED = 6
_COMMONEST_KEYWORDS = 6
_MOST_USED = 24
_KEYWORDS_PER_PAGE = 400

Groups = Mapping[str, list[Group]]  # by the names in LISTINGS


class VerdictPart(NamedTuple):
    """What the index shows under one verdict."""

    verdict: Verdict
    papers: int
    judges: list[str]
    keywords: list[tuple[Term, int]]
    first_card: int  # its place among the page's cards
    cards: int


def verdict_index(groups: Groups, settings: Settings) -> Iterator[PageJob]:
    by_slug = {group.term.slug: group for group in groups["verdicts"]}
    papers = {entry.paper.id: entry.paper for group in by_slug.values() for entry in group.entries}
    parts = []
    cards: list[Card] = []
    for verdict, count in mix(papers.values(), settings):
        group, first = by_slug[verdict.slug], len(cards)
        cards += [entry.card for entry in group.entries[:_NEWEST_PAPERS]]
        keywords = _commonest_keywords(group)[:_COMMONEST_KEYWORDS]
        parts.append(VerdictPart(verdict, count, _judges(group), keywords, first, len(cards) - first))
    topics = [topic for topic in most_used(groups["topics"], _TOPICS_COMPARED) if topic.papers < len(papers)]
    unused = [verdict for slug, verdict in settings.verdicts.items() if slug not in by_slug]
    context = {"total": len(papers), "topics": topics, "verdicts": parts, "unused": unused}
    yield PageJob(urls.VERDICTS, "verdicts.html", context, tuple(cards))


def about_a_verdict(group: Group) -> dict[str, Any]:
    verdict = next(share.verdict for share in group.mix if share.verdict.slug == group.term.slug)
    return {"listed": verdict._replace(label=group.term.label), "judges": _judges(group)}


def _judges(group: Group) -> list[str]:
    """Whose verdicts these papers are listed under."""
    return sorted({"venue" if paper.details.decision else "reviews" for paper in group.papers})


def keyword_index(groups: Groups, settings: Settings) -> Iterator[PageJob]:
    """The most used keywords, and then the others. A long index has those on a page for each letter."""
    if not settings.shows("keywords"):
        return
    keywords = groups["keywords"]
    leading = [keyword for keyword in most_used(keywords, _MOST_USED) if keyword.papers > 1]
    letters, others = {}, []
    if len(keywords) > _KEYWORDS_PER_PAGE:
        letters = _by_letter(keywords)
    else:
        others = [keyword for keyword in map(tally, keywords) if keyword not in leading]
    counts = [(letter, len(own)) for letter, own in letters.items()]
    context = {"total": len(keywords), "most_used": leading, "letters": counts, "others": others}
    yield PageJob(urls.KEYWORDS, "keywords.html", context)
    for letter, own in letters.items():
        for pager, part in paginated(urls.keyword_letter(letter), own, _KEYWORDS_PER_PAGE):
            context = {"letter": letter, "letters": list(letters), "keywords": part, "pager": pager}
            yield PageJob(pager.path, "keyword_letter.html", context)


def _by_letter(keywords: Iterable[Group]) -> dict[str, list[Tally]]:
    letters: dict[str, list[Tally]] = {}
    others = []
    for group in keywords:
        slug = group.term.slug
        if slug[0].isalpha() and not slug.startswith("x--"):
            letters.setdefault(slug[0], []).append(tally(group))
        else:
            others.append(tally(group))
    if others:
        letters["other"] = others
    return letters


def about_a_keyword(group: Group) -> dict[str, Any]:
    """Its verdicts, and the keywords that several of its papers share.

    Both come from its own papers alone, so a new paper changes only the pages of that paper's keywords.
    """
    companions = []
    if len(group.entries) > 1:
        for term, count in _commonest_keywords(group):
            if count > 1 and term.slug != group.term.slug:
                companions.append((term, count))
    return {"shares": group.mix, "companions": companions[:_COMMONEST_KEYWORDS]}


def _commonest_keywords(group: Group) -> list[tuple[Term, int]]:
    """With their numbers of papers. Of equals, the newest paper's come first, in its spelling."""
    terms = [term for entry in group.entries for term in entry.paper.keywords]
    by_slug = {term.slug: term for term in reversed(terms)}
    counts = Counter([term.slug for term in terms])
    return [(by_slug[slug], count) for slug, count in counts.most_common(_COMMONEST_KEYWORDS + 1)]


def topic_index(groups: Groups, settings: Settings) -> Iterator[PageJob]:
    if settings.shows("topics"):
        topics = sorted(map(tally, groups["topics"]), key=lambda topic: (-topic.papers, topic.label))
        yield PageJob(urls.TOPICS, "topics.html", {"topics": topics})


def month_index(groups: Groups, settings: Settings) -> Iterator[PageJob]:
    months = [tally(group) for group in reversed(groups["months"])]
    months.sort(key=lambda month: month.slug == UNDATED_MONTH)
    yield PageJob(urls.ARCHIVE, "archive.html", {"months": months})


def about_its_mix(group: Group) -> dict[str, Any]:
    return {"shares": group.mix}
