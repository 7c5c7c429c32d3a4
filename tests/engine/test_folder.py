import errno
import os

import pytest

from reviewdigest.engine.stage import Stage
from reviewdigest.site import size
from support import paper_id, record


@pytest.mark.parametrize("out", [".", "..", "content", "content/site", "static", "templates/x", "mine", "mine/a.txt"])
def test_a_folder_that_is_not_ours_is_refused(digest, out):
    digest.add(record()).write("mine/a.txt", "mine")
    assert "--out" in digest.refused("build", "--out", out)
    assert [path.name for path in (digest.folder / "mine").iterdir()] == ["a.txt"]


def test_files_of_the_editor_stay_and_stale_ones_go(digest):
    digest.add(record(1, keywords=["gone"]), record(2)).build()
    digest.write("site/CNAME", "a.example").write("site/.git/HEAD", "x").write("site/papers/mine.html", "mine")
    (digest.content / f"{paper_id(1)}.json").unlink()
    files = digest.write("reviewdigest.toml", 'domain = "a.example"').build("--clean").files()
    assert [files[name] for name in ("CNAME", ".git/HEAD", "papers/mine.html")] == [b"a.example", b"x", b"mine"]
    assert "keywords/gone.html" not in files and f"papers/{paper_id(1)}.html" not in files
    assert digest.write("reviewdigest.toml", "").build().files()["CNAME"] == b"a.example"


def test_a_file_of_the_editor_is_never_overwritten(digest):
    before = digest.add(record()).build().write(f"site/papers/{paper_id(2)}.html", "mine").files()
    assert f"{paper_id(2)}.html: the site needs this name" in digest.add(record(2)).refused()
    assert digest.files() == before


def test_neither_the_marker_nor_a_link_can_lead_outside(digest):
    digest.add(record()).build().write("outside/keep.txt", "keep")
    with open(digest.site / ".reviewdigest", "a") as marker:
        marker.write("../outside/keep.txt\nlink/keep.txt\n")
    (digest.site / "link").symlink_to("../outside")
    digest.build()
    (digest.site / "papers").rename(digest.folder / "moved")
    (digest.site / "papers").symlink_to("../outside")
    assert "papers: the site needs this name" in digest.refused()
    assert [path.name for path in (digest.folder / "outside").iterdir()] == ["keep.txt"]


def test_a_lost_marker_is_restored_from_the_cache(digest):
    before = digest.add(record()).build().files()
    (digest.site / ".reviewdigest").unlink()
    assert digest.build().files() == before


def test_a_static_file_can_become_a_folder_and_back(digest):
    digest.add(record()).write("static/a", "file").build()
    (digest.folder / "static/a").unlink()
    assert digest.write("static/a/b", "inner").build().files()["static/a/b"] == b"inner"
    (digest.folder / "static/a/b").unlink()
    (digest.folder / "static/a").rmdir()
    assert digest.write("static/a", "file").build().files()["static/a"] == b"file"


def test_a_full_disk_leaves_the_site_as_it_was(digest, monkeypatch):
    before = digest.add(record()).build().files()

    def full(stage, file, data):
        raise OSError(errno.ENOSPC, "No space left on device", file)

    with monkeypatch.context() as patch:
        patch.setattr(Stage, "write", full)
        assert "No space left" in digest.add(record(2)).refused()
    assert digest.files() == before
    assert len(digest.build().listed("index.html")) == 2


def test_the_site_may_be_on_another_disk(digest, monkeypatch):
    expected = digest.add(record()).build().files()
    replace = os.replace

    def within_one_disk(source, target):
        if ("elsewhere" in str(source)) != ("elsewhere" in str(target)):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        replace(source, target)

    monkeypatch.setattr(os, "replace", within_one_disk)
    monkeypatch.setattr(os, "rename", within_one_disk)
    digest.site = digest.folder / "elsewhere"
    assert digest.build("--out", "elsewhere").files() == expected


def test_nearing_the_size_limit_warns_with_causes_and_remedies(digest, monkeypatch):
    assert "1 GB" not in digest.add(record()).build().output
    monkeypatch.setattr(size, "LIMIT", sum(map(len, digest.files().values())) * 1.1)
    output = digest.build("--clean").output
    assert all(part in output for part in ("1 GB", "static/", 'math = "browser"', "min_keyword_reviews", "[sections]"))
