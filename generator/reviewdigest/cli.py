"""The command line. Each command imports its own machinery, so that none pays for another's."""

import glob
import json
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any

import click

from reviewdigest.building import build as run_build
from reviewdigest.commands import terminal
from reviewdigest.counts import counted
from reviewdigest.problems import Failure, Unreadable, system_error
from reviewdigest.project import settings
from reviewdigest.project.discover import CONTENT
from reviewdigest.project.issues import parse_week
from reviewdigest.request import Request
from reviewdigest.version import VERSION


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        terminal.tolerate_any_console()
        # Click would expand patterns in every argument on Windows, and turn --machine "*" into names of files.
        kwargs["windows_expand_args"] = False
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        if threading.current_thread() is threading.main_thread():
            previous = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up, like Ctrl-C
            ctx.call_on_close(lambda: signal.signal(signal.SIGTERM, previous))
        try:
            return super().invoke(ctx)
        except Failure as failure:
            terminal.show_problems(failure.problems)
        except BrokenPipeError:
            raise
        except OSError as fault:
            terminal.show_problems([system_error(fault)])
        sys.exit(1)


def _checked_base_url(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    try:
        return None if value is None else settings.base_url(value)
    except Unreadable as fault:
        raise click.BadParameter(f"{fault.message}. {fault.hint}") from None


def _checked_week(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    week = value and parse_week(value)
    if value and not week:
        raise click.BadParameter("expected an ISO week, such as 2026-W33.")
    return week


def _expanded(paths: tuple[str, ...]) -> tuple[str, ...]:
    """Windows' shells leave patterns, ~ and variables to the program."""
    if sys.platform != "win32":
        return paths
    patterns = (path if os.path.exists(path) else os.path.expandvars(os.path.expanduser(path)) for path in paths)
    return tuple(
        file
        for pattern in patterns
        for file in ([] if os.path.exists(pattern) else sorted(glob.glob(pattern, recursive=True))) or [pattern]
    )


def _examples(*lines: str) -> str:
    return (
        "\b\nExample" + ("s" if len(lines) > 1 else "") + ":\n" + "\n".join(f"  reviewdigest {line}" for line in lines)
    )


_content = click.argument(
    "content", nargs=-1, type=click.Path(), callback=lambda _, __, paths: _expanded(paths) or (CONTENT,)
)
_base_url = click.option(
    "--base-url", metavar="URL", callback=_checked_base_url, help="The site's public address, for feeds and sharing."
)
_drafts = click.option("--drafts", is_flag=True, help="Include drafts, marked as such.")
_strict = click.option("--strict", is_flag=True, help="Fail on warnings too.")


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=_examples("init my-digest --sample", "serve"),
)
@click.version_option(VERSION, prog_name="reviewdigest")
def main() -> None:
    """Publish reviews of research papers as a static website."""


@main.command(epilog=_examples("build", "build reviews.jsonl --out public --base-url https://name.github.io/digest"))
@_content
@click.option("--out", type=click.Path(path_type=Path), default="site", metavar="DIR", help="Where to write. [site]")
@_base_url
@click.option("--math", type=click.Choice(settings.MATH_MODES), help="Where formulas are typeset. [build]")
@click.option("--no-search", is_flag=True, help="Leave out search and its links.")
@_drafts
@click.option("--keep-going", is_flag=True, help="Skip records that have errors, and publish the rest.")
@_strict
@click.option("--clean", is_flag=True, help="Ignore every cache.")
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="How many cores to use. [all]")
def build(no_search: bool, **options: Any) -> None:
    """Write the site.

    CONTENT is files or folders of records, and defaults to the folder "content".
    """
    started = time.monotonic()
    request = Request(Path.cwd(), search=False if no_search else None, **options)
    report = run_build(request, terminal.TerminalProgress())
    terminal.show_report(report, time.monotonic() - started, f" in {request.out}")
    sys.exit(0 if report.ok else 1)


@main.command(epilog=_examples("serve", "serve --port 8080 --no-open"))
@_content
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="0 takes any free port. [8000]")
@_base_url
@click.option("--no-open", is_flag=True, help="Do not open the browser.")
def serve(content: tuple[str, ...], port: int, base_url: str | None, no_open: bool) -> None:
    """Preview the site, and reload it on every edit.

    CONTENT is files or folders of records, and defaults to the folder "content".
    """
    from reviewdigest.commands.preview.command import preview

    preview(content, port, base_url, open_browser=not no_open)


@main.command(epilog=_examples("check", "check new.jsonl --strict --json"))
@_content
@_drafts
@_strict
@click.option("--json", "as_json", is_flag=True, help="List every problem as JSON.")
def check(content: tuple[str, ...], drafts: bool, strict: bool, as_json: bool) -> None:
    """Report every problem, without writing a site.

    It also lists repaired TeX, cut-off headlines, fields left out, and private fields.
    """
    report = run_build(Request(Path.cwd(), None, content, drafts=drafts, strict=strict), terminal.TerminalProgress())
    counts = terminal.tally(report.problems)
    if as_json:
        problems = [problem._asdict() for problem in report.problems]
        figures = {"ok": report.ok, "reviews": report.reviews, "drafts": report.drafts, **counts}
        click.echo(json.dumps(figures | {"problems": problems}, indent=2))
    else:
        terminal.show_problems(report.problems, in_full=True)
        found = [counted(count, name[:-1]) for name, count in counts.items() if count]
        click.echo(f"Checked {counted(report.reviews, 'review')}: {', '.join(found) or 'no problems'}.")
        terminal.show_drafts(report)
    sys.exit(0 if report.ok else 1)


@main.command(epilog=_examples("init my-digest --sample", "init . --from git+https://github.com/OWNER/REPO@COMMIT"))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--sample", is_flag=True, help="Add five sample reviews.")
@click.option("--from", "source", metavar="SOURCE", help="Where the Pages workflow installs this tool from.")
def init(folder: Path, sample: bool, source: str | None) -> None:
    """Start a digest in DIR. No existing file is changed."""
    from reviewdigest.commands.init import start_digest

    start_digest(folder, sample, source)


@main.command(
    epilog=_examples(
        "add ~/Downloads/reviews/",
        "add answer.json --model model-a --paper 2504.14762",
        "add results.jsonl --jq '{paper: {title}, summary: .text}' --dry-run",
        "add openreview-export.json --machine 'AIRev*' --draft",
    )
)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option("--reviewer", default="", metavar="NAME", help="Who wrote the reviews that do not say.")
@click.option("--machine", "machines", multiple=True, metavar="PATTERN", help="Reviewers that are models. Repeatable.")
@click.option("--paper", default="", metavar="ID", help="The paper's id or title, for reviews that do not say.")
@click.option("--date", default="", metavar="DATE", help="The date of the reviews that do not say.")
@click.option("--draft", is_flag=True, help="Store them in drafts/, which only previews show.")
@click.option("--model", default="", metavar="NAME", help="The files are this model's raw answers.")
@click.option("--jq", metavar="FILTER", help="A jq filter from each object to plain records, or @FILE that holds one.")
@click.option("--dry-run", is_flag=True, help="Show what would be stored, and store nothing.")
def add(files: tuple[str, ...], draft: bool, dry_run: bool, **flags: Any) -> None:
    """Bring reviews into content/reviews, without anything private.

    FILE is a record, a model's own JSON, an OpenReview export, an AI Scientist review, a folder of those, or - for
    standard input. Any other JSON comes in through --jq. The originals are left alone, and it is safe to repeat.
    `add drafts` releases the drafts that are not held, and naming a draft's file releases it, held or not.
    """
    from reviewdigest.commands.add import add_reviews, checked_flags

    add_reviews(_expanded(files), checked_flags(**flags), draft, dry_run)


@main.command(epilog=_examples("reject drafts/2504.14762-v2-695b90fe.json", "reject 695b90fe"))
@click.argument("names", metavar="FILE|TAG...", nargs=-1, required=True)
def reject(names: tuple[str, ...]) -> None:
    """Discard drafts for good.

    Their files are deleted, and adding their originals again adds nothing.
    """
    from reviewdigest.commands.reject import reject as reject_named

    reject_named(_expanded(names))


@main.command(epilog=_examples("schema", "schema --answer > answer.schema.json"))
@click.option("--answer", is_flag=True, help="Print the small one for a model's structured output.")
def schema(answer: bool) -> None:
    """Print the plain record's JSON Schema."""
    from reviewdigest.records.plain.schema import SCHEMA, answer_schema

    click.echo(json.dumps(answer_schema() if answer else SCHEMA, indent=2))


@main.command(epilog=_examples("fetch", "fetch --refresh", "fetch --from arxiv-metadata-oai-snapshot.json"))
@click.option("--from", "snapshot", metavar="FILE", type=click.Path(), help="Read arXiv's bulk snapshot, not its API.")
@click.option("--refresh", is_flag=True, help="Also update every paper's latest version, journal reference and DOI.")
def fetch(snapshot: str | None, refresh: bool) -> None:
    """Get the papers' titles and authors from arXiv.

    They go in content/papers.jsonl. A title that is already there is kept.
    """
    from reviewdigest.commands.fetch.command import fetch_papers

    fetch_papers(snapshot, refresh)


@main.command(epilog=_examples("publish --dry-run", "publish --remote public --base-url https://reviews.example.org"))
@_base_url
@click.option("--remote", default="origin", metavar="NAME", help="The git remote to push to. [origin]")
@click.option("--branch", default="gh-pages", metavar="NAME", help="The branch that holds the site. [gh-pages]")
@click.option("--dry-run", is_flag=True, help="List the papers that would change, and push nothing.")
@_strict
@click.option("--force", is_flag=True, help="Publish although an address would vanish, or this copy is behind.")
def publish(base_url: str | None, remote: str, branch: str, dry_run: bool, strict: bool, force: bool) -> None:
    """Build, and push only the site to GitHub Pages.

    The working tree and the current branch are left alone.
    """
    from reviewdigest.commands.publish.command import publish_site

    publish_site(base_url, remote, branch, dry_run=dry_run, strict=strict, force=force)


@main.command(epilog=_examples("issue > newsletter.html", "issue 2026-W33 --format markdown"))
@click.argument("week", required=False, callback=_checked_week)
@click.option(
    "--format", "form", type=click.Choice(["html", "markdown"]), default="html", help="For e-mail or chat. [html]"
)
@_base_url
@click.option("--close", is_flag=True, help="Write what it held into its file, so that what comes late joins the next.")
def issue(week: str | None, form: str, base_url: str | None, close: bool) -> None:
    """Print a week's issue, to send round.

    WEEK is an ISO week, and defaults to the newest.
    """
    from reviewdigest.commands.issue import print_issue

    print_issue(week, form, base_url, close)
