"""What the readers of both formats make in the same way. Whatever would be empty is None, and leaves no heading."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from reviewdigest.model import KNOWN_VERDICTS, Text
from reviewdigest.model.review import AnyBlock, Comment, Comments, Fact, Facts, Passage, Points, Section
from reviewdigest.problems import Severity, Unreadable, describe, did_you_mean
from reviewdigest.records import values
from reviewdigest.records.fields import Fields
from reviewdigest.records.marks import is_removed, why_private
from reviewdigest.slugs import slug

LEVELS = ("low", "moderate", "medium", "high")
_DRAFT = re.compile(r"[\W_]*(?:is[\W_]*)?draft[\W_]*", re.IGNORECASE)


def section(
    key: str,
    *blocks: AnyBlock | None,
    anchor: str = "",
    place: Literal["opening", "body", "fold", "margin"] = "body",
    heading: str = "",
) -> Section | None:
    present = tuple(filter(None, blocks))
    return Section(key, anchor or key.replace("_", "-"), present, place, heading) if present else None


def passage(name: str, text: Text | None, key: str = "") -> Passage | None:
    return Passage(name, key, text) if text else None


def points(name: str, texts: tuple[Text | None, ...]) -> Points | None:
    return Points(name, "", texts) if texts else None


def facts(name: str, *rows: tuple[str, str | tuple[str, ...] | None]) -> Facts | None:
    """Each row is a name, and one value or several."""
    known = tuple(Fact(key, (value,) if isinstance(value, str) else value) for key, value in rows if value)
    return Facts(name, "", known) if known else None


def comments(parent: Fields, key: str) -> Comments | None:
    found = []
    for field, item in parent.items(key, "comments"):
        if is_removed(item):
            found.append(Comment(None, None, is_removed=True))
            continue
        fields = parent.as_part(item, field, bare="comment")
        comment = Comment(fields.text("section"), fields.text("comment"), fields.text("quote"))
        if comment.place or comment.body or comment.quote:
            found.append(comment)
    return Comments(key, key, tuple(found)) if found else None


def keywords(parent: Fields) -> tuple[Text, ...]:
    distinct: dict[str, Text] = {}
    for item in parent.labels("keywords"):
        for word in values.between_semicolons(item):
            distinct.setdefault(slug(word), Text(word, parent.prefix + "keywords"))
    return tuple(distinct.values())


def verdict(value: object) -> str:
    if not isinstance(value, str):
        raise Unreadable(f"expected a word, found {describe(value)}", 'Write a verdict such as "CONDITIONAL".')
    return values.choice(value, KNOWN_VERDICTS)


def headline(candidates: Iterable[Text | None], record: Fields) -> Text | None:
    chosen = next(filter(None, candidates), None)
    if chosen and chosen.source.rstrip().endswith(("…", "...")):
        record.report(Severity.NOTE, chosen.field, "the headline is cut off", "Complete it in the record.")
    return chosen


def paper_version(record: Fields, version: int | None, named: int | None, id_field: str) -> int | None:
    """`named` is the version that ends the paper's id."""
    if named and version and named != version:
        message = f"says version {version}, but {id_field} says version {named}"
        record.report(Severity.ERROR, "paper_version", message, "Keep the version that was reviewed.")
    return named or version or None


def warn_of_a_lost_zero(record: Fields, key: str, arxiv_id: str) -> None:
    if re.fullmatch(r"\d{4}\.\d{4}", arxiv_id) and arxiv_id >= "15":
        message = f"ids since 2015 have five digits after the dot, so {arxiv_id} may have lost a zero"
        record.report(Severity.WARNING, key, message, "Compare it with the paper's page on arXiv.")


@lru_cache(maxsize=1024)
def is_draft_key(key: str) -> bool:
    """It counts in any spelling, because missing it would publish the review."""
    return bool(_DRAFT.fullmatch(key))


def is_draft(record: Fields) -> bool:
    for key in filter(is_draft_key, record.data):
        record.raw(key)  # so that it is not reported as unknown
    return bool(why_private(record.data))


def require(record: Fields, key: str, hint: str) -> None:
    if record.raw(key) is None:
        near = next((name for name in record.data if name != key and did_you_mean(name, [key])), None)
        message = "this required field is missing or empty"
        record.report(Severity.ERROR, key, message + (f'; is "{near}" meant to be it?' if near else ""), hint)
