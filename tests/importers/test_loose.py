import json

import jsonschema
import pytest

from reviewdigest.importing.ai_scientist import review as ai_scientist
from reviewdigest.importing.given import Given, complete_plain
from reviewdigest.importing.loose import review as loose
from reviewdigest.importing.omissions import Omissions
from reviewdigest.records.plain.schema import SCHEMA


def convert(original, **given):
    record = loose.convert({"arxiv_id": "2402.00001"} | original, Given(**given), Omissions())
    jsonschema.validate(record, SCHEMA)
    return record


@pytest.mark.parametrize(
    ("original", "expected"),
    [
        ({"Decision": "Reject", "PROS": "Short."}, {"verdict": "Reject", "strengths": ["Short."]}),
        ({"review": {"weakPoints": ["Thin."]}}, {"weaknesses": ["Thin."]}),
        (
            {"cons": [{"title": "Data", "detail": "Thin.", "severity": "high"}]},
            {"weaknesses": ["**Data**\n\nThin.\n\n**Severity:** high"]},
        ),
        (
            {"Major Issues": [{"where": "§2", "issue": "Circular."}]},
            {"major_comments": [{"section": "§2", "comment": "Circular."}]},
        ),
        ({"limitations": ["One.", "Two."]}, {"sections": [{"heading": "Limitations", "text": "- One.\n- Two."}]}),
        ({"rating": "7/10"}, {"scores": [{"name": "Rating", "value": 7, "of": 10, "main": True}], "verdict": None}),
        ({"scores": {"clarity": {"score": 3, "max": 5}}}, {"scores": [{"name": "Clarity", "value": 3, "of": 5}]}),
        ({"pros": {"Novelty": "It is new."}}, {"strengths": ["**Novelty:** It is new."]}),
        ({"date": "N/A", "model": "Unknown"}, {"created_at": None, "reviewer": None}),
        (
            {"decision": {"decision": "Reject", "reason": "Thin."}},
            {"verdict": "Reject", "sections": [{"heading": "Reason", "text": "Thin."}]},
        ),
        ({"confidence": 4}, {"scores": [{"name": "Confidence", "value": 4}], "confidence": None}),
        ({"confidence": "High"}, {"confidence": "High", "scores": None}),
        ({"soundness": "3 of the proofs have gaps."}, {"scores": None}),
        ({"recommendation": "Accept only if the proof is mended."}, {"verdict": None}),
        (
            {"recommendation": "Revise", "verdict": "Reject"},
            {"verdict": "Reject", "scores": [{"name": "Recommendation", "value": "Revise"}]},
        ),
        ({"model": "model-a"}, {"reviewer": {"name": "model-a", "kind": "model"}}),
        ({"reviewer": "Reviewer 2"}, {"reviewer": {"name": "Reviewer 2"}}),
        ({"id": "review_001", "Paper Title": "Okapis"}, {"paper": {"id": "2402.00001", "title": "Okapis"}}),
    ],
)
def test_key_by_key(original, expected):
    record = convert(original)
    assert {key: record.get(key) for key in expected} == expected


def test_an_unknown_key_is_named_and_left_out_at_any_depth():
    omissions, secret = Omissions(), {"note_to_chair": "axolotl"}
    original = {"paper": {"title": "Okapis"} | secret, "cons": [{"text": "Thin."} | secret], "scores": secret} | secret
    assert "axolotl" not in json.dumps(loose.convert(original, Given(), omissions))
    assert "paper.note_to_chair, cons.note_to_chair, scores.note_to_chair, note_to_chair" in next(omissions.lines())


def test_flags_fill_gaps_and_overrule_nothing():
    record = convert(
        {"date": "2026-01-01"}, reviewer="model-a", machines=("model-*",), paper_id="2402.00002", date="2027-01-01"
    )
    assert (record["paper"]["id"], record["created_at"]) == ("2402.00001", "2026-01-01")
    assert record["reviewer"] == {"name": "model-a", "kind": "model"}


def test_reviews_in_a_list_share_the_paper_and_no_verdict():
    reviews = loose.each_review(
        {"title": "Okapis", "verdict": "Accept", "reviews": [{"summary": "A."}, {"summary": "B."}]}
    )
    records = [loose.convert(review, Given(), Omissions()) for review in reviews]
    assert [(record["paper"]["title"], record.get("verdict")) for record in records] == [("Okapis", None)] * 2


def test_a_plain_record_keeps_its_own_keys_and_gains_an_id():
    original = {
        "format": "reviewdigest/1",
        "paper": {"title": "Okapis", "x": 1},
        "Draft": True,
        "scores": {"Overall": 6},
    }
    record = complete_plain(original | {"notes": "axolotl"}, Given(), Omissions())
    assert record.pop("paper")["id"].startswith("local:okapis-")
    assert record == {"format": "reviewdigest/1", "draft": True, "scores": [{"name": "Overall", "value": 6}]}


@pytest.mark.parametrize(
    ("tex", "title"),
    [
        ("% \\title{Old}\n\\title{Okapis: \\\\\n \\textbf{Counts} \\& $x^{2}$}", "Okapis: Counts & $x^{2}$"),
        ("\\title[Short]{At 5\\%\\thanks{Funded.}}", "At 5%"),
        ("\\title{TITLE HERE}", None),
        ("\\title{Never closed", None),
    ],
)
def test_the_title_of_a_template(tex, title):
    assert ai_scientist.paper_of(tex).get("title") == title
