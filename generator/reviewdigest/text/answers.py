"""Finding the passage in which the authors quote a point. A wrong link would put words in their mouths."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from reviewdigest.text.blocks import lines, text_of
from reviewdigest.text.points import is_reference
from reviewdigest.text.prose import Prose

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")  # each Chinese or Japanese character counts as a word
_RUN = 4  # the fewest words in a row that count as quoted
_SURE_RUN = 6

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


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def runs(said: Sequence[str], length: int) -> Iterator[Run]:
    return zip(*(said[start:] for start in range(length)), strict=False)


def repeats(removed: str, text: str) -> bool:
    """Whether a text has a run of the removed words, or all of them if they are few."""
    wanted = words(removed)
    length = min(len(wanted), _SURE_RUN)
    return not set(runs(wanted, length)).isdisjoint(runs(words(text), length))


def find_answers(points: Sequence[Asked], replies: Sequence[Prose]) -> list[Passage | None]:
    """For each point of one review, the line of the authors' replies that quotes it."""
    owners: dict[Run, int] = {}
    for number, point in enumerate(points):
        for run in runs(words(text_of(point.prose.tokens)), _SURE_RUN):
            owners[run] = number if owners.get(run, number) == number else -1
    found: list[Passage | None] = [None] * len(points)
    most = [0] * len(points)
    for passage, text in _passages(replies):
        shared = Counter(map(owners.get, runs(words(text), _SURE_RUN)))
        for owner, count in shared.items():
            if owner is not None and owner >= 0 and count > max(1, most[owner]) and not is_reference(text):
                found[owner], most[owner] = passage, count
    return found


def marked(reply: Prose, marks: Mapping[int, Mark]) -> Prose:
    """The reply with an anchor on each of these lines."""
    tokens = list(reply.tokens)
    count = 0
    for place, inline in _inlines(tokens):
        children: list[Token] = []
        for line in lines(inline):
            if mark := marks.get(count):
                start = 1 if line and line[0].tag == "br" else 0
                opener = Token("passage_open", "span", 1, {"class": "quoted", "id": mark.anchor})
                closer, links = (
                    Token("passage_close", "span", -1),
                    Token("html_inline", "", 0, meta={"html": mark.html}),
                )
                line = [*line[:start], opener, *line[start:], closer, links]
            children += line
            count += 1
        tokens[place] = Token("inline", "", 0, children=children)
    return reply.part(tokens)


def _inlines(tokens: Sequence[Token]) -> Iterator[tuple[int, Sequence[Token]]]:
    """The content of each paragraph and heading, with its place among the tokens."""
    for place, token in enumerate(tokens):
        if token.type == "inline" and tokens[place - 1].tag not in ("td", "th"):
            yield place, token.children or ()


def _passages(replies: Sequence[Prose]) -> Iterator[tuple[Passage, str]]:
    for number, reply in enumerate(replies):
        count = 0
        for _, inline in _inlines(reply.tokens):
            for line in lines(inline):
                yield Passage(number, count), text_of(line).strip()
                count += 1
