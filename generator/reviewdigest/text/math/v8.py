"""The JavaScript engine that runs KaTeX: one for the process, started at the first formula, usable from any thread."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from reviewdigest.problems import Failure, error

if TYPE_CHECKING:
    from py_mini_racer import MiniRacer

# typeset.js bounds the work of a formula. These only catch what it has not foreseen.
_MOST_SECONDS = 20.0
_MOST_MEMORY = 512 << 20

# Every core already has a worker, and V8's top compiler costs more on KaTeX than it wins back.
_FLAGS = ("--single-threaded", "--no-turbofan")
_TRIAL = """
import resource
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
from py_mini_racer import MiniRacer
MiniRacer().close()
"""


class Interpreter:
    def __init__(self) -> None:
        self._context: MiniRacer | None = None
        self._lock = threading.RLock()

    def evaluate(self, code: str, library: str) -> str | None:
        """None if the code ran out of time or memory. `library` is run first, whenever the engine starts."""
        import py_mini_racer

        with self._lock:
            if self._context is None:
                self._context = _started(library)
            try:
                return str(self._context.eval(code, timeout_sec=_MOST_SECONDS))
            except (py_mini_racer.JSTimeoutException, py_mini_racer.JSOOMException):
                self.close()  # the context is unusable after either
                return None

    def close(self) -> None:
        with self._lock:
            if self._context is not None:
                self._context.close()
                self._context = None


def _started(library: str) -> "MiniRacer":
    import py_mini_racer

    _check_address_space()
    py_mini_racer.init_mini_racer(flags=_FLAGS, ignore_duplicate_init=True)
    # Made in a thread that runs an event loop, it would adopt that loop, and then refuse timeouts.
    with ThreadPoolExecutor(1) as other_thread:
        context = other_thread.submit(py_mini_racer.MiniRacer).result()
    context.set_hard_memory_limit(_MOST_MEMORY)
    context.eval(library)
    return context


def _check_address_space() -> None:
    """V8 aborts its process if it cannot reserve its address space, so under a limit another process tries first."""
    if sys.platform == "win32":
        return
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit == resource.RLIM_INFINITY:
        return
    if subprocess.run([sys.executable, "-c", _TRIAL], capture_output=True, check=False).returncode:
        message = (
            f"formulas cannot be typeset under this limit on virtual memory (ulimit -v {limit // 1024}): "
            "V8, which runs KaTeX, reserves far more address space than it uses"
        )
        hint = (
            'Lift the limit with `ulimit -v unlimited`, or set math = "browser" in reviewdigest.toml '
            "and build without --strict."
        )
        raise Failure(error(message, hint))
