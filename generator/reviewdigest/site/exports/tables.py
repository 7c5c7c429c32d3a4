"""The exports: a row for each paper, as CSV and as JSON Lines, and a row for each review, as CSV."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import orjson

from reviewdigest import urls
from reviewdigest.site.jobs import ListEntry
from reviewdigest.site.lists.groups import newest_first

PAPER_COLUMNS = (
    *("arxiv_id", "paper_version", "verdict", "confidence", "headline", "finding"),
    *("title", "authors", "keywords", "created_at", "url"),
    *("paper_id", "reviewers", "verdicts", "venue", "decision", "revision"),
)
REVIEW_COLUMNS = (
    *("paper_id", "paper_version", "reviewer", "reviewer_kind", "verdict", "confidence", "scores"),
    *("falsifier", "outcome", "current", "created_at", "licence", "url"),
)
PATHS = (urls.CSV, urls.JSON_LINES, urls.EACH_REVIEW_CSV)

_STARTS_FORMULA = re.compile(r"""["\s]*[=+\-@＝＋－＠]""")
# A signed number and plain words. With no operator, bracket or bar, a spreadsheet could do nothing with it.
_SIGNED_NUMBER = re.compile(r"\s*[+-]\d[\d.,]*%?(?:\s+[^\W_](?:[^\W_]|[.,:%’]|(?<=[^\W\d])-(?=[^\W\d]))*)+\s*")


def tables(entries: Sequence[ListEntry]) -> Iterator[tuple[str, bytes]]:
    """Without the byte-order mark, Excel reads UTF-8 as the system's own encoding."""
    entries = newest_first(entries)
    headers = codecs.BOM_UTF8 + _csv_line(PAPER_COLUMNS), b"", codecs.BOM_UTF8 + _csv_line(REVIEW_COLUMNS)
    for number, (path, header) in enumerate(zip(PATHS, headers, strict=True)):
        yield path, b"".join([header, *(entry.rendered.rows[number] for entry in entries)])
    ids = (entry.paper.id for entry in entries)
    yield urls.ADDRESSES, orjson.dumps({str(paper): paper.stem for paper in ids if str(paper) != paper.stem})


def rows(paper: Mapping[str, Any], reviews: Sequence[Mapping[str, Any]]) -> tuple[bytes, ...]:
    """One paper's lines in each of PATHS."""
    return (
        _csv_row(paper, PAPER_COLUMNS),
        _json_row(paper, PAPER_COLUMNS),
        b"".join(_csv_row(review, REVIEW_COLUMNS) for review in reviews),
    )


def _json_row(fields: Mapping[str, Any], columns: Sequence[str]) -> bytes:
    named = {column: None if fields[column] == "" else fields[column] for column in columns}
    row = orjson.dumps(named, option=orjson.OPT_APPEND_NEWLINE)
    return row.replace("\u2028".encode(), b"\\u2028").replace("\u2029".encode(), b"\\u2029")


def _csv_row(fields: Mapping[str, Any], columns: Sequence[str]) -> bytes:
    return _csv_line(_inert(_cell(column, fields[column])) for column in columns)


def _cell(column: str, value: object) -> str:
    if column in ("arxiv_id", "paper_id") and value and ":" not in str(value):
        return f"arXiv:{value}"  # Excel would read 2401.00010 as a number and drop its zero
    if isinstance(value, dict):
        value = [f"{name}: {figure}" for name, figure in value.items()]
    if isinstance(value, list):
        return "; ".join(item or "" for item in value)
    return "" if value is None else str(value)


def _inert(cell: str) -> str:
    """Where the list separator is a semicolon, Excel starts a cell after each, even inside quotes."""
    parts = cell.split(";")
    for number, part in enumerate(parts):
        if _STARTS_FORMULA.match(part) and not (number and _SIGNED_NUMBER.fullmatch(part)):
            parts[number] = f"'{part}"
    return ";".join(parts)


def _csv_line(cells: Iterable[str]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().encode()
