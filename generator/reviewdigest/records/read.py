"""One JSON record to one Review, by the reader of its format."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from reviewdigest.encoding import SAVE_AS_UTF8
from reviewdigest.folders import printable
from reviewdigest.identifiers import former_paper_id, parse_paper_id
from reviewdigest.model.review import Review
from reviewdigest.problems import Problem, Severity, Unreadable, error, errors, shortened, system_error
from reviewdigest.records import five_role, foreign, plain
from reviewdigest.records.chat import place_of_answer
from reviewdigest.records.decode import decode, line_of
from reviewdigest.records.fields import Fields
from reviewdigest.records.imported import read_bookkeeping
from reviewdigest.records.private import is_private, private_fields
from reviewdigest.records.split import Piece, as_utf8, is_utf8, split

_BOOKKEEPING = re.compile(r".*tokens.*|cost.*|duration.*|temperature|fun_headline_variants.*|\$schema")
_WRITTEN_ID = re.compile(rb'(?:"arxiv_id"|"paper"\s*:\s*\{[^{}]*?"id")\s*:?\s*"?([^",\s]{1,300})')
_LITTLE = 30  # characters


class Found(NamedTuple):
    piece: Piece | None  # None for a fault of the file itself
    review: Review | None
    problems: list[Problem]


def read_file(file: str) -> Iterator[Found]:
    """Each record of a file, with its bytes, outside any build."""
    name = printable(file)
    try:
        with open(file, "rb") as raw:
            start = raw.read(4)
            for item in split(raw if is_utf8(start) else as_utf8(start + raw.read()), file):
                if isinstance(item, Problem):
                    yield Found(None, None, [item.at(name)])
                else:
                    review, problems = read_review(item.data)
                    yield Found(item, review, [problem.at(name, item.line) for problem in problems])
    except UnicodeError:
        yield Found(None, None, [error("unknown encoding: it is not valid UTF-16", SAVE_AS_UTF8, file=name)])
    except OSError as fault:
        yield Found(None, None, [system_error(fault, name)])


def read_review(data: bytes) -> tuple[Review | None, list[Problem]]:
    """The review, unless it has errors, and its problems, with lines counted from the record's start."""
    try:
        record = Fields(decode(data), [])
    except Unreadable as fault:
        return None, [fault.problem()]
    if refusal := _refusal(record.data):
        return None, [refusal]
    review = plain.read(record) if foreign.is_plain(record.data) else five_role.read(record)
    if failed := errors(record.problems):
        return None, located(dict.fromkeys(failed), data)
    head = read_bookkeeping(review.head, record)
    if former := former_paper_id(_written_id(record.data)):
        head = replace(head, former_paper=former)
    _report_unread(record)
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


def _refusal(data: dict[str, Any]) -> Problem | None:
    """For an object that is no record of either format."""
    if foreign.is_plain(data) or ("arxiv_id" in data and "verdict" in data):
        return None
    if kind := foreign.foreign_kind(data):
        return error(f"this is {kind}, not a record", foreign.RUN_ADD)
    for key, value in data.items() if "arxiv_id" not in data else ():
        inner = value[0] if isinstance(value, list) and value else value
        if isinstance(inner, dict) and ("arxiv_id" in inner or foreign.is_plain(inner)):
            hint = "Save the records themselves: as an array, or one on each line."
            return error(f'the records are wrapped in an object, under "{shortened(key)}"', hint)
    if "verdict" not in data and not foreign.has_roles(data) and (place := place_of_answer(data)):
        hint = "Save only the answer's text, which should be a review in JSON, and run `reviewdigest add` on that."
        return error(f"this is a chat API's reply, and the model's answer is inside it, at {shortened(place)}", hint)
    return None


def _report_unread(record: Fields) -> None:
    for field in private_fields(record.data):
        hint = "It is never published, but a public repository shows it. `reviewdigest add` stores a copy without it."
        record.report(Severity.NOTE, field, "a private field lies in this file", hint)
    unread = list(record.unread())
    unknown = [item for item in unread if not (_BOOKKEEPING.fullmatch(item.key) or is_private(item.key))]
    if not unknown:
        return
    for item in unknown[:20]:
        hint = "Only the fields of the record format are published."
        record.report(Severity.NOTE, item.prefix + shortened(item.key), "left out, because this field is unknown", hint)
    left_out = characters([item.value for item in unknown])
    published = characters(record.data) - characters([item.value for item in unread])
    is_loose = bool(foreign.foreign_kind(record.data))
    if is_loose or left_out > max(published, _LITTLE):
        names = ", ".join(shortened(item.prefix + item.key, 30) for item in unknown[:6])
        what = "this is a model's own JSON, and some of it" if is_loose else "most of this record"
        hint = (
            foreign.RUN_ADD
            if is_loose
            else "`reviewdigest schema` names the fields, and `reviewdigest add` converts others."
        )
        record.report(Severity.WARNING, "", f"{what} is left out: {names}", hint)


def characters(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return sum(map(characters, value))
    return len(value) if isinstance(value, str) else 0
