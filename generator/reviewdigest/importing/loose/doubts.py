"""Checking a conversion against its original: a review that has lost its criticism would say something else."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import orjson

from reviewdigest.importing.importer import InDoubt
from reviewdigest.importing.loose import keys
from reviewdigest.problems import shortened
from reviewdigest.records.values import bare_key

Path = tuple[str, ...]

_STARTS_AN_OBJECT = re.compile(r'(?:\A|```\w*+)\s*+\{\s*+"')
_ENDING = 30  # characters, by which a text is found again whatever was made of its start


def is_prose(value: object) -> bool:
    """Several words, or a sentence in a script that has no spaces."""
    if isinstance(value, list):
        return any(map(is_prose, value))
    return isinstance(value, str) and (" " in value.strip() or (len(value) > 4 and not value.isascii()))


def json_in(value: object) -> dict[str, Any] | None:
    """The object that a text holds, as a model's raw answer does."""
    if not isinstance(value, str) or not _STARTS_AN_OBJECT.search(value):
        return None
    try:
        found: dict[str, Any] = orjson.loads(value[value.index("{") : value.rfind("}") + 1])
    except orjson.JSONDecodeError:
        return None
    return found


def require_nothing_lost(fields: dict[str, Any], record: dict[str, Any]) -> None:
    """A text that is left out casts doubt by its name, or by being most of a field or of the whole review."""
    kept_text = "".join("".join(text for _, text in _texts(record, ())).split())
    kept: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    for path, text in _texts(fields, ()):
        if not is_prose(text) or any(map(keys.is_no_part_of_a_review, path)):
            continue
        inside = tuple(key for key in path[:-1] if bare_key(key) not in keys.WRAPPERS) + path[-1:]
        if "".join(text.split())[-_ENDING:] in kept_text:
            kept[inside[0]] += len(text)
        elif keys.is_criticism(path[-1]) or (len(inside) > 1 and _is_named_as_a_text(path[-1])):
            raise InDoubt(f"text like a review's lies at {shortened('.'.join(path))}, which was not understood")
        elif len(inside) > 1 and bare_key(inside[0]) != "paper":
            lost[inside[0]] += len(text)
    for key, size in lost.items():
        if size > (kept[key] if _is_named_as_a_text(key) else kept.total()):
            raise InDoubt(f"text like a review's lies under {shortened(key)}, which was not understood")


def _is_named_as_a_text(key: str) -> bool:
    return bare_key(key) in keys.TEXTS or bare_key(key) in keys.SECTIONS


def _texts(value: object, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _texts(item, (*path, key))
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, path)
    elif inner := json_in(value):
        yield from _texts(inner, path)
    elif isinstance(value, str):
        yield path, value
