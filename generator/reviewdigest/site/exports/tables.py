"""The exports: a row for each paper, as CSV and as JSON Lines, and one for each review, score and point, as CSV."""

import codecs
import csv
import gzip
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import orjson

from reviewdigest import urls
from reviewdigest.site.jobs import ListEntry
from reviewdigest.site.lists.groups import newest_first

Row = dict[str, Any]

PAPER_COLUMNS = (
    *("arxiv_id", "paper_version", "verdict", "confidence", "headline", "finding"),
    *("title", "authors", "keywords", "created_at", "url"),
    *("paper_id", "reviewers", "verdicts", "venue", "decision", "revision", "verdict_slugs"),
)
REVIEW_COLUMNS = (
    *("paper_id", "paper_version", "reviewer", "reviewer_kind", "verdict", "confidence", "scores"),
    *("falsifier", "outcome", "current", "created_at", "licence", "url"),
    *("title", "finding", "referee", "skeptic", "desk_editor"),
)
SCORE_COLUMNS = ("paper_id", "reviewer", "reviewer_kind", "score", "value", "of", "main", "current", "decision")
POINT_COLUMNS = (
    *("paper_id", "reviewer", "reviewer_kind", "kind", "number", "text"),
    *("url", "answer_url", "score", "verdict", "decision"),
)
PATHS = (urls.CSV, urls.JSON_LINES, urls.EACH_REVIEW_CSV, urls.SCORES_CSV, urls.POINTS_CSV)

_STARTS_FORMULA = re.compile(r"""["\s]*[=+\-@＝＋－＠]""")
# A signed number and plain words. With no operator, bracket or bar, a spreadsheet could do nothing with it.
_SIGNED_NUMBER = re.compile(r"\s*[+-]\d[\d.,]*%?(?:\s+[^\W_](?:[^\W_]|[.,:%’]|(?<=[^\W\d])-(?=[^\W\d]))*)+\s*")


def tables(entries: Sequence[ListEntry]) -> Iterator[tuple[str, bytes]]:
    entries = newest_first(entries)
    of_points = _packed(_header(POINT_COLUMNS))
    headers = _header(PAPER_COLUMNS), b"", _header(REVIEW_COLUMNS), _header(SCORE_COLUMNS), of_points
    for number, (path, header) in enumerate(zip(PATHS, headers, strict=True)):
        yield path, b"".join([header, *(entry.rendered.rows[number] for entry in entries)])
    ids = (entry.paper.id for entry in entries)
    yield urls.ADDRESSES, orjson.dumps({str(paper): paper.stem for paper in ids if str(paper) != paper.stem})


class Rows(NamedTuple):
    """What one paper adds to the exports."""

    paper: Row
    reviews: list[Row]
    scores: list[Row]
    points: list[Row]


def lines_of(rows: Rows) -> tuple[bytes, ...]:
    """One paper's lines in each of PATHS."""
    return (
        _csv_rows([rows.paper], PAPER_COLUMNS),
        _json_row(rows.paper, PAPER_COLUMNS),
        _csv_rows(rows.reviews, REVIEW_COLUMNS),
        _csv_rows(rows.scores, SCORE_COLUMNS),
        _packed(_csv_rows(rows.points, POINT_COLUMNS)),
    )


def _packed(lines: bytes) -> bytes:
    """Gzip files in a row are one gzip file, so each paper's lines are compressed once, with its pages."""
    return gzip.compress(lines, compresslevel=6, mtime=0) if lines else b""


def _header(columns: Sequence[str]) -> bytes:
    """Without the byte-order mark, Excel reads UTF-8 as the system's own encoding."""
    return codecs.BOM_UTF8 + _csv_lines([columns])


def _json_row(fields: Mapping[str, Any], columns: Sequence[str]) -> bytes:
    named = {column: None if fields[column] == "" else fields[column] for column in columns}
    row = orjson.dumps(named, option=orjson.OPT_APPEND_NEWLINE)
    return row.replace("\u2028".encode(), b"\\u2028").replace("\u2029".encode(), b"\\u2029")


def _csv_rows(named: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> bytes:
    return _csv_lines([_cell(column, fields[column]) for column in columns] for fields in named)


def _cell(column: str, value: object) -> str:
    if isinstance(value, str):
        if column in ("arxiv_id", "paper_id") and value and ":" not in value:
            return f"arXiv:{value}"  # Excel would read 2401.00010 as a number and drop its zero
        return _inert(value)
    if isinstance(value, dict):
        value = [f"{name}: {figure}" for name, figure in value.items()]
    if isinstance(value, list):  # a gap keeps the others in their places
        return _inert("; ".join(item or "" for item in value)) if any(value) else ""
    # No number is a formula, even if it starts with a minus.
    return "" if value is None else str(value).removesuffix(".0")


def _inert(cell: str) -> str:
    """Where the list separator is a semicolon, Excel starts a cell after each, even inside quotes."""
    parts = cell.split(";")
    for number, part in enumerate(parts):
        if _STARTS_FORMULA.match(part) and not (number and _SIGNED_NUMBER.fullmatch(part)):
            parts[number] = f"'{part}"
    return ";".join(parts)


def _csv_lines(lines: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue().encode()
