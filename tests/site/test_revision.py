"""A paper's revision follows what is published of it, and nothing else."""

import json

import pytest

from reviewdigest.model.review import Value
from reviewdigest.site.exports.revision import revision_of
from support import paper_id, plain

REVIEW = plain(
    paper={"id": paper_id(1), "title": "Okapi nets", "authors": ["A. Author"]},
    scores=[{"name": "Overall", "value": 3}],
    major_comments=["Too few seeds."],
    sections=[{"heading": "Limitations", "text": "One species."}],
    replies=[{"from": "Authors", "text": "We added more."}],
)
PINNED = "2d5350741dc06951"


def revision(digest, review=REVIEW):
    return json.loads(digest.add_lines([review]).build("--no-search").files()["data/reviews.jsonl"])["revision"]


@pytest.mark.parametrize(
    "settings",
    ["", 'language = "de"', '[verdicts.reject]\nlabel = "No"', '[[scales]]\nscore = "Overall"\nfrom = 1\nto = 6'],
)
def test_it_is_the_same_in_every_release_and_wording(digest, settings):
    """If this value changes, `publish` calls every paper edited after an upgrade."""
    digest.write("locales/en.po", 'msgid "Major comments"\nmsgstr "Objections"\n')
    assert revision(digest.write("reviewdigest.toml", settings)) == PINNED


@pytest.mark.parametrize("word", ["Okapi", "Author", "Overall", "seeds", "Limitations", "species", "added", "claim"])
def test_it_changes_with_any_published_word(digest, word):
    assert revision(digest, json.loads(json.dumps(REVIEW).replace(word, "Tapir"))) != PINNED


def test_a_new_empty_field_changes_nothing():
    class Before(Value, frozen=True):
        text: str

    class After(Value, frozen=True):
        added: tuple[str, ...]
        text: str

    assert revision_of({"a": Before("x")}) == revision_of({"new": None, "a": After((), "x")})
    assert revision_of({"a": Before("x")}) != revision_of({"a": After(("y",), "x")})
