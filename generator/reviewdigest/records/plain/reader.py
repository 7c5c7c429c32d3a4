"""A plain record to a review."""

from typing import Any

from msgspec.structs import replace

from reviewdigest.identifiers import PaperId, local_id, parse_paper_id
from reviewdigest.model import Text
from reviewdigest.model.review import Credit, Details, Head, Review, Reviewer
from reviewdigest.problems import Severity
from reviewdigest.records import parts
from reviewdigest.records.fields import Fields
from reviewdigest.records.plain.table import RECORD_FIELDS, REVIEW_FIELDS, SECTION_FIELDS
from reviewdigest.records.plain.types import read_fields
from reviewdigest.records.tags import plain_tags


def read(record: Fields) -> Review:
    found = read_fields(record, RECORD_FIELDS)
    # What a record of the paper alone does not read is reported as left out.
    found |= read_fields(Fields({}, []) if found["role"] == "paper" else record, REVIEW_FIELDS)
    paper, source = found["paper"], found["source"]
    paper_id, named_version = _paper_id(record, paper.pop("id"), paper["title"])
    head = Head(
        paper=paper_id,
        reviewer=Reviewer(**found["reviewer"]),
        verdict=found["verdict"],
        headline=parts.headline([found["headline"]], record),
        finding=found["finding"],
        confidence=found["confidence"],
        id=found["id"],
        paper_version=parts.paper_version(record, found["paper_version"], named_version, "paper.id"),
        version=found["review_version"],
        created=found["created_at"],
        keywords=found["keywords"],
        details=_details(**paper),
        credit=Credit(source["url"], source["licence"]) if source["url"] or source["licence"] else None,
        role=found["role"],
        is_draft=found["draft"],
    )
    sections = tuple(section for field in SECTION_FIELDS for section in found[field.name])
    return Review(replace(head, wanted_tags=plain_tags(head)), sections, found["replies"])


def _paper_id(
    record: Fields, named: tuple[PaperId, int | None] | None, title: Text | None
) -> tuple[PaperId, int | None]:
    """With the version that the id names."""
    if not named and not title and not any(problem.field == "paper.id" for problem in record.problems):
        hint = 'Add "paper": {"id": "2504.14762"} or {"title": "…"}.'
        record.report(Severity.ERROR, "paper.id", "the paper has neither an id nor a title", hint)
    parsed = named or parse_paper_id(local_id(str(title or "")))
    assert parsed
    if parsed[0].scheme == "arxiv":
        parts.warn_of_a_lost_zero(record, "paper.id", parsed[0].value)
    return parsed


def _details(authors: str | tuple[str, ...], **others: Any) -> Details:
    names = () if isinstance(authors, str) else authors
    separator = "; " if any("," in name for name in names) else ", "
    line = authors if isinstance(authors, str) else separator.join(names)
    return Details(authors=Text(line, "paper.authors") if line else None, names=names, **others)
