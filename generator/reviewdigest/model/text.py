"""Prose as it was written."""

import re
from typing import Literal

from msgspec import Struct

_CONTROLS = "\x00-\x1f\x7f-\x9f\ufffe\uffff"
_CONTROL = re.compile(f"[{_CONTROLS}]")
VISIBLE = re.compile(rf"[^\s{_CONTROLS}]")


def one_line(text: str) -> str:
    """A label with single spaces, and no character that HTML or XML forbids."""
    return " ".join(_CONTROL.sub(" ", text).split())


class Text(Struct, frozen=True, array_like=True):
    """With its origin, for messages. `file` is empty for a review's own fields."""

    source: str
    field: str = ""
    file: str = ""
    markup: Literal["review", "arxiv", "note"] = "review"  # whose rules apply

    def __str__(self) -> str:
        return one_line(self.source)


def contents(value: object) -> object:
    """A value without the origins of its texts, so that two spellings of one record compare equal."""
    if isinstance(value, Text):
        return value.source
    if isinstance(value, Struct):
        return [contents(getattr(value, name)) for name in value.__struct_fields__]
    if isinstance(value, tuple):
        return [contents(item) for item in value]
    return value
