"""A worker process: it runs each batch that arrives on standard input, and ends when that closes."""

import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from importlib import import_module
from typing import BinaryIO

from reviewdigest.engine.garbage import collected_seldom
from reviewdigest.engine.jobs import Workshop

_SECONDS_BETWEEN_BATCHES = 0.02


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = _private_pipes()
    batches: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, batches), daemon=True).start()
    workshop, modules = Workshop(), sys.argv[1:]
    while True:
        try:
            batch = pickle.loads(_next(batches, modules))
            reply = pickle.dumps(workshop.run(batch), pickle.HIGHEST_PROTOCOL)
        except Exception as fault:  # raised again in the parent
            fault.add_note(traceback.format_exc())
            reply = pickle.dumps(fault)
        try:
            replies.write(reply)
            replies.flush()
        except OSError:
            os._exit(0)


def _next(batches: "queue.SimpleQueue[bytes]", modules: list[str]) -> bytes:
    """While the parent is busy between two steps of a build, there is time to import what a later one needs."""
    while modules:
        try:
            return batches.get(timeout=_SECONDS_BETWEEN_BATCHES)
        except queue.Empty:
            import_module(modules.pop(0))
    return batches.get()


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Takes the pipes to the parent away from standard input and output.

    Nothing that is printed can then corrupt a reply. And on Windows, loading a library such as V8 inspects standard
    input, which hangs for as long as another thread waits to read from it.
    """
    requests, replies = os.fdopen(os.dup(sys.stdin.fileno()), "rb"), os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return requests, replies


def _listen(requests: BinaryIO, batches: "queue.SimpleQueue[bytes]") -> None:
    """In a thread of its own, so that the parent's death ends the worker even in the middle of a batch.

    It leaves each batch pickled, because opening one imports modules, which two threads cannot safely do at once.
    """
    try:
        while True:
            batches.put(pickle.load(requests))
    finally:
        os._exit(0)


if __name__ == "__main__":
    with collected_seldom():
        main()
