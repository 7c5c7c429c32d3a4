"""`papers.jsonl`: what arXiv says of each paper, one row each, in the shape of arXiv's bulk snapshot."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from reviewdigest import encoding
from reviewdigest.model import Paper, one_line
from reviewdigest.problems import Problem, Unreadable, describe, error
from reviewdigest.records import values
from reviewdigest.records.decode import decode

_RENAME = "Give this file another name."
_COLUMNS = {"title": " ", "authors": ", ", "categories": " ", "abstract": " "}  # with what joins a list


def read_papers(files: Iterable[str]) -> tuple[dict[str, Paper], list[Problem]]:
    """A later row replaces an earlier one, so that an editor can correct a title by adding a line."""
    papers, problems = {}, []
    for file in files:
        try:
            for number, line in lines(file):
                try:
                    arxiv_id, paper = parse_row(decode(line.encode()), file)
                    papers[arxiv_id] = paper
                except Unreadable as fault:
                    hint = "Mend this line, or delete it and run `reviewdigest fetch`."
                    problems.append(
                        error(fault.message, fault.hint if fault.hint == _RENAME else hint, file=file, line=number)
                    )
        except UnicodeError:
            problems.append(error("unknown encoding", encoding.SAVE_AS_UTF8, file=file))
    return papers, problems


def lines(file: str) -> Iterator[tuple[int, str]]:
    with open(file, "rb") as raw:
        name = encoding.detect(raw.read(4))
    with open(file, encoding=name) as text:
        yield from ((number, line) for number, line in enumerate(text, 1) if not line.isspace())


def parse_row(row: dict[str, Any], file: str = "") -> tuple[str, Paper]:
    if "verdict" in row:
        raise Unreadable("this is a review, but the name papers.jsonl is kept for titles and authors", _RENAME)
    try:
        arxiv_id, _ = values.arxiv_id(row.get("id"))
    except Unreadable as fault:
        raise Unreadable(f"id: {fault.message}") from None
    title, authors, categories, abstract = (_unwrapped(row.get(key), key) for key in _COLUMNS)
    return arxiv_id, Paper(title, authors, categories, abstract, file)


def format_row(arxiv_id: str, paper: Paper) -> bytes:
    row = {"id": arxiv_id} | {key: getattr(paper, key) for key in _COLUMNS}
    return orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)


def _unwrapped(value: object, key: str) -> str:
    """arXiv hard-wraps its text, even inside formulas."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = _COLUMNS[key].join(value)
    if value is not None and not isinstance(value, str):
        raise Unreadable(f"{key}: expected text, found {describe(value)}")
    return one_line(value or "")
