"""Replacing one value in JSON, so that every other character stays as it was written."""

import json
import re
from collections.abc import Iterator, Sequence

from reviewdigest.records.values import unpacked

Step = str | int

_STEP = re.compile(r'\[(\d+)\]|"([^"]*)"|([^.\[\]]+)')
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


def steps_of(field: str) -> list[Step]:
    """The keys and list positions in a field's name, such as `major_comments[2].comment`."""
    steps: list[Step] = []
    for position, quoted, key in _STEP.findall(field):
        steps.append(int(position) if position else quoted or key)
    return steps


def with_value(written: str, steps: Sequence[Step], value: object) -> str:
    """The JSON `written`, with `value` at the end of `steps`.

    It takes the liberties that the readers take: a lone item stands for a list of one, a text for an object with only
    that text, and a list may be packed into a string.
    """
    if not steps:
        return json.dumps(value, ensure_ascii=False)
    step, rest = steps[0], steps[1:]
    parsed = json.loads(written)
    if isinstance(step, int) and isinstance(parsed, str) and isinstance(unpacked(parsed), list):
        return json.dumps(with_value(parsed.strip(), steps, value), ensure_ascii=False)
    if not isinstance(parsed, list if isinstance(step, int) else dict):
        return with_value(written, rest, value)
    start, end = dict(_members(written))[step]
    return written[:start] + with_value(written[start:end], rest, value) + written[end:]


def _members(written: str) -> Iterator[tuple[Step, tuple[int, int]]]:
    """Each key of an object, or position in a list, with where its value starts and ends."""
    at, position = _next_value(written, 1), 0
    while written[at] not in "]}":
        step: Step = position
        if written.startswith("{"):
            step, at = _DECODER.raw_decode(written, at)
            at = _next_value(written, at)
        _, end = _DECODER.raw_decode(written, at)
        yield step, (at, end)
        at, position = _next_value(written, end), position + 1


def _next_value(written: str, at: int) -> int:
    between = _BETWEEN_VALUES.match(written, at)
    return between.end() if between else at
