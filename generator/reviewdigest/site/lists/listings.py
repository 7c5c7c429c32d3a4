"""Every page that is not a paper's. A new kind of list is a row of LISTINGS, and its templates."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from reviewdigest import urls
from reviewdigest.model.dates import month_of
from reviewdigest.model.paper import Paper, Term
from reviewdigest.project.editorial import OUTCOMES
from reviewdigest.project.folder import Project
from reviewdigest.project.pages import EditorPage
from reviewdigest.project.settings import Settings
from reviewdigest.site.frame import Frame
from reviewdigest.site.jobs import ListEntry, PageJob
from reviewdigest.site.lists import feeds, indexes, statistics
from reviewdigest.site.lists.groups import Group, Pager, listed_under, mix_of, most_used, newest_first, paginated
from reviewdigest.site.lists.home import gap, home_pages
from reviewdigest.site.lists.issues import WholeIssue, issue_pages
from reviewdigest.slugs import verdict_slug

_TOPICS_AT_HOME = 8


class Listing(NamedTuple):
    """A kind of list: a page of cards for each term that papers have, and an index of those pages."""

    template: str
    path: Callable[[str], str]  # from a term's slug
    terms: Callable[[Paper, Settings], Iterable[Term]]
    overview: Callable[[indexes.Groups, Settings], Iterable[PageJob]]
    about: Callable[[Group], dict[str, Any]] = indexes.about_its_mix  # what its template gets beside `term`
    feed: Callable[[str], str] | None = None
    is_in_time: bool = False  # each page leads to the one before and the one after


def list_jobs(
    entries: Sequence[ListEntry], issues: Sequence[WholeIssue], project: Project, frame: Frame
) -> list[PageJob]:
    settings, entries = frame.settings, newest_first(entries)
    papers = [entry.paper for entry in entries]
    groups = _grouped(entries, settings)
    jobs = [
        *home_pages(entries, most_used(groups["topics"], _TOPICS_AT_HOME), issues, project, frame),
        *_listing_pages(groups, settings),
        *issue_pages(issues, entries, settings),
        *_boards(entries, settings),
        PageJob(urls.STATS, "stats.html", statistics.figures(entries, groups["keywords"], settings)),
        *_fixed_pages(project.pages, settings),
    ]
    if settings.base_url:
        jobs += feeds.sitemaps(papers, [job.path for job in jobs])
        jobs.append(feeds.feed(urls.FEED, urls.HOME, "", papers))
        jobs += _listing_feeds(groups)
        if issues:
            jobs.append(feeds.issue_feed(issues))
    # These come after the sitemap, which names each list once.
    jobs += _alias_pages(groups, settings)
    if frame.contents.has_drafts:
        drafts = [entry for entry in entries if any(review.is_draft for review in entry.paper.reviews)]
        jobs += _card_pages(urls.DRAFTS, "drafts.html", {}, drafts, settings)
    return [*jobs, PageJob(urls.SAVED, "saved.html", {}), PageJob(urls.NOT_FOUND, "404.html", {})]


def _grouped(entries: Sequence[ListEntry], settings: Settings) -> indexes.Groups:
    """Each listing's groups in order of slug, each under its commonest spelling."""
    verdicts = [listed_under(entry.paper, settings) for entry in entries]
    groups: dict[str, list[Group]] = {}
    for name, listing in LISTINGS.items():
        places: dict[str, list[int]] = defaultdict(list)
        spellings: dict[str, list[Term]] = defaultdict(list)
        for place, entry in enumerate(entries):
            for term in listing.terms(entry.paper, settings):
                if term.has_page:
                    places[term.slug].append(place)
                    spellings[term.slug].append(term)
        groups[name] = []
        for slug in sorted(places):
            term = _commonest(spellings[slug])
            if term.aliases:  # a list keeps its own address, even if that is another's alias
                term = replace(term, aliases=tuple(alias for alias in term.aliases if alias not in places))
            shares = mix_of([verdict for place in places[slug] for verdict in verdicts[place]], settings)
            groups[name].append(Group(term, [entries[place] for place in places[slug]], shares))
    return groups


def _commonest(terms: list[Term]) -> Term:
    if terms.count(terms[0]) == len(terms):
        return terms[0]
    counts = Counter(terms)
    aliases = tuple(sorted({alias for term in counts for alias in term.aliases}))
    return replace(max(counts, key=lambda term: (counts[term], term.label)), aliases=aliases)


def _listing_pages(groups: indexes.Groups, settings: Settings) -> Iterator[PageJob]:
    for name, listing in LISTINGS.items():
        yield from listing.overview(groups, settings)
        terms = [None, *(group.term for group in groups[name]), None]
        for place, group in enumerate(groups[name]):
            context = {"term": group.term, **listing.about(group)}
            if listing.is_in_time:
                context |= {"earlier": terms[place], "later": terms[place + 2]}
            yield from _card_pages(listing.path(group.term.slug), listing.template, context, group.entries, settings)


def _listing_feeds(groups: indexes.Groups) -> Iterator[PageJob]:
    for name, listing in LISTINGS.items():
        if not listing.feed:
            continue
        for group in groups[name]:
            term = group.term
            for slug in (term.slug, *term.aliases):
                yield feeds.feed(listing.feed(slug), listing.path(term.slug), term.label, group.papers)


def _alias_pages(groups: indexes.Groups, settings: Settings) -> Iterator[PageJob]:
    for name, listing in LISTINGS.items():
        for group in groups[name]:
            for alias in group.term.aliases:
                context = {"term": group.term, "unlisted": True, **listing.about(group)}
                yield from _card_pages(listing.path(alias), listing.template, context, group.entries, settings)


def _card_pages(
    first: str, template: str, context: dict[str, Any], entries: Sequence[ListEntry], settings: Settings
) -> Iterator[PageJob]:
    for pager, part in paginated(first, entries, settings.page_size):
        yield _page(pager, template, context, part)


def _page(pager: Pager, template: str, context: dict[str, Any], entries: Iterable[ListEntry]) -> PageJob:
    cards = tuple([entry.card for entry in entries])
    return PageJob(pager.path, template, {**context, "pager": pager}, cards)


def _boards(entries: Sequence[ListEntry], settings: Settings) -> Iterator[PageJob]:
    widest_first = sorted((entry for entry in entries if entry.paper.is_split), key=lambda entry: -gap(entry.paper))
    splits = [entry.rendered.split for entry in widest_first]
    for pager, names in paginated(urls.SPLITS, splits, settings.page_size):
        yield PageJob(pager.path, "splits.html", {"pager": pager}, stored=tuple(names))
    if not settings.shows("falsifier"):
        return
    order = [*OUTCOMES, ""]
    tests = [(_outcome(entry.paper), entry.rendered.falsifier) for entry in entries if entry.rendered.falsifier]
    tests.sort(key=lambda test: order.index(test[0]))
    counts = dict(Counter(outcome for outcome, _ in tests))
    for pager, part in paginated(urls.FALSIFIERS, tests, settings.page_size):
        context = {"pager": pager, "outcomes": [outcome for outcome, _ in part], "counts": counts}
        yield PageJob(pager.path, "falsifiers.html", context, stored=tuple(name for _, name in part))


def _outcome(paper: Paper) -> str:
    """Of several, a refutation comes first."""
    found = [review.outcome.result for review in paper.reviews if review.outcome and review.standing != "waiting"]
    return min(found, key=OUTCOMES.index, default="")


def _fixed_pages(pages: Sequence[EditorPage], settings: Settings) -> Iterator[PageJob]:
    if settings.search:
        yield PageJob(urls.SEARCH, "search.html", {})
    own_about = next((page for page in pages if page.slug == "about"), None)
    yield PageJob(urls.ABOUT, "about.html", {"page": own_about})
    for page in pages:
        if page is not own_about:
            yield PageJob(urls.editor_page(page.slug), "page.html", {"page": page})


def _verdict_terms(paper: Paper, settings: Settings) -> list[Term]:
    terms = []
    for verdict in listed_under(paper, settings):
        written = [verdict_slug(alias) for alias in paper.verdict_aliases if settings.verdict(alias) == verdict]
        terms.append(Term(verdict.slug, verdict.label, aliases=tuple(sorted({*verdict.aliases, *written}))))
    return terms


def _month_terms(paper: Paper, settings: Settings) -> list[Term]:
    slug = month_of(paper.created) if paper.created else indexes.UNDATED_MONTH
    return [Term(slug, slug)]


LISTINGS = {
    "verdicts": Listing(
        "verdict.html", urls.verdict, _verdict_terms, indexes.verdict_index, indexes.about_a_verdict, urls.verdict_feed
    ),
    "keywords": Listing(
        "keyword.html", urls.keyword, lambda paper, _: paper.keywords, indexes.keyword_index, indexes.about_a_keyword
    ),
    "topics": Listing(
        "topic.html", urls.topic, lambda paper, _: paper.topics, indexes.topic_index, feed=urls.topic_feed
    ),
    "months": Listing("month.html", urls.month, _month_terms, indexes.month_index, is_in_time=True),
}
