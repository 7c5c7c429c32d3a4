"""Worker processes. They are always started afresh, as macOS and Windows require, so all systems run alike.

The standard pools are not used because they can hang when a worker dies while sending its result,
and leave workers behind when the parent is killed. Here each worker has its own pipes, and either
side sees the other's death as the end of a file.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from typing import Self

from reviewdigest.engine.jobs import Batch, Delivery
from reviewdigest.problems import Failure, error

_BATCHES_AHEAD = 3
_SECONDS_BETWEEN_TICKS = 0.02


def _available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_turn(
    running: deque[Future[list[Delivery]]], waiting: Iterator[Future[list[Delivery]]]
) -> Iterator[list[Delivery]]:
    while running:
        while wait([running[0]], _SECONDS_BETWEEN_TICKS).not_done:
            yield []  # so that the build can be abandoned during a long job
        deliveries = running.popleft().result()
        running.extend(islice(waiting, 1))
        yield deliveries


class Pool:
    def __init__(self, size: int | None, preload: Sequence[str]) -> None:
        """`preload` names the modules that the jobs will need, which each worker imports whenever it has to wait."""
        self._preload = preload
        self.size = size or _available_cores()
        self._threads = ThreadPoolExecutor(self.size)
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        self._workers: list[subprocess.Popen[bytes]] = []
        self._starting = threading.Lock()
        self._is_dismissing = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.dismiss()

    @property
    def is_running(self) -> bool:
        return bool(self._workers)

    def dismiss(self) -> None:
        """End every worker, even in the middle of a task. The pool can be used again."""
        with self._starting:
            self._is_dismissing = True
            for worker in self._workers:
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            with suppress(OSError):  # a pipe that still holds part of a task
                worker.__exit__(None, None, None)
            worker.wait()
        self._threads, self._idle, self._workers = ThreadPoolExecutor(self.size), queue.SimpleQueue(), []
        self._is_dismissing = False

    def start(self, count: int) -> None:
        """Ahead of the work, so that the workers load while this process is still preparing it."""
        for _ in range(min(count, self.size) if self.size > 1 else 0):
            self._idle.put(self._threads.submit(self._start).result())

    def map(self, batches: Iterable[Batch], most_at_once: int | None) -> Iterator[list[Delivery]]:
        """In order. The first start at once, and the rest are drawn only a little ahead, to bound memory."""
        waiting = (self._threads.submit(self._call, batch) for batch in batches)
        return _in_turn(deque(islice(waiting, most_at_once or _BATCHES_AHEAD * self.size)), waiting)

    def _call(self, batch: Batch) -> list[Delivery]:
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            worker = self._start()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(pickle.dumps(batch, pickle.HIGHEST_PROTOCOL), worker.stdin)  # the outer one marks its end
            worker.stdin.flush()
            reply: list[Delivery] | Exception = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            hint = "It may have run out of memory. Build again, perhaps with fewer --jobs."
            raise Failure(error(f"a worker process died (status {worker.wait()})", hint)) from None
        self._idle.put(worker)
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _start(self) -> subprocess.Popen[bytes]:
        if hasattr(signal, "pthread_sigmask"):  # inherited, so that Ctrl-C reaches the parent alone
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        with self._starting:
            if self._is_dismissing:
                raise Failure(error("the build was stopped"))
            command = [sys.executable, "-P", "-m", "reviewdigest.engine.worker", *self._preload]
            self._workers.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            return self._workers[-1]
