"""A parsed text as the row of blocks that it can be cut between, and those blocks as tokens again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from markdown_it.token import Token

Shape = Literal["paragraph", "line", "item", "heading", "quotation", "figure", "rule"]
_SHAPES: dict[str, Shape] = {"heading_open": "heading", "blockquote_open": "quotation", "hr": "rule"}
# What starts a point where Markdown sees no list: "W1:", "Question 2", "(a)", "3:", "•".
LABEL = re.compile(
    r"""[(\[]? (?P<name>W|Q|(?i:weakness|question|concern|comment|issue|point|major|minor)) [-. \#]{0,2} \d\d?
        (?P<sub>\.\d+|[a-z])? (?: [.:：)\]] | [ ]*$ | [ ](?![a-z]) )
    | [(\[]? (?P<letter>[A-Z]) \d\d? [.:)\]]+ [ ]
    | (?P<section>\d\.\d\d?) (?: [.:)] | [ ](?=[A-Z]) )
    | (?P<open>[(（\[\#])? (?: (?P<digits>\d\d?) | [a-h] | (?P<roman>[ivx]{1,4}) | (?P<capital>[A-H]) )
        (?: [)）\]、] | /[ ] | [.:](?!\d|\w\.|[ ]\w\.) )
    | (?P<bullet> [•●·▪◦] | [-–—*+](?=[ ]?[^\W\d]) )""",
    re.VERBOSE | re.MULTILINE,
)


@dataclass(slots=True)
class Block:
    """A top-level list item, heading, quotation, table or listing, or one line of a paragraph.

    A paragraph's first line has the shape "paragraph", and each further one starts with the break before it.
    """

    shape: Shape
    tokens: Sequence[Token]
    opener: Token | None = None  # of its list or its paragraph
    text: str = field(init=False)
    label: str = ""  # such as "W1:"
    style: str = ""  # of its label, number or bullet, which the points of one list share

    def __post_init__(self) -> None:
        self.text = text_of(self.tokens).strip()
        if self.shape == "item":
            self.style = "1" if self.tokens[0].info else "-"
        elif (self.is_prose or self.shape == "heading") and (label := LABEL.match(self.text)):
            self.label, self.style = label[0], _style(label, self.shape)

    @property
    def is_prose(self) -> bool:
        return self.shape in ("paragraph", "line")

    @property
    def ends_in_colon(self) -> bool:
        return self.text.endswith((":", "："))


def _style(label: re.Match[str], shape: Shape) -> str:
    if label["bullet"]:
        return "-"
    if label["section"] or label["sub"]:
        return "1.1"
    if label["name"] or label["letter"]:
        return "W1"
    before = "#" if shape == "heading" else label["open"] or ""
    for group, first in (("digits", "1"), ("roman", "i"), ("capital", "A")):
        if label[group]:
            return before + first
    return before + "a"


def blocks_of(tokens: Sequence[Token]) -> list[Block]:
    blocks: list[Block] = []
    for element in elements(tokens):
        opener = element[0]
        if opener.type == "paragraph_open" and "class" not in opener.attrs:
            shape: Shape = "paragraph"
            for line in lines(element[1].children or ()):
                blocks.append(Block(shape, line, opener))
                shape = "line"
        elif opener.tag in ("ol", "ul"):
            for item in elements(element[1:-1]):
                blocks.append(Block("item", item, opener))
        else:
            blocks.append(Block(_SHAPES.get(opener.type, "figure"), element))
    return blocks


def tokens_of(blocks: Sequence[Block]) -> list[Token]:
    """Neighbours from one list or paragraph are in one again. An item keeps its number."""
    tokens: list[Token] = []
    for _, group in groupby(blocks, lambda block: id(block.opener)):
        neighbours = list(group)
        opener = neighbours[0].opener
        inside = [token for block in neighbours for token in block.tokens]
        if not opener:
            tokens += inside
        elif neighbours[0].is_prose:
            inline = Token("inline", "", 0, children=inside[1:] if inside and inside[0].tag == "br" else inside)
            tokens += [Token(opener.type, "p", 1, opener.attrs), inline, Token("paragraph_close", "p", -1, block=True)]
        else:
            tokens += [opener, *inside, Token(opener.type.replace("open", "close"), opener.tag, -1, block=True)]
    return tokens


def cut(line: Block, words: str) -> list[Block]:
    """A line up to these words, and a paragraph from them on. The line stays whole if they are inside emphasis."""
    before: list[Token] = []
    for element in elements(line.tokens):
        first, rest = element[0], line.tokens[len(before) + 1 :]
        if first.type == "text" and (start := first.content.find(words)) > 0:
            before.append(first.copy(content=first.content[:start].rstrip()))
            first = first.copy(content=first.content[start:])
        if text_of([first, *rest]).startswith(words):
            return [Block(line.shape, before, line.opener), Block("paragraph", [first, *rest], line.opener)]
        before += element
    return [line]


def elements(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Each outermost element, from the token that opens it to the one that closes it."""
    start = depth = 0
    for end, token in enumerate(tokens, 1):
        depth += token.nesting
        if not depth:
            yield tokens[start:end]
            start = end


def lines(inline: Sequence[Token]) -> list[Sequence[Token]]:
    """A paragraph cut before each break that its writer meant, unless emphasis or a link spans it."""
    found = []
    start = depth = 0
    for number, token in enumerate(inline):
        depth += token.nesting
        if token.tag == "br" and not depth:
            is_wrapped = token.type == "softbreak" and not text_of(inline[number + 1 : number + 4])[:1].isupper()
            if not is_wrapped:
                found.append(inline[start:number])
                start = number
    return [*found, inline[start:]]


def text_of(tokens: Sequence[Token]) -> str:
    """The words without their markup, a line for each line, and formulas as TeX."""
    text = ""
    for token in tokens:
        if token.type == "inline":
            text += text_of(token.children or ()) + "\n"
        elif token.type == "formula":
            text += f"${token.meta['formula'].tex}$"
        elif token.tag == "br":
            text += "\n" if token.type == "hardbreak" else " "
        else:
            text += token.content
    return text
