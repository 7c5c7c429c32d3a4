import csv
import io
import json
from xml.etree import ElementTree

from reviewdigest.site.lists import feeds
from reviewdigest.site.search import index as search_index
from support import BASE_URL, paper_id, plain, record

ATOM = {"": "http://www.w3.org/2005/Atom"}


def test_feeds_hold_the_newest_fifty_with_claim_verdict_and_finding(digest):
    newest = record(99, "On $\\beta<1$ & \x0b more", created_at="2026-03-01", desk_editor={"headline": "It fails."})
    digest.add_lines([newest, record(98, verdict="ACCEPT"), *map(record, range(55))]).build("--no-search")
    feed = ElementTree.parse(digest.site / "feed.xml")
    entries = feed.findall("entry", ATOM)
    assert (len(entries), feed.findtext("updated", "", ATOM)) == (50, "2026-03-01T00:00:00Z")
    assert len({entry.findtext("id", "", ATOM) for entry in entries}) == 50
    assert entries[0].findtext("title", "", ATOM) == "Reject: On β<1 & more"
    assert "On β&lt;1 &amp; more" in entries[0].findtext("content", "", ATOM)
    assert "It fails." in entries[0].findtext("content", "", ATOM)
    assert len(ElementTree.parse(digest.site / "verdicts/accept.xml").findall("entry", ATOM)) == 1


def test_a_feed_is_in_the_sites_language_and_direction(digest):
    messages = 'msgid "Reject"\nmsgstr "رفض"\n\nmsgid "The review finds"\nmsgstr "النتيجة"\n'
    digest.add_lines([plain()]).write("reviewdigest.toml", 'title = "T"\nlanguage = "ar"')
    feed = ElementTree.parse(digest.write("locales/ar.po", messages).build("--no-search").site / "verdicts/reject.xml")
    content = feed.findtext("entry/content", "", ATOM)
    assert (list(feed.getroot().attrib.values()), feed.findtext("title", "", ATOM)) == (["ar"], "T: رفض")
    assert content.startswith('<div lang="ar" dir="rtl">') and "النتيجة:" in content and "\ufdd0" not in content


def test_sharing_tags_carry_the_verdict(sample):
    page = sample.page("papers/2504.14762.html")
    assert page.css_first("link[rel=canonical]").attributes["href"] == f"{BASE_URL}/papers/2504.14762.html"
    assert page.css_first('[property="og:title"]').attributes["content"].startswith("Reject: Dropout")
    data = json.loads(page.css_first('[type="application/ld+json"]').text())
    assert (data["@type"], data["reviewRating"]["alternateName"]) == ("Review", "Reject")


def test_without_a_base_url_they_are_skipped_with_one_notice(digest):
    result = digest.add(record()).run("build", "--strict")
    assert (result.exit_code, result.output.count("no base URL")) == (0, 1)
    assert [name for name in digest.files() if name.endswith(".xml")] == digest.holding("og:title") == []


def test_a_long_sitemap_gets_an_index(digest, monkeypatch):
    monkeypatch.setattr(feeds, "SITEMAP_LENGTH", 15)
    digest.add(*map(record, range(8))).build()

    def addresses(name):
        return [
            node.text.removeprefix(f"{BASE_URL}/")
            for node in ElementTree.parse(digest.site / name).findall(".//{*}loc")
        ]

    assert addresses("sitemap.xml") == ["sitemap-1.xml", "sitemap-2.xml"]
    pages = {name for name in digest.files() if name.endswith(".html") and "-v0-" not in name}
    pages -= {"404.html", "saved.html"}
    assert set(addresses("sitemap-1.xml") + addresses("sitemap-2.xml")) == pages


def test_the_table_is_safe_in_excel(digest):
    digest.add(record(10, "=SUM(A1)", ["a", "@b"], desk_editor={"headline": '-1, "Größe"'})).build()
    data = (digest.site / "data/reviews.csv").read_bytes()
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert data.startswith(b"\xef\xbb\xbf")
    assert [row[key] for key in ("arxiv_id", "headline", "finding", "keywords")] == [
        *("arXiv:2402.00010", "'=SUM(A1)", '\'-1, "Größe"', "a;' @b")
    ]
    line = json.loads((digest.site / "data/reviews.jsonl").read_bytes())
    assert (line["arxiv_id"], line["headline"], line["verdict"]) == (paper_id(10), "=SUM(A1)", "Reject")


def test_bibtex_and_checklist(digest):
    comments = [{"section": "§2", "comment": "Is p*d\n\nbelow $n$?"}, "No seeds."]
    digest.write("reviewdigest.toml", 'title = "R&D {x"').add(
        record(referee_report={"major_comments": comments})
    ).build()
    assert (
        digest.paper().css_first("#checklist pre").text() == "- [ ] **§2**: Is p\\*d\n\n  below $n$?\n- [ ] No seeds."
    )
    bibtex = digest.paper().css_first("#bibtex pre").text()
    assert r"author = {{R\&D \textbraceleft{}x}}" in bibtex and "Verdict: Reject" in bibtex
    assert bibtex.count("{") == bibtex.count("}")


def test_adding_or_editing_a_review_changes_one_shard(digest, monkeypatch):
    monkeypatch.setattr(search_index, "SHARD_SIZE", 12)

    def changed_shards(*records):
        before = digest.files().items()
        return {
            name.split("/")[1]
            for name, _ in digest.add(*records).build().files().items() - before
            if name.startswith("search/s") and name.count("/") > 1
        }

    assert len(changed_shards(*map(record, range(30)))) >= 3
    assert len(changed_shards(record(7, "Edited"))) == 1
    assert len(changed_shards(record(31))) == 1
