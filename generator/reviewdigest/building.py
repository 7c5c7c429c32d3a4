"""One build, from taking the lock to saving the cache."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from reviewdigest.bundled import PACKAGE, bundled
from reviewdigest.engine.cache import Damaged
from reviewdigest.engine.engine import Engine, open_engine
from reviewdigest.engine.folder import refuse_overlap
from reviewdigest.engine.garbage import collected_seldom
from reviewdigest.engine.pool import Pool
from reviewdigest.engine.progress import Progress
from reviewdigest.engine.workspace import is_own_folder
from reviewdigest.problems import Failure, Problem, system_error
from reviewdigest.project.discover import CONTENT, DRAFTS, find_content
from reviewdigest.project.folder import Project, ProjectReader, code_version
from reviewdigest.request import Report, Request
from reviewdigest.theme.files import STATIC, TEMPLATES

T = TypeVar("T")

_FILES_FOR_A_WORKER = 150
_WORKERS_MODULES = "reviewdigest.library.reading", "reviewdigest.site.render"


def build(request: Request, progress: Progress | None = None) -> Report:
    """Problems in the content or on the disk are in the report, and are never raised."""
    try:
        return with_project(request, progress or Progress(), _build)
    except (Failure, OSError) as fault:
        return Report(False, problems_in(fault, request.folder))


def with_project(request: Request, progress: Progress, work: Callable[[Project, Engine], T]) -> T:
    """A damaged cache costs only time: the work starts again without it."""

    def attempt(clean: bool) -> T:
        with engine_for(request, progress, clean) as engine:
            content = find_content(request.folder, request.content)
            if engine.is_cold:
                engine.pool.start(len(content.records) // _FILES_FOR_A_WORKER)
            return work(ProjectReader(request).read(content), engine)

    try:
        return attempt(request.clean)
    except Damaged:
        return attempt(clean=True)


@contextmanager
def engine_for(request: Request, progress: Progress, clean: bool) -> Iterator[Engine]:
    root, out = request.folder, request.out and request.folder / request.out
    if not root.is_dir():
        raise FileNotFoundError(2, "there is no such folder", str(root))
    if out and not is_own_folder(root, out):
        theme = TEMPLATES, STATIC, bundled(TEMPLATES), bundled(STATIC)
        refuse_overlap(root, out, [*request.content, CONTENT, DRAFTS, *theme, PACKAGE])
    pool = Pool(request.jobs, _WORKERS_MODULES)
    with collected_seldom(), open_engine(root, out, pool, progress, code_version(), clean) as engine:
        yield engine


def problems_in(fault: Failure | OSError, root: Path) -> list[Problem]:
    """With files named from the digest's folder, as in every other message."""
    problems = fault.problems if isinstance(fault, Failure) else [system_error(fault)]
    return [
        problem._replace(file=str(Path(problem.file).relative_to(root)))
        if Path(problem.file).is_relative_to(root)
        else problem
        for problem in problems
    ]


def _build(project: Project, engine: Engine) -> Report:
    # Imported here, so that the workers are starting meanwhile.
    from reviewdigest.pipeline import finish, make_site, read_library

    engine.scan()  # so that a folder that is not ours is refused before any work
    recalled = engine.recall(project.key, Report)
    report = recalled or make_site(project, read_library(project, engine), engine).report
    finished = finish(project, report, engine)
    if finished.ok and not recalled:
        engine.remember(project.key, report)
    engine.save()
    return finished
