"""What an OpenReview note shows itself to be."""

import pytest

from reviewdigest.importing.openreview.signs import is_by_an_author, rates_the_paper


@pytest.mark.parametrize(
    ("form", "fields", "expected"),
    [
        ("10", {"rating": "4: Ok but not good enough"}, True),
        ("Assessment", {"Overall_Recommendation": "Weak accept"}, True),
        ("Comment", {"rating": "N/A", "confidence": 3}, False),
        ("Comment", {"recommendation": "Add a second forest."}, False),
        ("Review_Rating", {"rating": 2}, False),
    ],
)
def test_a_rating_of_the_paper(form, fields, expected):
    assert rates_the_paper(form, fields) is expected


@pytest.mark.parametrize(
    ("signature", "expected"),
    [
        ("Okapi.cc/2024/Submission1/Authors", True),
        ("ada writer", True),
        ("~Ada_Writer2", True),
        ("Ada Writer, Bo Scribe and Cy Third", True),
        ("bo@lab.example", True),
        ("Ada Reader", False),
        ("Anonymous", False),
        ("", False),
    ],
)
def test_a_signature_of_an_author(signature, expected):
    submission = {"authors": ["Ada Writer", "Anonymous"], "authorids": ["bo@lab.example"]}
    assert is_by_an_author(signature, submission) is expected
