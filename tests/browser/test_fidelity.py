"""Nothing that a reviewer wrote is lost on a phone, on paper or in the clipboard."""

import pytest

from support import Digest, paper_id, record

TERMS = " + ".join(rf"\frac{{a_{n}}}{{b_{n}}} \nabla f(x_{n})" for n in range(12))
ROWS = r"\\".join(rf"x_{{{n}}} &= \sum_{{i=1}}^n y_i" for n in range(40))
FORMULAS = [
    rf"$$\left[{TERMS}\right] \tag{{1}}$$",
    rf"$$\begin{{aligned}}{ROWS}\end{{aligned}}$$",
    rf"$\begin{{pmatrix}}{'&'.join('abcdefghijklmnop')}\end{{pmatrix}}$",
    r"$\boxed{W+M=W+M=W+M=W+M=W}$",
    r"$WMWMWMWMWMWMWMWMWM$",
    r"$a\qquad\qquad\qquad\qquad\qquad\qquad\qquad\qquad\qquad b$",
    r"$\text{一二三四五六七八九十一二三四五六七八}$",
    r"$\sum\limits_{\mathclap{1 \le i \le j \le k \le n}} x$",
    r"$\smash[b]{\dfrac{\dfrac{a}{b}}{\dfrac{c}{d}}}$",
    "$$" + "+".join("abcdefghijklmnopqrstuvwxyz" * 3) + "$$",
]
TABLE = "|" + "|".join(f"Measurement{n}" for n in range(14)) + "|\n" + "|-" * 14 + "|\n" + "|$x^2$" * 14 + "|"
# The glyphs that lie outside the page, or outside the part of their box that scrolling reaches.
LOST = """() => [...document.querySelectorAll(':is(.mord, .mop, .mclose):not(:has(*)), td')].filter((glyph) => {
  const box = glyph.closest('.math-box, table');
  const scrolls = box && getComputedStyle(box).overflowX != 'visible';
  const frame = (scrolls ? box : document.documentElement).getBoundingClientRect();
  const { left, right, top, bottom } = glyph.getBoundingClientRect();
  const middle = (top + bottom) / 2;
  return left < frame.left - 1 || right > frame.left + (scrolls ? box.scrollWidth : frame.width) + 1
    || (scrolls && (middle < frame.top || middle > frame.bottom));
}).map((glyph) => glyph.textContent)"""


@pytest.fixture(scope="module", params=["build", "browser"])
def wide(request, tmp_path_factory, host):
    digest = Digest(tmp_path_factory.mktemp("wide"))
    digest.add(record(1, r"$\boxed{W+M=W+M=W}$", falsifier="\n\nSee ".join(FORMULAS) + "\n\n" + TABLE))
    return f"{host(digest.build('--no-search', '--math', request.param))}papers/{paper_id(1)}.html"


def typeset(page):
    page.wait_for_selector("#falsifier .katex")
    page.wait_for_load_state("networkidle")
    return page


def test_a_phone_can_reach_every_part_of_every_formula(wide, open_page):
    page = typeset(open_page(wide, width=320))
    assert page.locator("#falsifier .katex").count() == len(FORMULAS) + 14
    assert page.evaluate(LOST) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize("measured", [True, False])
def test_paper_holds_every_part_with_or_without_the_script(wide, open_page, measured):
    page = typeset(open_page(wide, width=640))
    if measured:
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.evaluate(LOST) == []
    scrolling = "(all) => all.filter((box) => getComputedStyle(box).overflowX != 'visible').length"
    assert page.eval_on_selector_all(".math-box, table", scrolling) == 0


def test_printing_does_not_drop_the_fonts_that_have_arrived(wide, open_page):
    page = typeset(open_page(wide))
    page.evaluate("document.fonts.ready.then(() => (window.faces = [...document.fonts]).length)")
    page.emulate_media(media="print")
    assert page.evaluate("document.body.offsetWidth, faces.filter((face) => !document.fonts.has(face)).length") == 0


def opened(digest, open_page, host, text, **options):
    digest.add(record(falsifier=text)).build("--no-search")
    return open_page(f"{host(digest)}papers/{paper_id(1)}.html", **options)


def test_a_short_formula_stays_in_its_line(digest):
    text = r"$\frac{\alpha_1 \beta_2 \gamma_3 \delta_4}{\alpha_5 \beta_6 \gamma_7 \delta_8 \epsilon_9}$"
    assert not digest.add(record(falsifier=text)).build("--no-search").paper().css(".math-box")


def test_formulas_run_from_the_left_in_right_to_left_text(digest, open_page, host):
    page = opened(digest, open_page, host, "שלום $1 + 2 = 3$ עולם 2^{10} סוף")
    lefts = page.eval_on_selector_all("#falsifier .mord", "(all) => all.map((e) => e.getBoundingClientRect().left)")
    assert len(lefts) == 3 and lefts == sorted(lefts)
    base, script = page.eval_on_selector(
        "#falsifier sup",
        """(script) => {
          const base = new Range(), text = script.previousSibling;
          base.setStart(text, text.length - 1), base.setEnd(text, text.length);
          return [base, script].map((part) => part.getBoundingClientRect().left);
        }""",
    )
    assert base < script < lefts[0]


def pasted(page, select):
    page.evaluate(select)
    before = page.evaluate("[`${getSelection()}`, document.querySelector('main').innerHTML]")
    page.keyboard.press("Control+C")
    assert page.evaluate("[`${getSelection()}`, document.querySelector('main').innerHTML]") == before
    return page.evaluate("navigator.clipboard.readText()")


def test_a_selection_pastes_its_formulas_as_typed(digest, open_page, host):
    text = "Take $2^d$ masks, or 2^{p*d}.\n\nThen $$a < b$$ holds for $\\boxed{W+M=W+M=W}$ too."
    page = opened(digest, open_page, host, text, permissions=["clipboard-read", "clipboard-write"])
    whole = pasted(page, "getSelection().selectAllChildren(document.querySelector('#falsifier .prose'))")
    assert [line.strip() for line in whole.strip().split("\n")] == [
        "Take $2^d$ masks, or 2^{p*d}.",
        "",
        "Then",
        "$$a < b$$",
        "holds for $\\boxed{W+M=W+M=W}$ too.",
    ]
    assert pasted(page, "getSelection().selectAllChildren(document.querySelector('#falsifier .msupsub'))") == "$2^d$"
