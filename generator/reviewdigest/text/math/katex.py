"""The real KaTeX, run in V8."""

import atexit
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import orjson

from reviewdigest.text.math.formula import Formula
from reviewdigest.text.math.v8 import Interpreter
from reviewdigest.text.math.vocabulary import script

_BATCH = 400
_MOST_REMEMBERED = 30_000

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


@cache
def _library() -> str:
    return script() + _BATCH_FUNCTION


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
        reply = _ENGINE.evaluate(f"typesetAll({request}, {self._macros})", _library())
        if reply is None and len(formulas) > 1:
            half = len(formulas) // 2
            return self._run(formulas[:half]) + self._run(formulas[half:])
        return [
            Typeset(formula.failed_html().encode(), html[1:]) if html.startswith("!") else Typeset(html.encode())
            for formula, html in zip(formulas, (reply or "!It takes too much time or memory").split("\0"), strict=True)
        ]


_ENGINE = Interpreter()
atexit.register(_ENGINE.close)
