"""Emphasis, at word boundaries only. In `p*d`, `x*`, `n**2` and `__init__` the marks are the writer's own."""

import re
import unicodedata

from markdown_it.rules_inline.state_inline import Delimiter, StateInline

from reviewdigest.text.parse import entities
from reviewdigest.text.parse.inline_rules import MOST_LEVELS, parse_part
from reviewdigest.text.writing import has_right_to_left, is_cjk

_RUN = re.compile(r"\*+|_+")
# A dunder, a significance level, or Python's starred arguments.
_NEVER_OPENS = re.compile(r"__\w+__|\*+p ?[<=≤](?![^*]{1,16}\*+(?![\w*]))|\*+(?:kw)?args\b(?!\*)")
_UNDERSCORED = re.compile(r"_(?:[^\s_]{1,80}+|(?P<words>(?:[^_]|(?<=[^\W_])_(?=[^\W_])){1,600}+))_")
# Names in code start or end with an underscore too, as `_fit` and `coef_` do.
_BEFORE_A_NAME = re.compile(
    r"\b(?:call(?:s|ed|ing)?|method|function|attribute|variable|field|suffix|prefix|private) \Z"
)
_HOLDS_A_NAME = re.compile(
    r"^[a-z\d]+(?:[_(]| (?:method|function|attribute|suffix)\b)|(?:\b(?:coef|intercept|lambda|mul)|[_.][a-z]+)\Z"
)
_A_STAR = re.compile(r"(?<=\bthe A)\*|(?<=\ban A)\*|(?<=A)\* (?:search|algorithm)")
_STRUCK = re.compile(r"(?<!~)~~(?=[^\s~])((?:[^~]|~(?!~)){1,1000}+)(?<=\S)~~(?!~)")
_MAY_PRECEDE = frozenset("([\"'“‘«—–/~")
_MAY_START = frozenset("([\"'“‘«\\\x02§$#<~≈")
_CJK_OPENING_BRACKETS = frozenset("（「『【《〈〔［")
_MAY_END = frozenset(")]}\"'”’».,:;!?%…\x03")
_MAY_FOLLOW = frozenset(")]\"'”’».,:;!?…—–-/~،؛؟।")
_MAY_FOLLOW_TWO_STARS = frozenset("±%+[\\\x02")  # as after the best figure in a table


def emphasis(state: StateInline, silent: bool) -> bool:
    """Offer a run of marks to markdown-it's own pairing, under stricter rules than CommonMark's."""
    text, start = state.src, state.pos
    run = _RUN.match(text, start, state.posMax)
    if not run:
        return False
    marks, end = run[0], run.end()
    before = text[max(0, start - 2) : start].rjust(2)
    after = text[end : min(end + 2, state.posMax)].ljust(2)
    if before[1] == ";":
        before = (entities.meant_before(text, start) or before).rjust(2)
    if after[0] == "&":
        after = (entities.meant_after(text, end) or after).ljust(2)
    if before[1] == "{":
        before = "  "  # the start of a group such as \emph{…}
    opens = _opens(before, after, marks) and not _NEVER_OPENS.match(text, start)
    opens = opens and (marks != "_" or _underscores_a_phrase(text, start))
    closes = _closes(before, after, marks) and _is_awaited(state.delimiters, marks)
    closes = closes and not (marks == "*" and _is_starred_letter(text, start))
    return _offer(state, marks, opens, closes)


def emphasis_without_spaces(state: StateInline, silent: bool) -> bool:
    """For the editor's pages. CommonMark leaves the stars in `**「重要」**です`, since no space follows them."""
    run = None if silent else _RUN.match(state.src, state.pos, state.posMax)
    if not run:
        return False
    before, after = state.src[run.start() - 1 : run.start()], state.src[run.end() : min(run.end() + 1, state.posMax)]
    return (is_cjk(before) or is_cjk(after)) and _offer(state, run[0], bool(after.strip()), bool(before.strip()))


def _offer(state: StateInline, marks: str, opens: bool, closes: bool) -> bool:
    state.pos += len(marks)
    if len(marks) > 3 or not (opens or closes):
        state.append_pending(marks)
        return True
    for mark in marks:
        state.push("text", "", 0).content = mark
        state.delimiters.append(Delimiter(ord(mark), len(marks), len(state.tokens) - 1, -1, opens, closes))
    return True


def struck_out(state: StateInline, silent: bool) -> bool:
    found = _STRUCK.match(state.src, state.pos, state.posMax)
    before = state.src[state.pos - 1 : state.pos]
    if not found or state.level >= MOST_LEVELS or ((before.isalnum() or before == "_") and not is_cjk(before)):
        return False
    state.push("s_open", "s", 1)
    parse_part(state, *found.span(1), found.end())
    state.push("s_close", "s", -1)
    return True


def _opens(before: str, after: str, marks: str) -> bool:
    bracket_of_a_call = before[1] in "([/" and (before[0].isalnum() or before[0] in ")]")
    at_boundary = before[1].isspace() or (before[1] in _MAY_PRECEDE and not bracket_of_a_call)
    at_boundary = at_boundary or (marks == "**" and before[1] in "=/")
    # Arabic and Hebrew join "and" or "in" to the next word.
    at_boundary = at_boundary or (before[0].isspace() and has_right_to_left(before[1]))
    starts_a_word = after[0].isalnum() or after[0] in _MAY_START or (marks == "**" and after[0] in "+-−±>|")
    starts_a_word = starts_a_word or after[0] in _CJK_OPENING_BRACKETS
    return starts_a_word and (at_boundary or _is_cjk_boundary(before[1], after[0], marks))


def _closes(before: str, after: str, marks: str) -> bool:
    at_boundary = after[0].isspace() or after[0] in _MAY_FOLLOW or (marks == "**" and after[0] in _MAY_FOLLOW_TWO_STARS)
    ends_a_word = before[1].isalnum() or before[1] in _MAY_END or (marks == "**" and before[1] in "+#°×|>")
    ends_a_word = ends_a_word or _is_last_of_a_word(before[1])
    return ends_a_word and (at_boundary or _is_cjk_boundary(after[0], before[1], marks))


def _is_cjk_boundary(outside: str, inside: str, marks: str) -> bool:
    """These scripts put no spaces between words, so any place is a boundary. One star after `FID` may be its own."""
    return is_cjk(outside) or (len(marks) > 1 and marks[0] == "*" and is_cjk(inside))


def _is_last_of_a_word(character: str) -> bool:
    """Other scripts' punctuation, and the vowel signs that end words in Arabic, Hindi and Thai."""
    is_foreign = character >= "\u0300" and not "\u2000" <= character < "\u3000"
    return is_foreign and unicodedata.category(character) in ("Mn", "Mc", "Po", "Pe")


def _underscores_a_phrase(text: str, start: int) -> bool:
    found = _UNDERSCORED.match(text, start)
    if not found or not found["words"]:
        return bool(found)
    return not _HOLDS_A_NAME.search(found["words"]) and not _BEFORE_A_NAME.search(text, max(0, start - 12), start)


def _is_starred_letter(text: str, star: int) -> bool:
    """`x*` is an optimum, unless nothing else can close the emphasis, as in `*independent of T*`."""
    letter = text[star - 1]
    if not letter.isalpha() or text[star - 2 : star - 1] not in " (" or is_cjk(letter):
        return False
    before, after = text[max(0, star - 300) : star - 1], text[star + 1 : star + 300]
    closes_later = re.match(r"[^*]*[^\s*(]\*(?!\w)", after)
    recurs = re.search(rf"(?<![\w*]){letter}\*", f"{before} {after}") or re.search(r"\s[A-Za-z]\*[^*]*\Z", before)
    return bool(closes_later or recurs or _A_STAR.match(text, star) or re.match(r" ?[=<>≤≥∈]", after))


def _is_awaited(delimiters: list[Delimiter], marks: str) -> bool:
    """CommonMark lets one star close half of a pair, which would turn `**RRT* fails**` into another name."""
    unclosed = 0
    for earlier in delimiters[-40:]:
        if chr(earlier.marker) == marks[0] and (earlier.length in (len(marks), 3) or len(marks) == 3):
            unclosed += -1 if earlier.close and unclosed else earlier.open
    return unclosed > 0
