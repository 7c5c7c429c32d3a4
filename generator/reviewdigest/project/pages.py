"""The editor's own pages: Markdown files in `content/pages/`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from reviewdigest.model import Text
from reviewdigest.problems import Problem, Unreadable, did_you_mean, error
from reviewdigest.project.discover import ISSUES, PAGES, SETTINGS
from reviewdigest.project.markdown import first_heading, markdown_text, without_comments
from reviewdigest.slugs import slug

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")

_FRONT_MATTER = re.compile(r"---\n((?>[\w-]+:.*\n|[ \t-]+\w.*\n)++)---\n")
_TITLE_KEY = re.compile(r"""^title: *["']?(.+?)["']? *$""", re.MULTILINE)


class EditorPage(NamedTuple):
    slug: str
    title: Text
    body: Text


def read_pages(files: Mapping[str, bytes]) -> tuple[list[EditorPage], list[Problem]]:
    pages: dict[str, EditorPage] = {}
    problems = []
    for file, data in files.items():
        try:
            page = _page(file, markdown_text(data))
        except Unreadable as fault:
            problems.append(fault.problem(file))
            continue
        if pages.setdefault(page.slug, page) is not page:
            message = f"would have the same address as {pages[page.slug].body.file}"
            problems.append(error(message, "Rename one of them.", file=file))
    return list(pages.values()), problems


def home_page(written: str, pages: Sequence[EditorPage], problems: list[Problem]) -> EditorPage | None:
    """The page that the setting `home` names."""
    found = next((page for page in pages if page.slug == page_slug(written)), None) if written else None
    if written and not found:
        suggestion = did_you_mean(written, [PurePath(page.body.file).name for page in pages])
        hint = 'Name a Markdown file of content/pages, as home = "welcome.md".'
        problems.append(error(f'there is no page "{written}"{suggestion}', hint, file=SETTINGS, field="home"))
    return found


def page_slug(file: str) -> str:
    return slug(_name(file))


def place_on_site(file: str) -> str:
    """Where a file among the pages or issues stands: `content/pages/plots/a.png` is `pages/plots/a.png`."""
    parts = PurePath(file).parts
    starts = [at for at, part in enumerate(parts[:-1]) if part in (PAGES, ISSUES)]
    return "/".join(parts[starts[-1] :]) if starts else ""


def _name(file: str) -> str:
    return PurePath(file).stem.encode(errors="replace").decode().replace("_", " ")


def _page(file: str, body: str) -> EditorPage:
    """The title is an opening # heading, else the one in front matter, else the first heading, else the file's name."""
    title = ""
    if front := _FRONT_MATTER.match(body):
        body = body[front.end() :]
        title = named[1].strip() if (named := _TITLE_KEY.search(front[1])) else ""
    body = without_comments(body)
    heading = first_heading(body)
    if heading and (not title or (heading.opens and heading.level == 1)):
        title = heading.text
        # A lesser heading further down also divides the text, so it stays there.
        if heading.opens or heading.level == 1:
            body = heading.rest
    title = title or _name(file).replace("-", " ").capitalize()
    return EditorPage(page_slug(file), Text(title, "title", file), Text(body, "", file))
