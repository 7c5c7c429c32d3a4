"""The refusal of JSON that is not understood. It names keys and quotes no value, since logs are often public."""

import json
from typing import Any

from reviewdigest.importing.leaves import json_in
from reviewdigest.problems import Unreadable, shortened
from reviewdigest.records.chat import place_of_answer
from reviewdigest.records.values import characters

_MOST_KEYS = 14
_MOST_LEVELS = 4
_HOW = """Say which key is which field with a filter, and try it with --dry-run. For example:
    --jq '{paper: {title: .name}, summary: .output.text, scores: {Overall: .output.grade}}'
    "Any other JSON" in docs/importing.md explains filters, and has some for common tools."""


def not_understood(value: Any, doubt: str = "") -> Unreadable:
    """`doubt` says why an importer gave up. Without it, none recognised the value."""
    cause = doubt or "this JSON is in no shape that is known"
    if not doubt and isinstance(value, dict) and (place := place_of_answer(value)):
        cause = f"this is a chat API's reply, and the model's answer is inside it, at {shortened(place)}"
    return Unreadable(f"not added: {cause}", f"Its shape: {shortened(_shape(value, _MOST_LEVELS), 700)}\n    {_HOW}")


def _shape(value: object, levels: int) -> str:
    """Such as `{title: text, reviews: [{rating: number}]}`. A list's longest item stands for all."""
    if isinstance(value, list):
        return f"[{_shape(max(value[:20], key=characters), levels)}]" if value else "[]"
    if isinstance(value, str):
        return "JSON in a text" if json_in(value) else "text"
    if not isinstance(value, dict):
        return {bool: "true or false", type(None): "null"}.get(type(value), "number")
    shown: list[str] = []
    for key, item in value.items():
        if not levels or len(shown) == _MOST_KEYS:
            shown.append("…")
            break
        name = key if key.isidentifier() else json.dumps(key)
        shown.append(f"{shortened(name, 30)}: {_shape(item, levels - 1)}")
    return "{" + ", ".join(shown) + "}"
