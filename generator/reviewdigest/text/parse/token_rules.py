"""Rules that need a block's surroundings, and so run on its tokens."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from reviewdigest.text.math.formula import Formula
from reviewdigest.text.parse.spans import MARK, Code

_UNBREAKABLE = re.compile(r"[^ *]{1,40}")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_LETTER_WIDTH, _GAP, _FITS_ANY_PAPER = 0.64, 1.2, 44  # in ems; the letter is a wide, bold one
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)


def count_on_from_one(state: StateCore) -> None:
    """In a list numbered 1, 1, 1 the counting is left to the reader's program."""
    lists: list[list[Token]] = []
    for token in state.tokens:
        if token.type == "ordered_list_open":
            lists.append([])
        elif token.type == "list_item_open" and token.info:
            lists[-1].append(token)
        elif token.type == "ordered_list_close":
            items = lists.pop()
            if all(item.info == "1" for item in items):
                for number, item in enumerate(items, 1):
                    item.info = str(number)


def breaks_in_cells(state: StateCore) -> None:
    """A cell has no other way to break a line. Anywhere else `<br>` is text."""
    if not _BREAK.search(state.src):
        return
    for opener, cell in pairwise(state.tokens):
        if opener.type in ("td_open", "th_open") and cell.children and _BREAK.search(cell.content):
            cell.children = [part for child in cell.children for part in _broken(child)]


def widths_of_tables(state: StateCore) -> None:
    """Paper cannot scroll, so its styles shrink a table by this estimate, unless a script has measured it."""
    if "|" not in state.src:
        return
    table = None
    rows: list[list[str]] = []
    for token in state.tokens:
        if token.type == "table_open":
            table, rows = token, []
        elif table is None:
            continue
        elif token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.content)
        elif token.type == "table_close":
            ems = sum(_narrowest(" ".join(column), state.env["spans"]) for column in zip(*rows, strict=False))
            if ems > _FITS_ANY_PAPER:
                table.attrs["style"] = f"--ems:{ems:.0f}"
            table = None


def _narrowest(column: str, spans: Sequence[Formula | Code]) -> float:
    """In ems: its longest word, and the gap after it. A command counts as one letter."""
    column = MARK.sub(lambda mark: _COMMAND.sub("x", _source(spans[int(mark[1])])), column)
    return _LETTER_WIDTH * max(map(len, _UNBREAKABLE.findall(column)), default=0) + _GAP


def _source(span: Formula | Code) -> str:
    return span.tex if isinstance(span, Formula) else span.text


def _broken(token: Token) -> Iterator[Token]:
    if token.type != "text":
        yield token
        return
    for number, text in enumerate(_BREAK.split(token.content)):
        if number:
            yield Token("hardbreak", "br", 0)
        yield token.copy(content=text)
