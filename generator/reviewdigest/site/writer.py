"""The template filters that turn a Text into HTML or plain text, and that note its formulas and repairs."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from markupsafe import Markup

from reviewdigest.model import Text
from reviewdigest.problems import Problem, Severity, shortened
from reviewdigest.site.links import site_link, with_links_from
from reviewdigest.text.form import BY_THE_EDITOR, Form
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.math.katex import Typeset
from reviewdigest.text.output.to_markdown import to_markdown
from reviewdigest.text.output.to_tex import to_tex
from reviewdigest.text.prose import Prose, is_bare
from reviewdigest.theme.templates import ROOT

Written = Text | str | None  # a string is a copy, such as a keyword on an index, and is not reported

_FORMS = {
    ("arxiv", Form.BLOCKS): Form.ARXIV_BLOCKS,
    ("arxiv", Form.LINE): Form.ARXIV_LINE,
    ("arxiv", Form.LABEL): Form.ARXIV_LABEL,
    ("note", Form.BLOCKS): Form.NOTE,
}


class Sheet:
    """The texts that went into one job's output, each parsed once."""

    def __init__(self) -> None:
        self._parsed: dict[tuple[str, Form], Prose] = {}
        self._notable: dict[Text, Prose] = {}

    def prose(self, written: Written, form: Form) -> Prose:
        source, form = _source(written), _form(written, form)
        prose = self._parsed.get((source, form))
        if prose is None:
            prose = self._parsed[source, form] = Prose(source, form)
        if (prose.formulas or prose.remarks) and isinstance(written, Text):
            self._notable.setdefault(written, prose)
        return prose

    def formulas(self) -> Iterator[Formula]:
        return (formula for prose in self._parsed.values() for formula in prose.formulas)

    def problems(self, typeset: Mapping[Formula, Typeset]) -> Iterator[tuple[Text, Problem]]:
        for text, prose in self._notable.items():
            for remark in prose.remarks:
                yield text, Problem(remark.severity, remark.message, remark.hint, text.file, field=text.field)
            for formula in dict.fromkeys(prose.formulas) if typeset else ():
                if (result := typeset.get(formula)) and result.fault:
                    message = f"the formula {shortened(formula.source())} is shown as source: {result.fault}"
                    hint = "Mend the TeX, or define a missing command under [macros] in reviewdigest.toml."
                    yield text, Problem(Severity.WARNING, message, hint, text.file, field=text.field)


class Writer:
    def __init__(self, macros: Mapping[str, str]) -> None:
        self._macros = tuple(macros.items())
        self.sheet = Sheet()

    def filters(self) -> dict[str, Callable[..., Any]]:
        filters = self.prose, self.line, self.label, self.document, self.plain, self.plain_prose, self.is_longer_than
        return {function.__name__: function for function in (*filters, self.anchor)}

    def prose(self, text: Written, top_heading: int = 3, most: int | None = None) -> Markup:
        """With `most`, only the whole paragraphs that reach so many characters."""
        if bare := _bare(text):
            return Markup(f'<div class="prose"><p>{bare}</p></div>')
        return Markup(f'<div class="prose">{self._html(text, Form.BLOCKS, top_heading, most)}</div>')

    def line(self, text: Written) -> Markup:
        return Markup(_bare(text) or self.sheet.prose(text, Form.LINE).html())

    def label(self, text: Written) -> Markup:
        return Markup(_bare(text) or self.sheet.prose(text, Form.LABEL).html())

    def document(self, text: Written, top_heading: int = 2) -> Markup:
        return Markup(f'<div class="prose document">{self._html(text, Form.DOCUMENT, top_heading)}</div>')

    def letter(self, text: Written, root: str) -> Markup:
        """A document with its formulas in plain form, and with links that work from anywhere."""
        html = self.sheet.prose(text, Form.DOCUMENT).plain_html(self._macros, 2)
        return Markup(with_links_from(root, html, _file(text)))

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

    def is_longer_than(self, text: Written, most: int) -> bool:
        return self.sheet.prose(text, Form.BLOCKS).is_longer_than(most)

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

    def _html(self, text: Written, form: Form, top_heading: int, most: int | None = None) -> str:
        html = self.sheet.prose(text, form).html(top_heading, most)
        return with_links_from(ROOT, html, _file(text)) if _form(text, form) in BY_THE_EDITOR else html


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
