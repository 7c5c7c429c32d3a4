"""Adding a JSON value to a digest, and reading what that stored."""

import json

from reviewdigest.records.bookkeeping.imported import without_bookkeeping


def add(digest, value, *flags):
    """What `add` has to guess is released too, unless it is held. Gives what the first command printed."""
    said = digest.imports(value, *flags).output
    if "is a guess" in said:
        digest.release()
    return said


def refuse(digest, value, *flags):
    output = digest.write("in.json", json.dumps(value)).refused("add", "in.json", *flags)
    assert stored(digest) == []
    return output


def stored(digest, folder="content/reviews"):
    """In order of the reviewers' names."""
    records = [without_bookkeeping(json.loads(file.read_bytes())) for file in digest.folder.glob(f"{folder}/*.json")]
    return sorted(records, key=lambda record: str(record.get("reviewer", {}).get("name")))
