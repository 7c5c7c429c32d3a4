"""The structure of a parsed text: its anchors, formulas, links and directions."""

import re
from collections import Counter
from collections.abc import Sequence

from markdown_it.token import Token

from reviewdigest.text.math.formula import Formula
from reviewdigest.text.output.to_plain import to_plain
from reviewdigest.text.writing import direction_of

_PAGES_OWN_IDS = ("main",)
_FEWEST_WORDS_TO_TURN = 4


def name_headings(tokens: Sequence[Token]) -> None:
    """Give each heading the id that GitHub would, so that links written there work here."""
    taken = set(_PAGES_OWN_IDS)
    repeats: Counter[str] = Counter()
    for number, token in enumerate(tokens):
        if token.type == "heading_open":
            words = to_plain([tokens[number + 1]], ()).lower()
            anchor = stem = re.sub(r"[^\w\- ]", "", words).replace(" ", "-") or "section"
            while anchor in taken:
                repeats[stem] += 1
                anchor = f"{stem}-{repeats[stem]}"
            taken.add(anchor)
            token.attrs["id"] = anchor


def mark_directions(tokens: Sequence[Token], whole: str) -> None:
    """Give `dir` to each block that runs against the one around it."""
    texts: dict[int, list[str]] = {}
    opened: list[int] = []
    for number, token in enumerate(tokens):
        if token.nesting > 0:
            opened.append(number)
        elif token.nesting < 0:
            opened.pop()
        for block in opened if token.type == "inline" else ():
            texts.setdefault(block, []).append(token.content)
    around = [whole]
    for number, token in enumerate(tokens):
        if token.nesting > 0:
            own = _own_direction(token, " ".join(texts.get(number, ())))
            if own not in ("", around[-1]):
                token.attrs["dir"] = own
            around.append(str(token.attrs.get("dir", around[-1])))
        elif token.nesting < 0:
            around.pop()


def _own_direction(block: Token, text: str) -> str:
    """Empty if it follows its surroundings, as a few words such as a name do."""
    if block.hidden or block.tag in ("thead", "tbody", "tr"):
        return ""
    if block.tag in ("th", "td"):
        return direction_of(text) or "ltr"  # or -0.6 would read 0.6-
    direction = direction_of(text)
    return "" if direction == "ltr" and len(text.split()) < _FEWEST_WORDS_TO_TURN else direction


def anchors(tokens: Sequence[Token]) -> list[str]:
    return [str(token.attrs["id"]) for token in tokens if "id" in token.attrs]


def formulas(tokens: Sequence[Token]) -> list[Formula]:
    inline = (child for token in tokens for child in token.children or ())
    return [token.meta["formula"] for token in inline if token.type == "formula"]


def links(tokens: Sequence[Token]) -> list[str]:
    inline = (child for token in tokens for child in token.children or ())
    return [str(token.attrs[name]) for token in inline for name in ("href", "src") if name in token.attrs]
