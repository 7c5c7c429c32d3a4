"""What the editor has removed, hidden or withdrawn stays off the site, however it arrives again."""

import json
import shutil

import pytest

from forums import comment, note, review, submission
from support import paper_id, plain, record

CUT = "A SECRET hand wrote it."
FIRST = plain(id="run", summary=f"It counts okapis. {CUT}")
NEXT = FIRST | {"review_version": 2}
FIVE = record(paper_version=1, id="695b90fe", model_set={"reader": "model-a"}, falsifier=CUT)
ANSWER = {"title": "Okapis", "summary": f"It counts okapis. {CUT}", "finding": "Too few seen.", "verdict": "reject"}
MODEL = ["--model", "model-a", "--paper", paper_id(1)]
FORUM = [submission(), review(summary=f"It counts okapis. {CUT}")]
SEQUELS = {
    "the same field": (FIRST, NEXT),
    "one sentence more": (FIRST, NEXT | {"summary": f"It counts okapis. {CUT} And more."}),
    "another field": (FIRST, NEXT | {"summary": "It counts.", "weaknesses": [CUT]}),
    "reworded": (FIRST, FIRST | {"id": "other", "created_at": "2026-03-01", "summary": "Its author is SECRET."}),
    "mended at its source": (FIRST, FIRST | {"finding": "Another finding."}),
    "the paper's next version": (FIVE, FIVE | {"paper_version": 2, "id": "0f1a3695"}),
    "a second answer": (ANSWER, ANSWER | {"summary": f"It counts many okapis. {CUT}"}),
    "an edit on OpenReview": (FORUM, [submission(), review(summary=f"It counts. {CUT}", day=1)]),
    "a reply that quotes it": (FORUM, [*FORUM, comment(text=f"> {CUT}\n\nWe object.", day=1)]),
    "a reply to all reviewers": (FORUM, [*FORUM, comment(text=f"> {CUT}", to=None, day=1)]),
}


def cut(digest, folder="content"):
    for file in digest.files_with(CUT, folder):
        file.write_text(file.read_text().replace(CUT, "Someone wrote it."))
    return digest


def take_down(digest, decision):
    (file,) = digest.files_with("SECRET", "content")
    tag = json.loads(file.read_text())["source"]["imported"]["tag"]
    return digest.write("content/editorial.toml", f'[papers."{paper_id(1)}".reviews.{tag}]\n{decision}\n')


@pytest.mark.parametrize("name", SEQUELS)
def test_removed_words_wait_until_their_draft_is_named(digest, name):
    first, second = SEQUELS[name]
    flags = MODEL if first is ANSWER else []
    cut(digest.imports(first, *flags)).imports(second, *flags)
    (touched,) = digest.files_with("Someone wrote it.", "content")
    assert "you have edited" in digest.output and touched.name in digest.output
    assert digest.release().build("--strict").holding("SECRET") == [] and digest.holding("Someone wrote it")

    before = touched.read_bytes()
    assert digest.release(*digest.files_with("SECRET", "drafts")).build().holding("SECRET")
    assert touched.read_bytes() == before and digest.files_with("SECRET", "drafts") == []


@pytest.mark.parametrize("decision", ["hidden = true", 'withdrawn = "It misread."'])
@pytest.mark.parametrize(
    ("answer", "flags"),
    [
        (ANSWER | {"confidence": "high"}, MODEL),
        (ANSWER, ["--model", "model-a", "--paper", f"{paper_id(1)}v2"]),
        (ANSWER, ["--model", "model-a-2026", "--paper", paper_id(1)]),
        (ANSWER, ["--model", "model-a", "--paper", paper_id(2)]),
    ],
)
def test_a_review_that_was_taken_down_stays_down(digest, decision, answer, flags):
    take_down(digest.imports(ANSWER, *MODEL, "--date", "2026-02-02"), decision)
    assert digest.imports(answer, *flags).release().build().holding("SECRET") == []


@pytest.mark.parametrize(
    ("old", "new"), [("model-a", "model-z"), (paper_id(1), paper_id(2)), ('"run"', '"other"'), ("2026-02", "2025-02")]
)
@pytest.mark.parametrize("is_deleted", [False, True])
def test_kin_are_found_by_what_they_were_when_they_came(digest, old, new, is_deleted):
    (file,) = cut(digest.imports([FIRST, plain(3)])).files_with("Someone", "content")
    file.write_text(file.read_text().replace(old, new))
    if is_deleted:
        file.unlink()
    assert digest.imports([FIRST, NEXT]).release().build().holding("SECRET") == []


def test_another_reviewer_and_the_replies_to_them_are_no_kin(digest):
    other = review("rev2", by="Reviewer_cD34", summary="A tapir.")
    cut(digest.imports(FORUM)).imports([*FORUM, other, comment(text="A lemur.", to="rev2")]).build()
    assert digest.holding("A tapir.") and digest.holding("A lemur.")


@pytest.mark.parametrize("is_fresh_clone", [False, True])
def test_a_review_that_was_taken_back_stays_back(digest, is_fresh_clone):
    (file,) = digest.imports([FIRST, plain(2)]).files_with("SECRET", "content")
    (digest.folder / "drafts").mkdir()
    shutil.move(file, digest.folder / "drafts")
    if is_fresh_clone:
        shutil.rmtree(digest.folder / "drafts")
    assert digest.imports([FIRST, NEXT]).release().build().holding("SECRET") == []
    assert len(digest.files_with("SECRET", "drafts")) == 2


def test_add_drafts_applies_the_rule_again(digest):
    cut(digest.imports(FIRST).imports([NEXT, plain(2, finding="A tapir.")], "--draft")).release()
    assert "you have edited" in digest.output
    assert digest.build().holding("SECRET") == [] and digest.holding("A tapir.")


def test_a_draft_that_the_editor_has_corrected_is_released_with_the_rest_and_stays_touched(digest):
    cut(digest.imports(FIRST, "--draft"), "drafts").release()
    assert digest.imports(NEXT).build().holding("Someone wrote it") and digest.holding("SECRET") == []


@pytest.mark.parametrize("original", [FIRST, [*FORUM, comment(text=CUT)]])
def test_a_rejected_draft_never_returns_and_leaves_no_words(digest, original):
    digest.imports(plain(2)).imports(original, "--draft")
    assert digest.run("reject", *digest.files_with("SECRET", "drafts")).exit_code == 0
    shutil.rmtree(digest.folder / "drafts")
    assert digest.imports(original).build("--drafts").holding("SECRET") == []
    assert digest.files_with("SECRET", "content") == [] == digest.files_with(paper_id(1), "content")


def test_replies_to_a_rejected_or_deleted_review_go_with_it(digest):
    digest.imports([*FORUM, review("rev2", by="Reviewer_cD34"), comment(text=f"> {CUT}")])
    (file,) = digest.files_with("It counts okapis. A SECRET", "content")
    file.unlink()
    assert digest.build().holding("SECRET") == [] and digest.holding("Reviewer_cD34")


def test_neither_its_original_nor_moving_it_releases_a_draft(digest):
    digest.imports(plain(2)).imports(FIRST, "--draft").imports(FIRST)
    (draft,) = digest.files_with("SECRET", "drafts")
    moved = draft.rename(digest.content / "reviews" / draft.name)
    assert digest.build().holding("SECRET") == [] and "1 draft" in digest.output
    assert digest.release(moved).build().holding("SECRET")


@pytest.mark.parametrize("later", [NEXT, FIRST | {"id": "other", "created_at": "2026-03-01"}])
def test_an_earlier_version_keeps_its_address_and_loses_its_words_once_a_later_is_edited(digest, later):
    (address,) = [name for name in digest.imports(FIRST).build().files() if "-v0-" in name]
    digest.imports(later | {"summary": f"It counts tapirs. {CUT}"})
    (file,) = digest.files_with("tapirs", "content")
    file.write_text(file.read_text().replace(CUT, ""))
    assert digest.build("--strict").holding("SECRET") == [] and digest.holding("It counts tapirs")
    (current,) = [name for name in digest.files() if "-v0-" in name and name != address]
    assert digest.page(address).css_first(f'main a[href$="{current.removeprefix("papers/")}"]')


@pytest.mark.parametrize("damage", ["<<<<<<< HEAD\n", '{"type": "original"}\n', "[]\n", '{"type": "ori'])
def test_a_damaged_ledger_stops_every_command(digest, damage):
    ledger = digest.imports(FIRST).content / "ledger.jsonl"
    ledger.write_text(ledger.read_text() + damage)
    digest.write("in.json", json.dumps(NEXT))
    for command in (["add", "in.json"], ["build", "--keep-going"]):
        assert "ledger.jsonl:2" in digest.refused(*command)
    assert len(digest.files_with("SECRET", "content")) == 1 and not digest.site.exists()


def test_a_lost_ledger_stops_add(digest):
    (digest.imports(FIRST).content / "ledger.jsonl").unlink()
    assert "ledger.jsonl" in digest.write("in.json", json.dumps(NEXT)).refused("add", "in.json")


def test_a_deleted_review_that_has_returned_as_a_draft_still_holds_its_kin(digest):
    (file,) = digest.imports([FIRST, plain(2)]).files_with("SECRET", "content")
    file.unlink()
    assert digest.imports(FIRST).imports(NEXT).release().build("--no-search").holding("SECRET") == []


def test_add_drafts_in_a_fresh_clone_has_nothing_to_do(digest):
    assert "No draft is waiting" in digest.imports(FIRST).release().output


TITLED = FIRST | {"paper": {"title": "Okapis"}}
IDENTIFIED = FIRST | {"paper": {"id": paper_id(1), "title": "Okapis"}}
QUESTION = note("q1", "Question", by="Reviewer_cD34", comment=CUT)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (TITLED, IDENTIFIED),
        (IDENTIFIED, TITLED),
        (FIVE, FIVE | {"model_set": {"reader": "model-b"}, "review_version": 2}),
        (FIRST | {"reviewer": None}, NEXT),
        ([QUESTION], [note("q1", "Question", by="Reviewer_cD34", comment=CUT, rating="3: reject", day=1)]),
    ],
    ids=["the paper gains an id", "it loses it", "another reader", "a reviewer is named", "a reply gains a rating"],
)
def test_a_review_is_known_by_its_id_and_a_paper_by_its_title(digest, first, second):
    cut(digest.imports(first)).imports(second).release()
    assert digest.files_with("SECRET", "content") == [] != digest.files_with("SECRET", "drafts")


FILTER = ["--jq", "{paper: {title}, summary}"]
NAMING_FILTER = ["--jq", '{paper: {title}, summary, reviewer: "model-b"}']


@pytest.mark.parametrize(("flags", "others"), [(FILTER, NAMING_FILTER), ([], NAMING_FILTER), (NAMING_FILTER, MODEL)])
def test_an_original_is_the_same_under_any_filter(digest, flags, others):
    cut(digest.imports(ANSWER, *flags).release()).imports(ANSWER, *others).release()
    assert digest.files_with("SECRET", "content") == []


def test_the_reviews_of_one_object_are_no_kin(digest):
    listed = {
        "title": "Okapis",
        "reviews": [{"reviewer": "a", "summary": CUT}, {"reviewer": "b", "summary": "Tapirs."}],
    }
    assert cut(digest.imports(listed), "drafts").release().files_with("Tapirs.", "content")


@pytest.mark.parametrize("flags", [MODEL, FILTER, NAMING_FILTER])
def test_saying_what_a_file_is_replaces_the_guess(digest, flags):
    digest.imports(ANSWER).imports(ANSWER, *flags)
    assert len(digest.files_with("SECRET", "content")) == 1 and digest.files_with("SECRET", "drafts") == []
    assert "already there" in digest.imports(ANSWER, *flags).output


@pytest.mark.parametrize("act", [lambda digest: cut(digest, "drafts"), lambda digest: digest.run("reject", "drafts")])
def test_but_it_is_held_if_the_guess_was_touched(digest, act):
    act(digest.imports(ANSWER))
    digest.imports(ANSWER, *MODEL).release()
    assert digest.files_with("SECRET", "content") == [] != digest.files_with("SECRET", "drafts")


def test_a_guess_that_was_released_is_no_longer_one(digest):
    assert "already there" in digest.imports(ANSWER).release().imports(ANSWER, *MODEL).output


def test_of_two_lines_with_one_name_the_stricter_counts(digest):
    ledger = digest.imports(FIRST, "--draft").content / "ledger.jsonl"
    waiting = ledger.read_text()
    digest.run("reject", "drafts")
    for merged in (waiting + ledger.read_text(), ledger.read_text() + waiting):
        ledger.write_text(merged)
        assert "you have rejected" in digest.imports(FIRST).output and not digest.files_with("SECRET", "drafts")


def two_versions(digest):
    """Gives the files of the earlier and the later one."""
    digest.imports([FIRST | {"finding": "A tapir."}, plain(2)]).imports(NEXT | {"finding": "A lemur."})
    return *digest.files_with("tapir", "content"), *digest.files_with("lemur", "content")


@pytest.mark.parametrize("how", ["deleted", "taken back", "taken back and rejected"])
def test_words_cut_from_a_later_version_do_not_return_with_an_earlier_one(digest, how):
    _, later = two_versions(digest)
    later.write_text(later.read_text().replace(CUT, "Someone wrote it."))
    assert digest.build().holding("SECRET") == []
    (digest.folder / "drafts").mkdir()
    shutil.move(later, digest.folder / "drafts")
    if how == "deleted":
        shutil.rmtree(digest.folder / "drafts")
    elif how == "taken back and rejected":
        assert digest.run("reject", f"drafts/{later.name}").exit_code == 0
    assert digest.build().holding("SECRET") == []
    assert ("a later version" in digest.output) == (how != "taken back")
    assert digest.imports(NEXT | {"finding": "A lemur."}).build().holding("SECRET") == []
    assert "It is no longer shown on this site." in digest.paper().text() and digest.holding("first appeared") == []


def test_a_later_version_counts_under_the_name_that_it_came_with(digest):
    (draft,) = cut(digest.imports([FIRST, plain(2)]).imports(NEXT, "--draft"), "drafts").files_with("Someone", "drafts")
    draft.write_text(draft.read_text().replace("model-a", "Model A"))
    digest.release().files_with("Someone", "content")[0].unlink()
    assert digest.build().holding("SECRET") == []


def test_the_editor_can_go_back_to_an_earlier_version_by_naming_it(digest):
    earlier, later = two_versions(digest)
    later.unlink()
    (digest.folder / "drafts").mkdir()
    shutil.move(earlier, digest.folder / "drafts")
    assert digest.release().build().holding("A tapir.") == []
    assert digest.release(f"drafts/{earlier.name}").build().holding("A tapir.")


def test_taking_back_a_version_that_was_not_edited_leaves_the_earlier_one_current(digest):
    _, later = two_versions(digest)
    (digest.folder / "drafts").mkdir()
    shutil.move(later, digest.folder / "drafts")
    assert "A tapir." in digest.build().paper().text()


def test_a_later_version_that_was_never_published_keeps_no_earlier_one_out(digest):
    digest.imports(FIRST).imports(NEXT, "--draft")
    shutil.rmtree(digest.folder / "drafts")
    assert digest.build().holding("It counts okapis.")


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_review_stays_kin_when_its_source_retitles_a_paper_that_has_no_id(digest, is_deleted):
    (file,) = cut(digest.imports([FIRST | {"paper": {"title": "Okapis"}}, plain(2)])).files_with("Someone", "content")
    if is_deleted:
        file.unlink()
    assert digest.imports(FIRST | {"paper": {"title": "Counting okapis"}}).build().holding("SECRET") == []
    other = plain(id="run", created_at="2026-03-03", paper={"title": "Tapirs"}, finding="A tapir.")
    assert digest.imports(other).build().holding("A tapir.")


@pytest.mark.parametrize("name", ["Model A", "model_a", "modela", "ｍodel–a."])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_reviewer_stays_kin_under_another_spelling_and_id(digest, name, is_deleted):
    (file,) = cut(digest.imports([FIRST, plain(2)])).files_with("Someone", "content")
    if is_deleted:
        file.unlink()
    respelled = plain(1, name, id="other", summary=CUT)
    others = [plain(1, "model-b", finding="A tapir."), plain(2, name, finding="A lemur.")]
    assert digest.imports([respelled, *others]).release().build().holding("SECRET") == []
    assert digest.holding("A tapir.") and digest.holding("A lemur.")
