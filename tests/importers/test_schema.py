import json

import jsonschema

from reviewdigest.records.plain.schema import SCHEMA
from reviewdigest.records.plain.types import item_schema
from reviewdigest.records.read import read_review

EXAMPLES = {"id": "2402.00001", "created_at": "2026-01-01", "date": "2026-01-01", "url": "https://lab.example/a"}
EXAMPLES |= {"pdf": EXAMPLES["url"], "verdict": "reject"}


def example(schema, name=""):
    """A value with every field that the schema names."""
    if "properties" in schema:
        return {key: example(field, key) for key, field in schema["properties"].items()}
    if "items" in schema:
        return [example(item_schema(schema))]
    usual = {"string": EXAMPLES.get(name, "Words"), "boolean": True, "object": {"a": 1}}
    return schema["enum"][0] if "enum" in schema else usual.get(str(schema["type"]), 1)


def fields(schema, prefix=""):
    for key, field in schema.get("items", schema).get("properties", {}).items():
        yield prefix + key, field
        yield from fields(field, f"{prefix}{key}.")


def test_the_command_prints_a_valid_schema_that_describes_every_field(digest):
    printed = json.loads(digest.run("schema").stdout)
    jsonschema.Draft202012Validator.check_schema(printed)
    assert [name for name, field in fields(printed) if not field.get("description")] == []


def test_the_reader_reads_every_field_of_the_schema():
    jsonschema.validate(example(SCHEMA), SCHEMA)
    review, problems = read_review(json.dumps(example(SCHEMA)).encode())
    assert review and problems == []


def test_add_keeps_every_field_of_the_schema(digest):
    whole = {key: value for key, value in example(SCHEMA).items() if key not in ("draft", "source")}
    assert digest.write("in.json", json.dumps(whole)).run("add", "in.json").exit_code == 0
    (stored,) = (json.loads(file.read_bytes()) for file in digest.content.rglob("*.json"))
    assert {key: stored[key] for key in whole} == whole
