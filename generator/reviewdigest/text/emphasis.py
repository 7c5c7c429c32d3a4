"""Emphasis, at word boundaries only. In `p*d`, `x*`, `n**2` and `__init__` the marks are the writer's own."""

import re

from markdown_it.rules_inline.state_inline import Delimiter, StateInline

_RUN = re.compile(r"\*+|_+")
# A dunder, a significance level, or one underscore that does not close within the word, as in `_fit` and `coef_`.
_NEVER_OPENS = re.compile(r"__\w+__|\*+p ?[<=≤](?![^*]{1,16}\*+(?![\w*]))|_(?!_|[^\s_]{1,80}_)")
_MAY_PRECEDE = frozenset("([\"'“‘«—–/，。：；、（")
_MAY_START = frozenset("([\"'“‘«\\\x02§$#<~≈（「")
_MAY_END = frozenset(")]}\"'”’».,:;!?%…\x03）」。：，！？")
_MAY_FOLLOW = frozenset(")]\"'”’».,:;!?…—–-/，。：；、（）！？")


def emphasis(state: StateInline, silent: bool) -> bool:
    """Offer a run of marks to markdown-it's own pairing, under stricter rules than CommonMark's."""
    text, start = state.src, state.pos
    run = _RUN.match(text, start, state.posMax)
    if not run:
        return False
    marks, end = run[0], run.end()
    before = text[max(0, start - 2) : start].rjust(2)
    after = text[end : min(end + 2, state.posMax)].ljust(2)
    if start and text[start - 1] == "{":
        before = "  "  # the start of a group such as \emph{…}
    opens = _opens(before, after, marks) and not _NEVER_OPENS.match(text, start)
    closes = _closes(before, after, marks) and _is_awaited(state.delimiters, marks)
    state.pos = end
    if len(marks) > 3 or not (opens or closes):
        state.append_pending(marks)
        return True
    for mark in marks:
        state.push("text", "", 0).content = mark
        state.delimiters.append(Delimiter(ord(mark), len(marks), len(state.tokens) - 1, -1, opens, closes))
    return True


def _opens(before: str, after: str, marks: str) -> bool:
    bracket_of_a_call = before[1] in "([/" and (before[0].isalnum() or before[0] in ")]")
    at_boundary = before[1].isspace() or _is_cjk(before[1]) or (before[1] in _MAY_PRECEDE and not bracket_of_a_call)
    return at_boundary and (after[0].isalnum() or after[0] in _MAY_START or (marks == "**" and after[0] in "+-−±>|"))


def _closes(before: str, after: str, marks: str) -> bool:
    starred_letter = marks == "*" and before[1].isalpha() and before[0] in " (" and not _is_cjk(before[1])
    at_boundary = after[0].isspace() or after[0] in _MAY_FOLLOW or _is_cjk(after[0])
    ends_a_word = before[1].isalnum() or before[1] in _MAY_END or (marks == "**" and before[1] in "+#°×|>")
    return at_boundary and ends_a_word and not starred_letter


def _is_awaited(delimiters: list[Delimiter], marks: str) -> bool:
    """CommonMark lets one star close half of a pair, which would turn `**RRT* fails**` into another name."""
    unclosed = 0
    for earlier in delimiters[-40:]:
        if chr(earlier.marker) == marks[0] and (earlier.length in (len(marks), 3) or len(marks) == 3):
            unclosed += -1 if earlier.close and unclosed else earlier.open
    return unclosed > 0


def _is_cjk(character: str) -> bool:
    """These scripts put no spaces between words, so any place is a boundary."""
    return "\u3040" <= character <= "\u9fff" or "\uac00" <= character <= "\ud7af"
