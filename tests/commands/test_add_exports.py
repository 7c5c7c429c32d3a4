import json
from datetime import UTC, datetime

import pytest

import reviewdigest
from forums import CHAIRS, DAY, FORUM, START, VENUE, comment, note, review, submission
from reviewdigest.importing import inputs
from reviewdigest.importing.openreview import forms
from reviewdigest.importing.storing import files as storing
from reviewdigest.records.read import read_review
from support import BASE_URL, plain, words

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


def paper(digest):
    """As the site has it."""
    return json.loads(digest.build("--no-search").files()["data/reviews.jsonl"])


def texts(digest):
    return sorted(reply["text"] for record in files(digest).values() for reply in record.get("replies", []))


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
    monkeypatch.setattr(inputs, "_MOST_EXPORT_BYTES", 100)
    assert "several files" in digest.write("in.json", json.dumps(FIRST)).refused("add", "in.json")
    assert files(digest) == {}


def test_a_forum_may_be_larger_than_a_record(digest):
    replies = [comment(f"com{number:02}", "Long. " * 10_000) for number in range(31)]
    add(digest, [*FIRST[:2], *replies[:30]])
    assert "1 new reply" in add(digest, replies)
    assert sum(len(record.get("replies", [])) for record in files(digest).values()) == 31
    assert [problem for problem in digest.problems() if problem["severity"] == "error"] == []


def test_a_part_of_a_forum_loses_nothing(digest):
    add(digest, [*FIRST, review("rev2", by="Reviewer_c", title="Counting okapis")])
    add(digest, [submission(day=1, venueid=f"{VENUE}/Withdrawn_Submission")])
    add(
        digest,
        [review("rev2", by="Reviewer_c", title="Counting okapis"), note("d", "Decision", day=2, decision="Accept")],
    )
    assert (len(reviews(digest)), texts(digest)) == (2, ["We added a forest."])
    assert paper(digest)["decision"] == "Withdrawn"


def test_a_deleted_review_stays_out(digest):
    add(digest, FIRST)
    next(file for file, record in files(digest).items() if "role" not in record).unlink()
    assert "was deleted" in add(digest, [review(day=1, summary="Edited.")])
    assert reviews(digest.release()) == []


def test_new_reviews_follow_the_id_that_the_editor_gave(digest):
    add(digest, [submission()])
    correct(digest, f'"openreview:{FORUM}"', '"2402.00001"')
    add(digest, FIRST)
    assert {record["paper"]["id"] for record in files(digest).values()} == {"2402.00001"} and reviews(digest)


def test_another_digests_records_add_what_an_export_would(digest):
    add(digest, [*FIRST, comment("com2", "More.")])
    digest.content.rename(digest.folder / "other")
    add(digest, FIRST)
    assert digest.run("add", "other").exit_code == 0
    assert (len(reviews(digest)), texts(digest)) == (1, ["More.", "We added a forest."])


def everything(digest):
    return json.dumps([*files(digest).values(), *files(digest, "drafts").values()])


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
    add(digest, FIRST)
    assert files(digest) == {} and FORUM not in (digest.content / "ledger.jsonl").read_text()
    add(digest, [review(day=1)])
    assert len(reviews(digest)) == 1 and digest.build("--strict").holding("withheld") == []


def test_a_wrappers_title_does_not_stand_in_for_one_that_was_withheld(digest):
    add(digest, [submission(extra={"readers": CHAIRS}), review()])
    digest.write("b.json", json.dumps({"title": "pangolin", "notes": [review()]})).run("add", "b.json")
    assert "pangolin" not in everything(digest)


def test_a_note_that_is_still_to_expire_is_taken(digest):
    add(digest, [review(extra={"ddate": 9 * 10**12})])
    add(digest, [review(day=1, summary="Edited.", extra={"ddate": 9 * 10**12})])
    assert [head.edited for head in heads(digest)] == [None, datetime(2030, 1, 2, tzinfo=UTC)]


def test_a_note_that_would_now_convert_differently_makes_no_version(digest, monkeypatch):
    add(digest, [review(limitations="Few.")])
    monkeypatch.setattr(forms, "heading", str.upper)
    add(digest, [review(limitations="Few.")])
    add(digest, [review(limitations="Few.", day=1)])
    assert len(reviews(digest)) == 1


def test_a_meta_review_and_signatures_that_differ_in_case(digest):
    meta = note("rev3", "Meta_Review", by="Area_Chair_x", metareview="They disagree.")
    add(digest, [review(), review("rev2", by="Reviewer_Ab12"), meta])
    assert [head.role for head in heads(digest)] == ["review", "review", "meta-review"]
    # The tags are those that earlier releases gave.
    assert sorted((item.tag, item.is_current) for item in reviewdigest.read(digest.folder)) == [
        ("0e91b50f", True),
        ("302f55c7", True),
        ("42aaa171", True),
    ]


def test_a_papers_record_supplies_what_an_export_lacks(digest):
    details = {"id": f"https://openreview.net/forum?id={FORUM}", "title": "Given", "decision": "Accept (poster)"}
    given = {"format": "reviewdigest/1", "role": "paper", "paper": details}
    add(digest, FIRST[1:])
    digest.write("given.json", json.dumps(given)).run("add", "given.json")
    add(digest, FIRST[1:])
    assert [paper(digest)[key] for key in ("title", "decision")] == ["Given", "Accept (poster)"]
    add(digest, [submission(venueid=f"{VENUE}/Withdrawn_Submission")])
    digest.run("add", "given.json")
    assert [paper(digest)[key] for key in ("title", "decision")] == ["Counting okapis", "Withdrawn"]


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


def test_a_later_export_brings_what_is_new_and_an_older_one_nothing(digest):
    add(digest, FIRST, "--machine", "aB12")
    later = [
        submission(day=2, venueid=VENUE),
        review(day=2, rating="8: accept"),
        comment(day=2, text="We added two."),
        comment("com3", "Raised.", by="Reviewer_aB12"),
    ]
    add(digest, later)
    (shown,) = reviewdigest.read(digest.folder)
    assert (shown.scores["Rating"], shown.reviewer_kind, paper(digest)["decision"]) == ("8", "model", "Accept")
    assert digest.holding("We added two.") and digest.holding("Raised.") and not digest.holding("We added a forest.")
    before = files(digest)
    for again in (FIRST, later, [review(day=1, rating="1: no")]):
        add(digest, again)
        assert files(digest) == before


def test_replies_from_several_exports_stand_in_the_order_of_their_dates(digest):
    def dated(day):
        return comment(f"com{day}", f"Said on day {day}.", extra={"cdate": START + day * DAY}, day=day)

    for day in (3, 1, 4, 2):
        add(digest, [*FIRST[:2], dated(day)])
    page = digest.build("--no-search").page(paper(digest)["url"].removeprefix(f"{BASE_URL}/"))
    assert [words(text) for text in page.css("[data-reply] .prose")] == [f"Said on day {day}." for day in (1, 2, 3, 4)]


def test_a_later_export_as_drafts(digest):
    add(digest, FIRST)
    before = files(digest)
    add(digest, [*FIRST, review("rev2", by="Reviewer_c"), comment("com2", "A tpyo.")], "--draft")
    assert files(digest) == before
    correct(digest, "tpyo", "typo", "drafts")
    assert "Released 2 drafts" in digest.run("add", "drafts").output
    assert (len(reviews(digest)), texts(digest)) == (2, ["A typo.", "We added a forest."])
    assert files(digest, "drafts") == {}


def test_a_damaged_record_is_not_taken_for_a_deleted_one(digest):
    add(digest, FIRST)
    correct(digest, '"role"', '"role" "')
    assert "now has errors" in digest.refused("add", "in.json")
    assert len(list((digest.content / "reviews").iterdir())) == 2


@pytest.mark.parametrize("writes", range(5))
def test_a_killed_add_publishes_no_half_of_a_forum(digest, monkeypatch, writes):
    def write(*arguments, real=storing.write_whole, left=iter(range(writes))):  # noqa: B008
        if next(left, None) is None:
            raise KeyboardInterrupt
        real(*arguments)

    forum = [*FIRST, review("rev2", by="Reviewer_c", rating="1: reject")]
    digest.imports(plain())
    with monkeypatch.context() as patch:
        patch.setattr(storing, "write_whole", write)
        assert digest.write("in.json", json.dumps(forum)).run("add", "in.json").exit_code == 1
    assert [one.reviewer for one in reviewdigest.read(digest.folder)] == ["model-a"]
    add(digest, forum)
    assert (len(reviewdigest.read(digest.folder)), texts(digest)) == (3, ["We added a forest."])
