"""A takedown either takes something down, or stops the build."""

import json

import pytest

from support import paper_id, plain, record

REVIEW = record(1, "A SECRET", id="695b90fe")
HIDE = f'[papers."{paper_id(1)}".reviews.695b90fe]\nhidden = true\n'


@pytest.mark.parametrize(
    ("file", "text", "meant"),
    [
        ("content/editorial.toml", '[papers."2402.00010"]\nhidden = true', paper_id(1)),
        ("content/editorial.toml", '[papers."2402.00010"]\nwithdrawn = "It misread."', paper_id(1)),
        ("content/editorial.toml", HIDE.replace("695b90fe", "695b90ef"), "695b90fe"),
        ("content/editoral.toml", HIDE, "editorial.toml"),
        ("content/editorial.toml.txt", HIDE, "editorial.toml"),
        ("takedowns.toml", HIDE, "editorial.toml"),
        ("config/editorial.toml", HIDE, "content/editorial.toml"),
        ("content/.editorial.toml", HIDE, "content/editorial.toml"),
        ("drafts/editorial.toml", HIDE, "content/editorial.toml"),
        ("content/editorial.yml", f'papers:\n  "{paper_id(1)}":\n    hidden: true', "editorial.toml"),
    ],
)
def test_a_takedown_that_misses_stops_even_keep_going(digest, file, text, meant):
    assert meant in digest.add(REVIEW).write(file, text).refused("build", "--keep-going")
    assert not digest.site.exists()


def test_it_may_be_meant_for_what_is_absent(digest):
    digest.add(record(2), record(3)).write("content/editorial.toml", HIDE)
    assert digest.run("check", f"content/{paper_id(2)}.json").exit_code == 0
    digest.refused("check")
    assert digest.write("content/editorial.toml", HIDE + "even_if_absent = true").run("check").exit_code == 0
    assert digest.imports(REVIEW).build("--no-search").holding("SECRET") == []


def test_it_outlasts_the_file_of_the_version_that_it_names(digest):
    digest.imports([REVIEW, REVIEW | {"review_version": 2}, record(2)]).write("content/editorial.toml", HIDE)
    (digest.content / "reviews" / f"{paper_id(1)}.json").unlink()
    assert digest.build("--strict", "--no-search").holding("SECRET") == [] != digest.files_with("SECRET", "content")


@pytest.mark.parametrize("text", [HIDE, f'[papers."{paper_id(1)}"]\nhidden = true'])
def test_it_outlasts_a_correction_of_the_papers_id(digest, text):
    (file,) = digest.imports([REVIEW, record(2)]).write("content/editorial.toml", text).files_with("SECRET", "content")
    file.write_text(file.read_text().replace(paper_id(1), paper_id(3)))
    assert digest.build("--no-search").holding("SECRET") == []


def test_a_list_that_has_become_shorter_under_a_numbered_reply_is_an_error(digest):
    reply = (
        f'[[papers."{paper_id(1)}".replies]]\nfrom = "The authors"\ndate = 2026-03-01\ncomment = 2\ntext = "Agreed."'
    )
    digest.imports(plain(major_comments=["First.", "Second.", "Third."])).write("content/editorial.toml", reply)
    (file,) = digest.files_with("First.", "content")
    stored = json.loads(file.read_text())
    file.write_text(json.dumps(stored | {"major_comments": ["Second.", "Third."]}))
    assert '{"removed": true}' in digest.refused()
    file.write_text(json.dumps(stored | {"major_comments": [{"removed": True}, "Second.", "Third."]}))
    text = digest.build("--no-search").paper().css_first("#major-2").text()
    assert "Second." in text and "Agreed." in text


@pytest.mark.parametrize("has_unread", [True, False])
def test_nobody_is_advised_to_remove_a_takedown(digest, has_unread):
    digest.add(record(2)).write("content/editorial.toml", HIDE).write("content/a.json", "{" if has_unread else "[]")
    (hint,) = [problem["hint"] for problem in digest.problems() if problem["file"].endswith("editorial.toml")]
    assert "remove" not in hint.lower() and hint.startswith("A record could not be read") is has_unread
