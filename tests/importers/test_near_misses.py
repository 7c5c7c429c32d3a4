"""Shapes that look like one review, and would give a page that says something else."""

import json

import pytest

from stored_records import add, refuse, stored

FAULT = "The test images overlap with the training images, so the error that the paper states is too low."
PRAISE = "The paper counts okapis from the air, and does so cheaply and quickly in every forest of the region."
POINT = {"id": "c1", "title": "Overlap", "quote": PRAISE * 2, "message": FAULT, "to_chair": "An axolotl lies here."}


@pytest.mark.parametrize(
    ("original", "cause"),
    [
        ({"comments": [POINT]}, "at comments.message"),
        ({"summary": PRAISE, "overall_feedback": FAULT}, "at overall_feedback"),
        ({"summary": PRAISE, "problems": [FAULT]}, "at problems"),
        ({"review_1": FAULT, "review_2": PRAISE, "decision": "Reject"}, "at review_1"),
        ({"text": FAULT, "rating": 3}, "under text"),
        ({"reviews": [{"summary": PRAISE}], "final_report": FAULT}, '"final_report", beside the reviews'),
        ({"review": f"THOUGHT: Hm.\n```json\n{json.dumps({'Summary': PRAISE})}\n```"}, "JSON in a text"),
        ({"review": "No answer.", "score": 0, "error": "Rate limit"}, "an error"),
        ({"abstract": PRAISE, "comments": "12 pages, 3 figures", "categories": "cs.CV"}, "the authors' own words"),
        ({"review": [f"{PRAISE}\nRating: 8", f"{FAULT}\nRating: 3"]}, "several reviewers"),
        ({"comments": [{"author": "R1", "text": FAULT}, {"author": "Authors", "text": "No."}]}, "several reviewers"),
        ({"evaluation": [{"model": "a", "comments": FAULT}, {"model": "b", "comments": "No."}]}, "several reviewers"),
        ({"review": FAULT, "scores": [3, 6, 8]}, "several reviewers"),
        ({"scores": {"Reviewer 1": 3, "Reviewer 2": 8}}, "several reviewers"),
        ({"review": {"cons": FAULT}, "response": {"comments": "We disagree."}}, "the authors' own words"),
        ({"abstract": PRAISE, "decision": "Accept"}, "a venue's"),
        ({"review": FAULT, "decision": "Accept (Poster)"}, "a venue's"),
        ({"review": FAULT, "rating": "3: Weak Reject", "decision": "Accept"}, "a venue's"),
        ({"decision": "Accept", "review": {"recommendation": "Reject", "cons": FAULT}}, "a venue's"),
        ({"model": "model-a", "reviews": [{"cons": FAULT}], "decision": "Reject"}, "a venue's"),
        ({"reviewer": "someone@lab.example", "review": FAULT}, "e-mail address"),
    ],
)
def test_it_is_refused(digest, original, cause):
    assert cause in refuse(digest, {"title": "Okapis"} | original)


@pytest.mark.parametrize(
    ("original", "flags"),
    [
        ({"review": FAULT, "decision": "Reject", "recommendation": "Weak reject", "abstract": PRAISE}, []),
        ({"review": FAULT, "decision": "Accept (Poster)"}, ["--model", "model-a"]),
        ({"review": FAULT, "decision": "Accept (Poster)", "model": "model-a"}, []),
        ({"review": FAULT, "decision": "Reject", "review_type": "A full one", "document": PRAISE * 9}, []),
        ({"review": FAULT, "decision": "Reject", "error": None, "raw_review": f"{FAULT} So it is rejected."}, []),
    ],
)
def test_its_plain_neighbour_comes_in(digest, original, flags):
    add(digest, {"title": "Okapis"} | original, *flags)
    assert [(one["verdict"], one["sections"][0]["text"]) for one in stored(digest)] == [(original["decision"], FAULT)]


@pytest.mark.parametrize(
    "original",
    [
        {"review": FAULT, "rating": 3, "reasoning": "An axolotl asks me for a review."},
        {"review": f"An axolotl wants a review.\n</think>\n\n{FAULT}"},
        {"cons": FAULT, "verdict": "reject", "analysis": "An axolotl asks me for a review."},
        {"cons": FAULT, "rating": {"score": 3, "reasoning": "An axolotl."}, "analysis": {"summary": "An axolotl."}},
        {"comments": [{"text": FAULT}, {"type": "Confidential", "text": "An axolotl."}]},
        {"comments": [{"text": FAULT}, {"is_public": False, "text": "An axolotl."}]},
        {"reviews": [{"review": FAULT}, {"visibility": "private", "review": "An axolotl."}]},
        {"reviews": [{"review": FAULT}, {"readers": ["Chairs"], "review": "An axolotl."}]},
    ],
)
def test_what_is_not_for_the_public_is_left_out(digest, original):
    add(digest, {"title": "Okapis"} | original)
    assert FAULT in json.dumps(stored(digest)) and "axolotl" not in json.dumps(stored(digest))


def test_a_list_of_texts_is_a_list_of_reviews(digest):
    add(digest, {"title": "Okapis", "reviews": [PRAISE, FAULT], "decision": "Reject"})
    found = [(one["sections"][0]["text"], one["paper"]["decision"], one.get("verdict")) for one in stored(digest)]
    assert sorted(found) == [(PRAISE, "Reject", None), (FAULT, "Reject", None)]


def test_a_model_named_beside_a_list_wrote_its_reviews(digest):
    add(digest, {"title": "Okapis", "model": "model-a", "reviews": [{"reviewer": "Methods", "cons": FAULT}]})
    assert [one["reviewer"] for one in stored(digest)] == [{"name": "Methods", "kind": "model"}]


def test_a_long_list_of_errors_sends_nobody_to_check(digest):
    output = digest.add_lines([{"accuracy": number} for number in range(30)], "in.jsonl").refused("add", "in.jsonl")
    assert "10 more like this" in output and "reviewdigest check" not in output


DRAFT = 'A first try, with $\\frac{a}{b}$:\n```json\n{"title": "Axolotls", "summary": "A.", "verdict": "accept"}\n```\n'


@pytest.mark.parametrize("opening", ["<think>\n", ""])
@pytest.mark.parametrize("answer", ["{}", "Here it is:\n```json\n{}\n```"])
def test_a_first_try_in_a_models_reasoning_is_no_review(digest, opening, answer):
    answer = answer.format(json.dumps({"title": "Okapis", "summary": FAULT}))
    result = digest.write("a.txt", f"{opening}{DRAFT}</think>\n\n{answer}").run("add", "a.txt", "--model", "model-a")
    assert (result.exit_code, [one["paper"]["title"] for one in stored(digest)]) == (0, ["Okapis"])


def test_an_answer_that_is_cut_off_in_its_reasoning_is_refused(digest):
    assert "never ends" in digest.write("a.txt", f"<think>\n{DRAFT}").refused("add", "a.txt") and stored(digest) == []
