"""Data sets of reviews also hold the papers, whose `sections` are no review."""

import pytest

from stored_records import add, refuse, stored

OWN = "We count axolotls from the air, which nobody has done before us in any forest of the region."
FAULT = "The test images overlap with the training images."


@pytest.mark.parametrize(
    "original",
    [
        {"metadata": {"title": "Okapis", "sections": [{"heading": "1 Introduction", "text": OWN}]}},
        {"title": "Okapis", "sections": [["Introduction", OWN], ["Limitations", OWN]]},
        {"title": "Okapis", "sections": {"INTRODUCTION": OWN, "conclusion": OWN}},
    ],
)
def test_a_parsed_paper_is_no_review(digest, original):
    assert "the paper's own text" in refuse(digest, original)


@pytest.mark.parametrize(
    "original",
    [
        {"sections": [{"heading": "Results", "text": OWN}, {"heading": "Limitations", "text": OWN}]},
        {"introduction": OWN, "related_work": OWN, "conclusion": OWN},
    ],
)
def test_what_may_be_a_paper_is_refused(digest, original):
    assert "the paper's own text" in refuse(digest, {"title": "Okapis"} | original)


@pytest.mark.parametrize(
    ("heading", "beside"), [("Weaknesses", {}), ("Results", {"rating": 3}), ("Results", {"model": "model-a"})]
)
def test_a_reviews_sections_come_in(digest, heading, beside):
    sections = [{"heading": heading, "text": FAULT}]
    add(digest, {"title": "Okapis", "sections": sections} | beside)
    assert [one["sections"] for one in stored(digest)] == [sections]


def test_sections_by_name_are_the_reviews_fields(digest):
    add(digest, {"title": "Okapis", "sections": {"summary": "It counts.", "weaknesses": FAULT}})
    found = [(one.get("summary"), one.get("weaknesses"), one.get("sections")) for one in stored(digest)]
    assert found == [("It counts.", [FAULT], None)]
