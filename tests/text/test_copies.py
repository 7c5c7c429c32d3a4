"""The forms in which a text leaves the site: Markdown for a checklist, and TeX for a bibliography."""

import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from reviewdigest.text.form import Form
from reviewdigest.text.math.latex import math_symbols
from reviewdigest.text.output.to_markdown import checklist_item, to_markdown
from reviewdigest.text.output.to_tex import escape_tex, to_tex
from reviewdigest.text.prose import Prose

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text("utf-8"))
SOURCES = [case[0] for kind in CASES.values() for case in kind]
STRUCTURE = "table, td, th, pre, ul, ol, li, blockquote, hr, em, strong, s, img"


def reading(html):
    page = LexborHTMLParser(html)
    return "".join(page.body.text().split()), [node.tag for node in page.css(STRUCTURE)]


@pytest.mark.parametrize(
    "source",
    [
        *SOURCES,
        "Bound ||w||_{2} by x_{t}, ~a~ and <a@b.example>.",
        "| Model | Top |\n|---|---|\n| A | |\n| `a|b` | 90.1 |",
        "See:\n\n````\nx = 1  # start\n\n```\n````",
        "1. a\n\n   ```\n   b\n   ```\n2. c",
        "Look!https://a.example/i.png and https://a.example.![a](/b.png)",
        "- a\n- b\n\n* c\n* d",
    ],
)
def test_another_reader_sees_in_the_checklist_what_the_page_shows(source):
    prose = Prose(source, Form.BLOCKS)
    if prose.formulas:
        html, markdown = prose.plain_html(), to_markdown(prose.tokens, plain_math=True, macros=())
    else:
        html, markdown = prose.html(), prose.markdown()
    assert reading(READER.render(checklist_item("", markdown))) == reading(f"<ul><li>[ ] {html}</li></ul>")


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        (r"$x_1$, $\alpha$ and $$y$$", r"$x_1$, $\alpha$ and $$y$$"),
        (r"$<img src=x>$, $\{a\}_{b}$, $![a](b)$", r"$`<img src=x>`$, $`\{a\}_{b}`$, $`![a](b)`$"),
        ("So $$a*b$$ - c", "So\n\n```math\na*b\n```\n\n\\- c"),
        (r"10\textsuperscript{6} \texttt{a*b}", "10⁶ `a*b`"),
    ],
)
def test_a_formula_is_never_read_as_markup(source, markdown):
    assert Prose(source, Form.BLOCKS).markdown() == markdown


TITLES = [
    (r"$\varepsilon$-rank of $\mathbb{R}^d$", r"$\varepsilon$-rank of $\mathbb{R}^d$"),
    (r"$\{x\}$ and $α≤2$", r"$\lbrace x\rbrace $ and $\alpha \le 2$"),
    (r"\emph{G\"odel} -- 5% & R_1 {", r"\emph{G{\"{o}}del} -- 5\% \& R\_1 \textbraceleft{}"),
    ("β ≥ ℝ², 5 µm, 3°", r"$\beta$ $\ge$ $\mathbb{R}$\textsuperscript{2}, 5 $\mu$m, 3$^\circ$"),
    (r"$\R^{10}$ and 2^{p*d}", r"$\mathbb{R}$\textsuperscript{10} and 2$^{p*d}$"),
    (r"$\mine$, $a^b^c$, $\left(a$", r"mine, a\textasciicircum{}b\textasciicircum{}c, (a"),
    (r"$f' '$ $\operatorname*{ab}$", "f' ' ab"),
    ("On 图 像", r"On {{\ifdefined\Umathchar 图 像\else [?]\fi}}"),
    ("Wałęsa", r"Wa{\l}{{\ifdefined\Umathchar ę\else e\fi}}sa"),
]


@pytest.mark.parametrize(("title", "tex"), TITLES)
def test_a_title_as_tex(title, tex):
    assert to_tex(title, Form.ARXIV_LINE) == tex


def test_the_editors_macro_gives_way_to_its_plain_form():
    assert to_tex(r"$\Re$ $\Rea$", Form.LINE, (("\\Re", "x"),)) == "x Rea"


def test_plain_text_holds_no_tex():
    assert escape_tex(r"$a$ --b \c") == r"\$a\$ -{}-b \textbackslash{}c"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_pdflatex_accepts_every_symbol_character_and_case(tmp_path):
    formulas = [rf"$\{name} x^\{name} \hat\{name}$ $\{name}$" for name in math_symbols()]
    characters = [chr(point) for point in (*range(0x20, 0x530), *range(0x1D00, 0x2C00), *range(0x1D400, 0x1D800))]
    lines = [to_tex(source, Form.ARXIV_LINE) for source in (*formulas, *SOURCES, *dict(TITLES))]
    lines += map(escape_tex, characters)
    assert [line for line in lines if line.count("{") != line.count("}")] == []
    body = "\n\n".join(lines)
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}", "utf-8")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
    assert (re.findall(r"^!.*\n(?:.*\n){0,6}?l\..*", done.stdout, re.MULTILINE), done.returncode) == ([], 0)
