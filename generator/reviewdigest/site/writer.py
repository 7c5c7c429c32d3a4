"""The template filters that turn a Text into HTML or plain text, and that note its formulas and repairs."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup

from reviewdigest import urls
from reviewdigest.model import Text
from reviewdigest.problems import Problem, Severity, shortened
from reviewdigest.records.pages import page_slug
from reviewdigest.text.formula import Formula
from reviewdigest.text.katex import Typeset
from reviewdigest.text.parser import Form
from reviewdigest.text.prose import Prose, is_bare
from reviewdigest.theme.environment import ROOT

Written = Text | str | None  # a string is a copy, such as a keyword on an index, and is not reported


# Markup's own constructor looks for an __html__ method first, which these strings never have.
_markup: Callable[[str], Markup] = partial(str.__new__, Markup)
_LOCAL_LINK = re.compile(r'(<(?:a href|img src)=")(?:(?:[^":#]*/)?([^":#/]+\.md)(?=["#])|/(?!/))')


class Sheet:
    """The texts that went into one job's output, each parsed once."""

    def __init__(self) -> None:
        self._parsed: dict[tuple[str, Form], Prose] = {}
        self._notable: dict[Text, Prose] = {}

    def prose(self, written: Written, form: Form) -> Prose:
        source = written.source if isinstance(written, Text) else str(written or "")
        prose = self._parsed.get((source, form))
        if prose is None:
            prose = self._parsed[source, form] = Prose(source, form)
        if (prose.formulas or prose.remarks) and isinstance(written, Text):
            self._notable.setdefault(written, prose)
        return prose

    def formulas(self) -> Iterator[Formula]:
        return (formula for prose in self._parsed.values() for formula in prose.formulas)

    def problems(self, typeset: Mapping[Formula, Typeset]) -> Iterator[Problem]:
        for text, prose in self._notable.items():
            for remark in prose.remarks:
                yield Problem(remark.severity, remark.message, remark.hint, text.file, field=text.field)
            for formula in dict.fromkeys(prose.formulas) if typeset else ():
                if (result := typeset.get(formula)) and result.fault:
                    message = f"the formula {shortened(formula.source())} is shown as source: {result.fault}"
                    hint = "Mend the TeX, or define a missing command under [macros] in reviewdigest.toml."
                    yield Problem(Severity.WARNING, message, hint, text.file, field=text.field)


class Writer:
    def __init__(self, macros: Mapping[str, str]) -> None:
        self._macros = tuple(macros.items())
        self.sheet = Sheet()

    def filters(self) -> dict[str, Callable[..., Any]]:
        return {
            "prose": self.prose,
            "line": self.line,
            "label": self.label,
            "document": self.document,
            "plain": self.plain,
        }

    def prose(self, text: Written, top_heading: int = 3) -> Markup:
        if bare := _bare(text):
            return _markup(f'<div class="prose"><p>{bare}</p></div>')
        return _markup(f'<div class="prose">{self.sheet.prose(text, Form.BLOCKS).html(top_heading)}</div>')

    def line(self, text: Written) -> Markup:
        return _markup(_bare(text) or self.sheet.prose(text, Form.LINE).html())

    def label(self, text: Written) -> Markup:
        return _markup(_bare(text) or self.sheet.prose(text, Form.LABEL).html())

    def document(self, text: Written) -> Markup:
        html = _LOCAL_LINK.sub(_from_root, self.sheet.prose(text, Form.DOCUMENT).html(2))
        return _markup(f'<div class="prose document">{html}</div>')

    def plain(self, text: Written) -> str:
        """For a text that is shown as one line, where "1." or "-" starts no list."""
        return _bare(text) or self.sheet.prose(text, Form.LABEL).plain(self._macros)

    def plain_prose(self, text: Written) -> str:
        return _bare(text) or self.sheet.prose(text, Form.BLOCKS).plain(self._macros)

    def markdown(self, text: Written, form: Form = Form.BLOCKS) -> str:
        return _bare(text) or self.sheet.prose(text, form).markdown()


def _bare(text: Written) -> str:
    """The text itself if it needs no rendering, else nothing."""
    source = text.source if isinstance(text, Text) else text
    return source if type(source) is str and is_bare(source) else ""


def _from_root(link: re.Match[str]) -> str:
    """In the editor's pages, `/path` starts at the site's root and `name.md` is another of those pages."""
    return link[1] + ROOT + (urls.editor_page(page_slug(unquote(link[2]))) if link[2] else "")
