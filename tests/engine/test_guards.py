import json
import pickle
import shutil
import sqlite3
import zlib
from contextlib import closing

import pytest

from reviewdigest.engine import moving
from reviewdigest.project.folder import ProjectReader
from support import Digest, paper_id, record

HIDE = f'[papers."{paper_id(2)}"]\nhidden = true\n'


def change_after_reading(monkeypatch, change):
    read = ProjectReader.read

    def read_then_change(*arguments):
        project = read(*arguments)
        change()
        return project

    monkeypatch.setattr(ProjectReader, "read", read_then_change)


@pytest.mark.parametrize(
    ("name", "kept", "passing"),
    [
        ("content/editorial.toml", HIDE, ""),
        ("static/custom.css", "a {}", "quokka"),
        ("templates/404.html", "Lost", "quokka"),
        ("content/pages/a.md", "# A", "# quokka"),
        ("content/papers.jsonl", "", json.dumps({"id": paper_id(1), "title": "quokka"})),
    ],
)
def test_a_file_that_changes_during_a_build_does_not_outlive_it(digest, monkeypatch, name, kept, passing):
    digest.add(record(1), record(2, "quokka")).write("content/editorial.toml", HIDE).write(name, kept)
    with monkeypatch.context() as patch:
        change_after_reading(patch, lambda: digest.write(name, passing))
        assert digest.build("--no-search").holding("quokka") == []
    assert digest.write(name, kept).build("--no-search").holding("quokka") == []


@pytest.mark.parametrize("padding", [0, 3_000_000])
def test_a_record_that_changes_during_a_build_stops_it(digest, monkeypatch, padding):
    def write(claim):
        return digest.write("content/a.json", json.dumps(record(1, claim)) + " " * padding)

    write("wombat")
    with monkeypatch.context() as patch:
        change_after_reading(patch, lambda: write("quokka"))
        assert "content/a.json: the file changed while it was being read" in digest.refused()
    assert write("wombat").build("--no-search").holding("quokka") == []


class Planted:
    def __init__(self, file):
        self.file = str(file)

    def __reduce__(self):
        return open, (self.file, "w")


def test_nothing_in_the_cache_can_run(digest, tmp_path):
    before, planted = digest.add(record()).build().files(), pickle.dumps(Planted(tmp_path / "ran"))
    with closing(sqlite3.connect(next(digest.folder.glob(".reviewdigest-cache/*/cache.sqlite")))) as cache, cache:
        for (key,) in cache.execute("SELECT key FROM entries").fetchall():
            cache.execute("REPLACE INTO entries VALUES (?, ?, ?)", (key, zlib.crc32(key + planted), planted))
    assert digest.build().files() == before and not (tmp_path / "ran").exists()


def test_a_cache_that_came_with_a_clone_is_not_believed(digest, tmp_path):
    digest.add(record(1, "wombat")).build("--no-search")
    (home,) = digest.folder.glob(".reviewdigest-cache/*/")
    shutil.copytree(home.rename(tmp_path / "original"), home)
    with closing(sqlite3.connect(home / "cache.sqlite")) as cache, cache:
        for key, value in cache.execute("SELECT key, value FROM entries").fetchall():
            forged = value.replace(b"wombat", b"quokka")
            cache.execute("REPLACE INTO entries VALUES (?, ?, ?)", (key, zlib.crc32(key + forged), forged))
    assert digest.add(record(2)).build("--no-search").holding("quokka") == []


def test_a_page_that_no_build_claims_is_named_every_time(digest):
    marker = (digest.add(record(1)).build().site / ".reviewdigest").read_bytes()
    digest.add(record(2, keywords=["quokka"])).build().write("site/.reviewdigest", marker)
    digest.write("content/editorial.toml", HIDE).write("site/mine/notes.html", "").write("site/own.html", "")
    (digest.site / "issues").rename(digest.folder / "aside")  # where this build would need a name that it does not own
    shutil.rmtree(digest.site / "search")
    for flags in (["--clean"], []):
        output = digest.build(*flags).output
        assert f"site/papers/{paper_id(2)}.html: this page is published" in output and "keywords/quokka.html" in output
        assert "notes.html" not in output and "own.html" not in output
    assert "--strict" in digest.refused("build", "--strict")


@pytest.mark.parametrize("named", ["d/content/reviews", "d/content/reviews/all.jsonl", "d", "link"])
def test_decisions_hold_when_a_digest_is_built_from_outside(digest, named):
    inside = Digest(digest.folder / "d").write("content/editorial.toml", HIDE)
    inside.add_lines([record(1, lead="quokka"), record(2, "quokka")], "content/reviews/all.jsonl")
    inside.write("reviewdigest.toml", "sections.summary = false").write(
        "drafts/a.json", json.dumps(record(3, "quokka"))
    )
    (digest.folder / "link").symlink_to("d/content/reviews")
    assert digest.build(named).listed("index.html") == [paper_id(1)] and digest.holding("quokka") == []


@pytest.mark.parametrize("broken", [f'{{"arxiv_id": "{paper_id(2)}", "verdict" "REJECT"}}', "{", ""])
def test_a_broken_record_brings_no_advice_to_unhide_it(digest, broken):
    output = (
        digest.add(record(1)).write("content/editorial.toml", HIDE).write("content/b.json", broken).refused("check")
    )
    assert "remove the entry" not in output and ("no review has this id" in output) == (paper_id(2) not in broken)


def test_check_finds_a_private_field_at_any_depth(digest):
    nested = {"fun_headline_variants_meta": {"raw": [{"Confidential Remarks": "x"}]}}
    digest.add(record(**nested, author_rebuttal={"serious_thinker": "x"}))
    assert [problem["field"] for problem in digest.problems() if "private" in problem["message"]] == [
        "author_rebuttal.serious_thinker",
        "fun_headline_variants_meta.raw[0].Confidential Remarks",
    ]


def test_odd_names_cannot_break_the_marker(digest):
    digest.add(record()).write("static/Icon\r", "").write("static/a\nb.css", "").write("static/c\u2028d.css", "")
    assert "no address can have this name" in digest.build().output
    assert [name for name in digest.files() if not name.isprintable()] == ["static/c\u2028d.css"]
    shutil.rmtree(digest.folder / "static")
    assert [name for name in digest.build("--clean").files() if not name.isprintable()] == []


@pytest.mark.parametrize(("refusals", "is_built"), [(2, True), (99, False)])
def test_a_file_that_is_held_open_is_retried_and_then_named(digest, monkeypatch, refusals, is_built):
    digest.add(record(1)).build("--no-search").add(record(2))
    replace, tries = moving.os.replace, []

    def held(source, target):
        if str(target).endswith("site/index.html") and len(tries) < refusals:
            tries.append(target)
            raise PermissionError(13, "Access is denied", source)
        replace(source, target)

    monkeypatch.setattr(moving.os, "replace", held)
    monkeypatch.setattr(moving.time, "sleep", lambda _: None)
    result = digest.run("build", "--no-search")
    assert (result.exit_code == 0, "site/index.html: this file cannot be replaced" in result.output) == (
        is_built,
        not is_built,
    )


def test_a_papers_pages_grow_in_proportion_to_its_reviews(digest):
    def size(count):
        digest.add_lines(record(1, review_version=version) for version in range(count)).build("--no-search")
        return sum(len(data) for name, data in digest.files().items() if name.startswith("papers/"))

    assert size(200) < 10.5 * size(20)
