"""What `add --dry-run` shows of the first review."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from reviewdigest.records.imported import without_bookkeeping
from reviewdigest.records.values import bare_key, is_blank, unpacked

_MOST_KEYS = 40
_ENDING = 30  # characters, by which a text is found again whatever was made of its start


class _Leaf(NamedTuple):
    path: tuple[str, ...]  # of keys; the items of a list share one
    value: str


def first_review_lines(record: dict[str, Any], original: object) -> Iterator[str]:
    record = without_bookkeeping(record)
    yield "The first review, as it would be stored:"
    yield from json.dumps(record, ensure_ascii=False, indent=2).split("\n")
    became = _fields_by_key(original, record)
    if taken := {key: fields for key, fields in became.items() if fields}:
        yield "Its keys became these fields:"
        yield from (f"  {key} -> {', '.join(fields)}" for key, fields in list(taken.items())[: 2 * _MOST_KEYS])
    if others := [key for key in became if key not in taken]:
        more = f", and {len(others) - _MOST_KEYS:,} more" if len(others) > _MOST_KEYS else ""
        yield f"Not in that review: {', '.join(others[:_MOST_KEYS])}{more}"
    yield ""


def _fields_by_key(original: object, record: dict[str, Any]) -> dict[str, list[str]]:
    """It follows the values, so that it is true of every importer and filter."""
    stored = [leaf for leaf in _leaves(record, ()) if leaf.path[0] != "scores" or leaf.path[-1] == "label"]
    scores = [score for score in record.get("scores") or () if isinstance(score, dict)]
    became: dict[str, dict[str, None]] = {}
    for leaf in _leaves(original, ()):
        fields = _scores_from(leaf, scores) or _fields_from(leaf, stored)
        became.setdefault(".".join(leaf.path), {}).update(dict.fromkeys(fields))
    return {key: list(fields) for key, fields in became.items()}


def _scores_from(leaf: _Leaf, scores: list[dict[str, Any]]) -> list[str]:
    """Many scores have one value, so the name counts first."""
    same = [str(score.get("name")) for score in scores if leaf.value.startswith(_squeezed(score.get("value")))]
    named = [name for name in same if bare_key(name) in map(bare_key, leaf.path)]
    exact = [str(score.get("name")) for score in scores if leaf.value == _squeezed(score.get("value"))]
    return [f"scores ({name})" for name in named or (exact if len(exact) == 1 else ())]


def _fields_from(leaf: _Leaf, stored: list[_Leaf]) -> list[str]:
    same = [field for field in stored if field.value == leaf.value]
    alike = [field for field in same if bare_key(field.path[-1]) == bare_key(leaf.path[-1] if leaf.path else "")]
    is_long = len(leaf.value) > 5
    found = alike or same or [field for field in stored if is_long and leaf.value[-_ENDING:] in field.value]
    return [".".join(field.path) for field in found[:1]]


def _leaves(value: object, path: tuple[str, ...]) -> Iterator[_Leaf]:
    value = unpacked(value)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, (*path, key))
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, path)
    elif not is_blank(value):
        yield _Leaf(path, _squeezed(value))


def _squeezed(value: object) -> str:
    return "".join(str(value).split())
