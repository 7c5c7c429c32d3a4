"""The types that a field of the plain record can have. Each says how it is written, and how it is read."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from reviewdigest.identifiers import PaperId, parse_paper_id
from reviewdigest.model import one_line
from reviewdigest.model.review import AnyBlock, Kind, Section
from reviewdigest.problems import Unreadable, describe, did_you_mean, shortened
from reviewdigest.records import parts, values
from reviewdigest.records.dates import parse_date
from reviewdigest.records.fields import Fields

Schema = dict[str, Any]

KINDS: dict[str, Kind] = {
    **dict.fromkeys(("model", "machine", "llm", "ai"), "model"),
    **dict.fromkeys(("human", "person"), "human"),
}
_ID_HINT = 'Give an arXiv id, a DOI or an OpenReview address, in quotes; or leave "id" out and give the title.'
_STRING: Schema = {"type": "string"}
_REMOVED: Schema = {
    "type": "object",
    "description": "Only for the digest's editor: it stands in place of a removed item, and keeps its number.",
    "properties": {"removed": {"type": "boolean", "enum": [True]}},
    "required": ["removed"],
}


class FieldType(NamedTuple):
    schema: Schema
    read: Callable[[Fields, str], Any]  # from an object, by the field's name
    is_section: bool = False  # then it reads as a list of sections
    switch: str = ""  # the sections' name under [sections], if that is not the field's


class Field(NamedTuple):
    name: str
    type: FieldType
    description: str
    is_required: bool = False


def read_fields(record: Fields, table: Sequence[Field]) -> dict[str, Any]:
    return {field.name: field.type.read(record, field.name) for field in table}


def object_schema(table: Sequence[Field]) -> Schema:
    properties = {field.name: field.type.schema | {"description": field.description} for field in table}
    required = [field.name for field in table if field.is_required]
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def list_schema(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def numbered_list_schema(item: Schema) -> Schema:
    """A list in which the editor can take out an item without moving the others."""
    return list_schema({"anyOf": [item, _REMOVED]})


def item_schema(schema: Schema) -> Schema:
    """What a list holds, apart from removed items."""
    item: Schema = schema["items"].get("anyOf", [schema["items"]])[0]
    return item


def value(schema: Schema, reader: Callable[[Any], object], default: object = None) -> FieldType:
    """One value, which `reader` understands or refuses."""
    return FieldType(schema, lambda record, name: default if (found := record.read(name, reader)) is None else found)


def one_of(words: Sequence[str], meanings: Mapping[str, str], default: str = "") -> FieldType:
    """`meanings` gives the word that each other spelling stands for."""
    spellings = {word: word for word in words} | dict(meanings)
    hint = "Write " + " or ".join(f'"{word}"' for word in words) + ", or remove the field."

    def read(written: object) -> str:
        if (word := values.choice(written, tuple(spellings))) not in spellings:
            raise Unreadable(f'unknown value "{shortened(word)}"{did_you_mean(word, words)}', hint)
        return spellings[word]

    return value(_STRING | {"enum": list(words)}, read, default)


def part(table: Sequence[Field], bare: str) -> FieldType:
    """An object. A text in its place stands for the field `bare`."""

    def read(record: Fields, name: str) -> dict[str, Any]:
        return read_fields(record.as_part(record.raw(name), name, bare), table)

    return FieldType(object_schema(table), read)


def section(schema: Schema, block: Callable[[Fields, str], AnyBlock | None], **placing: Any) -> FieldType:
    """A section with one block. `placing` is as for `parts.section`."""

    def read(record: Fields, name: str) -> list[Section]:
        found = parts.section(name, block(record, name), **placing)
        return [found] if found else []

    return FieldType(schema, read, is_section=True)


def _paper_id(written: object) -> tuple[PaperId, int | None]:
    if isinstance(written, int | float):
        raise Unreadable(f"the id is stored as {describe(written)}, which drops zeros at either end", _ID_HINT)
    if isinstance(written, str) and (parsed := parse_paper_id(one_line(written))):
        return parsed
    raise Unreadable(f"expected a paper's id, found {describe(written)}", _ID_HINT)


def _address(written: object) -> str:
    """Only a web address can become a link."""
    address = values.label(written, "a web address")
    if re.fullmatch(r"(?:[a-z0-9-]+\.)+[a-z]{2,}/\S*", address):
        address = f"https://{address}"
    if not re.fullmatch(r"https?://[^\s/]\S*", address, re.IGNORECASE):
        raise Unreadable(f"expected a web address, found {describe(written)}", "Start it with https://, or remove it.")
    return address


def _names(record: Fields, name: str) -> str | tuple[str, ...]:
    """Names in one string stay so, since a comma may stand within a name."""
    written = values.unpacked(record.raw(name))
    return one_line(written) if isinstance(written, str) else record.labels(name)


TEXT = FieldType(_STRING, Fields.text)
LABEL = FieldType(_STRING, Fields.label)
NAMES = FieldType(list_schema(_STRING), _names)
KEYWORDS = FieldType(list_schema(_STRING), lambda record, _: parts.keywords(record))
NUMBER = value({"type": "number"}, values.number, "")
NUMBER_OR_WORDS = value({"type": ["number", "string"]}, values.number, "")
YES_OR_NO = value({"type": "boolean"}, lambda written: values.yes_or_no(written) == "yes", False)
VERSION = value({"type": "integer", "minimum": 0}, values.version)
DATE = value(_STRING, parse_date)
ADDRESS = value(_STRING, _address, "")
PAPER_ID = value(_STRING, _paper_id)
VERDICT = value(_STRING, parts.verdict, "")
LEVEL = FieldType(_STRING, lambda record, name: record.choice(name, parts.LEVELS))
KIND = one_of(("model", "human"), KINDS)

PASSAGE = section(_STRING, lambda record, name: parts.passage(name, record.text(name)))
POINTS = section(numbered_list_schema(_STRING), lambda record, name: parts.points(name, record.texts(name)))
