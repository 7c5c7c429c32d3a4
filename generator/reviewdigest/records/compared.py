"""A record in the pieces whose hashes `add` keeps, by which the editor's corrections are told from the original.

A record from OpenReview has a hash of each part, under its name. Any other has a hash of each text.
"""

import re
from collections.abc import Iterator
from typing import Any

from reviewdigest.hashes import hash_of_json
from reviewdigest.records.imported import bookkeeping
from reviewdigest.records.parts import is_draft_key

NAMED_BY = {"replies": "id", "sections": "heading", "scores": "name"}
# These are the digest's own affair, and no export changes them.
NOT_COMPARED = ("format", "role", "id", "reviewer", "review_version", "source")
# A new version gives these anew, even where it repeats them.
_NEVER_CARRIED = ("id", "created_at", "verdict", "reviewer", "source", "imported")
_ONE_WORD = re.compile("[!-~]+")  # such as a judgement or an id

Place = tuple[str, ...]  # the keys that lead to a text


def left_uncorrected(record: dict[str, Any], other: dict[str, Any]) -> list[str]:
    """The fields that still read here as they did in the other version before the editor corrected them there."""
    imported = bookkeeping(other)
    if isinstance(came := imported.get("hashes"), dict):
        now = part_hashes(other)
        texts = {name: own for name, own in part_hashes(record).items() if name not in _NEVER_CARRIED}
        return [name for name, own in texts.items() if own == came.get(name) != now.get(name)]
    originals = str(imported.get("texts") or "").split()
    repeated = ((place, text) for place, text in texts_of(record) if text_hash(place, text) in originals)
    return [".".join(place) for place, text in repeated if text_at(other, place) != text]


def released(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if not is_draft_key(key)}


def parts_of(record: dict[str, Any]) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    for key, value in released(record).items():
        if key == "paper":
            details = value if isinstance(value, dict) else {"id": value}
            parts |= {f"paper.{name}": detail for name, detail in details.items()}
        elif key in NAMED_BY:
            for number, item in enumerate(as_list(value)):
                name = item_name(key, item)
                parts[f"{name}#{number}" if name in parts else name] = item
        elif key not in NOT_COMPARED:
            parts[key] = value
    return parts


def part_hashes(record: dict[str, Any]) -> dict[str, str]:
    return {name: part_hash(name, value) for name, value in parts_of(record).items()}


def part_hash(name: str, value: object) -> str:
    if name.startswith("replies.") and isinstance(value, dict):
        value = {key: item for key, item in value.items() if key != "kind"}  # which comes from --machine
    return "" if value is None else hash_of_json(value)


def item_name(key: str, item: object) -> str:
    own = item.get(NAMED_BY[key]) if isinstance(item, dict) else None
    return f"{key}.{own or hash_of_json(item)}"


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def texts_of(fields: dict[str, Any], within: Place = ()) -> Iterator[tuple[Place, object]]:
    """A list is one text, because removing an item renumbers the rest."""
    for key, value in fields.items():
        if not within and key in _NEVER_CARRIED:
            continue
        if isinstance(value, dict):
            yield from texts_of(value, (*within, key))
        elif value and (isinstance(value, list) or (isinstance(value, str) and not _ONE_WORD.fullmatch(value))):
            yield (*within, key), value


def text_at(value: object, place: Place) -> object:
    for key in place:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_hash(place: Place, text: object) -> str:
    return hash_of_json([place, text])[:8]
