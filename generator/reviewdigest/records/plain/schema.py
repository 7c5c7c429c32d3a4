"""The plain record as JSON Schemas. They describe the usual spelling; the reader understands loose values too."""

from reviewdigest.records.plain.table import RECORD_FIELDS, REVIEW_FIELDS
from reviewdigest.records.plain.types import Schema, item_schema, object_schema

SCHEMA: Schema = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "A review of one paper",
    "description": "Texts are Markdown, with TeX between dollar signs. Leave out any field for which there is nothing"
    " to say.",
    **object_schema((*RECORD_FIELDS, *REVIEW_FIELDS)),
}
SCHEMA["properties"]["paper"]["anyOf"] = [{"required": ["id"]}, {"required": ["title"]}]

# What a model can know. It writes in this order, so the evidence comes before the verdict.
_ASKED = (
    *("paper", "headline", "summary", "strengths", "major_comments", "minor_comments"),
    *("falsifier", "keywords", "finding", "verdict", "confidence"),
)
_INSTRUCTIONS = (
    "Your review of the attached paper, as a careful referee. Judge only what the paper shows, and say where it shows"
    " it. Texts are Markdown, with TeX between dollar signs. Where you have nothing to say, give an empty text or list."
)
_PRINTED_ID = "Its arXiv id or DOI, only if that is printed on the paper as its own. Otherwise an empty text."


def answer_schema() -> Schema:
    """For the structured-output modes of models, which take only closed objects whose fields are all required."""
    fields = {name: SCHEMA["properties"][name] for name in _ASKED}
    paper = fields["paper"]["properties"]
    details = {"id": paper["id"] | {"description": _PRINTED_ID}, "title": paper["title"], "authors": paper["authors"]}
    fields["paper"] = {"description": "The paper.", "properties": details}
    fields["verdict"] = _choice("Your verdict. A conditional one needs changes.", "accept", "conditional", "reject")
    fields["confidence"] = _choice("How sure you are of the verdict.", "low", "moderate", "high")
    return _closed({"title": "Review", "description": _INSTRUCTIONS, "properties": fields})


def _choice(description: str, *words: str) -> Schema:
    return {"type": "string", "description": description, "enum": list(words)}


def _closed(schema: Schema) -> Schema:
    if "items" in schema:
        return schema | {"items": _closed(item_schema(schema))}
    if "properties" not in schema:
        return schema
    fields = {name: _closed(field) for name, field in schema["properties"].items()}
    # This key comes first, so that a script can drop its lines for a provider that refuses it.
    return {"additionalProperties": False} | schema | {"type": "object", "properties": fields, "required": list(fields)}
