"""Superscripts and subscripts outside formulas. The marks are hidden but stay in the text, for copying."""

import re
from functools import partial
from html import escape

from reviewdigest.text.braces import partners

_BRACED = re.compile(r"\\.|[\^_]\{|\}", re.DOTALL)
_MOST_LEVELS = 4
_TAGS = {"^": "sup", "_": "sub"}

_LETTER = "[A-Za-zα-ωΑ-Ωϑϕϵℓℝℕℤℚℂ∇∑Σ𝐀-𝟋]"
# Without braces, only where the script's end is beyond doubt: `x^Ty`, `x_t+1` and `n^1/2` each have two readings.
_RAISED = rf"""\^(?:
      [-−]?\d++(?:\.\d+)?+(?![/,]\d)
    | [-−]?(?:{_LETTER}|[a-z]{{3,12}}|(?<=\d\^)(?:st|nd|rd|th))(?![-+−/]\d)
    | \([\w+\-−/., ]{{1,24}}\) | [⊤∞†]
)"""
# A count such as `n_heads` is a name from code.
_LOWERED = rf"""_(?!(?<=n_)[a-z]{{3,}}s\b)(?:
      \d{{1,3}}(?=[A-Z](?![a-z]))(?P<goes_on>) | (?:[A-Za-z\d]{{1,12}}+|{_LETTER}|∞)(?!(?<=_[a-z])[-+−]\d)
)"""
_SHORT = re.compile(
    rf"""(?=[\^_])
    (?: (?<={_LETTER})(?<![A-Za-z_\\]{_LETTER})(?<![A-Za-z][.\d]{_LETTER}) | (?<=\d)(?=\^) | (?<=\b\d)(?=_{_LETTER}\b) )
    (?P<first>{_RAISED}|{_LOWERED}) (?P<second>(?<!\))(?=\^){_RAISED}|_(?:\d+|{_LETTER}))?+
    (?(goes_on)|(?![A-Za-z\dα-ωΑ-Ω_^@]|\.[a-z]{{1,5}}\b))""",
    re.VERBOSE,
)


def with_short_scripts(html: str, keeps_marks: bool) -> str:
    """`2^d` and `α_i`, on a base of one letter or a number, in text that is already escaped."""
    return _SHORT.sub(partial(_short, keeps_marks=keeps_marks), html)


def _short(found: re.Match[str], keeps_marks: bool) -> str:
    scripts = [script for script in (found["first"], found["second"]) if script]
    if len(scripts) == 2 and scripts[0][0] == scripts[1][0]:
        return found[0]  # a name such as w_q_2, or a tower
    return "".join(f"<{_TAGS[each[0]]}>{_mark(each[0], keeps_marks)}{each[1:]}</{_TAGS[each[0]]}>" for each in scripts)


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
    return f'<span class="mark">{sign}</span>' if is_kept else ""
