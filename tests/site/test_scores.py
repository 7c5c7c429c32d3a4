import pytest

import reviewdigest
from support import paper_id, plain, words

SCALE = '[[scales]]\nscore = "overall"\nfrom = 1\nto = 6\n'


def scored(number, name, value, of=None, venue=None, decision=None, kind="model", **fields):
    paper = {"id": paper_id(number), "title": f"Paper {number}", "venue": venue, "decision": decision}
    bare = {"verdict": None, "headline": None, "finding": None, "reviewer": {"name": name, "kind": kind}}
    return plain(number, paper=paper, scores=[{"name": "Overall", "value": value, "of": of}], **bare | fields)


def panel(number, *values, **fields):
    return [scored(number, f"r{place}", value, **fields) for place, value in enumerate(values)]


def card(digest, number=1):
    return digest.page("index.html").css_first(f'[data-paper="{paper_id(number)}"]')


def nav(digest):
    return {link.attributes["href"]: words(link) for link in digest.page("index.html").css("header nav a")}


@pytest.mark.parametrize(
    ("reviews", "settings", "is_split"),
    [
        (panel(1, 1, 3, of=5), "", True),
        (panel(1, 2, 6, of=10), "", False),
        (panel(1, 0, 5, of=10), "", True),
        (panel(1, 0, 4.5, of=10), "", False),
        (panel(1, 1, 4), SCALE, True),
        (panel(1, 2, 4), SCALE, False),
        (panel(1, 1, 9), SCALE, False),
        (panel(1, 1, 9), "", False),
        (panel(1, 1, 4, venue="A"), SCALE + 'venue = "B"', False),
        (panel(1, 1, 4, venue="A"), SCALE + SCALE.replace("6", "10") + 'venue = "a"', False),
        ([scored(1, "a", 1, of=5), scored(1, "b", 10, of=10)], "", False),
        (panel(1, 1, 5, of=10), SCALE, False),
        (panel(1, -2, 1, of=3), SCALE.replace("1", "-3").replace("6", "3"), True),
        ([scored(1, "a", 1, of=6), scored(1, "b", 5)], SCALE.replace("1", "0"), True),
        ([*panel(1, 5, 6, of=10), scored(1, "chair", 1, of=6, role="meta-review")], "", False),
    ],
)
def test_scores_half_their_own_scale_apart_are_a_split(digest, reviews, settings, is_split):
    digest.add_lines(reviews).write("reviewdigest.toml", settings).build("--no-search")
    assert digest.listed("splits/index.html") == ([paper_id(1)] if is_split else [])


@pytest.mark.parametrize(("papers", "splits"), [(9, []), (10, [paper_id(1)])])
def test_twenty_scores_of_a_venue_stand_in_for_its_scale(digest, papers, splits):
    others = [one for number in range(2, papers + 1) for one in panel(number, 4, 5, venue="V")]
    digest.add_lines([*panel(1, 3, 8, venue="V"), *others]).build("--no-search")
    assert digest.listed("splits/index.html") == splits
    assert ("lowest to highest given" in words(card(digest))) == bool(splits) and "/8" not in words(digest.paper().body)
    assert any('"Overall" at V have no scale' in one["message"] for one in digest.problems()) != bool(splits)


def test_check_names_a_number_that_is_written_in_words(digest):
    digest.add_lines(panel(1, "7/10", "3: reject", "good")).write("reviewdigest.toml", SCALE)
    (problem,) = [one for one in digest.problems() if "Overall" in one["message"]]
    assert problem["message"].startswith("2 of the scores") and problem["severity"] == "note"


def test_the_navigation_lists_an_export_and_no_page_twice(digest):
    settings = 'nav = ["stats.html", "data/scores.csv", "/stats.html"]'
    digest.add_lines(panel(1, 1, 2)).write("reviewdigest.toml", settings).build("--no-search", "--strict")
    assert [words(link) for link in digest.page("index.html").css("header nav a")] == ["Statistics", "scores.csv"]


def test_the_widest_split_comes_first_and_every_score_is_drawn(digest):
    digest.add_lines([*panel(1, 1, 6, 6), *panel(2, 1, 4), *panel(3, 2, 6)]).write("reviewdigest.toml", SCALE).build()
    assert digest.listed("splits/index.html") == [paper_id(1), paper_id(3), paper_id(2)]
    assert [mark.attributes["data-score"] for mark in card(digest).css("[data-score]")] == ["1", "6", "6"]
    assert [stop.attributes["style"] for stop in card(digest, 2).css(".scale b")] == ["--at:0%", "--at:60%"]
    assert words(card(digest).css_first(".badge")) == "Overall 1 · 6 · 6 of 6"
    assert words(digest.paper().css_first("[data-review] .badge")) == "Overall 1/6"


def test_a_name_counts_before_a_pattern_and_a_record_before_both(digest):
    rules = '[reviewers."r*"]\nlabel = "Someone"\nkind = "human"\n[reviewers.r1]\nlabel = "Second"\n'
    digest.add_lines([scored(1, "r0", 3), scored(1, "r1", 4, kind=None)]).write("reviewdigest.toml", rules).build()
    said = [words(one) for one in digest.paper().css(".roles > div")]
    assert said == ["Someone Overall 3 model", "Second Overall 4 person"]
    assert "Second" not in (digest.site / "data/each-review.csv").read_text("utf-8")


PRAISE = "It is very well written, and a pleasure to read from start to end. " * 12


@pytest.mark.parametrize(
    "fields",
    [
        {"summary": PRAISE, "weaknesses": ["The pangolin is missing."]},
        {"sections": [{"heading": "Strengths and weaknesses", "text": f"{PRAISE}\n\nWeaknesses:\n- No pangolin."}]},
        {"sections": [{"heading": "Pros", "text": PRAISE}, {"heading": "Cons", "text": "No pangolin."}]},
        {"sections": [{"heading": "Review", "text": f"{PRAISE}\n\nStill, the pangolin undoes it all."}]},
        {"weaknesses": ["The pangolin is missing. " + "It matters for $a. B$ and for the rest. " * 40]},
    ],
)
def test_a_column_shows_the_objection(digest, fields):
    column = (
        digest.add_lines([scored(1, "a", 2, **fields), scored(1, "b", 5)]).build().paper().css_first("[data-review]")
    )
    for formula in column.css(".katex"):
        formula.decompose()
    assert "pangolin" in words(column) and "$" not in words(column)


@pytest.mark.parametrize("reviewers", [1, 2])
def test_a_meta_review_stands_with_the_decision_at_its_own_address(digest, reviewers):
    meta = plain(1, "chair", verdict=None, finding=None, summary="All agree on the gecko.", created_at="2026-03-03")
    reviews = panel(1, *[3] * reviewers, decision="Accept")
    digest.add_lines([*reviews, meta]).build()
    (address,) = [one.path for one in reviewdigest.read(digest.folder) if one.reviewer == "chair"]
    entry = (digest.site / "feed.xml").read_text("utf-8").split("<id>")[2][:50]
    page = digest.add_lines([*reviews, meta | {"role": "meta-review"}]).build().paper()
    assert len(page.css("[data-review]")) == (2 if reviewers == 2 else 0)
    assert "All agree on the gecko." in words(page.css_first(".verdict")) and "gecko" in digest.page(address).html
    assert entry in (digest.site / "feed.xml").read_text("utf-8")


def test_a_long_thread_folds_and_a_corrected_reply_keeps_its_anchor(digest):
    def replies(text):
        thread = [{"from": "Authors", "text": text}, {"from": "Authors", "text": "Thanks."}]
        return digest.add_lines([plain(replies=thread)]).build().paper().css("[data-reply]")

    short, long = replies("No."), replies("We disagree. " * 200)
    assert [reply.tag for reply in (*short, *long)] == ["div", "div", "details", "div"]
    assert [reply.id for reply in short] == [reply.id for reply in long] and short[0].id != short[1].id
    assert long[0].css_first("a").attributes["href"].endswith(f".html#{long[0].id}")


def test_a_papers_pages_grow_in_proportion_to_its_reviewers_keywords(digest):
    def size(reviewers):
        reviews = [plain(1, f"r{n}", keywords=[f"word {n} {k}" for k in range(8)]) for n in range(reviewers)]
        files = digest.add_lines(reviews).build("--no-search").files()
        return sum(len(data) for name, data in files.items() if name.startswith(("papers/", "keywords/")))

    assert size(40) < 2.1 * size(20)


def test_a_conference_opens_with_its_decisions_and_never_calls_them_findings(digest):
    reviews = [*panel(1, 5, 6, decision="Accept (Oral)"), *panel(2, 1, 6, decision="Reject")]
    home = digest.add_lines(reviews).write("reviewdigest.toml", SCALE).build().page("index.html")
    assert [words(count) for count in home.css(".counts a")] == [
        "1 ✓ Accept",
        "1 ✕ Reject",
        "1 Split decisions",
        "4 Reviews",
        "How the models compare",
    ]
    assert [words(link) for link in home.css(".highlights li:first-child > a")[1:]] == ["Paper 1", "Paper 2"]
    assert sorted(digest.listed("index.html")) == [paper_id(1), paper_id(2)]
    assert list(nav(digest).values()) == [
        "Papers",
        "Decisions",
        "Split decisions",
        "Statistics",
        "Search",
        "Saved",
        "About",
    ]
    assert digest.holding("review finds") == [] and "falsifiers/index.html" in digest.files()


def test_the_editor_writes_the_home_page_and_the_navigation(digest):
    settings = (
        'home = "welcome.md"\nnav = ["/stats.html", "search.html?sort=gap", "verdicts/reject.html", "welcome.md"]'
    )
    digest.add_lines([plain()]).write("content/pages/welcome.md", "# Hello\n\nA gecko.").write(
        "reviewdigest.toml", settings
    )
    assert "Hello A gecko." in words(digest.build("--strict").page("index.html").css_first("main"))
    assert list(nav(digest).values()) == ["Statistics", "Most contested", "Reject", "Hello"]
    assert "search.html?sort=gap" not in nav(digest.build("--strict", "--no-search"))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('home = "welcom.md"', 'home: there is no page "welcom.md"; did you mean "welcome.md"?'),
        ('nav = ["stat.html"]', 'nav: the site has no page "stat.html" to list; did you mean "stats.html"?'),
        (SCALE.replace("6", "1"), "scales[0].to: a scale must end above its start"),
        ('[[scales]]\nscore = "x"\nto = 5', "scales[0].from: this is missing"),
        ('[reviewers.a]\nkind = "humam"', 'reviewers.a.kind: unknown kind "humam"; did you mean "human"?'),
        ('[verdicts.reject]\naliases = ["accept"]', "verdicts.reject.aliases: one of these already names another"),
    ],
)
def test_a_wrong_setting_is_named(digest, settings, said):
    digest.add_lines([plain()]).write("content/pages/welcome.md", "# Hello").write("reviewdigest.toml", settings)
    assert said in digest.refused("build", "--strict")


def test_a_verdict_goes_by_what_is_meant_and_its_alias_keeps_its_addresses(digest):
    reviews = [
        plain(1, "a"),
        plain(1, "b", verdict="不採択"),
        plain(2, "a", verdict="nein"),
        plain(2, "b", verdict="accept"),
    ]
    before = {name for name in digest.add_lines(reviews).build().files() if name.startswith("verdicts/")}
    assert digest.listed("splits/index.html") == []
    digest.write("reviewdigest.toml", '[verdicts.reject]\nlabel = "不採択"\naliases = ["Nein"]').build("--strict")
    assert before <= digest.files().keys() and digest.listed("splits/index.html") == [paper_id(2)]
    assert digest.listed("verdicts/nein.html") == digest.listed("verdicts/reject.html") == [paper_id(2), paper_id(1)]


def test_arxivs_two_names_for_a_category_are_one_topic(digest):
    rows = [
        {"id": paper_id(1), "title": "T", "categories": "math.NA cs.NA"},
        {"id": paper_id(2), "title": "U", "categories": "cs.NA"},
    ]
    digest.add_lines([plain(1), plain(2)]).add_lines(rows, "content/papers.jsonl").build()
    assert digest.listed("topics/math-na.html") == digest.listed("topics/cs-na.html") == [paper_id(2), paper_id(1)]
    assert (
        "topics/cs-na.xml" in digest.files()
        and "cs-na" not in digest.paper().html + digest.page("topics/index.html").html
    )


def test_a_meta_review_is_not_counted_among_those_who_give_a_verdict(digest):
    chair = plain(1, "chair", verdict="accept", role="meta-review")
    digest.add_lines([plain(1, "a", verdict="accept"), plain(1, "b"), chair]).build()
    assert words(card(digest).css_first(".status")).startswith("✓ Accept ✕ Reject")


def test_a_title_that_is_all_formula_still_names_its_link(digest):
    digest.add_lines([plain(1, headline="$x^2$"), plain(2, headline="On $x^2$")]).build()
    assert card(digest).css_first("h3 a > span").attributes["aria-label"] == "x²"
    assert card(digest, 2).css_first("h3 [aria-label]") is None
