"""A record that the reader accepts, with the bytes under which it would be stored."""

from typing import Any, NamedTuple

import msgspec

from reviewdigest.model.review import Review
from reviewdigest.problems import Failure, Problem, error, errors
from reviewdigest.records.bookkeeping.imported import record_hash
from reviewdigest.records.decode import decode, without_half_characters
from reviewdigest.records.read import read_review
from reviewdigest.records.scanner import MOST_BYTES


class CheckedRecord(NamedTuple):
    record: dict[str, Any]
    review: Review
    problems: list[Problem]  # none of them an error
    hash: str  # by which a build will tell whether it has been edited


def check(record: dict[str, Any]) -> CheckedRecord:
    """Fails with the reader's errors."""
    data = encoded(record)
    review, problems = read_review(data)
    if not review:
        raise Failure(*(problem._replace(line=0) for problem in errors(problems)))
    return CheckedRecord(record, review, problems, record_hash(decode(data)))


def readable(record: dict[str, Any]) -> bytes:
    """Indented, unless that would take the record past the limit."""
    line = encoded(record)
    if len(line) > MOST_BYTES:
        message = f"the record takes {len(line) / MOST_BYTES:.1f} MB, and the limit is 1 MB"
        raise Failure(error(message, "Shorten it, or check that it is one review."))
    indented = msgspec.json.format(line, indent=2) + b"\n"
    return line if len(indented) > MOST_BYTES else indented


def encoded(value: object) -> bytes:
    """As one line."""
    try:
        return msgspec.json.encode(value) + b"\n"
    except UnicodeEncodeError:
        return msgspec.json.encode(without_half_characters(value)) + b"\n"
