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

from reviewdigest.engine.jobs import Batch, Workshop


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = _private_pipes()
    batches: queue.SimpleQueue[Batch] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, batches), daemon=True).start()
    import_module(sys.argv[1])
    workshop = Workshop()
    while True:
        try:
            reply = pickle.dumps(workshop.run(batches.get()), pickle.HIGHEST_PROTOCOL)
        except Exception as fault:  # raised again in the parent
            fault.add_note(traceback.format_exc())
            reply = pickle.dumps(fault)
        try:
            replies.write(reply)
            replies.flush()
        except OSError:
            os._exit(0)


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


def _listen(requests: BinaryIO, batches: "queue.SimpleQueue[Batch]") -> None:
    """In a thread of its own, so that the parent's death ends the worker even in the middle of a batch."""
    try:
        while True:
            batches.put(pickle.load(requests))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
