"""What `add` keeps of a record in one of the two formats."""

import json

import pytest

from reviewdigest.model.text import contents
from reviewdigest.records.read import read_review
from support import ROOT, plain, record

FAULT = "The test images are among the training images."


def stored(digest):
    return [json.loads(file.read_bytes()) for file in digest.content.rglob("*.json")]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (plain(weakness=[FAULT]), "weaknesses"),
        (plain(Weakneses=FAULT, weaknesses=["Thin."]), "weaknesses"),
        (plain(weaknesses=["Thin."], Weaknesses=[FAULT]), "weaknesses"),
        (plain(cons=[{"text": FAULT}]), "weaknesses"),
        (plain(limitations_and_concerns=FAULT), "weaknesses"),
        (plain(major_comments=[{"section": "Lemma 1", "comments": FAULT}]), "comment"),
        (plain(sections=[{"heading": "Limits", "body": FAULT}]), "text"),
        (record(referee_report={"major_comments": [{"section": "Lemma 1", "issue": FAULT}]}), "comment"),
        (record(referee_report={"majorComments": [FAULT]}), "major_comments"),
    ],
)
def test_prose_under_nearly_a_known_key_is_refused(digest, written, meant):
    output = digest.write("in.json", json.dumps(written)).refused("add", "in.json")
    assert f'did you mean "{meant}"' in output
    assert FAULT not in output and stored(digest) == []


def test_other_unknown_keys_are_only_left_out(digest):
    written = plain(weakness_count=3, confidential_concerns=FAULT, prompt=FAULT, confidential=[FAULT])
    assert digest.write("in.json", json.dumps(written)).run("add", "in.json").exit_code == 0
    assert len(stored(digest)) == 1 and FAULT not in str(stored(digest))


def test_a_five_role_record_keeps_only_the_fields_that_are_read(digest):
    comments = json.dumps([{"comment": "Thin.", "aside": "pangolin"}, {"private": True, "comment": "pangolin"}])
    written = record(comments_to_editor="pangolin", referee_report={"major_comments": comments, "mail": "pangolin"})
    output = digest.write("in.json", json.dumps(written)).run("add", "in.json").output
    assert "comments_to_editor" in output and "pangolin" not in str(stored(digest))
    assert stored(digest)[0]["referee_report"] == {"major_comments": [{"comment": "Thin."}, {"removed": True}]}


@pytest.mark.parametrize("file", sorted((ROOT / "content/reviews").glob("*.json")), ids=lambda file: file.name)
def test_a_real_five_role_record_loses_nothing_that_is_published(digest, file):
    assert digest.write("in.json", file.read_bytes()).run("add", "in.json").exit_code == 0
    before, after = (read_review(data)[0] for data in (file.read_bytes(), json.dumps(stored(digest)[0]).encode()))
    assert contents(after.sections) == contents(before.sections)
    assert (after.head.models, after.head.headline) == (before.head.models, before.head.headline)
