import json

import pytest

from reviewdigest.problems import Severity
from reviewdigest.project.arxiv_rows import ArxivRow, read_papers

ROWS = [{"id": "2401.00001v2", "title": "Two\n  lines"}, {"id": "math.GT/0309136", "title": "Gödel"}]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def read(text):
    return read_papers({"papers.jsonl": text.encode()})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "text", [LINES, LINES.replace("}\n", "}\r"), json.dumps(ROWS, indent=2), f"Here:\n```json\n{LINES}```\n"]
)
def test_rows_are_read_however_they_were_saved(text, encoding):
    papers, problems = read_papers({"papers.jsonl": text.encode(encoding)})
    assert {name: row.title for name, row in papers.items()} == {"2401.00001": "Two lines", "math/0309136": "Gödel"}
    assert problems == []


@pytest.mark.parametrize("text", ["", "\ufeff\n", "[]"])
def test_a_file_may_have_no_rows(text):
    assert read(text) == ({}, [])


@pytest.mark.parametrize(
    "fields",
    [
        {"latest_version": 10, "journal_ref": "J. 1"},
        {"versions": [{"version": "v9"}, {"version": "v10"}], "journal-ref": "J.\n 1"},
        {"versions": ["v1"], "latest_version": "v10", "journal-ref": "J. 1"},
    ],
)
def test_the_snapshots_spellings_are_read_too(fields):
    papers, _ = read(json.dumps({"id": "2401.00001", "authors": ["A", "B"], "doi": "10.1/x", **fields}))
    assert papers == {"2401.00001": ArxivRow("", "A, B", "", "", "papers.jsonl", 10, "J. 1", "10.1/x")}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"id": "2401.00003", "title": ' + "[" * 5000 + "]" * 5000 + "}", "nested more deeply"),
        ('{"id": "2401.00003", "title": "cut', "broken JSON"),
        ('{"id": 2401.00003}', "id: the id is stored as the number"),
        ('{"id": "2401.00003", "title": 3}', "title: expected text"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_row_is_named_and_costs_only_itself(row, cause):
    papers, (problem,) = read(f"{LINES}{row}\n{LINES}")
    assert (len(papers), problem.severity, problem.place) == (2, Severity.ERROR, "papers.jsonl:3")
    assert cause in problem.message and "reviewdigest fetch" in problem.hint


def test_an_odd_version_or_doi_does_not_cost_the_title():
    papers, problems = read('{"id": "2401.00001", "title": "T", "latest_version": "new", "doi": 1}')
    assert papers == {"2401.00001": ArxivRow("T", "", "", "", "papers.jsonl")}
    assert [(problem.severity, problem.message.partition(":")[0]) for problem in problems] == [
        (Severity.WARNING, "latest_version"),
        (Severity.WARNING, "doi"),
    ]


def test_a_line_may_be_longer_than_a_record():
    papers, problems = read(json.dumps({"id": "2401.00001", "title": "T", "own": "x" * 2_000_000}))
    assert (papers["2401.00001"].title, problems) == ("T", [])
