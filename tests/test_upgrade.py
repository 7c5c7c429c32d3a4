"""Digests as earlier releases stored them. `stored/` has what each wrote for `ORIGINALS`, and its addresses."""

import json
import shutil

import pytest

import reviewdigest
from forums import comment, review, submission
from support import ROOT, paper_id, plain, record

TEXT = "A pangolin wrote it."
ORIGINALS = {
    "plain": plain(1, id="run", summary=TEXT),
    "five-role": record(2, id="695b90fe", lead=TEXT, model_set={"reader": "model-a"}, own="A field of its own."),
    "loose": {"arxiv_id": paper_id(3), "model": "model-a", "date": "2026-02-02", "summary": TEXT, "cons": ["Few."]},
    "forum": [submission(), review(summary=TEXT), comment()],
}
LATER = {
    "plain": ORIGINALS["plain"] | {"review_version": 2},
    "five-role": ORIGINALS["five-role"] | {"review_version": 2},
    "loose": ORIGINALS["loose"] | {"date": "2026-03-03", "cons": ["Very few."]},
    "forum": [submission(), review(summary=TEXT, rating="8: accept", day=1), comment()],
}
each_release = pytest.mark.parametrize("release", ["1c0d32d", "5720f74"])
each_format = pytest.mark.parametrize("name", ORIGINALS)


def stored_by(release, name, digest):
    shutil.copytree(ROOT / "tests/stored" / release / name, digest.content / "reviews")
    return digest


def addresses(digest):
    return sorted(review.path for review in reviewdigest.read(digest.folder))


def correct(digest, old, new):
    for file in digest.files_with(old, "content/reviews"):
        file.write_text(file.read_text().replace(old, new))


@each_release
@each_format
def test_it_keeps_its_addresses_and_files_and_knows_its_originals(digest, release, name):
    expected = json.loads((ROOT / "tests/stored" / release / "addresses.json").read_text())[name]
    assert addresses(stored_by(release, name, digest)) == expected
    before = {file: file.read_bytes() for file in digest.content.rglob("*.json")}
    for _ in range(2):
        digest.imports(ORIGINALS[name])
        assert {file: file.read_bytes() for file in digest.folder.glob("*/**/*.json")} == before
    assert addresses(digest) == expected and (digest.content / "ledger.jsonl").exists()


@each_release
@each_format
@pytest.mark.parametrize(("old", "new"), [("pangolin", "person"), ("model-a", "model-z"), ("2026-02", "2025-02")])
def test_what_was_corrected_before_the_upgrade_is_touched(digest, release, name, old, new):
    correct(stored_by(release, name, digest), "pangolin", "person")
    correct(digest, old, new)
    before = addresses(digest)
    digest.imports(ORIGINALS[name]).imports(LATER[name]).release()
    assert digest.files_with("pangolin", "content") == [] and digest.files_with("pangolin", "drafts")
    assert addresses(digest) == before


@each_format
def test_what_the_last_release_stored_and_nobody_corrected_is_not(digest, name):
    stored_by("5720f74", name, digest).imports(LATER[name]).release()
    assert digest.files_with("pangolin", "drafts") == []
    assert len([one for one in digest.build("--no-search").files() if "-v0-" in one]) == 2


@each_release
@each_format
def test_a_record_that_is_deleted_after_the_first_add_stays_out(digest, release, name):
    stored_by(release, name, digest).imports(plain(9))
    for file in digest.files_with("pangolin", "content"):
        file.unlink()
    digest.imports(ORIGINALS[name]).imports(LATER[name]).release()
    assert digest.files_with("pangolin", "content") == []


@each_release
def test_a_forums_review_that_was_deleted_before_the_upgrade_stays_out(digest, release):
    for file in stored_by(release, "forum", digest).files_with("pangolin", "content"):
        file.unlink()
    digest.imports(ORIGINALS["forum"]).release()
    assert digest.files_with("pangolin", "content") == []


@each_release
@pytest.mark.parametrize("name", ["plain", "five-role", "loose"])
def test_a_paper_that_was_corrected_before_the_upgrade_holds_its_kin(digest, release, name):
    correct(stored_by(release, name, digest), "pangolin", "person")
    correct(digest, "2402.0000", "2402.1000")
    assert digest.imports(LATER[name]).release().files_with("pangolin", "content") == []


@each_release
def test_a_wording_that_openreview_had_replaced_before_the_upgrade_never_returns(digest, release):
    (file,) = stored_by(release, "forum", digest).files_with("pangolin", "content")
    edited = json.loads(file.read_text()) | {"summary": "A tapir.", "review_version": 2}
    edited["source"]["imported"]["edited"] += 1
    digest.write("content/reviews/later.json", json.dumps(edited)).imports(plain(9))
    (digest.content / "reviews/later.json").unlink()
    assert digest.build("--no-search").holding("pangolin") == []
