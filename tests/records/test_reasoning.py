"""A model's reasoning is neither published nor stored, and a reviewer may still write about its marks."""

import json

import pytest

from reviewdigest.records.read import read_review
from reviewdigest.records.reasoning import without_reasoning
from support import plain, record

REASONED = [
    "<think>pangolin</think>Few seeds.",
    "<Thinking>\npangolin <reasoning>tapir</reasoning> pangolin\n</Thinking>\n\nFew seeds.",
    "I will say pangolin.</think>Few seeds.",
    "so pangolin\n</think>\n\nFew seeds.",
    "[THINK]pangolin[/THINK]Few seeds.",
    "◁think▷pangolin◁/think▷Few seeds.",
    "<|channel>thought\npangolin<channel|>Few seeds.",
    "<|channel|>analysis<|message|>pangolin<|end|><|start|>assistant<|channel|>final<|message|>Few seeds.<|return|>",
    "Thinking...\npangolin\n...done thinking.\n\nFew seeds.",
    "<|inner_prefix|>pangolin<|inner_suffix|>Few seeds.",
    "<inner_monologue>pangolin</inner_monologue>Few seeds.",
    "Few seeds. <think>pangolin</think>",
    "Few seeds.\n\n<think>\nThe pangolin, and",
]


@pytest.mark.parametrize("text", REASONED)
def test_reasoning_is_left_out(text):
    review, problems = read_review(json.dumps(plain(finding=text)).encode())
    assert (review.head.finding.source, [problem.field for problem in problems]) == ("Few seeds.", ["finding"])


@pytest.mark.parametrize(
    "text",
    [
        "The <think> and </think> tokens count.",
        "<think>...</think> blocks are never scored.",
        "Strip `<think>Go easy.</think>` first.",
        "An output such as <think>2 + 2</think> is scored.",
        "Why does decoding stop at </think>\nThe paper does not say.",
        'It is unclear. </think> is appended, and "<think>" is not.',
        "It starts with <think> and ends with </think>",
    ],
)
def test_a_reviewer_may_name_the_marks(text):
    assert without_reasoning(text) == text


def test_reasoning_that_runs_over_the_items_of_a_list():
    assert without_reasoning(["One.", "<think>", "pangolin", "</think>", "Two."]) == ["One.", "", "", "", "Two."]
    assert without_reasoning(["pangolin", "</think>", "Two."]) == ["", "", "Two."]
    assert without_reasoning(["One.", "pangolin.</think>Two."]) == ["One.", "Two."]


def test_add_stores_no_reasoning_in_either_format(digest):
    written = [plain(1, weaknesses=REASONED[:-1]), record(2, referee_report={"major_comments": REASONED[:-1]})]
    assert digest.write("in.json", json.dumps(written)).run("add", "in.json").exit_code == 0
    stored = "".join(file.read_text("utf-8") for file in digest.content.rglob("*.json"))
    assert (stored.count("Few seeds."), "pangolin" in stored) == (24, False)
