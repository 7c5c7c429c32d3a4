"""A build, from taking the lock to moving the files into place."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from reviewdigest.build.inputs import Run, code_version, gather
from reviewdigest.build.pool import REVIEWS_WORTH_A_POOL, Pool
from reviewdigest.build.request import Progress, Report, Request
from reviewdigest.bundled import PACKAGE, bundled
from reviewdigest.digests import digest_of
from reviewdigest.model import Output
from reviewdigest.output.cache import Cache, Damaged, open_cache
from reviewdigest.output.folder import SiteFolder, refuse_overlap
from reviewdigest.output.stage import Stage
from reviewdigest.output.workspace import is_own_folder, workspace
from reviewdigest.problems import Failure, system_error
from reviewdigest.records.discover import CONTENT, find_content
from reviewdigest.theme.files import STATIC, TEMPLATES


def build(request: Request, progress: Progress | None = None) -> Report:
    """Problems in the content or on the disk are in the report, and are never raised."""
    progress = progress or Progress()
    try:
        if request.out and not is_own_folder(request.out):
            theme = TEMPLATES, STATIC, bundled(TEMPLATES), bundled(STATIC)
            refuse_overlap(request.out, [*request.content, CONTENT, *theme, PACKAGE])
        content = find_content(request.content)
        with workspace(request.out, progress.waiting) as room, Pool(request.jobs) as pool, _without_collector():
            if len(content.records) >= REVIEWS_WORTH_A_POOL and (request.clean or not room.cache.exists()):
                pool.start(2 * len(content.records) // REVIEWS_WORTH_A_POOL)
            run = Run(request, gather(request, content), room.scratch, pool, progress)
            try:
                with open_cache(room.cache, request.clean) as cache:
                    return _build(run, cache)
            except Damaged:
                pool.dismiss()
                with open_cache(room.cache, clean=True) as cache:
                    return _build(run, cache)
    except Failure as failure:
        return Report(False, list(failure.problems))
    except OSError as fault:
        return Report(False, [system_error(fault)])


def _build(run: Run, cache: Cache) -> Report:
    request, inputs = run.request, run.inputs
    seen_key = digest_of("seen", code_version())
    seen = cache.get(seen_key) or {}
    folder = SiteFolder(request.out, dict(seen)) if request.out else None
    stage = Stage(str(run.scratch / "site") if folder else None)

    # The rule of reuse holds for the whole site as for one page: the same inputs give the same files.
    report, rows = cache.get(inputs.key) or (None, ())
    outputs = list(map(Output._make, rows))
    reused = bool(report and folder and all(map(folder.holds, outputs)))
    if not reused:
        from reviewdigest.build.pipeline import make_site  # an unchanged site needs none of its imports

        report, outputs = make_site(run, cache, stage, folder)
    assert isinstance(report, Report)
    if report.succeeded and folder:
        if (now := folder.commit(outputs, stage)) != seen:
            cache.put(seen_key, now)
        if not reused:
            cache.put(inputs.key, (report, list(map(tuple, outputs))))
            cache.forget_unused()
    return report


@contextmanager
def _without_collector() -> Iterator[None]:
    """Planning makes millions of small objects that all live to the end. Collecting them often is wasted time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 50, 50)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
