import json
from xml.etree import ElementTree

import pytest

import reviewdigest
from support import paper_id, plain, words

ATOM = "{http://www.w3.org/2005/Atom}"
PAPER = f'papers."{paper_id(1)}"'
INNOCENT = plain(1, "model-a", id="a", finding="Tapirs only.")
FALSE = plain(1, "model-b", id="b", verdict="accept", finding="A pangolin.", keywords=["gecko"])


def paths(digest):
    return {(one.reviewer, one.is_current): one.path for one in reviewdigest.read(digest.folder)}


def tag_of(path):
    return path.removesuffix(".html").rpartition("-")[2]


def rule(digest, path, line):
    return digest.write("content/editorial.toml", f"[{PAPER}.reviews.{tag_of(path)}]\n{line}\n")


def forum(*replies):
    return {"format": "reviewdigest/1", "role": "paper", "paper": {"id": paper_id(1)}, "replies": list(replies)}


def test_the_rest_stand_as_if_a_hidden_review_had_never_been_added(digest):
    kept = {"id": "c0", "to": "a", "from": "A reader", "text": "Agreed."}
    answer = {"id": "c1", "to": "b", "from": "Authors", "text": "No axolotl.", "date": "2026-05-05"}
    onward = {"id": "c2", "to": "c1", "from": "model-b", "text": "Still a lemur."}
    never = digest.add_lines([INNOCENT, forum(kept)]).build().files()
    versions = [FALSE | {"paper": {"id": paper_id(1), "title": "A fossa"}}, FALSE | {"review_version": 2}]
    digest.add_lines([INNOCENT, *versions, forum(kept, answer, onward)])
    hidden = rule(digest, paths(digest)["model-b", False], "hidden = true").build("--strict").files()
    assert {name for name in never | hidden if never.get(name) != hidden.get(name)} == set()


def test_what_a_hidden_review_superseded_is_current_again(digest):
    digest.add_lines([INNOCENT | {"paper_version": 1}, FALSE | {"paper_version": 2}])
    before = paths(digest)
    assert paths(rule(digest, before["model-b", True], "hidden = true")) == {
        ("model-a", True): before["model-a", False]
    }


def test_a_withdrawn_review_leaves_a_notice_at_each_address(digest):
    before = paths(digest.add_lines([INNOCENT, FALSE, FALSE | {"review_version": 2}]))
    rule(digest, before["model-b", False], 'withdrawn = "It misread Table 2."').build("--strict")
    for is_current in (True, False):
        assert "It misread Table 2." in words(digest.page(before["model-b", is_current]).body)
    links = [link.attributes["href"] for link in digest.paper().css(".flags a")]
    assert links == ["../" + before["model-b", True]]
    assert digest.holding("pangolin") == digest.holding("model-b") == [] and "Tapirs" in digest.paper().html


@pytest.mark.parametrize(("line", "is_left"), [("hidden = true", False), ('withdrawn = "Wrong."', True)])
def test_a_papers_only_review_takes_the_paper_with_it(digest, line, is_left):
    address = paths(digest.add_lines([FALSE, plain(2)]))["model-b", True]
    files = rule(digest, address, line).build("--strict").files()
    assert (address in files, f"papers/{paper_id(1)}.html" in files) == (is_left, is_left)
    assert digest.listed("index.html") == [paper_id(2)] and digest.holding("pangolin") == []


def test_a_mistyped_tag_is_an_error_that_names_the_real_ones(digest):
    address = paths(digest.add_lines([FALSE]))["model-b", True]
    (problem,) = rule(digest, "0000dead", "hidden = true").problems()
    assert problem["severity"] == "error" and tag_of(address) in problem["hint"]


def test_a_reply_to_a_hidden_review_never_moves_to_another(digest):
    later = INNOCENT | {"created_at": "2026-04-01"}
    tag = tag_of(paths(digest.add_lines([later, FALSE]))["model-b", True])
    reply = f'[[{PAPER}.replies]]\nfrom = "The authors"\ndate = 2026-03-01\ntext = "No axolotl."\n'
    note = f'[[{PAPER}.notes]]\nreview = "{tag}"\ndate = 2026-06-01\ncorrection = true\ntext = "Sorry, lemur."\n'
    digest.write("content/editorial.toml", f"[{PAPER}.reviews.{tag}]\nhidden = true\n{reply}{note}").build("--strict")
    assert digest.holding("axolotl") == digest.holding("lemur") == digest.holding("2026-06-01") == []


def test_a_correction_is_flagged_on_its_own_review_and_on_cards(digest):
    before = paths(digest.add_lines([INNOCENT, FALSE]))
    mine, other = before["model-b", True], before["model-a", True]
    notes = f"""[{PAPER}]
note = "An okapi."
[[{PAPER}.notes]]
date = 2026-03-04
review = "{tag_of(mine)}"
correction = true
text = "We mended the dugong."
"""
    digest.write("content/editorial.toml", notes).build("--strict")
    note = digest.page(mine).css_first("[data-corrected]")
    assert words(note) == "Correction, 4 March 2026 We mended the dugong."
    assert digest.page(mine).css_first(".verdict .corrected").attributes["href"] == f"#{note.id}"
    assert "dugong" not in digest.page(other).html and "An okapi." in words(digest.page(other).css_first("#note"))
    assert "Correction to the review by model-b" in words(digest.paper().css_first("[data-corrected]"))
    assert digest.page("index.html").css_first("[data-paper] [data-corrected]")
    assert ElementTree.parse(digest.site / "feed.xml").findtext(f"{ATOM}entry/{ATOM}updated").startswith("2026-03-04")


def test_a_note_on_no_review_is_an_error(digest):
    note = f'[[{PAPER}.notes]]\nreview = "0000dead"\ndate = 2026-06-01\ntext = "Sorry."\n'
    assert (
        'no review has the tag "0000dead"' in digest.add_lines([FALSE]).write("content/editorial.toml", note).refused()
    )


def test_a_quoted_number_is_a_number(digest):
    reply = f'[[{PAPER}.replies]]\nfrom = "The authors"\ndate = 2026-03-01\ncomment = "1"\ntext = "No axolotl."\n'
    digest.add_lines([plain(major_comments=["One."])]).write("content/editorial.toml", reply).build()
    assert "No axolotl." in words(digest.paper().css_first("#major-1"))


def test_an_earlier_version_says_where_the_replies_are(digest):
    answer = {"id": "c1", "to": "b", "from": "Authors", "text": "Thanks."}
    before = paths(digest.add_lines([FALSE, FALSE | {"review_version": 2}, forum(answer)]))
    banner = digest.build().page(before["model-b", False]).css_first("main > .superseded")
    assert banner.css("a")[-1].attributes["href"] == f"../papers/{paper_id(1)}.html#replies"


def test_the_side_by_side_page_has_blocks_of_its_own(digest):
    override = '{%% extends "default/%s" %%}{%% block after_finding %%}okapi{%% endblock %%}'
    digest.add_lines([INNOCENT, FALSE]).write("templates/paper.html", override % "paper.html")
    assert "panel.html" in json.dumps(digest.problems())
    digest.write("templates/panel.html", override % "panel.html").build("--strict")
    assert digest.problems() == [] and "okapi" in digest.paper().html


def test_a_paper_with_no_review_left_keeps_its_notes(digest):
    path = paths(digest.add_lines([FALSE]))["model-b", True]
    note = f'[[{PAPER}.notes]]\ndate = 2026-03-04\ntext = "We apologise."\n'
    rule(
        digest, path, f'withdrawn = "Wrong."\n{note}review = "{tag_of(path)}"\n{note.replace("apologise", "regret it")}'
    )
    said = words(digest.build("--no-search").paper().body)
    assert "We apologise." in said and "We regret it." in said


def test_a_reply_waits_with_the_draft_that_it_answers(digest):
    replies = [{"to": to, "from": "Authors", "text": text} for to, text in (("a", "A lemur."), ("b", "No axolotl."))]
    drafts = [FALSE | {"draft": True}, INNOCENT | {"draft": True, "review_version": 2}]
    digest.add_lines([INNOCENT, *drafts, forum(*replies)]).build("--no-search")
    assert digest.holding("lemur") and not digest.holding("axolotl")
    assert digest.build("--no-search", "--drafts").holding("axolotl")


def test_a_draft_of_the_papers_record_holds_back_no_live_reply(digest):
    first = {"id": "c1", "from": "Authors", "text": "First."}
    live = forum(first, {"id": "c2", "to": "c1", "from": "A reader", "text": "A lemur."})
    draft = forum(first | {"text": "Edited."}) | {"id": "later", "draft": True}
    assert digest.add_lines([INNOCENT, live, draft]).build("--no-search").holding("lemur")
