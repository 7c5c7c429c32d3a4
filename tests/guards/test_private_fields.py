"""A private field is neither stored by `add` nor published, wherever in a record it lies."""

import json

import pytest

from support import record

PLACES = {
    "list": {"referee_report": {"major_comments": [{"comment": "Kept.", "confidential_remarks": "SECRET"}]}},
    "list in a list": {"lead": "Kept.", "runs": [[{"serious_thinker": "SECRET"}]]},
    "model_set": {"model_set": {"reader": "Kept.", "serious_thinker": "SECRET", "confidential_remarks": "SECRET"}},
}


@pytest.mark.parametrize("place", PLACES)
def test_add_stores_a_copy_without_it(digest, place):
    result = digest.write("in.json", json.dumps(record(**PLACES[place]))).run("add", "in.json")
    (file,) = digest.content.rglob("*.json")
    assert "Kept." in file.read_text("utf-8")
    assert "SECRET" not in file.read_text("utf-8") + result.output


@pytest.mark.parametrize("place", ["list", "model_set"])
def test_a_build_leaves_it_out(digest, place):
    assert digest.add(record(**PLACES[place])).build().holding("Kept.")
    assert digest.holding("SECRET") == []


def test_check_names_only_the_private_fields_that_hold_something(digest):
    empty = [{"confidential_remarks": nothing} for nothing in (None, "", [], {})]
    digest.add(record(runs=[*empty, {"notes": {"Serious Thinker": "SECRET"}}], confidential_remarks="SECRET"))
    problems = digest.problems()
    named = [problem["field"] for problem in problems if "private" in problem["message"]]
    assert sorted(named) == ["confidential_remarks", "runs[4].notes.Serious Thinker"]
    assert "SECRET" not in str(problems)
