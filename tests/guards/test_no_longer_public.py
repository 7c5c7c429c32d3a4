"""What OpenReview has stopped showing leaves the site, and no older export brings it back."""

import pytest

from forums import CHAIRS, START, comment, note, review, submission

OTHERS = [submission(), review("rev0", by="Reviewer_z")]
REVIEW, REPLY = review(weaknesses="A SECRET."), comment(text="A SECRET.", to="rev0")
DECISION = note("dec1", "Decision", by="Program_Chairs", decision="SECRET")
PAPER = submission(authors=["A. SECRET"])
CHANGES = {
    "a deleted review": (REVIEW, {"ddate": 10**12}),
    "a restricted review": (REVIEW, {"readers": CHAIRS}),
    "a review with nonreaders": (REVIEW, {"nonreaders": ["everyone"]}),
    "a restricted field": (REVIEW, review(weaknesses={"value": "A SECRET.", "readers": CHAIRS})),
    "a field that is absent": (REVIEW, review(weaknesses={"readers": CHAIRS})),
    "a rewording": (REVIEW, review(day=1)),
    "a deleted reply": (REPLY, {"ddate": 10**12}),
    "a restricted reply": (REPLY, {"readers": CHAIRS}),
    "a reworded reply": (REPLY, comment(to="rev0", day=1)),
    "a restricted decision": (DECISION, {"readers": CHAIRS}),
    "restricted authors": (PAPER, submission(authors={"value": ["A. SECRET"], "readers": CHAIRS})),
}


def whole(*notes, day=0):
    return [submission(day=day) | {"details": {"replies": [OTHERS[1], *notes]}}]


def touch(digest):
    for file in digest.files_with("SECRET", "content"):
        file.write_text(file.read_text().replace("SECRET", "SECRET, which the editor has tidied", 1))


@pytest.mark.parametrize("name", CHANGES)
@pytest.mark.parametrize("is_touched", [False, True])
def test_it_leaves_the_site_even_from_a_touched_record(digest, name, is_touched):
    first, change = CHANGES[name]
    others = [other for other in OTHERS if other["id"] != first["id"]]
    assert digest.imports([*others, first]).build("--no-search").holding("SECRET")
    if is_touched:
        touch(digest)
    digest.imports([*others, first | change]).imports([*others, first]).release()
    shown = digest.build("--no-search").holding("SECRET")
    if is_touched and "reword" in name:  # the new wording is held, so the editor's own stands until it is released
        shown = digest.release(*digest.folder.glob("drafts/*.json")).build("--no-search").holding("SECRET")
    assert shown == [] and digest.holding("Reviewer_z")


@pytest.mark.parametrize("gone", [REVIEW, REPLY])
def test_a_note_that_a_later_whole_forum_lacks_has_gone(digest, gone):
    before = digest.imports(whole(gone)).build("--no-search").files()
    after = digest.imports(whole(day=1)).imports(whole(gone)).build("--no-search")
    assert after.holding("SECRET") == [] == digest.files_with("SECRET", "content")
    assert {name for name in before if name.startswith("papers/")} <= after.files().keys()


@pytest.mark.parametrize("export", [whole(), [submission(day=9), OTHERS[1]]], ids=["older", "partial"])
def test_an_older_or_partial_export_removes_nothing(digest, export):
    digest.imports(whole(REVIEW | {"mdate": START + 1})).imports(export)
    assert digest.build("--no-search").holding("SECRET")


def test_a_forums_last_note_has_gone_if_another_forum_shows_that_the_export_is_later(digest):
    last = REPLY | {"mdate": START + 1}
    digest.imports(whole(last)).imports([*whole(), submission("other", day=1)]).imports(whole(last))
    assert digest.build("--no-search").holding("SECRET") == [] and digest.holding("Reviewer_z")


def test_add_says_so_when_it_cannot_tell_whether_a_missing_note_has_gone(digest):
    assert "lacks the stored note com1" in digest.imports(whole(REPLY | {"mdate": START + 1})).imports(whole()).output
    assert "lacks" not in digest.imports(whole(day=1)).imports(whole()).output
