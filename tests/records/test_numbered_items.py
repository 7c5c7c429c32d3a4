"""Quotes, removed items, and the path by which each text is edited."""

import json
import re

import jsonschema
import pytest
from msgspec import Struct

from reviewdigest.model import Text
from reviewdigest.records.plain.schema import SCHEMA, answer_schema
from reviewdigest.records.read import read_review
from support import plain, record

REMOVED = {"removed": True}
COMMENTS = [REMOVED, {"comment": "It is circular.", "quote": "We assume it."}]


def read(written):
    review, problems = read_review(json.dumps(written).encode())
    assert problems == []
    return review


def items(review, name):
    return next(block.items for block in review.blocks() if block.name == name)


@pytest.mark.parametrize(
    "written", [plain(major_comments=COMMENTS), record(referee_report={"major_comments": COMMENTS})]
)
def test_a_removed_comment_keeps_its_number_and_a_comment_its_quote(written):
    first, second = items(read(written), "major_comments")
    assert (first.is_removed, first.body) == (True, None)
    assert (second.is_removed, str(second.body), str(second.quote)) == (False, "It is circular.", "We assume it.")


@pytest.mark.parametrize(
    "removed",
    [REMOVED, {"Removed": "true"}, {"private": True, "text": "pangolin"}, {"removed": True, "comment": "pangolin"}],
)
def test_nothing_of_a_removed_item_is_read(removed):
    lists = dict.fromkeys(("weaknesses", "minor_comments", "sections", "replies", "summary"), (removed, "Thin."))
    review = read(plain(**lists))
    assert items(review, "weaknesses") == (None, Text("Thin.", "weaknesses[1]"))
    assert "section-2" in [section.anchor for section in review.sections]
    assert "pangolin" not in repr(review)


def test_add_keeps_quotes_and_removed_items(digest):
    written = plain(major_comments=COMMENTS, weaknesses=[REMOVED | {"text": "pangolin"}, "Thin."])
    digest.write("in.json", json.dumps(written))
    assert digest.run("add", "in.json").exit_code == 0
    (file,) = (digest.folder / "content/reviews").rglob("*.json")
    stored = json.loads(file.read_bytes())
    assert (stored["major_comments"], stored["weaknesses"]) == (COMMENTS, [REMOVED, "Thin."])
    jsonschema.validate(stored, SCHEMA)


def test_a_model_is_asked_for_the_quote_before_its_comment_and_cannot_remove():
    assert answer_schema()["properties"]["major_comments"]["items"]["required"] == ["section", "quote", "comment"]
    assert "removed" not in json.dumps(answer_schema())


def texts_in(value):
    if isinstance(value, Text):
        yield value
    elif isinstance(value, Struct):
        yield from texts_in(tuple(getattr(value, name) for name in value.__struct_fields__))
    elif isinstance(value, tuple):
        for item in value:
            yield from texts_in(item)


@pytest.mark.parametrize(
    "written",
    [
        plain(major_comments=["One.", "", {"comment": "Two.", "section": "Lemma 1"}], minor_comments={"comment": "A."}),
        plain(weaknesses="Thin.", sections=["More."], replies="We agree.", minor_comments="A typo."),
        record(referee_report={"major_comments": "One."}, supporting_citations=["A title"]),
    ],
)
def test_each_text_names_the_path_of_its_value(written):
    for text in texts_in(read(written)):
        value = written
        for step in re.findall(r"\w+", text.field):
            value = value[int(step) if step.isdigit() else step]
        assert value == text.source
