import json

import pytest

from stored_records import add, stored

MARKS = ("Originality", "Quality", "Clarity", "Significance", "Soundness", "Presentation", "Contribution")
REVIEW = {"Summary": "It counts.", **dict.fromkeys(MARKS, 3), "Overall": 4, "Confidence": 5, "Decision": "Reject"}


@pytest.mark.parametrize(
    ("review", "is_its_own"),
    [
        (REVIEW, True),
        (REVIEW | {"Clarity": 7}, False),
        (REVIEW | {"Overall": "4/6"}, False),
        ({key: value for key, value in REVIEW.items() if key not in MARKS[4:]}, False),
        (REVIEW | {mark: {"score": 3, "justification": "Fair enough."} for mark in MARKS}, False),
    ],
)
def test_only_its_own_form_gets_its_name_and_scales(digest, review, is_its_own):
    add(digest, review, "--paper", "2402.00001")
    (record,) = stored(digest)
    quality = next(score for score in record["scores"] if score["name"] == "Quality")
    expected = ({"name": "AI Scientist", "kind": "model"}, 4) if is_its_own else (None, None)
    assert (record.get("reviewer"), quality.get("of")) == expected


@pytest.mark.parametrize(
    ("files", "papers"),
    [
        (
            [
                "okapis/ai_reviews/20260310-105914_review_0_conference_track.txt",
                "okapis/ai_reviews/20260310-105919_workshop.txt",
            ],
            ["Okapis", "Okapis"],
        ),
        (["okapis/review.txt", "okapis/reviews/2026-03-10T10-59.json"], ["Okapis", "Okapis"]),
        (["written/reviews/first.json", "written/second_opinion/a.json"], ["Counting okapis", "Counting okapis"]),
        (["reviews/20260310_okapi_nets.json", "reviews/tapirs.json"], ["20260310 okapi nets", "Tapirs"]),
    ],
)
def test_reviews_in_a_subfolder_are_of_the_folders_paper(digest, files, papers):
    digest.write("runs/written/latex/template.tex", r"\title{Counting okapis}")
    for name in files:
        digest.write(f"runs/{name}", json.dumps(REVIEW | {"Summary": name}))
    assert digest.run("add", "runs").exit_code == 0
    records = stored(digest)
    assert sorted(record["paper"]["title"] for record in records) == papers
    assert len({record["paper"]["id"] for record in records}) == len(set(papers))
