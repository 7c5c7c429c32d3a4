"""Superscripts and subscripts outside formulas. The marks are hidden but stay in the text, for copying."""

import re
from html import escape

from reviewdigest.text.math.braces import partners

_BRACED = re.compile(r"\\.|[\^_]\{|\}", re.DOTALL)
_MOST_LEVELS = 4
_TAGS = {"^": "sup", "_": "sub"}

_LETTER = "[A-Za-zα-ωΑ-Ωϑϕϵℓℝℕℤℚℂ∇∂∑𝐀-𝟋]"
_NUMBER = r"\d++(?:\.\d+)?+"
# Without braces, only where the script's end is beyond doubt: `x^Ty`, `x_t+1` and `n^1/2` each have two readings.
_RAISED = rf"""\^(?:
      [-−]?{_NUMBER}(?!/\d)
    | [-−]?(?![oO]\()(?:{_LETTER}|[a-z]{{3,12}}|(?<=\d\^)(?:st|nd|rd|th))(?![-+−/]\d)
    | \([\w+\-−/., ]{{1,24}}\) | [⊤∞†]
)"""
# A count such as `n_heads` is a name from code.
_LOWERED = rf"_(?!(?<=n_)[a-z]{{3,}}s\b)(?:{_NUMBER}|[A-Za-z][A-Za-z\d]{{0,11}}+|{_LETTER}|∞)(?!(?<=_[a-z])[-+−]\d)"
_BASE = rf"""
      (?<={_LETTER})(?<![A-Za-z_^\\]{_LETTER})(?<![A-Za-z][.\d]{_LETTER})
    | (?<=\d)(?<![\^_]\d)(?=\^) | (?<=\b\d)(?<!\^\d)(?=_{_LETTER}\b)
"""
# More of a word, a name or an address, or a second index as in `x_i,j`.
_GOES_ON = rf"[A-Za-z\dα-ωΑ-Ω_^@\u0300-\u036f] | \.[a-z]{{1,5}}\b | ,(?:\d+|{_LETTER})(?![\w^(])"
_SHORT = re.compile(
    rf"""(?:{_BASE}) (?:
      (?:({_RAISED})({_LOWERED})? | ({_LOWERED})({_RAISED})?) (?!{_GOES_ON})
    | (?<=[A-Z])(_\d)(?=[A-Z](?![a-z_]))  # H_2O
    )""",
    re.VERBOSE,
)
_AFTER_BRACES = re.compile(rf"({_RAISED}|{_LOWERED})(?!{_GOES_ON})", re.VERBOSE)
_SIGN = re.compile(r"[\^_]")


def with_short_scripts(html: str, keeps_marks: bool, after_braces: bool) -> str:
    """`2^d` and `α_i`, on a base of one letter or a number, in text that is already escaped."""
    parts, done = [], 0
    for sign in _SIGN.finditer(html):  # far faster than to try the whole pattern at every character
        pattern = _AFTER_BRACES if after_braces and sign.start() == 0 else _SHORT  # x_{i}^2
        if sign.start() >= done and (found := pattern.match(html, sign.start())):
            parts.append(html[done : found.start()])
            for script in filter(None, found.groups()):
                parts.append(_script(script[0], script[1:], "", keeps_marks))
            done = found.end()
    return "".join(parts) + html[done:]


def flat_script(source: str, keeps_marks: bool) -> str:
    """A script in braces that holds no others."""
    return _script(source[:2], escape(source[2:-1], False), "}", keeps_marks)


def _script(opener: str, html: str, closer: str, keeps_marks: bool) -> str:
    tag = _TAGS[opener[0]]
    return f"<{tag}>{_mark(opener, keeps_marks)}{html}{_mark(closer, keeps_marks)}</{tag}>"


def braced_script(source: str, keeps_marks: bool) -> str:
    closes = partners(source)
    opened: dict[int, str] = {}
    parts, done = [], 0
    for found in _BRACED.finditer(source):
        at = found.start()
        if found[0] in ("^{", "_{") and at + 1 in closes and len(opened) < _MOST_LEVELS:
            tag = opened[closes[at + 1]] = _TAGS[found[0][0]]
            markup = f"<{tag}>{_mark(found[0], keeps_marks)}"
        elif at in opened:
            markup = f"{_mark('}', keeps_marks)}</{opened.pop(at)}>"
        else:
            continue
        parts += [escape(source[done:at], False), markup]
        done = found.end()
    return "".join(parts)


def _mark(sign: str, is_kept: bool) -> str:
    return f'<span class="typed">{sign}</span>' if sign and is_kept else ""
