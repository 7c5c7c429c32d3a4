"""What a note shows itself to be, whatever its form is called."""

import re
from collections.abc import Mapping
from typing import Any

from reviewdigest.importing.names import score
from reviewdigest.records.values import bare_key, separated

# The names of a form's overall score, in small letters and without gaps. An earlier one takes the place from a later.
MAIN_SCORES = (
    re.compile("final(?:rating|score|recommendation)"),
    re.compile("rating|overall(?:rating|score|recommendation|assessment|evaluation)?"),
    re.compile("recommendation|score|(?:preliminary|review|paper|initial)(?:rating|score)|decisionrecommendation"),
)
_RATES_A_REVIEW = re.compile("review(?:er)?(?:rating|feedback|quality|evaluation)|rate(?:the|a)?review")


def is_main_score(name: str) -> bool:
    return any(names.fullmatch(bare_key(name)) for names in MAIN_SCORES)


def rates_the_paper(form: str, fields: Mapping[str, Any]) -> bool:
    """Whether a note has an overall rating. Some venues also have a form on which a review is rated."""
    if _RATES_A_REVIEW.search(bare_key(form)):
        return False
    return any(is_main_score(name) and _is_rating(value) for name, value in fields.items())


def _is_rating(value: object) -> bool:
    return bool(score(value) or re.fullmatch(r"(?i)[\w ]{0,20}(?:accept|reject|borderline).{0,80}", str(value)))


def is_by_an_author(signature: str, submission: Mapping[str, Any]) -> bool:
    """`submission` holds the public fields of the paper's own note. The oldest venues let authors sign by name."""
    signed = signature.rpartition("/")[2]
    if bare_key(signed) in ("authors", "author"):
        return True
    authors = set(_names(submission.get("authors")) + _names(submission.get("authorids"))) - {"anonymous", ""}
    return any(name in authors for name in _names(signed))


def _names(value: object) -> list[str]:
    """Each as it is compared: "~Ada_Writer2" is "Ada Writer"."""
    items = separated(value.replace(" and ", ", ")) if isinstance(value, str) else value
    if not isinstance(items, list):
        return []
    return [bare_key(re.sub(r"^(~.*?)\d+$", r"\1", item)) for item in items if isinstance(item, str)]
