"""`add`: one readable file for each review, with nothing private in it."""

import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import click

from reviewdigest import urls
from reviewdigest.commands import terminal
from reviewdigest.commands.known import read_records, read_stored
from reviewdigest.digests import digest
from reviewdigest.problems import Failure, Problem, Severity, error, errors
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.discover import CONTENT, find_content
from reviewdigest.records.history import Record, conflict, tag
from reviewdigest.records.private import is_private, without_private
from reviewdigest.records.split import Piece, read_piece
from reviewdigest.records.window import MOST_BYTES
from reviewdigest.site.wording import counted

REVIEWS = Path(CONTENT, "reviews")


def add_reviews(paths: Sequence[str]) -> None:
    """Stores every sound record, then fails if any other had errors."""
    with tempfile.TemporaryDirectory(prefix="reviewdigest-") as temporary:
        incoming = read_records(find_content(paths).records, Path(temporary))
        known: dict[str, list[Record]] = {}
        stored = read_stored(Path(temporary))
        for record in stored.records:
            known.setdefault(record.head.arxiv_id, []).append(record)
        problems = [problem for problem in incoming.problems if problem.severity is not Severity.NOTE]
        sources, added, repeated = stored.sources | incoming.sources, 0, 0
        for record in incoming.records:
            others = known.setdefault(record.head.arxiv_id, [])
            same = [other for other in others if other.head.fingerprint == record.head.fingerprint]
            clashes = [clash for other in others if other not in same and (clash := conflict(other, record))]
            public = without_private(_whole(record, sources))
            if any(Path(other.file).is_relative_to(REVIEWS) and _whole(other, sources) == public for other in same):
                repeated += 1
            elif clashes:
                problems.append(clashes[0])
            else:
                data = _readable(public)
                file = str(_store(record, data))
                sources[file] = file
                others.append(Record(record.head, file, Piece(0, len(data), 1, digest(data))))
                added += 1
    hint = "Move this file out of content/ before you push. `reviewdigest add` stores a copy without them."
    exposed = dict.fromkeys(problem.file for problem in stored.problems if is_private(problem.field.split(".")[-1]))
    problems += [Problem(Severity.WARNING, "this file still holds private fields", hint, file) for file in exposed]
    if not incoming.records and not errors(problems):
        problems.append(error("found no records", "Name .json or .jsonl files of reviews.", file=", ".join(paths)))
    already = f"; {repeated:,} {'was' if repeated == 1 else 'were'} already there" * bool(repeated)
    click.echo(f"Added {counted(added, 'review')} to {REVIEWS}{', without private fields' * bool(added)}{already}.")
    if errors(problems):
        raise Failure(*problems)
    terminal.show_problems(problems)
    if added:
        click.echo("Next: `reviewdigest fetch` gets the papers' titles, and `reviewdigest serve` shows the site.")


def _whole(record: Record, sources: dict[str, str]) -> object:
    return decode_exactly(read_piece(sources[record.file], record.piece))


def _readable(public: object) -> bytes:
    """Indented, unless that would take the record past the limit."""
    indented = json.dumps(public, ensure_ascii=False, indent=2).encode(errors="backslashreplace") + b"\n"
    if len(indented) <= MOST_BYTES:
        return indented
    return json.dumps(public, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def _store(record: Record, data: bytes) -> Path:
    REVIEWS.mkdir(parents=True, exist_ok=True)
    part = REVIEWS / f".adding-{os.getpid()}"  # hidden, so that no build reads half a file
    try:
        part.write_bytes(data)
        return part.rename(next(file for file in _names(record) if not os.path.lexists(file)))
    finally:
        part.unlink(missing_ok=True)


def _names(record: Record) -> Iterator[Path]:
    head = record.head
    yield REVIEWS / f"{urls.file_stem(head.arxiv_id)}.json"
    stem = Path(urls.earlier_review(head.arxiv_id, head.paper_version, tag(head))).stem
    yield REVIEWS / f"{stem}.json"
    yield from (REVIEWS / f"{stem}-{number}.json" for number in count(2))
