"""Adding a JSON value to a digest, and reading what that stored."""

import json

from reviewdigest.records.imported import without_bookkeeping


def add(digest, value, *flags):
    result = digest.write("in.json", json.dumps(value)).run("add", "in.json", *flags)
    assert result.exit_code == 0, result.output
    return result.output


def refuse(digest, value, *flags):
    output = digest.write("in.json", json.dumps(value)).refused("add", "in.json", *flags)
    assert stored(digest) == []
    return output


def stored(digest):
    """In order of the reviewers' names."""
    records = [without_bookkeeping(json.loads(file.read_bytes())) for file in digest.content.glob("reviews/*.json")]
    return sorted(records, key=lambda record: str(record.get("reviewer", {}).get("name")))
