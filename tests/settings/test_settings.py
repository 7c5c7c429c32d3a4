import json

import pytest

from reviewdigest.project.sections import SECTIONS
from reviewdigest.records import five_role
from reviewdigest.theme.colours import contrast, readable
from support import paper_id, record, words

EDITORIAL = "content/editorial.toml"
ENTRY = f'[papers."{paper_id(1)}"]\n'


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("reviewdigest.toml", '# title\ntitel = "x"', ':2: titel: unknown key; did you mean "title"?'),
        ("reviewdigest.toml", 'page_size = "nine"', ":1: page_size: expected a whole number"),
        ("reviewdigest.toml", 'math = "browsr"', 'did you mean "browser"?'),
        ("reviewdigest.toml", 'accent = "red;}"', "accent: expected a colour"),
        ("reviewdigest.toml", 'contact = "javascript:x"', "contact: expected an email"),
        ("reviewdigest.toml", 'base_url = "lab.example"', "base_url: expected a full address"),
        (
            "reviewdigest.toml",
            "[sections]\nskeptik = false",
            ':2: sections.skeptik: unknown key; did you mean "skeptic"?',
        ),
        ("reviewdigest.toml", '[verdicts.reject]\ncolor = "#fff"', 'did you mean "colour"?'),
        ("reviewdigest.toml", '[macros]\nT = "\\theta"', "macros.T: a backslash was read as an escape"),
        ("reviewdigest.toml", "\ntitle = x", ":2: broken TOML"),
        (EDITORIAL, ENTRY + "hiden = true", 'did you mean "hidden"?'),
        (EDITORIAL, ENTRY + 'hidden = "true"', "expected true or false"),
        (EDITORIAL, ENTRY + "withdrawn = true", "expected the reason as text"),
        (EDITORIAL, "[papers.2402.00001]\nhidden = true", "in quotes"),
        (EDITORIAL, '[keywords]\na = "b"\nb = "a"', "in a circle"),
    ],
)
def test_a_mistake_stops_even_keep_going(digest, file, text, expected):
    output = digest.add(record()).write(file, text).refused("build", "--keep-going")
    assert file in output and expected in output


def test_settings_reach_the_site_and_flags_override_them(digest):
    text = """title = "Ours"\ndomain = "reviews.example"\ncontact = "ed@lab.example"\naccent = "#704"
    math = "browser"
    [macros]
    RR = '\\mathbb{R}'
    [verdicts."needs data"]\nlabel = "More data"\nmeaning = "Too few runs."\ncolour = "#063"
    """
    digest.write("reviewdigest.toml", text.encode("utf-8-sig")).add(record(1, r"On $\RR$", verdict="NEEDS_DATA"))
    assert digest.run("build", "--math", "build", "--strict").exit_code == 0
    page, files = digest.paper(), digest.files()
    assert page.css_first("title").text().endswith("· Ours") and page.css("h1 .katex")
    assert page.css_first("link[rel=canonical]").attributes["href"].startswith("https://reviews.example/papers/")
    assert page.css_first(".report-a-problem").attributes["href"].startswith("mailto:ed@lab.example?subject=")
    assert words(page.css_first("[data-verdict]")) == "• More data"
    assert files["CNAME"] == b"reviews.example\n"
    assert b"#770044" in files["static/colours.css"] and b"#006633" in files["static/colours.css"]
    assert "verdicts/index.html" in digest.holding("Too few runs.")


@pytest.mark.parametrize("colour", ["#ffff00", "#000000", "#ffffff", "#808080"])
@pytest.mark.parametrize("background", ["#fcfbf8", "#16181c"])
def test_any_colour_is_made_readable(colour, background):
    assert contrast(readable(colour, background, 5.6), background) >= 5.6


def test_a_section_that_is_off_is_absent_from_every_output(digest):
    def mark(section):
        return f"zq{section.replace('_', '')}zq"

    pith = {
        "feed_headline": "A claim",
        "feed_subtitle": mark("subtitle"),
        "keywords": [mark("keywords")],
        "weakest_assumption_plain": mark("weakest_assumption"),
        "pith_inferences": [mark("inferences")],
    }
    comments = {key: [mark(key)] for key in ("major_comments", "minor_comments")}
    fields = {
        "pith_extraction": pith,
        "referee_report": {"recommendation": mark("referee"), **comments},
        "skeptic_critique": {"concrete_test": mark("skeptic")},
        "desk_editor": {"letter": mark("desk_editor")},
        "supporting_citations": [{"cited_title": mark("citations")}],
        "correctness_risk": mark("at_a_glance"),
        "falsifier": mark("falsifier"),
        "one_line_summary": mark("summary"),
        "author_rebuttal": mark("rebuttal"),
        "lean_confirmation": mark("formal_checks"),
    }
    digest.add(record(**fields)).write(
        "content/papers.jsonl", json.dumps({"id": paper_id(1), "abstract": mark("abstract")})
    )
    signs = {section: mark(section) for section in (*five_role.SECTIONS, "abstract", "keywords")} | {
        "bibtex": "@misc",
        "checklist": "- [ ]",
    }
    assert [section for section, sign in signs.items() if not digest.build().holding(sign)] == []
    digest.write("reviewdigest.toml", "[sections]\n" + "".join(f"{section} = false\n" for section in SECTIONS)).build()
    assert [section for section, sign in signs.items() if digest.holding(sign)] == []


def test_rare_keywords_link_to_search(digest):
    digest.write("reviewdigest.toml", "min_keyword_reviews = 2").add(record(1, keywords=["both", "rare"]))
    digest.build().add(record(2, keywords=["Both"])).build()
    links = [link.attributes["href"] for link in digest.paper().css("a[rel~=tag]")]
    assert links == ["../keywords/both.html", "../search.html?keyword=rare"]
    assert not (digest.site / "keywords/rare.html").exists()


def test_a_hidden_paper_leaves_no_trace_even_when_part_of_the_content_is_built(digest):
    digest.add_lines([record(1, "quokka", ["quokka"]), record(1, "quokka", paper_version=2), record(2)]).build()
    digest.write(EDITORIAL, ENTRY + "hidden = true").build("content/all.jsonl")
    assert digest.holding("quokka") == digest.holding(paper_id(1)) == []


def test_a_withdrawn_paper_keeps_only_its_addresses(digest):
    digest.add_lines([record(1, "quokka", ["quokka"]), record(1, "quokka", paper_version=2), record(2)]).build()
    addresses = [name for name in digest.files() if paper_id(1) in name]
    digest.write(EDITORIAL, ENTRY + 'withdrawn = "It misread $x$."').build()
    assert digest.holding("quokka") == []
    assert digest.holding("It misread") == sorted(addresses)
    assert digest.holding(paper_id(1)) == [".reviewdigest", *sorted(addresses)]


def test_notes_aliases_and_unmatched_ids(digest):
    text = (
        ENTRY
        + 'note = "Answered in *v3*."\n[papers."2402.00099"]\nnote = "x"\n[keywords]\nGNNs = "GNN"\ngnn = "graph nets"'
    )
    digest.add(record(1, keywords=["gnns", "GNN"]), record(2, keywords=["Graph nets"])).write(EDITORIAL, text).build()
    assert words(digest.paper().css_first("#note")) == "Editor’s note Answered in v3."
    assert len(digest.listed("keywords/graph-nets.html")) == 2
    assert [words(link) for link in digest.paper().css("a[rel~=tag]")] == ["graph nets"]
    assert f'{EDITORIAL}:3: papers."2402.00099": no review has this id' in digest.output


@pytest.mark.parametrize("file", ["editorial.toml", "content/reviews/editorial.toml", "content/Editorial.toml"])
def test_a_misplaced_editorial_file_still_hides(digest, file):
    digest.add(record(1), record(2)).write(file, ENTRY + "hidden = true")
    assert digest.build().listed("index.html") == [paper_id(2)]


def test_a_misspelt_verdict_warns(digest):
    digest.add(record()).write("reviewdigest.toml", '[verdicts.conditonal]\nlabel = "x"')
    assert 'did you mean "conditional"?' in digest.build().output
