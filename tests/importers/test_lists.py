"""A paper with a list of reviews."""

import pytest

import reviewdigest
from stored_records import add, stored

REVIEWS = [{"rating": 8, "content": {"summary": "Good.", "rating": "8: accept"}}, {"summary": "Bad.", "rating": 3}]


@pytest.mark.parametrize("key", ["reviews", "review", "Official Reviews"])
@pytest.mark.parametrize("beside", [{"Decision": "Reject"}, {"accepted": False}, {"decision": {"value": "Reject"}}])
def test_the_decision_is_the_papers_and_no_reviewers(digest, key, beside):
    add(digest, {"title": "Okapis", key: REVIEWS, "verdict": "Accept"} | beside)
    found = [
        (one["summary"], one["paper"]["decision"], one.get("verdict"), len(one["scores"])) for one in stored(digest)
    ]
    assert found == [("Good.", "Reject", None, 1), ("Bad.", "Reject", None, 1)]


@pytest.mark.parametrize("written", ["They disagree.", {"summary": "They disagree."}])
def test_a_meta_review_beside_the_list(digest, written):
    add(digest, {"title": "Okapis", "reviews": REVIEWS, "Meta review": written})
    found = [(one["reviewer"]["name"], one.get("role"), one["summary"]) for one in stored(digest)]
    assert found[0] == ("Meta-review", "meta-review", "They disagree.") and len(found) == 3


@pytest.mark.parametrize("names", [(None, None), ("Anon", "anon")])
@pytest.mark.parametrize("is_wrapped", [True, False])
def test_no_date_makes_one_of_a_list_supersede_another(digest, names, is_wrapped):
    paper = {"arxiv_id": "2402.00001"}
    reviews = [
        paper | one | {"date": f"2026-01-0{day}", "reviewer": name}
        for day, one, name in zip((1, 2), REVIEWS, names, strict=True)
    ]
    add(digest, paper | {"reviews": reviews} if is_wrapped else reviews)
    # Outside a paper's list, one reviewer's later review does replace the earlier.
    expected = [False, True] if names[0] and not is_wrapped else [True, True]
    assert sorted(review.is_current for review in reviewdigest.read(digest.folder)) == expected


def test_a_reviews_own_title_and_author_are_not_the_papers(digest):
    entry = {"TITLE": "Cheap and useful", "author": "R. Viewer", "comments": "Fine."}
    add(digest, {"title": "Okapis", "abstract": "We count.", "reviews": [entry]})
    (record,) = stored(digest)
    assert (record["paper"]["title"], record["paper"].get("authors")) == ("Okapis", None)
    assert record["sections"][0] == {"heading": "Title", "text": "Cheap and useful"}


def test_a_list_of_one_is_a_list(digest):
    add(digest, {"title": "Okapis", "review": REVIEWS[1:], "decision": "Reject"})
    assert [(one["summary"], one["paper"]["decision"]) for one in stored(digest)] == [("Bad.", "Reject")]


def test_the_points_of_one_review_are_no_list_of_reviews(digest):
    add(digest, {"title": "Okapis", "review": [{"aspect": "Data", "comment": "Few."}, {"comment": "Short."}]})
    assert [record["sections"][0]["text"] for record in stored(digest)] == ["- **Data**\n  \n  Few.\n- Short."]


@pytest.mark.parametrize("wrapper", [{"draft": True}, {"metadata": {"is_draft": True}}])
def test_a_wrapper_that_says_draft_holds_every_review_back(digest, wrapper):
    add(digest, {"title": "Okapis", "reviews": [REVIEWS[0], REVIEWS[1] | {"draft": False}]} | wrapper)
    assert len(stored(digest.release(), "drafts")) == 2 and reviewdigest.read(digest.folder) == []
