"""The few lines that stand for a review beside others. Praise alone would mislead, so they are its objections."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reviewdigest.model import Text
from reviewdigest.model.review import Comments, Passage, Points, Section
from reviewdigest.site.wording import Wording
from reviewdigest.text.objections import is_about_objections, objections

_MOST_TEXTS = 3
_ENOUGH = 300  # characters
_SHORT_ENOUGH = 700
_PRAISE = re.compile(r"(?!.*weak)(?!.*\bcons\b).*(?:strength|\bpros\b|merit|reasons? to accept)", re.IGNORECASE)
_RETELLING = re.compile(r"summary|overview|synopsis|contribution", re.IGNORECASE)
_JUDGEMENT = re.compile(r"weak|\bcons\b|review|comment|assess|evaluat|feedback|justif|limitation", re.IGNORECASE)
_SEE_ELSEWHERE = re.compile(r"\W*(?:please )?(?:see|refer to)\b[\w ]{0,30}(?:question|above|below)[\w ]{0,20}\W*", re.I)
_TURN = re.compile(r"\b(?:However|Unfortunately)\b")
_RESERVATION = re.compile(
    r"\b(?:however|but|(?:al)?though|while|despite|not?|lack|weak|concern|limit|flaw|reject|should|would|need)", re.I
)
_BETWEEN_PARAGRAPHS = re.compile(r"\n\s*\n")
_BETWEEN_SENTENCES = re.compile(r"(?<=[a-z)]{3}[.!?]) +(?=[A-Z])|(?<=[。！？])")
_A_PLACE_TO_STOP = re.compile(rf"\n\s*\n|\n(?=(?:[-*+•]|\d+[.)]) )|{_BETWEEN_SENTENCES.pattern}")
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"), ("“", "”"), (r"\begin", r"\end"))


class Excerpt(NamedTuple):
    heading: str
    anchor: str
    texts: Sequence[Text | str]
    is_abridged: bool = False  # they are the start and the end of one text

    continues: bool = False
    more: int = 0  # points that are not shown


def objections_of(sections: Sequence[Section], wording: Wording) -> Excerpt | None:
    has_own_field = any(section.key in ("strengths", "weaknesses") for section in sections)
    sections = [section for section in sections if not _only_refers(section)]
    named = _with_keys(sections, "major_comments", "weaknesses")
    named += [section for section in sections if section.heading and is_about_objections(section.heading)]
    if named:
        return _opening(wording.heading(named[0]), named[0].anchor, _texts(named[0]))
    prose = _prose(sections)
    for section, text in prose:
        if part := objections(text.source):
            return _opening(wording.language.gettext("Objections"), section.anchor, [part])
    unpraising = [section for section, _ in prose if not _PRAISE.match(section.heading)]
    # A summary mostly retells the paper, so the judgement is likelier to be in another text.
    others = [section for section in unpraising if section.key != "summary" and not _RETELLING.search(section.heading)]
    judging = [section for section in others if _JUDGEMENT.search(section.heading)]
    if has_own_field and not judging and (asked := _with_keys(sections, "questions", "minor_comments")):
        return _opening(wording.heading(asked[0]), asked[0].anchor, _texts(asked[0]))
    if len(others) > 1 and not judging:
        return None  # nothing tells which of them is the praise
    likely = [(section, text) for section, text in prose if section in (judging or others or unpraising)]
    return _start_and_end(*max(likely, key=lambda pair: len(pair[1].source)), wording) if likely else None


def gist_of(sections: Sequence[Section], wording: Wording) -> Excerpt | None:
    """Of a meta-review, whose first text gives the reasons for the decision."""
    prose = _prose(sections)
    return _start_and_end(*prose[0], wording) if prose else objections_of(sections, wording)


def _with_keys(sections: Sequence[Section], *keys: str) -> list[Section]:
    return [section for key in keys for section in sections if section.key == key]


def _only_refers(section: Section) -> bool:
    """As "See the questions below" does."""
    return bool(_SEE_ELSEWHERE.fullmatch(" ".join(text.source for text in _texts(section))))


def _opening(heading: str, anchor: str, texts: Sequence[Text | str]) -> Excerpt | None:
    """The first few, of which only the last can be cut short."""
    shown: list[Text | str] = []
    room, continues = _ENOUGH, False
    for text in texts[:_MOST_TEXTS]:
        source = text.source if isinstance(text, Text) else text
        start = _start(source)
        continues, room = start != source, room - len(start)
        shown.append(start if continues else text)
        if continues or room <= 0:
            break
    return Excerpt(heading, anchor, shown, continues=continues, more=len(texts) - len(shown)) if shown else None


def _start(source: str) -> str:
    """Up to the first end of a paragraph, a point or a sentence that is far enough in, and safe to cut at."""
    if len(source) > 1.5 * _ENOUGH:
        for place in _A_PLACE_TO_STOP.finditer(source, _ENOUGH * 2 // 3):
            if _is_closed(start := source[: place.start()]) and not start.rstrip("*_ ").endswith((":", "：")):
                return start if source[place.end() :].strip() else source
    return source


def _is_closed(part: str) -> bool:
    """Whether every formula, bracket, quotation and mark of emphasis or code that opens in it also ends in it."""
    marks_are_paired = all(part.count(mark) % 2 == 0 for mark in ("$$", "$", "**", "```", "`", '"'))
    return marks_are_paired and all(part.count(start) <= part.count(end) for start, end in _BRACKETS)


def _texts(section: Section) -> list[Text]:
    block = section.blocks[0]
    if isinstance(block, Comments):
        return [item.body for item in block.items if item.body]
    return list(block.items) if isinstance(block, Points) else [block.text] if isinstance(block, Passage) else []


def _prose(sections: Sequence[Section]) -> list[tuple[Section, Text]]:
    free = [section for section in sections if section.place == "body" and section.key in ("summary", "further")]
    return [(section, text) for section in free for text in _texts(section)]


def _start_and_end(section: Section, text: Text, wording: Wording) -> Excerpt | None:
    heading, source = wording.heading(section), text.source.strip()
    if len(source) <= _SHORT_ENOUGH:
        return Excerpt(heading, section.anchor, [text])
    paragraphs = _BETWEEN_PARAGRAPHS.split(source)
    start = next(paragraph for paragraph in (*paragraphs, source) if len(paragraph) > 60)
    start, end = _sentences(start)[0], paragraphs[-1]
    if len(end) > _SHORT_ENOUGH or len(paragraphs) == 1:
        end = " ".join(_sentences(end)[1:][-2:])
    is_sound = all(part and len(part) <= _SHORT_ENOUGH and _is_closed(part) for part in (start, end))
    if not is_sound or not _is_closed(source.rpartition(end)[0]) or end.startswith(start):
        return None
    if _TURN.search(source) and not _RESERVATION.search(f"{start} {end}"):
        return None  # the doubts lie between the two
    return Excerpt(heading, section.anchor, [start, end], is_abridged=True)


def _sentences(paragraph: str) -> list[str]:
    return list(filter(None, _BETWEEN_SENTENCES.split(paragraph)))
