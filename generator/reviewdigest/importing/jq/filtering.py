"""The user's own importer: a jq filter from any JSON to plain records."""

import json
import re
import subprocess
import sys
import weakref
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePath
from typing import Any

import jq

from reviewdigest.hashes import hash_of_json
from reviewdigest.importing.importer import Converted, Original, Run
from reviewdigest.importing.jq import child
from reviewdigest.importing.leaves import leaves_of
from reviewdigest.importing.omissions import Reason
from reviewdigest.problems import Failure, Unreadable, error, shortened
from reviewdigest.records.plain.table import REVIEW_FIELDS
from reviewdigest.records.values import bare_key

_TRY_IT = "Mend the filter, and try it with --dry-run. To pass over an object, start the filter with select(…)."
_YIELD_RECORDS = "Yield objects such as {paper: {title: .title}, summary: .text}. `reviewdigest schema` has the fields."
_OVER_A_LIMIT = (
    f"the filter was stopped: for one object it may take {child.MOST_SECONDS} seconds and {child.MOST_GIGABYTES} GB of"
    " memory, and yield 120 MB"
)
_SHORTEN_IT = "Look for a recursion or a loop without end. If the object is very large, save its parts as JSON Lines."
_MOST_OUTPUT = 120 << 20
_SAID = {bare_key(field.name) for field in REVIEW_FIELDS}


def compiled(program: str) -> None:
    """Raises Unreadable if jq cannot read the filter."""
    try:
        jq.compile(program, args={"file": ""})  # alone first, so that a fault is told in the user's own words
        jq.compile(_with_file(program))
    except ValueError as fault:
        cause = str(fault).splitlines()[0].removeprefix("jq: error: ").replace(" at <top-level>,", " at")
        raise Unreadable(f"the filter cannot be read: {cause.rstrip(': ')}", _TRY_IT) from None


def _with_file(program: str) -> str:
    """Its input is a file's path and an object, since compiling it for each path would be slow."""
    return f".[0] as $file | .[1] | ({program}\n)"


class _Filter:
    """A filter at work in a process of its own, which ends with this object or with this process."""

    def __init__(self, program: str) -> None:
        pipe = subprocess.PIPE
        command = [sys.executable, "-P", child.__file__]
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
        self._unsent = json.dumps(_with_file(program)) + "\n"
        weakref.finalize(self, _end, self._process)

    def reply(self, file: str, value: object) -> list[Any] | str | None:
        """What it yields, or why it failed. None if it has run into a limit."""
        assert self._process.stdin and self._process.stdout
        try:
            print(self._unsent + json.dumps([file, value]), file=self._process.stdin, flush=True)
            self._unsent = ""
            reply: list[Any] | str = json.loads(self._process.stdout.readline(_MOST_OUTPUT))
        except (OSError, ValueError, RecursionError):
            return None
        return reply


def _end(process: subprocess.Popen[str]) -> None:
    process.kill()
    with suppress(OSError), process:
        pass  # leaving closes its pipes, and waits for it


@lru_cache(maxsize=1)
def _running(program: str) -> _Filter:
    return _Filter(program)


def recognises(original: Original, run: Run) -> bool:
    return bool(run.flags.jq)


def convert(original: Original, run: Run) -> Iterator[Converted]:
    yielded = _running(run.flags.jq).reply(PurePath(original.file.path).as_posix(), original.value)
    if yielded is None:  # the whole run stops, since every further object might take as long
        _running.cache_clear()
        raise Failure(error(_OVER_A_LIMIT, _SHORTEN_IT, file=original.file.path, line=original.piece.line))
    if isinstance(yielded, str):
        cause = re.sub(r"(?s) \(while parsing .*", "", yielded)  # which would quote a text that may be private
        raise Unreadable(f"the filter failed: {shortened(cause, 200)}", _TRY_IT)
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
