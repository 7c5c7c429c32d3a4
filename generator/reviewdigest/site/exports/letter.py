"""Prose for mail, feeds and chat: it keeps its links, lists and quotations, and its formulas are in plain form."""

from markupsafe import Markup

from reviewdigest.model import Text
from reviewdigest.project.settings import Settings
from reviewdigest.site.links import site_link, with_links_from
from reviewdigest.site.wording import Wording
from reviewdigest.text.form import BY_THE_EDITOR, Form
from reviewdigest.text.output.to_markdown import to_markdown
from reviewdigest.text.prose import Prose
from reviewdigest.text.writing import Writing

_IMAGE_WITHIN_THE_SCREEN = '<img style="max-width:100%;height:auto" '


def letter_html(text: Text, wording: Wording, label: str = "", is_document: bool = False) -> Markup:
    """`label` opens the first paragraph. The editor's links within the site become absolute."""
    settings, language, form = wording.settings, wording.language, _form(text, is_document)
    prose = Prose(text.source, form)
    html = prose.plain_html(tuple(settings.macros.items()), 2 if is_document else 4)
    if form in BY_THE_EDITOR:
        html = with_links_from(f"{settings.base_url}/", html, text.file).replace("<img ", _IMAGE_WITHIN_THE_SCREEN)
    if label and html.startswith("<p>"):
        html = Markup("<p>%s ") % label + Markup(html.removeprefix("<p>"))
    elif label:
        html = Markup("<p>%s</p>") % label + Markup(html)
    if attributes := prose.attributes(Writing(language.tag, language.direction)):
        return Markup(f"<div{attributes}>{html}</div>")
    return Markup(html)


def letter_markdown(text: Text, settings: Settings, is_document: bool = False) -> str:
    form = _form(text, is_document)
    tokens = Prose(text.source, form).tokens
    for block in tokens if form in BY_THE_EDITOR else ():
        for token in block.children or ():
            for name in token.attrs.keys() & {"href", "src"}:
                if path := site_link(str(token.attrs[name]), text.file):
                    token.attrs[name] = f"{settings.base_url}/{path}"
    return to_markdown(tokens, plain_math=True, macros=tuple(settings.macros.items()))


def _form(text: Text, is_document: bool) -> Form:
    if is_document:
        return Form.DOCUMENT
    return Form.NOTE if text.markup == "note" else Form.BLOCKS
