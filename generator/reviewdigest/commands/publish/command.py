"""`publish`: build the site, show what changes, and push it to a branch."""

import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

import click

from reviewdigest.building import build
from reviewdigest.commands import terminal
from reviewdigest.commands.publish.addresses import vanishing
from reviewdigest.commands.publish.behind import built_from, errors_if_behind
from reviewdigest.commands.publish.branch import Blob, Branch, fetch_branch
from reviewdigest.commands.publish.changes import Changes, compare
from reviewdigest.commands.publish.git import git
from reviewdigest.commands.publish.github import pages_address
from reviewdigest.commands.publish.ownership import domain_in, merge
from reviewdigest.commands.publish.publication import Publication
from reviewdigest.counts import counted
from reviewdigest.engine.folder import DOMAIN_FILE, MARKER
from reviewdigest.engine.workspace import cache_folder, locked
from reviewdigest.problems import Failure, Problem, Severity, Unreadable, error
from reviewdigest.project import settings
from reviewdigest.project.discover import CONTENT
from reviewdigest.project.folder import own_settings
from reviewdigest.request import Request


def publish_site(
    base_url: str | None, remote: str, branch_name: str, *, dry_run: bool, strict: bool, force: bool = False
) -> None:
    git("rev-parse", "--git-dir", hint="Run `git init`, and add the GitHub repository as a remote.")
    if remote not in git("remote").splitlines():
        raise Failure(error(f'there is no git remote "{remote}"', f"Add it with `git remote add {remote} URL`."))
    git("check-ref-format", "--branch", branch_name, hint="Choose another --branch.")
    progress = terminal.TerminalProgress()
    home = cache_folder(Path.cwd()) / "publish"
    site = home / "site"
    with locked(home, progress.waiting):
        branch = fetch_branch(remote, branch_name)
        _refuse_source_branch(branch)
        domain = _kept_domain(branch)
        started = time.monotonic()
        base_url = base_url or _inferred_base_url(remote, domain)
        request = Request(Path.cwd(), site, base_url=base_url, strict=strict)
        report = build(request, progress)
        terminal.show_report(report, time.monotonic() - started, "")
        if not report.ok:
            _stop("Nothing was published.")
        files, warnings = merge(site, branch, domain, store=not dry_run)
        before = Publication(branch.files, branch.read)
        after = Publication(files, lambda path: (site / path).read_bytes() if (site / path).is_file() else b"")
        gone = vanishing(before, after, request, progress)
        changes = compare(before, after, gone.hidden)
        for line in changes.lines:
            click.echo(line)
        warnings += _domain_warnings(site, domain, report.base_url)
        losses = [] if force or files == branch.files else [*errors_if_behind(branch), *gone.errors(branch.name)]
        terminal.show_problems([*losses, *warnings])
        if losses:
            _stop("Nothing was published.")
        if strict and warnings:
            _stop("Nothing was published, because --strict allows no warnings.")
        if files == branch.files:
            click.echo(f"{remote}/{branch.name} is already up to date.")
        else:
            _push(changes, branch, files, dry_run)
    if report.base_url:
        click.echo(f"Its address {'would be' if dry_run else 'is'} {report.base_url}/")
    if not branch.tip and not dry_run:
        click.echo(f'On GitHub, set Settings > Pages > Source to "Deploy from a branch", and choose {branch.name}.')


def _push(changes: Changes, branch: Branch, files: dict[str, Blob], dry_run: bool) -> None:
    differing = sum(files.get(path) != branch.files.get(path) for path in files.keys() | branch.files.keys())
    summary = f"{counted(differing, 'file')} on {branch.remote}/{branch.name} ({changes.counts})"
    if dry_run:
        click.echo(f"Publishing would change {summary}. Nothing was pushed.")
    else:
        branch.push(files, f"Publish the site: {changes.counts}\n\n{built_from()}".strip())
        click.echo(f"Pushed the site, which changed {summary}.")


def _stop(message: str) -> NoReturn:
    click.echo(message, err=True)
    raise SystemExit(1)


def _refuse_source_branch(branch: Branch) -> None:
    holds_sources = any(path == settings.FILE or path.startswith(f"{CONTENT}/") for path in branch.files)
    if branch.name == git("branch", "--show-current") or (holds_sources and MARKER not in branch.files):
        message = f'the branch "{branch.name}" holds your own work, not a site'
        raise Failure(error(message, "Choose another with --branch."))


def _kept_domain(branch: Branch) -> str:
    """The custom domain that is live, else the one in a CNAME that the editor put in `site`."""
    if DOMAIN_FILE in branch.files:
        return domain_in(branch.read(DOMAIN_FILE))
    local = Path("site", DOMAIN_FILE)
    return domain_in(local.read_bytes()) if local.is_file() else ""


def _inferred_base_url(remote: str, domain: str) -> str | None:
    """None leaves it to the settings."""
    if settings.load_settings(own_settings(Path.cwd()), []).base_url:
        return None
    with suppress(Unreadable):
        if domain:
            return settings.base_url(f"https://{domain}")
    addresses = (
        git("config", "--get-all", f"remote.{remote}.url").splitlines()[0],
        git("remote", "get-url", "--", remote),
    )
    return next(filter(None, map(pages_address, addresses)), None)


def _domain_warnings(site: Path, domain: str, base_url: str) -> list[Problem]:
    if not (domain and base_url) or urlsplit(base_url).hostname == domain.lower() or (site / DOMAIN_FILE).exists():
        return []
    hint = "To give up that domain, remove it under Settings > Pages on GitHub."
    return [Problem(Severity.WARNING, f"the branch's CNAME still sends readers to {domain}", hint)]
