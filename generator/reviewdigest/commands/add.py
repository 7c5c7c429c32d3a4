"""`add`: one readable file for each review, with nothing private in it."""

import json
import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import click

from reviewdigest import urls
from reviewdigest.commands import terminal
from reviewdigest.model.review import Head
from reviewdigest.problems import Failure, Problem, Severity, error, errors
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.discover import CONTENT, find_content
from reviewdigest.records.history import cannot_be_ordered, tag
from reviewdigest.records.private import is_private, without_private
from reviewdigest.records.read import read_file
from reviewdigest.records.window import MOST_BYTES
from reviewdigest.shelf.reading import fingerprint
from reviewdigest.site.wording import counted

REVIEWS = Path(CONTENT, "reviews")


class _Record(NamedTuple):
    head: Head
    fingerprint: bytes
    whole: object
    file: str
    line: int


def _read(paths: Sequence[str], problems: list[Problem]) -> Iterator[_Record]:
    for file in find_content(Path.cwd(), paths).records:
        for piece, review, found in read_file(file):
            problems += found
            if piece and review:
                yield _Record(review.head, fingerprint(review), decode_exactly(piece.data), file, piece.line)


def add_reviews(paths: Sequence[str]) -> None:
    """Stores every sound record, then fails if any other had errors."""
    found: list[Problem] = []
    in_store: list[Problem] = []
    incoming = list(_read(paths, found))
    known: dict[object, list[_Record]] = {}
    for record in _read([CONTENT] if os.path.isdir(CONTENT) else [], in_store):
        known.setdefault(record.head.paper, []).append(record)
    problems = [problem for problem in found if problem.severity is not Severity.NOTE]
    added = repeated = 0
    for record in incoming:
        others, public = known.setdefault(record.head.paper, []), without_private(record.whole)
        different = [other for other in others if other.fingerprint != record.fingerprint]
        if any(Path(other.file).is_relative_to(REVIEWS) and other.whole == public for other in others):
            repeated += 1
        elif clash := next((other for other in different if cannot_be_ordered(other.head, record.head)), None):
            message = f"this review of {record.head.paper} differs from the one in {clash.file}, and neither is newer"
            hint = "Delete one, or give the newer one a higher review_version or a later created_at."
            problems.append(error(message, hint, file=record.file, line=record.line, field="review_version"))
        else:
            others.append(record._replace(whole=public, file=str(_store(record, _readable(public)))))
            added += 1
    hint = "Move this file out of content/ before you push. `reviewdigest add` stores a copy without them."
    exposed = dict.fromkeys(problem.file for problem in in_store if is_private(problem.field.split(".")[-1]))
    problems += [Problem(Severity.WARNING, "this file still holds private fields", hint, file) for file in exposed]
    if not incoming and not errors(problems):
        problems.append(error("found no records", "Name .json or .jsonl files of reviews.", file=", ".join(paths)))
    already = f"; {repeated:,} {'was' if repeated == 1 else 'were'} already there" * bool(repeated)
    click.echo(f"Added {counted(added, 'review')} to {REVIEWS}{', without private fields' * bool(added)}{already}.")
    if errors(problems):
        raise Failure(*problems)
    terminal.show_problems(problems)
    if added:
        click.echo("Next: `reviewdigest fetch` gets the papers' titles, and `reviewdigest serve` shows the site.")


def _readable(public: object) -> bytes:
    """Indented, unless that would take the record past the limit."""
    indented = json.dumps(public, ensure_ascii=False, indent=2).encode(errors="backslashreplace") + b"\n"
    if len(indented) <= MOST_BYTES:
        return indented
    return json.dumps(public, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def _store(record: _Record, data: bytes) -> Path:
    REVIEWS.mkdir(parents=True, exist_ok=True)
    part = REVIEWS / f".adding-{os.getpid()}"  # hidden, so that no build reads half a file
    try:
        part.write_bytes(data)
        return part.rename(next(file for file in _names(record) if not os.path.lexists(file)))
    finally:
        part.unlink(missing_ok=True)


def _names(record: _Record) -> Iterator[Path]:
    head = record.head
    yield REVIEWS / f"{head.paper.stem}.json"
    stem = Path(urls.review(head.paper, head.paper_version, tag(head))).stem
    yield REVIEWS / f"{stem}.json"
    yield from (REVIEWS / f"{stem}-{number}.json" for number in count(2))
