import json
import re
import tomllib
from types import SimpleNamespace

import pytest

from reviewdigest.commands import scaffold
from support import Digest, paper_id, record

SOURCE = "git+https://git.example/lab/tool@abc123"


def test_init_gives_a_digest_that_builds(digest):
    result = digest.run("init", "new", "--sample", "--from", SOURCE)
    assert (result.exit_code, "reviewdigest serve" in result.output) == (0, True)
    new = Digest(digest.folder / "new").build("--strict")
    assert len(new.listed("index.html")) == 5
    assert f'SOURCE: "{SOURCE}"' in (new.folder / scaffold.WORKFLOW).read_text()


def test_every_commented_setting_is_valid(digest):
    digest.add(record()).run("init", ".")
    text = re.sub(r"(?m)^# (\w+ = |\[)", r"\1", (digest.folder / "reviewdigest.toml").read_text())
    assert len(tomllib.loads(text)) > 10
    assert digest.write("reviewdigest.toml", text).problems() == []


def test_init_overwrites_nothing(digest):
    digest.write(".gitignore", "mine").write("reviewdigest.toml", "# mine").run("init", ".")
    assert [(digest.folder / name).read_text() for name in (".gitignore", "reviewdigest.toml")] == ["mine", "# mine"]


@pytest.mark.parametrize(
    ("origin", "source"),
    [
        ({"url": "https://me:secret@git.example/lab/tool", "vcs_info": {"vcs": "git", "commit_id": "abc123"}}, SOURCE),
        ({"url": "file:///tmp/tool.whl", "archive_info": {}}, ""),
        ({"url": "file:///tmp/tool", "dir_info": {"editable": True}}, ""),
    ],
)
def test_the_workflow_installs_from_where_this_copy_came(digest, monkeypatch, origin, source):
    monkeypatch.setattr(
        scaffold.metadata, "distribution", lambda _: SimpleNamespace(read_text=lambda _: json.dumps(origin))
    )
    output = digest.run("init", ".").output
    assert f'SOURCE: "{source}"' in (digest.folder / scaffold.WORKFLOW).read_text()
    assert ("--from" in output) == (not source)


@pytest.mark.parametrize("name", ["reviewdigest", "reviewdigest==0.1.0", "-e ."])
def test_the_bare_name_is_refused(digest, name):
    assert digest.run("init", ".", "--from", name).exit_code == 2


def stored(digest):
    return {path.name: json.loads(path.read_bytes()) for path in (digest.content / "reviews").iterdir()}


def test_add_drops_private_fields_keeps_the_rest_and_can_be_repeated(digest):
    public = record(1, "Größe", referee_report={"summary": "x"}, own=[{"big": 2**70}], desk_editor={})
    private = public | {"referee_report": {"summary": "x", "confidential_remarks": "y"}}
    original = json.dumps([private | {"desk_editor": {"Serious Thinker": "no"}}]).encode("utf-16")
    digest.write("in.json", original)
    assert "Added 1 review" in digest.run("add", "in.json").output
    assert "Added 0 reviews" in digest.run("add", "in.json").output
    assert stored(digest) == {f"{paper_id(1)}.json": public}
    assert (digest.folder / "in.json").read_bytes() == original


def test_add_keeps_every_review_of_a_paper_and_refuses_a_clash(digest):
    digest.add_lines([record(1), record(1, paper_version=2)], "in.jsonl").run("add", "in.jsonl")
    before = stored(digest)
    output = digest.add_lines([record(1, "Other"), {"verdict": "x"}, record(2)], "in.jsonl").refused("add", "in.jsonl")
    assert "in.jsonl:1: review_version" in output and "in.jsonl:2: arxiv_id" in output
    assert len(before) == 2
    assert stored(digest) == before | {f"{paper_id(2)}.json": record(2)}


def test_add_keeps_a_record_that_differs_only_in_unpublished_fields(digest):
    digest.add_lines([record(own=1), record(own=2), record(own=1)], "in.jsonl").run("add", "in.jsonl")
    assert sorted(item["own"] for item in stored(digest).values()) == [1, 2]


def test_add_names_a_file_in_content_that_still_holds_private_fields(digest):
    digest.write("content/reviews/raw.json", json.dumps(record(desk_editor={"serious_thinker": "no"})))
    assert "raw.json: this file still holds private fields" in digest.run("add", "content/reviews/raw.json").output
    assert stored(digest)[f"{paper_id(1)}.json"] == record(desk_editor={})
