"""Where a link in the editor's pages, notes and issues leads. These texts are shown at several depths of the site."""

import posixpath
import re
from html import escape, unescape
from pathlib import PurePath, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote

from reviewdigest import urls
from reviewdigest.project.issues import parse_week
from reviewdigest.project.pages import IMAGE_SUFFIXES, page_slug, place_on_site

_ATTRIBUTE = re.compile(r'(<(?:a href|img src)=")([^"]*)')
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_PARTS = re.compile(r"(?P<path>[^?#]*)(?P<query>[^#]*)#?(?P<fragment>.*)", re.DOTALL)
_ISSUES, _PAPERS = "issues/", "papers/"


class Target(NamedTuple):
    path: str  # from the site's root; empty for the page that holds the link
    query: str
    fragment: str


def target(link: str, file: str) -> Target | None:
    """Of a link that is written in `file`. None for one that leaves the site."""
    if _ELSEWHERE.match(link) or not (parts := _PARTS.fullmatch(link)):
        return None
    path = unquote(parts["path"])
    if not path and _is_issue(file):  # an introduction is also shown in feeds and letters
        path = PurePath(file).name
    return Target(path and _from_root(path, file), parts["query"], parts["fragment"])


def site_link(link: str, file: str) -> str:
    """The same link from the site's root. Empty for one that leaves the site or stays on its page."""
    goal = target(link, file)
    if not goal or not goal.path:
        return ""
    return quote(goal.path) + goal.query + (f"#{goal.fragment}" if goal.fragment else "")


def with_links_from(root: str, html: str, file: str) -> str:
    """The HTML of a text in `file`, with each link within the site starting at `root`."""

    def rewritten(found: re.Match[str]) -> str:
        path = site_link(unescape(found[2]), file)
        return found[1] + root + escape(path) if path else found[0]

    return _ATTRIBUTE.sub(rewritten, html)


def _from_root(path: str, file: str) -> str:
    if path.lower().endswith(".md") and urls.STATIC not in path:
        return _page_made_of(path, file)
    # Browsers stop at the root too, and `../../static/a.png` is how the repository sees that file.
    whole = posixpath.normpath(posixpath.join("/", _start(path, file), path)).lstrip("/")
    is_folder = not whole or path.endswith("/")
    return posixpath.join(whole, urls.HOME) if is_folder else whole


def _page_made_of(path: str, file: str) -> str:
    week = parse_week(PurePosixPath(path).stem)
    if week and (_ISSUES in path or ("/" not in path and _is_issue(file))):
        return urls.issue(week)
    return urls.editor_page(page_slug(path))


def _start(path: str, file: str) -> str:
    """The folder that a relative link starts in."""
    is_markdown = file.lower().endswith(".md")
    if path.lower().endswith(IMAGE_SUFFIXES):
        is_beside = is_markdown and not path.startswith(urls.STATIC)
        return posixpath.dirname(place_on_site(file)) if is_beside else ""
    # The folders that these texts are shown in hold no others, so `papers/x.html` can only mean the site's own.
    if "/" in path and not path.startswith("."):
        return ""
    if is_markdown and not _is_issue(file):
        return posixpath.dirname(urls.editor_page(page_slug(file)))
    if path in (urls.HOME, urls.ABOUT, urls.SEARCH, urls.STATS, urls.SAVED, urls.FEED):
        return ""
    return _ISSUES if is_markdown else _PAPERS


def _is_issue(file: str) -> bool:
    return place_on_site(file).startswith(_ISSUES)
