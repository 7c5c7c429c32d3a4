"""The template filters that turn a Text into HTML or plain text, and that note its formulas and repairs."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from reviewdigest.model import Text
from reviewdigest.problems import Problem, Severity, shortened
from reviewdigest.site.links import site_link, with_links_from
from reviewdigest.text.form import BY_THE_EDITOR, Form
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.math.katex import Typeset
from reviewdigest.text.output.to_markdown import to_markdown
from reviewdigest.text.output.to_tex import to_tex
from reviewdigest.text.prose import Prose, is_bare
from reviewdigest.text.remarks import Remark
from reviewdigest.text.writing import Writing
from reviewdigest.urls import ROOT

Written = Text | str | None  # a string is a copy, such as a keyword on an index, and is not reported

_DEFINE = "Define the command under [macros] in reviewdigest.toml, or mend the TeX."
_ONLY_FORMULAS = re.compile(r"(?:\x02[^\x03]*\x03|\s|<[^>]*>)+")
_FORMS = {
    ("arxiv", Form.BLOCKS): Form.ARXIV_BLOCKS,
    ("arxiv", Form.LINE): Form.ARXIV_LINE,
    ("arxiv", Form.LABEL): Form.ARXIV_LABEL,
    ("note", Form.BLOCKS): Form.NOTE,
}


class _Notable(NamedTuple):
    formulas: Sequence[Formula]
    remarks: Sequence[Remark]


# A text is shown on several of its paper's pages, and then indexed. This holds more texts than most papers have.
_parsed = lru_cache(maxsize=256)(Prose)


class Sheet:
    """The formulas and remarks of the texts that went into one job's output."""

    def __init__(self) -> None:
        self._formulas: list[Formula] = []
        self._notable: dict[Text, _Notable] = {}

    def prose(self, written: Written, form: Form) -> Prose:
        prose = _parsed(_source(written), _form(written, form))
        self._formulas += prose.formulas
        if (prose.formulas or prose.remarks) and isinstance(written, Text):
            self._notable.setdefault(written, _Notable(prose.formulas, prose.remarks))
        return prose

    def formulas(self) -> list[Formula]:
        return self._formulas

    def problems(self, typeset: Mapping[Formula, Typeset]) -> Iterator[tuple[Text, Problem]]:
        for text, notable in self._notable.items():
            for remark in notable.remarks:
                yield text, Problem(remark.severity, remark.message, remark.hint, text.file, field=text.field)
            for formula in dict.fromkeys(notable.formulas) if typeset else ():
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
        self.sheet = Sheet()

    def filters(self) -> dict[str, Callable[..., Any]]:
        as_html = self.prose, self.line, self.label, self.document
        others = self.plain, self.plain_prose, self.anchor, self.writing
        return {function.__name__: function for function in (*as_html, *others)}

    def prose(self, text: Written, top_heading: int = 3) -> Markup:
        if self._site.is_latin and (bare := _bare(text)):
            return Markup(f'<div class="prose"><p>{bare}</p></div>')
        return self._blocks("prose", text, Form.BLOCKS, top_heading)

    def line(self, text: Written) -> Markup:
        return Markup((self._site.is_latin and _bare(text)) or self._line(text, Form.LINE))

    def label(self, text: Written) -> Markup:
        return Markup((self._site.is_latin and _bare(text)) or self._line(text, Form.LABEL))

    def document(self, text: Written, top_heading: int = 2) -> Markup:
        return self._blocks("prose document", text, Form.DOCUMENT, top_heading)

    def letter(self, text: Written, root: str) -> Markup:
        """A document with its formulas in plain form, and with links that work from anywhere."""
        prose = self.sheet.prose(text, Form.DOCUMENT)
        html = with_links_from(root, prose.plain_html(self._macros, 2), _file(text))
        return Markup(f"<div{attributes}>{html}</div>" if (attributes := prose.attributes(self._site)) else html)

    def writing(self, text: Written) -> Markup:
        """The `dir` and `lang` attributes, if any, for an element that holds the plain form of a text."""
        return Markup(self._site.attributes_for(_source(text)))

    def letter_markdown(self, text: Text, root: str) -> str:
        tokens = Prose(text.source, Form.DOCUMENT).tokens
        for token in (child for block in tokens for child in block.children or ()):
            for name in token.attrs.keys() & {"href", "src"}:
                if path := site_link(str(token.attrs[name]), text.file):
                    token.attrs[name] = root + path
        return to_markdown(tokens, plain_math=True, macros=self._macros)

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
        if _form(text, form) in BY_THE_EDITOR:
            html = with_links_from(ROOT, html, _file(text))
        return Markup(f'<div class="{classes}"{prose.attributes(self._site)}>{html}</div>')

    def _line(self, text: Written, form: Form) -> str:
        prose = self.sheet.prose(text, form)
        attributes, html = prose.attributes(self._site), prose.html()
        if prose.formulas and _ONLY_FORMULAS.fullmatch(html):  # a link or a heading takes no name from MathML
            attributes += f' role="img" aria-label="{escape(prose.plain(self._macros))}"'
        return f"<span{attributes}>{html}</span>" if attributes else html


def _source(text: Written) -> str:
    return text.source if isinstance(text, Text) else str(text or "")


def _form(text: Written, form: Form) -> Form:
    return _FORMS.get((text.markup, form), form) if isinstance(text, Text) else form


def _bare(text: Written) -> str:
    """The text itself if it needs no rendering, else nothing."""
    source = text.source if isinstance(text, Text) else text
    return source if type(source) is str and is_bare(source) else ""


def _file(text: Written) -> str:
    return text.file if isinstance(text, Text) else ""
