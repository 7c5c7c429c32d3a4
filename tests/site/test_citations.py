"""What other tools are told of a paper and of who reviewed it."""

import json
from urllib.parse import parse_qsl

import pytest

from support import Digest, plain

AUTHORS = ["A. Author III", "Jan van der Berg, Jr.", "King, Sr., Martin", "Ann Lee"]
ELSEWHERE = {"url": "https://openreview.net/forum?id=a", "licence": "CC BY 4.0"}
PAPERS = {
    "pending": {"id": "openreview:Pending123", "venue": "Okapi 2026"},
    "rejected": {"id": "openreview:Rejected12", "venue": "Okapi 2026", "decision": "Reject"},
    "accepted": {"id": "openreview:Accepted12", "venue": "Okapi 2026", "decision": "Accept (poster)"},
    "journal": {"id": "doi:10.1000/okapi", "venue": "Okapi Letters"},
    "biorxiv": {"id": "doi:10.1101/2026.01.01.1", "venue": "bioRxiv"},
    "arxiv": {"id": "2402.00001"},
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    reviewers = {
        "pending": {"reviewer": {"name": "Reviewer jKQf"}, "source": ELSEWHERE},
        "rejected": {"reviewer": {"name": "AIRev1", "kind": "model"}, "source": ELSEWHERE},
    }
    digest = Digest(tmp_path_factory.mktemp("citations")).write("reviewdigest.toml", 'title = "Lab digest"')
    digest.add_lines(
        plain(paper=paper | {"title": name, "authors": AUTHORS}, **reviewers.get(name, {}))
        for name, paper in PAPERS.items()
    )
    rows = map(json.loads, digest.build("--no-search").files()["data/reviews.jsonl"].splitlines())
    return {row["title"]: digest.page("papers/" + row["url"].rpartition("/")[2]) for row in rows}


def told_to_zotero(page):
    return parse_qsl(page.css_first(".Z3988").attributes["title"])


@pytest.mark.parametrize(
    ("name", "note", "kind"),
    [
        ("pending", "Submitted to Okapi 2026", "preprint"),
        ("rejected", "Submitted to Okapi 2026", "preprint"),
        ("accepted", "Okapi 2026", "conferencePaper"),
        ("journal", "Okapi Letters", "journalArticle"),
        ("biorxiv", "bioRxiv", "preprint"),
    ],
)
def test_a_paper_is_cited_as_published_only_if_it_is(pages, name, note, kind):
    assert f"note = {{{note}}}" in pages[name].css_first("#paper-bibtex pre").text()
    assert told_to_zotero(pages[name])[2:4] == [("rft.title", name), ("rft.type", kind)]
    assert dict(told_to_zotero(pages[name])).get("rft.source") == (None if kind == "preprint" else note)


def test_a_suffix_is_no_surname(pages):
    names = "Author, III, A. and van der Berg, Jr., Jan and King, Sr., Martin and Ann Lee"
    assert f"author = {{{names}}}" in pages["arxiv"].css_first("#paper-bibtex pre").text()
    assert [value for key, value in told_to_zotero(pages["arxiv"]) if key == "rft.creator"] == [
        *("Author, A. III", "van der Berg, Jan Jr.", "King, Martin Sr.", "Ann Lee")
    ]


@pytest.mark.parametrize(
    ("name", "author", "cited"),
    [
        ("pending", {"@type": "Person", "name": "Reviewer jKQf"}, "Reviewer jKQf"),
        ("rejected", None, "AIRev1"),
        ("arxiv", {"@type": "Organization", "name": "Lab digest"}, "Lab digest"),
    ],
)
def test_the_site_is_the_author_only_of_its_own_models_reviews(pages, name, author, cited):
    assert json.loads(pages[name].css_first('[type="application/ld+json"]').text()).get("author") == author
    assert f"author = {{{{{cited}}}}}" in pages[name].css_first("#bibtex pre").text()
