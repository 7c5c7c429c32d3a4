import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from reviewdigest.text import katex
from reviewdigest.text.formula import Formula
from reviewdigest.text.parser import Form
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
    monkeypatch.setattr(katex._ENGINE, "evaluate", lambda code: None if "hungry" in code else evaluate(code))
    results = katex.Typesetter({}).typeset([Formula(tex, False) for tex in ("a", "hungry", "b")])
    assert [result.fault for result in results.values()] == ["", "It takes too much time or memory", ""]


def test_the_engine_recovers_from_a_timeout(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(katex, "_MOST_SECONDS", 0.05)
        assert katex._ENGINE.evaluate("for (;;);") is None
    assert typeset("$z$")[0].fault == ""


def test_the_engine_starts_inside_a_running_event_loop():
    async def inside():
        katex._ENGINE.close()
        return typeset("$w$")[0].fault

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, inside()).result() == ""
