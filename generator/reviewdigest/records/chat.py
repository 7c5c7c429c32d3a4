"""Telling a chat API's whole reply from the answer in it.

The answer is not taken out, because the same reply can hold the model's reasoning, the prompt or a second answer.
"""

import re
from collections.abc import Iterator
from typing import Any

_JSON_IN_TEXT = re.compile(r'(?:\A|```\w*+)\s*+(?:\[\s*+)?\{\s*+"')
_NO_ANSWER = re.compile("instructions|prompt|input|request|reasoning|thinking|summary")
_SPEAKERS = ("assistant", "model")


def place_of_answer(reply: dict[str, Any]) -> str:
    """Such as `choices[0].message.content`, or nothing if this is no reply."""
    places = [(place, value) for place, value in _places(reply, "") if not _NO_ANSWER.search(place)]
    texts = (place for place, value in places if isinstance(value, str) and _JSON_IN_TEXT.search(value))
    messages = (place for place, value in places if isinstance(value, dict) and value.get("role") in _SPEAKERS)
    if text := next(texts, ""):
        return text
    return next(messages, "content" if reply.get("role") in _SPEAKERS else "")


def _places(value: object, place: str) -> Iterator[tuple[str, object]]:
    if place:
        yield place, value
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _places(item, f"{place}.{key}" if place else key)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _places(item, f"{place}[{index}]")
