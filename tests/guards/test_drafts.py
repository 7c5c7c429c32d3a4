"""Nothing of a draft reaches the live site. Like all tests of this folder, these use only the command line."""

import json

import pytest

from support import paper_id, plain, record

DRAFTS = [("content/draft.json", {"draft": True}), ("drafts/draft.json", {}), ("content/Drafts/draft.json", {})]


@pytest.mark.parametrize(("file", "mark"), DRAFTS)
@pytest.mark.parametrize("role", ["review", "paper"])
def test_a_drafts_title_and_replies_stay_off_the_live_paper(digest, file, mark, role):
    paper = {"id": paper_id(1), "title": "SECRET title", "abstract": "SECRET abstract", "decision": "Accept"}
    replies = [{"from": "Authors", "text": "SECRET reply"}]
    draft = {"format": "reviewdigest/1", "role": role, "paper": paper, "created_at": "2026-03-03", "replies": replies}
    if role == "review":
        draft |= {"reviewer": {"name": "model-b", "kind": "model"}, "verdict": "accept", "finding": "SECRET finding"}
    digest.write("content/live.json", json.dumps(plain())).write(file, json.dumps(draft | mark))

    assert digest.build().holding("What model-a found.")
    assert digest.holding("SECRET") == []
    assert digest.paper().css_first("[data-verdict]").attributes["data-verdict"] == "reject"
    assert not digest.paper().css('[data-verdict="accept"]')
    assert digest.build("--drafts").holding("SECRET reply")


@pytest.mark.parametrize(
    ("mark", "is_draft"),
    [
        ({"draft": "yes"}, True),
        ({"is_draft": 1}, True),
        ({"isDraft": "TRUE"}, True),
        ({"draft": False, "Draft ": True}, True),
        ({"draft": None, "is_draft": True}, True),
        ({"draft": False}, False),
        ({"draft": "no"}, False),
        ({"draft": None}, False),
        ({"redrafted": True}, False),
    ],
)
def test_the_mark_of_a_draft_counts_in_any_spelling(digest, mark, is_draft):
    report = json.loads(digest.add(record(1), record(2, **mark)).run("check", "--json").stdout)
    assert (report["reviews"], report["warnings"], report["errors"]) == (1 if is_draft else 2, 0, 0)


@pytest.mark.parametrize("value", ["perhaps", ["yes"]])
@pytest.mark.parametrize("review", [plain(2, finding="A SECRET."), record(2, "A SECRET")])
def test_an_unclear_mark_keeps_it_back(digest, review, value):
    assert digest.add_lines([plain(), review | {"draft": value}]).build("--no-search").holding("SECRET") == []
    assert "left out 1 draft" in digest.output


def test_two_drafts_that_tie_are_not_both_released(digest):
    tied = [plain(1, "model-b"), plain(1, "model-b", verdict="accept")]
    digest.add_lines([plain()]).add_lines(tied, "drafts/a.jsonl").build("--drafts", "--no-search")
    assert "neither is newer" in digest.refused("add", "drafts/a.jsonl")


def test_a_draft_beside_a_live_review_is_announced_in_the_preview_and_counts_for_nothing(digest):
    digest.add_lines([plain()]).add_lines([plain(1, "model-b", verdict="accept")], "drafts/a.jsonl")
    digest.build("--drafts", "--no-search")
    assert "model-b" in digest.paper().css_first("article .note.draft").text()
    assert [name for name in digest.holding("model-b") if name.startswith("data/")] == []
    assert digest.paper().css_first("[data-verdict]").attributes["data-verdict"] == "reject"


def test_what_add_has_to_guess_waits_and_shows_the_guess(digest):
    answer = {"arxiv_id": paper_id(2), "model": "model-a", "summary": "It counts.", "cons": ["A SECRET."]}
    said = digest.imports(plain()).imports(answer).output
    assert "cons" in said and "weaknesses" in said and "reviewdigest add drafts" in said
    assert digest.build("--no-search").holding("SECRET") == []
    assert digest.release().build("--no-search").holding("SECRET")


@pytest.mark.parametrize("mark", [{"private": True}, {"status": "withdrawn"}, {"confidential": "yes"}])
@pytest.mark.parametrize("review", [plain(2, finding="A SECRET."), record(2, "A SECRET")])
def test_a_record_that_calls_itself_private_is_held(digest, review, mark):
    assert "it says" in digest.imports(plain()).imports(review | mark).release().output
    assert digest.files_with("SECRET", "content") == []
    assert digest.add_lines([review | mark]).build("--no-search").holding("SECRET") == []
