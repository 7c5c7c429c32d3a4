import re
import subprocess
import sys

import pytest

from reviewdigest.commands.publish import command as publish
from reviewdigest.commands.publish.github import pages_address
from support import BASE_URL, Digest, paper_id, plain, record


def git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def remote(digest, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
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
    other = remote.parent / f"other-{len(list(remote.parent.iterdir()))}"
    git(remote.parent, "clone", "-b", "gh-pages", remote, other)
    (other / name).parent.mkdir(exist_ok=True)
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
    assert "https://reviews.example/" in digest.run("publish", "--force").output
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
        ("git@github.com:1234/digest.git", "https://1234.github.io/digest"),
        ("git@github.com-work:Lab/digest.git", "https://lab.github.io/digest"),
        ("ssh://git@github-work/lab/digest", "https://lab.github.io/digest"),
        ("work:lab/digest", "https://lab.github.io/digest"),
        ("git@github-inhouse:lab/digest", ""),
        ("git@github.com-mirror.example:lab/digest", ""),
        ("https://github.com-work/lab/digest", ""),
        ("https://notgithub.com/lab/digest", ""),
        ("work/lab/digest", ""),
    ],
)
def test_pages_addresses(url, address, tmp_path, monkeypatch):
    hosts = {"work": "github.com", "github-inhouse": "git.lab.example"}
    (tmp_path / "ssh.py").write_text(f"import sys; _, _, name = sys.argv; print('hostname', {hosts}.get(name, name))")
    monkeypatch.setenv("GIT_SSH_COMMAND", f"'{sys.executable}' '{tmp_path / 'ssh.py'}'")
    assert pages_address(url) == address


def start_branch(remote, files):
    old = Digest(remote.parent / "old")
    for name, text in files.items():
        old.write(name, text)
    for step in ("init -b gh-pages", "add .", "commit -m old", "push ../remote.git gh-pages"):
        git(old.folder, *step.split())


def tip(remote):
    return git(remote, "rev-parse", "gh-pages").strip()


def publishing(digest, *flags):
    result = digest.run("publish", "--base-url", BASE_URL, *flags)
    assert result.exit_code == 0, result.output
    return result.output


def test_files_and_a_domain_that_were_there_first_are_pointed_out(digest, remote):
    start_branch(remote, {"old.html": "x", "CNAME": "old.example"})
    output = publishing(digest)
    assert "old.html: was on the branch" in output and "to old.example" in output


@pytest.mark.parametrize("name", ["index.html", "papers", "index.html/inside", "CNAME"])
def test_a_file_that_the_marker_does_not_list_is_never_replaced(digest, remote, name):
    start_branch(remote, {name: "old.example"})
    before = tip(remote)
    digest.write("reviewdigest.toml", 'domain = "new.example"')
    for flags in ([], ["--dry-run"]):
        assert f"gh-pages:{name}: the site needs this name" in digest.refused("publish", *flags)
    assert tip(remote) == before


def test_a_colleagues_page_is_warned_of_and_replaced_only_by_the_same_bytes(digest, remote):
    publishing(digest)
    push_as_someone_else(remote, "slides/talk.html", "mine")
    theirs = push_as_someone_else(remote, "pages/team.html", "mine")
    output = digest.add(record(3)).refused("publish", "--strict", "--base-url", BASE_URL)
    assert "pages/team.html: no build claims" in output and "talk.html" not in output
    assert "pages/team.html: the site needs" in digest.write("content/pages/team.md", "# Team").refused("publish")
    assert tip(remote) == theirs
    push_as_someone_else(remote, "pages/team.html", digest.build().files()["pages/team.html"].decode())
    publishing(digest, "--strict")
    assert "pages/team.html" in git(remote, "show", "gh-pages:.reviewdigest")


def test_robots_and_the_same_domain_stay_theirs_for_good(digest, remote):
    theirs = {"robots.txt": "User-agent: *\nDisallow: /", "CNAME": "Reviews.example", ".nojekyll": " "}
    start_branch(remote, theirs)
    digest.write("reviewdigest.toml", 'domain = "reviews.example"')
    for number in (3, 4):
        assert digest.add(record(number)).run("publish", "--strict").exit_code == 0
    assert {name: git(remote, "show", f"gh-pages:{name}") for name in theirs} == theirs


def listing(output):
    return [line.split("  ")[1:3] if line[0] == " " else line for line in re.findall(r"(?m)^(?:  24.*|.*\):$)", output)]


def test_a_dry_run_lists_what_a_publish_does_and_only_counts_are_public(digest, remote):
    assert listing(publishing(digest.add(record(3), record(4)), "--dry-run"))[0] == "New (4):"
    assert git(remote, "branch") == ""
    publishing(digest)
    before = tip(remote)
    (digest.content / f"{paper_id(2)}.json").unlink()
    digest.add(record(1, "Reworded"), record(4, verdict="ACCEPT"), record(5, "Odd \x1b[2J\x9b \u202e"))
    output = publishing(digest.write("static/custom.css", "p { color: red }"), "--dry-run", "--force")
    assert listing(output) == [
        *("Changed in verdict (1):", [paper_id(4), "Reject -> Accept"], "New (1):", [paper_id(5), "Reject"]),
        *("Removed (1):", [paper_id(2), "Reject"], "Edited (1):", [paper_id(1), "Reject"], "Issues (1):"),
    ]
    assert tip(remote) == before and output.replace("\n", "").isprintable()
    assert listing(publishing(digest, "--force")) == listing(output)
    message = git(remote, "log", "-1", "--format=%s", "gh-pages").strip()
    assert message == "Publish the site: 1 changed in verdict, 1 new, 1 removed, 1 edited; 1 issue changed"


def test_a_branch_with_rows_that_cannot_be_read_is_replaced(digest, remote):
    rows = f'{{"paper_id": "{paper_id(1)}"}}\nbroken\n[1]'
    start_branch(remote, {"data/reviews.jsonl": rows, ".reviewdigest": "data/reviews.jsonl\n"})
    assert "Pushed the site" in publishing(digest)


def test_strict_stops_on_a_warning(digest, remote):
    digest.write("content/editorial.toml", '[papers."2402.09999"]\nhidden = true\n')
    assert "Nothing was published" in digest.refused("publish", "--strict") and git(remote, "branch") == ""


def test_no_attribute_or_filter_changes_a_byte(digest, remote):
    digest.write(".git/info/attributes", "* text=auto ident filter=shout\n").write('static/a "b\\.txt', "$Id: x $\r\n")
    git(digest.folder, "config", "filter.shout.clean", "tr a-z A-Z")
    git(digest.folder, "config", "core.autocrlf", "true")
    publishing(digest)
    git(remote.parent, "clone", "-b", "gh-pages", remote, "copy/site")
    copy = {name: data for name, data in Digest(remote.parent / "copy").files().items() if not name.startswith(".git/")}
    assert copy == digest.build().files()


def test_a_digest_in_a_subfolder_is_published_at_the_root(digest, remote):
    publishing(Digest(digest.folder / "inner").add(record(7)))
    assert f"papers/{paper_id(7)}.html" in published(remote)


def test_the_commit_is_signed_if_git_is_set_to_sign(digest, remote):
    status = "printf '\\n[GNUPG:] SIG_CREATED \\n' >&2"
    signer = digest.write("sign", f"#!/bin/sh\ncat >/dev/null\n{status}\necho SIGNED\n").folder / "sign"
    git(digest.folder, "config", "gpg.program", signer)
    git(digest.folder, "config", "commit.gpgsign", "yes")
    assert "user.signingkey" in digest.refused("publish") and git(remote, "branch") == ""
    signer.chmod(0o755)
    publishing(digest)
    assert "gpgsig SIGNED" in git(remote, "cat-file", "commit", "gh-pages")


def test_drafts_are_neither_published_nor_listed(digest, remote):
    publishing(digest)
    digest.add(record(3, draft=True)).add_lines([record(1, "Later", paper_version=2), record(4)], "drafts/new.jsonl")
    assert "already up to date" in publishing(digest.build("--drafts"))


def test_an_edit_deep_in_a_review_or_a_reply_is_listed(digest, remote):
    publishing(digest.add(record(3)))
    reply = f'[[papers."{paper_id(2)}".replies]]\nfrom = "The authors"\ndate = 2026-09-01\ntext = "No."\n'
    digest.add(record(1, referee_report={"minor_comments": ["A typo."]})).write("content/editorial.toml", reply)
    output = digest.run("publish", "--dry-run", "--base-url", "https://moved.example").output
    assert listing(output)[:3] == ["Edited (2):", [paper_id(1), "Reject"], [paper_id(2), "Reject"]]


def test_reviewers_who_trade_verdicts_are_listed_first(digest, remote):
    def panel(*verdicts):
        reviews = zip(("model-a", "model-b"), verdicts, strict=True)
        paper = {"format": "reviewdigest/1", "paper": {"id": paper_id(5)}, "summary": "Read."}
        return digest.add_lines(paper | {"reviewer": name, "verdict": verdict} for name, verdict in reviews)

    publishing(panel("accept", "reject"))
    assert listing(publishing(panel("reject", "accept"), "--dry-run")) == [
        "Changed in verdict (1):",
        [paper_id(5), "Accept, Reject -> Reject, Accept; model-a: Accept -> Reject; model-b: Reject -> Accept"],
    ]


def test_a_reviewer_who_comes_or_goes_is_named_though_the_verdict_stays(digest, remote):
    publishing(digest.add_lines([plain(5, "model-a"), plain(5, "model-b")]))
    output = publishing(digest.add_lines([plain(5, "model-a"), plain(5, "model-c")]), "--dry-run", "--force")
    assert listing(output) == ["Edited (1):", [paper_id(5), "Reject; model-c added: Reject; model-b gone: Reject"]]


def tags(digest, number):
    columns = digest.build("--no-search").paper(number).css("[data-review]")
    return {column.css_first("a").text(): column.attributes["data-review"] for column in columns}


def test_an_address_vanishes_only_if_the_editor_has_hidden_it(digest, remote):
    versions = [plain(5, "model-b", id="run", review_version=number) for number in (1, 2)]
    publishing(digest.add_lines([plain(5, "model-a"), *versions]))
    tag, before = tags(digest, 5)["model-b"], tip(remote)
    (digest.add_lines([plain(5, "model-a")]).content / f"{paper_id(2)}.json").unlink()
    output = digest.refused("publish", "--base-url", BASE_URL)
    assert f"gh-pages:papers/{paper_id(5)}-v0-{tag}.html: this permanent address would vanish" in output
    assert f"gh-pages:papers/{paper_id(2)}.html" in output and "4 errors" in output and tip(remote) == before

    hiding = f'[papers."{paper_id(5)}".reviews.{tag}]\nhidden = true\n[papers."{paper_id(2)}"]\nhidden = true\n'
    digest.add_lines([plain(5, "model-a"), *versions]).write("content/editorial.toml", hiding + "even_if_absent = true")
    assert "would vanish" not in publishing(digest, "--dry-run")
    publishing(digest.add(record(2)), "--strict")


def test_a_dry_run_tells_withdrawn_from_hidden_and_the_public_count_does_not(digest, remote):
    publishing(digest.add_lines([plain(5, name) for name in ("model-a", "model-b", "model-c")]))
    tag, rulings = tags(digest, 5), ("hidden = true", 'withdrawn = "Wrong."')
    entries = f'"{paper_id(1)}"', f'"{paper_id(2)}"', *(f'"{paper_id(5)}".reviews.{tag[f"model-{n}"]}' for n in "bc")
    digest.write("content/editorial.toml", "".join(map("[papers.{}]\n{}\n".format, entries, rulings * 2)))
    assert listing(publishing(digest, "--strict"))[:6] == [
        *("Withdrawn (2):", [paper_id(2), "Reject"], [paper_id(5), f"review {tag['model-c']} by model-c: Reject"]),
        *("Hidden (2):", [paper_id(1), "Reject"], [paper_id(5), f"review {tag['model-b']} by model-b: Reject"]),
    ]
    assert "2 withdrawn, 2 removed, 1 edited" in git(remote, "log", "-1", "--format=%B", "gh-pages")


def test_a_reworded_label_changes_no_verdict_even_beside_an_edit(digest, remote):
    publishing(digest.add_lines([plain(5, "model-a"), plain(5, "model-b", verdict="accept")]))
    digest.add(record(1, "Reworded")).write("reviewdigest.toml", '[verdicts.reject]\nlabel = "Not yet"')
    assert listing(publishing(digest, "--dry-run")) == ["Edited (1):", [paper_id(1), "Not yet"]]


def test_an_issue_is_named_when_its_words_change_and_not_for_a_new_look(digest, remote):
    publishing(digest.add(record(10)).write("content/issues/2026-W06.md", "# Okapis\nFew."))
    digest.write("reviewdigest.toml", 'title = "Renamed"').write("content/issues/2026-W06.md", "# Okapis\nMany.")
    output = publishing(digest, "--dry-run")
    assert "Issues (1):\n  2026-W06  changed\n" in output and "2026-W07" not in output


@pytest.fixture
def colleague(digest, remote):
    git(remote.parent, "clone", digest.folder, "colleague")
    git(remote.parent / "colleague", "remote", "add", "public", remote)
    return Digest(remote.parent / "colleague")


def commit(digest, *flags):
    git(digest.folder, "add", "content")
    git(digest.folder, "commit", "-m", "An edit", *flags)


HIDING = f'[papers."{paper_id(2)}"]\nhidden = true\n'


def test_a_copy_that_is_behind_cannot_undo_a_takedown(digest, remote, colleague):
    commit(digest.write("content/editorial.toml", HIDING))
    publishing(digest)
    before = tip(remote)
    for step in ("status", "fetch"):
        git(colleague.folder, step)
        assert "which this copy lacks" in colleague.refused("publish", "--remote", "public")
    assert tip(remote) == before
    git(colleague.folder, "pull")
    publishing(colleague.add(record(3)), "--remote", "public")
    assert f"papers/{paper_id(2)}.html" not in published(remote)


def test_nor_one_that_was_published_before_it_was_committed(digest, remote, colleague):
    publishing(digest.write("content/editorial.toml", HIDING))
    assert "not committed there" in colleague.refused("publish", "--remote", "public")
    commit(digest)
    git(colleague.folder, "pull")
    publishing(colleague.add(record(3)), "--remote", "public")


def test_nor_by_a_commit_that_the_same_person_made_in_another_copy(digest, remote, colleague):
    publishing(digest.write("content/editorial.toml", HIDING))
    commit(colleague.add(record(3)))
    assert "not committed there" in colleague.refused("publish", "--remote", "public")


def test_ones_own_copy_may_amend_but_goes_back_only_by_force(digest, remote):
    commit(digest.write("content/editorial.toml", HIDING))
    publishing(digest)
    commit(digest.add(record(3)), "--amend")
    publishing(digest)
    git(digest.folder, "checkout", "HEAD~")
    assert "which this copy lacks" in digest.refused("publish")
    publishing(digest, "--force")
