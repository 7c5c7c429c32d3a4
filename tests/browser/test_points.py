"""Following a point to its answer and back, on a phone."""

import pytest
from playwright.sync_api import expect

from support import Digest, paper_id, plain

FOREST = "Only one forest was flown over, so nothing is known of the others."
FILLER = "We thank the reviewer for reading the paper with such care. " * 30


@pytest.fixture(scope="module")
def site(tmp_path_factory, host):
    reply = {"from": "The authors", "text": f"{FILLER}\n\n> {FOREST}\n\nWe went to a second. {FILLER}"}
    answered = plain(1, "a", weaknesses=[f"1. One seed.\n2. {FOREST}"], replies=[reply])
    withdrawn = plain(2, paper={"id": "openreview:AbCdEfGh12"})
    digest = Digest(tmp_path_factory.mktemp("points")).add_lines([answered, plain(1, "b"), withdrawn])
    digest.write("content/editorial.toml", '[papers."openreview:AbCdEfGh12"]\nwithdrawn = "No."')
    return host(digest.build("--no-search")), digest


def test_a_link_opens_the_reply_at_its_answer_and_another_leads_back(site, open_page):
    page = open_page(f"{site[0]}papers/{paper_id(1)}.html", width=360)
    page.get_by_role("link", name="The authors answer").click()
    passage, point = page.locator("#answer-weakness-2"), page.locator("#weakness-2")
    expect(passage).to_have_text(FOREST)
    expect(passage).to_be_in_viewport()
    expect(passage).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    page.get_by_role("link", name="Back to weakness 2").click()
    expect(point).to_be_in_viewport()
    expect(point).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_a_notice_keeps_the_case_of_the_papers_id(site, open_page):
    address, digest = site
    page = open_page(address + next(path for path in digest.files() if path.startswith("papers/openreview")))
    assert page.locator(".withdrawn > .kicker").inner_text() == "OpenReview:AbCdEfGh12"
