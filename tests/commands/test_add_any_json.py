"""Whatever values stand under the keys that the importers know, `add` answers without a traceback."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from forums import comment, review, submission
from support import Digest

KEYS = st.sampled_from(
    [
        *("format", "role", "paper", "title", "id", "url", "authors", "reviewer", "model", "name", "kind", "review"),
        *("reviews", "verdict", "rating", "scores", "value", "max", "summary", "weaknesses", "major_comments"),
        *("section", "sections", "comment", "replies", "source", "imported", "date", "draft", "confidence", "Overall"),
        *("forum", "content", "readers", "signatures", "invitations", "cdate", "mdate", "replyto", "keywords", ""),
        *("decision", "meta_review", "reasoning", "score", "tldr", "abstract", "arxiv_id", "parsed"),
    ]
)
WORDS = st.sampled_from(["", "6: fine", "7/10", "2402.00001", "everyone", "A few words.", "\ud83d", "../x", "paper"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)
CHANGES = st.dictionaries(KEYS, VALUES, max_size=3)
ORIGINALS = [
    {"title": "Okapis", "summary": "It counts."},
    {"format": "reviewdigest/1", "paper": {"title": "Okapis"}},
    {"Summary": "It counts.", "Quality": 2, "Clarity": 3, "Decision": "Accept"},
    submission(),
    review(),
    comment(),
]


@settings(max_examples=40)
@given(changes=CHANGES, fields=CHANGES)
def test_no_value_ends_in_a_traceback(tmp_path_factory, changes, fields):
    items = [original | changes for original in ORIGINALS]
    notes = [note | {"content": note["content"] | fields} for note in ORIGINALS[3:]]
    digest = Digest(tmp_path_factory.mktemp("digest"))
    digest.write("a.json", json.dumps(items[:3])).write("b.json", json.dumps(items[3:])).write(
        "c.json", json.dumps(notes)
    )
    for names in (["a.json", "b.json"], ["a.json", "c.json"]):
        assert "Added " in digest.run("add", *names).output
    digest.write("d.json", json.dumps([{"title": "Okapis", "reviews": [items[0], fields]} | changes, changes]))
    for flags in ((), ("--model", "model-a"), ("--jq", ".")):
        assert "Would add " in digest.run("add", "a.json", "d.json", "--dry-run", *flags).output
