import json

import pytest

from forums import CHAIRS, FORUM, VENUE, comment, note, review, submission
from reviewdigest.importing import inputs

FIRST = [submission(), review(), comment()]


def add(digest, notes, *flags):
    result = digest.write("in.json", json.dumps({"notes": notes})).run("add", "in.json", *flags)
    assert result.exit_code == 0, result.output
    return result.output


def files(digest, folder="content/reviews"):
    return {file: json.loads(file.read_bytes()) for file in sorted((digest.folder / folder).glob("*.json"))}


def reviews(digest, folder="content/reviews"):
    found = [record for record in files(digest, folder).values() if "role" not in record]
    return sorted(found, key=lambda record: record.get("review_version", 1))


def paper(digest, folder="content/reviews"):
    (found,) = [record for record in files(digest, folder).values() if "role" in record]
    return found


def texts(digest, folder="content/reviews"):
    return [reply["text"] for reply in paper(digest, folder).get("replies", [])]


def correct(digest, old, new, folder="content/reviews"):
    (file,) = [file for file in files(digest, folder) if old in file.read_text("utf-8")]
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


@pytest.mark.parametrize(
    "data",
    [
        json.dumps(FIRST).encode("utf-16"),
        "\n".join(map(json.dumps, FIRST)).encode("utf-8-sig"),
        f"```json\n{json.dumps(FIRST[0] | {'details': {'replies': FIRST[1:]}})}\n```".encode(),
    ],
    ids=["array", "lines", "details"],
)
def test_any_wrapper_gives_pages(digest, data):
    assert digest.write("in.json", data).run("add", "in.json").exit_code == 0
    assert digest.build("--strict").holding("We added a forest.") and digest.holding("One forest only.")


def test_a_cut_off_or_oversized_export_stores_nothing(digest, monkeypatch):
    assert "cut off" in digest.write("in.json", json.dumps(FIRST)[:-30]).refused("add", "in.json")
    monkeypatch.setattr(inputs, "MOST_ORIGINAL_BYTES", 100)
    assert "several files" in digest.write("in.json", json.dumps(FIRST)).refused("add", "in.json")
    assert files(digest) == {}


def test_a_forum_may_be_larger_than_a_record(digest):
    replies = [comment(f"com{number:02}", "Long. " * 10_000) for number in range(31)]
    add(digest, [*FIRST[:2], *replies[:30]])
    assert "1 new reply" in add(digest, replies)
    assert sum(len(record.get("replies", [])) for record in files(digest).values()) == 31
    assert [problem for problem in digest.problems() if problem["severity"] == "error"] == []


def test_a_later_export_keeps_the_editors_work(digest):
    add(digest, [*FIRST, comment("com2", "Rude.")], "--machine", "aB12")
    correct(digest, "It counts okapis.", "It counts the okapis.")
    correct(digest, "Counting okapis", "Counting Okapis")
    file = next(file for file, record in files(digest).items() if "role" in record)
    file.write_text(json.dumps(paper(digest) | {"replies": paper(digest)["replies"][:1]}))
    later = [
        submission(day=2, venueid=VENUE),
        review(day=2, rating="8: accept"),
        comment(day=2, text="We added two."),
        comment("com2", "Ruder.", day=2),
        comment("com3", "Raised.", by="Reviewer_aB12"),
    ]
    add(digest, later)
    first, second = reviews(digest)
    assert [first["scores"][0]["value"], second["scores"][0]["value"], second["review_version"]] == [6, 8, 2]
    assert (second["summary"], second["reviewer"]["kind"]) == ("It counts the okapis.", "model")
    assert (texts(digest), paper(digest)["replies"][1]["kind"]) == (["We added two.", "Raised."], "model")
    assert (paper(digest)["paper"]["title"], paper(digest)["paper"]["decision"]) == ("Counting Okapis", "Accept")
    before = files(digest)
    for again in (FIRST, later, [review(day=1, rating="1: no")]):
        add(digest, again)
        assert files(digest) == before


def test_a_part_of_a_forum_loses_nothing(digest):
    add(digest, [*FIRST, review("rev2", by="Reviewer_c", title="Counting okapis")])
    add(digest, [submission(day=1, venueid=f"{VENUE}/Withdrawn_Submission")])
    add(
        digest,
        [review("rev2", by="Reviewer_c", title="Counting okapis"), note("d", "Decision", day=2, decision="Accept")],
    )
    assert (len(reviews(digest)), texts(digest)) == (2, ["We added a forest."])
    assert paper(digest)["paper"]["decision"] == "Withdrawn"


def test_a_field_that_both_changed_makes_a_draft(digest):
    add(digest, FIRST)
    correct(digest, "It counts okapis.", "Mine.")
    correct(digest, "We added a forest.", "Tidied.")
    later = [review(day=1, summary="Theirs."), comment(day=1, text="We added two.")]
    output = add(digest, later)
    assert "also changed summary" in output and "replies.com1 changed" in output
    add(digest, later)
    assert ([record["summary"] for record in reviews(digest)], texts(digest)) == (["Mine."], ["Tidied."])
    digest.run("add", "drafts")
    assert [(record["summary"], "draft" in record) for record in reviews(digest)] == [
        ("Mine.", False),
        ("Theirs.", False),
    ]


def test_a_deleted_review_stays_out(digest):
    add(digest, FIRST)
    next(file for file, record in files(digest).items() if "role" not in record).unlink()
    assert "stays out" in add(digest, [review(day=1, summary="Edited.")])
    assert reviews(digest) == []


def test_new_reviews_follow_the_id_that_the_editor_gave(digest):
    add(digest, [submission()])
    correct(digest, f'"openreview:{FORUM}"', '"2402.00001"')
    add(digest, FIRST)
    assert [record["paper"]["id"] for record in files(digest).values()] == ["2402.00001"] * 2


@pytest.mark.parametrize(
    ("later", "warning"),
    [
        (review(day=1, extra={"ddate": 10**12}), "note rev1 has since been deleted"),
        (comment(day=1, extra={"readers": CHAIRS}), "note com1 has since been restricted"),
        (review(day=1, weaknesses={"readers": CHAIRS}), "weaknesses of note rev1 has since been restricted"),
        (submission(day=1, title={"readers": CHAIRS}), f"title of note {FORUM} has since been restricted"),
        (review(aside={"readers": CHAIRS}), ""),
    ],
)
def test_what_is_no_longer_public_gets_a_warning(digest, later, warning):
    add(digest, FIRST)
    output = add(digest, [later])
    assert warning in output and ("has since been" in output) == bool(warning)


@pytest.mark.parametrize("named", ["drafts", "in.json"])
def test_a_later_export_as_drafts(digest, named):
    add(digest, FIRST)
    before = files(digest)
    add(digest, [*FIRST, review("rev2", by="Reviewer_c"), comment("com2", "A tpyo.")], "--draft")
    assert files(digest) == before
    correct(digest, "tpyo", "typo", "drafts")
    correct(digest, "a forest.", "one forest.")
    assert "Released 2 drafts" in digest.run("add", named).output
    assert (len(reviews(digest)), texts(digest)) == (2, ["We added one forest.", "A typo."])
    assert files(digest, "drafts") == {}


@pytest.mark.parametrize(("old", "new"), [('"role"', '"role" "'), ('"reviews": {', '"reviews": 7, "x": {')])
def test_nothing_is_merged_into_a_damaged_record(digest, old, new):
    add(digest, FIRST)
    correct(digest, old, new)
    assert "merged into" in digest.refused("add", "in.json")
    assert len(list((digest.content / "reviews").iterdir())) == 2


def test_another_digests_records_merge_as_an_export_does(digest):
    add(digest, [*FIRST, comment("com2", "More.")])
    digest.content.rename(digest.folder / "other")
    add(digest, FIRST)
    assert digest.run("add", "other").exit_code == 0
    assert (len(reviews(digest)), texts(digest)) == (1, ["We added a forest.", "More."])
