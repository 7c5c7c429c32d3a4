"""One text, with its HTML, plain and Markdown forms."""

import re
from collections.abc import Sequence
from html import escape

from reviewdigest.text.formula import Formula
from reviewdigest.text.parser import Form, parse
from reviewdigest.text.to_html import to_html
from reviewdigest.text.to_plain import escape_markdown, to_markdown, to_plain

_MARKUP_SIGNS = ("$", "\\", "*", "`", "^{", "_{", "](", "://", "  ", "__")
_LOOSE_UNDERSCORE = re.compile(r"_(?<![A-Za-z0-9]_)")
_BLOCK_SIGN = re.compile(r"[-+#]|\d+[.)]")


class Prose:
    """Most fields hold no markup at all. They bypass the parser, and a property test holds the two ways equal."""

    __slots__ = ("_form", "_paragraphs", "_tokens", "formulas", "repairs")

    def __init__(self, source: str, form: Form, *, may_bypass: bool = True) -> None:
        self._form = form
        self._paragraphs = _plain_paragraphs(source) if may_bypass and form is not Form.DOCUMENT else None
        self.formulas: Sequence[Formula] = ()
        self.repairs: Sequence[str] = ()
        if self._paragraphs is None:
            self._tokens, self.formulas, self.repairs = parse(source, form)

    def html(self, top_heading: int = 3) -> str:
        if self._paragraphs is None:
            return to_html(self._tokens, top_heading).rstrip("\n")
        if self._form is Form.BLOCKS:
            return "\n".join(f"<p>{escape(paragraph, False)}</p>" for paragraph in self._paragraphs)
        return escape(" ".join(self._paragraphs), False)

    def plain(self) -> str:
        return to_plain(self._tokens) if self._paragraphs is None else " ".join(self._paragraphs)

    def markdown(self) -> str:
        return to_markdown(self._tokens) if self._paragraphs is None else escape_markdown(self.plain())


def _plain_paragraphs(source: str) -> list[str] | None:
    for sign in _MARKUP_SIGNS:
        if sign in source:
            return None
    if "_" in source and _LOOSE_UNDERSCORE.search(source):
        return None
    paragraphs = source.split("\n\n")
    for paragraph in paragraphs:
        if (
            not paragraph
            or paragraph != paragraph.strip()
            or not paragraph.isprintable()
            or _BLOCK_SIGN.match(paragraph)
        ):
            return None
    return paragraphs
