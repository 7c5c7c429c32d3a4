"""The filter that a refusal offers keeps reviewers and papers apart, and runs as it is printed."""

import json
import re
import shlex

import pytest

from stored_records import add, refuse, stored

FAULT = "The test images overlap with the training images, so the error that the paper states is too low."
ANSWER = {"summary": "It counts okapis.", "weaknesses": [FAULT]}


def filters_in(output):
    return [shlex.split(found) for found in re.findall(r"(?m)^ +(--jq .*)", output)]


def imported(digest, original):
    add(digest, original, *filters_in(refuse(digest, original))[0])
    return stored(digest)


def test_wrapped_reviews_in_a_list_are_not_the_points_of_one(digest):
    reviews = [{"id": "r1", "content": ANSWER}, {"id": "r2", "content": ANSWER | {"summary": "It counts."}}]
    records = imported(digest, {"title": "Okapis", "review": reviews, "final_report": FAULT})
    assert sorted(one["summary"] for one in records) == ["It counts okapis.", "It counts."]


def test_reviews_under_their_reviewers_names_all_come_in(digest):
    records = imported(digest, {"title": "Okapis", "model-a": ANSWER, "model_b": ANSWER})
    assert [(one["reviewer"]["name"], one["paper"]["title"]) for one in records] == [
        ("model-a", "Okapis"),
        ("model_b", "Okapis"),
    ]


def test_whole_texts_in_a_list_are_not_merged(digest):
    texts = [f"{FAULT}\nRating: 3", "It is cheap.\nRating: 8"]
    records = imported(digest, {"title": "Okapis", "keywords": ["aerial counts"], "simulated_reports": texts})
    assert sorted(section["text"] for one in records for section in one["sections"]) == sorted(texts)
    assert [one["keywords"] for one in records] == [["aerial counts"]] * 2


def test_the_name_beside_a_parsed_answer_signs_it(digest):
    runs = [{"model_name": name, "parsed": ANSWER} for name in ("model-a", "model-b")]
    records = imported(digest, {"title": "Okapis", "runs": runs})
    assert [one["reviewer"]["name"] for one in records] == ["model-a", "model-b"]


def test_every_score_comes_in(digest):
    marks = {"scores": {"novelty": 4, "use of data": " 5", "note": "None"}, "clarity_score": 6}
    (record,) = imported(digest, {"title": "Okapis", "problems": FAULT} | marks)
    assert {one["name"]: one["value"] for one in record["scores"]} == {
        "Novelty": 4,
        "Use of data": 5,
        "Clarity score": 6,
    }


def test_a_number_that_names_a_paper_becomes_a_text(digest):
    assert [one["paper"]["title"] for one in imported(digest, {"id": 7} | ANSWER)] == ["7"]


def test_an_abstract_around_a_review_needs_no_title_beside_it(digest):
    (record,) = imported(digest, {"abstract": "We count.", "parsed": ANSWER})
    assert (record["paper"]["title"], record["paper"]["abstract"]) == ("in", "We count.")


@pytest.mark.parametrize("original", [{"paper_id": "p1", "error": "Rate limit"}, {"id": "p1", "accuracy": 0.5}])
def test_a_tools_id_alone_makes_no_paper(digest, original):
    assert "no text" in refuse(digest, original, *filters_in(refuse(digest, original))[0])


def test_folders_that_are_named_alike_stay_different_papers(digest):
    for author in ("a", "b"):
        digest.write(f"in/{author}/trial/review.json", json.dumps(ANSWER | {"summary": author}))
    assert digest.run("add", "in", *filters_in(digest.refused("add", "in"))[0]).exit_code == 0
    assert sorted(one["paper"]["title"] for one in stored(digest)) == ["a/trial", "b/trial"]


def test_a_file_of_settings_does_not_hide_the_filter_for_the_reviews_beside_it(digest):
    digest.write("in/config.json", json.dumps({"seed": 1}))
    digest.write("in/run.json", json.dumps({"title": "Okapis", "parsed": ANSWER}))
    digest.write("in/run2.json", json.dumps({"title": "Tapirs", "parsed": ANSWER, "seed": 1}))
    assert [".parsed" in program for _, program in filters_in(digest.refused("add", "in"))] == [False, True]


@pytest.mark.parametrize(
    "details",
    [
        {"authors": [{"name": "A. Author"}]},
        {
            "sections": [{"heading": "Introduction", "text": "We count."}],
            "abstractText": "We count well.",
            "mentions": [{"context": "Others have counted."}],
        },
    ],
)
def test_the_deepest_object_of_a_paper_is_no_review(digest, details):
    records = imported(digest, {"metadata": {"title": "Counting okapis"} | details})
    assert [(one.get("role"), one["paper"]["title"]) for one in records] == [("paper", "Counting okapis")]


def test_unsigned_lines_about_one_paper_do_not_supersede_each_other(digest):
    rows = [{"paper_id": "p1", "date": f"2026-01-0{day}", "review": FAULT, "rating": day} for day in (1, 2)]
    assert [one.get("reviewer") for one in imported(digest, rows)] == [{"name": "Reviewer 1"}, {"name": "Reviewer 2"}]
