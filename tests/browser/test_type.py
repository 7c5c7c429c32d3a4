"""Other writing systems, colours in formulas, and wide tables on paper."""

import io

import pytest
from pypdf import PdfReader

from support import paper_id, plain

# Each part's colour as red, green and blue, whichever way the browser would write it.
COLOURS = """(all, property) => all.map((part) => {
  const pen = document.createElement('canvas').getContext('2d');
  pen.fillStyle = getComputedStyle(part)[property];
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3);
})"""


def address(digest, host, *flags, **fields):
    digest.add_lines([plain(**fields)]).build("--no-search", *flags)
    return f"{host(digest)}papers/{paper_id(1)}.html"


def styles(page, selector, name):
    return page.eval_on_selector_all(selector, "(all, name) => all.map((one) => getComputedStyle(one)[name])", name)


def contrast(*colours):
    def light(colour):
        shares = zip((0.2126, 0.7152, 0.0722), colour, strict=True)
        return 0.05 + sum(share * ((value / 255 + 0.055) / 1.055) ** 2.4 for share, value in shares)

    return max(map(light, colours)) / min(map(light, colours))


@pytest.mark.parametrize("math", ["build", "browser"])
def test_coloured_formulas_keep_their_hue_and_can_be_read(digest, host, open_page, math):
    text = (
        r"$\color{blue} a$ $\color{black} b$ $\color{yellow} c$ $\color{#002} d$ "
        r"$\colorbox{yellow}{$e$}$ $\fcolorbox{black}{black}{$\color{white} f$}$"
    )
    page = open_page(address(digest, host, "--math", math, falsifier=text))
    page.wait_for_selector("#falsifier .katex")
    for media, scheme in [("screen", "dark"), ("screen", "light"), ("print", "dark")]:
        page.emulate_media(media=media, color_scheme=scheme)
        letters = page.eval_on_selector_all("#falsifier .mathnormal", COLOURS, "color")
        grounds = page.eval_on_selector_all("body", COLOURS, "backgroundColor") * 4
        grounds += page.eval_on_selector_all("#falsifier :is(.colorbox, .fcolorbox)", COLOURS, "backgroundColor")
        assert min(contrast(*pair) for pair in zip(letters, grounds, strict=True)) >= 3
        red, green, blue = letters[0]
        assert blue > 50 + max(red, green)


@pytest.mark.parametrize("scripts", [True, False])
def test_no_number_is_broken_or_cut_off_on_paper(digest, host, open_page, scripts):
    numbers = [f"0.{6200 + column}" for column in range(24)]
    table = "\n".join("|".join(["", *row, ""]) for row in (["Name", *"A" * 24], "-" * 25, ["Ours", *numbers]))
    page = open_page(address(digest, host, falsifier=table), java_script_enabled=scripts)
    words = " ".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages).split()
    assert [word for word in words if word.startswith("0.")] == numbers
    assert words.count("Ours") == (3 if scripts else 1)
    assert page.locator("#falsifier table").count() == 1


def test_right_to_left_text_starts_from_the_right(digest, host, open_page):
    text = "ReLU אינה גזירה `f(x)` באפס\n\n- הניסוי קטן\n\n> אין השוואה"
    page = open_page(address(digest, host, headline="ReLU אינה גזירה", falsifier=text))
    assert set(styles(page, "h1, #falsifier .prose > *", "direction")) == {"rtl"}
    assert styles(page, "#falsifier code", "direction") == ["ltr"]
    assert styles(page, "#falsifier :is(ul, blockquote)", "paddingLeft") == ["0px", "0px"]


def test_japanese_has_no_false_italics_or_spaced_capitals(digest, host, open_page):
    digest.write("reviewdigest.toml", 'language = "ja"')
    page = open_page(address(digest, host, finding="これは*重要*です。", falsifier="It is *not* shown."))
    assert styles(page, "#finding em, #falsifier em", "fontStyle") == ["normal", "italic"]
    assert styles(page, "#finding em, #falsifier em", "textEmphasisStyle") == ["dot", "none"]
    assert set(styles(page, ".kicker, h1", "letterSpacing")) == {"normal"}
    assert "Mincho" in styles(page, "#finding .prose", "fontFamily")[0]
