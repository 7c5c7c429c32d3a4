"""Where a reviewer's objections are, in a text that also praises. Only its lines are read; nothing is parsed."""

import re
import textwrap
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from reviewdigest.text.parse.litter import may_have_litter, without_litter

_FAULTS = (
    r"weakness(?:es)?|weak (?:points?|aspects?)|cons|concerns?|issues?|problems|flaws?|shortcomings?|drawbacks?"
    r"|limitations?|criticisms?|critiques?|objections?|negatives|negative (?:points|aspects)|reasons? to reject"
    r"|(?:areas|room|opportunities) for improvement|(?<=major )(?:comments|points)"
    r"|schwächen|kritikpunkte|debilidades|puntos débiles|faiblesses|points faibles"
    r"|缺点|不足(?:之处)?|弱点|短所|問題点|懸念点?"
)
_WEIGHTS = r"main|major|key|critical|primary|significant|serious|fundamental|overall|summary of|the|my|主要|主な"
_FAULT = re.compile(rf"(?<![a-z])(?:{_FAULTS})(?![a-z])")
_GENERAL = re.compile(rf"(?:(?:{_WEIGHTS}) ?)*(?:{_FAULTS})(?: identified)?")
_PRAISE = re.compile(r"\b(?:strengths?|pros|positives?|strong points|merits|stärken|fortalezas|forts)\b|优点|長所|強み")
_REQUEST = re.compile(r"questions?|suggestions?|feedback|comments|improvements?")
_CLOSING = re.compile(r"(?:overall|final|in )? ?(?:conclusion|summary|verdict|recommendations?|assessment|questions)?")
_AND = re.compile(r" ?(?:\band\b|[&/,]) ?")
_SENTENCE = re.compile(r"\b(?:is|are|has|have|includes?|suffers|contains|however)\b")
_LABEL = re.compile(
    r"""(?P<hashes>\#{1,6}[ ]+)? (?P<bullet>[-+*][ ]+)? (?P<bold>\*{1,3}|__)?
    (?P<number>\(?(?:\d{1,2}|[a-zIVX])[.)][ ]+)? (?P<inner_bold>\*\*)?
    \[?(?P<words>[^\W\d_][^:：*\]\n.]{0,90}?)\]? [ ]*
    (?: (?P<stop>[:：](?:\*{1,3}|__)? | \.?(?:\*{1,3}|__)[:：]?) [ ]* | $ )""",
    re.VERBOSE,
)
# Without a heading: a first numbered weakness, a label in mid-line, or a sentence that turns to the faults.
_TURN = re.compile(
    rf"(?<=[.!?] )\**(?=[A-Z])(?i:(?:(?:{_WEIGHTS}) )*(?!limitation)(?:{_FAULTS}))\**:"
    rf"|^(?:[-+*] +|#+ +)?[*(\[]*W-?1\b|(?:^|(?<=[.!?] ))(?=[A-Z])(?i:"
    rf"(?:(?:{_WEIGHTS}) )*(?!limitations are)(?:{_FAULTS}) (?:is|are|includes?|lies?)\b"
    rf"|however,(?:(?! no )[^.\n]){{0,80}} (?:{_WEIGHTS}|several)(?<!the) (?:\w+ ){{0,3}}(?:{_FAULTS})\b)",
    re.MULTILINE,
)


class _Kind(IntEnum):
    """Objections come first, the best evidence of a review's main ones at the top."""

    GENERAL = auto()  # "Weaknesses", "Major concerns"
    NARROW = auto()  # "Limitations", "Reproducibility issues"
    MINOR = auto()
    PRAISE = auto()
    CLOSING = auto()
    OTHER = auto()


class _Heading(NamedTuple):
    kind: _Kind
    level: int  # smaller is higher: hashes, then a line of its own, then a lead-in, then an item's lead-in
    start: int
    text_start: int  # its own start, if its words qualify what follows


_OWN_LINE, _LEAD_IN, _IN_ITEM = 7, 8, 9


def is_about_objections(heading: str) -> bool:
    """For a form's own heading. Under "Limitations" a form asks whether the authors state theirs."""
    return _kind(heading.replace("_", " ").strip(" :：").lower()) is _Kind.GENERAL


def objections(source: str) -> str:
    """What follows a heading such as "Weaknesses", up to a heading of another kind, or "" if there is none."""
    source = source.replace("\r\n", "\n")
    if may_have_litter(source):
        source, _ = without_litter(source)
    headings = list(_headings(source))
    best = min(headings, key=lambda heading: heading.kind, default=None)
    # Beside a list of minor points, the real objections are somewhere in the running text, unless that is all praise.
    least = _Kind.MINOR if any(heading.kind is _Kind.PRAISE for heading in headings) else _Kind.NARROW
    if (not best or best.kind is not _Kind.GENERAL) and (turn := _TURN.search(source)):
        best = _Heading(_Kind.GENERAL, 0, turn.start(), turn.start())
    if not best or best.kind > least:
        return ""
    ends = (each.start for each in headings if each.start > best.start and _ends(best, each, source))
    return textwrap.dedent(source[best.text_start : next(ends, None)]).strip()


def _ends(opener: _Heading, later: _Heading, source: str) -> bool:
    if later.kind is _Kind.OTHER:
        is_first_subheading = "\n" not in source[opener.start : later.start].strip() and opener.level < _LEAD_IN
        return later.level <= opener.level and not is_first_subheading
    return later.kind > _Kind.MINOR and later.level <= max(opener.level, _LEAD_IN)


def _headings(source: str) -> Iterator[_Heading]:
    end, in_code = 0, False
    for line in source.split("\n"):
        start, end = end, end + len(line) + 1
        in_code ^= line.lstrip().startswith("```")
        label = None if in_code else _LABEL.match(line.rstrip())
        if not label:
            continue
        words, stands_alone = label["words"].lower(), label.end() == len(line.rstrip())
        if not label["hashes"] and (_SENTENCE.search(words) or (not label["stop"] and words.count(" ") > 3)):
            continue
        if label["hashes"]:
            level = label["hashes"].count("#")
        else:
            level = _IN_ITEM if label["bullet"] or label["number"] else _OWN_LINE if stands_alone else _LEAD_IN
        kind = _kind(words)
        if level == _IN_ITEM and kind in (_Kind.NARROW, _Kind.MINOR):
            continue  # "3. Honest about limitations" may be praise
        yield _Heading(kind, level, start, start + label.end() if _GENERAL.match(words) else start)


def _kind(words: str) -> _Kind:
    if _PRAISE.search(words):
        return _Kind.OTHER if _FAULT.search(words) else _Kind.PRAISE
    if words and _CLOSING.fullmatch(words):
        return _Kind.CLOSING
    first, *others = _AND.split(re.sub(r" ?\(.*\)", "", words))
    names_faults = any(found.end() == len(first) or _GENERAL.fullmatch(first) for found in _FAULT.finditer(first))
    if not names_faults or "ethic" in words or not all(_FAULT.search(each) or _REQUEST.search(each) for each in others):
        return _Kind.OTHER
    if "minor" in first:
        return _Kind.MINOR
    is_general = _GENERAL.fullmatch(first) or first.startswith(("major ", "main ", "critical "))
    return _Kind.GENERAL if is_general and not first.startswith("limitation") else _Kind.NARROW
