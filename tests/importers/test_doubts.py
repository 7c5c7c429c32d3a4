"""JSON is converted only where its meaning is plain. Otherwise nothing is stored, and its shape is shown."""

import json

import pytest

from stored_records import refuse, stored

ANSWER = {"summary": "It counts okapis.", "weaknesses": ["One forest only."]}
THOUGHT = "Let me go easy on this axolotl."
LISTING = {"id": "2402.00001", "title": "Okapis", "authors": ["A. Author"], "summary": "We count an axolotl."}
IN_DOUBT = {
    "a listing with a model's text": LISTING | {"AI": {"tldr": "It counts.", "method": "One forest only."}},
    "a run's log": {
        "title": "Okapis",
        "reasoning": THOUGHT,
        "raw": json.dumps(ANSWER),
        "parsed": {"rigor": {"score": 3, "rationale": "One forest only."}},
    },
    "papers by their ids": {"a1": {"title": "Okapis"} | ANSWER, "b2": {"title": "Tapirs"} | ANSWER},
    "answers by paper and model": {
        "runs": {"1": {"a": {"model": "a", "out": ANSWER}, "b": {"model": "b", "out": ANSWER}}}
    },
    "reviews by their reviewers": {
        "title": "Okapis",
        "summary": "Two reviews.",
        "reviews": {"R1": ANSWER, "R2": ANSWER},
    },
    "criticism under its own keys": {"title": "Okapis", "pros": "It is new.", "cons": {"data": ["One forest only."]}},
    "criticism under a name of its own": {
        "title": "Okapis",
        "pros": "It is new.",
        "weaknesses_found": "One forest only.",
    },
    "findings of its own kind": {"title": "Okapis", "assessment": "Bad.", "faults": [{"what": "One forest only."}]},
    "a review as a text of JSON": {"title": "Okapis", "review": json.dumps(ANSWER)},
    "an id, a verdict and a review inside": {"arxiv_id": "2402.00001", "verdict": "Reject", "parsed": ANSWER},
    "a Responses object": {
        "reasoning": {"effort": "high", "summary": "auto"},
        "instructions": '```json\n{"summary": "An axolotl for example."}\n```',
        "output": [
            {"type": "reasoning", "summary": [{"text": THOUGHT}]},
            {"type": "message", "role": "assistant", "content": [{"text": f"```json\n{json.dumps(ANSWER)}\n```"}]},
        ],
    },
    "papers that have only the tool's ids": {"papers": [{"id": "p1", "by_people": [{"content": ANSWER}]}]},
    "a review that only its path places": ANSWER,
    "a tool's arguments": {"role": "assistant", "content": [{"type": "tool_use", "name": "review", "input": ANSWER}]},
}


@pytest.mark.parametrize("shape", IN_DOUBT)
def test_a_refusal_shows_the_shape_and_no_value(digest, shape):
    output = refuse(digest, IN_DOUBT[shape])
    assert "Its shape: {" in output and "forest" not in output and "axolotl" not in output
    assert "--jq '{paper: {title: .name}" in output and "docs/importing.md" in output


@pytest.mark.parametrize(
    ("original", "cause"),
    [
        (LISTING, "may be the authors' own words"),
        (
            {"title": "Okapis", "abstract": "We count.", "tldr": "We count well.", "rating": "6"},
            "the authors' own words",
        ),
        (LISTING | {"categories": ["cs.CV"], "score": 8, "reason": "It is relevant."}, "the authors' own words"),
        ({"title": "Okapis", "summary": "We count.", "review": ANSWER}, "one may be the abstract"),
        (ANSWER, "it names no paper"),
        ({"title": "Okapis", "rating": "5;7;8"}, "several scores"),
        ({"title": "Okapis", "rating": [5, 7]}, "several scores"),
        ({"title": "Okapis", "verdict": "Accept", "review": {"verdict": "Reject", "summary": "A."}}, "two different"),
        ({"title": "Okapis", "comments": [{"reviewer": "R1", "text": "A."}]}, "several reviewers"),
        ({"title": "Okapis", "reviews": [{"comments": "A.", "rating": 3}, {"comments": "Why?"}]}, "more than reviews"),
        ({"title": "Okapis", "reviews": [{"comments": "A.", "IS_META_REVIEW": True}]}, "more than reviews"),
        ({"title": "Okapis", "reviews": [{"comments": "A.", "type": "Official_Comment"}]}, "more than reviews"),
        ({"title": "My digest", "reviews": [{"title": "Okapis"} | ANSWER]}, "its own or its paper's"),
        ({"title": "Okapis", "reviews": [ANSWER], "others": [ANSWER]}, "beside the reviews"),
        ({"title": "Okapis", "summary": None}, "no text, verdict or score"),
        ({"arxiv_id": "2402.00001", "musings": "Some words."}, "no shape that is known"),
        (
            IN_DOUBT["a Responses object"],
            "chat API's reply, and the model's answer is inside it, at output[1].content[0]",
        ),
        (IN_DOUBT["answers by paper and model"], "no shape that is known"),
    ],
)
def test_a_refusal_names_its_cause(digest, original, cause):
    output = refuse(digest, original)
    assert cause in output and "--jq" in output and "Left out" not in output


def test_only_the_object_in_doubt_is_refused(digest):
    digest.add_lines([LISTING, {"title": "Tapirs"} | ANSWER, LISTING | {"id": "2402.00002"}], "in.jsonl")
    output = digest.refused("add", "in.jsonl")
    assert "in.jsonl:1: not added" in output and "in.jsonl:3: not added" in output and output.count("--jq") == 1
    assert [record["paper"]["title"] for record in stored(digest, "drafts")] == ["Tapirs"]


def test_a_folder_of_markdown_is_not_read(digest):
    assert "Markdown files are not read" in digest.write("in/a.md", "# Summary").refused("add", "in")
