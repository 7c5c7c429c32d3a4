"""The story of a build. Start at `make_site`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewdigest import urls
from reviewdigest.counts import counted
from reviewdigest.engine.engine import Engine
from reviewdigest.library.grouping import Library, group
from reviewdigest.library.reading import survey_project
from reviewdigest.library.subjects.alike_keywords import alike_keywords
from reviewdigest.library.subjects.related_jobs import related_job
from reviewdigest.problems import Problem, Severity, error, errors
from reviewdigest.project.folder import Project
from reviewdigest.records.read import located
from reviewdigest.request import Report
from reviewdigest.site import plan
from reviewdigest.site.assets import assets
from reviewdigest.site.exports.tables import tables
from reviewdigest.site.frame import Frame, frame_for
from reviewdigest.site.jobs import CardJob, ListEntry, PaperJob
from reviewdigest.site.link_check import Link, editors_links, link_warnings, pages_to_read
from reviewdigest.site.lists.issues import WholeIssue, issue_warnings, issues_of
from reviewdigest.site.lists.listings import list_jobs
from reviewdigest.site.navigation import navigation_warnings
from reviewdigest.site.search.shards import write_index
from reviewdigest.site.size import size_warnings
from reviewdigest.site.tools import Rendering

_NO_RECORDS = "found no records to publish"
_SET_BASE_URL = "Set base_url in reviewdigest.toml, or pass --base-url."
_NO_BASE_URL = "there is no base URL, so feeds, the sitemap and sharing tags are left out"
_NOT_FOUND_PAGE = "Under a sub-path the 404 page needs one too, for its links and styles."


class MadeSite(NamedTuple):
    report: Report
    paper_jobs: Sequence[PaperJob] = ()


def read_library(project: Project, engine: Engine) -> Library:
    return group(survey_project(project, engine), project, engine.load)


def make_site(project: Project, library: Library, engine: Engine) -> MadeSite:
    """Everything up to the moment that the site's folder changes."""
    frame, papers = open_frame(project, library, engine), library.papers
    rendering = Rendering(frame)
    relations = engine.start([related_job(library, project.settings, engine)], "Related")
    issues = issues_of(library, project.issues, project.settings)
    links = _open_links(project, library, issues, engine)
    cards = engine.run([CardJob(paper) for paper in papers], "Cards", rendering)
    paper_jobs = plan.paper_jobs(papers, cards, *relations())
    rendered = engine.run(paper_jobs, "Papers", rendering)
    entries = list(map(ListEntry, papers, cards, rendered))

    problems = [*reading_problems(project, library), *_page_problems(entries, library)]
    if engine.out and stops(project, problems):
        return MadeSite(Report(False, problems, drafts=len(library.waiting)))

    pages = [*plan.withdrawal_jobs(library), *list_jobs(entries, issues, project, frame)]
    problems += dict.fromkeys(problem for found in engine.run(pages, "Lists", rendering) for problem in found)
    for path, data in tables(entries):
        engine.write(path, data)
    if project.settings.search and engine.out:
        write_index(entries, engine)

    problems += link_warnings(links, engine.outputs, engine.read, project.settings)
    problems += issue_warnings(project.issues, issues, library)
    problems += _site_problems(project, library, frame, engine)
    return MadeSite(_report(project, library, problems, engine), paper_jobs)


def open_frame(project: Project, library: Library, engine: Engine) -> Frame:
    """Writes the files that every page needs, and gives what every page has in common."""
    for path, data in assets(project.static, project.settings, project.catalogue):
        engine.write(path, data)
    return frame_for(project, library)


def reading_problems(project: Project, library: Library) -> list[Problem]:
    problems = [*project.fatal, *project.problems, *library.problems]
    if _is_empty(project, problems, library):
        hint = "Put .json or .jsonl files of reviews there, or run `reviewdigest add FILE...`."
        problems.append(error(_NO_RECORDS, hint, file=", ".join(project.request.content))._replace(is_fatal=True))
    return problems


def stops(project: Project, problems: Sequence[Problem]) -> bool:
    request, found = project.request, errors(problems)
    if project.fatal or any(problem.is_fatal for problem in found):
        return True
    is_warned = any(problem.severity is Severity.WARNING for problem in problems)
    return (bool(found) and not request.keep_going) or (is_warned and request.strict)


def _is_empty(project: Project, problems: Sequence[Problem], library: Library) -> bool:
    """A site whose papers are all hidden, withdrawn or still drafts is built, so that their pages go."""
    if library.papers or library.withdrawn or (errors(problems) and not project.request.keep_going):
        return False
    return bool(errors(problems)) or not library.known


def _open_links(project: Project, library: Library, issues: Sequence[WholeIssue], engine: Engine) -> list[Link]:
    """Finds the links in the editor's published texts, and writes the images that those lead to."""
    links = editors_links(library.papers, library.withdrawn, project.pages, issues, project.settings.base_url)
    for path in sorted(project.images.keys() & {link.path for link in links}):
        engine.write(path, project.images[path])
    engine.will_read(pages_to_read(links))
    return links


def _page_problems(entries: Sequence[ListEntry], library: Library) -> Iterator[Problem]:
    found: dict[Problem, None] = {}
    for entry in entries:
        for content, problems in entry.rendered.problems.items():
            record = library.records[content]
            found.update((p.at(record.file, record.line), None) for p in located(problems, record.outline))
    return iter(found)


def _site_problems(project: Project, library: Library, frame: Frame, engine: Engine) -> Iterator[Problem]:
    settings = project.settings
    if library.waiting and engine.out and not project.request.drafts:
        message = f"left out {counted(len(library.waiting), 'draft')}"
        yield Problem(Severity.NOTICE, message, "`reviewdigest serve` shows what waits, and lets you approve it.")
    yield from navigation_warnings(project, library.papers, frame.contents)
    if project.templates:
        # Imported here, because a process that only hands out work has no other use for Jinja.
        from reviewdigest.theme.overrides import template_warnings

        yield from template_warnings(project.templates, any(len(paper.current) > 1 for paper in library.papers))
    yield from size_warnings(engine.outputs.values(), settings)
    if engine.out and not settings.base_url:
        yield Problem(Severity.NOTICE, _NO_BASE_URL, f"{_SET_BASE_URL} {_NOT_FOUND_PAGE}")
    if not engine.out:
        yield from alike_keywords(library.papers)
    if library.papers and not engine.out and not settings.contact:
        hint = "Set contact in reviewdigest.toml, to an email or web address."
        yield Problem(Severity.NOTE, "the site has no contact, so authors cannot report a problem with a review", hint)


def _report(project: Project, library: Library, problems: list[Problem], engine: Engine) -> Report:
    return Report(
        ok=not stops(project, problems),
        problems=problems,
        base_url=project.settings.base_url,
        reviews=sum(len(paper.reviews) for paper in library.papers),
        pages=sum(path.endswith(".html") for path in engine.outputs),
        size=sum(output.size for output in engine.outputs.values()),
        drafts=len(library.waiting),
    )


def finish(project: Project, report: Report, engine: Engine) -> Report:
    """Moves the site into its folder, unless something stops the build."""
    if not (report.ok and engine.folder):
        return report
    hint = "No build claims it, so none will update or remove it. If it is out of date, delete it."
    strays = [
        Problem(
            Severity.WARNING,
            "this page is published, but is no part of the site",
            hint,
            f"{project.request.out}/{path}",
        )
        for path in engine.folder.unclaimed(engine.outputs)
        if urls.is_in_own_folder(path)
    ]
    if strays and project.request.strict:
        return report._replace(ok=False, problems=[*report.problems, *strays])
    engine.commit()
    return report._replace(problems=[*report.problems, *strays])
