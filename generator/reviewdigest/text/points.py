"""Dividing a review's text into points. Every word stays, in its order, in a point or between two."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from reviewdigest.text.blocks import Block, blocks_of, cut, elements, tokens_of
from reviewdigest.text.headings import IN_ITEM, IN_LINE, TURN, Heading, Topic, heading_of, topic_of
from reviewdigest.text.prose import Prose

_REFERENCE_KEY = re.compile(
    r"\[(?![WQ]\d)(?:(?i:ref|[a-z])?[-. ]?\d+|[^\]\n]{1,30}\d{4}[a-z]?|[A-Za-z]|\*+)\][:.]? *(?:[^a-z ,]|http)"
)
_AUTHOR_LIST = re.compile(r"(?:\[\w+\] )?[A-Z][\w'’-]+(?:, [A-Z]\.| [A-Z]{1,2},|, [A-Z]\w+, |,? et al\.?,? [\"“])")
_SOURCE = re.compile(r"\b(?:19|20)\d\d\b|http|arXiv|et al")
_OPINION = re.compile(r"\b(?:I [a-z]|[Tt]h(?:e|is) (?:authors?|paper|proposed)|should|[Pp]lease|is (?:missing|not))")
_ANNOUNCES = re.compile(
    r"""\b(?: (?:concern|question|comment|issue|point|suggestion|reason)s | weakness\w* | follow\w+ | below )
        \b [^.]{0,60} [:：] $
    | ^.{0,120} \b(?: follows | below | (?:several|some|few|two|three|following)[ ](?:\w+[ ])?(?:concern|question)s )
        \W* $""",
    re.VERBOSE | re.IGNORECASE,
)
_CLOSES = re.compile(
    r"(?i)(?:overall|in (?:summary|conclusion|short)|to (?:sum|conclude)|all in all|thanks?)\b"
    r"|.{0,200}\b(?:rais|increas|reconsider|adjust|chang|updat)\w+ (?:my|the) (?:score|rating)"
)
_SAYS_NOTHING = re.compile(
    r"""\W* (?: n/?a | nil | no(?:ne)? (?: (?:[ ]\w+){0,2} [ ] (?:questions?|weakness(?:es)?|concerns) )?
    | (?:please,?[ ])? (?:see|refer|check|address|answer|as|same[ ]as|listed) \b
        [^.?]{0,40} (?:question|weakness|above|below) [^.?]{0,25} )? \W*""",
    re.VERBOSE | re.IGNORECASE,
)
_FIRST_WEAKNESS = re.compile(r"[(\[]?W-?1\b")
_BRIEF, _LONGEST_LEAD_IN = 80, 300  # characters
_LOOK_AHEAD = 40  # blocks
_KINDS = {Topic.OBJECTIONS: "weakness", Topic.QUESTIONS: "question"}


class Part(NamedTuple):
    prose: Prose
    kind: str  # "weakness" or "question", and empty for what is no point


@dataclass(slots=True)
class _Piece:
    """A block in its place among the headings."""

    block: Block
    heading: Heading | None
    kind: str = ""  # of the points where it stands

    @property
    def is_title(self) -> bool:
        return bool(self.heading and self.heading.stands_alone)

    @property
    def topic(self) -> Topic:
        return self.heading.topic if self.heading else Topic.OTHER

    @property
    def style(self) -> str:
        """The "2." of "2. Weaknesses" numbers no point."""
        return "" if self.is_title and self.topic is not Topic.OTHER else self.block.style


class _Group(NamedTuple):
    kind: str
    pieces: list[_Piece]


def kind_of_heading(heading: str) -> str:
    """The kind of points under a form's heading. Under "Limitations" it asks whether the authors state theirs."""
    return _KINDS.get(topic_of(heading) or Topic.OTHER, "")


@lru_cache(maxsize=256)
def divide(prose: Prose, kind: str = "") -> list[Part]:
    """All of a text, as points and what stands between them.

    `kind` is that of the text's field. Without one, only what stands under a heading such as "Weaknesses" is a point.
    """
    blocks = blocks_of(prose.tokens)
    if all(block.shape == "line" for block in blocks[1:]):
        _take_lines_for_paragraphs(blocks)
    pieces = list(_pieces(blocks))
    if kind:
        _mark_all_but_praise(pieces, kind)
    else:
        if all(piece.topic is not Topic.OBJECTIONS for piece in pieces):
            pieces = list(_with_turns(pieces))
        _mark_under_headings(pieces)
    return [
        Part(prose.part(tokens_of([piece.block for piece in group.pieces])), group.kind) for group in _grouped(pieces)
    ]


def says_nothing(text: str) -> bool:
    """As "N/A" and "See the questions below" do."""
    return bool(_SAYS_NOTHING.fullmatch(text))


def is_reference(text: str) -> bool:
    """Whether a line is an entry in a list of references."""
    is_entry = _REFERENCE_KEY.match(text) or (_AUTHOR_LIST.match(text) and _SOURCE.search(text))
    return bool(is_entry) and not _OPINION.search(text)


def _take_lines_for_paragraphs(lines: Sequence[Block]) -> None:
    """Some leave no empty line anywhere. A short line may only have been wrapped where its sentence ends."""
    for previous, line in pairwise(lines):
        if previous.text.endswith(("?", "？", "。")) or (previous.text.endswith(".") and len(previous.text) > _BRIEF):
            line.shape = "paragraph"


def _pieces(blocks: Sequence[Block]) -> Iterator[_Piece]:
    """In an item such as "2. Weaknesses:" with more under it, the points are one level down."""
    for block in blocks:
        heading = heading_of(block)
        if heading and block.shape == "item":
            first, *others = elements(block.tokens[1:-1])
            title = Block("item", [block.tokens[0], *first, block.tokens[-1]], block.opener)
            if others and (piece := _Piece(title, heading_of(title))).is_title:
                yield piece
                yield from _pieces(blocks_of(block.tokens[1 + len(first) : -1]))
                continue
        yield _Piece(block, heading)


def _mark_all_but_praise(pieces: Sequence[_Piece], kind: str) -> None:
    topic = Topic.OTHER
    for piece in pieces:
        if piece.is_title or piece.topic in (Topic.OBJECTIONS, Topic.MINOR, Topic.AFTERWORD):
            topic = piece.topic
        is_cited = topic is Topic.REFERENCES and not _OPINION.search(piece.block.text)
        piece.kind = "" if topic in (Topic.PRAISE, Topic.AFTERWORD) or is_cited else kind


def _with_turns(pieces: Sequence[_Piece]) -> Iterator[_Piece]:
    """Where no heading names the objections, a "W1" or a sentence that turns to them stands for one."""
    for piece in pieces:
        block = piece.block
        turn = _FIRST_WEAKNESS.match(block.text) or (block.is_prose and TURN.search(block.text))
        if not turn:
            yield piece
            continue
        *before, after = cut(block, turn[0]) if turn.start() else [block]
        yield from (_Piece(start, piece.heading) for start in before)
        yield _Piece(after, Heading(Topic.OBJECTIONS, IN_LINE if after.ends_in_colon else IN_ITEM, False))


def _mark_under_headings(pieces: Sequence[_Piece]) -> None:
    topics = {piece.topic for piece in pieces}
    kinds = dict(_KINDS)
    if Topic.OBJECTIONS not in topics:
        kinds[Topic.NARROW] = "weakness"
    # Beside a list of minor points alone, the real objections are somewhere in the running text.
    if topics & {Topic.OBJECTIONS, Topic.NARROW, Topic.PRAISE}:
        kinds[Topic.MINOR] = "weakness"
    kind, level, is_first = "", 0, False
    for piece in pieces:
        heading = piece.heading
        if not heading:
            if level == IN_ITEM and not is_first and piece.block.shape == "paragraph" and not piece.style:
                kind = ""
        elif heading.topic in kinds and not (kind and heading.level == IN_ITEM > level and not piece.is_title):
            kind, level = kinds[heading.topic], heading.level
        elif heading.topic in (Topic.PRAISE, Topic.CLOSING, Topic.AFTERWORD, Topic.REFERENCES):
            if heading.level <= max(level, IN_LINE):
                kind = ""
        elif is_first and level < IN_LINE:
            level = min(level, heading.level - 1)  # it is a subheading, and so are its like
        elif heading.level <= level:
            kind = ""
        piece.kind, is_first = kind, piece.is_title and piece.topic in kinds


def _grouped(pieces: Sequence[_Piece]) -> list[_Group]:
    groups: list[_Group] = []
    for number, piece in enumerate(pieces):
        later = pieces[number + 1 : number + _LOOK_AHEAD]
        kind = groups[-1].kind if groups else None
        if kind and kind == piece.kind and _goes_on(groups[-1].pieces, piece, later):
            groups[-1].pieces.append(piece)
        elif piece.kind and _starts_point(piece, later, groups[-1].pieces[0] if groups else None):
            groups.append(_Group(piece.kind, [piece]))
        elif kind == "":
            groups[-1].pieces.append(piece)
        else:
            groups.append(_Group("", [piece]))
    return groups


def _goes_on(point: Sequence[_Piece], piece: _Piece, later: Sequence[_Piece]) -> bool:
    """Whether a block belongs to the point before it."""
    block, previous, style = piece.block, point[-1].block, point[0].style
    is_awaited = point[-1].is_title or previous.ends_in_colon
    if block.shape == "figure" or (block.text.startswith("$") and block.text.rstrip(".,").endswith("$")):
        return True
    if is_reference(block.text) and not style.startswith("["):
        return is_awaited or is_reference(previous.text)
    if piece.style:  # another style starts a sub-list, but "W1" ranks above any number
        return style not in ("", piece.style) and (piece.style != "W1" or style == "#1")
    if block.shape in ("rule", "heading") or piece.topic is not Topic.OTHER:
        return False
    if style:
        return is_awaited or _goes_on_in_list(style, piece, later)
    if is_awaited or (previous.shape == "quotation" and len(point) == 1):
        return True
    if block.shape == "line":
        return not (piece.is_title or _ANNOUNCES.search(block.text))
    return block.text[:1].islower() and not previous.text.endswith((".", "?", "!"))


def _goes_on_in_list(style: str, piece: _Piece, later: Sequence[_Piece]) -> bool:
    """Prose after an item is part of it, unless it opens another list or closes the text."""
    if (piece.is_title or piece.block.ends_in_colon) and later and later[0].style == style:
        return False
    for other in later:
        if other.style == style:
            return True
        if other.block.shape == "heading" or other.topic is not Topic.OTHER:
            break
    return not (piece.is_title or _introduces(piece, later) or _CLOSES.match(piece.block.text))


def _starts_point(piece: _Piece, later: Sequence[_Piece], previous: _Piece | None) -> bool:
    """Whether a block that belongs to no earlier point is one."""
    text = piece.block.text
    if says_nothing(text) or (text.startswith((",", "http")) and not piece.style):
        return False
    if is_reference(text) and (_SOURCE.search(text) or (previous and not previous.style.startswith("["))):
        return False  # but "[1]" and "[2]" may also number points
    if piece.style:
        return True
    if piece.is_title and piece.topic is not Topic.OTHER:
        return False
    if previous and not later and (piece.topic is Topic.CLOSING or _CLOSES.match(text)):
        return False
    return not _introduces(piece, later) or is_reference(later[0].block.text)


def _introduces(piece: _Piece, later: Sequence[_Piece]) -> bool:
    """Whether a line is a lead-in. A long one makes an objection of its own."""
    block = piece.block
    if not later or len(block.text) > _LONGEST_LEAD_IN or later[0].block.shape == "figure":
        return False
    if (later[0].style or later[0].is_title) and (piece.is_title or block.ends_in_colon):
        return True
    if later[0].style and len(block.text) <= _BRIEF and not block.text.endswith("?"):
        return True
    return bool(_ANNOUNCES.search(block.text))
