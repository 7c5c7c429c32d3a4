import asyncio
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from reviewdigest.text.form import Form
from reviewdigest.text.math import katex, v8
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.prose import Prose


def typeset(source, macros=None):
    formulas = Prose(source, Form.BLOCKS).formulas
    results = katex.Typesetter(macros or {}).typeset(formulas)
    return [results[formula] for formula in formulas]


@pytest.mark.parametrize(
    "source",
    [
        r"$\mbox{if $x$}$",
        r"$\mathbbm{1} + \mathds{R}$",
        r"$\hdots \upomega 5\textdegree \sideset{_a}{^b}\sum \DeclareMathOperator{\tr}{tr}\tr A$",
        r"$\begin{array}{@{}c@{}}a\end{array}$",
        r"$\textsc{Adam}\xspace$",
        r"$\text{a_b & c}$",
        r"$x \tag{3} \label{eq:a_b}$",
        r"$a\unicode{x2014}b$",
        r"\begin{eqnarray*}a&=&b\\c&<&d\end{eqnarray*}",
        r"\begin{multline}a\\b\end{multline}",
        r"$\begin{array}[c]{l}a\end{array}$",
        r"$\newcommand{\sq}[1]{#1\cdot#1}\sq{a}$",
        r"$\newcommand{\norm}[1]{\|#1\|}\norm{a}$",
        r"$\eta_\max + x^\dots + L_\hat{y} + L_\bar x + a_\operatorname{id} + b_\boldsymbol\theta$",
        r"$\ce{2H2 + O2 -> 2H2O}, \pu{5 kJ/mol}$",
        r"$a \textless b \textgreater c \textunderscore \textdollar \textasciitilde \text{d \textless e}$",
        r"$\Arrowvert \Uptheta \upvartheta \Arrowvert \buildrel \Delta \over = \citep{a} \citet{b}$",
    ],
)
def test_standard_latex_is_typeset(source):
    (result,) = typeset(source)
    assert (result.fault, b'class="katex"' in result.html) == ("", True)


@pytest.mark.parametrize(
    "source", [r"$\eps$", r"$\def\a{\a}\a$", r"$\def\a#1{\a{#1#1}}\a{x}$", r"$\href{https://a.example}{x}$", "$a^{$"]
)
def test_a_failed_formula_shows_its_source(source):
    (result,) = typeset(source)
    assert result.fault
    assert result.html.decode() == f'<code class="math-error">{source}</code>'


@pytest.mark.parametrize(
    ("tex", "drawn", "plain"),
    [
        (r"\braket{a}{b}", "⟨a|b⟩", "⟨a|b⟩"),
        (r"\braket{a|b}{}c", "⟨a∣b⟩c", "⟨a|b⟩c"),
        (r"\ketbra{\psi}{\phi x}", "∣ψ⟩⟨ϕx∣", "|ψ⟩⟨ϕ x|"),
        (r"\mel{a}{H}{b}\expval{H}{c}", "⟨a|H|b⟩⟨c|H|c⟩", "⟨a|H|b⟩⟨c|H|c⟩"),
        (r"\abs{x}\norm*{y}\Tr A", "∣x∣∥y∥TrA", "|x|‖y‖ Tr A"),
        (r"\dv[2]{f}{x}=\pdv{t}", "d2fdx2=∂∂t", "d²f/dx²=∂/∂t"),
        (r"\comm{A}{B}\dd x\qty(1)", "[A,B]dx(1)", "[A, B]d x(1)"),
        (r"a \buildrel n \over = \Arrowvert b \textless c", "a=n∥b&lt;c", "a =ⁿ ‖ b < c"),
        (r"\ce{SO4^2-}", "SOX4X2−", "SO₄²⁻"),  # the X is an invisible strut
    ],
)
def test_physics_and_chemistry_read_as_their_packages_define(tex, drawn, plain):
    (result,) = typeset(f"${tex}$")
    mathml = result.html.decode().partition("<annotation")[0]
    assert re.sub(r"<[^>]*>|[\s\u2061-\u2063]", "", mathml) == drawn
    assert Prose(f"${tex}$", Form.LINE).plain() == plain


@pytest.mark.parametrize(
    ("tex", "colour"),
    [
        (r"\textbf{\textcolor[RGB]{189, 67, 59}{23.43}}", "#bd433b"),
        (r"\color[rgb]{1,0,.5} 23.43", "#ff0080"),
        (r"\colorbox[HTML]{00AAFF}{23.43}", "#00aaff"),
        (r"\color[gray]{0.2}{23.43}", "#333333"),
        (r"\text{\textcolor{#ff0000}{23.43}}", "#ff0000"),
    ],
)
def test_a_colour_may_be_given_in_numbers(tex, colour):
    (result,) = typeset(f"${tex}$")
    assert result.fault == "" and f"color:{colour}" in result.html.decode().lower()
    assert Prose(f"${tex}$", Form.LINE).plain() == "23.43"


@pytest.mark.parametrize("tex", [r"\color[RGB]{1,2}x", r"\color[rgb]{1,2,3}x", r"\color[cmyk]{0,0,0,1}x"])
def test_a_colour_that_cannot_be_read_is_not_guessed(tex):
    assert "Invalid color" in typeset(f"${tex}$")[0].fault


@pytest.mark.parametrize("source", [r"$\norm[2]{x}$", r"$\va + \vb$"])
def test_an_authors_macro_of_the_same_name_is_not_guessed(source):
    assert "needs an argument" in typeset(source)[0].fault.replace("need ", "needs ")


def test_one_formula_cannot_define_a_command_for_another():
    first, second, third = typeset(r"$\gdef\mine{x}\gdef\mbox{}\mine$ $\mine$ $\mbox{kept}$")
    assert (first.fault, second.fault) == ("", r"Undefined control sequence: \mine")
    assert b"<mtext>kept</mtext>" in third.html


def test_the_editor_can_define_macros():
    (result,) = typeset(r"$\norm{x}$", {"\\norm": r"\lVert #1 \rVert"})
    assert "∥".encode() in result.html


def test_a_formula_that_moves_things_is_boxed_and_capped():
    (result,) = typeset(r"$\rule{900em}{900em}$")
    assert result.html.startswith(b'<span class="math-box"')
    assert b"width:900em" not in result.html


def test_a_formula_that_exhausts_the_engine_fails_alone(monkeypatch):
    evaluate = katex._ENGINE.evaluate
    monkeypatch.setattr(
        katex._ENGINE, "evaluate", lambda code, library: None if "hungry" in code else evaluate(code, library)
    )
    results = katex.Typesetter({}).typeset([Formula(tex, False) for tex in ("a", "hungry", "b")])
    assert [result.fault for result in results.values()] == ["", "It takes too much time or memory", ""]


def test_the_engine_recovers_from_a_timeout(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(v8, "_MOST_SECONDS", 0.05)
        assert katex._ENGINE.evaluate("for (;;);", katex._library()) is None
    assert typeset("$z$")[0].fault == ""


def test_threads_share_the_engine_while_it_restarts():
    def work(number):
        if number % 10 == 0:
            katex._ENGINE.close()
        return f"<mn>{number}</mn>".encode() in typeset(f"$x_{{{number}}}$")[0].html

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(work, range(40)))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_a_limit_on_virtual_memory_is_a_failure_with_a_remedy():
    program = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
from reviewdigest.problems import Failure
from reviewdigest.text.math.katex import Formula, Typesetter
try:
    Typesetter({}).typeset([Formula("x", False)])
except Failure as failure:
    print(failure.problems[0].hint)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert "ulimit -v unlimited" in done.stdout and 'math = "browser"' in done.stdout


def test_the_engine_starts_inside_a_running_event_loop():
    async def inside():
        katex._ENGINE.close()
        return typeset("$w$")[0].fault

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, inside()).result() == ""


def test_a_lone_sign_has_no_element_but_the_pieces_of_a_tall_brace_keep_theirs():
    sum_, cases = typeset(r"$a+b$ $\begin{cases} a \\ \\ b \\ c \end{cases}$")
    assert b"</span>+<span" in sum_.html and "<span>⎩</span>".encode() in cases.html
