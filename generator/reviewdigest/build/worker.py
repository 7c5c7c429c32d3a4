"""A worker process: it runs each function that arrives on standard input, and ends when that closes."""

import gc
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from importlib import import_module
from typing import Any


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(20_000, 20, 20)  # rendering makes many small objects and few cycles
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that nothing printed can corrupt a reply
    tasks: queue.SimpleQueue[tuple[Callable[[Any], Any], Any]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    import_module("reviewdigest.build.tasks")  # while the parent is still preparing the first task
    while True:
        function, task = tasks.get()
        try:
            reply = pickle.dumps((function(task), None), pickle.HIGHEST_PROTOCOL)
        except Exception as fault:  # raised again in the parent
            fault.add_note(traceback.format_exc())
            reply = pickle.dumps((None, fault))
        try:
            replies.write(reply)
            replies.flush()
        except OSError:
            os._exit(0)


def _listen(tasks: "queue.SimpleQueue[Any]") -> None:
    """In a thread of its own, so that the parent's death ends the worker even in the middle of a task."""
    try:
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
