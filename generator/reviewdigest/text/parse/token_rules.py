"""Rules that need a block's surroundings, and so run on its tokens."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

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


def _broken(token: Token) -> Iterator[Token]:
    if token.type != "text":
        yield token
        return
    for number, text in enumerate(_BREAK.split(token.content)):
        if number:
            yield Token("hardbreak", "br", 0)
        yield token.copy(content=text)
