"""Fields that must not lie in a public repository."""

import re
from typing import Any

_PRIVATE = {"confidentialremarks", "seriousthinker"}


def is_private(key: str) -> bool:
    return re.sub("[^a-z]", "", key.lower()) in _PRIVATE


def without_private(value: Any) -> Any:
    """A copy with every other field kept. Private names are removed at any depth and in any spelling."""
    if isinstance(value, dict):
        return {key: without_private(item) for key, item in value.items() if not is_private(key)}
    if isinstance(value, list):
        return [without_private(item) for item in value]
    return value
