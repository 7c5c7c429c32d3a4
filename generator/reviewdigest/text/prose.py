"""One text, with its HTML, plain and Markdown forms."""

import re
import string
from collections.abc import Callable, Sequence
from html import escape

from markdown_it.token import Token

from reviewdigest.model import one_line
from reviewdigest.text.form import BY_THE_EDITOR, FROM_ARXIV, ONE_LINE, Form
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.math.plain_math import Macros
from reviewdigest.text.output.scripts import flat_script
from reviewdigest.text.output.to_html import FOR_PAGES, Style, to_html
from reviewdigest.text.output.to_markdown import escape_line_starts, escape_markdown, formula_as_markdown, to_markdown
from reviewdigest.text.output.to_plain import formula_as_plain, to_plain
from reviewdigest.text.parse import outline
from reviewdigest.text.parse.entities import ENTITY
from reviewdigest.text.parse.ligatures import with_ligatures
from reviewdigest.text.parse.litter import may_cite, may_have_litter, without_litter
from reviewdigest.text.parse.parser import parse
from reviewdigest.text.parse.spans import MARK, Code, lift, without_comments
from reviewdigest.text.remarks import UNCLOSED_COMMENT, Remark, on_repairs
from reviewdigest.text.writing import Writing, has_right_to_left

_FLAT_SCRIPT = re.compile(r"([\^_]\{[^{}\x02\n]{1,200}\})")
# A star or underscore that is not inside a word, or a script that is not flat.
_MAY_BE_MARKUP = re.compile(r"[*_^](?:(?<=\^)\{|(?<!\^)(?:(?<![A-Za-z\dα-ω].)|(?![A-Za-z\dα-ω])))")
_BLOCK_SIGN = re.compile(r"[-+#>=\s]|\d+[.)]|\Z")
_ORDINARY = (string.ascii_letters + string.digits + " .,;:!?'\"()[]{}-+=/%@#|").encode()


def is_bare(source: str) -> bool:
    """Whether a text is one line that is its own HTML, plain form and Markdown in any form, as three in four are."""
    return (
        source.isascii()
        and source[:1] not in "-+#[|: 0123456789"
        and source[-1] != " "
        and not source.encode().translate(None, _ORDINARY)
        and not ("/" in source and "://" in source)
        and not ("]" in source and "](" in source)
        and "  " not in source
        and "--" not in source
        and not may_cite(source)
    )


class Prose:
    """Most fields are paragraphs with no markup but formulas and scripts, and bypass the parser.

    A property test holds the two ways equal.
    """

    __slots__ = ("_is_simple", "_pages", "_spans", "_text", "_tokens", "form", "formulas", "remarks", "repairs")

    def __init__(self, source: str, form: Form, *, may_bypass: bool = True) -> None:
        self.form = form
        self.remarks: list[Remark] = []
        self._spans: Sequence[Formula | Code] = ()
        self._tokens: Sequence[Token] | None = None
        self._pages: dict[int, str] = {}  # by the top heading: a text may stand on its page, its card and a board
        self.formulas: Sequence[Formula] = ()
        self.repairs: Sequence[str] = ()
        if form in BY_THE_EDITOR:
            source, is_unclosed = without_comments(source)
            self.remarks = [UNCLOSED_COMMENT] if is_unclosed else []
            may_bypass = False
        elif form not in FROM_ARXIV and may_have_litter(source):
            source, self.remarks = without_litter(source)
        self._text = source
        may_have_spans = "$" in source or "`" in source or "\x02" in source or "\x03" in source
        self._is_simple = may_bypass and not may_have_spans and _is_simple(source, form)
        if not self._is_simple:
            self._text, self._spans, self.repairs = lift(source)
            self.formulas = [span for span in self._spans if isinstance(span, Formula)]
            if self.repairs:
                self.remarks = [*self.remarks, *on_repairs(self.repairs)]
        if form in FROM_ARXIV:
            self._text, self._is_simple = with_ligatures(self._text), False
        if may_bypass and not self._is_simple and len(self._spans) == len(self.formulas):
            self._is_simple = _is_simple(self._text, form)

    @property
    def tokens(self) -> Sequence[Token]:
        if self._tokens is None:
            self._tokens = parse(self._text, self._spans, self.form)
        return self._tokens

    def part(self, tokens: Sequence[Token]) -> "Prose":
        """Some of its tokens as a text of their own, which runs the same way and needs no second parse."""
        part = _Part.__new__(_Part)
        part.form, part._text, part._spans = self.form, self._text, self._spans
        part.formulas, part.remarks, part.repairs = outline.formulas(tokens) if self.formulas else (), [], ()
        part._tokens, part._is_simple, part._pages = tokens, False, {}
        return part

    @property
    def links(self) -> list[str]:
        """The value of each `href` and `src`."""
        return [] if self._is_simple else outline.links(self.tokens)

    @property
    def anchors(self) -> list[str]:
        return [] if self._is_simple else outline.anchors(self.tokens)

    def attributes(self, site: Writing) -> str:
        """The `dir` and `lang` that the element around it needs on such a site. Formulas and code do not count."""
        return site.attributes_for(self._text)

    def html(self, top_heading: int = 3) -> str:
        if top_heading not in self._pages:
            self._pages[top_heading] = self._html(top_heading, FOR_PAGES)
        return self._pages[top_heading]

    def plain_html(self, macros: Macros = (), top_heading: int = 3) -> str:
        """For e-mail and feeds, which have neither KaTeX's fonts nor the site's stylesheet."""
        style = Style(lambda formula: escape(formula_as_plain(formula, macros), False), keeps_marks=False)
        return self._html(top_heading, style)

    def plain(self, macros: Macros = ()) -> str:
        if not self._is_simple or "{" in self._text:
            return to_plain(self.tokens, macros)
        text = self._with_formulas(self._text, lambda formula: formula_as_plain(formula, macros))
        return one_line(text.replace("\n\n", " "))

    def markdown(self) -> str:
        if not self._is_simple or any(formula.display for formula in self.formulas):
            return to_markdown(self.tokens, plain_math=False, macros=())
        text = self._text.replace("\n\n", " ") if self.form in ONE_LINE else self._text
        return escape_line_starts(self._with_formulas(escape_markdown(text), formula_as_markdown))

    def _html(self, top_heading: int, style: Style) -> str:
        if not self._is_simple:
            return to_html(self.tokens, top_heading, style)
        if "{" in self._text:
            parts = _FLAT_SCRIPT.split(self._text)
            parts[::2] = (style.text(part, after_script=number > 0) for number, part in enumerate(parts[::2]))
            parts[1::2] = (flat_script(script, style.keeps_marks) for script in parts[1::2])
            text = "".join(parts)
        else:
            text = style.text(self._text)
        if "\n" in text:
            text = text.replace("\n\n", " " if self.form in ONE_LINE else "</p>\n<p>")
        text = self._with_formulas(text, style.formula)
        return text if self.form in ONE_LINE else f"<p>{text}</p>"

    def _with_formulas(self, text: str, written: Callable[[Formula], str]) -> str:
        if not self.formulas:
            return text
        parts = MARK.split(text)
        parts[1::2] = map(written, self.formulas)
        return "".join(parts)


class _Part(Prose):
    __slots__ = ()

    def plain(self, macros: Macros = ()) -> str:
        """Without the bullet or number of the item that it starts with."""
        starts_list = self.tokens and self.tokens[0].tag in ("ol", "ul")
        return to_plain(self.tokens[2:] if starts_list else self.tokens, macros)


def _is_simple(text: str, form: Form) -> bool:
    """Each test starts with a search for one character, which is far faster than any pattern."""
    if "\\" in text or ("~" in text and "~~" in text) or ("&" in text and ENTITY.search(text)):
        return False
    has_signs = "_" in text or "^" in text or "*" in text
    if has_signs and _MAY_BE_MARKUP.search(_FLAT_SCRIPT.sub("()", text) if "{" in text else text):
        return False
    if ("]" in text and "](" in text) or (":" in text and "://" in text) or (form in ONE_LINE and "  " in text):
        return False
    if "\n" in text and has_right_to_left(text):  # each paragraph may run its own way
        return False
    text = text.replace("\x02", "(").replace("\x03", ")")
    for paragraph in text.split("\n\n") if "\n" in text else (text,):
        if _BLOCK_SIGN.match(paragraph) or paragraph[-1] == " " or not paragraph.isprintable():
            return False
    return True
