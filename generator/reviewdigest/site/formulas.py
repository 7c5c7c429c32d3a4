"""Formulas into pages. Pending markup holds a stand-in for each, so that those of many pages go to KaTeX together."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewdigest.model import Text
from reviewdigest.problems import Problem
from reviewdigest.site.frame import Frame
from reviewdigest.site.writer import Sheet
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.math.katex import Typeset, Typesetter


class Pending(NamedTuple):
    data: bytes
    sheet: Sheet  # of the texts that went into it


class Formulas:
    def __init__(self, frame: Frame) -> None:
        self._in_browser = frame.settings.math == "browser"
        self._typesetter = Typesetter(frame.settings.macros) if frame.verify_math or not self._in_browser else None
        self._waiting: dict[Sheet, None] = {}
        self._typeset: dict[Formula, Typeset] = {}
        self._markup: dict[bytes, bytes] = {}  # by what stands inside a stand-in

    def pending(self, text: str, sheet: Sheet) -> Pending:
        self._waiting[sheet] = None
        return Pending(text.encode(), sheet)

    def filled(self, pending: Pending) -> bytes:
        """Pending markup must be filled before any is made for another batch."""
        self._catch_up()
        if b"\x02" not in pending.data:
            return pending.data
        parts = pending.data.replace(b"\x03", b"\x02").split(b"\x02")
        # A stand-in that a template's own filter has altered is shown as its source.
        parts[1::2] = [
            self._markup.get(key) or Formula.from_stand_in(key).failed_html().encode() for key in parts[1::2]
        ]
        return b"".join(parts)

    def problems(self, pending: Pending) -> Iterator[tuple[Text, Problem]]:
        self._catch_up()
        return pending.sheet.problems(self._typeset)

    def _catch_up(self) -> None:
        if not self._waiting:
            return
        formulas = dict.fromkeys(formula for sheet in self._waiting for formula in sheet.formulas())
        self._waiting = {}
        self._typeset = self._typesetter.typeset(formulas) if self._typesetter else {}
        self._markup = {
            formula.stand_in()[1:-1].encode(): (
                formula.browser_html().encode() if self._in_browser else self._typeset[formula].html
            )
            for formula in formulas
        }
