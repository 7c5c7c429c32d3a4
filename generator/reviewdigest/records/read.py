"""One JSON record to one Review, by the reader of its format."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from reviewdigest.encoding import SAVE_AS_UTF8
from reviewdigest.folders import printable
from reviewdigest.identifiers import former_paper_id, parse_paper_id
from reviewdigest.model.review import Review
from reviewdigest.problems import Problem, Unreadable, error, errors, system_error
from reviewdigest.records import five_role
from reviewdigest.records.decode import decode, line_of
from reviewdigest.records.fields import Fields
from reviewdigest.records.imported import read_bookkeeping
from reviewdigest.records.plain import reader as plain
from reviewdigest.records.plain.table import is_plain
from reviewdigest.records.recognise import refusal, report_unread
from reviewdigest.records.split import Piece, as_utf8, is_utf8, split

_WRITTEN_ID = re.compile(rb'(?:"arxiv_id"|"paper"\s*:\s*\{[^{}]*?"id")\s*:?\s*"?([^",\s]{1,300})')


class ReadRecord(NamedTuple):
    piece: Piece | None  # None for a fault of the file itself
    review: Review | None
    problems: list[Problem]


def read_file(file: str) -> Iterator[ReadRecord]:
    """Each record of a file, with its bytes, outside any build."""
    name = printable(file)
    try:
        with open(file, "rb") as raw:
            start = raw.read(4)
            for item in split(raw if is_utf8(start) else as_utf8(start + raw.read()), file):
                if isinstance(item, Problem):
                    yield ReadRecord(None, None, [item.at(name)])
                else:
                    review, problems = read_review(item.data)
                    yield ReadRecord(item, review, [problem.at(name, item.line) for problem in problems])
    except UnicodeError:
        yield ReadRecord(None, None, [error("unknown encoding: it is not valid UTF-16", SAVE_AS_UTF8, file=name)])
    except OSError as fault:
        yield ReadRecord(None, None, [system_error(fault, name)])


def read_review(data: bytes) -> tuple[Review | None, list[Problem]]:
    """The review, unless it has errors, and its problems, with lines counted from the record's start."""
    try:
        record = Fields(decode(data), [])
    except Unreadable as fault:
        return None, [fault.problem()]
    if refused := refusal(record.data):
        return None, [refused]
    review = plain.read(record) if is_plain(record.data) else five_role.read(record)
    if failed := errors(record.problems):
        return None, located(dict.fromkeys(failed), data)
    head = read_bookkeeping(review.head, record)
    if former := former_paper_id(_written_id(record.data)):
        head = replace(head, former_paper=former)
    report_unread(record)
    return replace(review, head=head), located(record.problems, data)


def located(problems: Iterable[Problem], data: bytes) -> list[Problem]:
    # Each search runs from the record's start, so a record with countless faults gets lines for the first only.
    return [
        problem if problem.file or number > 200 else problem._replace(line=line_of(problem.field, data))
        for number, problem in enumerate(problems)
    ]


def readable_id(data: bytes) -> str:
    """Which paper a faulty record is about, if that much can be told, even from broken JSON."""
    written = _WRITTEN_ID.search(data)
    parsed = written and parse_paper_id(written[1].decode(errors="replace").replace("\\/", "/"))
    return str(parsed[0]) if parsed else ""


def _written_id(record: dict[str, Any]) -> str:
    paper = record.get("paper")
    return str(paper.get("id") if isinstance(paper, dict) else paper)
