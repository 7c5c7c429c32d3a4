"""Replies, the outcomes of falsifiers and dated notes, from `editorial.toml` to the site."""

from xml.etree import ElementTree

import pytest

from reviewdigest.library import answers
from reviewdigest.library.history import are_current
from support import paper_id, plain, record, words

NOTES = "content/editorial.toml"
ATOM = "{http://www.w3.org/2005/Atom}"
PARTS = {"falsifier": "Count them.", "referee_report": {"major_comments": ["One.", "Two."]}}


def entry(lines, number=1):
    return f'[papers."{paper_id(number)}"]\n{lines}\n'


def reply(more="", date="2026-03-01", author="The authors", text="See quokka $4$."):
    return f"[[papers.\"{paper_id(1)}\".replies]]\nfrom = '{author}'\ndate = {date}\ntext = '{text}'\n{more}\n"


def outcome(result="refuted", number=1, more=""):
    header = f'[[papers."{paper_id(number)}".falsifier]]'
    return f'{header}\noutcome = "{result}"\ndate = 2026-04-01\ntext = "Counted wombat."\n{more}\n'


def built(digest, notes):
    return digest.write(NOTES, notes).build("--no-search")


def first_entry(digest):
    return ElementTree.parse(digest.site / "feed.xml").find(f"{ATOM}entry")


def two_versions(digest):
    later = {"paper_version": 2, "created_at": "2026-03-10T10:00:00Z", "id": "bbbbbbbb"}
    return digest.add_lines(
        [record(1, "Old", paper_version=1, id="aaaaaaaa", **PARTS), record(1, "New", **later, **PARTS)]
    )


def test_a_reply_stands_under_its_comment_and_is_flagged(digest):
    built(digest.add(record(1, **PARTS), record(2)), reply("comment = 2") + reply(text="On the whole."))
    page = digest.paper()
    assert (
        words(page.css_first("#major-2 [data-reply] .byline"))
        == "The authors, 1 March 2026, in answer to major comment 2"
    )
    assert page.css("#major-2 [data-reply] .katex") and not page.css("#major-1 [data-reply]")
    assert "On the whole." in words(page.css_first("#replies"))
    flagged = [
        card.attributes["data-paper"]
        for card in digest.page("index.html").css("[data-paper]")
        if "Authors replied" in words(card)
    ]
    assert flagged == [paper_id(1)]


@pytest.mark.parametrize("author", ["A reader", "Another author", "A. Author", "Not the authors", "Author of [3]"])
def test_only_the_authors_are_said_to_have_replied(digest, author):
    assert built(digest.add(record()), reply(author=author)).holding("Authors replied") == []


@pytest.mark.parametrize("author", ["Authors", "The paper’s authors", "B (first author)", "B, for the authors"])
def test_the_authors_are_known_by_their_signature(digest, author):
    assert "index.html" in built(digest.add(record()), reply(author=author)).holding("Authors replied")


def test_a_reply_is_text(digest):
    built(digest.add(record()), reply(author="<b>A & B</b>", text="<img src=x> [a](javascript:b) {{ site }}"))
    shown = digest.paper().css_first("[data-reply]")
    assert "<b>A & B</b>" in words(shown) and "<img src=x> [a](javascript:b) {{ site }}" in words(shown)
    assert "&lt;img" in first_entry(digest).findtext(f"{ATOM}content")


@pytest.mark.parametrize(
    ("notes", "claim"),
    [
        (reply(date="2026-03-01"), "Old"),
        (reply(date="2026-03-11"), "New"),
        (reply('review = "aaaaaaaa"', date="2026-03-11"), "Old"),
    ],
)
def test_a_reply_belongs_to_one_review(digest, notes, claim):
    pages = [name for name in built(two_versions(digest), notes).holding("quokka") if name.startswith("papers/")]
    assert [words(digest.page(name).css_first("h1")) for name in pages] == [claim]


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        (reply(date="2026-03-10"), "ambiguous"),
        (reply('review = "aaaaaaab"'), 'did you mean "aaaaaaaa"?'),
        (reply("comment = 3"), "there is no major comment 3"),
        (outcome() + outcome("survived"), "two outcomes"),
    ],
)
def test_an_answer_that_fits_no_one_review_is_refused(digest, notes, expected):
    output = two_versions(digest).write(NOTES, notes).refused("build", "--no-search")
    assert expected in output and f"{NOTES}:" in output


@pytest.mark.parametrize("decision", ["hidden = true", 'withdrawn = "It was wrong."'])
def test_no_answer_outlives_its_review_or_holds_up_its_removal(digest, decision):
    built(digest.add(record(1, **PARTS), record(2)), reply() + outcome())
    built(digest, entry(f'{decision}\nnote = "A numbat."') + reply() + reply("comment = 9") + outcome())
    assert digest.holding("quokka") == digest.holding("wombat") == digest.holding("numbat") == []


def test_a_reply_to_a_draft_waits_with_it(digest):
    digest.add_lines([record(1, paper_version=1), record(1, paper_version=2, id="bbbbbbbb", draft=True)])
    assert built(digest, reply('review = "bbbbbbbb"')).holding("quokka") == digest.holding("Authors replied") == []
    assert digest.build("--no-search", "--drafts").holding("quokka")


@pytest.mark.parametrize(
    ("section", "notes", "signs"),
    [("replies", reply(), ["quokka", "Authors replied"]), ("falsifier", outcome(), ["wombat", "Claim refuted"])],
)
def test_a_section_that_is_off_takes_its_answers_with_it(digest, section, notes, signs):
    built(digest.add(record(1, **PARTS)), notes)
    assert all(map(digest.holding, signs))
    digest.write("reviewdigest.toml", f"[sections]\n{section} = false").build()
    assert not any(map(digest.holding, signs))


def test_a_reply_stays_when_the_comments_are_off(digest):
    digest.add(record(1, **PARTS)).write("reviewdigest.toml", "[sections]\nmajor_comments = false")
    assert "quokka" in words(built(digest, reply("comment = 2")).paper().css_first("[data-reply]"))


@pytest.mark.parametrize(
    ("notes", "date", "word"),
    [
        (reply(), "2026-03-01", "quokka"),
        (outcome(), "2026-04-01", "wombat"),
        (entry('note = "A numbat."\nnote_date = "2 May 2026"'), "2026-05-02", "numbat"),
    ],
)
def test_news_of_a_review_updates_its_feed_entry(digest, notes, date, word):
    before = first_entry(built(digest.add(record(1, **PARTS)), ""))
    after = first_entry(built(digest.add(record(2)), notes))
    assert after.findtext(f"{ATOM}id") == before.findtext(f"{ATOM}id")
    assert after.findtext(f"{ATOM}published") == before.findtext(f"{ATOM}published")
    assert after.findtext(f"{ATOM}updated").startswith(date) and word in after.findtext(f"{ATOM}content")


def test_the_board_groups_by_outcome(digest):
    digest.add(*(record(number, **PARTS) for number in (1, 2, 3, 4)))
    built(
        digest, outcome(more='url = "https://lab.example/?a&b"') + outcome("inconclusive", 2) + outcome("survived", 3)
    )
    assert digest.listed("falsifiers/index.html") == [paper_id(number) for number in (1, 3, 2, 4)]
    evidence = digest.paper().css_first('#falsifier [data-outcome="refuted"] a')
    assert evidence.attributes["href"] == "https://lab.example/?a&b"


def test_the_editors_comment_in_a_reply_is_left_out(digest):
    built(digest.add(record()), reply(text="See <!-- ask okapi first -->`<!-- this -->`."))
    assert digest.holding("okapi") == []
    assert "See <!-- this -->." in words(digest.paper().css_first("[data-reply]"))


def test_a_comment_that_is_never_closed_costs_a_reply_no_words(digest):
    assert "never closed" in digest.add(record()).write(NOTES, reply(text="See <!-- okapi")).refused("build")


def test_placing_replies_by_date_costs_in_proportion(digest, monkeypatch):
    compared = []
    monkeypatch.setattr(answers, "are_current", lambda heads: compared.extend(heads) or are_current(heads))
    years = range(1960, 2020)
    digest.add_lines(plain(created_at=f"{year}-01-01", finding=f"Found in {year}.") for year in years)
    built(digest, "".join(reply(date=f"{year}-06-01", text=f"Answer{year}") for year in years))
    assert len(compared) < 10 * len(years)
    (page,) = [name for name in digest.holding("Answer1990") if name.startswith("papers/")]
    assert page in digest.holding("Found in 1990.")
