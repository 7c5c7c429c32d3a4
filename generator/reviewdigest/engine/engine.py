"""Does the jobs whose results are not already in the site. Reuse has this one rule, and no dependency graph."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from msgspec import msgpack

from reviewdigest.engine.cache import Cache, decoded
from reviewdigest.engine.folder import Seen, SiteFolder
from reviewdigest.engine.jobs import Batch, Delivery, Done, Job, Setup, Workshop
from reviewdigest.engine.pool import Pool
from reviewdigest.engine.progress import Progress
from reviewdigest.engine.stage import Output, Stage
from reviewdigest.engine.workspace import workspace
from reviewdigest.hashes import hash_of

R = TypeVar("R")

_EFFORT_OF_A_BATCH = 60
_EFFORT_WORTH_WORKERS = 400


class Engine:
    """It can serve many builds of one folder, as the preview needs, and then keeps the last one's results in memory."""

    def __init__(self, out: Path | None, cache: Cache, stage: Stage, pool: Pool, progress: Progress, basis: bytes):
        self.outputs: dict[str, Output] = {}  # of the build in progress
        self.out, self.stage, self.pool, self.progress = out, stage, pool, progress
        self._cache, self._basis = cache, basis
        self._workshop = Workshop()
        self._staged: dict[str, bytes] = {}
        self._used: dict[bytes, Done[Any]] = {}
        self._known: dict[bytes, Done[Any]] = {}
        self._folder: SiteFolder | None = None
        self._seen: Seen | None = None

    @property
    def is_cold(self) -> bool:
        return self._cache.is_empty

    def begin(self) -> None:
        """Start a build."""
        self._known |= self._used
        self.outputs, self._used, self._folder = {}, {}, None

    @property
    def folder(self) -> SiteFolder | None:
        """Scanned when it is first needed."""
        if self._folder is None:
            self.scan()
        return self._folder

    def scan(self) -> None:
        """Look at what the site's folder holds. Raises Failure if it is not ours."""
        if self.out:
            if self._seen is None:
                stored = self._cache.get(self._key(b"seen"))
                self._seen = decoded(msgpack.Decoder(Seen), stored) if stored else {}
            self._folder = SiteFolder(self.out, dict(self._seen))

    def run(self, jobs: Sequence[Job[R]], label: str, setup: Setup | None = None, afresh: bool = False) -> list[R]:
        """The jobs' results, in order. Their files become outputs as soon as each is ready."""
        return self.start(jobs, label, setup, afresh)()

    def start(
        self, jobs: Sequence[Job[R]], label: str, setup: Setup | None = None, afresh: bool = False
    ) -> Callable[[], list[R]]:
        """As `run`, but other work can be done before the results are asked for."""
        basis = self._basis + (setup.key if setup else b"")
        keys = [hash_of(basis + msgpack.encode(job.identity())) for job in jobs]
        self.progress.tick()
        stale = {key: job for key, job in zip(keys, jobs, strict=True) if afresh or not self._reuse(key, job.returns)}
        under_way = self._dispatch(list(stale.values()), setup)

        def results() -> list[R]:
            deliveries = self.progress.track(self._ticking(under_way), len(stale), label)
            for delivery, (key, job) in zip(deliveries, stale.items(), strict=True):
                self._take(key, delivery, job.returns)
            return [self._used[key].result for key in keys]

        return results

    def abandon(self) -> None:
        """Stop a build midway. Work that was under way may have replaced staged files, so none is trusted."""
        self.pool.dismiss()
        self._staged = {}

    def write(self, path: str, data: bytes) -> None:
        """Add a file that takes no work to make."""
        if self._staged.get(path) != hash_of(data):
            self._staged[path] = self.stage.write(path, data).hash
        self.outputs[path] = Output(path, self._staged[path], len(data))

    def will_read(self, paths: frozenset[str]) -> None:
        """Name the outputs that `read` will be asked for, before they are made."""
        self.stage = self.stage._replace(wanted=paths)

    def read(self, path: str) -> bytes:
        """An output of this build, whether it was made now or is already in the site."""
        is_staged = self._staged.get(path) == self.outputs[path].hash
        return (self.out / path if self.out and not is_staged else self.stage.file(path)).read_bytes()

    def load(self, name: bytes) -> bytes:
        return self._cache.require(name)

    def recall(self, key: bytes, returns: type[R]) -> R | None:
        """The rule of reuse holds for a whole build as for one job: the same inputs give the same files."""
        return self._used[self._key(key)].result if self._reuse(self._key(key), returns) else None

    def remember(self, key: bytes, result: object) -> None:
        """Keep a whole build for `recall`, and forget all that it did not use."""
        self._cache.put(self._key(key), msgpack.encode(Done(result, tuple(self.outputs.values()), ())))
        kept = chain.from_iterable(done.kept for done in self._used.values())
        self._cache.forget_all_but({self._key(key), self._key(b"seen"), *self._used, *kept})
        self._known = {}

    def commit(self) -> None:
        """Make the site's folder hold this build's outputs, and none of an earlier one's."""
        if self.folder:
            seen = self.folder.commit(self.outputs.values(), self.stage)
            self._staged = {}
            if seen != self._seen:
                self._cache.put(self._key(b"seen"), msgpack.encode(seen))
                self._seen = seen

    def save(self) -> None:
        self._cache.save()

    def _key(self, name: bytes) -> bytes:
        return hash_of(self._basis + name)

    def _reuse(self, key: bytes, returns: Any) -> bool:
        done = self._known.get(key)
        if done is None and (stored := self._cache.get(key)):
            done = decoded(_done_decoder(returns), stored)
        if done is None or not all(map(self._holds, done.outputs)):
            return False
        self._use(key, done)
        return True

    def _holds(self, output: Output) -> bool:
        return self._staged.get(output.path) == output.hash or bool(self.folder and self.folder.holds(output))

    def _use(self, key: bytes, done: Done[Any]) -> None:
        self._used[key] = done
        for output in done.outputs:
            self.outputs[output.path] = output

    def _take(self, key: bytes, delivery: Delivery, returns: Any) -> None:
        for name, data in delivery.kept.items():
            self._cache.put(name, data)
        self._cache.put(key, delivery.done)
        done = decoded(_done_decoder(returns), delivery.done)
        for output in done.outputs:
            self._staged[output.path] = output.hash
        self._use(key, done)

    def _dispatch(self, jobs: list[Job[Any]], setup: Setup | None) -> Iterator[list[Delivery]]:
        batches = (Batch(setup, self.stage, part, self._needed_by(part)) for part in _by_effort(jobs))
        is_long = len(jobs) > 1 and sum(job.effort() for job in jobs) >= _EFFORT_WORTH_WORKERS
        if jobs and self.pool.size > 1 and (is_long or self.pool.is_running):
            return self.pool.map(batches, jobs[0].most_at_once)
        return (self._workshop.run(batch, self.progress.tick) for batch in batches)

    def _ticking(self, batches: Iterable[list[Delivery]]) -> Iterator[Delivery]:
        for deliveries in batches:
            yield from deliveries
            self.progress.tick()

    def _needed_by(self, jobs: Iterable[Job[Any]]) -> dict[bytes, bytes]:
        return {name: self._cache.require(name) for job in jobs for name in job.needs()}


@contextmanager
def open_engine(
    root: Path, out: Path | None, pool: Pool, progress: Progress, basis: bytes, clean: bool
) -> Iterator[Engine]:
    """`basis` stands for the code. With no `out`, nothing is written or kept."""
    with workspace(root, out, progress.waiting) as room, Cache(room.cache, clean) as opened:
        # A cache that came from elsewhere, as in a clone, is in another folder, and none of its keys match.
        origin = b"%d" % os.stat(room.cache.parent).st_ino
        try:
            yield Engine(out, opened, Stage(room.scratch, out is not None), pool, progress, basis + origin)
        finally:
            pool.dismiss()


@cache
def _done_decoder(returns: Any) -> msgpack.Decoder[Done[Any]]:
    return msgpack.Decoder(Done[returns])


def _by_effort(jobs: Iterable[Job[Any]]) -> Iterator[list[Job[Any]]]:
    batch, effort = [], 0.0
    for job in jobs:
        batch.append(job)
        effort += job.effort()
        if effort >= _EFFORT_OF_A_BATCH:
            yield batch
            batch, effort = [], 0
    if batch:
        yield batch
