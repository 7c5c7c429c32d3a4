"""Every page that is not a paper's. A new kind of list is a row of LISTINGS, and its templates."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from msgspec.structs import replace

from reviewdigest import urls
from reviewdigest.model.dates import month_of, week_of
from reviewdigest.model.paper import Paper, Term
from reviewdigest.project.editorial import OUTCOMES
from reviewdigest.project.folder import Project
from reviewdigest.project.pages import EditorPage
from reviewdigest.project.settings import Settings
from reviewdigest.site.frame import Frame
from reviewdigest.site.jobs import ListEntry, PageJob
from reviewdigest.site.lists import feeds, statistics
from reviewdigest.site.lists.groups import Group, Pager, Tally, mix, newest_first, paginated, tally
from reviewdigest.site.lists.home import gap, highlights
from reviewdigest.site.lists.issues import Issue, issues_of
from reviewdigest.slugs import verdict_slug

UNDATED_MONTH = "undated"
_MOST_USED = 24
_KEYWORDS_PER_PAGE = 400
_TOPICS_AT_HOME = 8


class Listing(NamedTuple):
    template: str
    path: Callable[[str], str]  # from a term's slug
    terms: Callable[[Paper, Settings], Iterable[Term]]
    overview: Callable[[list[Group], Frame], Iterable[PageJob]]
    feed: Callable[[str], str] | None = None
    tells_who_judged: bool = False
    is_in_time: bool = False  # each page leads to the one before and the one after


def list_jobs(
    entries: Sequence[ListEntry], withdrawn_dates: Sequence[datetime], project: Project, frame: Frame
) -> list[PageJob]:
    settings, entries = frame.settings, newest_first(entries)
    papers = [entry.paper for entry in entries]
    groups = {name: _grouped(entries, listing, settings) for name, listing in LISTINGS.items()}
    issues = issues_of(papers, project.issues, settings, withdrawn_dates) if frame.contents.has_issues else []
    jobs = [
        *_home(entries, groups["topics"], [issue for issue, _ in issues], project.home, frame),
        *(job for name, listing in LISTINGS.items() for job in _listing_pages(listing, groups[name], frame)),
        *_issue_pages(issues, entries, settings),
        *_boards(entries, settings),
        PageJob(urls.STATS, "stats.html", statistics.figures(entries, _most_used(groups["keywords"]), settings)),
        *_fixed_pages(project.pages, settings),
    ]
    if settings.base_url:
        jobs += feeds.sitemaps(papers, [job.path for job in jobs])
        jobs.append(feeds.feed(urls.FEED, urls.HOME, "", papers))
        for name, listing in LISTINGS.items():
            for group in groups[name] if listing.feed else ():
                assert listing.feed
                term = group.term
                for slug in (term.slug, *term.aliases):
                    jobs.append(feeds.feed(listing.feed(slug), listing.path(term.slug), term.label, group.papers))
        if issues:
            jobs.append(feeds.issue_feed(issues))
    # These come after the sitemap, which names each list once.
    jobs += [job for name, listing in LISTINGS.items() for job in _alias_pages(listing, groups[name], settings)]
    if frame.contents.has_drafts:
        drafts = [entry for entry in entries if any(review.is_draft for review in entry.paper.reviews)]
        jobs += _card_pages(urls.DRAFTS, "drafts.html", {}, drafts, settings)
    return [*jobs, PageJob(urls.SAVED, "saved.html", {}), PageJob(urls.NOT_FOUND, "404.html", {})]


def _grouped(entries: Iterable[ListEntry], listing: Listing, settings: Settings) -> list[Group]:
    """In order of slug, each under its commonest spelling."""
    members: dict[str, list[ListEntry]] = {}
    spellings: dict[str, list[Term]] = {}
    for entry in entries:
        for term in listing.terms(entry.paper, settings):
            if term.has_page:
                members.setdefault(term.slug, []).append(entry)
                spellings.setdefault(term.slug, []).append(term)
    return [Group(_commonest(spellings[slug]), members[slug]) for slug in sorted(members)]


def _commonest(terms: list[Term]) -> Term:
    if terms.count(terms[0]) == len(terms):
        return terms[0]
    counts = Counter(terms)
    aliases = tuple(sorted({alias for term in counts for alias in term.aliases}))
    return replace(max(counts, key=lambda term: (counts[term], term.label)), aliases=aliases)


def _listing_pages(listing: Listing, groups: list[Group], frame: Frame) -> Iterator[PageJob]:
    yield from listing.overview(groups, frame)
    terms = [None, *(group.term for group in groups), None]
    for place, group in enumerate(groups):
        context: dict[str, Any] = _about(group, listing)
        if listing.is_in_time:
            context |= {"earlier": terms[place], "later": terms[place + 2]}
        yield from _card_pages(listing.path(group.term.slug), listing.template, context, group.entries, frame.settings)


def _alias_pages(listing: Listing, groups: list[Group], settings: Settings) -> Iterator[PageJob]:
    for group in groups:
        for alias in group.term.aliases:
            context = _about(group, listing) | {"unlisted": True}
            yield from _card_pages(listing.path(alias), listing.template, context, group.entries, settings)


def _about(group: Group, listing: Listing) -> dict[str, Any]:
    return {"term": group.term} | ({"judges": _judges(group.papers)} if listing.tells_who_judged else {})


def _judges(papers: Iterable[Paper]) -> list[str]:
    """Whose verdicts these papers are listed under."""
    return sorted({"venue" if paper.details.decision else "reviews" for paper in papers})


def _card_pages(
    first: str, template: str, context: dict[str, Any], entries: Sequence[ListEntry], settings: Settings
) -> Iterator[PageJob]:
    for pager, part in paginated(first, entries, settings.page_size):
        yield _page(pager, template, context, part)


def _page(pager: Pager, template: str, context: dict[str, Any], entries: Iterable[ListEntry]) -> PageJob:
    cards = tuple([entry.card for entry in entries])
    return PageJob(urls.numbered(pager.first, pager.number), template, {**context, "pager": pager}, cards)


def _home(
    entries: Sequence[ListEntry], topics: list[Group], issues: Sequence[Issue], page: EditorPage | None, frame: Frame
) -> Iterator[PageJob]:
    settings, is_venue = frame.settings, frame.contents.is_venue
    opening = {
        "page": page,
        "issue": next((issue for issue in issues if issue.is_edited), None),
        "topics": _most_used(topics)[:_TOPICS_AT_HOME],
        "highlights": highlights([entry.paper for entry in entries], settings) if is_venue else None,
    }
    for pager, part in paginated(urls.HOME, entries, settings.page_size):
        weeks = [week_of(entry.paper.created) if entry.paper.created else "" for entry in part]
        yield _page(pager, "home.html", {"weeks": weeks, **(opening if pager.number == 1 else {})}, part)


def _issue_pages(
    issues: Sequence[tuple[Issue, list[Paper]]], entries: Iterable[ListEntry], settings: Settings
) -> Iterator[PageJob]:
    if not issues:
        return
    for pager, part in paginated(urls.ISSUES, [issue for issue, _ in issues], max(settings.page_size, 50)):
        yield _page(pager, "issues.html", {"issues": [issue._replace(introduction=None) for issue in part]}, ())
    by_id = {entry.paper.id: entry for entry in entries}
    weeks = ["", *(issue.week for issue, _ in issues), ""]
    for place, (issue, papers) in enumerate(issues):
        context = {"issue": issue, "later": weeks[place], "earlier": weeks[place + 2]}
        yield from _card_pages(urls.issue(issue.week), "issue.html", context, [by_id[p.id] for p in papers], settings)


def _boards(entries: Sequence[ListEntry], settings: Settings) -> Iterator[PageJob]:
    widest_first = sorted((entry for entry in entries if entry.paper.is_split), key=lambda entry: -gap(entry.paper))
    splits = [entry.rendered.split for entry in widest_first]
    for pager, names in paginated(urls.SPLITS, splits, settings.page_size):
        yield PageJob(urls.numbered(pager.first, pager.number), "splits.html", {"pager": pager}, stored=tuple(names))
    if not settings.shows("falsifier"):
        return
    order = [*OUTCOMES, ""]
    tests = [(_outcome(entry.paper), entry.rendered.falsifier) for entry in entries if entry.rendered.falsifier]
    tests.sort(key=lambda test: order.index(test[0]))
    counts = dict(Counter(outcome for outcome, _ in tests))
    for pager, part in paginated(urls.FALSIFIERS, tests, settings.page_size):
        context = {"pager": pager, "outcomes": [outcome for outcome, _ in part], "counts": counts}
        path = urls.numbered(pager.first, pager.number)
        yield PageJob(path, "falsifiers.html", context, stored=tuple(name for _, name in part))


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


def _most_used(groups: Iterable[Group]) -> list[Tally]:
    return [tally(group) for group in sorted(groups, key=lambda group: -len(group.entries))[:_MOST_USED]]


def _verdict_terms(paper: Paper, settings: Settings) -> list[Term]:
    terms = []
    for verdict in map(settings.verdict, paper.verdicts):
        written = [verdict_slug(alias) for alias in paper.verdict_aliases if settings.verdict(alias) == verdict]
        terms.append(Term(verdict.slug, verdict.label, aliases=tuple(sorted({*verdict.aliases, *written}))))
    return terms


def _verdict_index(groups: list[Group], frame: Frame) -> Iterator[PageJob]:
    papers = {entry.paper.id: entry.paper for group in groups for entry in group.entries}
    shares = mix(papers.values(), frame.settings)
    used = {share.verdict.slug for share in shares}
    unused = [verdict for slug, verdict in frame.settings.verdicts.items() if slug not in used]
    context = {"mix": shares, "unused": unused, "total": len(papers), "profiles": statistics.profiles(groups)}
    judges = {group.term.slug: _judges(group.papers) for group in groups}
    yield PageJob(urls.VERDICTS, "verdicts.html", context | {"judges": judges})


def _keyword_index(groups: list[Group], frame: Frame) -> Iterator[PageJob]:
    if not frame.settings.shows("keywords"):
        return
    letters: dict[str, list[Tally]] = {}
    for group in groups:
        slug = group.term.slug
        letters.setdefault(slug[0] if slug[0].isalpha() and not slug.startswith("x--") else "other", []).append(
            tally(group)
        )
    by_letter = sorted(letters.items(), key=lambda item: (len(item[0]), item[0]))
    counts = [(letter, len(keywords)) for letter, keywords in by_letter]
    is_long = len(groups) > _KEYWORDS_PER_PAGE
    most_used = [keyword for keyword in _most_used(groups) if keyword.papers > 1]
    context = {"most_used": most_used, "letters": counts, "groups": [] if is_long else by_letter}
    yield PageJob(urls.KEYWORDS, "keywords.html", context)
    for letter, keywords in by_letter if is_long else ():
        for pager, part in paginated(urls.keyword_letter(letter), keywords, _KEYWORDS_PER_PAGE):
            yield _page(
                pager, "keyword_letter.html", {"letter": letter, "letters": list(dict(counts)), "keywords": part}, ()
            )


def _topic_index(groups: list[Group], frame: Frame) -> Iterator[PageJob]:
    if frame.settings.shows("topics"):
        topics = sorted(
            (tally(group, frame.settings) for group in groups), key=lambda topic: (-topic.papers, topic.label)
        )
        yield PageJob(urls.TOPICS, "topics.html", {"topics": topics})


def _month_terms(paper: Paper, settings: Settings) -> list[Term]:
    if not paper.created:
        return [Term(UNDATED_MONTH, UNDATED_MONTH)]
    slug = month_of(paper.created)
    return [Term(slug, slug)]


def _month_index(groups: list[Group], frame: Frame) -> Iterator[PageJob]:
    months = [tally(group, frame.settings) for group in reversed(groups)]
    months.sort(key=lambda month: month.slug == UNDATED_MONTH)
    yield PageJob(urls.ARCHIVE, "archive.html", {"months": months})


LISTINGS = {
    "verdicts": Listing(
        "verdict.html", urls.verdict, _verdict_terms, _verdict_index, feed=urls.verdict_feed, tells_who_judged=True
    ),
    "keywords": Listing("keyword.html", urls.keyword, lambda paper, _: paper.keywords, _keyword_index),
    "topics": Listing("topic.html", urls.topic, lambda paper, _: paper.topics, _topic_index, feed=urls.topic_feed),
    "months": Listing("month.html", urls.month, _month_terms, _month_index, is_in_time=True),
}
