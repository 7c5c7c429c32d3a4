"""`add` takes from OpenReview only what the public can see there."""

import json

import pytest

from forums import CHAIRS, DAY, START, comment, in_old_api, note, review, submission


def add(digest, export):
    result = digest.write("in.json", json.dumps(export)).run("add", "in.json")
    assert result.exit_code == 0, result.output
    return result.output


def stored(digest):
    return "\n".join(file.read_text("utf-8") for file in digest.content.rglob("*.json"))


def records(digest):
    return [json.loads(file.read_bytes()) for file in digest.content.rglob("*.json")]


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


def test_an_ethics_review_is_not_taken(digest):
    printed = add(digest, [submission(), review(), note("eth1", "Ethics_Review", comment="SECRET")])
    assert "SECRET" not in stored(digest) + printed
    assert "Ethics_Review" in printed


def test_a_fields_own_readers_decide_whether_it_is_taken(digest):
    fields = {"scope": {"value": "For all.", "readers": ["everyone"]}, "aside": {"value": "SECRET", "readers": CHAIRS}}
    printed = add(digest, [submission(), review(**fields)])
    assert "For all." in stored(digest)
    assert "SECRET" not in stored(digest) + printed


def test_fields_that_are_not_answers_are_left_out_by_name(digest):
    printed = add(digest, [submission(), review(_internal="SECRET", attachment={"value": {"path": "SECRET"}})])
    assert "SECRET" not in stored(digest) + printed
    assert "bookkeeping: _internal" in printed and "without any text to show: attachment" in printed


@pytest.mark.parametrize("key", ["title", "paper_title"])
@pytest.mark.parametrize(("readers", "title"), [(["everyone"], "Of the wrapper"), (CHAIRS, None)])
def test_a_wrappers_title_is_taken_only_if_it_is_public(digest, key, readers, title):
    add(digest, {key: "Of the wrapper", "readers": readers, "notes": [review()]})
    assert {record["paper"].get("title") for record in records(digest)} - {None} == {title} - {None}


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("edited", ["mdate", "tmdate", "cdate", "tcdate"])
def test_the_later_copy_of_a_note_counts_by_whichever_date_it_has(digest, edited, order):
    def dated(day, text):
        return without(without(review(summary=text), "mdate"), "cdate") | {edited: START + day * DAY}

    add(digest, [submission(), *order([dated(1, "SECRET"), dated(2, "Reworded.")])])
    assert "Reworded." in stored(digest) and "SECRET" not in stored(digest)


@pytest.mark.parametrize("order", [list, reversed])
def test_a_note_that_was_deleted_later_is_not_taken(digest, order):
    long_ago = 1_600_000_000_000
    once = comment(text="SECRET") | {"cdate": long_ago, "mdate": long_ago + DAY}
    deleted = once | {"mdate": long_ago, "ddate": long_ago + 2 * DAY}
    add(digest, [submission(), review(), *order([once, deleted])])
    assert "It counts okapis." in stored(digest) and "SECRET" not in stored(digest)


def test_a_review_keeps_its_licence_and_its_date(digest):
    own = {"license": "CC0 1.0", "tcdate": START + 3 * DAY, "mdate": START + 9 * DAY}
    add(digest, [submission() | {"forum": None}, without(review(), "cdate") | own])
    assert "Counting okapis" in stored(digest)
    (record,) = [record for record in records(digest) if "reviewer" in record]
    assert (record["source"]["licence"], record["created_at"][:10]) == ("CC0 1.0", "2030-01-04")
