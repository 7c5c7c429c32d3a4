"""A parsed text as the row of blocks that it can be cut between, and those blocks as tokens again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from markdown_it.token import Token

Shape = Literal["paragraph", "line", "item", "heading", "quotation", "figure", "rule"]
_SHAPES: dict[str, Shape] = {"heading_open": "heading", "blockquote_open": "quotation", "hr": "rule"}


@dataclass(slots=True)
class Block:
    """A top-level list item, heading, quotation, table or listing, or one line of a paragraph.

    A paragraph's first line has the shape "paragraph", and each further one starts with the break before it.
    """

    shape: Shape
    tokens: Sequence[Token]
    text: str
    opener: Token | None = None  # of its list or its paragraph

    @property
    def is_prose(self) -> bool:
        return self.shape in ("paragraph", "line")


def blocks_of(tokens: Sequence[Token]) -> list[Block]:
    blocks: list[Block] = []
    for element in elements(tokens):
        opener = element[0]
        if opener.type == "paragraph_open":
            shape: Shape = "paragraph"
            for line in lines(element[1].children or ()):
                blocks.append(Block(shape, line, text_of(line).strip(), opener))
                shape = "line"
        elif opener.tag in ("ol", "ul"):
            for item in elements(element[1:-1]):
                blocks.append(Block("item", item, text_of(item).strip(), opener))
        else:
            blocks.append(Block(_SHAPES.get(opener.type, "figure"), element, text_of(element).strip()))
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
