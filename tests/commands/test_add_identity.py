"""What `add` writes into a record, so that it knows the original again and no address moves."""

import json

import pytest

import reviewdigest
from reviewdigest.identifiers import former_paper_id, parse_paper_id
from reviewdigest.records.bookkeeping.imported import without_bookkeeping
from stored_records import add
from support import Digest, paper_id, plain, record

TEXT = "A pangolin wrote it."
ORIGINALS = {
    "plain": plain(summary=TEXT),
    "five-role": record(lead=TEXT, model_set={"reader": "model-a"}, created_at="2026-02-02", source="a crawler"),
    "loose": {"arxiv_id": paper_id(1), "model": "model-a", "date": "2026-02-02", "summary": TEXT, "cons": ["Few."]},
}
each_format = pytest.mark.parametrize("original", ORIGINALS.values(), ids=ORIGINALS)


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
    assert "1 was already there" in add(digest, original)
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
def test_a_deleted_record_comes_back_held_and_is_released_at_its_address(digest, original):
    add(digest, original)
    before = shown(digest)
    files(digest)[0].unlink()
    assert "was deleted" in add(digest, original)
    assert digest.release().files_with(TEXT, "content") == []
    assert shown(digest.release(*files(digest, "drafts"))) == before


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
    (copy,) = [path for path, (_, finding) in shown(digest).items() if finding == "New."]
    assert copy not in before and before.keys() <= digest.build("--no-search").files().keys()


def test_a_new_version_keeps_its_address_when_the_old_is_deleted(digest):
    add(digest, plain(id="run"))
    (first,) = files(digest)
    digest.write("content/copy.json", json.dumps(json.loads(first.read_text()) | {"review_version": 2}))
    before = shown(digest)
    first.unlink()
    assert shown(digest) == before


@pytest.mark.parametrize("make", [plain, record])
@pytest.mark.parametrize("first_by_add", [True, False])
def test_an_older_review_with_the_same_id_takes_no_address(digest, make, first_by_add):
    newer, older = make(id="695b90fe"), make(id="695b90fe", created_at="2020-01-01")
    add(digest, newer) if first_by_add else digest.add_lines([newer])
    (before,) = shown(digest)
    digest.add_lines([older]) if first_by_add else add(digest, older)
    assert [item.is_current for item in reviewdigest.read(digest.folder) if item.path == before] == [True]


@each_format
def test_a_record_of_an_earlier_release_is_known_and_holds_its_original_once_it_is_corrected(digest, original):
    add(digest, original)
    (file,) = files(digest)
    file.write_text(json.dumps(without_bookkeeping(json.loads(file.read_text()))))
    (digest.content / "ledger.jsonl").unlink()
    assert "Added 0" in add(digest, original)
    correct(digest, '"model-a"', '"model-z"')
    correct(digest, "pangolin", "person")
    assert "Held until" in add(digest, original)
    assert digest.release().files_with("pangolin", "content") == []


def test_a_different_original_is_no_correction(digest):
    add(digest, plain(summary=TEXT))
    digest.write("in.json", json.dumps(plain(summary=TEXT, verdict="accept")))
    assert "neither is newer" in digest.refused("add", "in.json")


def test_a_supplied_date_is_no_part_of_the_original(digest):
    add(digest, plain(created_at=None), "--date", "2026-01-01")
    assert "Added 0" in add(digest, plain(created_at=None), "--date", "2026-01-02")


def test_a_list_that_has_grown_adds_an_equal(digest):
    reviews = [{"summary": f"Text {number}.", "finding": f"Number {number}."} for number in range(3)]
    add(digest, {"title": "Okapis", "reviews": reviews[:2]})
    before = shown(digest)
    assert "Added 1 review" in add(digest, {"title": "Okapis", "reviews": reviews})
    assert shown(digest).items() > before.items() and ("Reviewer 3", "Number 2.") in shown(digest).values()
    digest.write("in.json", json.dumps({"title": "Okapis", "reviews": [{"summary": "Mended, or new?"}, *reviews]}))
    assert "neither is newer" in digest.refused("add", "in.json")


def test_two_reviews_in_one_list_may_say_the_same(digest):
    for added in (2, 0):
        assert f"Added {added} reviews" in add(digest, {"title": "Okapis", "reviews": [{"summary": "It counts."}] * 2})


def test_another_digests_review_keeps_its_address_and_knows_its_original(digest, tmp_path):
    other = Digest(tmp_path / "other")
    add(other, ORIGINALS["plain"])
    correct(other, '"model-a"', '"model-z"')
    digest.run("add", other.content / "reviews")
    assert "Added 0" in add(digest, ORIGINALS["plain"])
    assert shown(digest) == shown(other)


def test_the_latest_of_a_papers_records_counts_unless_one_was_corrected(digest):
    def paper(**details):
        return {"format": "reviewdigest/1", "role": "paper", "paper": {"id": "10.1101/okapi"} | details}

    def decision():
        return json.loads(digest.build("--no-search").files()["data/reviews.jsonl"])["decision"]

    first = paper(title="A tpyo", decision="Accept")
    digest.imports([first, plain(paper={"id": "doi:10.1101/OKAPI"})]).imports(paper(decision="Reject")).imports(first)
    assert decision() == "Reject"
    correct(digest, "tpyo", "typo")
    assert "you have edited" in add(digest, paper(title="A tpyo", decision="Withdrawn"))
    assert decision() == "Reject" and digest.holding("tpyo") == []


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


def test_a_paper_is_the_same_however_the_flag_spells_it(digest):
    add(digest, {"summary": TEXT}, "--paper", paper_id(1), "--date", "2026-01-01")
    assert "Added 0" in add(digest, {"summary": TEXT}, "--paper", f"arXiv:{paper_id(1)}", "--date", "2026-01-02")


def test_the_unnamed_reviewers_of_two_lists_are_all_equals(digest):
    for day in (1, 2):
        reviews = [{"summary": f"Text {day}.{number}.", "date": f"2026-01-0{day}"} for number in range(2)]
        add(digest, {"title": "Okapis", "reviews": reviews})
    assert [item.is_current for item in reviewdigest.read(digest.folder)] == [True] * 4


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
    assert "you have taken back" in add(digest, later)
    assert shown(digest.imports(later).release()) == {}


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
    assert f"you may have edited content/reviews/{paper_id(1)}.json" in add(digest, original)
    assert shown(digest.imports(original).release()) == before and len(files(digest, "drafts")) == 1


@pytest.mark.parametrize("first", [plain(id="run", summary=TEXT), record(id="run", lead=TEXT)])
def test_an_original_that_was_mended_replaces_its_untouched_copy_at_the_same_address(digest, first):
    before = shown(digest.imports(first))
    assert "Replaced 1 review" in add(digest, json.loads(json.dumps(first).replace("pangolin", "person")))
    assert shown(digest.imports(first)) == before
    assert ["A person" in file.read_text() for file in files(digest)] == [True]


def test_another_layout_is_no_edit(digest):
    (file,) = files(digest.imports(plain(id="run")))
    file.write_text(json.dumps(json.loads(file.read_text()), sort_keys=True, indent=8), "utf-16", newline="\r\n")
    assert len(shown(digest.imports(plain(id="run", review_version=2)))) == 2


def test_reject_takes_a_tag_and_only_a_drafts(digest):
    digest.imports(record(1, id="11111111")).imports(record(2, id="22222222"), "--draft")
    assert "no draft" in digest.refused("reject", "22222222", "11111111") and files(digest, "drafts")
    assert "Rejected 1 draft" in digest.run("reject", "22222222").output
    assert len(files(digest)) == 1 and files(digest, "drafts") == []
