"""Do the jobs whose results are not already in the site. Reuse has this one rule, and no dependency graph."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

from reviewdigest.build.inputs import code_version
from reviewdigest.build.pool import REVIEWS_WORTH_A_POOL, Pool, batched
from reviewdigest.build.request import Progress
from reviewdigest.build.tasks import render_batch
from reviewdigest.digests import digest, digest_of
from reviewdigest.model import Output
from reviewdigest.output.cache import Cache
from reviewdigest.output.stage import Stage
from reviewdigest.site.jobs import Excerpts, PageJob, Result, ReviewJob, Site
from reviewdigest.site.search_index import index_shard


class ShardJob(NamedTuple):
    name: str
    with_runtime: bool
    excerpts: tuple[bytes, ...]

    def key(self, code: bytes) -> bytes:
        return digest(b"".join((code, ascii(self[:2]).encode(), *self.excerpts)))


Job = TypeVar("Job", ReviewJob, PageJob, ShardJob)
Filled = TypeVar("Filled", PageJob, ShardJob)
Finish = Callable[[], list[Result]]  # waits for the jobs that were begun

_REVIEWS_PER_BATCH = 20
_EXCERPTS_PER_BATCH = 500
_RECENT_EXCERPTS = 12_000
_PAGES_WORTH_A_POOL = 3000


class Maker:
    def __init__(self, site: Site, cache: Cache, stage: Stage, in_site: Callable[[Output], bool], progress: Progress):
        self._site, self._site_key = site, digest_of(site)
        self._cache, self._stage, self._in_site, self._progress = cache, stage, in_site, progress
        self._excerpt = lru_cache(_RECENT_EXCERPTS)(cache.get_bytes)  # a card appears in about ten lists

    def reviews(self, jobs: Sequence[ReviewJob], pool: Pool) -> list[Result]:
        def run(stale: list[ReviewJob]) -> Iterator[Result]:
            return self._render(batched(stale, _REVIEWS_PER_BATCH), pool, len(stale) >= REVIEWS_WORTH_A_POOL)

        return self._begin(jobs, self._site_key, run, "Papers")()

    def pages(self, jobs: Sequence[PageJob], pool: Pool) -> list[Result]:
        def run(stale: list[PageJob]) -> Iterator[Result]:
            return self._render(_by_weight(map(self._filled, stale)), pool, len(stale) >= _PAGES_WORTH_A_POOL)

        return self._begin(jobs, self._site_key, run, "Lists")()

    def shards(self, jobs: Sequence[ShardJob], scratch: Path) -> list[Result]:
        def index(shard: ShardJob) -> Result:
            outputs: list[Output] = []

            def write(path: str, data: bytes) -> None:
                outputs.append(self._stage.write(path, data))

            with TemporaryDirectory(dir=scratch) as work:
                index_shard(
                    shard.name, self._filled(shard).excerpts, shard.with_runtime, Path(work), write, lambda: None
                )
            return Result(tuple(outputs))

        return self._begin(jobs, code_version(), lambda stale: map(index, stale), "Search")()

    def _begin(
        self, jobs: Sequence[Job], basis: bytes, run: Callable[[list[Job]], Iterator[Result]], label: str
    ) -> Finish:
        keys = [job.key(basis) for job in jobs]
        results: list[Result] = [self._cache.get(key) for key in keys]
        stale = [n for n, result in enumerate(results) if not (result and all(map(self._in_site, result.outputs)))]
        made = run([jobs[n] for n in stale])

        def finish() -> list[Result]:
            for result, n in zip(self._progress.track(made, len(stale), label), stale, strict=True):
                results[n] = result._replace(excerpts=self._stored(result.excerpts)) if result.excerpts else result
                self._cache.put(keys[n], results[n])
            self._cache.keep(chain.from_iterable(result.excerpts or () for result in results))
            return results

        return finish

    def _render(self, batches: Iterable[Sequence[ReviewJob | PageJob]], pool: Pool, worth_it: bool) -> Iterator[Result]:
        tasks = ((self._site, self._stage, batch) for batch in batches)
        return chain.from_iterable(pool.map(render_batch, tasks, worth_it))

    def _stored(self, excerpts: Excerpts) -> Excerpts:
        """Each excerpt goes to the cache, and its digest takes its place, so that memory holds only cards."""
        names = Excerpts(*(excerpt and digest(excerpt) for excerpt in excerpts))
        for name, excerpt in zip(names, excerpts, strict=True):
            if excerpt:
                self._cache.put_bytes(name, excerpt)
        return names

    def _filled(self, job: Filled) -> Filled:
        return job._replace(excerpts=tuple(map(self._excerpt, job.excerpts)))


def _by_weight(jobs: Iterable[PageJob]) -> Iterator[list[PageJob]]:
    batch, weight = [], 0
    for job in jobs:
        batch.append(job)
        weight += 2 + len(job.excerpts)
        if weight >= _EXCERPTS_PER_BATCH:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
