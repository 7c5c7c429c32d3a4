"""The single values in a piece of JSON, by which an original is compared with what was made of it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

from reviewdigest.records.values import is_blank, unpacked

_STARTS_AN_OBJECT = re.compile(r'(?:\A|```\w*+)\s*+\{\s*+"')
_ENDING = 30  # characters


class Leaf(NamedTuple):
    path: tuple[str, ...]  # of keys; the items of a list share one
    value: object

    @property
    def squeezed(self) -> str:
        return "".join(str(self.value).split())

    @property
    def ending(self) -> str:
        """By which a text is found again, whatever was made of its start."""
        return self.squeezed[-_ENDING:]


def leaves_of(value: object, path: tuple[str, ...] = ()) -> Iterator[Leaf]:
    """It looks inside a text that holds JSON too."""
    value = json_in(value) or unpacked(value)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves_of(item, (*path, key))
    elif isinstance(value, list):
        for item in value:
            yield from leaves_of(item, path)
    elif not is_blank(value):
        yield Leaf(path, value)


def json_in(value: object) -> dict[str, Any] | None:
    """The object that a text holds, as a model's raw answer does."""
    if not isinstance(value, str) or not _STARTS_AN_OBJECT.search(value):
        return None
    try:
        found: dict[str, Any] = orjson.loads(value[value.index("{") : value.rfind("}") + 1])
    except orjson.JSONDecodeError:
        return None
    return found
