"""What search does when no review has the query as it was typed, and search in objections."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from support import Digest, paper_id, plain

RARE = "axolotl binturong capybara dugong echidna fossa gerenuk hoatzin ibex jerboa"
LONG = "Our small colony of wombats digs three new burrows every winter, although nobody has counted their tunnels."


def human(number, name, **fields):
    return plain(number, **fields) | {"reviewer": {"name": name}}


@pytest.fixture(scope="module")
def site(tmp_path_factory, host):
    linked = "We follow [this](https://arxiv.org/abs/1810.09502), with a schedule of steps."
    reviews = [
        plain(1, paper={"id": paper_id(1), "authors": ["A. Terragni"]}, summary="She is a brilliant mathematician."),
        plain(2, summary=f"The bench\u200bmark has a graph\u200bkernel. {linked}", strengths=["It has a coat."]),
        plain(3, summary=f"{RARE}. Unlike arXiv:{paper_id(4)} the method needs labelled pairs.", questions=[LONG]),
        plain(4, paper={"id": paper_id(4), "title": "Counting tapirs"}, summary="The cost of расчёт is modest."),
        plain(5, summary=" And then. ".join(reversed(f"{LONG} Quokkas".split())) + " Counting tapirs."),
        plain(6, "model-a", strengths=["Its novelty is clear."], weaknesses=["It is slow."], verdict="accept"),
        plain(6, "model-b", major_comments=["Too long.", "Its novelty is limited."]),
        plain(7, "model-a", weaknesses=["Small.", "No novelty."]),
        plain(8, "model-b", questions=["Where is the novelty?"], minor_comments=["Novelties."], verdict="conditional"),
        human(9, "Reviewer_qUnt"),
        human(10, "Reviewer_QUNt"),
    ]
    return host(Digest(tmp_path_factory.mktemp("nearest")).add_lines(reviews).build())


@pytest.fixture
def search(site, open_page):
    def opened(query="", more=""):
        page = open_page(f"{site}search.html?q={quote(query)}{more}")
        expect(page.locator(".tally")).not_to_contain_text("…", timeout=20_000)
        return page

    return opened


def found(page):
    return [int(card.get_attribute("data-paper")[5:]) for card in page.locator("[data-paper]").all()]


def said(page):
    return page.text_content("#partly").strip()


def options(page, name):
    return page.locator(f"fieldset[name={name}] label").all_text_contents()


@pytest.mark.parametrize(
    ("query", "number", "typed", "sought"),
    [
        ("Teragni", 1, "teragni", "terragni"),
        ("A. Derragni et al.", 1, "derragni", "terragni"),
        ("brilliant mathemtaician", 1, "mathemtaician", "mathematician"),
        ("schedule cozt", 2, "cozt", "coat"),
        ("modest cozt", 4, "cozt", "cost"),
        ("расщет", 4, "расщет", "расчет"),
        ('"briliant mathematician"', 1, "briliant mathematician", "brilliant mathematician"),
        ('"is a great mathematician"', 1, "is a great mathematician", "is a … mathematician"),
        ('"is a mathematician"', 1, "is a mathematician", "is a … mathematician"),
        ('"a very brilliant mathematician"', 1, "a very brilliant mathematician", "a brilliant mathematician"),
        ('"he is a brilliant"', 1, "he is a brilliant", "is a brilliant"),
    ],
)
def test_one_slip_is_forgiven_and_the_page_says_what_it_sought(search, query, number, typed, sought):
    page = search(query)
    assert found(page) == [number]
    assert said(page) == f"No review has “{typed}”, so “{sought}” was sought instead."
    assert page.locator("[data-paper] mark").count()


@pytest.mark.parametrize("query", ["Teraghnni", '"is a platypus"', '"mathematician brilliant"'])
def test_more_than_a_slip_finds_nothing(search, query):
    assert found(search(query)) == []


@pytest.mark.parametrize("query", ["benchmark", "bench\u200bmark", "bench\ufeffmark", "graph kernel", "sche\u200bdule"])
def test_an_invisible_sign_hides_no_word(search, query):
    page = search(query)
    assert (found(page), said(page)) == ([2], "")


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("We follow [this](https://arxiv.org/abs/1810.09502), with a schedule of steps.", [2]),
        ('"We follow this (arxiv.org/abs/1810.09502), with a schedule of steps"', [2]),
        (f"Unlike arXiv:{paper_id(4)} the method needs labelled pairs", [3, 4]),
        (f"Counting tapirs. arXiv:{paper_id(4)}", [4, 3]),
    ],
)
def test_a_sentence_with_a_link_finds_its_source_and_a_citation_its_paper(search, query, numbers):
    assert found(search(query)) == numbers


def test_a_passage_is_not_matched_by_its_rarest_words_or_by_scattered_ones(search):
    assert "No review has" in said(search(f"{RARE} model claim found slow"))
    assert (found(search(LONG))[0], said(search(LONG))) == (3, "")
    assert found(search(f"{LONG} Quokkas"))[0] == 3
    page = search("tunnels quokkas nobody winter colony burrows counted wombats every digs although")
    assert found(page) == [5] and said(page).startswith("No review has this passage.")


def test_signatures_that_differ_in_case_are_two_reviewers(search):
    assert [option.split()[0] for option in options(search(), "reviewer")] == ["model-a", "model-b"]
    assert found(search(more="&reviewer=Reviewer_QUNt")) == [10]
    assert found(search(more="&reviewer=reviewer_qunt")) == [10, 9]


def test_the_switch_keeps_a_query_to_objections_and_a_result_leads_to_the_point(search):
    page = search("novelty")
    assert sorted(found(page)) == [6, 7, 8]
    page.check("input[name=in]")
    expect(page.locator("[data-paper]")).to_have_count(2)
    assert page.url.endswith("?q=novelty&in=objections")
    links = [link.get_attribute("href").partition("#")[2] for link in page.locator(".match > a").all()]
    assert sorted(links) == ["major-2", "weakness-2"]
    assert sorted(page.locator(".match p").all_inner_texts()) == ["Its novelty is limited.", "No novelty."]
    assert options(page, "verdict") == ["Reject 2 of 9", "Accept 1 of 1", "Conditional 0 of 1"]
    page.go_back()
    expect(page.locator("input[name=in]")).not_to_be_checked()


def test_with_a_reviewer_only_that_reviewers_objections_count(search):
    page = search("novelty", "&in=objections&reviewer=model-a")
    assert found(page) == [7] and options(page, "reviewer") == ["model-a 1", "model-b 1"]
    page = search("limited", "&in=objections&reviewer=model-a")
    assert (found(page), said(page)) == ([], "Only objections were searched.")
    assert found(search(more="&in=objections")) == [7, 6]


def test_a_slip_is_forgiven_in_objections_although_a_word_elsewhere_starts_so(search):
    page = search("novelti", "&in=objections")
    assert sorted(found(page)) == [6, 7] and "so “novelty” was sought" in said(page)
