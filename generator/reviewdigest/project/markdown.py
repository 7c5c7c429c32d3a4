"""What the editor's pages and issues share: a Markdown file's text, less its comments, and its first heading."""

import re
from typing import NamedTuple

from reviewdigest.encoding import text_of
from reviewdigest.text.parse import spans


class Heading(NamedTuple):
    text: str
    level: int
    opens: bool  # nothing stands before it
    rest: str  # the document, with the heading's lines left blank


def markdown_text(data: bytes) -> str:
    return re.sub(r"\r+\n|\r", "\n", text_of(data))


def without_comments(document: str) -> str:
    """One that is never closed leaves its opening, of which the reader of the text then warns."""
    shown, is_unclosed = spans.without_comments(document)
    return f"{shown}\n\n<!--" if is_unclosed else shown


def first_heading(document: str) -> Heading | None:
    """One in a quotation or a list is not the document's own."""
    # Imported here, because it takes long and many digests have no page of their own.
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark", {"html": False}).disable(["inline", "code"]).parse(document)
    for place, token in enumerate(tokens):
        if token.type != "heading_open" or token.level or not token.map:
            continue
        text = tokens[place + 1].content
        # In a displayed formula, a line that holds only = or - underlines nothing.
        in_formula = token.markup in ("=", "-") and (text.count("$$") % 2 or re.search(r"\\\[|\\begin", text))
        if text and not in_formula:
            lines, (start, end) = document.split("\n"), token.map
            lines[start:end] = [""] * (end - start)
            return Heading(" ".join(text.split()), int(token.tag[1]), place == 0, "\n".join(lines))
    return None
