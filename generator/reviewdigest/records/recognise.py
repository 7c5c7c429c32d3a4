"""What a reader says of an object that is no record, and of the fields of a record that it did not read."""

import re
from typing import Any

from reviewdigest.problems import Problem, Severity, did_you_mean, error, shortened
from reviewdigest.records import five_role
from reviewdigest.records.chat import place_of_answer
from reviewdigest.records.fields import Fields
from reviewdigest.records.near_misses import meant_key
from reviewdigest.records.plain.table import REVIEW_FIELDS, is_plain
from reviewdigest.records.private import is_private
from reviewdigest.records.split import RUN_ADD
from reviewdigest.records.values import bare_key, characters

_REQUIRED = ("arxiv_id", "verdict")
_BOOKKEEPING = re.compile(r".*tokens.*|cost.*|duration.*|temperature|fun_headline_variants.*|\$schema")
_PLAIN_NAMES = {bare_key(field.name) for field in REVIEW_FIELDS} | {"title", "paper", "reviewer"}
_LITTLE = 30  # characters


def is_five_role(data: dict[str, Any]) -> bool:
    """Whether it is meant as a five-role record, even if it lacks what one needs."""
    required = [name in data for name in _REQUIRED]
    if all(required) or five_role.has_roles(data):
        return True
    if not any(required):
        return False
    five_role.read(record := Fields(data, []))
    return all(_BOOKKEEPING.fullmatch(item.key) or did_you_mean(item.key, _REQUIRED) for item in record.unread())


def refusal(data: dict[str, Any]) -> Problem | None:
    """For an object that is no record of either format."""
    if is_plain(data) or is_five_role(data):
        return None
    for key, value in data.items():
        inner = value[0] if isinstance(value, list) and value else value
        if isinstance(inner, dict) and (set(_REQUIRED) <= inner.keys() or is_plain(inner)):
            hint = "Save the records themselves: as an array, or one on each line."
            return error(f'the records are wrapped in an object, under "{shortened(key)}"', hint)
    if place := place_of_answer(data):
        return error(f"this is a chat API's reply, and the model's answer is inside it, at {shortened(place)}", RUN_ADD)
    return error('this is not a record, which would have "format", or both "arxiv_id" and "verdict"', RUN_ADD)


def report_unread(record: Fields) -> None:
    unread = record.unread()
    for item in unread:  # no reader asks for a private field, so the rest need not be searched
        if is_private(item.key) or isinstance(item.value, dict | list):
            record.report_private({item.key: item.value}, item.within.prefix)
    unknown = [item for item in unread if not (_BOOKKEEPING.fullmatch(item.key) or is_private(item.key))]
    if not unknown:
        return
    for item in unknown[:20]:
        message, hint = "left out, because this field is unknown", "Only the fields of the record format are published."
        if meant := meant_key(item.key, item.within.data, item.within.asked):
            item.within.report(Severity.WARNING, shortened(item.key), f'{message}; did you mean "{meant}"?', hint)
        else:
            item.within.report(Severity.NOTE, shortened(item.key), message, hint)
    names = ", ".join(shortened(item.field, 30) for item in unknown[:6])
    left_out = characters([item.value for item in unknown])
    has_no_format = not is_plain(record.data) and not five_role.has_roles(record.data)
    if has_no_format and any(bare_key(item.key) in _PLAIN_NAMES for item in unknown):
        record.report(Severity.WARNING, "", f"this is a model's own JSON, and some of it is left out: {names}", RUN_ADD)
    elif left_out > _LITTLE and left_out > characters(record.data) - characters([item.value for item in unread]):
        hint = "`reviewdigest schema` names the fields, and `reviewdigest add` converts others."
        record.report(Severity.WARNING, "", f"most of this record is left out: {names}", hint)
