"""The indexes by verdict and by keyword, the list of papers with scores alone, and keywords that are one."""

import tomllib

import pytest

from support import Digest, paper_id, plain, words

SCORED = {"verdict": None, "scores": [{"name": "Overall", "value": 6, "of": 10}]}


def links(node):
    return {words(link): link.attributes["href"] for link in node.css("a")}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Odd papers are accepted. All are on okapis, and the first four on tapirs, which is also a topic."""
    reviews = []
    for number in range(1, 10):
        keywords = ["okapi", f"rare {number}", *(["tapir"] if number <= 4 else [])]
        verdict = "accept" if number % 2 else "reject"
        reviews.append(plain(number, verdict=verdict, keywords=keywords, created_at=f"2026-02-0{number}"))
    digest = Digest(tmp_path_factory.mktemp("indexes")).add_lines(reviews)
    return digest.write("reviewdigest.toml", '[topics.tapirs]\nlabel = "Tapirs"\nkeywords = ["tapir"]\n').build()


def test_a_verdict_shows_its_share_its_newest_papers_and_its_keywords(site):
    part = site.page("verdicts/index.html").css_first("#verdict-accept")
    assert words(part.css_first(".count")) == "5 papers · 56%"
    assert [card.attributes["data-paper"] for card in part.css("[data-paper]")] == [paper_id(n) for n in (9, 7, 5)]
    assert [words(item) for item in part.css(".tags li")][:3] == ["okapi 5", "tapir 2", "rare 9 1"]
    assert links(part)["tapir"] == "../search.html?verdict=accept&keyword=tapir"
    assert links(part)["All 5 papers"] == "../verdicts/accept.html"


def test_the_verdict_index_explains_its_listing_only_where_that_is_needed(site, digest):
    assert "is listed under" not in words(site.page("verdicts/index.html").body)
    digest.add_lines([plain(1), plain(1, "model-b", verdict="accept")]).build()
    assert "is listed under" in words(digest.page("verdicts/index.html").body)


def test_the_list_of_drafts_says_how_to_release_them(digest):
    digest.add_lines([plain(draft=True)]).build("--drafts")
    assert "reviewdigest add drafts" in words(digest.page("drafts/index.html").css_first(".standfirst"))


@pytest.mark.parametrize("path", ["verdicts/index.html", "topics/index.html", "topics/tapirs.html"])
def test_a_topics_count_keeps_its_verdict(site, path):
    assert links(site.page(path).css_first("[data-mix]"))["Reject 2"] == "../search.html?topic=tapirs&verdict=reject"


def test_the_keyword_index_leads_with_bars_and_sorts_the_rest_by_verdict(site):
    page = site.page("keywords/index.html")
    rows = [words(row) for row in page.css(".barred > li")]
    assert rows == ["okapi 9 papers Accept 5 Reject 4", "tapir 4 papers Accept 2 Reject 2"]
    assert [words(part) for part in page.css(".once")] == [
        "✓ Accept rare 1 rare 3 rare 5 rare 7 rare 9",
        "✕ Reject rare 2 rare 4 rare 6 rare 8",
    ]


def test_a_keywords_page_opens_with_its_verdicts_and_companions(site):
    assert links(site.page("keywords/tapir.html").css_first(".intro")) == {
        "Keyword": "../keywords/index.html",
        "Accept 2": "../search.html?keyword=tapir&verdict=accept",
        "Reject 2": "../search.html?keyword=tapir&verdict=reject",
        "okapi": "../search.html?keyword=tapir&keyword=okapi",
        "Search these papers": "../search.html?keyword=tapir",
    }


def test_without_search_the_indexes_lead_to_pages(digest):
    digest.add_lines([plain(number, keywords=["okapi", "tapir"]) for number in (1, 2)]).build("--no-search")
    assert [name for name in digest.holding("search.html") if name.endswith(".html")] == []
    assert links(digest.page("keywords/tapir.html").css_first(".tags")) == {"okapi": "../keywords/okapi.html"}


def test_a_new_paper_changes_only_its_own_keywords_pages(digest):
    reviews = [plain(number, keywords=["okapi", "tapir", f"rare {number}"]) for number in (1, 2, 3)]
    before = digest.add_lines(reviews).build().files()
    after = digest.add_lines([*reviews, plain(4, keywords=["okapi"], verdict="accept")]).build().files()
    changed = [name for name in sorted(after) if name.startswith("keywords/") and after[name] != before.get(name)]
    assert changed == ["keywords/index.html", "keywords/okapi.html"]


def test_papers_with_scores_alone_are_never_called_unverdicted(digest):
    digest.add_lines([plain(number, keywords=["okapi"], **SCORED) for number in (1, 2)]).build()
    assert [name for name in digest.holding("Unverdicted") if not name.startswith(("data/", "about"))] == [
        "verdicts/index.html"  # among the verdicts that have no papers yet
    ]
    assert words(digest.page("archive/index.html").css_first("[data-mix]")) == "Scores only 2"
    assert len(digest.listed("verdicts/scores-only.html")) == len(digest.listed("verdicts/unverdicted.html")) == 2
    assert (digest.site / "verdicts/unverdicted.xml").exists()


def test_a_review_that_reached_no_verdict_is_listed_apart_from_scores(digest):
    digest.add_lines([plain(1, **SCORED), plain(2, **SCORED | {"verdict": "unverdicted"})]).build()
    assert digest.listed("verdicts/scores-only.html") == [paper_id(1)]
    assert digest.listed("verdicts/unverdicted.html") == [paper_id(2)]


def test_the_editors_word_for_no_verdict_covers_scores_too(digest):
    digest.write("reviewdigest.toml", '[verdicts.unverdicted]\nlabel = "Under review"\n')
    page = digest.add_lines([plain(1, **SCORED)]).build().page("archive/index.html")
    assert words(page.css_first("[data-mix]")) == "Under review 1"


def test_check_offers_lines_that_join_keywords_and_nothing_once_they_are_in(digest):
    same = ["LLMs", "large language model", "Large Language Models (LLM)", "large language model", "MoE"]
    same += ["mixture of experts", "ontologies", "ontology", "ontology", 'pre-"training"', 'pre"training"']
    same += ["GenerativeAI", "Generative AI"]
    apart = ["GP", "GPS", "C", "C++", "RL", "representation learning", "reinforcement learning", "plan", "plane"]
    digest.add_lines([plain(number, keywords=[word]) for number, word in enumerate([*same, *apart], 1)])
    (note,) = digest.problems()
    lines = note["hint"].partition("\n")[2]
    assert tomllib.loads(lines) == {
        "LLMs": "large language model",
        "Large Language Models (LLM)": "large language model",
        "MoE": "mixture of experts",
        "ontologies": "ontology",
        "GenerativeAI": "Generative AI",
        'pre"training"': 'pre-"training"',
    }
    assert digest.write("content/editorial.toml", f"[keywords]\n{lines}").problems() == []
