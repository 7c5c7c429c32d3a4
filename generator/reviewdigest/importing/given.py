"""Records that are in one of the two formats already, and what the command line supplies to any record."""

from dataclasses import dataclass
from typing import Any

from reviewdigest.identifiers import local_id
from reviewdigest.importing.loose import values as loose_values
from reviewdigest.importing.names import filled, is_machine
from reviewdigest.importing.omissions import Omissions, Reason
from reviewdigest.records.foreign import bare_key
from reviewdigest.records.plain.forms import Schema
from reviewdigest.records.plain.schema import SCHEMA
from reviewdigest.records.private import is_private, private_fields, without_private
from reviewdigest.records.values import is_blank
from reviewdigest.text.parse.litter import without_reasoning


@dataclass(frozen=True)
class Given:
    """Each fills a gap, and never overrules a file."""

    reviewer: str = ""
    machines: tuple[str, ...] = ()
    paper_id: str = ""
    paper_title: str = ""
    date: str = ""


def complete_plain(original: dict[str, Any], given: Given, omissions: Omissions) -> dict[str, Any]:
    """With the format's keys only, and with an id for its paper, so that mending the title moves no address."""
    record: dict[str, Any] = _known(original, SCHEMA, "", omissions)
    paper = record.get("paper") or {}
    if isinstance(paper, dict):
        paper = _supplied(paper, id=given.paper_id, title=given.paper_title)
        if isinstance(title := paper.get("title"), str) and not is_blank(title):
            paper = _supplied(paper, id=local_id(title))
        record["paper"] = paper
    if record.get("role") == "paper":
        return record
    reviewer = record.get("reviewer") or {}
    if isinstance(reviewer, dict):
        reviewer = _supplied(reviewer, name=given.reviewer)
    if reviewer:
        record["reviewer"] = reviewer
    return marked(_supplied(record, created_at=given.date), given.machines)


def complete_five_role(record: dict[str, Any], given: Given, omissions: Omissions) -> dict[str, Any]:
    """With every field but the private ones."""
    for key in private_fields(record):
        omissions.add(Reason.PRIVATE, key)
    record = _supplied(without_private(record), arxiv_id=given.paper_id, created_at=given.date)
    names_a_model = any(isinstance(role, dict) and role.get("model") for role in record.values())
    return _supplied(record, model_set={"reader": given.reviewer}) if given.reviewer and not names_a_model else record


def marked(record: dict[str, Any], machines: tuple[str, ...]) -> dict[str, Any]:
    """A plain record, with its reviewer called a model if a pattern matches and the record does not say."""
    reviewer = record.get("reviewer") or {}
    reviewer = {"name": reviewer} if isinstance(reviewer, str) else reviewer
    if not isinstance(reviewer, dict) or reviewer.get("kind") or record.get("role") == "paper":
        return record
    matches = is_machine(str(reviewer.get("name") or ""), machines)
    return record | {"reviewer": reviewer | {"kind": "model"}} if matches else record


def _supplied(fields: dict[str, Any], **values: object) -> dict[str, Any]:
    return fields | {key: value for key, value in filled(values).items() if is_blank(fields.get(key))}


def _known(value: Any, schema: Schema, path: str, omissions: Omissions) -> Any:
    """A value of the wrong type stays, for the reader to understand or refuse."""
    schema = schema.get("items", schema)
    if isinstance(value, list):
        return [_known(item, schema, path, omissions) for item in value]
    if isinstance(value, str) and (said := without_reasoning(value)) != value:
        omissions.add(Reason.REASONING, path.removesuffix("."))
        return said
    if not isinstance(value, dict) or "properties" not in schema:
        return without_private(value)
    # Dropping "Draft" for its capital would publish the review.
    spellings = {bare_key(name): name for name in schema["properties"]} | {"license": "licence", "isdraft": "draft"}
    kept = {}
    for key, item in value.items():
        name = spellings.get(bare_key(key))
        if name == "scores" and isinstance(item, dict) and "value" not in item:
            item = loose_values.scores(item, key, omissions)
        if name in schema["properties"] and (name == key or is_blank(value.get(name))):
            if not (name in kept and is_blank(item)):
                kept[name] = _known(item, schema["properties"][name], f"{path}{key}.", omissions)
        elif not is_blank(item):
            omissions.add(Reason.PRIVATE if is_private(key) else Reason.UNKNOWN, path + key)
    return kept
