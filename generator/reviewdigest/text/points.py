"""Dividing a review's text into points. Every word stays, in its order, in a point or between two."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from markdown_it.token import Token

from reviewdigest.text.blocks import Block, blocks_of, elements, text_of, tokens_of
from reviewdigest.text.headings import TURN, Topic, topic_of
from reviewdigest.text.prose import Prose

# What starts a point where Markdown sees no list: "W1:", "Question 2", "(a)", "3:", "•".
LABEL = re.compile(
    r"""[(\[]? (?P<name>W|Q|(?i:weakness|question|concern|comment|issue|point|major|minor)) [-. \#]{0,2} \d\d?
        (?P<sub>\.\d+|[a-z])? (?: [.:：)\]] | [ ]*$ | [ ](?![a-z]) )
    | [(\[]? (?P<letter>[A-Z]) \d\d? [.:)\]]+ [ ]
    | (?P<open>[(（\[\#])? (?: (?P<digits>\d\d?(?:\.\d\d?)?) | [a-h] | (?P<roman>[ivx]{1,4}) | (?P<capital>[A-H]) )
        (?: [)）\]、] | [.:](?!\d|\w\.|[ ]\w\.) )
    | (?P<section>\d\.\d\d?) [ ] (?=[A-Za-z])
    | (?P<bullet> [•●·▪◦] | [-–—*+](?=[ ]?[^\W\d]) )""",
    re.VERBOSE | re.MULTILINE,
)
_HEADING = re.compile(r"(?P<words>[^\W\d_][^:：\n.?!]{0,90}?|\[[^\]\n]{1,40}\]) *(?:[:：]\s*|\.?$)", re.MULTILINE)
_REFERENCE_KEY = re.compile(
    r"\[(?![WQ]\d)(?:(?i:ref|[a-z])?[-. ]?\d+|[^\]\n]{1,30}\d{4}[a-z]?|[A-Za-z]|\*+)\][:.]? *(?:[^a-z ,]|http)"
)
_AUTHOR_LIST = re.compile(r"[A-Z][\w'’-]+(?:, [A-Z]\.| [A-Z]{1,2},|, [A-Z]\w+, |,? et al\.?,? [\"“])")
_SOURCE = re.compile(r"\b(?:19|20)\d\d\b|http|arXiv|et al")
_OPINION = re.compile(r"\b(?:I [a-z]|[Tt]h(?:e|is) (?:authors?|paper|proposed)|should|[Pp]lease|is (?:missing|not))")
_ANNOUNCES = re.compile(
    r"""\b(?: (?:concern|question|comment|weaknesse|issue|point|suggestion|limitation|reason)s | follow\w+ | below )
        \b [^.]{0,60} [:：] $
    | \b(?: follows|below | (?:several|some|few|two|three|following)[ ] (?:\w+[ ])? (?:concerns|questions) ) \W* $""",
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
_LONGEST_LEAD_IN, _LONGEST_TITLE = 300, 70  # characters
_OWN_LINE, _IN_LINE, _IN_ITEM = 7, 8, 9  # the levels of headings below the six that have hashes
_FAULTS = (Topic.OBJECTIONS, Topic.NARROW, Topic.MINOR)


class Part(NamedTuple):
    prose: Prose
    kind: str  # "weakness" or "question", and empty for what is no point


class _Heading(NamedTuple):
    topic: Topic
    level: int
    stands_alone: bool


@dataclass(slots=True)
class _Piece:
    """A block, with what it looks like."""

    block: Block
    style: str  # of its number or bullet. The points of one list have the same
    heading: _Heading | None
    kind: str = ""  # that the points have where it stands

    @property
    def is_title(self) -> bool:
        return bool(self.heading and self.heading.stands_alone)

    @property
    def topic(self) -> Topic | None:
        return self.heading.topic if self.heading else None


@dataclass(slots=True)
class _Group:
    kind: str
    style: str = ""
    blocks: list[Block] = field(default_factory=list)


def kind_of_heading(heading: str) -> str:
    """The kind of points under a form's heading. Under "Limitations" it asks whether the authors state theirs."""
    return {Topic.OBJECTIONS: "weakness", Topic.QUESTIONS: "question", None: ""}.get(topic_of(heading), "")


@lru_cache(maxsize=256)
def divide(prose: Prose, kind: str = "") -> list[Part]:
    """All of a text, as points and what stands between them.

    `kind` is that of the text's field. Without one, only what stands under a heading such as "Weaknesses" is a point.
    """
    pieces = list(_pieces(blocks_of(prose.tokens)))
    if kind:
        _mark_all_but_praise(pieces, kind)
    else:
        pieces = _with_turn(pieces)
        _mark_under_headings(pieces)
    groups = _grouped(pieces)
    if len(groups) <= 1:
        return [
            Part(prose.part(prose.tokens) if groups and groups[0].style else prose, groups[0].kind if groups else "")
        ]
    return [Part(prose.part(tokens_of(group.blocks)), group.kind) for group in groups]


def is_reference(text: str) -> bool:
    """Whether a line is an entry in a list of references."""
    is_entry = _REFERENCE_KEY.match(text) or (_AUTHOR_LIST.match(text) and _SOURCE.search(text))
    return bool(is_entry) and not _OPINION.search(text)


def _pieces(blocks: Sequence[Block]) -> Iterator[_Piece]:
    for block in blocks:
        label = LABEL.match(block.text) if block.is_prose or block.shape == "heading" else None
        heading = _heading(block, block.text[label.end() :].lstrip() if label else block.text)
        if block.shape == "item" and heading and heading.topic is not Topic.OTHER:
            # In "2. Weaknesses:" with a list under it, the points are one level down.
            first, *others = elements(block.tokens[1:-1])
            title = replace(block, tokens=[block.tokens[0], *first, block.tokens[-1]], text=text_of(first).strip())
            if others and _HEADING.fullmatch(title.text):
                yield _Piece(title, "", heading._replace(stands_alone=True))
                yield from _pieces(blocks_of([token for element in others for token in element]))
                continue
        if heading and heading.stands_alone and heading.topic is not Topic.OTHER:
            yield _Piece(block, "", heading)
        else:
            yield _Piece(block, _style(block, label), heading)


def _style(block: Block, label: re.Match[str] | None) -> str:
    if block.shape == "item":
        return "1" if block.tokens[0].info else "-"
    if not label:
        return ""
    if label["bullet"]:
        return "-"
    if label["section"] or label["sub"] or "." in (label["digits"] or ""):
        return "1.1"
    if label["name"] or label["letter"]:
        return "W1"
    counter = "1" if label["digits"] else "i" if label["roman"] else "A" if label["capital"] else "a"
    return ("#" if block.shape == "heading" else label["open"] or "") + counter


def _heading(block: Block, text: str) -> _Heading | None:
    """A heading may have hashes, stand on a line of its own, or start a line or an item, as in "Cons: one seed"."""
    if block.shape == "heading":
        return _Heading(topic_of(text) or Topic.OTHER, int(block.tokens[0].tag[1]), True)
    found = _HEADING.match(text) if block.is_prose or block.shape == "item" else None
    topic = topic_of(found["words"]) if found else None
    if not found or not topic:
        return None
    is_bold = any(token.tag == "strong" for token in block.tokens[:3])
    is_marked = is_bold or ":" in found[0] or "：" in found[0]
    if not is_marked and (found[0].endswith(".") or found[0].count(" ") > 3):
        return None
    stands_alone = found.end() == len(text)
    if block.shape == "item" or text != block.text:
        # "3. Honest about limitations" may be praise, and "- Summary" or "- References" an objection.
        is_known = topic in (Topic.OBJECTIONS, Topic.PRAISE, Topic.QUESTIONS) or block.shape != "item"
        return _Heading(topic, _IN_ITEM, stands_alone) if is_known and topic is not Topic.OTHER else None
    return _Heading(topic, _OWN_LINE if stands_alone else _IN_LINE, stands_alone)


def _mark_all_but_praise(pieces: Sequence[_Piece], kind: str) -> None:
    topic = None
    for piece in pieces:
        if piece.is_title or piece.topic in _FAULTS:
            topic = piece.topic
        is_praise = topic is Topic.PRAISE and piece.block.text
        is_cited = topic is Topic.REFERENCES and not _OPINION.search(piece.block.text)
        piece.kind = "" if is_praise or is_cited else kind


def _with_turn(pieces: list[_Piece]) -> list[_Piece]:
    """Where no heading names the objections, a first "W1" or a sentence that turns to them stands for one."""
    if any(piece.topic is Topic.OBJECTIONS for piece in pieces):
        return pieces
    opening = _Heading(Topic.OBJECTIONS, _IN_LINE, False)
    for number, piece in enumerate(pieces):
        block = piece.block
        turn = TURN.search(block.text) if block.is_prose else None
        if re.match(r"[(\[]?W-?1\b", block.text) or (turn and turn.start() == 0):
            piece.heading = opening
            break
        if turn and (halves := _cut(block, turn[0])):
            first, second = replace(piece, block=halves[0]), _Piece(halves[1], "", opening)
            return [*pieces[:number], first, second, *pieces[number + 1 :]]
    return pieces


def _cut(line: Block, words: str) -> tuple[Block, Block] | None:
    """The line up to these words, and from them on."""
    before: list[Token] = []
    for element in elements(line.tokens):
        after = line.tokens[len(before) :]
        start = element[0].content.find(words) if element[0].type == "text" else -1
        if start > 0:
            text = element[0].content
            before.append(element[0].copy(content=text[:start].rstrip()))
            after = [element[0].copy(content=text[start:]), *after[1:]]
        if start >= 0 or (element[0].nesting and text_of(after).startswith(words)):
            first = Block(line.shape, before, text_of(before).strip(), line.opener)
            return first, Block("paragraph", after, text_of(after), line.opener)
        before += element
    return None


def _mark_under_headings(pieces: Sequence[_Piece]) -> None:
    topics = {piece.topic for piece in pieces}
    kinds = {Topic.OBJECTIONS: "weakness", Topic.QUESTIONS: "question"}
    if Topic.OBJECTIONS not in topics:
        kinds[Topic.NARROW] = "weakness"
    # Beside a list of minor points alone, the real objections are somewhere in the running text.
    if topics & {Topic.OBJECTIONS, Topic.NARROW, Topic.PRAISE}:
        kinds[Topic.MINOR] = "weakness"
    kind, level, is_first = "", 0, False
    for piece in pieces:
        if heading := piece.heading:
            is_below = heading.level > level or (is_first and level < _IN_LINE)
            if heading.topic in kinds and (not kind or heading.level < _IN_ITEM or not is_below):
                kind, level = kinds[heading.topic], heading.level
            elif heading.topic in (Topic.PRAISE, Topic.CLOSING, Topic.REFERENCES):
                kind = kind if heading.level > max(level, _IN_LINE) else ""
            elif not is_below:
                kind = ""
        elif level == _IN_ITEM and not is_first and piece.block.shape == "paragraph":
            kind = ""
        piece.kind, is_first = kind, piece.is_title and piece.topic in kinds


def _grouped(pieces: Sequence[_Piece]) -> list[_Group]:
    groups: list[_Group] = []
    for number, piece in enumerate(pieces):
        last = groups[-1] if groups else None
        later = pieces[number + 1 : number + 40]
        if last and last.kind and last.kind == piece.kind and _goes_on(last, pieces[number - 1], piece, later):
            last.blocks.append(piece.block)
        elif piece.kind and _is_point(piece, later, last):
            groups.append(_Group(piece.kind, piece.style, [piece.block]))
        elif last and not last.kind:
            last.blocks.append(piece.block)
        else:
            groups.append(_Group("", "", [piece.block]))
    return groups


def _goes_on(point: _Group, previous: _Piece, piece: _Piece, later: Sequence[_Piece]) -> bool:
    """Whether a block belongs to the point before it."""
    block = piece.block
    is_awaited = previous.is_title or previous.block.text.endswith((":", "："))
    if block.shape == "figure" or (block.text[:1] == "$" and not piece.style and _is_formula(block)):
        return True
    if is_reference(block.text) and not point.style.startswith("["):
        return is_awaited or is_reference(previous.block.text)
    if piece.style:
        return point.style not in ("", piece.style) and not (piece.style == "W1" and point.style != "#1")
    if block.shape in ("rule", "heading") or piece.topic not in (None, Topic.OTHER):
        return False
    if point.style:
        if piece.is_title and not is_awaited and later and later[0].style == point.style:
            return False
        if _introduces(piece, later) and later[0].style == point.style:
            return False
        if any(other.style == point.style for other in _until_title(later)) or is_awaited:
            return True
        return not (piece.is_title or _introduces(piece, later) or _CLOSES.match(block.text))
    if block.shape == "line":
        return not piece.is_title and not (_introduces(piece, later) and _ANNOUNCES.search(block.text))
    is_comment = previous.block.shape == "quotation" and len(point.blocks) == 1
    return is_awaited or is_comment or (block.text[:1].islower() and not previous.block.text.endswith((".", "?", "!")))


def _is_formula(block: Block) -> bool:
    return any(token.type == "formula" for token in block.tokens[:2]) and block.text.rstrip(".,").endswith("$")


def _until_title(pieces: Sequence[_Piece]) -> Iterator[_Piece]:
    for piece in pieces:
        if (piece.block.shape == "heading" and not piece.style) or piece.topic not in (None, Topic.OTHER):
            return
        yield piece


def _is_point(piece: _Piece, later: Sequence[_Piece], before: _Group | None) -> bool:
    """Whether a block that belongs to no earlier point starts one."""
    text = piece.block.text
    if _SAYS_NOTHING.fullmatch(text) or (is_reference(text) and (_SOURCE.search(text) or before)):
        return False
    if piece.style:
        return True
    if piece.is_title and piece.topic is not Topic.OTHER:
        return False
    if before and (piece.topic is Topic.CLOSING or _CLOSES.match(text)) and not later:
        return False
    return not _introduces(piece, later) or (bool(later) and is_reference(later[0].block.text))


def _introduces(piece: _Piece, later: Sequence[_Piece]) -> bool:
    """Whether a line is a lead-in. A long one makes an objection of its own."""
    text = piece.block.text
    if not later or len(text) > _LONGEST_LEAD_IN or later[0].block.shape == "figure":
        return False
    if later[0].style or later[0].is_title:
        is_brief = len(text) <= _LONGEST_TITLE and not text.endswith("?")
        if piece.is_title or text.endswith((":", "：")) or (is_brief and later[0].style):
            return True
    return bool(_ANNOUNCES.search(text))
