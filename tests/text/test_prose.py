import cProfile
import pstats
import re
import string
import tomllib
from html import escape
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewdigest.text.form import ONE_LINE, Form
from reviewdigest.text.prose import Prose, is_bare

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text("utf-8"))
ALLOWED = {
    *("div", "p", "br", "em", "strong", "code", "pre", "a", "sup", "sub", "span", "u", "ul", "ol", "li"),
    *("h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td", "blockquote", "hr", "s"),
}
PIECES = [
    *"$*_`\\{}[]()<>&|#^~!:-+.\"' \t\n\r\b\x00\x02\x03\xa0",
    *("\n\n", "$$", "**", "```\n", "1. ", "- ", "## ", "|---|\n", "^{", "\\emph{", "{\\it ", "\\href{", "\\url{", "]("),
    *("https://a.example", "\\begin{align}", "\\end{align}", "\\text{", "$x$", "word", "é", "图", "5", "<b>"),
    *("\n> ", "~~", "---", "\n  - ", "\\[", "\\]", "\\beta", "x^2", "<br>", "# ", "\\textsuperscript{", "<think>"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=16).map("".join) | st.text(max_size=30)
mild = st.lists(
    st.sampled_from(
        [
            "a",
            "word",
            " ",
            " ",
            "$x$",
            "$$y$$",
            "^{a*b}",
            "_{",
            "x_i",
            "^2",
            "a*b",
            "α",
            "}",
            "*",
            "\n\n",
            *"_[]:<>=&1.-$~^{!#`'",
        ]
    )
).map("".join)
ordinary = st.lists(st.sampled_from(["a", "www.a.org", "http", "://", "](", "--", *string.punctuation, *" 1"])).map(
    "".join
)


def shown(source):
    html = Prose(source, Form.BLOCKS).html().replace("\n", "")
    html = re.sub("\x021.(.*?)\x03", r"⟪\1⟫", re.sub("\x020.(.*?)\x03", r"⟦\1⟧", html))
    html = re.sub(r'<sup><span class="typed">\^</span>(.*?)</sup>', r"⌈\1⌉", html)
    html = re.sub(r'<sub><span class="typed">_</span>(.*?)</sub>', r"⌊\1⌋", html)
    return html[3:-4] if re.fullmatch("<p>(?:(?!<p>).)*</p>", html) else html


@pytest.mark.parametrize("case", [case for kind in CASES.values() for case in kind], ids=lambda case: case[0])
def test_case(case):
    assert shown(case[0]) == (case[1] if len(case) > 1 else escape(case[0], False))


@settings(max_examples=1500)
@given(texts, st.sampled_from([Form.BLOCKS, Form.LINE, Form.LABEL]))
def test_any_string_gives_well_formed_html_with_allowed_tags(source, form):
    prose = Prose(source, form)
    html = re.sub("\x02[^\x03]*\x03", "", prose.html()).replace("<br>", "<br/>").replace("<hr>", "<hr/>")
    for element in ElementTree.fromstring(f"<div>{html}</div>").iter():
        assert element.tag in ALLOWED
        assert element.attrib.keys() <= {"href", "class", "start", "value", "tabindex", "style"}
        assert element.get("href", "https://").startswith(("http://", "https://"))
        assert element.tag != "a" or form is not Form.LABEL
    assert not re.search("[\x00-\x1f]", prose.plain() + prose.markdown().replace("\n", "").replace("\t", ""))


@settings(max_examples=1500)
@given(mild | texts, st.sampled_from([Form.BLOCKS, Form.LINE, Form.ARXIV_BLOCKS, Form.ARXIV_LINE]))
def test_bypassing_the_parser_changes_nothing(source, form):
    quick, full = Prose(source, form), Prose(source, form, may_bypass=False)
    assert (quick.html(), quick.plain(), *quick.formulas) == (full.html(), full.plain(), *full.formulas)
    assert (quick.markdown(), quick.plain_html()) == (full.markdown(), full.plain_html())


@settings(max_examples=1500)
@given(ordinary | mild | texts, st.sampled_from(Form).filter(lambda form: form is not Form.DOCUMENT))
def test_a_bare_text_is_its_own_html_and_plain_form(source, form):
    if is_bare(source):
        full = Prose(source, form, may_bypass=False)
        assert full.html() == (source if form in ONE_LINE else f"<p>{source}</p>")
        assert full.plain() == full.markdown() == source
        assert not full.formulas and not full.repairs


@settings(max_examples=1000)
@given(texts.filter(lambda source: "```" not in source))  # a fence's language is markup
def test_no_word_is_lost(source):
    source = re.sub(r"(?<!\\)word", " word ", source).replace("\\word", "")
    assert Prose(source, Form.BLOCKS).html().count("word") >= source.count("word")


@pytest.mark.parametrize("run", ["$", "*a ", "[", "{", "^{", "\\emph{", "`", "- ", "\\(", "_"])
def test_a_long_run_keeps_its_characters(run):
    html = Prose(run * 5000, Form.BLOCKS).html()
    assert html.count(run.strip()) == 5000


@pytest.mark.parametrize("unit", ["|a|\n|-|\n", "|a|\n|-|\n|1|2|\n", "|a|\n|-|\n## h\n", "> a\nB\n", "1. a\n  - b\n"])
def test_ten_times_the_blocks_take_ten_times_the_calls(unit):
    def calls(source):
        with cProfile.Profile() as profile:
            Prose(source, Form.BLOCKS).html()
        return pstats.Stats(profile).total_calls

    calls(unit)  # makes the parser
    assert calls(unit * 200) < 11 * calls(unit * 20)


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        (r"$\alpha^2 \le \frac{1}{2n}$", "α² ≤ 1/(2n)"),
        (r"$\frac{1}{2}\epsilon + 1\frac12 + x/\frac{a}{b}$", "(1/2)ϵ + 1(1/2) + x/(a/b)"),
        (r"$2^{k}n + \sqrt{n}d$ or 2^{k}n", "2^k n + √n d or 2^k n"),
        (r"$a\times b\le n$, $x\to\infty$, $(\pm 1)$, $f\partial x$", "a × b ≤ n, x→∞, (± 1), f∂ x"),
        (r"$\colorbox{yellow}{$x$} + \fcolorbox{red}{#fff}{$y_1$}$", "x + y₁"),
        (r"${a+b \over c}$", "(a+b)/c"),
        (r"$\frac{a+b}{2}x$", "((a+b)/2)x"),
        (r"$\mathbb{R}^{d+1}$ and $\sqrt{x_1}$", "ℝ^(d+1) and √x₁"),
        (r"$\mathcal{O}(n \log n)$", "O(n log n)"),
        (r"$\left\|\hat\theta\right\|_2 \neq 0$", "‖θ̂‖₂ ≠ 0"),
        (
            r"10\textsuperscript{6} of CO\textsubscript{2}, 2\textsuperscript{k}n, 4\textsuperscript{th}",
            "10⁶ of CO₂, 2^k n, 4th",
        ),
        (r"$L_{D_train}$ and $x_iy$", "L_(D_train) and x_i y"),
        ("Score ~~4~~ 6 for 2^d", "Score ~~4~~ 6 for 2^d"),
        ("*Up* to 10^{-6} and 2^{p*d}", "Up to 10⁻⁶ and 2^(p*d)"),
    ],
)
def test_plain_form(source, plain):
    assert Prose(source, Form.LINE).plain() == plain


def test_markdown_form_protects_what_other_readers_would_eat():
    prose = Prose(r"Both p*d and \(x_1\) are *off* for <eos>", Form.BLOCKS)
    assert prose.markdown() == r"Both p\*d and $x_1$ are *off* for \<eos>"


def test_repairs_are_named():
    assert Prose("$a\times b$ at $5%$", Form.LINE).repairs == ["a command eaten by a JSON escape", "a bare %"]
    assert not Prose(r"$\begin{matrix}a\\b\end{matrix}$", Form.LINE).repairs


def test_the_editors_macros_reach_the_plain_form():
    macros = (("\\RR", r"\mathbb{R}"), ("\\norm", r"\lVert#1\rVert"), ("\\loop", r"\loop\loop"))
    assert Prose(r"$\norm{x^2} \in \RR^n$", Form.LINE).plain(macros) == "‖x²‖ ∈ ℝⁿ"
    assert "loop" in Prose(r"$\loop$", Form.LINE).plain(macros)
