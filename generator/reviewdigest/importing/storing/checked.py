"""A record that the reader accepts, with the bytes under which it would be stored."""

import json
from typing import Any, NamedTuple

from reviewdigest.model.review import Review
from reviewdigest.problems import Failure, Problem, error, errors
from reviewdigest.records.bookkeeping.imported import record_hash
from reviewdigest.records.decode import decode
from reviewdigest.records.read import read_review
from reviewdigest.records.scanner import MOST_BYTES


class CheckedRecord(NamedTuple):
    record: dict[str, Any]
    review: Review
    problems: list[Problem]  # none of them an error
    hash: str  # by which a build will tell whether it has been edited


def check(record: dict[str, Any]) -> CheckedRecord:
    """Fails with the reader's errors."""
    data = encoded(record, indent=None)
    review, problems = read_review(data)
    if not review:
        raise Failure(*(problem._replace(line=0) for problem in errors(problems)))
    return CheckedRecord(record, review, problems, record_hash(decode(data)))


def readable(record: dict[str, Any]) -> bytes:
    """Indented, unless that would take the record past the limit."""
    data = encoded(record, indent=2)
    if len(data) > MOST_BYTES:
        data = encoded(record, indent=None)
    if len(data) > MOST_BYTES:
        message = f"the record takes {len(data) / MOST_BYTES:.1f} MB, and the limit is 1 MB"
        raise Failure(error(message, "Shorten it, or check that it is one review."))
    return data


def encoded(value: object, indent: int | None) -> bytes:
    text = json.dumps(value, ensure_ascii=False, indent=indent, separators=None if indent else (",", ":"))
    return text.encode(errors="backslashreplace") + b"\n"
