"""`serve`: build into a folder of its own, and again on every edit, with the changed page first."""

import errno
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
from msgspec.structs import replace

from reviewdigest import pipeline, urls
from reviewdigest.building import engine_for, problems_in
from reviewdigest.commands import terminal
from reviewdigest.commands.preview.served import ServedSite
from reviewdigest.commands.preview.server import HOST, SECONDS_BETWEEN_LOOKS, PreviewServer
from reviewdigest.commands.preview.watch import Watcher
from reviewdigest.counts import counted
from reviewdigest.editing.shelf import Shelf, paper_stems
from reviewdigest.engine.cache import Damaged
from reviewdigest.engine.engine import Engine
from reviewdigest.engine.workspace import unused_folder
from reviewdigest.hashes import hash_of, hash_of_values
from reviewdigest.identifiers import PaperId
from reviewdigest.library.grouping import Library
from reviewdigest.problems import Failure, Problem, Severity, error, errors
from reviewdigest.project.discover import CONTENT, DRAFTS, EDITORIAL, SETTINGS, find_content
from reviewdigest.project.editorial import Editorial
from reviewdigest.project.folder import Project, ProjectReader, own_settings
from reviewdigest.project.settings import load_settings
from reviewdigest.request import Report, Request
from reviewdigest.site.jobs import PaperJob
from reviewdigest.site.tools import Rendering
from reviewdigest.theme.catalogue import LOCALES
from reviewdigest.theme.files import STATIC, TEMPLATES

_MOST_PAGES_FIRST = 10
_SECONDS_TO_LOAD_A_PAGE = 0.4


class _Overtaken(Exception):
    """Another edit has come, so the rest of this build is of no use."""


class _Watching(terminal.TerminalProgress):
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher

    def tick(self) -> None:
        if self._watcher.has_changed():
            raise _Overtaken


def preview(content: tuple[str, ...], port: int, base_url: str | None, open_browser: bool) -> None:
    root = Path.cwd()
    with _listening(port) as server, unused_folder(root, "preview") as site, suppress(KeyboardInterrupt):
        session = _Session(Request(root, site, content, base_url, drafts=True, preview=True), server, open_browser)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        clean = False
        while True:
            with suppress(Damaged), engine_for(session.request, _Watching(session.watcher), clean) as engine:
                session.follow_edits(engine)
            clean = True


def _listening(port: int) -> PreviewServer:
    try:
        return PreviewServer(port)
    except OSError as fault:
        cause = "is already in use" if fault.errno == errno.EADDRINUSE else f"cannot be used: {fault.strerror}"
        raise Failure(
            error(f"port {port} {cause}", "Choose another with --port, or any free one with --port 0.")
        ) from None


class _Session:
    """What the preview knows between edits."""

    def __init__(self, request: Request, server: PreviewServer, open_browser: bool) -> None:
        self.request, self._server, self._open_browser = request, server, open_browser
        watched = [*(str(Path(path)) for path in request.content), CONTENT, DRAFTS, TEMPLATES, STATIC, LOCALES]
        self._decisions = [EDITORIAL, SETTINGS, str(Path(CONTENT, EDITORIAL))]
        with suppress(Failure):  # the first build says so
            found = find_content(request.folder, request.content)
            self._decisions += [*found.editorial, *found.other_settings]
        self.watcher = Watcher(list(dict.fromkeys([*watched, *self._decisions])))
        # A paper is hidden from the moment that its entry is saved, and not only once a listing has shown that.
        server.is_behind = lambda: self.watcher.is_behind(self._decisions)
        server.catch_up = self._catch_up
        self._reader = ProjectReader(request)
        settings = load_settings(own_settings(request.folder), [], base_url=request.base_url)
        self._last_good = ServedSite(urls.base_path(settings.base_url), is_complete=True)
        self._paper_jobs: dict[PaperId, PaperJob] = {}
        self._taken_down: set[tuple[str, str, bool]] = set()  # in the last good site
        self._address = ""
        self._shelf: Shelf | None = None
        self._is_urged = False

    def _catch_up(self) -> None:
        """Called from the server's threads. When it returns, nothing is served from before the last write."""
        if not self.watcher.is_current():
            self.watcher.urged.set()
        while self.watcher.urged.is_set():
            time.sleep(SECONDS_BETWEEN_LOOKS)

    def follow_edits(self, engine: Engine) -> None:
        while True:
            try:
                self._rebuild(engine)
                engine.pool.dismiss()  # idle workers would only hold memory
                self.watcher.wait_for_change()
            except _Overtaken:
                engine.abandon()
            self._server.served = None
            self._is_urged = self.watcher.urged.is_set()
            self.watcher.settle()

    def _rebuild(self, engine: Engine) -> None:
        started, self._server.served = time.monotonic(), None
        engine.begin()
        try:
            report = self._build(engine)
        except (Failure, OSError) as fault:
            engine.abandon()
            report = Report(False, problems_in(fault, self.request.folder))
        engine.save()
        warnings = [problem for problem in report.problems if problem.severity is Severity.WARNING]
        self._server.served = self._last_good._replace(
            problems=_text(errors(report.problems)), warnings=_text(warnings), shelf=self._shelf
        )
        if self._address:  # once is enough for what does not change
            report = report._replace(problems=[one for one in report.problems if one.severity is not Severity.NOTICE])
        terminal.show_report(report, time.monotonic() - started, "")
        self._announce()

    def _build(self, engine: Engine) -> Report:
        self._shelf = None
        project = self._reader.read(find_content(self.request.folder, self.request.content))
        taken_down = _taken_down(project.editorial)
        if not taken_down <= self._taken_down:  # the last good site holds it, and is shown if this build fails
            self._last_good = self._last_good._replace(outputs={})
        library = pipeline.read_library(project, engine)
        self._shelf = Shelf(project, library)
        if not pipeline.stops(project, pipeline.reading_problems(project, library)):
            rendering = Rendering(pipeline.open_frame(project, library, engine))
            self._server.served = self._served(project, engine)
            engine.run(list(self._first_jobs(library)), "Papers", rendering, afresh=True)
            if self._is_urged:  # the editor is waiting for a page, which the rest of the build would slow
                self.watcher.urged.wait(_SECONDS_TO_LOAD_A_PAGE)
        made = pipeline.make_site(project, library, engine)
        report = pipeline.finish(project, made.report, engine)
        if report.ok:
            engine.remember(project.key, made.report)
            self._paper_jobs = {job.paper.id: job for job in made.paper_jobs}
            self._last_good = self._served(project, engine)._replace(is_complete=True)
            self._taken_down = taken_down
        return report

    def _first_jobs(self, library: Library) -> Iterator[PaperJob]:
        """The papers that are open in a browser or have just changed, with the related papers that they had.

        Finding those afresh takes the whole site. The rest of the build does so, and mends the page if need be.
        """
        before, opened = self._paper_jobs, self._server.open_pages()
        changed = [paper for paper in library.papers if paper.id not in before or before[paper.id].paper != paper]
        stems = {stem for path in opened for stem in paper_stems(path)}
        first = {paper.id: paper for paper in library.papers if paper.id.stem in stems} if stems else {}
        if len(changed) <= _MOST_PAGES_FIRST:
            first |= {paper.id: paper for paper in changed}
        unchanged = {str(paper.id) for paper in library.papers} - {str(paper.id) for paper in changed}
        for paper in first.values():
            job = before.get(paper.id, PaperJob(paper, ()))
            yield replace(job, paper=paper, neighbours=tuple(one for one in job.neighbours if one.paper in unchanged))

    def _served(self, project: Project, engine: Engine) -> ServedSite:
        assert engine.out
        static = [output.hash for path, output in engine.outputs.items() if path.startswith(urls.STATIC)]
        theme = hash_of_values(static, list(map(hash_of, project.images.values())))
        base_path, folders = urls.base_path(project.settings.base_url), (engine.stage.file(""), engine.out)
        return ServedSite(base_path, engine.outputs, folders, theme.hex(), project.key.hex(), shelf=self._shelf)

    def _announce(self) -> None:
        address = f"http://{HOST}:{self._server.server_port}{self._last_good.base_path}"
        first_page = address
        if address != self._address:
            click.echo(f"Previewing at {click.style(address, bold=True)} (Ctrl-C stops)")
            if self._shelf and self._shelf.queue:
                first_page += urls.DRAFTS
                click.echo(f"{counted(len(self._shelf.queue), 'draft')} to read at {first_page}")
        if self._open_browser and not self._address:
            threading.Thread(target=webbrowser.open, args=(first_page,), daemon=True).start()
        self._address = address


def _taken_down(editorial: Editorial) -> set[tuple[str, str, bool]]:
    """The paper, the review's tag if it is only one, and whether even a notice must not be shown."""
    found = set()
    for paper, rulings in editorial.rulings.items():
        found |= {(paper, one.tag, one.hidden) for one in rulings.reviews if one.hidden or one.withdrawn}
        found |= {(paper, "", rulings.hidden)} if rulings.hidden or rulings.withdrawn else set()
    return found


def _text(problems: list[Problem]) -> str:
    return click.unstyle("\n".join(terminal.problem_lines(problems)))
