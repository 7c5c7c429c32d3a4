import json
import re
import subprocess
import tomllib
from types import SimpleNamespace

import pytest

from reviewdigest.commands import init as scaffold
from support import Digest, plain, record

SOURCE = "git+https://git.example/lab/tool@abc123"


def test_init_gives_a_digest_that_builds(digest):
    result = digest.run("init", "new", "--sample", "--from", SOURCE)
    assert (result.exit_code, "reviewdigest serve" in result.output) == (0, True)
    new = Digest(digest.folder / "new").build("--strict")
    assert len(new.listed("index.html")) == 5
    assert f'SOURCE: "{SOURCE}"' in (new.folder / scaffold.WORKFLOW).read_text()


def test_every_commented_setting_is_valid_and_they_fit_on_one_screen(digest):
    digest.add(record()).run("init", ".")
    text = re.sub(r"(?m)^# (\w+ = |\[)", r"\1", (digest.folder / "reviewdigest.toml").read_text())
    assert "sections" in tomllib.loads(text) and len(text.splitlines()) <= 24
    assert digest.write("reviewdigest.toml", text).problems() == []


def test_git_sees_only_what_a_digest_needs(digest):
    needed = [
        "content/ledger.jsonl",
        "content/pages/a.pdf",
        "content/reviews/a.json",
        "static/a.css",
        "templates/a.html",
    ]
    private = ["papers/a.pdf", "answers/a.json", "export.json", ".env", "drafts/a.json", "content/drafts/a.json"]
    private.append("content/_drafts/a.json")
    for name in (*needed, *private, "content/reviews/a.PDF"):
        digest.write(name, "x")
    digest.run("init", ".")
    subprocess.run(["git", "init", "--quiet"], cwd=digest.folder, check=True)
    seen = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], cwd=digest.folder, text=True)
    assert set(seen.split()) == {*needed, ".gitattributes", ".gitignore", "reviewdigest.toml", scaffold.WORKFLOW}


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


def test_git_merges_the_ledgers_of_two_branches(digest):
    def git(*arguments):
        who = "-c", "user.name=editor", "-c", "user.email=editor@lab.example"
        subprocess.run(["git", *who, *arguments], cwd=digest.folder, check=True, capture_output=True)

    digest.run("init", ".")
    git("init")
    for branch, numbers in (("start", [1]), ("one", range(2, 6)), ("other", range(6, 10))):
        git("checkout", "-b", branch, *([] if branch == "start" else ["start"]))
        digest.imports(list(map(plain, numbers)))
        git("add", "-A")
        git("commit", "-m", "Add reviews")
    git("merge", "--no-edit", "one")
    assert "9 were already there" in digest.imports(list(map(plain, range(1, 10)))).output
