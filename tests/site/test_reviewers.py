import csv
import json
from xml.etree import ElementTree

import pytest

import reviewdigest
from support import paper_id, plain, record, words


def by(model, **fields):
    return record(1, model_set={"reader": model}, **fields)


def at_version(version, reviewer, **fields):
    return plain(1, reviewer, paper={"id": f"{paper_id(1)}v{version}"}, **fields)


def current(digest):
    return sorted(review.reviewer for review in reviewdigest.read(digest.folder) if review.is_current)


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([by("a"), by("b"), plain(1, "c", created_at=None)], ["a", "b", "c"]),
        ([plain(1, "a"), plain(1, "A", created_at="2026-03-01")], ["A"]),
        ([by("a"), plain(1, "a", created_at="2026-03-01")], ["a"]),
        ([by("a"), by("b", review_version=2), plain(1, "c")], ["b", "c"]),
        ([plain(1, "a"), plain(1, "b", review_version=2)], ["a", "b"]),
        ([at_version(1, "a", created_at="2026-09-01"), at_version(2, "b")], ["b"]),
        ([at_version(2, "a"), plain(1, "b"), plain(1, "c", created_at="2020-01-01")], ["a", "b"]),
    ],
)
def test_which_reviews_are_current(digest, records, expected):
    assert current(digest.add_lines(records)) == expected


def test_every_verdict_reaches_every_place(digest):
    verdicts = {"a": "reject", "b": "conditional", "c": "accept"}
    digest.add_lines(plain(1, name, verdict=verdict) for name, verdict in verdicts.items()).build()
    page, labels = digest.paper(), ("Reject", "Conditional", "Accept")
    columns = [column.css_first("[data-verdict]").attributes["data-verdict"] for column in page.css("[data-review]")]
    assert columns == list(verdicts.values())
    places = [
        words(digest.page("index.html").css_first("[data-paper]")),
        page.css_first('[property="og:title"]').attributes["content"],
        ElementTree.parse(digest.site / "feed.xml").findtext("{*}entry/{*}title"),
        json.loads((digest.site / "data/reviews.jsonl").read_bytes())["verdict"],
        *(words(digest.page(review.path).css_first(".opening")) for review in reviewdigest.read(digest.folder)),
    ]
    assert [place for place in places if not all(label in place for label in labels)] == []
    lists = [f"verdicts/{verdict}.html" for verdict in verdicts.values()]
    assert [digest.listed(path) for path in (*lists, "splits/index.html")] == [[paper_id(1)]] * 4
    rows = csv.DictReader((digest.site / "data/each-review.csv").read_text("utf-8-sig").splitlines())
    assert {row["reviewer"]: row["verdict"].lower() for row in rows} == verdicts


def test_a_venues_decision_is_the_papers_verdict_and_hides_no_reviewers(digest):
    forum = {"format": "reviewdigest/1", "role": "paper", "paper": {"id": paper_id(1), "decision": "Accept (Poster)"}}
    digest.add_lines([forum, plain(1, "a")]).build("--strict")
    assert digest.listed("verdicts/accept.html") == [paper_id(1)] and "verdicts/reject.html" not in digest.files()
    for part, order in (
        (digest.page("index.html").css_first("[data-paper]"), ["accept", "reject"]),
        (digest.paper(), ["reject", "accept"]),
    ):
        assert [badge.attributes["data-verdict"] for badge in part.css("[data-verdict]")] == order


@pytest.mark.parametrize(
    "records",
    [
        [plain(1, "a"), plain(1, "b", verdict="unverdicted")],
        [record(referee_report={"recommendation": "uncertain"})],
        [record(verdict="UNVERDICTED", referee_report={"recommendation": "reject"})],
        [record(skeptic_critique={"verdict_should_be": "UNVERDICTED"})],
    ],
)
def test_who_reached_no_verdict_takes_no_side(digest, records):
    assert digest.add_lines(records).build("--no-search").listed("splits/index.html") == []


@pytest.mark.parametrize("later", [plain(1, "b"), plain(1, "a", review_version=2), at_version(2, "a")])
def test_a_reviews_address_is_its_own_from_the_first_day(digest, later):
    first = plain(1, "a", major_comments=["quokka"])
    page = digest.add_lines([first]).build("--no-search").paper()
    address = page.css_first("a[rel~=bookmark]").attributes["href"].removeprefix("../")
    assert address in page.css_first("#bibtex pre").text()
    assert page.css_first("#major-1 a").attributes["href"].endswith(f"{address.removeprefix('papers/')}#major-1")
    assert digest.page(address).css_first("#onward").attributes["href"].endswith(f"{paper_id(1)}.html")
    assert "quokka" in digest.add_lines([first, later]).build("--no-search").page(address).css_first("#major-1").text()


def test_an_address_that_two_reviews_could_claim_leads_to_both(digest):
    address = reviewdigest.read(digest.add_lines([by("b")]).folder)[0].path
    paths = {review.path for review in reviewdigest.read(digest.add_lines([by("b"), by("a")]).folder)}
    assert len(paths - {address}) == 2 and digest.build("--no-search").page(address).css("#onward")


def test_the_history_is_announced_and_tells_two_of_one_day_apart(digest):
    times = ["09:00:00", "10:30:00", "10:30:20", "11:00:00"]
    page = digest.add_lines(plain(created_at=f"2026-02-02T{time}Z") for time in times).build("--no-search").paper()
    assert "3 earlier reviews" in words(page.css_first(".opening"))
    assert [words(link).rpartition(", ")[2] for link in page.css("#history a")] == [
        *("10:30:20 UTC", "10:30:00 UTC", "09:00 UTC")
    ]


def test_reviews_that_their_writers_names_tell_apart_have_no_time_of_day(digest):
    reviews = [plain(1, name, created_at=f"2026-02-02T0{hour}:00:00Z") for hour, name in enumerate("abc", 1)]
    page = digest.add_lines(reviews).build("--no-search").page(reviewdigest.read(digest.folder)[0].path)
    assert [words(link).rpartition(", ")[2] for link in page.css("#history a")] == ["2 February 2026"] * 2


def test_replies_are_threaded_under_the_review_that_they_answer(digest):
    def reply(name, to, day):
        return {"id": name, "to": to, "from": "Authors", "date": f"2026-03-0{day}", "text": name}

    replies = [reply("third", "a", 2), reply("first", "a", 1), reply("second", "first", 3), reply("whole", None, 1)]
    replies += [reply("lost", "gone", 2), reply("one", "two", 3), reply("two", "one", 4)]
    forum = {"format": "reviewdigest/1", "role": "paper", "paper": {"id": paper_id(1)}, "replies": replies}
    digest.add_lines([forum, plain(1, "a", id="a"), plain(1, "b", id="b")]).build("--no-search")
    pages = {review.reviewer: digest.page(review.path) for review in reviewdigest.read(digest.folder)}
    shown = {name: [words(text) for text in page.css("[data-reply] .prose")] for name, page in pages.items()}
    assert shown == {"a": ["first", "second", "third"], "b": []}
    assert [words(text) for text in digest.paper().css("[data-reply] .prose")] == ["whole", "lost", "one", "two"]


def test_a_draft_shows_only_when_asked_for_and_hides_nothing(digest):
    digest.add(record(1, "Live", paper_version=1), record(2, "wombat", Draft="yes"))
    digest.write("drafts/a.json", json.dumps(record(1, "quokka", paper_version=2)))
    digest.write("content/editorial.toml", f'[papers."{paper_id(2)}"]\nnote = "Soon."').build("--drafts")
    assert words(digest.paper().css_first("h1")) == "Live" and digest.holding("quokka")
    assert "draft" in words(digest.paper(2).css_first(".opening")).lower()
    assert digest.paper(2).css('meta[content="noindex"]')
    assert sorted(digest.listed("drafts/index.html")) == [paper_id(1), paper_id(2)]
    digest.write("drafts/broken.json", "{")
    for content in ([], ["content", "drafts"]):
        digest.build("--strict", *content)
        assert digest.holding("quokka") == digest.holding("wombat") == digest.holding(paper_id(2)) == []
    assert "drafts/broken.json" in digest.refused("build", "--drafts")


def test_a_released_draft_is_not_shown_twice(digest):
    digest.add(record(1)).write("drafts/a.json", json.dumps(record(1))).build("--drafts")
    assert "drafts/index.html" not in digest.files()


def test_the_claim_beside_a_verdict_is_from_a_review_that_gives_one(digest):
    scored = plain(1, "b", headline="Claim B", verdict=None, created_at="2026-09-01")
    digest.add_lines([plain(1, "a", headline="Claim A", verdict="reject"), scored]).build()
    assert words(digest.page("index.html").css_first("[data-paper] h3 a")) == "Claim A"


def test_an_outcome_on_a_card_of_several_reviews_says_whose_falsifier_was_run(digest):
    digest.add_lines([plain(1, "a", falsifier="Run it."), plain(1, "b", created_at="2026-09-01")])
    outcome = f'[papers."{paper_id(1)}".falsifier]\noutcome = "refuted"\ndate = 2026-08-31\n'
    digest.write("content/editorial.toml", outcome)
    digest.build()
    assert words(digest.page("index.html").css_first(".flag.outcome")) == "Claim refuted (falsifier from a)"


def test_the_advice_to_run_add_hides_no_other_error(digest):
    loose = {"title": "A", "summary": "s"}
    digest.add_lines([loose, loose, {"arxiv_id": paper_id(1)}])
    found = reviewdigest.check(digest.folder).problems
    assert [problem.line for problem in found if problem.severity == "error"] == [1, 3]
