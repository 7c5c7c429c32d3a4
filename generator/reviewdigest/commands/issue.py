"""`issue`: one week's issue, to send round. A mail cannot be recalled, so it comes with its warnings."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from reviewdigest.building import with_project
from reviewdigest.commands import terminal
from reviewdigest.counts import counted
from reviewdigest.engine.engine import Engine
from reviewdigest.library.grouping import Library
from reviewdigest.model.paper import Paper
from reviewdigest.pipeline import make_site, open_frame, read_library, reading_problems, stops
from reviewdigest.problems import Failure, Problem, Severity, error, errors
from reviewdigest.project.folder import Project
from reviewdigest.request import Request
from reviewdigest.site.exports.chat import issue_as_markdown
from reviewdigest.site.exports.mail import MOST_BYTES, Mail, issue_as_mail
from reviewdigest.site.link_check import editors_links
from reviewdigest.site.lists.issues import Issue, issues_of
from reviewdigest.site.render import Renderer

_CHATS = {"Discord": 2_000, "Slack": 12_000}  # the most characters in a message


class _Printed(NamedTuple):
    text: str
    problems: list[Problem]


def print_issue(week: str | None, form: str, base_url: str | None, close: bool = False) -> None:
    request = Request(Path.cwd(), None, base_url=base_url)
    printed = with_project(
        request, terminal.TerminalProgress(), lambda project, engine: _printed(project, engine, week, form)
    )
    click.echo(printed.text.encode())  # as bytes, so that a file or a pipe gets UTF-8 on every system
    terminal.show_problems(printed.problems)


def _printed(project: Project, engine: Engine, week: str | None, form: str) -> _Printed:
    library = read_library(project, engine)
    issue, papers = _chosen(project, library, week)
    warnings = _warnings(project, library, engine, issue, papers)
    renderer = Renderer(open_frame(project, library, engine))
    if form == "markdown":
        text = issue_as_markdown(issue, list(map(renderer.view, papers)))
        return _Printed(text, [*warnings, *_too_long_for_chat(text)])
    mail = issue_as_mail(issue, papers, renderer.templates)
    return _Printed(mail.html, [*warnings, *_too_long_for_mail(mail, papers[: issue.picks])])


def _chosen(project: Project, library: Library, week: str | None) -> tuple[Issue, list[Paper]]:
    settings = project.settings
    if stops(project, problems := reading_problems(project, library)):
        raise Failure(*errors(problems))
    if not settings.issues:
        raise Failure(error("issues are switched off", "Remove issues = false from reviewdigest.toml."))
    if not settings.base_url:
        hint = "Pass --base-url, or set base_url in reviewdigest.toml."
        raise Failure(error("an issue's links need the site's address, and there is no base URL", hint))
    # An issue whose reviews were all withdrawn keeps its page, but there is nothing in it to send.
    issues = {issue.week: (issue, papers) for issue, papers in issues_of(library.papers, project.issues, settings, ())}
    if not issues:
        raise Failure(error("no published review has a date, so there is no issue", "Give the records a created_at."))
    if week and week not in issues:
        raise Failure(error(f"{week} has no reviews", f"The latest issues are {', '.join(list(issues)[:5])}."))
    return issues[week or max(issues)]


def _warnings(
    project: Project, library: Library, engine: Engine, issue: Issue, papers: Sequence[Paper]
) -> list[Problem]:
    """Those of `check` that are about the issue's file or its papers, or about a ruling that matches no paper."""
    own, ids = project.issues.get(issue.week), {str(paper.id) for paper in papers}
    links = editors_links(papers, (), (), [own] if own else [], project.settings.base_url)
    # The other papers' pages take long to make, and only a link can lead to one.
    needs_all = any(link.path and link.path not in project.images for link in links)
    report = make_site(project, library if needs_all else library._replace(papers=list(papers)), engine).report
    unmatched = {origin.field for name, origin in project.editorial.origins.items() if name not in library.known}
    records = sorted((record.file, record.line, str(record.head.paper)) for record in library.records.values())
    files = {file for file, _, paper in records if paper in ids}

    def is_about_it(problem: Problem) -> bool:
        if (own and problem.file == own.file) or problem.field in unmatched:
            return True
        before = bisect_right(records, (problem.file, problem.line), key=lambda record: record[:2])
        if problem.line and before and records[before - 1][0] == problem.file:
            return records[before - 1][2] in ids
        return problem.file in files or any(name in problem.field for name in ids)

    return [problem for problem in report.problems if problem.severity is Severity.WARNING and is_about_it(problem)]


def _too_long_for_chat(text: str) -> Iterator[Problem]:
    if chats := [f"{name} takes {most:,}" for name, most in _CHATS.items() if len(text) > most]:
        message = f"this issue has {len(text):,} characters, and a message in {' and one in '.join(chats)}"
        yield Problem(Severity.NOTICE, message, "Post it in parts, or post the link on its last line.")


def _too_long_for_mail(mail: Mail, picks: Sequence[Paper]) -> Iterator[Problem]:
    if len(mail.html.encode()) >= MOST_BYTES:
        message = f"even without its papers this mail is over {MOST_BYTES:,} bytes, so Gmail will cut it short"
        yield Problem(Severity.WARNING, message, "Shorten the introduction.")
    elif mail.left_out:
        message = f"the mail leaves out {counted(len(mail.left_out), 'paper')}, to stay under {MOST_BYTES:,} bytes"
        yield Problem(Severity.NOTICE, message, "It ends with their number and a link to the whole issue.")
        for paper in (paper for paper in picks if paper in mail.left_out):
            yield Problem(Severity.WARNING, f"the pick {paper.id} does not fit in the mail", "Pick fewer papers.")
