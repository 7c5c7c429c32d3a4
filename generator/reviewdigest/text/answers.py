"""Finding the passage in which the authors quote a point. A wrong link would put words in their mouths."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from markdown_it.token import Token

from reviewdigest.text.blocks import LABEL, lines, text_of
from reviewdigest.text.points import is_reference
from reviewdigest.text.prose import Prose

_JOINERS = "‐‑’\xad\u200b"
_BEYOND_ASCII = re.compile("[^\x00-\x7f]")
_SIGNS_AS_SPACES = bytes(byte if byte > 0x7F or chr(byte).isalnum() else 0x20 for byte in range(0x100))
_END_OF_CLAUSE = re.compile(r"""["“”«»」\]。？：]|[.?!:](?= )""")
_NUMBER = r"(w|weakness(?:es)?|q|questions?)[-.# ]{0,2}(\d\d?)\b"
_NUMBERS = re.compile(rf"\W*(?:(?:re|response|reply|answer|regarding|to)\W+)*(?:{_NUMBER}(?:\W|and)*)+", re.IGNORECASE)
_SPEAKER = re.compile(r"(?:[QWC]|Question|Weakness|Comment|Reviewer): ")
_RUN, _LONG_RUN, _REMOVED_RUN = 4, 8, 6  # words in a row

Run = tuple[str, ...]


class Asked(NamedTuple):
    prose: Prose
    kind: str
    number: int


class Passage(NamedTuple):
    reply: int
    line: int


class Mark(NamedTuple):
    anchor: str
    html: str  # which follows the passage


class _Quote(NamedTuple):
    point: int  # its place among the points
    passage: Passage
    is_set_apart: bool  # as a line of its own or at the start of one, and not within the authors' sentence
    words: int


def words(text: str) -> list[str]:
    """Bytes are translated far faster than a pattern finds words."""
    spaced = text.lower()
    if not spaced.isascii():
        spaced = _BEYOND_ASCII.sub(lambda found: _spaced(found[0]), spaced)
    return spaced.encode().translate(_SIGNS_AS_SPACES, b"-'").decode().split()


@cache
def _spaced(character: str) -> str:
    if "\u3040" <= character <= "\u9fff":  # each Chinese or Japanese character counts as a word
        return f" {character} "
    if character.isalnum():
        return character
    return "" if character in _JOINERS else " "


def repeats(removed: str, text: str) -> bool:
    """Whether a text has a run of the removed words, or all of them if they are few."""
    wanted = words(removed.replace("-", " "))
    return _share_a_run(wanted, words(text.replace("-", " ")), min(len(wanted), _REMOVED_RUN))


def find_answers(
    points: Sequence[Asked], replies: Sequence[Prose], first_round: int | None = None
) -> list[Passage | None]:
    """For each point of one review, the line of the authors' replies that quotes it, or else that names its number.

    Only the `first_round` replies came before the reviewer wrote again. In a later one, "Q1" may be a new question.
    """
    passages = dict(_passages(replies)) if points else {}
    if not passages:
        return [None] * len(points)
    texts = [text_of(point.prose.tokens) for point in points]
    quotes = list(_quotes(texts, passages))
    early = {passage: text for passage, text in passages.items() if first_round is None or passage.reply < first_round}
    found = _by_number(points, texts, early, quotes)
    # The first full quotation is best. A long run within a sentence is the last resort.
    by_strength = sorted(quotes, key=lambda quote: (not quote.is_set_apart, -min(quote.words, _LONG_RUN)))
    for quote in reversed(by_strength):
        if quote.is_set_apart:
            found[quote.point] = quote.passage
    for quote in by_strength:
        found.setdefault(quote.point, quote.passage)
    return [found.get(place) for place in range(len(points))]


def marked(reply: Prose, marks: Mapping[int, Mark]) -> Prose:
    """The reply with an anchor on each of these lines."""
    tokens = list(reply.tokens)
    count = 0
    for place in _paragraphs(tokens):
        children: list[Token] = []
        for line in lines(tokens[place].children or ()):
            if mark := marks.get(count):
                start = 1 if line[0].tag == "br" else 0
                opener = Token("passage_open", "span", 1, {"class": "quoted", "id": mark.anchor})
                links = Token("html_inline", "", 0, meta={"html": mark.html})
                line = [*line[:start], opener, *line[start:], Token("passage_close", "span", -1), links]
            children += line
            count += 1
        tokens[place] = Token("inline", "", 0, children=children)
    return reply.part(tokens)


def _paragraphs(tokens: Sequence[Token]) -> Iterator[int]:
    """Where the content of each paragraph and heading is."""
    for place, token in enumerate(tokens):
        if token.type == "inline" and tokens[place - 1].tag not in ("td", "th"):
            yield place


def _passages(replies: Sequence[Prose]) -> Iterator[tuple[Passage, str]]:
    for number, reply in enumerate(replies):
        count = 0
        for place in _paragraphs(reply.tokens):
            for line in lines(reply.tokens[place].children or ()):
                yield Passage(number, count), text_of(line).strip()
                count += 1


def _runs(said: Sequence[str], length: int) -> Iterator[Run]:
    return zip(*[said[start:] for start in range(length)], strict=False)


def _share_a_run(one: Sequence[str], other: Sequence[str], length: int) -> bool:
    return not set(_runs(one, length)).isdisjoint(_runs(other, length))


def _without_label(text: str) -> str:
    label = _NUMBERS.match(text) or LABEL.match(text) or _SPEAKER.match(text)
    return text[label.end() :] if label else text


def _quotes(points: Sequence[str], passages: Mapping[Passage, str]) -> Iterator[_Quote]:
    said = [words(_without_label(text)) for text in points]
    owners: dict[Run, set[int]] = {}
    for point, own in enumerate(said):
        for run in _runs(own, _RUN):
            owners.setdefault(run, set()).add(point)
    for passage, whole in passages.items():
        text = _without_label(whole)
        line = words(text)
        if 1 < len(line) < _RUN and said.count(line) == 1:
            yield _Quote(said.index(line), passage, True, len(line))
        if owners.keys().isdisjoint(_runs(line, _RUN)) or is_reference(whole):
            continue
        opening = len(words(_END_OF_CLAUSE.split(text.lstrip('"“«[ '), 1)[0]))
        for point, shared in _shared_words(line, owners):
            is_opening = opening > _RUN and len(shared.intersection(range(opening))) >= 0.7 * opening
            if is_opening or len(shared) >= 0.6 * len(line):
                yield _Quote(point, passage, True, len(shared))
            elif len(shared) >= _LONG_RUN and _share_a_run(said[point], line, _LONG_RUN):
                yield _Quote(point, passage, False, len(shared))


def _shared_words(line: Sequence[str], owners: Mapping[Run, set[int]]) -> Iterator[tuple[int, set[int]]]:
    """The places of the words that a line has from each point, unless another point has all of those too."""
    shared: dict[int, set[int]] = {}
    for start, run in enumerate(_runs(line, _RUN)):
        for point in owners.get(run, ()):
            shared.setdefault(point, set()).update(range(start, start + _RUN))
    for point, places in shared.items():
        if all(len(places - others) >= _RUN or places > others for other, others in shared.items() if other != point):
            yield point, places


def _by_number(
    points: Sequence[Asked], texts: Sequence[str], passages: Mapping[Passage, str], quotes: Sequence[_Quote]
) -> dict[int, Passage]:
    """Lines that start with "W2" or "Question 2". Authors often count for themselves, so any doubt ends it."""
    named: dict[str, dict[int, Passage]] = {"weakness": {}, "question": {}}
    for passage, text in passages.items():
        if start := _NUMBERS.match(text):
            for name, number in re.findall(_NUMBER, start[0].lower()):
                named["weakness" if name[0] == "w" else "question"].setdefault(int(number), passage)
    found: dict[int, Passage] = {}
    for kind, by_number in named.items():
        places = [place for place, point in enumerate(points) if point.kind == kind]
        numbers = [_written_number(points[place], texts[place]) for place in places]
        if not any(numbers) and len(by_number) == len(places) > 1:
            numbers = [points[place].number for place in places]
        meant = dict(zip(numbers, places, strict=True))
        if len(meant) < len(places) or not by_number.keys() <= meant.keys():
            continue
        # "Q1, Q2, Q3" with no "W1" beside them usually count all that the reviewer said.
        counts_on = max(by_number, default=0) == len(by_number)
        if kind == "question" and counts_on and not named["weakness"] and len(places) < len(points):
            continue
        linked = {meant[number]: passage for number, passage in by_number.items()}
        if not any(_contradicts(quotes, point, passage) for point, passage in linked.items()):
            found |= linked
    return found


def _written_number(point: Asked, text: str) -> int:
    """The number that the reviewer gave it, or 0."""
    tokens = point.prose.tokens
    if tokens and tokens[0].tag == "ol":
        return int(tokens[1].info)
    label = LABEL.match(text)
    number = re.fullmatch(r"\W*(?:[WQ][a-z]*\W*)?(\d+)\W*", label[0]) if label else None
    return int(number[1]) if number else 0


def _contradicts(quotes: Sequence[_Quote], point: int, passage: Passage) -> bool:
    """Whether the line with a point's number, or the next, quotes only other points."""
    here = (passage, Passage(passage.reply, passage.line + 1))
    quoted = {quote.point for quote in quotes if quote.is_set_apart and quote.passage in here}
    return bool(quoted) and point not in quoted
