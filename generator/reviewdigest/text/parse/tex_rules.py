"""Inline rules for the TeX that appears in running text. An unknown command stays visible."""

import re
import unicodedata

from markdown_it.rules_inline.state_inline import StateInline

from reviewdigest.text.math.symbols import stands_alone, symbol
from reviewdigest.text.parse.inline_rules import group_end, keep, keep_literal, link, may_link, parse_part

ACCENTS = {
    "`": "\u0300",
    "'": "\u0301",
    "^": "\u0302",
    "~": "\u0303",
    "=": "\u0304",
    ".": "\u0307",
    '"': "\u0308",
    "u": "\u0306",
    "r": "\u030a",
    "H": "\u030b",
    "v": "\u030c",
    "d": "\u0323",
    "c": "\u0327",
    "k": "\u0328",
}
LETTERS = {
    "ss": "ß",
    "o": "ø",
    "O": "Ø",
    "l": "ł",
    "L": "Ł",
    "i": "ı",
    "j": "ȷ",
    "dj": "đ",
    "DJ": "Đ",
    "ae": "æ",
    "AE": "Æ",
    "oe": "œ",
    "OE": "Œ",
    "aa": "å",
    "AA": "Å",
}
_SYMBOLS = {
    "ldots": "…",
    "dots": "…",
    "textellipsis": "…",
    "textendash": "–",
    "textemdash": "—",
    "textdegree": "°",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
    "copyright": "©",
    "textregistered": "®",
    "texttrademark": "™",
    "pounds": "£",
    "textquoteleft": "‘",
    "textquoteright": "’",
    "textquotesingle": "'",
    "textasciitilde": "~",
    "textmu": "µ",
    "textless": "<",
    "textgreater": ">",
    "texttimes": "×",
    "textpm": "±",
    "textbackslash": "\\",
}
_STYLES = {
    **dict.fromkeys(("emph", "textit", "textsl", "it", "em", "sl", "itshape"), "em"),
    **dict.fromkeys(("textbf", "bf", "bfseries"), "strong"),
    **dict.fromkeys(("texttt", "tt"), "code"),
    **dict.fromkeys(("textsc", "textrm", "textsf", "textup", "textnormal", "text", "mbox", "sc", "rm", "sf"), "span"),
    "underline": "u",
    "textsuperscript": "sup",
    "textsubscript": "sub",
}
_DECLARATIONS = ("it", "em", "sl", "itshape", "bf", "bfseries", "tt", "sc", "rm", "sf")

_BASE = r"\\[ij](?![A-Za-z]) ?|[A-Za-z]"
_ACCENT = re.compile(rf"""(\{{)?\\(?:([`'^~"=.])|([urHvdck])(?=[ {{]) ?)(?:\{{({_BASE})\}}|({_BASE}))(?(1)\}})""")
_CONTRACTION = re.compile(r"\\'(?:s|t|d|m|re|ve|ll)\b")
_CLOSING_QUOTE = re.compile(r"""\\(["'])(?![A-Za-z{\\])""")
_NAMED = re.compile(r"(\{)?\\([A-Za-z]+)(?(1) ?\}|(?:\{\}|\\(?= ))?)")
_BRACKETS = re.compile(r"\\\[([^\[\]]{1,400})\\\]")
_STYLE = re.compile(r"\\{1,2}([a-z]+) ?\{|\{\\([a-z]+)(?![A-Za-z]) ?")
_LINK = re.compile(r"\\(url|href) ?\{([^{}\s]{1,2000})\}")


def tex_accent(state: StateInline, silent: bool) -> bool:
    text, at = state.src, state.pos
    found = _ACCENT.match(text, at, state.posMax)
    if not found:
        return False
    wrapped, sign, name, braced, bare = found.groups()
    if not (wrapped or braced):
        in_word = text[at - 1 : at].isalpha()
        if sign in (".", "=") or (name and not in_word and bare.islower()):
            return False  # a pattern, such as `data\.csv` or `\d items`
        if _CONTRACTION.match(text, at) and in_word and "}" not in text[max(0, at - 4) : at]:
            return False  # an escaped apostrophe, as in it\'s
        closing = None if in_word else _CLOSING_QUOTE.search(text, found.end(), found.end() + 300)
        if closing and closing[1] == sign:
            return False  # an escaped quotation, such as \"always\"
    letter = unicodedata.normalize("NFC", (braced or bare).strip("\\ ") + ACCENTS[sign or name])
    return len(letter) == 1 and keep(state, letter, found.end())


def tex_symbol(state: StateInline, silent: bool) -> bool:
    text, at = state.src, state.pos
    found = _NAMED.match(text, at, state.posMax)
    if not found:
        return False
    name, end = found[2], found.end()
    if name in _SYMBOLS:
        return keep(state, _SYMBOLS[name], end)
    if sign := symbol(name):
        return stands_alone(text, at, end) and keep(state, sign, end)
    if name == "S" and re.match(r"[ ~]?\d", text[end : end + 2]):
        return keep(state, "§", end)
    if name not in LETTERS or text.startswith("\\", end):
        return False
    if found[0].endswith(("}", "\\")) or name == "AA":
        return keep(state, LETTERS[name], end)
    # Bare, it is a letter only inside a name, as in Bj\o rn.
    in_name = re.search(r"(?<![\\\w])[A-Z][a-z]+$", text[max(0, at - 30) : at])
    goes_on = name != "ss" and text[end : end + 1] == " " and text[end + 1 : end + 2].islower()
    return bool(in_name or (name.isupper() and goes_on and not text[at - 1 : at].isalnum())) and keep(
        state, LETTERS[name], end + goes_on
    )


def tex_style(state: StateInline, silent: bool) -> bool:
    """`\\emph{…}` and `{\\it …}`."""
    found = _STYLE.match(state.src, state.pos, state.posMax)
    if not found or (name := found[1] or found[2]) not in _STYLES or (found[2] and name not in _DECLARATIONS):
        return False
    close = group_end(state, found.end() - 1 if found[1] else state.pos)
    if close is None:
        return False
    state.push("style_open", _STYLES[name], 1)
    parse_part(state, found.end(), close, close + 1)
    state.push("style_close", _STYLES[name], -1)
    return True


def tex_link(state: StateInline, silent: bool) -> bool:
    found = _LINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    address = re.sub(r"\\([_%#&~])", r"\1", found[2])
    if found[1] == "href":
        close = group_end(state, found.end())
        if close is None or close == found.end() + 1 or not may_link(state, address):
            return False
        return link(state, address, found.end() + 1, close, close + 1)
    if not may_link(state, address):
        return "\x02" not in address and keep_literal(state, address, found.end())
    state.push("link_open", "a", 1).attrs["href"] = address
    keep_literal(state, address, found.end())
    state.push("link_close", "a", -1)
    return True


def escaped_brackets(state: StateInline, silent: bool) -> bool:
    """Markdown's `\\[1\\]`. A pair that holds a formula has been lifted out already."""
    found = _BRACKETS.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    state.append_pending("[")
    parse_part(state, *found.span(1), found.end())
    state.append_pending("]")
    return True


def tex_escape(state: StateInline, silent: bool) -> bool:
    """`\\%` and its kind. Any other backslash stays, and stops the next character from being markup."""
    text, at = state.src, state.pos
    if text[at] != "\\" or at + 1 >= state.posMax:
        return False
    sign, before, after = text[at + 1], text[at - 1 : at], text[at + 2 : at + 3]
    if sign in "%&$#_":
        return keep_literal(state, sign, at + 2)
    if sign == " " and before in (".", "\x03"):
        return keep(state, " ", at + 2)
    if sign == "," and (before.isalnum() or before in (".", "\x03")) and (after.isalnum() or after in ("\\", "\x02")):
        return keep(state, "\u202f", at + 2)
    return sign in "\\*{[^" and keep(state, text[at : at + 2], at + 2)
