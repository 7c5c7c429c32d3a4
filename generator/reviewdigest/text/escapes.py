"""Commands eaten by JSON escapes: with one backslash, `\\times` arrives as a tab and `imes`."""

import re

from reviewdigest.text.vocabulary import commands

EATEN = "a command eaten by a JSON escape"

_LETTERS = {"\a": "a", "\b": "b", "\t": "t", "\n": "n", "\v": "v", "\f": "f", "\r": "r"}
_CANDIDATE = re.compile("([\a-\r])([A-Za-z]+)")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
# A line may really start with the "u" of \nu, but not straight after one of these.
_NO_BREAK_AFTER = ("_", "^", "{", "(", "\\mu")


def restore_in_math(tex: str) -> str:
    def restored(found: re.Match[str]) -> str:
        control, rest = found.groups()
        at = found.start()
        if control not in "\t\n\r":
            eaten = True
        elif _LETTERS[control] + rest not in commands():
            eaten = False
        elif control == "\n":
            eaten = len(rest) > 1 or tex.endswith(_NO_BREAK_AFTER, 0, at) or (at == 0 and not tex[-1].isspace())
        else:  # a tab before one letter may be indentation
            eaten = control == "\r" or len(rest) > 1 or (rest == "o" and not tex.endswith(("\n", "\t"), 0, at))
        return f"\\{_LETTERS[control]}{rest}" if eaten else found[0]

    return _CANDIDATE.sub(restored, tex)


def restore_in_prose(text: str) -> str:
    """Narrower than in math, because here tabs and line breaks are ordinary."""

    def restored(found: re.Match[str]) -> str:
        control, rest = found.groups()
        if control == "\n" or _LETTERS[control] + rest not in commands():
            return found[0]
        eaten = control != "\t" or len(rest) > 3 or (len(rest) > 1 and text.startswith(("{", "_", "^"), found.end()))
        return f"\\{_LETTERS[control]}{rest}" if eaten else found[0]

    return _CANDIDATE.sub(restored, text)


def without_controls(text: str) -> str:
    return _CONTROLS.sub(" ", text).replace("\r", "\n")
