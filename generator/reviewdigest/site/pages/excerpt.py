"""What stands for a review beside others. Praise alone would mislead, so it is the review's objections."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewdigest.model import Text
from reviewdigest.model.review import Passage, Section
from reviewdigest.site.pages.body import Body
from reviewdigest.site.pages.points import Point
from reviewdigest.site.wording import Wording
from reviewdigest.site.writer import Piece, parsed
from reviewdigest.text.points import divide, kind_of_heading

_OPEN = 3  # points, before the rest are folded
_SHORT_ENOUGH = 700  # characters
_PRAISE = re.compile(r"(?!.*weak)(?!.*\bcons\b).*(?:strength|\bpros\b|merit|reasons? to accept)", re.IGNORECASE)
_RETELLING = re.compile(r"summary|overview|synopsis|contribution", re.IGNORECASE)
_JUDGEMENT = re.compile(r"weak|\bcons\b|review|comment|assess|evaluat|feedback|justif|limitation", re.IGNORECASE)
_TURN = re.compile(r"\b(?:However|Unfortunately)\b")


class Objections(NamedTuple):
    """The points of one section, with whatever the reviewer wrote between them."""

    heading: str
    first: Sequence[Point]
    rest: Sequence[Point]
    more: int  # points among the rest


class Excerpt(NamedTuple):
    heading: str
    anchor: str
    texts: Sequence[Text | Piece]  # one text whole, or some of its paragraphs


def objections_of(body: Body, wording: Wording) -> list[Objections]:
    """A review that has none, as when its weaknesses say "See the questions", gives its other points."""
    return list(_with_kinds(body, wording, "major", "weakness")) or list(
        _with_kinds(body, wording, "question", "minor")
    )


def _with_kinds(body: Body, wording: Wording, *kinds: str) -> Iterator[Objections]:
    for section in body.sections:
        parts = body.parts(section.blocks[0])
        places = [place for place, part in enumerate(parts) if part.kind in kinds]
        if not places:
            continue
        # A lead-in such as "Only small things:" bears on the points, but a longer text starts with something else.
        is_own_field = section.key not in ("summary", "further") or kind_of_heading(section.heading)
        start, end = 0 if is_own_field else places[0], places[-1] + 1
        fold = places[_OPEN - 1] + 1 if len(places) > _OPEN + 1 else end
        heading = wording.heading(section) if is_own_field else wording.points_heading(parts[start].kind)
        yield Objections(heading, parts[start:fold], parts[fold:end], sum(place >= fold for place in places))


def judgement_of(body: Body, wording: Wording) -> Excerpt | None:
    """For a review with no objection that can be told apart: the text in which it most likely judges the paper."""
    unpraising = [(section, text) for section, text in _free_texts(body) if not _PRAISE.match(section.heading)]
    # A summary mostly retells the paper, so the judgement is likelier to be in another text.
    others = [pair for pair in unpraising if pair[0].key != "summary" and not _RETELLING.search(pair[0].heading)]
    judging = [pair for pair in others if _JUDGEMENT.search(pair[0].heading)]
    if not judging and (len(others) > 1 or body.points or not unpraising):
        return None  # nothing tells which of them is the praise, or its questions say more
    section, text = max(judging or others or unpraising, key=lambda pair: len(pair[1].source))
    return _start_and_end(section, text, wording)


def gist_of(body: Body, wording: Wording) -> Excerpt | None:
    """Of a meta-review, whose first text gives the reasons for the decision."""
    texts = _free_texts(body)
    return _start_and_end(*texts[0], wording) if texts else None


def _free_texts(body: Body) -> list[tuple[Section, Text]]:
    texts = []
    for section in body.sections:
        block = section.blocks[0]
        if not (section.place == "body" and section.key in ("summary", "further") and isinstance(block, Passage)):
            continue
        if any(part.kind for part in divide(parsed(block.text), "weakness")):  # "See above" has none
            texts.append((section, block.text))
    return texts


def _start_and_end(section: Section, text: Text, wording: Wording) -> Excerpt:
    """Of a long text, its first and last paragraphs, and between them the one in which it turns to its doubts."""
    parts = divide(parsed(text), "weakness") if len(text.source) > _SHORT_ENOUGH else []
    paragraphs = [part.prose for part in parts if part.kind or part is parts[-1]]
    turns = [paragraph for paragraph in paragraphs if _TURN.search(paragraph.plain())]
    chosen = list(dict.fromkeys([*paragraphs[:1], *turns[:1], *paragraphs[-1:]]))
    is_whole = len(chosen) == len(paragraphs)
    texts: list[Text | Piece] = [text] if is_whole else [Piece(text, paragraph) for paragraph in chosen]
    return Excerpt(wording.heading(section), section.anchor, texts)
