"""Tokens to HTML."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from markdown_it.token import Token

from reviewdigest.model import one_line
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.output.scripts import braced_script, with_short_scripts

_FIXED = {"softbreak": "\n", "hr": "<hr>"}
_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))


class Style(NamedTuple):
    formula: Callable[[Formula], str]
    keeps_marks: bool  # of scripts, which only the site's stylesheet hides

    def text(self, text: str, after_script: bool = False) -> str:
        html = escape(text, False)
        return with_short_scripts(html, self.keeps_marks, after_script) if "^" in html or "_" in html else html


FOR_PAGES = Style(Formula.stand_in, keeps_marks=True)


def to_html(tokens: Sequence[Token], top_heading: int, style: Style) -> str:
    """Headings are renumbered from `top_heading` down, with no level skipped."""
    parts: list[str] = []
    outline: list[str] = []
    counters: list[int] = []
    for token in tokens:
        kind, tag = token.type, token.tag
        if kind == "inline":
            parts.append(_inline(token.children or (), style))
            continue
        if tag in _HEADINGS:
            outline = [*(above for above in outline if above < tag), tag]
            tag = f"h{min(6, top_heading + len(outline) - 1)}"
        if token.nesting < 0:
            if tag == "ol":
                counters.pop()
            parts.append(("" if token.hidden else f"</{tag}>") + ("\n" if token.block else ""))
        elif not token.nesting:
            parts.append(_html(token, style))
        elif not token.hidden:
            attributes = token.attrs
            if tag == "ol":
                counters.append(int(attributes.get("start", 1)))
            elif tag == "table":  # whatever can scroll sideways must be reachable by keyboard
                attributes = attributes | {"tabindex": 0}
            elif tag == "li" and token.info:  # numbers are shown as written, since other text may refer to them
                number = int(token.info)
                attributes = attributes if number == counters[-1] else attributes | {"value": number}
                counters[-1] = number + 1
            parts.append(_opening(tag, attributes))
    return "".join(parts).rstrip("\n")


def _inline(tokens: Sequence[Token], style: Style) -> str:
    html = ""
    run = ""  # neighbouring texts, which are joined because a script depends on what is around it
    code_depth = 0
    after_script = False
    for token in tokens:
        if token.type == "text" and not code_depth:
            run += token.content
            continue
        if token.tag == "code":
            code_depth += token.nesting
        html += style.text(run, after_script) + _html(token, style) if run else _html(token, style)
        run, after_script = "", token.type == "script"
    return html + style.text(run, after_script) if run else html


def _html(token: Token, style: Style) -> str:
    if token.nesting:
        return _opening(token.tag, token.attrs) if token.nesting > 0 else f"</{token.tag}>"
    match token.type:
        case "hardbreak":
            return "<br>" if token.meta.get("is_unspaced") else "<br>\n"
        case "text" | "text_special":
            return escape(token.content, False)
        case "formula":
            return style.formula(token.meta["formula"])
        case "script":
            return braced_script(token.content, style.keeps_marks)
        case "code_inline":
            return f"<code>{escape(token.content, False)}</code>"
        case "code_block" | "fence":
            return f'<pre tabindex="0"><code>{escape(token.content, False)}</code></pre>'
        case "html_inline":  # the site's own, since no parser here makes this token
            return str(token.meta["html"])
        case "image":
            return _opening("img", token.attrs | {"alt": "".join(child.content for child in token.children or ())})
    return _FIXED[token.type]


def _opening(tag: str, attributes: Mapping[str, object]) -> str:
    if not attributes:
        return f"<{tag}>"
    written = "".join(f' {name}="{escape(one_line(str(value)))}"' for name, value in attributes.items())
    return f"<{tag}{written}>"
