"""Read every record once. The whole review goes to the cache, and memory holds only a little of each."""

import hashlib
import io
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from reviewdigest.engine.engine import Engine
from reviewdigest.engine.jobs import Bench, Job
from reviewdigest.folders import printable
from reviewdigest.hashes import SIZE, hash_of
from reviewdigest.library.subjects.terms import terms_of
from reviewdigest.model.review import Head, Passage, Review, Value
from reviewdigest.model.text import contents
from reviewdigest.problems import Failure, Problem, Severity, error
from reviewdigest.project.folder import Project, RecordFile
from reviewdigest.records.decode import outline
from reviewdigest.records.read import read_review, readable_id
from reviewdigest.records.split import RUN_ADD, Piece, is_utf8, split
from reviewdigest.request import BROKEN_DRAFT

_LARGE = 2_000_000  # a larger file is read record by record, in parallel, and an edit costs only its own record
_BYTES_A_MILLISECOND = 20_000


class Record(Value, frozen=True):
    """What memory keeps of a record without errors."""

    head: Head
    terms: str  # by which related papers are found
    outline: bytes  # by which a field's line is found
    file: str = ""
    line: int = 0
    place: int = 0  # among the records of its file


class Survey(NamedTuple):
    records: list[Record]
    problems: list[Problem]
    faulty: set[str]  # the ids of papers with a record that has errors; "" stands for any that cannot be told


class Reading(Value, frozen=True):
    record: Record | None
    problems: tuple[Problem, ...]
    paper: str = ""  # of a record with errors


class Rules(Value, frozen=True):
    omitted: tuple[str, ...]  # the sections that are switched off
    is_draft: bool  # because of where the file lies


class Span(Value, frozen=True):
    offset: int
    length: int
    hash: bytes


class FileReading(Value, frozen=True):
    problems: tuple[Problem, ...] = ()
    readings: tuple[tuple[int, Reading], ...] = ()  # each with its line
    spans: tuple[tuple[int, Span], ...] = ()  # of a large file, whose records are still to be read


class FileJob(Job[FileReading], frozen=True):
    returns = FileReading

    path: bytes
    hash: bytes
    size: int
    rules: Rules

    def effort(self) -> float:
        return 0.2 + self.size / _BYTES_A_MILLISECOND

    def run(self, bench: Bench) -> FileReading:
        with open(self.path, "rb") as file:
            if self.size > _LARGE and is_utf8(file.read(4)):
                return self._spans(file)
            file.seek(0)
            data = file.read()
        _require_unchanged(self.path, hash_of(data), self.hash)
        found = list(split(io.BytesIO(data), os.fsdecode(self.path)))
        readings = [(item.line, _read(item.data, self.rules, bench)) for item in found if isinstance(item, Piece)]
        return FileReading(tuple(item for item in found if isinstance(item, Problem)), tuple(readings))

    def _spans(self, file: BinaryIO) -> FileReading:
        problems, spans, whole = [], [], hashlib.sha256()
        for item in split(file, os.fsdecode(self.path), whole.update):
            if isinstance(item, Problem):
                problems.append(item)
            else:
                spans.append((item.line, Span(item.offset, len(item.data), hash_of(item.data))))
        _require_unchanged(self.path, whole.digest()[:SIZE], self.hash)
        return FileReading(tuple(problems), spans=tuple(spans))


class SpanJob(Job[Reading], frozen=True):
    returns = Reading

    path: bytes
    span: Span
    rules: Rules

    def identity(self) -> object:
        return "span", self.span.hash, self.rules  # wherever an edit above it has moved it

    def effort(self) -> float:
        return 0.2 + self.span.length / _BYTES_A_MILLISECOND

    def run(self, bench: Bench) -> Reading:
        with open(self.path, "rb") as file:
            file.seek(self.span.offset)
            data = file.read(self.span.length)
        _require_unchanged(self.path, hash_of(data), self.span.hash)
        return _read(data, self.rules, bench)


def survey_project(project: Project, engine: Engine) -> Survey:
    """Drafts are always read, so that a decision about one matches. Their faults stop only `--drafts`."""
    found = survey(project.request.folder, project.records, project.drafts, project.settings.omitted, engine)
    problems, drafts = [], set(map(printable, project.drafts))
    for problem in found.problems:
        if problem.file in drafts and problem.severity is Severity.ERROR:
            problem = problem._replace(cause=BROKEN_DRAFT)
            if project.request.preview or not project.request.drafts:
                severity = Severity.WARNING if project.request.preview else Severity.NOTE
                problem = problem._replace(severity=severity, message=f"{BROKEN_DRAFT}: {problem.message}")
        if project.request.drafts or problem.file not in drafts or problem.cause == BROKEN_DRAFT:
            problems.append(problem)
    return found._replace(problems=problems)


def survey(
    root: Path,
    live: Mapping[str, RecordFile],
    drafts: Mapping[str, RecordFile],
    omitted: tuple[str, ...],
    engine: Engine,
) -> Survey:
    files = {**live, **drafts}
    jobs = [
        FileJob(os.fsencode(os.path.join(root, name)), file.hash, file.size, Rules(omitted, name in drafts))
        for name, file in files.items()
    ]
    cut = engine.run(jobs, "Reading")
    spans = [SpanJob(job.path, span, job.rules) for job, file in zip(jobs, cut, strict=True) for _, span in file.spans]
    later = iter(engine.run(spans, "Records"))
    found = Survey([], [], set())
    for name, file in zip(map(printable, files), cut, strict=True):
        problems = [problem.at(name) for problem in file.problems]
        if any(problem.severity == "error" for problem in problems):
            found.faulty.add("")
        readings = file.readings or [(line, next(later)) for line, _ in file.spans]
        for place, (line, reading) in enumerate(readings):
            problems += (problem.at(name, line) for problem in reading.problems)
            if reading.record:
                found.records.append(replace(reading.record, file=name, line=line, place=place))
            else:
                found.faulty.add(reading.paper)
        found.problems.extend(_with_one_call_to_add(problems) if problems else ())
    return found


def _with_one_call_to_add(problems: list[Problem]) -> Iterable[Problem]:
    """An export holds many notes, and each would say the same."""
    calls = [problem for problem in problems if problem.hint == RUN_ADD and problem.severity == "error"]
    if len(calls) < 2:
        return problems
    repeated = set(calls[1:])
    return [problem for problem in problems if problem is calls[0] or problem not in repeated]


def _read(data: bytes, rules: Rules, bench: Bench) -> Reading:
    whole, problems = read_review(data)
    if whole is None:
        return Reading(None, tuple(problems), readable_id(data))
    review = whole.without(rules.omitted) if rules.omitted else whole
    if rules.is_draft:
        review = replace(review, head=replace(review.head, is_draft=True))
    elif review.head.is_draft and not review.head.imported and not review.head.held:
        review = replace(review, head=replace(review.head, held="it says that it is a draft"))
    content = bench.keep(msgpack.encode(review))
    record = Record(review.summarised(content), _terms(review), outline(data))
    return Reading(record, tuple(problems))


def fingerprint(review: Review) -> bytes:
    """Equal for records whose content is equal, however it was spelled. A released draft equals its live copy."""
    head = replace(review.head, is_draft=False, held="", filing=None, imported=None, former_paper=None)
    return hash_of(msgpack.encode(contents(replace(review, head=head))))


def _terms(review: Review) -> str:
    passages = {block.name: block.text for block in review.blocks() if isinstance(block, Passage)}
    summary = passages.get("lead") or passages.get("summary")
    texts = review.head.headline, passages.get("subtitle"), passages.get("one_line_summary"), summary
    return terms_of([text.source for text in texts if text], [keyword.source for keyword in review.head.keywords])


def _require_unchanged(path: bytes, found: bytes, expected: bytes) -> None:
    """Else what was read would be cached under the hash of other bytes."""
    if found != expected:
        message = "the file changed while it was being read"
        raise Failure(error(message, "Run the command again.", file=printable(os.fsdecode(path))))
