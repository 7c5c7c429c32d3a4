"""The editor's own pages: Markdown files in `content/pages/`."""

import re
from collections.abc import Iterable
from pathlib import Path

from reviewdigest import encoding
from reviewdigest.model import EditorPage, Text
from reviewdigest.problems import Problem, error
from reviewdigest.slugs import slug

_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n|[ \t-]+\w.*\n)+)---\n")
_TITLE_KEY = re.compile(r"""^title: *["']?(.+?)["']? *$""", re.MULTILINE)
_HEADING = re.compile(r"\s*(?:# +(.+)|(.+)\n=+ *)(?:\n|$)")


def read_pages(files: Iterable[str]) -> tuple[list[EditorPage], list[Problem]]:
    pages: dict[str, EditorPage] = {}
    problems = []
    for file in files:
        try:
            page = _page(file, encoding.read_text(file))
        except UnicodeError:
            problems.append(error("unknown encoding", encoding.SAVE_AS_UTF8, file=file))
            continue
        if pages.setdefault(page.slug, page) is not page:
            message = f"would have the same address as {pages[page.slug].body.file}"
            problems.append(error(message, "Rename one of them.", file=file))
    return list(pages.values()), problems


def page_slug(file: str) -> str:
    return slug(_name(file))


def _name(file: str) -> str:
    return Path(file).stem.encode(errors="replace").decode().replace("_", " ")


def _page(file: str, body: str) -> EditorPage:
    """The title is the opening heading, else the one in front matter, else the file's name."""
    title = _name(file).replace("-", " ").capitalize()
    if front := _FRONT_MATTER.match(body):
        body = body[front.end() :]
        title = named[1] if (named := _TITLE_KEY.search(front[1])) else title
    if heading := _HEADING.match(body):
        title, body = heading[1] or heading[2], body[heading.end() :]
    return EditorPage(page_slug(file), Text(title.strip(), "title", file), Text(body, "", file))
