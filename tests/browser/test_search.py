import json

import pytest
from playwright.sync_api import expect

from reviewdigest.site import search_index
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
        page = open_page(f"{host(archive)}search.html?{query}")
        expect(page.locator("[role=status]")).not_to_contain_text("Loading", timeout=20_000)
        return page

    return opened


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
        ("quokka platypus", []),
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


def test_a_result_is_a_card_with_its_match_marked_and_no_tex(search, archive):
    card = search("q=quokka").locator("[data-paper]").first
    assert card.locator("h3 a").text_content() == "A quokka at α<1 <b>"
    assert (card.locator("mark").text_content(), card.locator("[data-verdict]").text_content()) == (
        "quokka",
        "✕ Reject",
    )
    page = search("q=bilby")
    assert (
        page.text_content("[data-paper]").split() == archive.page("index.html").css_first("[data-paper]").text().split()
    )
    assert page.get_attribute("[data-paper] a", "href") == "papers/hep-th-9901001.html"


def test_filters_count_work_without_a_query_and_live_in_the_address(search):
    page = search("keyword=group-0")
    assert page.locator("fieldset[name=verdict] label").all_text_contents() == ["Accept 8", "Reject 3"]
    page.check("input[value=reject]")
    expect(page.locator("[data-paper]")).to_have_count(3)
    assert page.url.endswith("?keyword=group-0&verdict=reject")
    assert page.locator("fieldset[name=verdict] label").all_text_contents() == ["Accept 8", "Reject 3"]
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
        assert cause in page.inner_text("main") and "Browse by verdict" in page.inner_text("main")
        assert not page.is_visible("form")
