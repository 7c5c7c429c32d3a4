"""`add` takes from OpenReview only what the public can see there."""

import json

import pytest

from forums import comment, in_old_api, note, review, submission


def add(digest, export):
    result = digest.write("in.json", json.dumps(export)).run("add", "in.json")
    assert result.exit_code == 0, result.output
    return result.output


def stored(digest):
    return "\n".join(file.read_text("utf-8") for file in digest.content.rglob("*.json"))


def without(given, key):
    return {name: value for name, value in given.items() if name != key}


@pytest.mark.parametrize("api", [dict, in_old_api])
@pytest.mark.parametrize("secret", [review("rev2", by="Reviewer_cD34", summary="SECRET"), comment(text="SECRET")])
def test_a_note_without_readers_is_not_taken(digest, api, secret):
    printed = add(digest, [api(submission()), api(review()), without(api(secret), "readers")])
    assert "It counts okapis." in stored(digest)
    assert "SECRET" not in stored(digest) + printed
    assert "not public" in printed


@pytest.mark.parametrize("key", ["original", "revisions"])
def test_an_unblinded_or_earlier_copy_of_a_note_is_not_taken(digest, key):
    copies = [submission(authors=["SECRET"], day=5), comment(text="SECRET")]
    details = {"details": {key: in_old_api(copies[0])}}, {"details": {key: [in_old_api(copies[1])]}}
    printed = add(digest, [in_old_api(submission()) | details[0], in_old_api(review()) | details[1]])
    assert "Counting okapis" in stored(digest)
    assert "SECRET" not in stored(digest) + printed


@pytest.mark.parametrize("field", ["confidential", "Confidential_Comments", "remarks_to_chairs_(confidential)"])
def test_a_confidential_field_of_a_public_form_is_not_taken(digest, field):
    printed = add(digest, [submission(), review(**{field: "SECRET"}), comment(**{field: "SECRET"})])
    assert "It counts okapis." in stored(digest) and "We added a forest." in stored(digest)
    assert "SECRET" not in stored(digest) + printed
    assert field in printed


@pytest.mark.parametrize(
    ("decision", "verdict"),
    [("Declined", "reject"), ("Accept (conditional)", "conditional"), ("Accept (poster)", "accept")],
)
def test_a_decision_is_listed_under_the_verdict_that_it_means(digest, decision, verdict):
    add(digest, [submission(), review(), note("dec1", "Decision", by="Program_Chairs", decision=decision)])
    card = digest.build().page("index.html").css_first("[data-paper]")
    assert card.css_first("[data-verdict]").attributes["data-verdict"] == verdict
    assert digest.listed(f"verdicts/{verdict}.html") == [card.attributes["data-paper"]]
