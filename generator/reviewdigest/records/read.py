"""One JSON record to one Review, by the reader of its format."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from reviewdigest.identifiers import former_paper_id, parse_paper_id
from reviewdigest.model.review import Review
from reviewdigest.problems import Problem, Unreadable, errors
from reviewdigest.records import five_role
from reviewdigest.records.bookkeeping.provenance import with_provenance
from reviewdigest.records.decode import decode, line_of
from reviewdigest.records.fields import Fields
from reviewdigest.records.plain import reader as plain
from reviewdigest.records.plain.table import is_plain
from reviewdigest.records.recognise import refusal, report_unread
from reviewdigest.records.split import Piece, split

_WRITTEN_ID = re.compile(rb'(?:"arxiv_id"|"paper"\s*:\s*\{[^{}]*?"id")\s*:?\s*"?([^",\s]{1,300})')


def pieces_of(file: str) -> list[Piece]:
    """The records of a file, in the order in which `Record.place` counts them."""
    with open(file, "rb") as stream:
        return [item for item in split(stream, file) if isinstance(item, Piece)]


def read_review(data: bytes) -> tuple[Review | None, list[Problem]]:
    """The review, unless it has errors, and its problems, with lines counted from the record's start."""
    try:
        record = Fields(decode(data), [])
    except Unreadable as fault:
        return None, [fault.problem()]
    if refused := refusal(record.data):
        return None, [refused]
    review = plain.read(record) if is_plain(record.data) else five_role.read(record)
    head = with_provenance(review.head, record)
    if failed := errors(record.problems):
        return None, located(dict.fromkeys(failed), data)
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
