"""The real KaTeX, run in V8."""

import atexit
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

import orjson

from reviewdigest.text.formula import Formula
from reviewdigest.text.vocabulary import script

if TYPE_CHECKING:
    from py_mini_racer import MiniRacer

_BATCH = 400
_MOST_REMEMBERED = 30_000
# typeset.js bounds the work of a formula. These only catch what it has not foreseen.
_MOST_SECONDS = 20
_MOST_MEMORY = 512 << 20

# Every core already has a worker, and V8's top compiler costs more on KaTeX than it wins back.
_V8_FLAGS = ("--single-threaded", "--no-turbofan")

_BATCH_FUNCTION = """
function typesetAll(formulas, macros) {
  return formulas.map(([tex, display]) => {
    try {
      return reviewdigestTypeset(tex, display, macros);
    } catch (fault) {
      return "!" + (fault.rawMessage ?? fault.message).replaceAll("\\0", "");
    }
  }).join("\\0").toWellFormed();
}
"""


class Typeset(NamedTuple):
    html: bytes
    fault: str = ""


class Typesetter:
    """Typesets in batches, and remembers recent formulas: most recur, within a review and across reviews."""

    def __init__(self, macros: Mapping[str, str]) -> None:
        self._macros = orjson.dumps(macros).decode()
        self._remembered: dict[Formula, Typeset] = {}

    def typeset(self, formulas: Iterable[Formula]) -> dict[Formula, Typeset]:
        done, new = {}, []
        for formula in dict.fromkeys(formulas):
            if known := self._remembered.pop(formula, None):
                done[formula] = known
            else:
                new.append(formula)
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            done.update(zip(batch, self._run(batch), strict=True))
        self._remembered.update(done)
        if len(self._remembered) > _MOST_REMEMBERED:
            self._remembered = dict(list(self._remembered.items())[-_MOST_REMEMBERED * 3 // 4 :])
        return done

    def _run(self, formulas: list[Formula]) -> list[Typeset]:
        request = orjson.dumps([(formula.tex, formula.display) for formula in formulas]).decode()
        reply = _ENGINE.evaluate(f"typesetAll({request}, {self._macros})")
        if reply is None and len(formulas) > 1:
            half = len(formulas) // 2
            return self._run(formulas[:half]) + self._run(formulas[half:])
        return [
            Typeset(formula.failed_html().encode(), html[1:]) if html.startswith("!") else Typeset(html.encode())
            for formula, html in zip(formulas, (reply or "!It takes too much time or memory").split("\0"), strict=True)
        ]


class _Engine:
    """One V8 context for the process, started at the first formula."""

    def __init__(self) -> None:
        self._context: MiniRacer | None = None

    def evaluate(self, code: str) -> str | None:
        """None if the code ran out of time or memory."""
        from concurrent.futures import ThreadPoolExecutor

        import py_mini_racer

        if self._context is None:
            py_mini_racer.init_mini_racer(flags=_V8_FLAGS, ignore_duplicate_init=True)
            # Made in a thread that runs an event loop, it would adopt that loop, and then refuse timeouts.
            with ThreadPoolExecutor(1) as other_thread:
                self._context = other_thread.submit(py_mini_racer.MiniRacer).result()
            self._context.set_hard_memory_limit(_MOST_MEMORY)
            self._context.eval(script() + _BATCH_FUNCTION)
        try:
            return str(self._context.eval(code, timeout_sec=_MOST_SECONDS))
        except (py_mini_racer.JSTimeoutException, py_mini_racer.JSOOMException):
            self.close()  # the context is unusable after either
            return None

    def close(self) -> None:
        if self._context is not None:
            self._context.close()
            self._context = None


_ENGINE = _Engine()
atexit.register(_ENGINE.close)
