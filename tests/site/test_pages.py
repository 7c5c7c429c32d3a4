import posixpath
import re
from urllib.parse import urlsplit

import pytest

from reviewdigest.site.pages.authors import author_names
from support import SAMPLES, paper_id, plain, record, words

EVERY_ROLE = {
    "referee_report": {"recommendation": "reject"},
    "desk_editor": {"would_accept_peer_review": False},
    "skeptic_critique": {"agreement_with_reader": "agree", "verdict_should_be": "UNCHANGED"},
}


def as_typed(node):
    for formula in node.css(".katex"):
        formula.replace_with(f"${formula.css_first('annotation').text()}$")
    return "".join(node.text().split())


@pytest.mark.parametrize("arxiv_id", SAMPLES)
def test_every_character_of_the_samples_is_shown(sample, arxiv_id):
    source, shown = SAMPLES[arxiv_id], as_typed(sample.page(f"papers/{arxiv_id}.html").css_first("article"))
    pith, referee = source["pith_extraction"], source["referee_report"]
    texts = [
        source["lead"],
        source["one_line_summary"],
        source["falsifier"],
        referee["summary"],
        referee["significance"],
    ]
    texts += [
        pith[key] for key in ("feed_headline", "feed_subtitle", "pith_summary", "core_discovery", "key_machinery")
    ]
    texts += [pith["weakest_assumption_plain"], *pith["forward_implications"], *pith["pith_inferences"]]
    texts += [text for item in referee["major_comments"] + referee["minor_comments"] for text in item.values()]
    texts += [text for item in pith["supporting_citations"] for text in item.values()]
    texts += [source["desk_editor"][key] for key in ("headline", "letter")]
    texts += [source["skeptic_critique"].get(key, "") for key in ("load_bearing_attack", "rationale", "concrete_test")]
    assert [text for text in texts if "".join(text.split()) not in shown] == []


def test_the_opening_has_claim_verdict_finding_version_and_model(sample):
    opening = sample.page("papers/2504.14762.html").css_first(".opening")
    assert words(opening.css_first(".status")) == "✕ Reject high confidence"
    assert (
        words(opening.css_first(".byline")) == "Machine review by deepseek-v4-flash on 16 August 2026. Not peer review."
    )
    assert opening.css_first('a[href="https://arxiv.org/abs/2504.14762v2"]')
    assert words(opening).startswith("The paper claims")


def test_every_link_resolves(sample):
    files, broken = sample.files(), []
    for name in (name for name in files if name.endswith(".html")):
        page = sample.page(name)
        for node in page.css("[href], [src]"):
            link = urlsplit(node.attributes.get("href") or node.attributes["src"])
            path = link.path.removeprefix("/digest/") if name == "404.html" else link.path
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), path)) if path else name
            if (
                target.startswith("papers/")
                and target in files
                and (onward := sample.page(target).css_first("#onward"))
            ):
                target = onward.attributes["href"].removeprefix("../")
            if not link.scheme and not (
                target in files and (not link.fragment or sample.page(target).css(f"#{link.fragment}"))
            ):
                broken.append((name, link.geturl()))
    assert broken == []
    assert [name for name in files if re.search(r"(^|/)[._]", name)] in (
        [".nojekyll", ".reviewdigest"],
        [".reviewdigest", ".nojekyll"],
    )


def test_a_bare_record_leaves_no_empty_heading(digest):
    page = digest.add({"arxiv_id": paper_id(1), "verdict": "accept"}).build().paper()
    assert [words(heading) for heading in page.css("h1, h2, h3")] == [paper_id(1), "Cite the paper or the review"]


def test_private_and_unknown_fields_are_nowhere_not_even_in_the_cache(digest):
    referee = {"summary": "quokka", "confidential_remarks": "wombat"}
    digest.add(record(referee_report=referee, desk_editor={"serious_thinker": "wombat"}, email="wombat")).build()
    assert digest.holding("quokka")
    written = [path for path in digest.folder.rglob("*") if path.is_file() and digest.content not in path.parents]
    assert [path for path in written if b"wombat" in path.read_bytes()] == digest.holding("wombat") == []


def test_markup_in_any_field_stays_text(digest):
    text = "</script></title>\"'><i id=planted>{{ 6*7 }}"
    fields = dict.fromkeys(("verdict", "confidence", "id", "novelty_score", "falsifier", "correctness_risk"), text)
    digest.add(record(1, text, [text], model_set={text: text}, desk_editor={"headline": text}, **fields)).build()
    assert words(digest.paper().css_first("h1")) == text
    assert [name for name in digest.files() if name.endswith(".html") and digest.page(name).css("#planted")] == []


def test_lists_are_paginated_newest_first(digest):
    digest.write("reviewdigest.toml", "page_size = 2").add(*(record(n, keywords=["nets"]) for n in range(1, 6))).build()
    for first, later in [("index", ""), ("verdicts/reject", "verdicts/reject/"), ("keywords/nets", "keywords/nets/")]:
        pages = [f"{first}.html", f"{later}page/2.html", f"{later}page/3.html"]
        assert [paper for page in pages for paper in digest.listed(page)] == [paper_id(n) for n in (5, 4, 3, 2, 1)]
    link = digest.page("keywords/nets/page/2.html").css_first("[data-paper] a").attributes["href"]
    assert link == f"../../../papers/{paper_id(3)}.html"
    assert digest.listed("archive/2026-02.html") == [paper_id(5), paper_id(4)]


def test_a_long_keyword_index_splits_by_letter(digest):
    digest.add(record(keywords=[f"{letter}word {n}" for letter in "ab" for n in range(210)] + ["图"])).build(
        "--no-search"
    )
    assert [words(tile) for tile in digest.page("keywords/index.html").css(".tiles a")] == ["A 210", "B 210", "Other 1"]
    assert len(digest.page("keywords/index/b.html").css(".keywords a")) == 210


def test_an_unknown_verdict_is_shown_as_written(digest):
    digest.add(record(1, verdict="Not Accepted"), record(2, verdict="NOT_ACCEPTED"), record(3, verdict="index")).build()
    assert words(digest.paper().css_first("[data-verdict]")) == "• Not Accepted"
    assert len(digest.listed("verdicts/not-accepted.html")) == 2
    assert words(digest.page("verdicts/index.html").css_first("h1")) == "Verdicts"


@pytest.mark.parametrize(
    ("change", "split"),
    [
        ({}, False),
        ({"verdict": "CONDITIONAL"}, True),
        ({"referee_report": {"recommendation": "major_revision"}}, True),
        ({"desk_editor": {"would_accept_peer_review": True}}, True),
        ({"skeptic_critique": {"agreement_with_reader": "disagree"}}, True),
        ({"skeptic_critique": {"verdict_should_be": "ACCEPT"}}, True),
        ({"skeptic_critique": {"agreement_with_reader": "partial", "verdict_should_be": "REJECT"}}, False),
        ({"referee_report": None, "desk_editor": None}, False),
    ],
)
def test_split_decisions(digest, change, split):
    digest.add(record(**EVERY_ROLE | change)).build("--no-search")
    assert (digest.listed("splits/index.html"), bool(digest.paper().css(".split"))) == ([paper_id(1)] * split, split)


def test_the_falsifier_board_pairs_tests_with_claim_and_verdict(digest):
    digest.add(
        record(1, "Flat", falsifier="Measure it.", skeptic_critique={"concrete_test": "Rerun it."}), record(2)
    ).build()
    (card,) = digest.page("falsifiers/index.html").css("[data-paper]")
    assert all(part in words(card) for part in ("Reject", "Flat", "Measure it.", "Rerun it."))


def test_a_failed_formula_warns_again_on_a_rebuild(digest):
    digest.add(record(falsifier=r"$\nosuch$"))
    for _ in range(2):
        assert f"content/{paper_id(1)}.json:1: falsifier: the formula $\\nosuch$" in digest.build().output
    for math in ("build", "browser"):
        assert "--strict" in digest.refused("build", "--strict", "--math", math)


def test_no_search_leaves_no_link_or_file(digest):
    digest.add(record()).build().build("--no-search")
    assert [name for name in digest.files() if "search" in name] == []
    assert [name for name in digest.holding("search.html") if name.endswith((".html", ".xml"))] == []


def test_author_lists():
    assert author_names(r"A. One (X, Y), B. T\"wo, Jr., and C. Three") == [
        "A. One (X, Y)",
        r"B. T\"wo, Jr.",
        "C. Three",
    ]
    assert author_names("Gravity and Optics Group, A. One and B. Two") == [
        "Gravity and Optics Group",
        "A. One",
        "B. Two",
    ]


def test_a_publishers_tags_are_markup_in_a_title_and_an_abstract_alone(digest):
    paper = {"id": paper_id(1), "title": "CO<sub>2</sub> in <i>Okapia</i>"}
    paper["abstract"] = "<jats:p>We count 10<jats:sup>3</jats:sup> plots.</jats:p>"
    page = digest.add_lines([plain(1, paper=paper, finding="The tag <i>x</i> is wrong.")]).build("--no-search").paper()
    assert "CO<sub>2</sub> in <em>Okapia</em>" in page.css_first(".opening").html
    assert page.css_first("#abstract .prose p").html == "<p>We count 10<sup>3</sup> plots.</p>"
    assert r"CO\textsubscript{2} in \emph{Okapia}" in page.css_first("#paper-bibtex").text()
    assert "The tag <i>x</i> is wrong." in words(page.css_first("#finding"))
