"""Which texts are found, in which scripts, and what a result says of them."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from reviewdigest.engine.stage import Output
from reviewdigest.project.settings import Settings
from reviewdigest.site.search.index import SHARD_BYTES, deal
from reviewdigest.site.size import LIMIT, size_warnings
from support import Digest, paper_id, plain, record

ASKED = """async (queries) => {
  const { find } = await import("./static/search/find.js");
  const { cardFor } = await import("./static/search/cards.js");
  const { withIndex } = await import("./static/search/index.js");
  const answer = async (index, query) => {
    const found = await find(index, query);
    const papers = found.held === found.sought && !found.replaced.length ? found.papers : [];
    const card = papers[0] && (await cardFor(papers[0], index, found));
    const marks = [...(card?.querySelectorAll("mark") ?? [])].map((mark) => mark.textContent);
    return { numbers: papers.map(({ id }) => Number(id.slice(5))), marks };
  };
  return withIndex((index) => Promise.all(queries.map((query) => answer(index, query))));
}"""


def review(number, name="model-a", paper=(), **fields):
    about = {"id": paper_id(number), "title": "A title", **dict(paper)}
    return {"format": "reviewdigest/1", "paper": about, "reviewer": {"name": name}, "verdict": "accept"} | fields


def settled(page):
    expect(page.locator(".tally")).not_to_contain_text("…", timeout=20_000)
    return page


def asked(page, queries):
    return dict(zip(queries, settled(page).evaluate(ASKED, list(queries)), strict=True))


def found(page):
    return [int(card.get_attribute("data-paper")[5:]) for card in settled(page).locator("[data-paper]").all()]


# Each text, and for each query that finds it and no other, what is marked.
SCRIPTS = {
    "这篇论文存在数据泄漏的问题，目前没有猫。": {"泄漏": ["泄漏"], "猫": ["猫"], "数据 问题": ["数据", "问题"]},
    "这个题目使用Transformer模型": {
        "题目": ["题目"],
        "transf": ["Transformer"],
        "用Transformer模": ["用Transformer模"],
    },
    "蒸留ではＦＩＤとｸﾞﾗﾌを報告していない": {"FID": ["ＦＩＤ"], "グラフ": ["ｸﾞﾗﾌ"], "報告蒸留": ["蒸留", "報告"]},
    "クラフトのBLEUは低い": {"ｸﾗﾌ": ["クラフ"], "ＢＬＥＵ": ["BLEU"]},
    "이 논문은 강화학습을 평가하지 않았다": {"학습": ["학습"], "강화 학습": ["강화", "학습"], "논문이": ["논문"]},
    "การทดลองนี้ไม่มีข้าว": {"ทดลอง": ["ทดลอง"], "ข้าว": ["ข้าว"]},
    "การคำนวณนี้เป็นข่าวดี": {"ข่าว": ["ข่าว"], "คำนวณ": ["คำนวณ"]},
    "ການທົດລອງນີ້ນ້ອຍ ការពិសោធន៍នេះតូច စမ်းသပ်မှုသေးသည်": {word: [word] for word in ("ທົດລອງ", "ពិសោធន៍", "သပ်မှု")},
    "यह काम ज़रूरी है": {"काम": ["काम"], "जरूरी": ["ज़रूरी"]},
    "नमूने कम हैं": {"कम": ["कम"]},
    "التَّعَلُّمُ بالأمثلة ٢٥٦": {"تعلم": ["التَّعَلُّمُ"], "الامثله": ["بالأمثلة"], "256": ["٢٥٦"]},
    "הַהוֹכָחָה אינה שלמה": {"הוכחה": ["הַהוֹכָחָה"]},
    "Мой расчёт": {"мой": ["Мой"], "расчет": ["расчёт"]},
    "Мои оце́нки": {"мои": ["Мои"], "оценки": ["оце́нки"]},
    "Đánh giá thử nghiệm": {"danh gia": ["Đánh", "giá"], "nghie\u0323\u0302m": ["nghiệm"]},
}


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    reviews = [review(number, questions=[text], keywords=[text]) for number, text in enumerate(SCRIPTS, 1)]
    digest = Digest(tmp_path_factory.mktemp("scripts")).add_lines(reviews)
    return digest.write("reviewdigest.toml", "min_keyword_reviews = 1").build()


def test_words_are_found_and_marked_in_any_script(scripts, host, open_page):
    expected = {
        query: {"numbers": [number], "marks": marks}
        for number, queries in enumerate(SCRIPTS.values(), 1)
        for query, marks in queries.items()
    }
    assert asked(open_page(f"{host(scripts)}search.html"), expected) == expected


def test_the_keyword_index_folds_as_search_does(scripts, open_page):
    page, texts = open_page((scripts.site / "keywords/index.html").as_uri()), list(SCRIPTS)
    for typed, number in {"グラフ": 3, "クラフ": 4, "ข้าว": 6, "कम": 10, "мои": 14, "danh gia": 15}.items():
        page.fill("#filter", typed)
        expect(page.locator("#found a")).to_contain_text([texts[number - 1][:2]])
        expect(page.locator("#filtered")).to_have_text("1 keyword matches.")


def test_nothing_is_searched_while_a_word_is_composed(scripts, host, open_page):
    page = settled(open_page(f"{host(scripts)}search.html"))
    page.clock.install()
    input_method = page.context.new_cdp_session(page)
    input_method.send("Input.imeSetComposition", {"text": "mao", "selectionStart": 3, "selectionEnd": 3})
    page.clock.run_for(2000)
    assert page.evaluate("location.search") == ""
    input_method.send("Input.insertText", {"text": "猫"})
    expect(page.locator("[data-paper]")).to_have_count(1)


PASSAGE = r"Why is the **error** of $\hat{\theta}_n \le 10^6$ so large when we do not use the second set of samples?"
FILLER = "Nothing of note is said here. " * 20
REVIEWS = [
    review(1, weaknesses=["A binturong."], scores=[{"name": "Overall", "value": 2, "of": 10}]),
    review(
        1,
        "model-b",
        paper={"abstract": "We count hoatzins."},
        questions=[f"{FILLER}\n\n- {PASSAGE}\n\n{FILLER}"],
        minor_comments=["Fine.", "An echidna, ~~not~~ a 10<sup>3</sup>."],
        replies=[{"from": "<b>Authors</b>", "text": "We added a gerenuk."}],
        scores=[{"name": "Overall", "value": 8, "of": 10}],
    ),
    review(
        2,
        paper={"authors": ["A. One", "B. Two", "C. Three", "T. Tao"]},
        scores=[{"name": "Overall", "value": 9, "of": 10}],
    ),
    review(
        3,
        "model-c",
        finding="A Taoist view in 2025.",
        summary=r"Samples so large? We do not set the second error. Why, when $\hat{\theta}_n \le 10^6$, use it?",
    ),
    record(4, desk_editor={"letter": "Dear kinkajou."}),
]


@pytest.fixture(scope="module")
def panel(tmp_path_factory):
    digest = Digest(tmp_path_factory.mktemp("panel")).add_lines(REVIEWS)
    return digest.write("reviewdigest.toml", 'math = "browser"\n[reviewers.model-a]\nlabel = "First"').build()


@pytest.mark.parametrize(
    ("scope", "words", "notice"),
    [
        ("brief", ["binturong"], "Abstracts, replies"),
        ("standard", ["binturong", "hoatzin", "echidna", "gerenuk"], "folded sections"),
        ("all", ["binturong", "hoatzin", "echidna", "gerenuk", "kinkajou"], "Superseded"),
    ],
)
def test_a_scope_covers_its_texts_and_says_what_it_leaves_out(digest, host, open_page, scope, words, notice):
    digest.add_lines(REVIEWS).write("reviewdigest.toml", f'search_scope = "{scope}"').build()
    page = open_page(f"{host(digest)}search.html?q=platypus")
    answers = asked(page, ["binturong", "hoatzin", "echidna", "gerenuk", "kinkajou"])
    assert [word for word, answer in answers.items() if answer["numbers"]] == words
    assert notice in page.inner_text("[role=status]")


@pytest.mark.parametrize(
    ("word", "caption", "excerpt"),
    [
        ("binturong", "First, under “Weaknesses”", "A binturong."),
        ("gerenuk", "Reply from <b>Authors</b>", "We added a gerenuk."),
        ("hoatzins", "The authors’ abstract", "We count hoatzins."),
    ],
)
def test_an_excerpt_says_whose_it_is_and_leads_there(panel, host, open_page, word, caption, excerpt):
    page = settled(open_page(f"{host(panel)}search.html?q={word}"))
    assert (page.inner_text(".match a"), page.inner_text(".match p")) == (caption, excerpt)
    assert not page.is_visible("#unsearched")
    page.click(".match a")
    expect(page.locator(":target").get_by_text(excerpt)).to_be_visible()


def test_a_pasted_passage_leads_with_its_source_and_keeps_its_form(panel, host, open_page):
    page = open_page(f"{host(panel)}search.html?q={quote(PASSAGE)}")
    assert found(page) == [1, 3]
    excerpt = page.locator(".match p").first
    expect(excerpt.locator("mark .katex")).to_be_visible()
    assert excerpt.locator("strong mark").inner_text() == "error"
    assert re.fullmatch(r"Why is .* samples\? .{10,} …", " ".join(excerpt.inner_text().split()))
    quoted = f'"{PASSAGE}"'
    assert asked(page, [quoted])[quoted]["numbers"] == [1]


def test_a_phrase_that_starts_in_mid_word_is_a_partial_match(panel, host, open_page):
    page = open_page(f'{host(panel)}search.html?q="arge when we do not use the second se"')
    assert found(page) == [1] and page.is_visible("#partly")


def test_a_result_stands_without_its_excerpt(panel, host, open_page):
    page = settled(open_page(f"{host(panel)}search.html", expect_faults=True))
    page.route("**/papers/*", lambda route: route.abort())
    page.fill("input[name=q]", "echidna")
    expect(page.locator(".match a")).to_have_attribute("href", re.compile("#minor-2$"))


def test_a_cited_surname_is_a_whole_word(panel, host, open_page):
    cited = ["Tao et al. 2025", "tao et al", "Tao (2025)", "Tao 2025", "Tao and Two, 2025b", "Tao, T."]
    page = open_page(f"{host(panel)}search.html?q=Tao")
    assert sorted(found(page)) == [2, 3]
    assert page.inner_text(".match") == "Among its authors: T. Tao"
    assert {query: answer["numbers"] for query, answer in asked(page, cited).items()} == {one: [2] for one in cited}


def test_scores_sort_every_paper_and_those_without_come_last(panel, scripts, host, open_page):
    page = open_page(f"{host(panel)}search.html?sort=highest")
    assert found(page)[:2] == [2, 1] and page.input_value("select") == "highest"
    for sort in ("lowest", "gap"):
        page.select_option("select", sort)
        expect(page.locator(".tally")).to_contain_text(sort)
        assert (found(page)[:2], len(found(page)), page.url.partition("?")[2]) == ([1, 2], 4, f"sort={sort}")
    page = settled(open_page(f"{host(scripts)}search.html?sort=gap"))
    assert page.locator("option").all_text_contents() == ["Relevance", "Newest"]
    assert page.text_content(".tally") == "15 papers, newest first"


def test_only_a_reviewer_of_several_papers_is_offered(panel, host, open_page):
    page = settled(open_page(f"{host(panel)}search.html"))
    assert page.locator("fieldset[name=reviewer] label").all_text_contents() == ["First 2"]
    assert found(open_page(f"{host(panel)}search.html?reviewer=model-c")) == [3]


def test_filters_speak_the_sites_language_and_keep_their_addresses(digest, host, open_page):
    digest.add(record(1, confidence="HIGH"), record(2, confidence="LOW"))
    digest.add_lines([{"id": paper_id(1), "title": "A title", "categories": "cs.NA"}], "content/papers.jsonl")
    digest.write("locales/en.po", 'msgid "high"\nmsgstr "lofty"\n').build()
    page = open_page(f"{host(digest)}search.html?confidence=high&topic=cs-na")
    assert found(page) == [1]
    assert page.locator("fieldset[name=confidence] label").all_text_contents() == ["lofty 1"]


def test_a_shard_is_limited_by_its_text():
    shards = deal({paper_id(number): SHARD_BYTES // 10 for number in range(100)} | {"huge": 2 * SHARD_BYTES})
    assert ["huge"] in shards.values() and max(map(len, shards.values())) <= 10
    assert sum(map(len, shards.values())) == 101


@pytest.mark.parametrize(("scope", "is_offered"), [("standard", True), ("all", True), ("brief", False)])
def test_the_size_warning_offers_brief_search(scope, is_offered):
    (warning,) = size_warnings([Output("papers/a.html", b"", LIMIT)], Settings(search_scope=scope))
    assert ('search_scope = "brief"' in warning.hint) == is_offered


def test_an_excerpt_says_that_a_model_wrote_the_review(digest, host, open_page):
    review = plain(questions=["Why a capybara?"]) | {"reviewer": {"name": "Okapi", "kind": "model"}}
    page = settled(open_page(f"{host(digest.add_lines([review]).build())}search.html?q=capybara"))
    assert page.inner_text(".match a") == "Okapi (a model), under “Questions”"


def test_a_katakana_word_that_the_browser_does_not_know_is_not_cut_short(digest, host, open_page):
    site = digest.add_lines([review(1, questions=["グラフが無い。"])]).build()
    answers = asked(open_page(f"{host(site)}search.html"), ["クラフ", "グラフ"])
    assert {query: answer["numbers"] for query, answer in answers.items()} == {"クラフ": [], "グラフ": [1]}
