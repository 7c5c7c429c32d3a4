"""The links and images in what the editor has written, held against the files of the site."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from html import escape, unescape
from typing import NamedTuple
from urllib.parse import unquote

from reviewdigest import urls
from reviewdigest.model import Text
from reviewdigest.model.paper import Paper
from reviewdigest.nearest import nearest
from reviewdigest.problems import Problem, Severity, did_you_mean, shortened
from reviewdigest.project.pages import IMAGE_SUFFIXES, EditorPage
from reviewdigest.project.settings import Settings
from reviewdigest.site.links import target
from reviewdigest.site.lists.issues import WholeIssue
from reviewdigest.text.form import Form

_ID = re.compile(r'<[a-zA-Z][^<>]*?\sid="([^"]*)"')
_OWN_IMAGES_ONLY = b"img-src 'self' data:;"  # the built-in policy, which a template may replace
_SAVE_THE_IMAGE = "An image goes beside the page that shows it, or in static/ as /static/NAME."


class Link(NamedTuple):
    written: str
    text: Text
    path: str  # empty for an image from another site
    fragment: str


def editors_links(
    papers: Iterable[Paper],
    withdrawn: Iterable[tuple[Paper, Text | None]],
    pages: Iterable[EditorPage],
    issues: Iterable[WholeIssue],
    base_url: str,
) -> list[Link]:
    """Those that stay within the site. Pass only what is published, since an image is published if it is linked."""
    shown = [(page.body, Form.DOCUMENT, urls.editor_page(page.slug)) for page in pages]
    for issue, items, _ in issues:
        if issue.introduction:
            shown.append((issue.introduction, Form.DOCUMENT, urls.issue(issue.week)))
        shown += [(item.why, Form.NOTE, urls.issue(issue.week)) for item in items if item.why]
    for paper, notice in withdrawn:
        tags = {one.tag for one in paper.withdrawals}
        texts = [notice, *(one.notice for one in paper.withdrawals)]
        texts += [note.text for note in paper.notes if not tags.isdisjoint(note.tags)]
        shown += [(text, Form.NOTE, urls.paper(paper.id)) for text in dict.fromkeys(texts) if text]
    shown += [(text, Form.NOTE, page) for paper in papers for text, page in _notes(paper) if text]
    return [link for text, form, page in shown for link in _links(text, form, page, base_url)]


def link_warnings(
    links: Sequence[Link], outputs: Collection[str], read: Callable[[str], bytes], settings: Settings
) -> Iterator[Problem]:
    """`read` gives the bytes of an output, and is asked only for those of `pages_to_read`."""

    @cache
    def anchors(path: str) -> set[str]:
        return {"top", *map(unescape, _ID.findall(read(path).decode(errors="replace")))}

    missing = {link.path for link in links if link.path and not _exists(link.path, outputs, settings)}
    meant = nearest(missing, outputs)
    blocks_images = any(not link.path for link in links) and _OWN_IMAGES_ONLY in read(urls.HOME)
    for link in links:
        if not link.path and blocks_images:
            message = f"{shortened(link.written, 100)} is on another site, so the security policy blocks it"
            yield Problem(Severity.WARNING, message, _SAVE_THE_IMAGE, link.text.file, field=link.text.field)
        elif link.path in missing:
            message = f"{shortened(link.written, 100)} leads nowhere: the site has no {shortened(link.path, 100)}"
            message += f'; did you mean "/{meant[link.path]}"?' if link.path in meant else ""
            yield Problem(Severity.WARNING, message, _remedy(link), link.text.file, field=link.text.field)
        elif _names_a_part(link) and link.path in outputs and link.fragment not in anchors(link.path):
            message = f"{shortened(link.written, 100)} leads nowhere: {link.path} has no such part"
            message += did_you_mean(link.fragment, sorted(anchors(link.path)))
            hint = "A heading's anchor is its words in lower case, joined by dashes."
            yield Problem(Severity.WARNING, message, hint, link.text.file, field=link.text.field)


def pages_to_read(links: Iterable[Link]) -> frozenset[str]:
    return frozenset(link.path or urls.HOME for link in links if _names_a_part(link) or not link.path)


def _notes(paper: Paper) -> Iterator[tuple[Text | None, str]]:
    """Each with a page that shows it."""
    yield from ((note.text, urls.paper(paper.id)) for note in paper.notes)
    yield from ((one.notice, urls.review(paper.id, one.paper_version, one.tag)) for one in paper.withdrawals)
    for review in paper.reviews:
        if review.outcome:
            is_alone = paper.current == [review]
            own_page = urls.review(paper.id, review.paper_version, review.tag)
            yield review.outcome.text, urls.paper(paper.id) if is_alone else own_page


def _links(text: Text, form: Form, page: str, base_url: str) -> Iterator[Link]:
    if not any(sign in text.source for sign in ("](", "]:", "://")):
        return
    # Imported here, because most builds have no link to look for.
    from reviewdigest.text.prose import Prose

    prose = Prose(text.source, form)
    html = prose.html()
    for written in dict.fromkeys(prose.links):
        is_own_address = base_url and written.startswith(f"{base_url}/")
        if goal := target(written.removeprefix(base_url) if is_own_address else written, text.file):
            yield Link(unquote(written), text, goal.path or page, unquote(goal.fragment))
        elif not written.startswith("data:") and f'<img src="{escape(written)}"' in html:
            yield Link(unquote(written), text, "", "")


def _names_a_part(link: Link) -> bool:
    """`#:~:text=…` asks the browser to look for words."""
    return bool(link.fragment) and link.path.endswith(".html") and ":~:" not in link.fragment


def _exists(path: str, outputs: Collection[str], settings: Settings) -> bool:
    if path in outputs or f"{path}/{urls.HOME}" in outputs:
        return True
    # Feeds need a base URL, which is often known only when the site is published.
    return not settings.base_url and path.endswith(".xml")


def _remedy(link: Link) -> str:
    if link.path.lower().endswith(IMAGE_SUFFIXES):
        return f"Correct the name. {_SAVE_THE_IMAGE}"
    return "Link to a page of your own as NAME.md, and to anything else from the root, as /static/NAME or /stats.html."
