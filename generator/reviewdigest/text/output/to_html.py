"""Tokens to HTML."""

from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from markdown_it.token import Token

from reviewdigest.model import one_line
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.output.scripts import braced_script, with_short_scripts

# Whatever can scroll sideways must be reachable by keyboard.
_FIXED = {
    "softbreak": "\n",
    "hardbreak": "<br>\n",
    "hr": "<hr>",
    "table_open": '<table tabindex="0">',
}


class Style(NamedTuple):
    formula: Callable[[Formula], str]
    keeps_marks: bool  # of scripts, which only the site's stylesheet hides

    def text(self, text: str, after_script: bool = False) -> str:
        html = escape(text, False)
        return with_short_scripts(html, self.keeps_marks, after_script) if "^" in html or "_" in html else html


FOR_PAGES = Style(Formula.stand_in, keeps_marks=True)


def to_html(tokens: Sequence[Token], top_heading: int, style: Style) -> str:
    """Headings are renumbered from `top_heading` down, with no level skipped."""
    return "".join(_blocks(tokens, top_heading, style)).rstrip("\n")


def _blocks(tokens: Sequence[Token], top_heading: int, style: Style) -> Iterator[str]:
    outline: list[str] = []
    counters: list[int] = []
    for token in tokens:
        if token.tag in ("h1", "h2", "h3", "h4", "h5", "h6"):
            outline = [*(tag for tag in outline if tag < token.tag), token.tag]
            yield _tag(token.copy(tag=f"h{min(6, top_heading + len(outline) - 1)}"))
        elif token.type == "ordered_list_open":
            counters.append(int(token.attrs.get("start", 1)))
            yield _tag(token)
        elif token.type == "ordered_list_close":
            counters.pop()
            yield _tag(token)
        elif token.type == "list_item_open" and token.info:
            # Numbers are shown as written, since other text may refer to them.
            number = int(token.info)
            yield "<li>" if number == counters[-1] else f'<li value="{number}">'
            counters[-1] = number + 1
        elif token.type == "inline":
            yield from _inline(token.children or (), style)
        else:
            yield _html(token, style)
        if token.nesting < 0 and token.block:
            yield "\n"


def _inline(tokens: Sequence[Token], style: Style) -> Iterator[str]:
    run: list[str] = []  # neighbouring texts, which are joined because a script depends on what is around it
    code_depth = 0
    after_script = False
    for token in tokens:
        if token.type == "text" and not code_depth:
            run.append(token.content)
            continue
        if token.tag == "code":
            code_depth += token.nesting
        yield style.text("".join(run), after_script) + _html(token, style)
        run.clear()
        after_script = token.type == "script"
    yield style.text("".join(run), after_script)


def _html(token: Token, style: Style) -> str:
    match token.type:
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
        case "image":
            token.attrs["alt"] = "".join(child.content for child in token.children or ())
    return _FIXED.get(token.type) or _tag(token)


def _tag(token: Token) -> str:
    if token.hidden:
        return ""
    if token.nesting < 0:
        return f"</{token.tag}>"
    attributes = "".join(f' {name}="{escape(one_line(str(value)))}"' for name, value in token.attrs.items())
    return f"<{token.tag}{attributes}>"
