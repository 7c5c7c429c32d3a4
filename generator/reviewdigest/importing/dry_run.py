"""What `add --dry-run` shows of the first review, and what `add` shows of a guess."""

import json
from collections.abc import Iterator
from typing import Any

from reviewdigest.importing.leaves import Leaf, leaves_of
from reviewdigest.model import one_line
from reviewdigest.records.bookkeeping.imported import without_bookkeeping, without_marks
from reviewdigest.records.values import bare_key

_MOST_KEYS = 80
_SHORTEST_TEXT = 6  # characters; a shorter value may stand inside a text by chance


def first_record_lines(record: dict[str, Any], original: object) -> Iterator[str]:
    record = without_marks(without_bookkeeping(record))
    what = "paper's record" if record.get("role") == "paper" else "review"
    yield f"The first {what}, as it would be stored:"
    yield from json.dumps(record, ensure_ascii=False, indent=2).split("\n")
    yield from mapping_lines(record, original)
    yield ""


def mapping_lines(record: dict[str, Any], original: object) -> Iterator[str]:
    became = _fields_by_key(original, without_bookkeeping(record))
    what = "paper's record" if record.get("role") == "paper" else "review"
    if taken := [f"  {key} -> {', '.join(fields)}" for key, fields in became.items() if fields]:
        yield "Its keys became these fields:"
        yield from taken[:_MOST_KEYS]
    if others := [key for key, fields in became.items() if not fields]:
        more = f", and {len(others) - _MOST_KEYS:,} more" if len(others) > _MOST_KEYS else ""
        yield f"Not in that {what}: {', '.join(others[:_MOST_KEYS])}{more}"


def _fields_by_key(original: object, record: dict[str, Any]) -> dict[str, list[str]]:
    """It follows the values, so that it is true of every importer and filter."""
    stored = [(leaf, leaf.squeezed) for leaf in leaves_of(record) if leaf.path[0] != "scores" or "label" in leaf.path]
    listed = record["scores"] if isinstance(record.get("scores"), list) else []
    scores = {str(score.get("name")): str(score.get("value")) for score in listed if isinstance(score, dict)}
    became: dict[str, dict[str, None]] = {}
    for leaf in leaves_of(original):
        fields = map(one_line, _scores_from(leaf, scores) or _field_from(leaf, stored))
        became.setdefault(one_line(".".join(leaf.path)), {}).update(dict.fromkeys(fields))
    return {key: list(fields) for key, fields in became.items()}


def _scores_from(leaf: Leaf, scores: dict[str, str]) -> list[str]:
    """Many scores have one value, so the name counts first."""
    written, keys = str(leaf.value), set(map(bare_key, leaf.path))
    named = [name for name, value in scores.items() if written.startswith(value) and bare_key(name) in keys]
    equal = [name for name, value in scores.items() if written == value]
    return [f"scores ({name})" for name in named or (equal if len(equal) == 1 else ())]


def _field_from(leaf: Leaf, stored: list[tuple[Leaf, str]]) -> list[str]:
    written, ending = leaf.squeezed, leaf.ending
    equal = [field.path for field, text in stored if text == written]
    named_alike = [path for path in equal if leaf.path and bare_key(path[-1]) == bare_key(leaf.path[-1])]
    holding = [field.path for field, text in stored if len(ending) >= _SHORTEST_TEXT and ending in text]
    return [".".join(path) for path in (named_alike or equal or holding)[:1]]
