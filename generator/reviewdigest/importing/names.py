"""What every importer makes of a field's name, a score and a reviewer's name."""

import fnmatch
import re
from collections.abc import Iterable
from typing import Any

from reviewdigest.identifiers import parse_paper_id
from reviewdigest.records.marks import why_private

_NUMBER = r"[+-]?\d{1,6}(?:\.\d{1,6})?"
_SCORE = re.compile(
    rf"(?P<value>{_NUMBER})(?: ?(?:/|out of) ?(?P<of>{_NUMBER}))?(?:(?: ?[:=] ?| [-–—] | )(?P<label>.+))?", re.ASCII
)


def heading(name: str) -> str:
    """ "strengths_and_weaknesses" and "strengthsAndWeaknesses" become "Strengths and weaknesses"."""
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name).replace("_", " ").split()
    text = " ".join(word.lower() if word.istitle() and len(word) > 1 else word for word in words)
    return text[:1].upper() + text[1:] or "Text"


def score(value: object) -> dict[str, Any] | None:
    """The parts of `6`, "7/10", "3 good" or "6: above the threshold". Anything else is no number."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return {"value": value}
    if not isinstance(value, str) or not (found := _SCORE.fullmatch(value.strip())):
        return None
    if found["label"] and re.match(r"(?:to|or|and|[-–/]) ?\d|%", found["label"]):
        return None  # "5 or 6" is not a 5
    of = _number(found["of"]) if found["of"] else None
    return filled({"value": _number(found["value"]), "of": of, "label": found["label"]})


def is_machine(name: str, patterns: Iterable[str]) -> bool:
    spellings = {name.casefold(), name.casefold().removeprefix("reviewer_")}
    return any(
        spelling == pattern.casefold() or fnmatch.fnmatchcase(spelling, pattern.casefold())
        for pattern in patterns
        for spelling in spellings
    )


def is_paper_id(value: object) -> bool:
    """A bare word is not taken for an OpenReview forum here, because "review_001" looks like one."""
    parsed = parse_paper_id(value) if isinstance(value, str) else None
    return parsed is not None and (parsed[0].scheme != "openreview" or "openreview" in str(value).lower())


def says_draft(value: object) -> bool:
    return isinstance(value, dict) and bool(why_private(value))


def filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value not in (None, "", [], {})}


def _number(written: str) -> int | float:
    return float(written) if "." in written else int(written)
