"""`issue`: one week's issue, to send round. A mail cannot be recalled, so it comes with its warnings."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from reviewdigest.building import with_project
from reviewdigest.commands import terminal
from reviewdigest.counts import counted
from reviewdigest.editing.changes import rewrite
from reviewdigest.engine.engine import Engine
from reviewdigest.library.grouping import Library
from reviewdigest.model.dates import week_of
from reviewdigest.pipeline import make_site, open_frame, read_library, reading_problems, stops
from reviewdigest.problems import Failure, Problem, Severity, error, errors
from reviewdigest.project.folder import Project
from reviewdigest.project.issues import issue_file, with_closed
from reviewdigest.request import Request
from reviewdigest.site.exports.chat import issue_as_markdown
from reviewdigest.site.exports.mail import MOST_BYTES, Mail, issue_as_mail
from reviewdigest.site.link_check import editors_links
from reviewdigest.site.lists.issues import WholeIssue, issues_of
from reviewdigest.site.render import Renderer
from reviewdigest.site.wording import Wording
from reviewdigest.theme.language import Language

_CHATS = {"Discord": 2_000, "Slack": 12_000}  # the most characters in a message


class _Printed(NamedTuple):
    text: str
    problems: list[Problem]


def print_issue(week: str | None, form: str, base_url: str | None, close: bool) -> None:
    request = Request(Path.cwd(), None, base_url=base_url)
    printed = with_project(
        request, terminal.TerminalProgress(), lambda project, engine: _printed(project, engine, week, form, close)
    )
    click.echo(printed.text.encode())  # as bytes, so that a file or a pipe gets UTF-8 on every system
    terminal.show_problems(printed.problems)


def _printed(project: Project, engine: Engine, week: str | None, form: str, close: bool) -> _Printed:
    library = read_library(project, engine)
    _check_readiness(project, library)
    issues = issues_of(library, project.issues, project.settings)
    whole = _chosen(issues, library, week)
    problems = [*_warnings(project, library, engine, whole), *_unsent(issues, whole, project)]
    if drafts := _drafts_in(whole.issue.week, library):
        message = f"this issue leaves out {counted(drafts, 'draft')} of its week"
        problems.append(Problem(Severity.NOTICE, message, "Once it is closed, what you release joins the next."))
    renderer = Renderer(open_frame(project, library, engine))
    if form == "markdown":
        text = issue_as_markdown(whole, renderer.view, Wording(project.settings, Language(project.catalogue)))
        problems += _too_long_for_chat(text)
    else:
        mail = issue_as_mail(whole, renderer.templates)
        text = mail.html
        problems += _too_long_for_mail(mail)
    file = issue_file(whole.issue.week, project.issues)
    if _is_closed(whole.issue.week, project):
        message = f"{whole.issue.week} was closed before, so it may have been sent already"
        problems.append(Problem(Severity.NOTICE, message, "What has come since belongs to the next open week.", file))
    elif close:
        rewrite(project.request.folder / file, lambda written: with_closed(written, whole.held))
        message = f"closed {whole.issue.week}: what comes late now belongs to the next open week"
        problems.append(Problem(Severity.NOTICE, message, "Commit this file, and publish the site.", file))
    return _Printed(text, problems)


def _check_readiness(project: Project, library: Library) -> None:
    if stops(project, problems := reading_problems(project, library)):
        raise Failure(*errors(problems))
    if not project.settings.issues:
        raise Failure(error("issues are switched off", "Remove issues = false from reviewdigest.toml."))
    if not project.settings.base_url:
        hint = "Pass --base-url, or set base_url in reviewdigest.toml."
        raise Failure(error("an issue's links need the site's address, and there is no base URL", hint))


def _chosen(issues: Sequence[WholeIssue], library: Library, week: str | None) -> WholeIssue:
    """With no week named it is the newest of any review, so that an old mail never passes for this week's."""
    with_items = {whole.issue.week: whole for whole in issues if whole.items}
    weeks = {whole.issue.week for whole in issues}
    for record in library.records.values():
        if record.head.is_review and record.head.created:
            weeks.add(week_of(record.head.created))
    if not weeks:
        raise Failure(error("no published review has a date, so there is no issue", "Give the records a created_at."))
    week = week or max(weeks)
    if week in with_items:
        return with_items[week]
    hint = f"The latest issues are {', '.join(list(with_items)[:5])}; name one to print it." if with_items else ""
    if drafts := _drafts_in(week, library):
        hint = f"Release what should go out, at the desk or with `reviewdigest add drafts`. {hint}"
        raise Failure(error(f"{week} has nothing to send: it has only {counted(drafts, 'draft')}", hint.strip()))
    if week in weeks:
        raise Failure(error(f"{week} has nothing to send: its reviews are withdrawn or hidden", hint))
    raise Failure(error(f"{week} has no reviews and no news", hint))


def _drafts_in(week: str, library: Library) -> int:
    drafts = [record.head for record in library.records.values() if record.head.is_draft]
    return sum(week_of(draft.created) == week for draft in drafts if draft.created)


def _is_closed(week: str, project: Project) -> bool:
    return week in project.issues and project.issues[week].closed is not None


def _unsent(issues: Sequence[WholeIssue], whole: WholeIssue, project: Project) -> Iterator[Problem]:
    """Once the editor closes issues, an earlier one that is open may hold what no subscriber has had."""
    closed = [week for week in project.issues if _is_closed(week, project)]
    for issue, items, _ in issues if closed else ():
        if items and min(closed) < issue.week < whole.issue.week and issue.week not in closed:
            message = f"the issue of {issue.week} is not closed, so it may never have been sent"
            yield Problem(Severity.WARNING, message, f"Send it with `reviewdigest issue {issue.week} --close`.")


def _warnings(project: Project, library: Library, engine: Engine, whole: WholeIssue) -> list[Problem]:
    """Those of `check` that are about the issue's file or its papers, or about a ruling that matches no paper."""
    own, ids = project.issues.get(whole.issue.week), {str(item.paper.id) for item in whole.items}
    papers = [paper for paper in library.papers if str(paper.id) in ids]
    links = editors_links(papers, (), (), [whole], project.settings.base_url)
    # The other papers' pages take long to make, and only a link can lead to one.
    needs_all = any(link.path and link.path not in project.images for link in links)
    report = make_site(project, library if needs_all else library._replace(papers=papers), engine).report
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


def _too_long_for_mail(mail: Mail) -> Iterator[Problem]:
    if len(mail.html.encode()) >= MOST_BYTES:
        message = f"even without its papers this mail is over {MOST_BYTES:,} bytes, so Gmail will cut it short"
        yield Problem(Severity.WARNING, message, "Shorten the introduction or the corrections.")
    elif mail.left_out:
        message = f"the mail leaves out {counted(len(mail.left_out), 'item')}, to stay under {MOST_BYTES:,} bytes"
        yield Problem(Severity.NOTICE, message, "It ends with their number and a link to the whole issue.")
        for item in mail.left_out:
            if item.part == "pick":
                message = f"the pick {item.paper.id} does not fit in the mail"
                yield Problem(Severity.WARNING, message, "Pick fewer papers.")
