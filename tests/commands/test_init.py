import json
import re
import tomllib
from types import SimpleNamespace

import pytest

from reviewdigest.commands import init as scaffold
from reviewdigest.project.settings import READERS
from support import Digest, paper_id, plain, record

SOURCE = "git+https://git.example/lab/tool@abc123"


def test_init_gives_a_digest_that_builds(digest):
    result = digest.run("init", "new", "--sample", "--from", SOURCE)
    assert (result.exit_code, "reviewdigest serve" in result.output) == (0, True)
    new = Digest(digest.folder / "new").build("--strict")
    assert len(new.listed("index.html")) == 5
    assert f'SOURCE: "{SOURCE}"' in (new.folder / scaffold.WORKFLOW).read_text()


def test_every_commented_setting_is_valid(digest):
    paper = {"id": paper_id(2), "venue": "Agents4Science 2025"}
    scored = plain(2, "Reviewer_AIRev1", paper=paper, scores={"Overall": 4})
    digest.add_lines([record(keywords=["dropout"]), scored]).run("init", ".")
    digest.write("static/logo.svg", "<svg/>").write("content/pages/welcome.md", "# Welcome")
    text = re.sub(r"(?m)^# (\w+ = |\[)", r"\1", (digest.folder / "reviewdigest.toml").read_text())
    assert tomllib.loads(text).keys() == {*READERS, "macros", "verdicts", "sections", "topics", "scales", "reviewers"}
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
