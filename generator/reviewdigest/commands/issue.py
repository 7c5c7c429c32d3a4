"""`issue`: one week's issue, to send round."""

from pathlib import Path

import click

from reviewdigest.building import with_project
from reviewdigest.commands import terminal
from reviewdigest.engine.engine import Engine
from reviewdigest.pipeline import open_frame, read_library, reading_problems, stops
from reviewdigest.problems import Failure, error, errors
from reviewdigest.project.folder import Project
from reviewdigest.request import Request
from reviewdigest.site.exports.chat import issue_as_markdown
from reviewdigest.site.lists.issues import issues_of
from reviewdigest.site.render import Renderer


def print_issue(week: str | None, form: str, base_url: str | None) -> None:
    request = Request(Path.cwd(), None, base_url=base_url)
    text = with_project(
        request, terminal.TerminalProgress(), lambda project, engine: _issue(project, engine, week, form)
    )
    click.echo(text.encode())  # as bytes, so that a file or a pipe gets UTF-8 on every system


def _issue(project: Project, engine: Engine, week: str | None, form: str) -> str:
    library, settings = read_library(project, engine), project.settings
    if stops(project, problems := reading_problems(project, library)):
        raise Failure(*errors(problems))
    if not settings.issues:
        raise Failure(error("issues are switched off", "Remove issues = false from reviewdigest.toml."))
    if not settings.base_url:
        hint = "Pass --base-url, or set base_url in reviewdigest.toml."
        raise Failure(error("an issue's links need the site's address, and there is no base URL", hint))
    issues = {issue.week: (issue, papers) for issue, papers in issues_of(library.papers, project.issues, settings)}
    if not issues:
        raise Failure(error("no published review has a date, so there is no issue", "Give the records a created_at."))
    if week and week not in issues:
        raise Failure(error(f"{week} has no reviews", f"The latest issues are {', '.join(list(issues)[:5])}."))
    issue, papers = issues[week or max(issues)]
    renderer = Renderer(open_frame(project, library, engine))
    if form == "markdown":
        return issue_as_markdown(issue, list(map(renderer.view, papers)))
    return renderer.templates.render("issue_email.html", {"issue": issue, "papers": papers})
