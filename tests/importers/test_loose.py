import json

import jsonschema
import pytest

from reviewdigest.importing.ai_scientist import review as ai_scientist
from reviewdigest.records.plain.schema import SCHEMA
from stored_records import add, stored


@pytest.fixture
def convert(digest):
    def converted(original, *flags):
        add(digest, {"arxiv_id": "2402.00001", "claim": "It works."} | original, *flags)
        (record,) = stored(digest)
        jsonschema.validate(record, SCHEMA)
        return record

    return converted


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
        ({"authors": ["A. Author"], "summary": "A.", "rating": 5}, {"summary": "A."}),
        ({"summary": {"value": "It counts."}}, {"summary": "It counts."}),
        ({"summary": "A.", "rating": {"value": 3, "readers": ["Chairs"]}}, {"summary": "A.", "scores": None}),
        ({"cons": '["One.", "Two."]'}, {"weaknesses": ["One.", "Two."]}),
        (
            {"typos": ["One.", "<think>Go easy.</think>Two."]},
            {"sections": [{"heading": "Typos", "text": "- One.\n- Two."}]},
        ),
        ({"verdict": "Reject", "reasoning": "Too few."}, {"verdict": "Reject", "sections": None}),
        ({"verdict": "Reject", "reasoning": "Let me see.", "tokens": 9}, {"verdict": "Reject", "sections": None}),
        ({"reasoning": "Let me see.", "response": {"summary": "A."}}, {"summary": "A.", "sections": None}),
        ({"summary": "A b.", "raw": '{"summary": "A b."}'}, {"summary": "A b."}),
        ({"id": "review_001", "Paper Title": "Okapis"}, {"paper": {"id": "2402.00001", "title": "Okapis"}}),
    ],
)
def test_key_by_key(convert, original, expected):
    record = convert(original)
    assert {key: record.get(key) for key in expected} == expected


def test_an_unknown_key_is_named_and_left_out_at_any_depth(digest):
    secret = {"note_to_chair": "An axolotl."}
    original = {"paper": {"title": "Okapis"} | secret, "cons": [{"text": "Thin."} | secret], "scores": secret} | secret
    output = add(digest, original)
    assert "axolotl" not in json.dumps(stored(digest)) + output
    assert "paper.note_to_chair, cons.note_to_chair, scores.note_to_chair, note_to_chair" in output


def test_flags_fill_gaps_and_say_where_the_file_overrules_them(digest):
    original = {"arxiv_id": "2402.00001", "summary": "A.", "date": "2026-01-01"}
    flags = "--reviewer", "model-a", "--machine", "model-*", "--paper", "2402.00002", "--date", "2027-01-01"
    output = add(digest, original, *flags)
    (record,) = stored(digest)
    assert (record["paper"]["id"], record["created_at"]) == ("2402.00001", "2026-01-01")
    assert record["reviewer"] == {"name": "model-a", "kind": "model"}
    assert [flag for flag in flags[::2] if f"{flag} was overruled" in output] == ["--paper", "--date"]
    assert "overruled" not in add(digest, original, "--paper", "arXiv:2402.00001", "--date", "1 January 2026")


def test_an_undated_review_is_said_to_be_in_no_issue(digest):
    assert "in no issue" in add(digest, {"title": "Okapis", "summary": "A."})
    assert "in no issue" not in add(digest, {"title": "Tapirs", "summary": "A."}, "--date", "2026-01-01")


def test_a_plain_record_keeps_its_own_keys_and_gains_an_id(digest):
    original = {"format": "reviewdigest/1", "paper": {"title": "Okapis", "x": 1}, "Draft": True, "notes": "axolotl"}
    add(digest, original | {"scores": {"Overall": 6}, "minor_comments": '[{"comment": "A.", "aside": "axolotl"}]'})
    (record,) = stored(digest, "drafts")
    assert record.pop("paper")["id"].startswith("local:okapis-")
    scores = [{"name": "Overall", "value": 6}]
    assert record == {
        "format": "reviewdigest/1",
        "draft": True,
        "scores": scores,
        "minor_comments": [{"comment": "A."}],
    }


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


def test_a_mark_inside_the_wrapper_holds_the_review(digest):
    add(digest, {"title": "Okapis", "review": {"summary": "A.", "cons": ["B."], "draft": True}})
    assert stored(digest) == [] and len(stored(digest, "drafts")) == 1
