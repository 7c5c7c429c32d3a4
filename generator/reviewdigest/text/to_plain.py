"""Tokens to one line of Unicode text, or of Markdown that other tools read as the writer meant it."""

import re
from collections.abc import Callable, Sequence

from markdown_it.token import Token

from reviewdigest.text.formula import Formula
from reviewdigest.text.plain_math import Macros, plain_math

_MARKDOWN_WOULD_EAT = re.compile(
    r"""[*`$\\_<\]&](?:
      (?<=[*`$]) | (?<=\\)(?=[^\w\s]) | (?<=_)(?:(?<![^\W_]_)|(?![^\W_]))
    | (?<=<)(?=[A-Za-z/!?]) | (?<=\])(?=\() | (?<=&)(?=\#?\w{1,32};)
    )""",
    re.VERBOSE,
)
_MARKDOWN_STYLES = {"em": "*", "strong": "**"}


def to_plain(tokens: Sequence[Token], macros: Macros) -> str:
    return _flattened(tokens, lambda inline: _plain(inline, macros))


def to_markdown(tokens: Sequence[Token]) -> str:
    return _flattened(tokens, _markdown)


def escape_markdown(text: str) -> str:
    return _MARKDOWN_WOULD_EAT.sub(r"\\\g<0>", text)


def formula_as_plain(formula: Formula, macros: Macros) -> str:
    text = plain_math(formula.tex, macros)
    return f" {text} " if formula.display else text


def formula_as_markdown(formula: Formula) -> str:
    return f"$${formula.tex}$$" if formula.display else f"${formula.tex}$"


def _flattened(tokens: Sequence[Token], inline: Callable[[Sequence[Token]], str]) -> str:
    parts = []
    for token in tokens:
        if token.type == "list_item_open":
            parts.append(token.info + token.markup if token.info else "•")
        elif token.type in ("inline", "code_block", "fence"):
            parts.append(inline(token.children or [token]))
    return " ".join(" ".join(parts).split())


def _plain(tokens: Sequence[Token], macros: Macros) -> str:
    parts = []
    for number, token in enumerate(tokens):
        if token.type == "formula":
            parts.append(formula_as_plain(token.meta["formula"], macros))
        elif token.type == "script":
            script, following = plain_math(token.content), tokens[number + 1 : number + 2]
            runs_on = following and following[0].content[:1].isalnum() and script[-1:].isalnum() and script[0] in "^_"
            parts.append(script + " " * bool(runs_on))
        else:
            parts.append(" " if token.tag == "br" else token.content)
    return "".join(parts)


def _markdown(tokens: Sequence[Token]) -> str:
    parts, address = [], ""
    for token in tokens:
        if token.type == "formula":
            parts.append(formula_as_markdown(token.meta["formula"]))
        elif token.type in ("code_inline", "code_block"):
            parts.append(f"`` {token.content} ``" if "`" in token.content else f"`{token.content}`")
        elif token.type == "link_open":
            address = str(token.attrs["href"])
            parts.append("[")
        elif token.type == "link_close":
            parts.append(f"]({address})")
        elif token.type == "script":
            parts.append(token.content.replace("*", "\\*"))
        else:
            parts.append(
                " " if token.tag == "br" else _MARKDOWN_STYLES.get(token.tag) or escape_markdown(token.content)
            )
    return "".join(parts)
