"""What `add` writes into a record, so that it knows the original again and no address moves."""

import json
import re
from contextlib import chdir

import pytest

import reviewdigest
from reviewdigest.engine.progress import Progress
from reviewdigest.hashes import hash_of_json
from reviewdigest.identifiers import PaperId, former_paper_id, parse_paper_id
from reviewdigest.importing.storing.store import Store
from reviewdigest.library import history
from reviewdigest.records.imported import without_bookkeeping
from support import Digest, paper_id, plain, record

TEXT = "A pangolin wrote it."
ORIGINALS = {
    "plain": plain(summary=TEXT),
    "five-role": record(lead=TEXT, model_set={"reader": "model-a"}, created_at="2026-02-02", source="a crawler"),
    "loose": {"arxiv_id": paper_id(1), "model": "model-a", "date": "2026-02-02", "summary": TEXT, "cons": ["Few."]},
}
each_format = pytest.mark.parametrize("original", ORIGINALS.values(), ids=ORIGINALS)


def add(digest, value, *flags):
    result = digest.write("in.json", json.dumps(value)).run("add", "in.json", *flags)
    assert result.exit_code == 0, result.output
    return result.output


def files(digest, folder="content"):
    return sorted((digest.folder / folder).rglob("*.json"))


def correct(digest, old, new):
    (file,) = [file for file in files(digest) if old in file.read_text()]
    file.write_text(file.read_text().replace(old, new))


def shown(digest):
    return {item.path: (item.reviewer, item.finding) for item in reviewdigest.read(digest.folder)}


@each_format
@pytest.mark.parametrize(("old", "new"), [("2026-02-02", "2025-12-01"), ("model-a", "model-z"), ("00001", "00002")])
def test_the_original_is_known_whatever_was_corrected(digest, original, old, new):
    add(digest, original)
    (before,) = reviewdigest.read(digest.folder)
    correct(digest, "pangolin", "person")
    correct(digest, old, new)
    assert "left alone" in add(digest, original)
    assert [item.tag for item in reviewdigest.read(digest.folder)] == [before.tag]
    assert [problem for problem in digest.problems() if "imported" in problem["field"]] == []


@each_format
@pytest.mark.parametrize("how", ["moved", "marked"])
def test_a_review_that_was_made_a_draft_stays_one(digest, original, how):
    add(digest, original)
    (file,) = files(digest)
    if how == "moved":
        file.rename(digest.write("drafts/.gitignore", "*").folder / "drafts" / file.name)
    else:
        file.write_text(json.dumps(json.loads(file.read_text()) | {"draft": True}))
    add(digest, original)
    add(digest, original | {"cost": 2})
    assert shown(digest) == {}


@each_format
def test_a_deleted_record_comes_back_at_its_address(digest, original):
    add(digest, original)
    before = shown(digest)
    files(digest)[0].unlink()
    add(digest, original)
    assert shown(digest) == before


@each_format
def test_a_record_with_a_slip_in_it_is_not_added_again(digest, original):
    add(digest, original)
    correct(digest, f'"{TEXT}"', "[removed]")
    assert "now has errors" in digest.refused("add", "in.json")
    assert len(files(digest)) == 1


def test_no_hash_depends_on_a_private_field(digest, tmp_path):
    other = Digest(tmp_path / "other")
    add(digest, record(desk_editor={"serious_thinker": "yes"}))
    add(other, record(desk_editor={"serious_thinker": "no"}))
    assert files(digest)[0].read_text() == files(other)[0].read_text()


@pytest.mark.parametrize(
    "change",
    [{"review_version": 2}, {"created_at": "2026-03-01"}, {"created_at": "2020-03-01"}, {"reviewer": "model-b"}],
)
def test_a_copy_gets_a_tag_of_its_own(digest, change):
    add(digest, plain(id="run"))
    before = shown(digest)
    digest.write(
        "content/copy.json", json.dumps(json.loads(files(digest)[0].read_text()) | change | {"finding": "New."})
    )
    assert len(shown(digest)) == 2 and shown(digest).items() > before.items()


def test_a_new_version_keeps_its_address_when_the_old_is_deleted(digest):
    add(digest, plain(id="run"))
    (first,) = files(digest)
    digest.write("content/copy.json", json.dumps(json.loads(first.read_text()) | {"review_version": 2}))
    before = shown(digest)
    first.unlink()
    assert shown(digest).items() < before.items()


@pytest.mark.parametrize("make", [plain, record])
@pytest.mark.parametrize("first_by_add", [True, False])
def test_an_older_review_with_the_same_id_takes_no_address(digest, make, first_by_add):
    newer, older = make(id="695b90fe"), make(id="695b90fe", created_at="2020-01-01")
    add(digest, newer) if first_by_add else digest.add_lines([newer])
    (before,) = shown(digest)
    digest.add_lines([older]) if first_by_add else add(digest, older)
    assert [item.is_current for item in reviewdigest.read(digest.folder) if item.path == before] == [True]


def test_a_corrected_name_is_still_the_same_review(digest):
    add(digest, [plain(id="run"), plain(1, "model-b", id="run")])
    correct(digest, '"model-a"', '"model-z"')
    digest.add_lines([plain(id="run", review_version=2)])
    with chdir(digest.folder):
        heads = {
            item.head.reviewer.name: item.head for item in Store(Progress()).of_paper(PaperId("arxiv", paper_id(1)))
        }
    assert history.same_review(heads["model-z"], heads["model-a"])
    assert not history.same_review(heads["model-z"], heads["model-b"])


@each_format
def test_a_record_of_an_earlier_release_is_known_and_then_keeps_its_address(digest, original):
    add(digest, original)
    (file,) = files(digest)
    file.write_text(json.dumps(without_bookkeeping(json.loads(file.read_text()))))
    before = shown(digest).keys()
    assert "Added 0" in add(digest, original)
    correct(digest, '"model-a"', '"model-z"')
    correct(digest, "pangolin", "person")
    assert "Added 0" in add(digest, original)
    assert shown(digest).keys() == before


def test_a_corrected_record_of_an_earlier_release_is_known_by_its_texts(digest):
    digest.write("content/reviews/a.json", json.dumps(plain(summary="A person wrote it.")))
    assert "left alone" in add(digest, plain(summary=TEXT))
    assert len(files(digest)) == 1


def test_a_different_original_is_no_correction(digest):
    add(digest, plain(summary=TEXT))
    digest.write("in.json", json.dumps(plain(summary=TEXT, verdict="accept")))
    assert "neither is newer" in digest.refused("add", "in.json")


def test_a_supplied_date_is_no_part_of_the_original(digest):
    add(digest, plain(created_at=None), "--date", "2026-01-01")
    assert "Added 0" in add(digest, plain(created_at=None), "--date", "2026-01-02")


def test_a_list_that_has_grown_adds_an_equal(digest):
    reviews = [{"summary": f"Text {number}.", "finding": f"Number {number}."} for number in range(3)]
    add(digest, {"title": "Okapis", "reviews": reviews[1:]})
    before = shown(digest)
    assert "Added 1 review" in add(digest, {"title": "Okapis", "reviews": reviews})
    assert shown(digest).items() > before.items() and ("Reviewer 3", "Number 0.") in shown(digest).values()


def test_two_reviews_in_one_list_may_say_the_same(digest):
    for added in (2, 0):
        assert f"Added {added} reviews" in add(digest, {"title": "Okapis", "reviews": [{"summary": "It counts."}] * 2})


def test_a_draft_can_be_released_by_moving_it(digest):
    add(digest, plain(1, "model-b"), "--draft")
    add(digest, plain())
    (draft,) = files(digest, "drafts")
    draft.rename(digest.content / "reviews" / draft.name)
    assert len(shown(digest)) == 2


def test_another_digests_review_keeps_its_address_and_knows_its_original(digest, tmp_path):
    other = Digest(tmp_path / "other")
    add(other, ORIGINALS["plain"])
    correct(other, '"model-a"', '"model-z"')
    digest.run("add", other.content / "reviews")
    assert "Added 0" in add(digest, ORIGINALS["plain"])
    assert shown(digest) == shown(other)


def test_a_papers_record_is_merged_and_keeps_corrections(digest):
    def paper(**details):
        return {"format": "reviewdigest/1", "role": "paper", "paper": {"id": "10.1101/okapi"} | details}

    first = paper(title="A tpyo", decision="Accept")
    add(digest, [first, plain(paper={"id": "doi:10.1101/OKAPI"})])
    correct(digest, "tpyo", "typo")
    assert "left alone: paper.title" in add(digest, paper(title="A tpyo", decision="Withdrawn"))
    add(digest, first)
    (stored,) = [json.loads(file.read_text()) for file in files(digest) if "-paper" in file.name]
    assert stored["paper"] == {"id": "10.1101/okapi", "title": "A typo", "decision": "Withdrawn"}


@pytest.mark.parametrize(
    ("spelling", "paper", "former"),
    [
        ("doi: 10.48550/arXiv.2401.00001", "2401.00001", "doi:10.48550/arxiv.2401.00001"),
        ("https://www.doi.org/10.48550%2FarXiv.2401.00001", "2401.00001", "doi:10.48550/arxiv.2401.00001"),
        ("DOI 10.48550/ARXIV.hep-th/9901001.", "hep-th/9901001", "doi:10.48550/arxiv.hep-th/9901001."),
        ("https://doi.org/10.48550/arXiv.2401.00001", "2401.00001", None),
        ("https://doi.org/10.1101/Okapi/?via=mail#top", "doi:10.1101/okapi", "doi:10.1101/okapi/?via=mail#top"),
        ("10.1002/(SICI)1097-4571;2-#", "doi:10.1002/(sici)1097-4571;2-#", None),
        ("https://doi.org/10.1002/(SICI)1097-4571;2-%23", "doi:10.1002/(sici)1097-4571;2-#", None),
    ],
)
def test_an_id_is_the_same_paper_however_it_is_spelled(spelling, paper, former):
    assert str(parse_paper_id(spelling)[0]) == paper
    assert str(former_paper_id(spelling)) == str(former)


@pytest.mark.parametrize("waits", [False, True])
@pytest.mark.parametrize("first", [plain(id="run", summary=TEXT), record(id="run", desk_editor={"letter": TEXT})])
def test_a_version_that_repeats_a_text_gets_its_correction(digest, first, waits):
    add(digest, first)
    correct(digest, "pangolin", "person")
    add(digest, first | {"review_version": 2, "verdict": "accept"}, *["--draft"] * waits)
    if waits:
        correct(digest, "A person wrote it.", "A [removed] wrote it.")
        digest.run("add", "drafts")
    texts = [re.search("A (.*) wrote it", file.read_text())[1] for file in files(digest)]
    assert texts == ["[removed]" if waits else "person"] * 2


def test_another_reviewers_text_gets_no_correction(digest):
    add(digest, plain(id="run", summary=TEXT))
    correct(digest, "pangolin", "person")
    add(digest, plain(1, "model-b", id="run", summary=TEXT))
    assert sum(TEXT in file.read_text() for file in files(digest)) == 1


def test_a_paper_is_the_same_however_the_flag_spells_it(digest):
    add(digest, {"summary": TEXT}, "--paper", paper_id(1), "--date", "2026-01-01")
    assert "Added 0" in add(digest, {"summary": TEXT}, "--paper", f"arXiv:{paper_id(1)}", "--date", "2026-01-02")


@pytest.mark.parametrize("folder", ["content/reviews", "drafts"])
def test_what_an_earlier_release_took_for_one_review_adds_nothing(digest, folder):
    whole = {"title": "Okapis", "review": [{"summary": "Too few."}, {"summary": "Enough."}], "decision": "Reject"}
    stored = plain(paper={"title": "Okapis"}, source={"imported": {"original": hash_of_json(whole)}})
    digest.write(f"{folder}/a.json", json.dumps(stored))
    for _ in range(2):
        assert "Added 0" in add(digest, whole)
    assert len(shown(digest)) == 1


def test_the_unnamed_reviewers_of_two_lists_are_all_equals(digest):
    for day in (1, 2):
        reviews = [{"summary": f"Text {day}.{number}.", "date": f"2026-01-0{day}"} for number in range(2)]
        add(digest, {"title": "Okapis", "reviews": reviews})
    assert [item.is_current for item in reviewdigest.read(digest.folder)] == [True] * 4


@pytest.mark.parametrize("is_named_by_folder", [False, True])
def test_what_an_earlier_release_took_for_the_ai_scientists_adds_nothing(digest, is_named_by_folder):
    answer = {"Soundness": {"score": 3, "justification": TEXT}, "Overall": {"score": 4, "justification": "Weak."}}
    known_by = hash_of_json([answer, digest.folder.name if is_named_by_folder else "in"])
    stored = plain(name="AI Scientist", source={"imported": {"original": known_by}})
    digest.write("content/reviews/a.json", json.dumps(stored))
    assert "Added 0" in add(digest, answer, "--paper", paper_id(1))


@pytest.mark.parametrize("waits", [False, True])
def test_a_version_that_changes_a_corrected_field_is_warned_of(digest, waits):
    first = plain(id="x", weaknesses=[TEXT], summary="It is short.")
    second = first | {"review_version": 2, "weaknesses": [TEXT, "One more."], "summary": "It is long."}
    add(digest, first)
    if waits:
        add(digest, second, "--draft")
    (file,) = digest.content.rglob("*.json")
    file.write_text(file.read_text("utf-8").replace("pangolin", "person"), "utf-8")
    said = digest.run("add", "drafts").output if waits else add(digest, second)
    assert "this version changes weaknesses, which you had corrected" in said
    assert "you had corrected" not in add(digest, second | {"review_version": 3, "weaknesses": ["None left."]})


@pytest.mark.parametrize("how", ["moved", "marked"])
@pytest.mark.parametrize("first", [plain(), plain(id="run"), record(id="run")])
def test_a_later_version_of_a_review_that_was_taken_back_waits_with_it(digest, first, how):
    add(digest, first)
    (file,) = files(digest)
    if how == "moved":
        file.rename(digest.write("drafts/.gitignore", "*").folder / "drafts" / file.name)
    else:
        file.write_text(json.dumps(json.loads(file.read_text()) | {"draft": True}))
    later = first | {"review_version": 2}
    assert "so this one is a draft too" in add(digest, later)
    add(digest, later)
    assert shown(digest) == {}
    digest.run("add", "drafts")
    assert len(shown(digest)) == (2 if how == "moved" else 1)


@pytest.mark.parametrize("waits", [False, True])
@pytest.mark.parametrize(("old", "new"), [('"run"', '"run-1"'), (paper_id(1), paper_id(2))])
@pytest.mark.parametrize("first", [plain(id="run", summary=TEXT), record(id="run", lead=TEXT)])
def test_a_later_version_follows_a_corrected_id_or_paper(digest, first, old, new, waits):
    add(digest, first)
    later = first | {"review_version": 2}
    if waits:
        add(digest, later, "--draft")
    correct(digest, old, new)
    correct(digest, "pangolin", "person")
    (item,) = reviewdigest.read(digest.folder)
    digest.write("content/editorial.toml", f'[papers."{item.paper_id}".reviews.{item.tag}]\nhidden = true')
    add(digest, later)
    assert shown(digest) == {}
    assert [(new in file.read_text(), "A person" in file.read_text()) for file in files(digest)] == [(True, True)] * 2


def test_a_review_with_no_id_follows_none_to_another_paper(digest):
    add(digest, plain())
    correct(digest, paper_id(1), paper_id(2))
    add(digest, plain(created_at="2026-03-01", finding="This one is about the first paper."))
    assert sorted(item.paper_id for item in reviewdigest.read(digest.folder)) == [paper_id(1), paper_id(2)]


def test_a_version_that_was_given_a_new_id_draws_no_other_after_it(digest):
    for version in (1, 2):
        add(digest, plain(id="run", review_version=version, finding=f"Number {version}."))
    (second,) = [file for file in files(digest) if "Number 2." in file.read_text()]
    second.write_text(second.read_text().replace('"run"', '"fresh"'))
    add(digest, plain(id="run", review_version=3))
    assert sorted(json.loads(file.read_text())["id"] for file in files(digest)) == ["fresh", "run", "run"]


def test_another_answer_that_repeats_a_text_gets_its_correction(digest):
    first = ORIGINALS["loose"]
    add(digest, first)
    correct(digest, "pangolin", "person")
    assert "has your corrections" in add(digest, first | {"date": "2026-03-01", "cons": ["Very few."]})
    assert ["A person" in file.read_text() for file in files(digest)] == [True, True]
    assert "corrected" not in add(digest, first | {"date": "2026-04-01", "summary": "It is all new."})


@pytest.mark.parametrize(("old", "new"), [("2026-02-02", "2025-12-01"), ("model-a", "model-z"), ("00001", "00002")])
@pytest.mark.parametrize(
    "original",
    [
        plain(summary=TEXT, finding="It counts okapis."),
        record(id="run", lead=TEXT, falsifier="Count again.", model_set={"reader": "model-a"}),
    ],
)
def test_what_may_be_the_original_of_an_earlier_releases_record_waits(digest, original, old, new):
    digest.write(f"content/reviews/{paper_id(1)}.json", json.dumps(original))
    correct(digest, "pangolin", "person")
    correct(digest, old, new)
    before = shown(digest)
    assert f"may be the original of content/reviews/{paper_id(1)}.json" in add(digest, original)
    add(digest, original)
    assert shown(digest) == before and len(files(digest, "drafts")) == 1


@pytest.mark.parametrize("change", [{"review_version": 2}, {"id": "other", "created_at": "2026-03-01"}])
def test_an_earlier_releases_record_keeps_no_other_review_waiting(digest, change):
    first = plain(summary=TEXT)
    digest.write(f"content/reviews/{paper_id(1)}.json", json.dumps(first))
    assert "Added 1" in add(digest, first | change)


@pytest.mark.parametrize("is_held_back", [False, True])
def test_an_answer_that_was_touched_up_is_not_published_unawares(digest, is_held_back):
    first = ORIGINALS["loose"]
    add(digest, first)
    (file,) = files(digest)
    if is_held_back:
        file.write_text(json.dumps(json.loads(file.read_text()) | {"draft": True}))
    said = add(digest, first | {"date": "2026-03-01"})
    assert ("is held back" if is_held_back else "hiding or withdrawing that one does not cover it") in said
    assert len(shown(digest)) == (0 if is_held_back else 2)
    assert file.name not in add(digest, first | {"date": "2026-04-01", "summary": "It is all new."})
