"""`fetch`: fill `content/papers.jsonl`, from arXiv's API or its bulk snapshot."""

import json
import os
import re
import tempfile
from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from pathlib import Path

import click
import orjson

from reviewdigest import encoding
from reviewdigest.build.pool import batched
from reviewdigest.commands import arxiv, terminal
from reviewdigest.commands.known import read_stored
from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.problems import Failure, Problem, Severity, Unreadable, error, errors
from reviewdigest.records.decode import decode
from reviewdigest.records.discover import CONTENT, PAPERS
from reviewdigest.records.papers import Row, parse_row, read_papers
from reviewdigest.site.wording import counted

STORE = Path(CONTENT, PAPERS)
_ID = re.compile(r'"id"\s*:\s*"([^"]*)"')
_SNAPSHOT_HINT = 'The snapshot is unpacked JSON Lines: one object a line, with "id", "title" and "authors".'


def fetch_papers(snapshot: str | None) -> None:
    with tempfile.TemporaryDirectory(prefix="reviewdigest-") as temporary:
        stored = read_stored(Path(temporary))
    if not stored.records:
        nothing = error(
            "found no records", "Run `reviewdigest add FILE...` in the digest's folder first.", file=CONTENT
        )
        raise Failure(*errors(stored.problems) or [nothing])
    known, faults = read_papers({str(STORE): STORE.read_bytes()} if STORE.exists() else {})
    if faults:
        raise Failure(*faults)
    wanted = sorted({record.head.arxiv_id for record in stored.records} - known.keys())
    if not wanted:
        click.echo(f"{STORE} already names every paper.")
        return
    problems: list[Problem] = []
    if snapshot:
        arrivals = _from_snapshot(snapshot, wanted, problems)
    else:
        click.echo(f"Asking arXiv for {counted(len(wanted), 'paper')}...")
        client = arxiv.Arxiv(lambda message: click.echo(message, err=True))
        arrivals = chain.from_iterable(map(client.papers, batched(wanted, arxiv.BATCH)))
    missing = set(wanted)
    for arxiv_id in terminal.TerminalProgress().track(
        chain.from_iterable(map(_saved, arrivals)), len(wanted), "Papers"
    ):
        missing.remove(arxiv_id)
    hint = "Its page shows the id alone. Check the id, and fetch again later."
    problems += [
        Problem(Severity.WARNING, f"{snapshot or 'arXiv'} has no paper {name}", hint) for name in sorted(missing)
    ]
    if unread := len(errors(stored.problems)):
        problems.append(
            Problem(
                Severity.WARNING,
                f"{counted(unread, 'error')} kept records from being read",
                "Run `reviewdigest check`.",
            )
        )
    terminal.show_problems(problems)
    click.echo(f"Saved {counted(len(wanted) - len(missing), 'paper')} in {STORE}.")


def _saved(papers: Mapping[str, Row]) -> Collection[str]:
    """Rows are appended as they arrive, and taken back if the disk fills in the middle of one."""
    if not papers:
        return ()
    with open(STORE, "a+b", buffering=0) as store:
        size = store.seek(0, os.SEEK_END)
        store.seek(0)
        if encoding.detect(store.read(4)) != encoding.UTF8:
            raise Failure(error("rows can be added only to a UTF-8 file", "Save it as UTF-8.", file=str(STORE)))
        store.seek(max(0, size - 1))
        rows = b"" if store.read(1) in (b"", b"\n") else b"\n"
        rows += b"".join(format_row(arxiv_id, paper) for arxiv_id, paper in papers.items())
        try:
            while rows:
                rows = rows[store.write(rows) :]
        except BaseException:
            store.truncate(size)
            raise
    return papers.keys()


def _from_snapshot(file: str, wanted: Collection[str], problems: list[Problem]) -> Iterator[dict[str, Row]]:
    """Of millions of lines, only those with a wanted id are parsed."""
    missing, has_ids = set(wanted), False
    try:
        for number, line in lines(file):
            written = _ID.search(line)
            has_ids = has_ids or bool(written)
            parsed = written and parse_arxiv_id(written[1].replace("\\/", "/"))
            if not parsed or parsed[0] not in missing:
                continue
            try:
                arxiv_id, paper = parse_row(decode(line.encode()), file, problems)
            except Unreadable as fault:
                problems.append(Problem(Severity.WARNING, fault.message, _SNAPSHOT_HINT, file, number))
                continue
            if arxiv_id in missing:
                missing.remove(arxiv_id)
                yield {arxiv_id: paper}
            if not missing:
                return
    except UnicodeError:
        raise Failure(error("this is not UTF-8 text", _SNAPSHOT_HINT, file=file)) from None
    if not has_ids:
        raise Failure(error("no line has an id", _SNAPSHOT_HINT, file=file))


def lines(file: str) -> Iterator[tuple[int, str]]:
    with open(file, "rb") as raw:
        name = json.detect_encoding(raw.read(4))
    with open(file, encoding=name) as text:
        yield from enumerate(text, 1)


def format_row(arxiv_id: str, paper: Row) -> bytes:
    row = {"id": arxiv_id} | {key: getattr(paper, key) for key in ("title", "authors", "categories", "abstract")}
    return orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
