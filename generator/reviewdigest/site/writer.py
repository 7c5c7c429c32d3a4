"""The template filters that turn a Text into HTML or plain text, and that note its formulas and repairs."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from reviewdigest.hashes import mark_of
from reviewdigest.model import Text
from reviewdigest.problems import Problem, Severity, shortened
from reviewdigest.site.links import with_links_from
from reviewdigest.text.form import BY_THE_EDITOR, Form
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.math.katex import Typeset
from reviewdigest.text.output.to_tex import to_tex
from reviewdigest.text.prose import Prose, is_bare
from reviewdigest.text.publishers import with_tex_for_tags
from reviewdigest.text.writing import Writing
from reviewdigest.theme.compiling import markup
from reviewdigest.urls import ROOT


class Piece(NamedTuple):
    """A text that is parsed already: one point of it, or all of it with the passages marked that answer points."""

    whole: Text
    prose: Prose


Written = Text | Piece | str | None  # a string is a copy, such as a keyword on an index, and is not reported

_DEFINE = "Define the command under [macros] in reviewdigest.toml, or mend the TeX."
_ONLY_FORMULAS = re.compile(r"(?:\x02[^\x03]*\x03|\s|<[^>]*>)+")
_FORMS = {
    ("arxiv", Form.BLOCKS): Form.ARXIV_BLOCKS,
    ("arxiv", Form.LINE): Form.ARXIV_LINE,
    ("arxiv", Form.LABEL): Form.ARXIV_LABEL,
    ("note", Form.BLOCKS): Form.NOTE,
}


# A text is shown on several of its paper's pages, and then indexed. These hold more texts than most papers have.
_is_bare = lru_cache(maxsize=256)(is_bare)


@lru_cache(maxsize=256)
def _parsed(text: Text | str | None, form: Form) -> Prose:
    return Prose(_source(text), _form(text, form))


def parsed(text: Written, form: Form = Form.BLOCKS) -> Prose:
    return text.prose if isinstance(text, Piece) else _parsed(text, form)


class Sheet:
    """The formulas and remarks of the texts that went into one job's output."""

    def __init__(self) -> None:
        self._formulas: list[Formula] = []
        self._notable: dict[Text, Prose] = {}

    def prose(self, written: Written, form: Form) -> Prose:
        if isinstance(written, Piece):
            self.prose(written.whole, form)
            return written.prose
        prose = _parsed(written, form)
        self._formulas += prose.formulas
        if (prose.formulas or prose.remarks) and isinstance(written, Text):
            self._notable.setdefault(written, prose)
        return prose

    def formulas(self) -> list[Formula]:
        return self._formulas

    def problems(self, typeset: Mapping[Formula, Typeset]) -> Iterator[tuple[Text, Problem]]:
        for text, prose in self._notable.items():
            for remark in prose.remarks:
                yield text, Problem(remark.severity, remark.message, remark.hint, text.file, field=text.field)
            for formula in dict.fromkeys(prose.formulas) if typeset else ():
                if (result := typeset.get(formula)) and result.fault:
                    message = f"the formula {shortened(formula.source())} is shown as source: {result.fault}"
                    is_undefined = result.fault.startswith("Undefined control sequence")
                    hint = _DEFINE if is_undefined else "Mend the TeX in the record."
                    yield (
                        text,
                        Problem(Severity.WARNING, message, hint, text.file, field=text.field, cause=result.fault),
                    )


class Writer:
    def __init__(self, macros: Mapping[str, str], language: str = "en", direction: str = "ltr") -> None:
        self._macros = tuple(macros.items())
        self._site = Writing(language, direction)
        self.begin()

    def begin(self, is_editable: bool = False) -> None:
        """Starts the sheet of another page. On one that is editable, each text says which field it is."""
        self.sheet, self._is_editable = Sheet(), is_editable
        self._may_leave_bare = self._site.is_latin and not is_editable

    def filters(self) -> dict[str, Callable[..., Any]]:
        as_html = self.prose, self.line, self.label, self.document, self.unwrapped, self.wrapped
        others = self.plain, self.plain_prose, self.anchor, self.writing
        return {function.__name__: function for function in (*as_html, *others)}

    def prose(self, text: Written, top_heading: int = 3) -> Markup:
        if self._may_leave_bare and (bare := _bare(text)):
            return markup(f'<div class="prose"><p>{bare}</p></div>')
        return self._blocks("prose", text, Form.BLOCKS, top_heading)

    def unwrapped(self, piece: Piece, top_heading: int) -> Markup:
        """One of the pieces that `wrapped` then takes together."""
        return markup(piece.prose.html(top_heading))

    def wrapped(self, html: str, piece: Piece) -> Markup:
        attributes = self.sheet.prose(piece.whole, Form.BLOCKS).attributes(self._site)
        return markup(f'<div class="prose"{attributes}{self._origin(piece)}>{html}</div>')

    def line(self, text: Written) -> Markup:
        return markup((self._may_leave_bare and _bare(text)) or self._line(text, Form.LINE))

    def label(self, text: Written) -> Markup:
        return markup((self._may_leave_bare and _bare(text)) or self._line(text, Form.LABEL))

    def document(self, text: Written, top_heading: int = 2) -> Markup:
        return self._blocks("prose document", text, Form.DOCUMENT, top_heading)

    def writing(self, text: Written) -> Markup:
        """The `dir` and `lang` attributes, if any, for an element that holds the plain form of a text."""
        return markup(self._site.attributes_for(_source(text)))

    def anchor(self, title: Text, body: Text) -> str | None:
        """For the heading that has become a page's title, so that links to it still work."""
        own = Prose(f"# {title.source}", Form.DOCUMENT).anchors
        return own[0] if own and own[0] not in self.sheet.prose(body, Form.DOCUMENT).anchors else None

    def plain(self, text: Written) -> str:
        """For a text that is shown as one line, where "1." or "-" starts no list."""
        return (_bare(text) or self.sheet.prose(text, Form.LABEL).plain(self._macros)) if text else ""

    def plain_prose(self, text: Written) -> str:
        return (_bare(text) or self.sheet.prose(text, Form.BLOCKS).plain(self._macros)) if text else ""

    def markdown(self, text: Written, form: Form = Form.BLOCKS) -> str:
        return _bare(text) or self.sheet.prose(text, form).markdown()

    def tex(self, text: Written) -> str:
        return to_tex(_source(text), _form(text, Form.LABEL), self._macros)

    def formulas(self, text: Written) -> list[str]:
        return [] if _bare(text) else [formula.tex for formula in self.sheet.prose(text, Form.BLOCKS).formulas]

    def _blocks(self, classes: str, text: Written, form: Form, top_heading: int) -> Markup:
        prose = self.sheet.prose(text, form)
        html = prose.html(top_heading)
        if prose.form in BY_THE_EDITOR:
            html = with_links_from(ROOT, html, text.file if isinstance(text, Text) else "")
        return markup(f'<div class="{classes}"{prose.attributes(self._site)}{self._origin(text)}>{html}</div>')

    def _line(self, text: Written, form: Form) -> str:
        prose = self.sheet.prose(text, form)
        attributes, html = prose.attributes(self._site), prose.html()
        if form is Form.LINE:
            attributes += self._origin(text)
        if prose.formulas and _ONLY_FORMULAS.fullmatch(html):  # a link or a heading takes no name from MathML
            attributes += f' role="img" aria-label="{escape(prose.plain(self._macros))}"'
        return f"<span{attributes}>{html}</span>" if attributes else html

    def _origin(self, text: Written) -> str:
        """The attributes by which the preview's desk finds a text's source, and sees whether that has changed."""
        if isinstance(text, Piece):
            text = text.whole
        if not (self._is_editable and isinstance(text, Text) and text.field):
            return ""
        if text.file and not text.file.endswith(".toml"):
            return ""
        return f' data-field="{escape(text.field)}" data-mark="{mark_of(text.source)}"'


def _source(text: Written) -> str:
    if not isinstance(text, Text):
        return str(text or "")
    is_publishers = text.markup == "arxiv" or text.field == "paper.abstract"
    return with_tex_for_tags(text.source) if is_publishers else text.source


def _form(text: Written, form: Form) -> Form:
    return _FORMS.get((text.markup, form), form) if isinstance(text, Text) else form


def _bare(text: Written) -> str:
    """The text itself if it needs no rendering, else nothing."""
    source = text.source if isinstance(text, Text) else text
    return source if type(source) is str and _is_bare(source) else ""
