import json
import re
from datetime import UTC, datetime

import pytest

import reviewdigest
from forums import CHAIRS, FORUM, START, VENUE, comment, note, review, submission
from reviewdigest.importing import inputs
from reviewdigest.importing.openreview import forms
from reviewdigest.importing.storing import store
from reviewdigest.records.read import read_review

FIRST = [submission(), review(), comment()]


def add(digest, notes, *flags):
    result = digest.write("in.json", json.dumps({"notes": notes})).run("add", "in.json", *flags)
    assert result.exit_code == 0, result.output
    return result.output


def files(digest, folder="content/reviews"):
    return {file: json.loads(file.read_bytes()) for file in sorted((digest.folder / folder).glob("*.json"))}


def reviews(digest, folder="content/reviews"):
    found = [record for record in files(digest, folder).values() if record.get("role") != "paper"]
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


def everything(digest):
    return json.dumps([*files(digest).values(), *files(digest, "drafts").values()])


def as_an_earlier_release_stored_it(digest):
    for file, record in files(digest).items():
        for key in ("live", "tag", "tagged", "originals"):
            record["source"]["imported"].pop(key, None)
        file.write_text(json.dumps({key: value for key, value in record.items() if value != "meta-review"}))


def heads(digest):
    found = (read_review(file.read_bytes())[0].head for file in files(digest))
    return sorted((head for head in found if head.is_review), key=lambda head: (head.id, head.version or 1))


@pytest.mark.parametrize("flags", [(), ("--draft",)])
@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (review("rev2", by="Reviewer_c", summary="pangolin"), {"ddate": 10**12}),
        (review("rev2", by="Reviewer_c", pangolin="pangolin"), {"content": {"pangolin": {"readers": CHAIRS}}}),
        (comment("com2", "pangolin"), {"readers": CHAIRS}),
        (comment("com2", "pangolin"), {"content": {}, "mdate": START + 1}),
        (submission(authors=["pangolin"]), {"content": {"authors": {"value": ["pangolin"], "readers": CHAIRS}}}),
        (submission(authors=["pangolin"]), {"content": {"title": {"value": "Okapis"}}, "mdate": START + 1}),
    ],
)
def test_an_older_export_brings_back_nothing_that_a_newer_withheld(digest, older, newer, flags):
    add(digest, [review(), older | newer], *flags)
    add(digest, [review(), older])
    assert "pangolin" not in everything(digest)


def test_a_forum_with_no_public_note_is_remembered_without_its_name(digest):
    for _ in range(2):
        add(digest, [item | {"readers": CHAIRS} for item in FIRST])
    assert "another export showed it as withheld" in add(digest, FIRST)
    assert len(files(digest)) == 1 and FORUM not in everything(digest)
    add(digest, [review(day=1)])
    assert len(reviews(digest)) == 1 and digest.build("--strict").holding("withheld") == []


def test_a_wrappers_title_does_not_stand_in_for_one_that_was_withheld(digest):
    add(digest, [submission(extra={"readers": CHAIRS}), review()])
    digest.write("b.json", json.dumps({"title": "pangolin", "notes": [review()]})).run("add", "b.json")
    assert "pangolin" not in everything(digest)


@pytest.mark.parametrize("later", [{"readers": CHAIRS}, {"content": {"decision": {"readers": CHAIRS}}}])
def test_a_decision_that_is_no_longer_public_gets_a_warning(digest, later):
    decision = note("dec1", "Decision", decision="Reject")
    add(digest, [*FIRST, decision])
    assert "has since been" not in add(digest, [decision | later, note("dec2", "Decision", decision="Reject")])
    assert "note dec1 has since been restricted" in add(digest, [*FIRST, decision | later])


def test_a_note_that_is_still_to_expire_is_taken(digest):
    add(digest, [review(extra={"ddate": 9 * 10**12})])
    add(digest, [review(day=1, summary="Edited.", extra={"ddate": 9 * 10**12})])
    assert [head.edited for head in heads(digest)] == [None, datetime(2030, 1, 2, tzinfo=UTC)]


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_note_that_would_now_convert_differently_makes_no_version(digest, monkeypatch, upgraded):
    add(digest, [review(limitations="Few.")])
    if upgraded:
        as_an_earlier_release_stored_it(digest)
    monkeypatch.setattr(forms, "heading", str.upper)
    add(digest, [review(limitations="Few.")])
    add(digest, [review(limitations="Few.", day=1)])
    assert len(reviews(digest)) == 1


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_meta_review_and_signatures_that_differ_in_case(digest, upgraded):
    meta = note("rev3", "Meta_Review", by="Area_Chair_x", metareview="They disagree.")
    add(digest, [review(), review("rev2", by="Reviewer_Ab12"), meta])
    if upgraded:
        as_an_earlier_release_stored_it(digest)
    assert [head.role for head in heads(digest)] == ["review", "review", "meta-review"]
    # The tags are those that earlier releases gave.
    assert sorted((item.tag, item.is_current) for item in reviewdigest.read(digest.folder)) == [
        ("0e91b50f", True),
        ("302f55c7", True),
        ("42aaa171", True),
    ]


def test_a_redaction_in_a_draft_outlasts_an_export_that_does_not_release_it(digest):
    add(digest, [*FIRST, comment("com2", "Second.")], "--draft")
    correct(digest, "a forest", "[removed]", "drafts")
    add(digest, FIRST)
    assert texts(digest) == ["We added [removed]."]


@pytest.mark.parametrize("named", ["drafts", "in.json"])
def test_corrections_reach_a_version_that_waits(digest, named):
    add(digest, FIRST)
    correct(digest, "It counts okapis.", "It counts [removed].")
    add(digest, [review(day=1, rating="8: accept")], "--draft")
    correct(digest, "It counts [removed].", "[removed]")
    correct(digest, '"Reviewer_aB12"', '"A referee"')
    digest.run("add", named)
    assert [(item["summary"], item["reviewer"]["name"]) for item in reviews(digest)] == [("[removed]", "A referee")] * 2


def test_a_draft_waits_if_a_later_correction_cannot_be_carried_over(digest):
    add(digest, FIRST)
    add(digest, [review(day=1, summary="It counts okapis well.")], "--draft")
    correct(digest, "It counts okapis.", "[removed]")
    assert "also changed summary" in digest.run("add", "drafts").output
    add(digest, [review(day=1, summary="It counts okapis well.")])
    assert len(reviews(digest)) == 1
    digest.run("add", "drafts")
    assert len(reviews(digest)) == 2


def test_a_papers_record_that_calls_itself_a_draft_waits_until_it_is_named(digest):
    add(digest, FIRST)
    add(digest, [*FIRST, comment("com2", "Second.")], "--draft")
    correct(digest, '"role"', '"draft": true, "role"', "drafts")
    add(digest, [*FIRST, comment("com2", "Second.")])
    assert texts(digest) == ["We added a forest."]
    digest.run("add", "drafts")
    assert texts(digest) == ["We added a forest.", "Second."] and "draft" not in paper(digest)


def test_moving_a_papers_draft_undoes_no_correction(digest):
    add(digest, FIRST)
    add(digest, [*FIRST, comment("com2", "Second.")], "--draft")
    correct(digest, "a forest", "[removed]")
    for file in files(digest, "drafts"):
        file.rename(digest.content / "reviews" / file.name)
    assert "a forest" not in everything(digest)
    add(digest, FIRST)
    assert texts(digest) == ["We added [removed].", "Second."]


@pytest.mark.parametrize("before", [0, 12])
@pytest.mark.parametrize("writes", [1, 2, 3])
def test_a_killed_add_neither_doubles_nor_loses_a_reply(digest, monkeypatch, before, writes):
    def stored_ids():
        return sorted(reply["id"] for record in files(digest).values() for reply in record.get("replies", []))

    def write(*arguments, real=store._write_whole, left=iter(range(writes))):  # noqa: B008
        if next(left, None) is None:
            raise KeyboardInterrupt
        real(*arguments)

    replies = [comment(f"com{number:02}", "Long. " * 10_000) for number in range(31)]
    if before:
        add(digest, replies[:before])
    with monkeypatch.context() as patch:
        patch.setattr(store, "_write_whole", write)
        assert digest.write("in.json", json.dumps(replies)).run("add", "in.json").exit_code == 1
    assert len(stored_ids()) == len(set(stored_ids()))
    add(digest, replies)
    assert stored_ids() == [reply["id"] for reply in replies]


@pytest.mark.parametrize("part", ['"summary": "', '"paper.title": "'])
def test_a_list_among_the_hashes_is_an_error(digest, part):
    add(digest, FIRST)
    for file in files(digest):
        file.write_text(re.sub(f'{part}[0-9a-f]{{16}}"', part[:-1] + "[]", file.read_text()))
    digest.write("in.json", json.dumps([submission(day=1), review(day=1, summary="Edited.")]))
    assert "source.imported was changed" in digest.refused("add", "in.json")


def test_a_papers_record_supplies_what_an_export_lacks(digest):
    details = {"id": f"https://openreview.net/forum?id={FORUM}", "title": "Given", "decision": "Accept (poster)"}
    given = {"format": "reviewdigest/1", "role": "paper", "paper": details}
    add(digest, FIRST[1:])
    digest.write("given.json", json.dumps(given)).run("add", "given.json")
    add(digest, FIRST[1:])
    assert [paper(digest)["paper"][key] for key in ("title", "decision")] == ["Given", "Accept (poster)"]
    add(digest, [submission(venueid=f"{VENUE}/Withdrawn_Submission")])
    digest.run("add", "given.json")
    assert [paper(digest)["paper"][key] for key in ("title", "decision")] == ["Counting okapis", "Withdrawn"]


def test_an_export_of_submissions_alone_says_how_to_get_the_replies(digest):
    assert 'details="replies"' in add(digest, [submission()])
    add(digest, FIRST)
    assert 'details="replies"' not in add(digest, [submission()])


def test_an_export_that_lies_in_content_is_no_damaged_record(digest):
    assert digest.write("content/raw.json", json.dumps({"notes": FIRST})).run("add", "content/raw.json").exit_code == 0
    assert len(reviews(digest)) == 1


def test_another_digests_long_forum_comes_whole(digest):
    add(digest, [*FIRST[:2], *(comment(f"com{number:02}", "Long. " * 10_000) for number in range(20))])
    digest.content.rename(digest.folder / "other")
    for _ in range(2):
        assert digest.run("add", "other").exit_code == 0
        assert sum(len(record.get("replies", [])) for record in files(digest).values()) == 20


def test_a_reply_to_a_restricted_reply_stays_in_its_reviews_thread(digest):
    gone = comment("gone", extra={"readers": CHAIRS})
    add(digest, [submission(), review(), review("rev2", by="Reviewer_b"), gone, comment("late", "A lemur.", to="gone")])
    (own,) = [one for one in reviewdigest.read(digest.folder) if one.reviewer == "Reviewer_aB12"]
    assert digest.build("--no-search").holding("A lemur.") == [own.path]
    digest.write("content/editorial.toml", f'[papers."openreview:{FORUM}".reviews.{own.tag}]\nhidden = true')
    assert digest.build("--no-search").holding("A lemur.") == []
