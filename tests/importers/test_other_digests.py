"""`add ../other-digest` takes nothing that the other digest holds back."""

import json

import pytest

from forums import FORUM, comment, review, submission
from stored_records import add, stored
from support import SAMPLES, Digest, paper_id, plain, record


@pytest.fixture
def other(tmp_path):
    return Digest(tmp_path / "other").write("reviewdigest.toml", "")


def take(digest, *paths):
    result = digest.run("add", *paths)
    assert result.exit_code == 0, result.output
    return json.dumps(stored(digest))


def tag_of(other, name):
    (file,) = (file for file in other.content.glob("reviews/*.json") if f'"name": "{name}"' in file.read_text())
    return json.loads(file.read_bytes())["source"]["imported"]["tag"]


@pytest.mark.parametrize("named", ["../other", "../other/content", "../other/content/all.json", ".."])
def test_drafts_and_what_is_taken_down_stay_behind(digest, other, named):
    held = [plain(number, finding="An axolotl.") for number in range(2, 6)]
    other.write("content/all.json", json.dumps([plain(1), held[0], held[1], held[2] | {"draft": True}]))
    rulings = f'[papers."{paper_id(2)}"]\nhidden = true\n[papers."{paper_id(3)}"]\nwithdrawn = "Wrong."\n'
    other.write("drafts/a.json", json.dumps(held[3])).write("content/editorial.toml", rulings).build("--no-search")
    before = sorted(other.folder.rglob("*"))
    assert "axolotl" not in take(digest, named, "../other/drafts/a.json")
    assert [kept["paper"]["id"] for kept in stored(digest)] == [paper_id(1)]
    assert sorted(other.folder.rglob("*")) == before


@pytest.mark.parametrize("ruling", ["hidden = true", 'withdrawn = "Wrong."'])
def test_so_does_one_review_with_the_replies_to_it(digest, other, ruling):
    reviews = [review("rev1", by="Reviewer_a"), review("rev2", by="Reviewer_b", summary="An axolotl.")]
    replies = [
        comment("com1", "Thank you."),
        comment("com2", "No axolotl.", to="rev2"),
        comment("com3", "An axolotl!", to="com2"),
    ]
    add(other, [submission(), *reviews, *replies])
    tag = tag_of(other, "Reviewer_b")
    other.write("content/editorial.toml", f'[papers."openreview:{FORUM}".reviews.{tag}]\n{ruling}\n')
    taken = take(digest, "../other")
    assert "axolotl" not in taken and "Reviewer_a" in taken and "Thank you." in taken


def test_sections_that_are_switched_off_there_stay_behind(digest, other):
    off = ("falsifier", "weaknesses", "abstract", "replies", "skeptic", "at_a_glance")
    other.write("reviewdigest.toml", "[sections]\n" + "".join(f"{name} = false\n" for name in off))
    secret = "An axolotl."
    fields = {"falsifier": secret, "weaknesses": [secret], "replies": [{"text": secret}], "summary": "It counts."}
    roles = {"pith_extraction": {"falsifier": secret}, "skeptic_critique": {"rationale": secret, "headline": "Few."}}
    five_role = record(2, falsifier=secret, discovery_kind=secret, lead="It weighs.", **roles)
    other.add_lines([plain(1, paper={"id": paper_id(1), "abstract": secret}, **fields), five_role, *SAMPLES.values()])
    taken = take(digest, "../other")
    assert "axolotl" not in taken and all(text in taken for text in ("It counts.", "It weighs.", "Few."))
    digest.write("reviewdigest.toml", (other.folder / "reviewdigest.toml").read_bytes())
    rows = [one.build("--no-search").files()["data/each-review.csv"] for one in (digest, other)]
    assert rows[0] == rows[1]


def test_a_field_that_was_never_published_there_is_not_published_here(digest, other):
    other.add({"arxiv_id": paper_id(1), "verdict": "REJECT", "summary": "An axolotl."})
    take(digest, "../other")
    assert digest.build("--no-search").holding("axolotl") == []


def test_nothing_is_taken_if_its_decisions_cannot_be_read(digest, other):
    other.add(record()).write("content/editorial.toml", "[papers")
    assert "editorial.toml" in digest.refused("add", "../other") and stored(digest) == []


def test_a_download_that_only_lies_in_its_folder_can_be_named(digest, other):
    other.write("downloads/a.json", json.dumps(plain()))
    assert "What model-a found." in take(digest, "../other/downloads")


def test_a_forum_that_came_from_another_digest_is_known_in_its_export(digest, other):
    notes = [submission(), review(), comment()]
    before = take(digest, other.imports(notes).folder)
    assert "edited on OpenReview" not in digest.imports(notes).output and json.dumps(stored(digest)) == before


def test_its_correction_of_a_forums_review_arrives(digest, other):
    take(digest, other.imports([submission(), review(summary="An axolotl.")]).folder)
    (file,) = other.files_with("axolotl", "content")
    file.write_text(file.read_text().replace("axolotl", "okapi"))
    assert "axolotl" not in take(digest, other.folder) and digest.build("--no-search").holding("An okapi.")
    assert "already there" in digest.release(other.folder).output


def take_down(other, how):
    (file,) = other.files_with("An axolotl.", "content")
    if how == "deleted":
        file.unlink()
    elif how == "taken back":
        file.write_text(json.dumps(json.loads(file.read_text()) | {"draft": True}))
    else:
        kept = json.loads(file.read_text())
        tag = kept["source"]["imported"]["tag"]
        other.write("content/editorial.toml", f'[papers."{kept["paper"]["id"]}".reviews.{tag}]\n{how}\n')


AXOLOTL = plain(1, "model-b", finding="An axolotl.")
PLAIN = [plain(finding="A tapir."), AXOLOTL]
NOTES = [
    submission(),
    review("rev1", by="Reviewer_a", summary="A tapir."),
    review("rev2", by="Reviewer_b", summary="An axolotl."),
    comment(text="No axolotl!", to="rev2"),
]


@pytest.mark.parametrize("how", ["hidden = true", 'withdrawn = "Wrong."', "deleted", "taken back"])
@pytest.mark.parametrize("originals", [PLAIN, NOTES])
def test_its_later_takedown_reaches_the_copy(digest, other, originals, how):
    before = digest.release(other.imports(originals).folder).build("--no-search").files()
    take_down(other, how)
    assert "no longer publishes" in digest.release(other.folder).output
    assert digest.build("--no-search").holding("axolotl") == [] and digest.holding("A tapir.")
    assert {name for name in before if name.startswith("papers/")} <= digest.files().keys()
    assert digest.holding("first appeared") == []


def test_so_does_that_of_a_record_which_it_never_added(digest, other):
    digest.release(other.add_lines([plain(2), AXOLOTL]).folder)
    other.write("content/editorial.toml", f'[papers."{paper_id(1)}"]\nhidden = true\n')
    assert digest.release(other.folder).build("--no-search").holding("axolotl") == []


def test_its_takedown_leaves_a_review_that_did_not_come_from_there(digest, other):
    digest.imports(AXOLOTL).release(other.imports(PLAIN).folder)
    take_down(other, "hidden = true")
    assert digest.release(other.folder).build("--no-search").holding("axolotl")


def test_a_record_that_is_broken_there_is_not_taken_for_deleted(digest, other):
    digest.release(other.imports(PLAIN).folder)
    other.files_with("axolotl", "content")[0].write_text("{")
    digest.refused("add", other.folder)
    assert digest.build("--no-search").holding("axolotl")


def test_the_editor_may_publish_the_copy_all_the_same(digest, other):
    digest.release(other.imports(PLAIN).folder)
    take_down(other, "hidden = true")
    (file,) = digest.release(other.folder).files_with("axolotl", "content")
    digest.write(f"drafts/{file.name}", file.read_bytes())
    file.unlink()
    assert digest.release(f"drafts/{file.name}").release(other.folder).build("--no-search").holding("axolotl")


def test_a_copy_that_is_still_a_draft_is_held(digest, other):
    digest.release(other.imports(PLAIN).folder, "--draft")
    take_down(other, "hidden = true")
    assert digest.release(other.folder).release().build("--no-search").holding("axolotl") == []
    assert digest.holding("A tapir.")


def change_reply(other, words, new):
    """With no new text, the reply is taken out."""
    (file,) = other.files_with(words, "content")
    kept = json.loads(file.read_text())
    replies = [reply | {"text": new} if reply["text"] == words else reply for reply in kept["replies"]]
    file.write_text(json.dumps(kept | {"replies": [reply for reply in replies if reply["text"]]}))


REPLIES = [submission(), review(), comment("com1", "An axolotl."), comment("com2", "A tapir.")]


@pytest.mark.parametrize("new", ["An okapi.", ""])
def test_its_correction_of_a_reply_arrives(digest, other, new):
    digest.release(other.imports(REPLIES).folder)
    change_reply(other, "An axolotl.", new)
    once = take(digest, other.folder)
    assert digest.build("--no-search").holding("axolotl") == [] and digest.holding("A tapir.")
    assert bool(digest.holding("An okapi.")) == bool(new)
    assert take(digest, other.folder) == once
    assert digest.imports(REPLIES).build("--no-search").holding("axolotl") == []


def test_a_second_correction_takes_the_words_away_at_once(digest, other):
    digest.release(other.imports(REPLIES).folder)
    change_reply(other, "An axolotl.", "A gecko.")
    digest.release(other.folder)
    change_reply(other, "A gecko.", "An okapi.")
    assert digest.release(other.folder).build("--no-search").holding("gecko") == []
    assert digest.release(*digest.files_with("An okapi.", "drafts")).build("--no-search").holding("An okapi.")


def test_its_correction_does_not_bring_back_what_openreview_has_restricted(digest, other):
    digest.release(other.imports(REPLIES).folder)
    digest.imports([*REPLIES[:2], comment("com1", "An axolotl.") | {"readers": ["Chairs"]}])
    change_reply(other, "An axolotl.", "An okapi.")
    assert digest.release(other.folder).build("--drafts", "--no-search").holding("An okapi.") == []


def test_a_corrected_reply_leaves_when_openreview_restricts_it(digest, other):
    digest.release(other.imports(REPLIES).folder)
    change_reply(other, "An axolotl.", "An okapi.")
    assert digest.release(other.folder).build("--no-search").holding("An okapi.")
    digest.imports([*REPLIES[:2], comment("com1", "An axolotl.") | {"readers": ["Chairs"]}])
    assert digest.build("--no-search").holding("An okapi.") == []


def test_its_correction_does_not_replace_a_later_wording(digest, other):
    digest.release(other.imports(REPLIES).folder).imports([*REPLIES[:2], comment("com1", "A lemur.", day=3)])
    change_reply(other, "An axolotl.", "An okapi.")
    assert digest.release(other.folder).build("--no-search").holding("A lemur.")


def test_its_correction_leaves_the_editors_own_changes_to_other_replies(digest, other):
    (file,) = digest.release(other.imports(REPLIES).folder).files_with("A tapir.", "content")
    kept = json.loads(file.read_text().replace("A tapir.", "A lemur."))
    kept["replies"].append({"id": "mine", "to": "rev1", "from": "Authors", "text": "A gecko."})
    file.write_text(json.dumps(kept))
    change_reply(other, "An axolotl.", "An okapi.")
    assert digest.release(other.folder).build("--no-search").holding("axolotl") == []
    assert digest.holding("A lemur.") and digest.holding("A gecko.")


def correct(other, old, new):
    (file,) = other.files_with(old, "content")
    file.write_text(file.read_text().replace(old, new))
    return other


@pytest.mark.parametrize("originals", [PLAIN, NOTES[:3]])
def test_each_of_its_corrections_replaces_the_last(digest, other, originals):
    other.imports(originals)
    for old, new in [("axolotl", "gecko"), ("gecko", "lemur"), ("lemur", "walrus")]:
        digest.release(correct(other, old, new).folder).build("--no-search")
        assert digest.holding(old) == [] and digest.holding(new)


@pytest.mark.parametrize(("old", "new"), [("model-b", "Someone"), ("2026-02-02", "2026-01-01"), ("00001", "00002")])
def test_so_does_one_of_the_reviewer_the_date_or_the_paper(digest, other, old, new):
    digest.release(other.imports(AXOLOTL).folder)
    correct(correct(other, "axolotl", "okapi"), old, new)
    assert "axolotl" not in take(digest, other.folder)
    assert digest.build().files()["data/each-review.csv"] == other.build().files()["data/each-review.csv"]


def test_and_one_of_a_record_which_it_never_added(digest, other):
    digest.release(other.add_lines([AXOLOTL]).folder)
    assert "axolotl" not in take(digest, correct(other, "axolotl", "okapi").folder)


def test_but_not_a_copy_that_the_editor_has_edited(digest, other):
    digest.release(correct(other.imports(AXOLOTL), "axolotl", "okapi").folder)
    correct(digest, "okapi", "lemur").release(correct(other, "okapi", "gecko").folder).build("--no-search")
    assert digest.holding("gecko") == [] and digest.holding("lemur")


def test_a_review_that_began_there_as_a_copy_of_another_is_no_correction(digest, other):
    (file,) = other.imports(AXOLOTL).files_with("axolotl", "content")
    digest.release(other.folder)
    other.write("content/reviews/z.json", file.read_text().replace("axolotl", "okapi").replace("model-b", "model-c"))
    assert digest.release(other.folder).build("--no-search").holding("axolotl") and digest.holding("okapi")


def test_a_broken_record_there_does_not_keep_a_hidden_review_up(digest, other):
    digest.release(other.imports(PLAIN).folder)
    take_down(other, "hidden = true")
    digest.refused("add", other.write("content/z.json", "{").folder)
    assert digest.build("--no-search").holding("axolotl") == []


def test_a_third_digests_draft_is_no_takedown(digest, other, tmp_path):
    third = Digest(tmp_path / "third").write("reviewdigest.toml", "").imports(plain(2)).imports(AXOLOTL, "--draft")
    assert digest.release(other.imports(PLAIN).folder).release(third.folder).build("--no-search").holding("axolotl")


def test_a_lifted_takedown_is_reported_and_the_next_one_is_followed(digest, other):
    digest.release(other.imports(PLAIN).folder)
    take_down(other, "hidden = true")
    digest.release(other.folder)
    assert "publishes this again" in digest.release(other.write("content/editorial.toml", "").folder).output
    (file,) = digest.files_with("axolotl", "content")
    digest.write(f"drafts/{file.name}", file.read_bytes())
    file.unlink()
    digest.release(f"drafts/{file.name}")
    take_down(other, "hidden = true")
    assert digest.release(other.folder).build("--no-search").holding("axolotl") == []


def test_replies_leave_with_the_record_that_held_them_there(digest, other):
    digest.release(other.imports(REPLIES).folder)
    other.files_with("axolotl", "content")[0].unlink()
    assert digest.release(other.folder).build("--no-search").holding("axolotl") == []


@pytest.mark.parametrize("detail", ["title", "authors", "abstract"])
@pytest.mark.parametrize("is_taken_out", [False, True])
def test_its_correction_of_a_papers_details_arrives(digest, other, detail, is_taken_out):
    def written(words):
        return [words] if detail == "authors" else words

    notes = [submission(**{detail: written("An axolotl")}), review(), comment(text="A tapir.")]
    assert digest.release(other.imports(notes).folder).build("--no-search").holding("axolotl")
    (file,) = other.files_with("axolotl", "content")
    kept = json.loads(file.read_text())
    kept["paper"][detail] = None if is_taken_out else written("A gecko")
    file.write_text(json.dumps(kept))
    once = take(digest, other.folder)
    assert digest.build("--no-search").holding("axolotl") == [] and digest.holding("A tapir.")
    assert digest.files()["data/reviews.csv"] == other.build("--no-search").files()["data/reviews.csv"]
    assert take(digest, other.folder) == once
    assert digest.imports(notes).release().build("--no-search").holding("axolotl") == []
