"""Checking a conversion against its original: a review that has lost its criticism would say something else."""

from collections import Counter
from typing import Any

from reviewdigest.importing.importer import InDoubt
from reviewdigest.importing.leaves import leaves_of
from reviewdigest.importing.loose import keys
from reviewdigest.problems import shortened
from reviewdigest.records.values import bare_key


def is_prose(value: object) -> bool:
    """Several words, or a sentence in a script that has no spaces."""
    if isinstance(value, list):
        return any(map(is_prose, value))
    return isinstance(value, str) and (" " in value.strip() or (len(value) > 4 and not value.isascii()))


def require_nothing_lost(fields: dict[str, Any], record: dict[str, Any]) -> None:
    """A text that is left out casts doubt by its name, or by being most of a field or of the whole review."""
    kept_text = "".join(leaf.squeezed for leaf in leaves_of(record))
    kept: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    for leaf in leaves_of(fields):
        path, text = leaf.path, str(leaf.value)
        if not is_prose(text) or any(map(keys.is_no_part_of_a_review, path)):
            continue
        inside = tuple(key for key in path[:-1] if bare_key(key) not in keys.WRAPPERS) + path[-1:]
        if leaf.ending in kept_text:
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
