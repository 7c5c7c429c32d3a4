"""Fields that must not lie in a public repository."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from reviewdigest.problems import shortened

_PRIVATE = {"confidentialremarks", "seriousthinker"}


@lru_cache(maxsize=1024)
def is_private(key: str) -> bool:
    return re.sub("[^a-z]", "", key.lower()) in _PRIVATE


def private_fields(value: dict[str, Any] | list[Any], field: str = "") -> Iterator[str]:
    """The names of those that hold something, at any depth and in any spelling."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(key, str) and is_private(key):
            if item not in (None, "", [], {}):
                yield _within(field, key)
        elif isinstance(item, (dict, list)):
            yield from private_fields(item, _within(field, key))


def without_private(value: Any) -> Any:
    """A copy with every other field kept."""
    if isinstance(value, dict):
        return {key: without_private(item) for key, item in value.items() if not is_private(key)}
    if isinstance(value, list):
        return [without_private(item) for item in value]
    return value


def _within(field: str, key: str | int) -> str:
    if isinstance(key, int):
        return f"{field}[{key}]"
    return f"{field}.{shortened(key)}" if field else shortened(key)
