"""`publish`: one ordinary commit on top of the remote branch, made without a checkout.

The branch is treated as the output folder is: only files that its marker lists are deleted.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import click

from reviewdigest.build.inputs import settings_file
from reviewdigest.build.request import Request
from reviewdigest.build.run import build
from reviewdigest.commands import terminal
from reviewdigest.commands.git import git, pages_address
from reviewdigest.output.folder import DOMAIN_FILE, MARKER, listed_in
from reviewdigest.output.workspace import cache_folder, locked
from reviewdigest.problems import Failure, Problem, Severity, Unreadable, error
from reviewdigest.records.discover import CONTENT
from reviewdigest.settings import site as settings

_FETCHED = "refs/reviewdigest/published"


def publish_site(base_url: str | None, remote: str, branch: str) -> None:
    git("rev-parse", "--git-dir", hint="Run `git init`, and add the GitHub repository as a remote.")
    if remote not in git("remote").splitlines():
        raise Failure(error(f'there is no git remote "{remote}"', f"Add it with `git remote add {remote} URL`."))
    git("check-ref-format", "--branch", branch, hint="Choose another --branch.")
    progress = terminal.TerminalProgress()
    home = cache_folder() / "publish"
    with locked(home, progress.waiting):
        parent = _remote_tip(remote, branch)
        there = (
            set(git("ls-tree", "-r", "-z", "--full-tree", "--name-only", parent).split("\0")) - {""}
            if parent
            else set()
        )
        _refuse_source_branch(branch, there)
        domain = _kept_domain(parent, there)
        started = time.monotonic()
        report = build(Request(home / "site", base_url=base_url or _inferred_base_url(remote, domain)), progress)
        terminal.show_report(report, time.monotonic() - started, "")
        if not report.succeeded:
            click.echo("Nothing was published.", err=True)
            raise SystemExit(1)
        tree = _tree(home / "site", parent, there, domain)
        if parent and tree == git("rev-parse", f"{parent}^{{tree}}"):
            click.echo(f"{remote}/{branch} is already up to date.")
        else:
            hint = "Tell git who you are, with `git config user.name` and `git config user.email`."
            commit = git("commit-tree", tree, *(("-p", parent) if parent else ()), "-m", "Publish the site", hint=hint)
            hint = "Nothing was overwritten. If someone else has just pushed, run `reviewdigest publish` again."
            git("push", "--quiet", "--", remote, f"{commit}:refs/heads/{branch}", hint=hint)
            click.echo(f"Pushed the site to {remote}/{branch}.")
        terminal.show_problems(_cautions(home / "site", branch, there, domain, report.base_url))
    if report.base_url:
        click.echo(f"Its address is {report.base_url}/")
    if not parent:
        click.echo(f'On GitHub, set Settings > Pages > Source to "Deploy from a branch", and choose {branch}.')


def _remote_tip(remote: str, branch: str) -> str:
    name, hint = f"refs/heads/{branch}", "Check the remote's address, your connection and your access."
    if name not in git("ls-remote", "--heads", "--", remote, name, hint=hint).split():
        return ""
    git("fetch", "--quiet", "--no-tags", "--", remote, f"+{name}:{_FETCHED}", hint=hint)
    return git("rev-parse", _FETCHED)


def _refuse_source_branch(branch: str, there: set[str]) -> None:
    holds_sources = any(name == settings.FILE or name.startswith(f"{CONTENT}/") for name in there)
    if branch == git("branch", "--show-current") or (holds_sources and MARKER not in there):
        raise Failure(error(f'the branch "{branch}" holds your own work, not a site', "Choose another with --branch."))


def _kept_domain(parent: str, there: set[str]) -> str:
    """The custom domain that is live, else the one in a CNAME that the editor put in `site`."""
    if DOMAIN_FILE in there:
        return git("cat-file", "blob", f"{parent}:{DOMAIN_FILE}").strip()
    local = Path("site", DOMAIN_FILE)
    return local.read_text("utf-8-sig", "replace").strip() if local.is_file() else ""


def _inferred_base_url(remote: str, domain: str) -> str | None:
    """None leaves it to the settings."""
    if settings.load_settings(settings_file(), []).base_url:
        return None
    with suppress(Unreadable):
        if domain:
            return settings.base_url(f"https://{domain}")
    addresses = (
        git("config", "--get-all", f"remote.{remote}.url").splitlines()[0],
        git("remote", "get-url", "--", remote),
    )
    return next(filter(None, map(pages_address, addresses)), None)


def _cautions(site: Path, branch: str, there: set[str], domain: str, base_url: str) -> Iterator[Problem]:
    if domain and base_url and urlsplit(base_url).hostname != domain.lower() and not (site / DOMAIN_FILE).exists():
        message = f"the branch's CNAME still sends readers to {domain}"
        yield Problem(Severity.WARNING, message, "To give up that domain, remove it under Settings > Pages on GitHub.")
    if MARKER not in there:
        for name in sorted(there - {DOMAIN_FILE, ".nojekyll"}):
            if (site / name).exists():
                message, hint = "was replaced by the site's own", "The earlier version is in the branch's history."
            else:
                message, hint = "was on the branch already, and stays public", "Delete it there if it should not."
            yield Problem(Severity.WARNING, message, hint, f"{branch}:{name}")


def _tree(site: Path, parent: str, there: set[str], domain: str) -> str:
    """The branch's files, less those that earlier builds wrote, plus the new site. The user's index is not used."""
    with tempfile.TemporaryDirectory(prefix="reviewdigest-") as temporary:
        environment = {
            "GIT_DIR": git("rev-parse", "--absolute-git-dir"),
            "GIT_WORK_TREE": str(site),
            "GIT_INDEX_FILE": os.path.join(temporary, "index"),
        }

        def in_index(*arguments: str, paths: set[str] | None = None) -> str:
            names = b"".join(os.fsencode(path) + b"\0" for path in sorted(paths or ()))
            plainly = "-c", "core.autocrlf=false", "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"
            return git(*plainly, *arguments, stdin=names, environment=environment, folder=site)

        ours = listed_in((site / MARKER).read_bytes()) | {MARKER}
        if parent:
            in_index("read-tree", parent)
        if MARKER in there:
            earlier = listed_in(os.fsencode(git("cat-file", "blob", f"{parent}:{MARKER}")))
            in_index("update-index", "--force-remove", "-z", "--stdin", paths=(earlier & there) - ours - {DOMAIN_FILE})
        in_index("update-index", "--add", "--replace", "-z", "--stdin", paths=ours)
        if domain and DOMAIN_FILE not in ours | there:
            blob = git("hash-object", "-w", "--stdin", stdin=f"{domain}\n".encode())
            in_index("update-index", "--add", "--cacheinfo", f"100644,{blob},{DOMAIN_FILE}")
        return in_index("write-tree")
