"""One text, with its HTML, plain and Markdown forms."""

import re
import string
from collections.abc import Callable, Sequence

from reviewdigest.model import is_printable, one_line
from reviewdigest.text.formula import Formula
from reviewdigest.text.parser import Form, parse
from reviewdigest.text.plain_math import Macros
from reviewdigest.text.spans import MARK, lift
from reviewdigest.text.to_html import to_html
from reviewdigest.text.to_plain import escape_markdown, formula_as_markdown, formula_as_plain, to_markdown, to_plain

_BLOCKS, _DOCUMENT = Form.BLOCKS, Form.DOCUMENT  # looking a member up is slow enough to show in a profile
_LOOSE_UNDERSCORE = re.compile(r"_(?:(?<![A-Za-z0-9]_)|\{)")
_BLOCK_SIGN = re.compile(r"[-+#\s]|\d+[.)]|\Z")
_ORDINARY = (string.ascii_letters + string.digits + " .,;:!?'\"()[]{}-+=/%@#|").encode()


def is_bare(source: str) -> bool:
    """Whether a text is one line that is its own HTML, plain form and Markdown, as three in four are."""
    return (
        source.isascii()
        and source[:1] not in "-+# 0123456789"
        and source[-1] != " "
        and not source.encode().translate(None, _ORDINARY)
        and not ("/" in source and "://" in source)
        and not ("]" in source and "](" in source)
        and "  " not in source
    )


class Prose:
    """Most fields are paragraphs with no markup but formulas, and bypass the parser.

    A property test holds the two ways equal.
    """

    __slots__ = ("_form", "_simple", "_tokens", "formulas", "repairs")

    def __init__(self, source: str, form: Form, *, may_bypass: bool = True) -> None:
        self._form = form
        self.formulas: Sequence[Formula] = ()
        self.repairs: Sequence[str] = ()
        may_bypass = may_bypass and form is not _DOCUMENT
        if may_bypass and "$" not in source and "`" not in source and _is_simple(source, form):
            self._simple: str | None = source
            return
        text, spans, self.repairs = lift(source, may_bypass)
        self.formulas = [span for span in spans if isinstance(span, Formula)]
        unmarked = text.replace("\x02", "(").replace("\x03", ")")
        self._simple = text if may_bypass and len(spans) == len(self.formulas) and _is_simple(unmarked, form) else None
        if self._simple is None:
            self._tokens = parse(text, spans, form)

    def html(self, top_heading: int = 3) -> str:
        if self._simple is None:
            return to_html(self._tokens, top_heading).rstrip("\n")
        text = self._simple.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        if "\n" in text:
            text = text.replace("\n\n", "</p>\n<p>" if self._form is _BLOCKS else " ")
        if self.formulas:
            text = self._with_formulas(text, Formula.stand_in)
        return f"<p>{text}</p>" if self._form is _BLOCKS else text

    def plain(self, macros: Macros = ()) -> str:
        if self._simple is None:
            return to_plain(self._tokens, macros)
        return one_line(self._with_formulas(self._simple, lambda formula: formula_as_plain(formula, macros)))

    def markdown(self) -> str:
        if self._simple is None:
            return to_markdown(self._tokens)
        return one_line(self._with_formulas(escape_markdown(self._simple), formula_as_markdown))

    def _with_formulas(self, text: str, written: Callable[[Formula], str]) -> str:
        if not self.formulas:
            return text
        parts = MARK.split(text)
        parts[1::2] = map(written, self.formulas)
        return "".join(parts)


def _is_simple(text: str, form: Form) -> bool:
    """Each test starts with a search for one character, which is far faster than any pattern."""
    if "\\" in text or "*" in text or ("~" in text and "~~~" in text):
        return False
    if ("^" in text and "^{" in text) or ("_" in text and _LOOSE_UNDERSCORE.search(text)):
        return False
    if ("]" in text and "](" in text) or (":" in text and "://" in text) or (form is not _BLOCKS and "  " in text):
        return False
    for paragraph in text.split("\n\n") if "\n" in text else (text,):
        if _BLOCK_SIGN.match(paragraph) or paragraph[-1] == " " or not is_printable(paragraph):
            return False
    return True
