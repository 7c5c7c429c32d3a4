"""What each kind of text adds to the reviewer's rules, and the parts of a text that pages ask for."""

import pytest

from reviewdigest.problems import Severity
from reviewdigest.text.form import Form
from reviewdigest.text.prose import Prose

EDITORS = [Form.NOTE, Form.DOCUMENT]


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("Navier--Stokes --- at last, pp. 3--5", "Navier–Stokes — at last, pp. 3–5"),
        ("Fig.~2 of A.~Author at 5~GeV", "Fig.\xa02 of A.\xa0Author at 5\xa0GeV"),
        ("``Fast'' and `exact' aren't ``it's\"", "“Fast” and ‘exact’ aren't “it's”"),
        (r"As in~\cite{a,b} and \citep[Thm 2]{c}", "As in\xa0[a, b] and [c, Thm 2]"),
        (r"``Poincar\'e'' and \~n", "“Poincaré” and ñ"),
        ("At z~2, x ~ D and ~5%, f''(x) --> 0 with --fast in C--", None),
        ("See https://a.example/~b--c", None),
    ],
)
def test_ligatures_are_set_only_in_arxivs_texts(source, html):
    as_typed = Prose(source, Form.LABEL).html()
    assert Prose(source, Form.ARXIV_LABEL).html() == (html or as_typed)
    assert Prose(source, Form.ARXIV_BLOCKS).plain() == Prose(source, Form.ARXIV_LINE).plain()
    assert not set(as_typed) & set("–—\xa0“‘")


@pytest.mark.parametrize("form", EDITORS)
@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("One<!-- not $yet --> for 5$.", "<p>One for 5$.</p>"),
        ("<!-- a\n\n```\nb\n```\n-->\nOne", "<p>One</p>"),
        ("- a\n  <!-- b -->\n- c", "<ul><li>a</li><li>c</li></ul>"),
        ("`<!-- a -->`", "<p><code>&lt;!-- a --&gt;</code></p>"),
        ("```\n<!-- a -->\n```", '<pre tabindex="0"><code>&lt;!-- a --&gt;</code></pre>'),
    ],
)
def test_the_editors_comments_are_hidden_outside_code(source, html, form):
    prose = Prose(source, form)
    assert (prose.html().replace("\n", ""), prose.remarks) == (html, [])


@pytest.mark.parametrize("form", EDITORS)
def test_an_unclosed_comment_hides_the_rest_and_warns(form):
    prose = Prose("Shown <!-- secret\n\nmore", form)
    assert prose.plain() == "Shown"
    assert [remark.severity for remark in prose.remarks] == [Severity.WARNING]


def test_a_reviewers_comment_sign_is_text():
    assert Prose("a <!-- b --> c", Form.BLOCKS).plain() == "a <!-- b --> c"


@pytest.mark.parametrize("form", EDITORS)
def test_headings_get_unique_anchors(form):
    prose = Prose("## Main\n\n## What's *new*?\n\n## What's new\n\n## Größe `a_b`\n\n## ?", form)
    assert prose.anchors == ["main-1", "whats-new", "whats-new-1", "größe-a_b", "section"]
    assert prose.html().startswith('<h3 id="main-1">Main</h3>')


def test_a_note_links_within_the_site():
    source = "[a](/pages/x.html) [b](other.md#c) [d](#e) ![f *g*](/i.png) [h](https://a.example/?a&b)"
    note = Prose(source, Form.NOTE)
    assert note.links == ["/pages/x.html", "other.md#c", "#e", "/i.png", "https://a.example/?a&b"]
    assert '<img src="/i.png" alt="f *g*">' in note.html()
    assert Prose(source, Form.BLOCKS).links == ["https://a.example/?a&b"]


@pytest.mark.parametrize("source", ["f[i](x.shape)", "[3](a)", "[a](//a.example/x)", "[a](mailto:a@b.example)"])
def test_a_note_keeps_what_is_no_link(source):
    assert Prose(source, Form.NOTE).html() == f"<p>{source}</p>"


def test_plain_html_needs_no_stylesheet():
    prose = Prose(r"*If* $\alpha<\RR$, 2^d and x_{i}", Form.BLOCKS)
    assert prose.plain_html((("\\RR", r"\mathbb{R}"),)) == "<p><em>If</em> α&lt;ℝ, 2<sup>d</sup> and x<sub>i</sub></p>"


@pytest.mark.parametrize(
    ("source", "plain", "severity"),
    [
        ("It differs【4:1†paper.pdf】.", "It differs.", Severity.NOTE),
        ("It differs. \ue200cite\ue202turn0search1\ue201", "It differs.", Severity.NOTE),
        ("It differs citeturn0file2.", "It differs.", Severity.NOTE),
        ("[cite_start]It differs [cite: 3, 4].", "It differs.", Severity.NOTE),
        ("It differs:contentReference[oaicite:0]{index=0}.", "It differs.", Severity.NOTE),
        (r"One \"a\".\n\nTwo $\nu$:\n- x\n- y", 'One "a". Two ν: • x • y', Severity.NOTE),
        (r"First line\nsecond line\nthird line", "First line second line third line", Severity.NOTE),
        ("It differs [oai_citation:1‡x.pdf](file://a).", "It differs.", Severity.NOTE),
        (r'They split on "\n\n" or \n\n in C:\new, 【重要】 [cite here].', None, None),
    ],
)
def test_a_models_litter_is_reported(source, plain, severity):
    prose = Prose(source, Form.BLOCKS)
    assert prose.plain() == (plain or source)
    assert [remark.severity for remark in prose.remarks] == ([severity] if severity else [])


def test_repairs_make_one_note_and_a_doubtful_break_a_warning():
    warning, note = Prose("$5%$, $a\times b$, $6%$ and $a +\nu$", Form.BLOCKS).remarks
    assert (warning.severity, note.severity) == (Severity.WARNING, Severity.NOTE)
    assert note.message == "repaired TeX: a bare %, a command eaten by a JSON escape"
