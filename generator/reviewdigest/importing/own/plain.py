"""Plain records, and the allow-list that every importer's records pass through."""

from collections.abc import Iterator
from typing import Any

from reviewdigest.importing.importer import Converted, Original, Run
from reviewdigest.importing.loose.values import scores
from reviewdigest.importing.omissions import Omissions
from reviewdigest.records.marks import is_removed
from reviewdigest.records.plain.schema import SCHEMA
from reviewdigest.records.plain.table import is_plain
from reviewdigest.records.plain.types import Schema, item_schema
from reviewdigest.records.private import without_private
from reviewdigest.records.values import bare_key, is_blank, unpacked


def recognises(original: Original, run: Run) -> bool:
    return is_plain(original.value)


def convert(original: Original, run: Run) -> Iterator[Converted]:
    yield Converted(original.value, original.value)


def allowed_fields(record: dict[str, Any], omissions: Omissions) -> dict[str, Any]:
    """With the format's keys only. A value of the wrong type stays, for the reader to understand or refuse."""
    allowed: dict[str, Any] = _allowed(record, SCHEMA, "", omissions)
    return allowed


def _allowed(value: Any, schema: Schema, path: str, omissions: Omissions) -> Any:
    if is_removed(value) and ("items" in schema or "properties" not in schema):
        return omissions.removed(value, path.removesuffix("."))
    value = omissions.without_reasoning(value, path.removesuffix("."))
    if isinstance(value, list):
        return [_allowed(item, schema, path, omissions) for item in value]
    if "items" in schema:
        schema = item_schema(schema)
    if not isinstance(value, dict) or "properties" not in schema:
        return without_private(value)
    # Dropping "Draft" for its capital would publish the review.
    spellings = {bare_key(name): name for name in schema["properties"]} | {"license": "licence", "isdraft": "draft"}
    kept = {}
    for key, item in value.items():
        name = spellings.get(bare_key(key))
        if name == "scores" and isinstance(item, dict) and "value" not in item:
            item = scores(item, key, omissions)
        if name in schema["properties"] and (name == key or is_blank(value.get(name))):
            field = schema["properties"][name]
            if item is not None and not (name in kept and is_blank(item)):
                kept[name] = _allowed(unpacked(item) if "items" in field else item, field, f"{path}{key}.", omissions)
        elif not is_blank(item):
            omissions.add_unknown(key, value, schema["properties"], path)
    return kept
