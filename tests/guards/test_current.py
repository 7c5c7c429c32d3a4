"""Which of a paper's reviews are current, and where each stays."""

import json

from support import paper_id, plain, record


def pages(digest):
    return {name.removeprefix(f"papers/{paper_id(1)}") for name in digest.files() if name.startswith("papers/")}


def test_a_dated_and_an_undated_review_by_one_reviewer_are_refused(digest):
    output = digest.add_lines([plain(), plain(created_at=None, verdict="accept")]).refused()
    assert "neither is newer" in output


def test_another_reviewer_between_two_that_tie_does_not_hide_the_tie(digest):
    between = plain(1, "model-b", created_at="2026-01-01")
    assert (
        "neither is newer" in digest.add_lines([plain(), between, plain(created_at=None, verdict="accept")]).refused()
    )


def test_reviews_of_two_versions_of_a_paper_may_have_one_tag(digest):
    digest.add_lines(record(id="abcdef12", paper_version=version) for version in (1, 2)).build("--no-search")
    assert pages(digest) == {".html", "-v1-abcdef12.html", "-v2-abcdef12.html"}


def test_a_draft_never_takes_the_address_of_a_live_review(digest):
    live = record(id="abcdef12", paper_version=2, claim="The live claim")
    draft = record(id="abcdef12", paper_version=2, claim="The draft's claim", created_at="2020-01-01")
    before = pages(digest.add(live).build("--no-search"))
    (own,) = pages(digest.write("drafts/a.json", json.dumps(draft)).build("--no-search", "--drafts")) - before
    assert digest.page(f"papers/{paper_id(1)}{own}").css_first("h1").text() == "The draft's claim"
    assert digest.paper().css_first("h1").text() == "The live claim"


def test_two_reviews_that_name_nobody_are_equals(digest):
    unnamed = plain(reviewer=None)
    digest.add_lines([unnamed, unnamed | {"verdict": "accept", "created_at": "2026-02-03"}]).build("--no-search")
    assert digest.listed("verdicts/reject.html") == digest.listed("verdicts/accept.html") == [paper_id(1)]


def test_two_decisions_for_one_paper_are_refused(digest):
    reviews = [plain(1, name, paper={"id": paper_id(1), "decision": name}) for name in ("Accept", "Reject")]
    assert "Nothing says which is the later one" in digest.add_lines(reviews).refused()


def test_one_title_with_different_authors_is_not_one_paper(digest):
    reviews = [plain(1, name, paper={"title": "Editorial", "authors": [name]}) for name in ("Okapi", "Tapir")]
    assert "may be two papers" in digest.write("in.json", json.dumps(reviews)).refused("add", "in.json")
    assert "may be two papers" in digest.add_lines(reviews).refused()
