"""Nothing of a draft reaches the live site. Like all tests of this folder, these use only the command line."""

import json

import pytest

from support import paper_id, plain

DRAFTS = [("content/draft.json", {"draft": True}), ("drafts/draft.json", {})]


@pytest.mark.parametrize(("file", "mark"), DRAFTS)
@pytest.mark.parametrize("role", ["review", "paper"])
def test_a_drafts_title_and_replies_stay_off_the_live_paper(digest, file, mark, role):
    paper = {"id": paper_id(1), "title": "SECRET title", "abstract": "SECRET abstract", "decision": "Accept"}
    replies = [{"from": "Authors", "text": "SECRET reply"}]
    draft = {"format": "reviewdigest/1", "role": role, "paper": paper, "created_at": "2026-03-03", "replies": replies}
    if role == "review":
        draft |= {"reviewer": {"name": "model-b", "kind": "model"}, "verdict": "accept", "finding": "SECRET finding"}
    digest.write("content/live.json", json.dumps(plain())).write(file, json.dumps(draft | mark))

    assert digest.build().holding("What model-a found.")
    assert digest.holding("SECRET") == []
    assert digest.paper().css_first("[data-verdict]").attributes["data-verdict"] == "reject"
    assert not digest.paper().css('[data-verdict="accept"]')
    assert digest.build("--drafts").holding("SECRET reply")
