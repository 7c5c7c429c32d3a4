"""Tokens to one line of Unicode text."""

from collections.abc import Sequence

from markdown_it.token import Token

from reviewdigest.model import one_line
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.math.plain_math import Macros, plain_math, plain_script

_SCRIPT_SIGNS = {"sup": "^", "sub": "_"}


def to_plain(tokens: Sequence[Token], macros: Macros) -> str:
    parts = []
    for token in tokens:
        if token.type == "list_item_open":
            parts.append(token.info + token.markup if token.info else "•")
        elif token.type in ("inline", "code_block", "fence"):
            parts.append(one_line(inline_as_plain(token.children or [token], macros)))
    return " ".join(filter(None, parts))


def formula_as_plain(formula: Formula, macros: Macros) -> str:
    text = plain_math(formula.tex, macros)
    return f" {text} " if formula.display else text


def inline_as_plain(tokens: Sequence[Token], macros: Macros) -> str:
    parts: list[str] = []
    starts: list[int] = []
    for number, token in enumerate(tokens):
        if token.type == "text":
            parts.append(token.content)
        elif token.type == "formula":
            parts.append(formula_as_plain(token.meta["formula"], macros))
        elif token.type == "script":
            parts.append(_set_off(plain_math(token.content), tokens[number + 1 : number + 2]))
        elif token.tag in _SCRIPT_SIGNS and token.nesting > 0:
            starts.append(len(parts))
        elif token.tag in _SCRIPT_SIGNS:
            start = starts.pop()
            script = "".join(parts[start:])
            is_ordinal = token.tag == "sup" and script in ("st", "nd", "rd", "th", "®", "™")
            script = script if is_ordinal else plain_script(_SCRIPT_SIGNS[token.tag], script)
            parts[start:] = [_set_off(script, tokens[number + 1 : number + 2])]
        elif token.tag == "s":
            parts.append("~~")  # without its marks, what was withdrawn would read as said
        elif token.tag == "br":
            parts.append("" if token.meta.get("is_unspaced") else " ")
        else:
            parts.append(token.content)
    return "".join(parts)


def _set_off(script: str, following: Sequence[Token]) -> str:
    """2^k n is not 2^kn."""
    runs_on = following and following[0].content[:1].isalnum() and script[-1:].isalnum() and script[0] in "^_"
    return script + " " if runs_on else script
