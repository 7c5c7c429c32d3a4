"""The links in the masthead: those that the editor names, or those that suit what the site holds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewdigest import urls
from reviewdigest.model import Text
from reviewdigest.model.dates import month_of, week_of
from reviewdigest.model.paper import Paper
from reviewdigest.problems import Problem, Severity, did_you_mean
from reviewdigest.project.folder import Project
from reviewdigest.project.pages import page_slug
from reviewdigest.project.settings import FILE
from reviewdigest.site.contents import Contents
from reviewdigest.site.lists.groups import listed_under


class NavLink(NamedTuple):
    path: str
    name: Text | None = None  # None for a page that the site names itself


def navigation(project: Project, papers: Sequence[Paper], contents: Contents) -> tuple[NavLink, ...]:
    if project.settings.nav is None:
        return tuple(_suitable(project, contents))
    named = _named(project, papers, contents)
    return tuple(link for path in dict.fromkeys(map(_path, project.settings.nav)) if (link := named.get(path)))


def navigation_warnings(project: Project, papers: Sequence[Paper], contents: Contents) -> Iterator[Problem]:
    named = _named(project, papers, contents) if project.settings.nav else {}
    for written in project.settings.nav or ():
        if _path(written) not in named:
            message = f'the site has no page "{written}" to list{did_you_mean(written, list(named))}'
            hint = 'Give an address from the site\'s root, such as "stats.html" or "pages/method.html".'
            yield Problem(Severity.WARNING, message, hint, FILE, field="nav")


def _suitable(project: Project, contents: Contents) -> Iterator[NavLink]:
    """Only lists that have something in them."""
    lists = {
        urls.HOME: True,
        urls.ISSUES: contents.has_issues and (bool(project.issues) or not contents.is_venue),
        urls.TOPICS: contents.has_several_topics if contents.is_venue else contents.has_topics,
        urls.VERDICTS: contents.has_verdicts,
        urls.SPLITS: contents.has_splits and contents.is_venue,
        urls.KEYWORDS: contents.has_keywords,
        urls.FALSIFIERS: contents.has_falsifiers,
        urls.STATS: contents.has_several_reviewers,
        urls.SEARCH: project.settings.search,
        urls.SAVED: True,
    }
    yield from (NavLink(path) for path, is_shown in lists.items() if is_shown)
    home = project.home.slug if project.home else ""
    yield from (
        NavLink(urls.editor_page(one.slug), one.title) for one in project.pages if one.slug not in ("about", home)
    )
    yield NavLink(urls.ABOUT)


def _path(written: str) -> str:
    path = written.removeprefix("./").lstrip("/")
    if path.lower().endswith(".md"):
        return urls.editor_page(page_slug(path))
    return path + urls.HOME if path.endswith("/") or not path else path


def _named(project: Project, papers: Sequence[Paper], contents: Contents) -> dict[str, NavLink | None]:
    """None for a page that this build leaves out, as --no-search does, which is no mistake."""
    settings = project.settings
    links: dict[str, NavLink | None] = {}
    for path in (urls.HOME, urls.VERDICTS, urls.SPLITS, urls.ARCHIVE, urls.STATS, urls.SAVED, urls.ABOUT):
        links[path] = NavLink(path)
    optional = {
        **dict.fromkeys((urls.SEARCH, *map(urls.sorted_search, urls.ORDERS)), settings.search),
        urls.ISSUES: contents.has_issues,
        urls.TOPICS: settings.shows("topics"),
        urls.KEYWORDS: settings.shows("keywords"),
        urls.FALSIFIERS: settings.shows("falsifier"),
        urls.FEED: bool(settings.base_url),
    }
    for path, is_built in optional.items():
        links[path] = NavLink(path) if is_built else None
    named = [NavLink(urls.editor_page(page.slug), page.title) for page in project.pages]
    for path in (urls.CSV, urls.JSON_LINES, urls.EACH_REVIEW_CSV, urls.SCORES_CSV, urls.POINTS_CSV):
        named.append(NavLink(path, Text(urls.beside(path))))
    links |= {link.path: link for link in named}
    if links.keys() >= set(map(_path, settings.nav or ())):  # as usual, which spares a walk through every paper
        return links
    for paper in papers:
        links |= {link.path: link for link in _pages_with(paper, project, contents)}
    return links


def _pages_with(paper: Paper, project: Project, contents: Contents) -> Iterator[NavLink]:
    """Its own page, and the lists that hold it."""
    settings = project.settings
    yield NavLink(urls.paper(paper.id), paper.details.title or Text(paper.id.label()))
    for topic in paper.topics:
        yield NavLink(urls.topic(topic.slug), Text(topic.label))
    for term in paper.keywords:
        if term.has_page:
            yield NavLink(urls.keyword(term.slug), Text(term.label))
    for verdict in (*map(settings.verdict, paper.verdicts), *listed_under(paper, settings)):
        yield NavLink(urls.verdict(verdict.slug), None if verdict.slug in settings.verdicts else Text(verdict.label))
    if paper.created:
        yield NavLink(urls.month(month_of(paper.created)))
    if paper.created and contents.has_issues:
        issue = project.issues.get(week_of(paper.created))
        yield NavLink(urls.issue(week_of(paper.created)), issue.title if issue else None)
