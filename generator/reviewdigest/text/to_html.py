"""Tokens to HTML, with a stand-in for each formula."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from markdown_it.token import Token

from reviewdigest.model import one_line
from reviewdigest.text.braces import partners

_SCRIPT = re.compile(r"\\.|[\^_]\{|\}", re.DOTALL)
_MOST_SCRIPT_LEVELS = 4
# Whatever can scroll sideways must be reachable by keyboard.
_FIXED = {
    "softbreak": "\n",
    "hardbreak": "<br>\n",
    "hr": "<hr>",
    "table_open": '<table tabindex="0">',
}


def to_html(tokens: Sequence[Token], top_heading: int) -> str:
    """Headings are renumbered from `top_heading` down, with no level skipped."""
    return "".join(_blocks(tokens, top_heading))


def _blocks(tokens: Sequence[Token], top_heading: int) -> Iterator[str]:
    outline: list[str] = []
    counters: list[int] = []
    for token in tokens:
        if token.tag in ("h1", "h2", "h3", "h4", "h5", "h6"):
            outline = [*(tag for tag in outline if tag < token.tag), token.tag]
            yield f"<{'/' * (token.nesting < 0)}h{min(6, top_heading + len(outline) - 1)}>"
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
        else:
            yield _html(token)
        if token.nesting < 0 and token.block:
            yield "\n"


def _html(token: Token) -> str:
    match token.type:
        case "text" | "text_special":
            return escape(token.content, False)
        case "inline":
            return "".join(map(_html, token.children or ()))
        case "formula":
            stand_in: str = token.meta["formula"].stand_in()
            return stand_in
        case "script":
            return _script(token.content)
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


def _script(source: str) -> str:
    """The marks are hidden by the stylesheet but stay in the text, for copying and for screen readers."""
    closes = partners(source)
    opened: dict[int, str] = {}
    parts, done = [], 0
    for found in _SCRIPT.finditer(source):
        at = found.start()
        if found[0] in ("^{", "_{") and at + 1 in closes and len(opened) < _MOST_SCRIPT_LEVELS:
            tag = opened[closes[at + 1]] = "sup" if found[0] == "^{" else "sub"
            markup = f'<{tag}><span class="mark">{found[0]}</span>'
        elif at in opened:
            markup = f'<span class="mark">}}</span></{opened.pop(at)}>'
        else:
            continue
        parts += [escape(source[done:at], False), markup]
        done = found.end()
    return "".join(parts)
