"""`add --jq` and `add --dry-run`, and the filters that the manual prints."""

import json
import re
import shlex

import pytest

import reviewdigest
from forums import review, submission
from stored_records import add, refuse, stored
from support import ROOT

PAGE = (ROOT / "docs/importing.md").read_text("utf-8")
SIMPLE = "{paper: {title}, summary: .text}"


def follow(digest, heading, files):
    """Saves the section's filter under the name that it gives, and runs its command."""
    section = PAGE.partition(f"# {heading}\n")[2].partition("\n#")[0]
    if program := re.search(r"(?s)`(\w+\.jq)`:\s+```jq\n(.*?)```", section):
        digest.write(program[1], program[2])
    for name, lines in files.items():
        digest.add_lines(lines, name)
    result = digest.run(*shlex.split(re.search(r"(?m)^reviewdigest (add .*)", section)[1]))
    assert result.exit_code == 0, result.output
    return stored(digest)


def test_the_manuals_first_filter(digest):
    line = json.loads(re.search(r"(?s)# Any other JSON.*?```json\n(.*?)```", PAGE)[1])
    (record,) = follow(digest, "Any other JSON", {"results.jsonl": [line]})
    assert (record["summary"], record["scores"]) == ("The test images overlap.", [{"name": "Overall", "value": 3}])


def test_the_manuals_filter_for_peerread(digest):
    signed = {"OTHER_KEYS": "ICLR 2017 conference AnonReviewer1", "RECOMMENDATION": 8, "DATE": "17 Dec 2016"}
    entries = [
        {"IS_META_REVIEW": True, "comments": "It is cheap."},
        {"TITLE": "Final decision", "comments": "We take it.", "OTHER_KEYS": "ICLR 2017 pcs", "DATE": "06 Feb 2017"},
        {"comments": "Which camera?", "OTHER_KEYS": "(anonymous)", "DATE": "11 Jan 2017 (modified: 12 Jan 2017)"},
        *[signed | {"IS_META_REVIEW": False, "comments": "It is cheap."}] * 2,
    ]
    unnamed = [{"comments": f"Text {day}.", "DATE": f"2023-07-0{day}"} for day in (1, 2)]
    files = {
        "reviews/1.json": [{"title": "Okapis", "accepted": True, "reviews": entries}],
        "reviews/2.json": [{"title": "Tapirs", "reviews": unnamed}],
    }
    records = follow(digest, "PeerRead", files)
    current = [one.reviewer for one in reviewdigest.read(digest.folder) if one.is_current]
    assert sorted(current) == ["AnonReviewer1", "Reviewer 1", "Reviewer 2"]
    (paper,) = (record for record in records if record.get("replies"))
    assert paper["paper"]["decision"] == "Accept"
    assert sorted(reply["text"] for reply in paper["replies"]) == ["We take it.", "Which camera?"]


def test_the_manuals_filter_for_daily_arxiv(digest):
    row = {"id": "2402.00001", "title": "Okapis", "authors": ["A. Author"], "summary": "We count."}
    enhanced = row | {"AI": {"tldr": "They count.", "method": "By air.", "result": "Result analysis unavailable"}}
    failed = row | {
        "id": "2402.00002",
        "AI": {"tldr": "Summary generation failed", "method": "Method extraction failed"},
    }
    files = {"data/2026-02-13.jsonl": [row], "data/2026-02-13_AI_enhanced_English.jsonl": [enhanced, failed]}
    (record,) = follow(digest, "daily-arXiv-ai-enhanced", files)
    assert (record["paper"]["abstract"], record["summary"]) == ("We count.", "They count.")
    assert (record["created_at"], record["sections"]) == ("2026-02-13", [{"heading": "Method", "text": "By air."}])


def test_the_manuals_filter_for_paper_copilot(digest):
    note = review()
    add(digest, [note])
    row = {"title": "Okapi nets", "status": "Poster", "author": "A. One;B. Two", "keywords": "a;b", "rating": "5;7"}
    rows = [row | {"site": f"https://openreview.net/forum?id={note['forum']}"}, row | {"site": "https://lab.example/1"}]
    follow(digest, "Paper Copilot", {"iclr2024.json": [rows]})
    assert digest.build("--no-search").listed("verdicts/accept.html") == [f"openreview:{note['forum']}"]
    assert "Okapi nets" in digest.page("index.html").text() and digest.holding("5;7") == []


def test_the_manuals_filter_for_batches(digest):
    text = json.dumps({"paper": {"id": "", "title": "Okapis"}, "verdict": "reject"})
    thought = {"type": "thinking", "thought": True, "text": "An axolotl."}
    halves = [{"text": text[:20]}, {"text": text[20:]}]
    lines = [
        {"custom_id": "2402_00001", "response": {"body": {"choices": [{"message": {"content": text}}]}}},
        {
            "custom_id": "2402_00002",
            "response": {"body": {"output": [thought, {"type": "message", "content": [{"text": text}]}]}},
        },
        {"custom_id": "2402_00003", "result": {"message": {"content": [thought, {"type": "text", "text": text}]}}},
        {"key": "2402_00004", "response": {"candidates": [{"content": {"parts": [thought, *halves]}}]}},
        {"custom_id": "2402_00005", "response": None, "error": {"code": "expired"}},
    ]
    records = follow(digest, "A batch API's results", {"batch.jsonl": lines})
    found = sorted((one["paper"]["id"], one["verdict"], one["reviewer"]["name"]) for one in records)
    assert found == [(f"2402.0000{number}", "reject", "model-a") for number in range(1, 5)]


def test_the_manuals_filter_for_batches_takes_no_other_name_for_an_id(digest):
    def line(title):
        text = json.dumps({"paper": {"id": "", "title": title}, "verdict": "reject"})
        return {"custom_id": "request-1", "response": {"body": {"choices": [{"message": {"content": text}}]}}}

    records = follow(digest, "A batch API's results", {"batch.jsonl": [line("Okapis"), line("Tapirs")]})
    assert sorted(one["paper"]["id"][:12] for one in records) == ["local:okapis", "local:tapirs"]


def test_a_filter_knows_the_path_and_passes_the_allow_list(digest):
    digest.write("runs/2402.00007/out.json", '{"text": "Few.", "prompt": "axolotl"}')
    digest.write(
        "f.jq", '# a comment\n{paper: {id: ($file | split("/")[1])}, summary: .text, prompt} # more'.encode("utf-16")
    )
    outputs = [digest.run("add", "runs", "--jq", "@f.jq").output for _ in range(2)]
    assert stored(digest) == [{"format": "reviewdigest/1", "paper": {"id": "2402.00007"}, "summary": "Few."}]
    assert "not part of the record's format: prompt" in outputs[0] and "1 was already there" in outputs[1]


def test_one_object_may_be_larger_than_a_record_but_no_record_may(digest):
    papers = {str(number): {"title": f"Paper {number}", "text": "Few.", "pdf": "x" * 900_000} for number in range(3)}
    add(digest, papers, "--jq", f".[] | {SIMPLE}")
    assert len(stored(digest)) == 3
    assert "the limit is 1 MB" in digest.refused(
        "add", "in.json", "--jq", '{paper: {title: "All"}, summary: [.[].pdf]}'
    )


def test_a_wrapper_that_says_draft_holds_through_a_filter(digest):
    add(digest, {"title": "Okapis", "text": "Few.", "draft": True}, "--jq", SIMPLE)
    assert [record["draft"] for record in stored(digest.release(), "drafts")] == [True]


@pytest.mark.parametrize(
    ("program", "message"),
    [
        (".title | .[0]", "in.json:1: the filter failed: Cannot index string"),
        (".text | fromjson", "in.json:1: the filter failed"),
        ("empty", "in.json: the filter yields nothing"),
        (f"{SIMPLE}, 7", "in.json:1: the filter yields a value that is no object"),
        ('{paper: {title}, sections: [{heading: "A", text: .txet}], scores: {B: .b}}', "a review with no text"),
        ("{paper: {title}, summary: .txet}", "in.json:1: the filter yields a review with no text"),
    ],
)
def test_a_filter_that_fails_names_the_file(digest, program, message):
    output = refuse(digest, {"title": "Okapis", "text": "An axolotl."}, "--jq", program)
    assert message in output and "axolotl" not in output


@pytest.mark.parametrize("program", ["{paper: ", "", "@missing.jq"])
def test_a_filter_that_cannot_be_read_is_wrong_usage(digest, program):
    result = digest.write("in.json", "{}").run("add", "in.json", "--jq", program)
    assert (result.exit_code, "Invalid value for --jq" in result.output) == (2, True)


def test_a_dry_run_shows_what_becomes_of_each_key_and_writes_nothing(digest):
    original = {"title": "Okapis", "cons": ["One forest."], "clarity": 3, "rating": "3: weak", "aside": "axolotl"}
    output = add(digest, [original, original | {"title": "Tapirs"}], "--dry-run")
    assert {path.name for path in digest.folder.rglob("*")} == {"content", "in.json"}
    lines = ["title -> paper.title", "cons -> weaknesses", "clarity -> scores (Clarity)", "rating -> scores (Rating)"]
    assert [line for line in [*lines, "Not in that review: aside", "Would add 2 reviews"] if line not in output] == []
    assert "axolotl" not in output and "Tapirs" not in output
    add(digest, original)
    assert stored(digest) == [json.loads(re.search(r"(?ms)^\{.*^\}", output)[0])]


def test_a_dry_run_of_an_export(digest):
    output = add(digest, [submission(), review()], "--dry-run")
    assert "summary -> summary" in output and "Would add 1 review" in output and stored(digest) == []


def test_a_dry_run_of_titles_alone_shows_the_first_papers_record(digest):
    output = add(digest, {"name": "Okapis"}, "--dry-run", "--jq", '{role: "paper", paper: {title: .name}}')
    assert "name -> paper.title" in output and "Would store the details of 1 paper" in output


@pytest.mark.parametrize("program", ["def f: 1 + f; f", "def f: . + . | f; .title | f"])
def test_a_filter_that_eats_memory_stops_the_run(digest, program):
    output = digest.write("in.json", '{"title": "Okapi"}').refused("add", "in.json", "--jq", program)
    assert "in.json:1: the filter was stopped" in output


def test_a_filter_has_no_environment(digest, monkeypatch):
    monkeypatch.setenv("OKAPI", "pangolin")
    program = '{paper: {title}, summary: "It has \\(env | length) and \\($ENV | length) variables."}'
    digest.write("in.json", '{"title": "Okapi"}').run("add", "in.json", "--jq", program)
    assert digest.build().holding("It has 0 and 0 variables")
