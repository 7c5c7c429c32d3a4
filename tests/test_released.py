"""What earlier releases promised. Nothing here may be changed to make a test pass; it may only grow."""

import csv
import json
import shutil
from xml.etree import ElementTree

import pytest

from reviewdigest.cli import main
from support import BASE_URL, ROOT, Digest, paper_id, record, words

FLAGS = {
    "init": "--sample --from",
    "add": "",
    "fetch": "--from",
    "check": "--strict --json",
    "serve": "--port --base-url --no-open",
    "build": "--out --base-url --math --no-search --keep-going --strict --clean --jobs",
    "publish": "--base-url --remote --branch",
}
# Each of `review`'s texts, with the role and the key that it comes from.
TEXTS = {
    "headline": "pith_extraction.feed_headline",
    "finding": "desk_editor.headline",
    "subtitle": "pith_extraction.feed_subtitle",
    "falsifier": "falsifier",
    "one_line_summary": "one_line_summary",
    "lead": "lead",
    "summary": "pith_extraction.pith_summary",
    "core_discovery": "pith_extraction.core_discovery",
    "key_machinery": "pith_extraction.key_machinery",
    "weakest_assumption": "pith_extraction.weakest_assumption_plain",
    "referee_summary": "referee_report.summary",
    "significance": "referee_report.significance",
    "skeptic_headline": "skeptic_critique.headline",
    "attack": "skeptic_critique.load_bearing_attack",
    "rationale": "skeptic_critique.rationale",
    "proposed_test": "skeptic_critique.concrete_test",
    "letter": "desk_editor.letter",
    "rebuttal": "author_rebuttal",
    "lean_confirmation": "lean_confirmation",
    "rs_alignment": "rs_alignment",
}
WHOLE = {
    "arxiv_id": "2402.00001v2",
    "verdict": "REJECT",
    "confidence": "HIGH",
    "id": "695b90fe-1",
    "review_version": 1,
    "created_at": "2026-08-16T11:40:55Z",
    "model_set": {"reader": "model-a"},
    "correctness_risk": "low",
    "novelty_score": 4.0,
    "discovery_kind": "extension",
    "formal_verification": "none",
    "parameter_count": 3,
    "supporting_citations": [{"cited_title": "Sets", "cited_arxiv_id": "2402.00002", "evidence_quote": "Data."}],
    "pith_extraction": {
        "feed_emoji": "🧠",
        "keywords": ["nets"],
        "msc": ["68T07", "65K10"],
        "pacs": ["05.10"],
        "forward_implications": ["Follows."],
        "pith_inferences": ["Inferred."],
        "supporting_citations": [{"marker": "[1]", "why": "Data."}],
    },
    "referee_report": {
        "recommendation": "major_revision",
        "major_comments": [{"section": "§1", "comment": "Major."}],
        "minor_comments": ["Minor."],
    },
    "skeptic_critique": {"agreement_with_reader": "agree", "verdict_should_be": "UNCHANGED"},
    "desk_editor": {"would_accept_peer_review": False, "would_cite": True, "reading_group": "maybe"},
}
# An expression, what it gives of the whole record, and what it gives of a bare one.
FIELDS = [
    ("review.arxiv_id", "2402.00001", "2402.00009"),
    ("review.verdict", "reject", "accept"),
    ("review.confidence", "high", ""),
    ("review.review_id", "695b90fe-1", ""),
    ("review.paper_version", "2", "None"),
    ("review.review_version", "1", "None"),
    ("review.created", "2026-08-16 11:40:55+00:00", "None"),
    ("review.models", "(('reader', 'model-a'),)", "()"),
    ("review.emoji", "🧠", ""),
    ("review.correctness_risk", "low", ""),
    ("review.novelty", "4", ""),
    ("review.discovery_kind", "extension", ""),
    ("review.formal_verification", "none", ""),
    ("review.parameter_count", "3", ""),
    ("review.msc", "('68T07', '65K10')", "()"),
    ("review.pacs", "('05.10',)", "()"),
    ("review.recommendation", "major revision", ""),
    ("review.skeptic_agreement", "agree", ""),
    ("review.skeptic_verdict", "unchanged", ""),
    ("review.would_send_to_review", "no", ""),
    ("review.would_cite", "yes", ""),
    ("review.reading_group", "maybe", ""),
    ("(review.keywords + review.implications + review.inferences) | join('/')", "nets/Follows./Inferred.", ""),
    ("review.major_comments | join('/', 'place')", "§1", ""),
    ("(review.major_comments + review.minor_comments) | join('/', 'body')", "Major./Minor.", ""),
    *((f"review.citations | join('/', '{name}')", value, "") for name, value in [("marker", "[1]"), ("title", "Sets")]),
    ("review.citations | join('/', 'arxiv_id') ~ review.citations | join('/', 'why')", "2402.00002Data.", ""),
    ("review.headline.source", "The headline", "2402.00009"),
    *((f"review.{name}", f"The {name}", "None") for name in TEXTS if name != "headline"),
    ("site.title ~ ' ' ~ site.base_url", f"Review Digest {BASE_URL}", f"Review Digest {BASE_URL}"),
    ("path", "papers/2402.00001.html", "papers/2402.00009.html"),
    ("root", "../", "../"),
]


def override(name, **blocks):
    filled = "".join(f"{{% block {block} %}}{text}{{% endblock %}}" for block, text in blocks.items())
    return f'{{% extends "default/{name}" %}}{filled}'


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    assert set(FLAGS[command].split()) <= {flag for option in main.commands[command].params for flag in option.opts}


def test_the_fields_of_review(digest):
    whole = json.loads(json.dumps(WHOLE))
    for name, field in TEXTS.items():
        role, _, key = field.rpartition(".")
        (whole[role] if role else whole)[key] = f"The {name}"
    cells = "".join(f'<i class="field">{{{{ {expression} }}}}</i>' for expression, _, _ in FIELDS)
    digest.write("templates/paper.html", override("paper.html", after_review=cells))
    digest.add(whole, {"arxiv_id": paper_id(9), "verdict": "accept"}).build("--no-search")
    shown = [[cell.text() for cell in digest.paper(number).css(".field")] for number in (1, 9)]
    assert [(field[0], *values) for field, *values in zip(FIELDS, *shown, strict=True)] == FIELDS


def test_blocks_and_filters(digest):
    in_head = {name: f'<meta name="own-{name}">' for name in ("policy", "styles", "head")}
    in_body = {name: f'<i id="own-{name}"></i>' for name in ("header", "footer")}
    filters = "".join(
        f'<div id="{name}">{{{{ review.headline | {name} }}}}</div>' for name in ("prose", "line", "label")
    )
    filters += '<div id="plain">{{ review.headline | plain }}</div>'
    digest.write("templates/base.html", override("base.html", **in_head, **in_body))
    digest.write("templates/paper.html", override("paper.html", after_finding=filters, after_review='<i id="end"></i>'))
    digest.write("templates/about.html", override("about.html", content='<i id="own-content"></i>'))
    page = digest.add(record(1, r"On $\beta$ at https://a.example")).build("--strict", "--no-search").paper()
    about = digest.page("about.html")
    assert len(about.css("head meta[name^=own-]")) == 3 and len(about.css("body [id^=own-]")) == 3
    assert page.css("#prose .prose p .katex") and page.css("#line > a") and page.css("#end")
    assert page.css("#label .katex") and not page.css("#label a")
    assert words(page.css_first("#plain")) == "On β at https://a.example"


def test_addresses_feed_ids_and_columns(tmp_path):
    digest = Digest(tmp_path)
    shutil.copytree(ROOT / "content", digest.content, dirs_exist_ok=True)
    earlier = [record(1, paper_version=1, id="0123ABCD"), record(1, paper_version=2), record(1, paper_version=3)]
    digest.add_lines([*earlier, record(arxiv_id="hep-th/9901001")]).write("content/pages/Our method.md", "# How")
    files = digest.write("reviewdigest.toml", "page_size = 2").build().files()
    addresses = """
        index.html page/2.html papers/2504.14762.html papers/hep-th-9901001.html papers/2402.00001-v1-0123abcd.html
        papers/2402.00001-v2-0ea9aa32.html verdicts/index.html verdicts/reject.html verdicts/reject/page/2.html
        verdicts/reject.xml keywords/index.html keywords/dropout.html falsifiers/index.html falsifiers/page/2.html
        splits/index.html archive/index.html archive/2026-08.html search.html stats.html about.html 404.html
        pages/our-method.html feed.xml sitemap.xml data/reviews.csv data/reviews.jsonl static/site.css .nojekyll
    """
    assert set(addresses.split()) - files.keys() == set()
    assert len(digest.page("papers/2504.14762.html").css("#finding, #falsifier, #major-1, #minor-1")) == 4
    ids = [node.text for node in ElementTree.parse(digest.site / "feed.xml").findall("{*}entry/{*}id")]
    assert "urn:uuid:d42b6d86-d184-5059-8ee1-1a37f698d3f9" in ids
    columns = [
        "arxiv_id",
        "paper_version",
        "verdict",
        "confidence",
        "headline",
        "finding",
        "title",
        "authors",
        "keywords",
        "created_at",
        "url",
    ]
    assert next(csv.reader(files["data/reviews.csv"].decode("utf-8-sig").splitlines()))[:11] == columns
    assert list(json.loads(files["data/reviews.jsonl"].splitlines()[0]))[:11] == columns


def test_a_site_with_the_released_marker_is_ours(digest):
    marker = "# reviewdigest wrote the files below. It replaces or deletes these, and no others.\npapers/old.html\n"
    digest.write("site/.reviewdigest", marker).write("site/papers/old.html", "old").write("site/robots.txt", "Mine")
    files = digest.add(record()).build("--base-url", "https://lab.example").files()
    assert "papers/old.html" not in files and files["robots.txt"] == b"Mine"
