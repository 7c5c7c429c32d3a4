"""What the editor is told about a text."""

from collections.abc import Iterable
from typing import NamedTuple

from reviewdigest.problems import Severity


class Remark(NamedTuple):
    severity: Severity
    message: str
    hint: str


DOUBTFUL_BREAK = Remark(
    Severity.WARNING,
    r"a line break inside a formula may be \nu, \ne or \ni, eaten by a JSON escape",
    "If it is the command, double its backslash. If not, put a space in place of the break.",
)
UNCLOSED_COMMENT = Remark(
    Severity.WARNING,
    "a comment is never closed, so everything after its <!-- is left out",
    "Close it with -->, or put the sign between backticks to show it.",
)
CITATION_MARKS = Remark(
    Severity.NOTE,
    "left out a chat program's citation marks",
    "Delete them from the record, or name the source in words.",
)
ENCODED_TWICE = Remark(
    Severity.NOTE,
    r"read \n as a line break, since the text was encoded as JSON twice",
    "Look at the page, or encode the text only once.",
)


def on_repairs(repairs: Iterable[str]) -> list[Remark]:
    made = dict.fromkeys(repairs)
    remarks = [DOUBTFUL_BREAK] if DOUBTFUL_BREAK.message in made else []
    if names := ", ".join(name for name in made if name != DOUBTFUL_BREAK.message):
        remarks.append(Remark(Severity.NOTE, f"repaired TeX: {names}", "Look at the page, or mend the TeX."))
    return remarks
