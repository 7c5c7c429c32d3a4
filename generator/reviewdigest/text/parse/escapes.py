"""Commands eaten by JSON escapes: with one backslash, `\\times` arrives as a tab and `imes`."""

import re

from reviewdigest.text.math.vocabulary import commands
from reviewdigest.text.remarks import DOUBTFUL_BREAK

EATEN = "a command eaten by a JSON escape"
DOUBTFUL = DOUBTFUL_BREAK.message

_LETTERS = {"\a": "a", "\b": "b", "\t": "t", "\n": "n", "\v": "v", "\f": "f", "\r": "r"}
_CANDIDATE = re.compile("([\a-\r])([A-Za-z]+)")
_CANDIDATE_IN_PROSE = re.compile("([\a\b\t\v\f\r])([A-Za-z]+)")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
# A line may really start with the "u" of \nu, but not after these, where nobody breaks a line.
_NEVER_BREAKS = re.compile(r"(?:[_^]|\\mu)\Z")
_NEVER_BREAKS_INLINE = re.compile(r"(?:[ {(]|(?<![\\A-Za-z])[A-Za-z0-9])\Z")
_MAY_BE_EATEN = re.compile(r"\n[uei](?![A-Za-z])")


def restore_in_math(tex: str, display: bool) -> str:
    def restored(found: re.Match[str]) -> str:
        control, rest = found.groups()
        at = found.start()
        if control not in "\t\n\r":
            eaten = True
        elif _LETTERS[control] + rest not in commands():
            eaten = False
        elif control == "\n":
            eaten = len(rest) > 1 or _is_no_place_for_a_break(tex, at, display)
        else:  # a tab before one letter may be indentation
            eaten = control == "\r" or len(rest) > 1 or (rest == "o" and not tex.endswith(("\n", "\t"), 0, at))
        return f"\\{_LETTERS[control]}{rest}" if eaten else found[0]

    return _CANDIDATE.sub(restored, tex)


def is_doubtful(tex: str, display: bool) -> bool:
    """Whether a line break that was kept could as well be the start of \\nu, \\ne or \\ni."""
    return not display and bool(_MAY_BE_EATEN.search(tex))


def _is_no_place_for_a_break(tex: str, at: int, display: bool) -> bool:
    before = tex[max(0, at - 3) : at]
    if _NEVER_BREAKS.search(before):
        return True
    return not display and (bool(_NEVER_BREAKS_INLINE.search(before)) if at else not tex[-1].isspace())


def restore_in_prose(text: str) -> str:
    """Narrower than in math, because here tabs and line breaks are ordinary."""

    def restored(found: re.Match[str]) -> str:
        control, rest = found.groups()
        if _LETTERS[control] + rest not in commands():
            return found[0]
        eaten = control != "\t" or len(rest) > 3 or (len(rest) > 1 and text.startswith(("{", "_", "^"), found.end()))
        return f"\\{_LETTERS[control]}{rest}" if eaten else found[0]

    return _CANDIDATE_IN_PROSE.sub(restored, text)


def without_controls(text: str) -> str:
    return _CONTROLS.sub(" ", text).replace("\r", "\n")
