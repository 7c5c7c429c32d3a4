import json
import random
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from reviewdigest.library.subjects.words import words
from reviewdigest.site.search import index as search_index
from support import Digest, paper_id, record


def commented(number, text, **fields):
    return record(number, referee_report={"major_comments": [text]}, **fields)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """27 reviews in several shards. A higher number is newer."""
    records = [
        commented(n, "The cat has a hetero part.", verdict="ACCEPT" if n % 3 else "REJECT", keywords=[f"group {n % 2}"])
        for n in range(1, 24)
    ]
    records += [
        commented(24, "A catalyst shows heteroscedasticity, a quokka, a quokka and a quokka.", confidence="HIGH"),
        commented(25, "It needs regularization.", claim=r"A quokka at $\alpha<1$ <b>", correctness_risk="low"),
        commented(26, "Nothing else.", keywords=["C++"], falsifier="Count wombats.", one_line_summary="On numbats."),
        record(27, arxiv_id="hep-th/9901001", desk_editor={"headline": "The bilby fails."}),
    ]
    digest = Digest(tmp_path_factory.mktemp("archive")).add(*records)
    digest.write(
        "content/papers.jsonl", json.dumps({"id": paper_id(26), "title": "Dunnarts", "authors": r"K. G\"odel"})
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search_index, "SHARD_SIZE", 8)
        digest.build()
    assert len(json.loads((digest.site / search_index.MANIFEST).read_bytes())) >= 4
    return digest


@pytest.fixture
def search(archive, host, open_page):
    def opened(query=""):
        return settled(open_page(f"{host(archive)}search.html?{query}"))

    return opened


def settled(page):
    expect(page.locator("[role=status]")).not_to_contain_text("Searching", timeout=20_000)
    return page


def found(page):
    return page.eval_on_selector_all("[data-paper]", "(cards) => cards.map((card) => card.dataset.paper)")


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("heteroscedasticity", [24]),
        ("catalyst", [24]),
        ("heterosc", [24]),
        ("regulariz", [25]),
        ("regularized", [25]),
        ("quokka", [25, 24]),
        ("quokka catalyst", [24]),
        ("regularizers", [25]),
        ("the quokka of a catalyst", [24]),
        ('"regularization needs"', []),
        ("partisan", []),
        ('"needs regularization"', [25]),
        *((word, [26]) for word in ("wombat", "numbats", "dunnarts", "godel", "c%2B%2B", "`wombats'")),
        (f"https://arxiv.org/abs/{paper_id(7)}v3", [7]),
    ],
)
def test_a_query_finds_its_reviews_and_no_others(search, query, numbers):
    assert found(search(f"q={query}")) == [paper_id(number) for number in numbers]


def test_newest_first_holds_across_shards_and_pages(search):
    page = search("q=cat hetero part&sort=newest")
    page.click("#more")
    expect(page.locator("[data-paper]")).to_have_count(23)
    assert found(page) == [paper_id(n) for n in range(23, 0, -1)]


def test_a_result_is_a_card_with_its_match_marked_and_its_math_typeset(search):
    card = search("q=quokka").locator("[data-paper]").first
    assert card.locator("h3 a .katex annotation").text_content() == r"\alpha<1"
    assert card.locator("h3 a").text_content().endswith(" <b>")
    assert (card.locator("mark").text_content(), card.locator("[data-verdict]").text_content()) == (
        "quokka",
        "✕ Reject",
    )
    page = search("q=bilby")
    assert page.get_attribute("[data-paper] a", "href") == "papers/hep-th-9901001.html"


def test_filters_count_work_without_a_query_and_live_in_the_address(search):
    page = search("keyword=group-0")
    assert page.locator("fieldset[name=verdict] label").all_text_contents() == ["Accept 8 of 16", "Reject 3 of 11"]
    page.check("input[value=reject]")
    expect(page.locator("[data-paper]")).to_have_count(3)
    assert page.url.endswith("?keyword=group-0&verdict=reject")
    assert page.locator("fieldset[name=verdict] label").all_text_contents() == ["Accept 8 of 16", "Reject 3 of 11"]
    expect(page.locator("input[value=reject]")).to_be_focused()
    page.go_back()
    expect(page.locator("[data-paper]")).to_have_count(11)
    assert (found(search("confidence=high")), found(search("risk=low"))) == ([paper_id(24)], [paper_id(25)])


def test_slash_focuses_and_results_come_as_you_type(search):
    page = search("sort=newest")
    page.keyboard.type("/catalyst")
    expect(page.locator("[data-paper]")).to_have_count(1)
    assert page.url.endswith("q=catalyst")
    page.go_back()
    expect(page.locator("input[name=q]")).to_have_value("")


def test_without_scripts_or_a_server_it_points_to_the_indexes(archive, host, open_page):
    without_scripts = open_page(f"{host(archive)}search.html", java_script_enabled=False)
    from_disk = open_page((archive.site / "search.html").as_uri())
    for page, cause in ((without_scripts, "needs JavaScript"), (from_disk, "needs a web server")):
        assert cause in page.inner_text("main") and "browse by verdict" in page.inner_text("main")
        assert not page.is_visible("form")


def test_when_no_review_has_every_word_those_with_most_are_shown(search):
    page = search("q=quokka catalyst platypus")
    assert found(page) == [paper_id(24)]
    assert "No review has all of your words. Showing those with the most: 2 of 3." in page.inner_text("[role=status]")


def test_back_returns_to_where_the_reader_was(search):
    page = search("q=hetero")
    page.click("#more")
    link = page.locator("[data-paper] h3 a").nth(22)
    link.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    link.click()
    page.wait_for_url("**/papers/*")
    page.go_back()
    expect(page.locator("[data-paper]")).to_have_count(24)
    assert page.evaluate("scrollY") == top > 1000


@pytest.mark.parametrize("part", ["shards.json", "*/catalogue-*", "*/words/*", "*/cards/*"])
def test_a_failed_request_is_reported_and_can_be_tried_again(archive, host, open_page, part):
    page = open_page(f"{host(archive)}about.html", expect_faults=True)
    page.context.route(f"**/digest/search/{part}", lambda route: route.fulfill(status=503))
    page.goto(f"{host(archive)}search.html?q=catalyst")
    assert "failed" in settled(page).text_content("[role=status]")
    page.context.unroute_all()
    page.click("text=Try again >> nth=-1")
    expect(page.locator("[data-paper]")).to_have_count(1)
    assert not page.is_visible("#broken")


def test_a_failed_show_more_skips_nothing(archive, host, open_page):
    page = settled(open_page(f"{host(archive)}search.html?q=cat part&sort=newest", expect_faults=True))
    page.route("**/cards/*", lambda route: route.abort())
    page.click("#more")
    expect(page.locator("#broken")).to_be_visible()
    assert len(found(page)) == 20
    page.unroute_all()
    page.click("#more")
    expect(page.locator("[data-paper]")).to_have_count(23)
    assert found(page) == [paper_id(n) for n in range(23, 0, -1)]


def test_an_open_tab_follows_a_new_deployment(tmp_path, host, open_page):
    digest = Digest(tmp_path).add(record(1, "A pangolin"), record(2, "An okapi")).build()
    page = settled(open_page(f"{host(digest)}search.html?q=okapi", expect_faults=True))
    digest.add(record(2, "A tapir"), record(3, "Another okapi")).build()
    page.fill("input[name=q]", "okapis")
    expect(page.locator("[data-paper]")).to_have_attribute("data-paper", paper_id(3))


HEADLINES = [
    "The Navier–Stokes solver passes—barely",
    "Yang fields meet the Liu method, after Przyklad",
    "Sorting takes $O(n^2)$ steps",
    "An $\\varepsilon$-rank bound in $\\mathbb{R}^d$",
    "Blind super-resolution needs no pretraining on ImageNet",
    "GPT-4 rates studies of $10^6$ polynomials",
    "Pre-training by physics: an analysis of generalization and generalizability",
    "Concave, condensed, conformal, conjugate, connected, consistent",
    "Constant, continuous, convex; n or O and 2",
    "It holds if $n \\le m$",
]
AUTHORS = [
    "Łukasz Przykład, Søren Prøve",
    "Ann Yang, Bo Liu",
    "Yang Liu",
    "Anna Maria Beispiel (Some Institute), Jörg Großmuster",
    "Đuro Örnekçı, Anna Beispiel",
    "Jean-Paul Exemple, K. Voorbeeld",
]
ASKED = """async (queries) => {
  const { find } = await import("./static/search/find.js");
  const { withIndex } = await import("./static/search/index.js");
  const answers = await withIndex((index) => Promise.all(queries.map((query) => find(index, query))));
  return answers.map(({ sought, held, papers, replaced }) =>
    (held === sought && !replaced.length ? papers.map((paper) => paper.id) : []));
}"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Paper N has the Nth headline and the Nth authors. Chunks are so small that each holds a few words."""
    records = [record(n, headline, keywords=[headline.split()[1]]) for n, headline in enumerate(HEADLINES, 1)]
    digest = Digest(tmp_path_factory.mktemp("library")).add(*records, record(11, arxiv_id="math/0309136"))
    papers = [{"id": paper_id(n), "title": "A title", "authors": names} for n, names in enumerate(AUTHORS, 1)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search_index, "SHARD_SIZE", 8)
        patch.setattr(search_index, "CHUNK_BYTES", 40)
        return digest.add_lines(papers, "content/papers.jsonl").build()


@pytest.fixture
def ask(library, host, open_page):
    """For each query, the papers that hold all of it, the best first."""
    page = settled(open_page(f"{host(library)}search.html"))
    return lambda queries: dict(zip(queries, page.evaluate(ASKED, list(queries)), strict=True))


def as_ids(expected):
    return {query: [paper_id(number) for number in numbers] for query, numbers in expected.items()}


def test_an_id_finds_its_paper_whatever_is_around_it(ask):
    forms = [
        "https://arxiv.org/abs/{}?context=cs.LG#top",
        "arxiv.org/pdf/{}v2.pdf",
        "https://papers.example/view?id={}&tab=1",
        "Cite as: arXiv:{}v2 [cs.LG] 29 May 2025",
        "https://doi.example/10.48550%2FarXiv.{}",
        'what of "{}", platypus?',
    ]
    expected = {form.format(paper_id(3)): [paper_id(3)] for form in forms}
    expected |= {old: ["math/0309136"] for old in ("arXiv:math.GT/0309136v1", "papers/math-0309136.html")}
    expected |= {f"arXiv:{paper_id(77)} sorting": [], f"{paper_id(3)}1": []}
    assert ask(expected) == expected


def test_authors_are_found_as_they_are_cited(ask):
    expected = as_ids(
        {
            **{name: [1] for name in ("Lukasz Przyklad", "L. Przyklad", "Soren Prove", "Soeren Proeve", "S.Prøve")},
            **{name: [4] for name in ("Grossmuster", "Joerg Großmuster", r"J{\"o}rg", "Grossmuster, J.")},
            **{name: [4, 5] for name in ("Beispiel et al.", "Beispiel et al. (2024)", "Beispiel et al., 2024a")},
            **{name: [5] for name in ("Duro Ornekci", "Ornekci & Beispiel", "Ornekci and Beispiel")},
            **{name: [6] for name in ("J.-P. Exemple", "Exemple JP", "J. P. Exemple", "Karel Voorbeeld")},
            **{name: [3, 2] for name in ("Yang Liu", "Liu, Yang")},
            "Y. Liu": [3],
            "kernel Voorbeeld": [],
            '"Yang Liu"': [3],
        }
    )
    assert ask(expected) == expected


def test_dashes_split_words_and_math_is_found_as_typed_or_said(ask):
    expected = as_ids(
        {
            **{query: [1] for query in ("Navier Stokes", "navier-stokes", '"Navier-Stokes solver"', "barely")},
            **{query: [3] for query in ("O(n^2)", "$O(n^{2})$", "O(n²)", "sorting n squared")},
            **{query: [4] for query in ("epsilon rank", "ϵ-rank", r"\epsilon-rank", r"$\varepsilon$", "R^d")},
            r"n \le m": [10],
            "n ≤ m": [10],
            **{query: [4] for query in (r"\mathbf{R}^d", "ℝᵈ")},
            **{query: [5] for query in ('"blind super resolution"', '"super—resolution"', "superresolution", "net")},
            **{query: [6] for query in ("GPT4", "gpt 4", "10^6", "study", "rating")},
            "106": [],
        }
    )
    assert ask(expected) == expected
    for both in ask(["pretraining", "pre-training"]).values():
        assert sorted(both) == [paper_id(5), paper_id(7)]


def test_no_result_vanishes_in_mid_word(ask):
    typed = [(n, word) for n, headline in enumerate(HEADLINES, 1) if "$" not in headline for word in words(headline)]
    starts = {(paper_id(n), word[:length]) for n, word in typed for length in range(1, len(word) + 1)}
    starts |= {(paper_id(1), query) for query in ("navier s", "navier-st", "navier stokes so")}
    answers = ask({start for _, start in starts})
    assert [(paper, start) for paper, start in sorted(starts) if paper not in answers[start]] == []


def test_the_page_and_the_build_read_words_alike(library, host, open_page):
    chance = random.Random(1)
    signs = [*"aAsSzZ019 _-–'’+#^²ⁿ₂ᵀéŁøıİßẞĐæεϵΣςµℝℓ∞√½Ⅳﬁ中한йक\u093f\u0301\u00ad\u200b٣", "\\var", "phi", "++"]
    signs += ["\\infty", "\\left", "\\mathbb", *"ｸﾞグ\u3099ー。，、Ｆ１ёї\u0306ệน้ำក្រကြီ\u1112\u1161أَةـםָ־ज़\u200c𠮷"]
    texts = ["".join(chance.choices(signs, k=8)) for _ in range(2000)]
    page = open_page(f"{host(library)}search.html")
    read = page.evaluate("async (texts) => texts.map((await import('./static/search/words.js')).wordsOf)", texts)
    assert dict(zip(texts, read, strict=True)) == {text: words(text) for text in texts}


def test_dashes_split_words_in_marks_and_in_the_keyword_box(library, host, open_page):
    page = settled(open_page(f"{host(library)}search.html"))
    for typed in ("navier stokes", "Navier-Stok"):
        page.fill("#find-keyword", typed)
        assert page.locator("fieldset[name=keyword] label").all_text_contents() == ["Navier–Stokes 1"]
    page = settled(open_page(f"{host(library)}search.html?q={quote('stokes barely')}"))
    assert page.text_content("[data-paper] h3 a") == HEADLINES[0]
    assert page.locator("[data-paper] h3 mark").all_text_contents() == ["Stokes", "barely"]


DOI, LONGER_DOI, FORUM = "10.5555/kea.1", "10.5555/kea.1.2", "Ab3dE9_xYz"


def review(paper, name, **fields):
    return {"format": "reviewdigest/1", "paper": paper, "reviewer": {"name": name, "kind": "model"}} | fields


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A paper with three reviewers, papers from outside arXiv, and a five-role record."""
    shared = {"id": paper_id(1), "title": "Keas", "authors": ["A. Author", "B. Author", "C. Author", "D. Author"]}
    score = {"name": "Overall", "value": 6, "of": 10}
    reviews = [
        review(shared, "Model-A", verdict="accept", headline="Keas count", finding="They do.", keywords=["birds"]),
        review(shared, "model-b", verdict="reject", finding="They guess.", created_at="2026-02-03"),
        review(shared, "model-c", verdict="reject"),
        review({"id": DOI, "title": "Kakas", "venue": "Bird Letters"}, "model-b", scores=[score]),
        review({"id": LONGER_DOI, "title": "Kiwis"}, "Model-A", verdict="accept", weaknesses=["Too few burrows."]),
        review({"id": f"https://openreview.net/forum?id={FORUM}", "title": "Moas"}, "model-c", verdict="accept"),
    ]
    pith = {"feed_headline": "Tuis sing", "feed_subtitle": "At dusk"}
    five_roles = record(
        2, pith_extraction=pith, lead="In flax", skeptic_critique={"concrete_test": "Record a bellbird."}
    )
    digest = Digest(tmp_path_factory.mktemp("mixed")).add_lines([*reviews, five_roles])
    return digest.write("reviewdigest.toml", '[topics.parrots]\nlabel = "Parrots"\nkeywords = ["birds"]\n').build()


@pytest.mark.parametrize(
    ("address", "papers"),
    [
        ("reviewer=model-a", [paper_id(1), f"doi:{LONGER_DOI}"]),
        ("reviewer=Model-B&reviewer=model-c", [paper_id(1), f"doi:{DOI}", f"openreview:{FORUM}"]),
        ("reviewer=model-b&verdict=accept", [paper_id(1)]),
        ("topic=parrots", [paper_id(1)]),
        ("topic=parrots&topic=bird-letters", [paper_id(1), f"doi:{DOI}"]),
        (f"q=https://doi.org/{DOI.upper()}v2.", [f"doi:{DOI}"]),
        (f"q={quote(quote(LONGER_DOI, safe=''))}", [f"doi:{LONGER_DOI}"]),
        (f"q={quote(f'openreview.net/pdf?id={FORUM}&noteId=x')}", [f"openreview:{FORUM}"]),
        ("q=guess", [paper_id(1)]),
        ("q=burrow", [f"doi:{LONGER_DOI}"]),
        *((f"q={word}", [paper_id(2)]) for word in ("dusk", "flax", "bellbird")),
    ],
)
def test_every_kind_of_review_and_id_is_found(mixed, host, open_page, address, papers):
    assert sorted(found(settled(open_page(f"{host(mixed)}search.html?{address}")))) == papers


def test_results_are_the_cards_of_the_lists(mixed, host, open_page):
    outline = """(cards) => Object.fromEntries(cards.map((card) => [card.dataset.paper, {
      text: card.textContent.trim().split(/\\s+/),
      links: [...card.querySelectorAll("a")].map((link) => link.href),
      parts: [...card.querySelectorAll("[class]")].map((part) => [part.className, part.dataset.verdict]),
    }]))"""
    address = host(mixed)
    listed, results = (
        page.eval_on_selector_all("[data-paper]", outline)
        for page in (open_page(address), settled(open_page(f"{address}search.html")))
    )
    assert len(listed) == 5
    assert results == listed
