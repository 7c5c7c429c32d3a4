"""Issues, topics and related papers, from the editor's files to the site."""

import json
import random
import shutil
from xml.etree import ElementTree

import pytest

from support import BASE_URL, Digest, paper_id, record, words

NOTES, SETTINGS = "content/editorial.toml", "reviewdigest.toml"
ATOM = "{http://www.w3.org/2005/Atom}"
STARS = "Neutron stars cool by neutrino emission from the dense core."
GRAPHS = "Planar graphs admit a colouring with few forbidden cycles."


def built(digest, *flags):
    return digest.build("--no-search", *flags)


def titles(digest, feed):
    return [entry.findtext(f"{ATOM}title") for entry in ElementTree.parse(digest.site / feed).findall(f"{ATOM}entry")]


def related(digest, number):
    return [card.attributes["data-paper"] for card in digest.paper(number).css("#related [data-paper]")]


def categorised(digest, *categories):
    rows = [{"id": paper_id(number), "title": "A title", "categories": c} for number, c in enumerate(categories, 1)]
    return digest.add_lines(rows, "content/papers.jsonl")


def test_a_week_is_an_iso_week_in_utc(digest):
    dates = "2026-01-04T23:30:00-02:00", "2026-01-04T23:30:00Z", "2025-12-29T00:00:00Z", "2027-01-01T00:00:00Z", None
    built(digest.add(*(record(number, created_at=date) for number, date in enumerate(dates, 1))))
    weeks = {name: digest.listed(name) for name in digest.files() if name.startswith("issues/20")}
    assert weeks == {
        "issues/2026-W01.html": [paper_id(2), paper_id(3)],
        "issues/2026-W02.html": [paper_id(1)],
        "issues/2026-W53.html": [paper_id(4)],
    }


def test_an_issue_enters_the_feed_once_it_is_written_or_a_later_week_has_a_review(digest):
    assert titles(built(digest.add(record(1), record(20, draft=True))), "issues/feed.xml") == []
    assert len(titles(built(digest.add(record(10))), "issues/feed.xml")) == 1
    digest.write("content/issues/2026-W07.md", "# On $\\alpha$ & <b>\n[Below](#why)\n## Why")
    assert titles(built(digest, "--strict"), "issues/feed.xml")[0] == "On α & <b>"
    assert f"{BASE_URL}/issues/2026-W07.html#why".encode() in digest.files()["issues/feed.xml"]


def test_picks_come_first_across_pages_and_a_mistyped_one_is_named(digest):
    picks = [paper_id(2), paper_id(1), paper_id(3), "2402.00040"]
    digest.add(*map(record, (1, 2, 3, 4, 5))).write(SETTINGS, "page_size = 2")
    built(digest.write("content/issues/2026-W06.md", f"+++\npicks = {json.dumps(picks)}\n+++"))
    pages = "issues/2026-W06.html", "issues/2026-W06/page/2.html", "issues/2026-W06/page/3.html"
    assert [paper for page in pages for paper in digest.listed(page)] == [*picks[:3], paper_id(5), paper_id(4)]
    assert f'did you mean "{paper_id(4)}"?' in digest.output


def test_an_issues_counts_are_those_of_the_cards_under_them(digest):
    digest.add(record(1), record(2), record(3, verdict="ACCEPT"), record(20, verdict="ACCEPT"))
    built(digest.write("content/issues/2026-W06.md", f'+++\npicks = ["{paper_id(20)}", "{paper_id(3)}"]\n+++'))
    page = digest.page("issues/2026-W06.html")
    assert list(map(words, page.css("main h2, main .mix"))) == ["The editor’s picks", "2 more papers", "Reject 2"]


@pytest.mark.parametrize("is_single", [False, True])
def test_an_issue_keeps_its_address_when_its_only_review_is_withdrawn(digest, is_single):
    tag = built(digest.add(record(1))).paper().css_first("a[rel~=bookmark]").attributes["href"][-13:-5]
    digest.write(NOTES, f'[papers."{paper_id(1)}"{f".reviews.{tag}" * is_single}]\nwithdrawn = "Wrong."')
    built(digest.write("content/issues/2026-W06.md", "# Quokkas"), "--strict")
    assert "withdrawn" in words(digest.page("issues/2026-W06.html").css_first("main"))
    assert titles(digest, "issues/feed.xml") == ["Quokkas"] and digest.holding("A claim") == []


def test_a_correction_updates_the_entries_of_its_paper_and_its_issue(digest):
    note = f'[[papers."{paper_id(1)}".notes]]\ndate = 2026-03-04\ncorrection = true\ntext = "We misread it."'
    built(digest.add(record(1), record(20)).write(NOTES, note))
    for feed in ("feed.xml", "issues/feed.xml"):
        entries = ElementTree.parse(digest.site / feed).findall(f"{ATOM}entry")
        entry = entries[0] if feed == "feed.xml" else entries[-1]
        assert entry.findtext(f"{ATOM}updated") == "2026-03-04T00:00:00Z"
        assert "Correction · 4 March 2026:</b></a> We misread it." in entry.findtext(f"{ATOM}content")


def test_issues_can_be_turned_off(digest):
    built(digest.add(record()).write("content/issues/2026-W06.md", "# A quokka"))
    built(digest.write(SETTINGS, "issues = false"), "--strict")
    assert digest.holding("quokka") == digest.holding("issues/") == []


def test_topics_have_pages_feeds_and_links(digest):
    digest.add(record(1, keywords=["PINNs"]), record(2, keywords=["physics nets"]), record(3))
    digest.write(SETTINGS, '[topics.nets]\nlabel = "Nets & <more>"\nkeywords = ["pinns"]')
    built(categorised(digest, "cs.LG 42A85", "stat.ML", "cs.LG").write(NOTES, '[keywords]\nPINNs = "physics nets"'))
    assert digest.listed("topics/nets.html") == [paper_id(2), paper_id(1)]
    assert digest.listed("topics/cs-lg.html") == [paper_id(3), paper_id(1)]
    assert words(digest.page("topics/nets.html").css_first("h1")) == "Nets & <more>"
    assert len(titles(digest, "topics/stat-ml.xml")) == 1
    for node in (digest.paper(), digest.page("index.html").css_first(f'[data-paper="{paper_id(1)}"]')):
        assert node.css('a[href$="topics/nets.html"]') and node.css('a[href$="topics/cs-lg.html"]')
    built(digest.write(SETTINGS, "[sections]\ntopics = false"))
    assert digest.holding("topics/") == []


def test_check_notes_a_topic_that_holds_no_paper(digest):
    digest.add(record(keywords=["dropout"])).write(SETTINGS, '[topics.drop]\nkeywords = ["dropuot"]')
    assert [(problem["severity"], problem["field"]) for problem in digest.problems()] == [("note", "topics.drop")]


@pytest.mark.parametrize("way", ["hidden = true", 'withdrawn = "It was wrong."', "draft"])
def test_an_unpublished_paper_counts_nowhere(digest, way):
    digest.add(record(1, lead=STARS), record(2, lead=STARS), record(3, lead=GRAPHS))
    categorised(digest, "cs.LG", "cs.LG", "cs.LG", *[""] * 16, "hep-th")
    for week in ("W06", "W08"):
        digest.write(f"content/issues/2026-{week}.md", f'+++\npicks = ["{paper_id(20)}"]\n+++\n# Issue {week}')
    without = built(digest.write("content/issues/2026-W06.md", "# Issue W06")).files()
    digest.write("content/issues/2026-W06.md", f'+++\npicks = ["{paper_id(20)}"]\n+++\n# Issue W06')
    assert paper_id(20) in related(built(digest.add(record(20, lead=STARS))), 1)
    assert {"issues/2026-W08.html", "topics/hep-th.xml"} <= digest.files().keys()

    if way == "draft":
        digest.add(record(20, lead=STARS, draft=True))
    else:
        digest.write(NOTES, f'[papers."{paper_id(20)}"]\n{way}')
    now = built(digest).files()
    changed = [name for name in now.keys() | without.keys() if now.get(name) != without.get(name)]
    # A withdrawn paper's issue keeps its address, and the links to it.
    kept = ("issues/", "index.html", "sitemap.xml") if way.startswith("withdrawn") else ()
    assert [name for name in changed if paper_id(20) not in name and not name.startswith((".", *kept))] == []
    assert [name for name in digest.holding(paper_id(20)) if not name.startswith(("papers/", ".", "data/addr"))] == []


def test_related_papers_come_with_their_verdicts_and_shared_terms(digest):
    built(digest.add(record(1, lead=STARS), record(2, lead=STARS, verdict="ACCEPT"), record(3, lead=GRAPHS)))
    assert related(digest, 1) == [paper_id(2)] and not digest.paper(3).css("#related")
    section = digest.paper().css_first("#related")
    assert section.css('[data-verdict="accept"]') and "In common: emission, neutrino, neutron" in words(section)


@pytest.mark.parametrize(
    ("section", "fields"),
    [
        ("related", {"lead": STARS}),
        ("summary", {"lead": STARS}),
        ("summary", {"one_line_summary": STARS}),
        ("keywords", {"keywords": ["neutron stars", "neutrinos"]}),
        ("subtitle", {"pith_extraction": {"feed_headline": "A claim", "feed_subtitle": STARS}}),
        ("abstract", {}),
    ],
)
def test_what_is_switched_off_relates_nothing(digest, section, fields):
    digest.add(record(1, **fields), record(2, **fields))
    if section == "abstract":
        digest.add_lines([{"id": paper_id(number), "abstract": STARS} for number in (1, 2)], "content/papers.jsonl")
    assert related(built(digest), 1) == [paper_id(2)]
    assert related(built(digest.write(SETTINGS, f"[sections]\n{section} = false")), 1) == []


def edit_at_random(digest, chance):
    number, other, week = chance.randrange(1, 16), chance.randrange(1, 16), chance.choice(["2026-W06", "2026-W07"])
    answer = f'replies = [{{from = "The authors", date = 2026-03-0{other % 9 + 1}, text = "No."}}]'
    takedowns = "hidden = true\neven_if_absent = true", 'withdrawn = "Wrong."\neven_if_absent = true'
    decisions = *takedowns, 'note = "[x](#related)"\nnote_date = 2026-05-01', answer
    settings = "issues = false", "page_size = 2", "sections.related = false", 'topics.own.keywords = ["stars"]'
    fields = {"lead": chance.choice([STARS, GRAPHS]), "draft": chance.random() < 0.2}
    files = {
        f"content/{paper_id(number)}.json": json.dumps(record(number, keywords=["stars"][: other % 2], **fields)),
        f"content/issues/{week}.md": f'+++\npicks = ["{paper_id(other)}"]\n+++\n![x]({other % 2}.png)',
        f"content/issues/{other % 2}.png": str(number),
        "content/papers.jsonl": json.dumps({"id": paper_id(number), "title": GRAPHS, "categories": "math.CO"}),
        NOTES: f'[papers."{paper_id(number)}"]\n{chance.choice(decisions)}',
        SETTINGS: "\n".join(chance.sample(settings, 2)),
    }
    name = chance.choice(list(files))
    if chance.random() < 0.2:
        (digest.folder / name).unlink(missing_ok=True)
    else:
        digest.write(name, files[name])


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_edits_ends_in_the_clean_digest(digest, tmp_path, seed):
    chance = random.Random(seed)
    built(digest.add(*(record(number, lead=[STARS, GRAPHS][number % 2]) for number in range(1, 13))))
    for step in range(5):
        for _ in range(3):
            edit_at_random(digest, chance)
        clean = tmp_path / f"clean-{step}"
        shutil.copytree(digest.folder, clean, ignore=shutil.ignore_patterns("site", ".reviewdigest-cache"))
        assert built(digest).files() == built(Digest(clean)).files()
