import subprocess

import pytest

from reviewdigest.commands import publish
from reviewdigest.commands.git import pages_address
from support import paper_id, record


def git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def remote(digest, tmp_path, monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Editor")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "editor@lab.example")
    git(tmp_path, "init", "--bare", "remote.git")
    digest.add(record(1), record(2)).write(".gitignore", "*.html\n")
    for step in ("init -b main", "remote add origin ../remote.git", "add .", "commit -m start"):
        git(digest.folder, *step.split())
    return tmp_path / "remote.git"


def published(remote):
    return set(git(remote, "ls-tree", "-r", "--name-only", "gh-pages").split())


def push_as_someone_else(remote, name, text):
    other = remote.parent / f"other-{name}"
    git(remote.parent, "clone", "-b", "gh-pages", remote, other)
    (other / name).write_text(text)
    for step in ("add .", "commit -m theirs", "push"):
        git(other, *step.split())
    return git(other, "rev-parse", "HEAD").strip()


def test_only_the_site_is_pushed_and_the_checkout_is_untouched(digest, remote):
    git(digest.write("staged.txt", "x").folder, "add", "staged.txt")
    state = [git(digest.folder, *command) for command in (["status", "--short"], ["branch", "-v"])]
    assert "https://lab.example/x/" in digest.run("publish", "--base-url", "https://lab.example/x").output
    assert [git(digest.folder, *command) for command in (["status", "--short"], ["branch", "-v"])] == state
    assert "already up to date" in digest.run("publish", "--base-url", "https://lab.example/x").output
    assert published(remote) == set(digest.build().files())


def test_others_commits_and_the_domain_are_kept_and_stale_pages_go(digest, remote):
    digest.run("publish")
    theirs = push_as_someone_else(remote, "CNAME", "reviews.example")
    (digest.content / f"{paper_id(2)}.json").unlink()
    assert "https://reviews.example/" in digest.run("publish").output
    assert git(remote, "rev-parse", "gh-pages^").strip() == theirs
    assert "CNAME" in published(remote) and f"papers/{paper_id(2)}.html" not in published(remote)


def test_a_push_that_lands_meanwhile_is_not_overwritten(digest, remote, monkeypatch):
    digest.run("publish")
    build, theirs = publish.build, []
    monkeypatch.setattr(
        publish, "build", lambda *how: theirs.append(push_as_someone_else(remote, "a", "b")) or build(*how)
    )
    assert "Nothing was overwritten" in digest.add(record(3)).refused("publish")
    assert git(remote, "rev-parse", "gh-pages").split() == theirs


def test_a_failed_build_publishes_nothing(digest, remote):
    assert "Nothing was published" in digest.write("content/bad.json", "{").refused("publish")
    assert git(remote, "branch") == ""


def test_wrong_targets_are_explained(digest, remote):
    assert "holds your own work" in digest.refused("publish", "--branch", "main")
    assert "git remote add other" in digest.refused("publish", "--remote", "other")


def test_the_address_comes_from_a_github_remote(digest, remote):
    git(digest.folder, "remote", "set-url", "origin", "git@github.com:Lab/digest.git")
    git(digest.folder, "config", f"url.{remote}.insteadOf", "git@github.com:Lab/digest.git")
    assert "https://lab.github.io/digest/" in digest.run("publish").output
    assert "https://lab.github.io/digest/feed.xml" in git(remote, "show", "gh-pages:feed.xml")


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("https://token@github.com/Lab/Lab.github.io.git", "https://lab.github.io"),
        ("ssh://git@ssh.github.com:443/lab/My.Digest/", "https://lab.github.io/My.Digest"),
        ("https://notgithub.com/lab/digest", ""),
    ],
)
def test_pages_addresses(url, address):
    assert pages_address(url) == address


def test_files_and_a_domain_that_were_there_first_are_pointed_out(digest, remote, tmp_path):
    git(tmp_path, "init", "-b", "gh-pages", "old")
    for name in ("index.html", "old.html", "CNAME"):
        (tmp_path / "old" / name).write_text("old.example")
    for step in ("add .", "commit -m old", "push ../remote.git gh-pages"):
        git(tmp_path / "old", *step.split())
    output = digest.run("publish", "--base-url", "https://new.example").output
    assert all(part in output for part in ("index.html: was replaced", "old.html: was on the branch", "to old.example"))
