"""The user's own importer: a jq filter from any JSON to plain records."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePath
from typing import Any

import jq

from reviewdigest.hashes import hash_of_json
from reviewdigest.importing.importer import Converted, Original, Run
from reviewdigest.importing.leaves import leaves_of
from reviewdigest.importing.omissions import Reason
from reviewdigest.problems import Unreadable, shortened
from reviewdigest.records.plain.table import REVIEW_FIELDS
from reviewdigest.records.values import bare_key

_TRY_IT = "Mend the filter, and try it with --dry-run. To pass over an object, start the filter with select(…)."
_YIELD_RECORDS = "Yield objects such as {paper: {title: .title}, summary: .text}. `reviewdigest schema` has the fields."
_SAID = {bare_key(field.name) for field in REVIEW_FIELDS}


@cache
def compiled(program: str) -> Any:
    """It takes a file's path and an object, since compiling it for each path would be slow."""
    try:
        jq.compile(program, args={"file": ""})  # alone first, so that a fault is told in the user's own words
        return jq.compile(f".[0] as $file | .[1] | ({program}\n)")
    except ValueError as fault:
        cause = str(fault).splitlines()[0].removeprefix("jq: error: ").replace(" at <top-level>,", " at")
        raise Unreadable(f"the filter cannot be read: {cause.rstrip(': ')}", _TRY_IT) from None


def recognises(original: Original, run: Run) -> bool:
    return bool(run.flags.jq)


def convert(original: Original, run: Run) -> Iterator[Converted]:
    try:
        yielded = compiled(run.flags.jq).input_value([PurePath(original.file.path).as_posix(), original.value]).all()
    except ValueError as fault:
        cause = re.sub(r"(?s) \(while parsing .*", "", str(fault))  # which would quote a text that may be private
        raise Unreadable(f"the filter failed: {shortened(cause, 200)}", _TRY_IT) from None
    records = [record for value in yielded for record in (value if isinstance(value, list) else [value])]
    if not records:
        run.omissions.add(Reason.FILTERED, PurePath(original.file.path).name)
    whole = hash_of_json(original.value)
    for record in records:
        _require_record(record)
        yield Converted(record, [whole, record.get("paper"), record.get("reviewer"), record.get("role")])


def _require_record(record: object) -> None:
    if not isinstance(record, dict):
        kind = "null" if record is None else "a text" if isinstance(record, str) else "a value that is no object"
        raise Unreadable(f"the filter yields {kind}, where a record is expected", _YIELD_RECORDS)
    said = {key: value for key, value in record.items() if bare_key(key) in _SAID}
    if record.get("role") != "paper" and all(leaf.path[-1] in ("heading", "name") for leaf in leaves_of(said)):
        hint = 'Check the keys that it reads. For a title or a decision alone, yield "role": "paper".'
        raise Unreadable("the filter yields a review with no text, verdict or score", hint)
