import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support import ROOT, SAMPLES, Digest, paper_id, previewing, record

WIDE = r"\frac{" + "+".join("abcdefghijklmnopqrstuvwxyz") + "}{2}"
AWKWARD = f"""${WIDE}$ then $${WIDE}$$ and $\\llap{{\\rule{{99em}}{{99em}}}}$ and $\\nosuch$ at
https://a.example/{"x" * 90}

## A heading

| {" | ".join(["column"] * 12)} |
|{"---|" * 12}
| {" | ".join(["1"] * 12)} |

```
{"code " * 30}
```"""
PANEL = paper_id(4)
PAGES = [
    *("index.html", "page/2.html", "papers/2504.14762.html", "papers/2505.24527.html", f"papers/{paper_id(1)}.html"),
    *(f"papers/{paper_id(1)}-v1-0123abcd.html", f"papers/{paper_id(2)}.html", f"papers/{PANEL}.html"),
    *(f"papers/{paper_id(5)}.html", "papers/2402.00006.html", "drafts/index.html"),
    *("verdicts/index.html", "verdicts/reject.html", "falsifiers/index.html", "splits/index.html"),
    *("keywords/index.html", "keywords/index/a.html", "keywords/dropout.html"),
    *("issues/index.html", "issues/2026-W33.html", "topics/index.html", "topics/cs-lg.html"),
    *("archive/index.html", "archive/2026-08.html", "stats.html", "about.html", "pages/method.html", "404.html"),
    *("search.html?q=dropout", "saved.html", f"saved.html?ids=2505.24527,{PANEL},{paper_id(1)},{paper_id(2)}"),
]
DECISIONS = f"""
[papers."{paper_id(1)}"]
note = "A [note](https://a.example)."
[papers."{paper_id(2)}"]
withdrawn = "No."
[papers."2505.24527"]
replies = [{{ from = "The authors", date = 2026-09-01, comment = 1, text = "See $x^2$." }}]
falsifier = {{ outcome = "refuted", date = 2026-10-01, url = "https://a.example", text = "It failed." }}
"""
LONG = "Unbreakable" * 8


def plain(number, reviewer, **fields):
    paper = {"id": paper_id(number), "title": f"{LONG} ${WIDE}$", "venue": LONG, "authors": list("ABCDEFGHIJ")}
    own = {"reviewer": {"name": reviewer, "kind": "model"}, "created_at": "2026-08-12", "weaknesses": [AWKWARD, "Few."]}
    scores = [{"name": LONG, "value": 6, "label": LONG, "main": True}]
    return {"format": "reviewdigest/1", "paper": paper, "scores": scores} | own | fields


@pytest.fixture(scope="module")
def every_kind(tmp_path_factory, host):
    digest = Digest(tmp_path_factory.mktemp("kinds"))
    shutil.copytree(ROOT / "content", digest.content, dirs_exist_ok=True)
    awkward = record(1, f"{LONG} ${WIDE}$", [LONG], paper_version=2, falsifier=AWKWARD, verdict=LONG, confidence=LONG)
    many = record(3, keywords=[f"a{n}" for n in range(401)], verdict="ACCEPT")
    thread = [{"id": f"r{n}", "to": f"r{n - 1}", "from": LONG, "text": AWKWARD} for n in range(5)]
    columns = [plain(4, "model-a", verdict="reject", finding=AWKWARD), plain(4, "model-b", verdict="accept")]
    digest.add_lines([awkward, record(1, paper_version=1, id="0123abcd"), record(2), many, record(6, draft=True)])
    digest.add_lines([*columns, plain(4, LONG), plain(5, "model-a", replies=thread)], "content/plain.jsonl")
    digest.write("content/editorial.toml", DECISIONS).write("content/pages/method.md", "# Method\n\n## Part\n\n> Text")
    digest.write("content/issues/2026-W33.md", f'+++\npicks = ["1908.03682"]\n+++\n# {LONG}\n\nOn ${WIDE}$.')
    settings = 'page_size = 4\ncontact = "a@b.example"\naccent = "#fc0"\nlogo = "static/icon.svg"'
    digest.write("static/icon.svg", (ROOT / "static/icon.svg").read_bytes())
    return host(digest.write("reviewdigest.toml", settings).build("--drafts"))


@pytest.mark.parametrize("path", PAGES)
def test_every_kind_of_page_is_accessible_and_fits_a_phone(every_kind, open_page, path):
    page = open_page(every_kind + path, width=360)
    if "?" in path:
        page.wait_for_selector("[data-paper]")
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true)), document.fonts.ready")
    for scheme, width in (("light", 360), ("dark", 1280)):
        page.set_viewport_size({"width": width, "height": 740})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        violations = Axe().run(page).response["violations"]
        assert [(item["id"], item["nodes"][0]["html"][:120]) for item in violations] == []


def test_a_wide_formula_scrolls_in_its_own_box(every_kind, open_page):
    page = open_page(f"{every_kind}papers/{paper_id(1)}.html", width=360)
    boxes = page.eval_on_selector_all(
        "#falsifier .math-box", "(all) => all.map((box) => [box.scrollWidth, box.clientWidth])"
    )
    assert all(content > 360 > box for content, box in boxes[:2]) and len(boxes) == 3


def test_a_displayed_sum_wraps_on_paper(digest, open_page):
    digest.add(record(falsifier=f"$${'+'.join('abcdefghijklmnopqrstuvwxyz')}$$")).build("--no-search")
    page = open_page((digest.site / f"papers/{paper_id(1)}.html").as_uri(), width=360)
    overflow = "(box) => box.scrollWidth - box.clientWidth"
    assert page.eval_on_selector(".math-box", overflow) > 100
    page.emulate_media(media="print")
    assert page.eval_on_selector(".math-box", overflow) == 0


def test_no_line_starts_with_the_comma_after_a_formula(digest, open_page):
    formulas = ", ".join(f"${'i' * (n % 13)}{'x' * (n % 7)}y$" for n in range(300))
    digest.add(record(falsifier=formulas)).build("--no-search")
    page = open_page((digest.site / f"papers/{paper_id(1)}.html").as_uri(), width=360)
    page.evaluate("document.fonts.ready")
    indents = page.eval_on_selector_all(
        "#falsifier p > :not(:last-child)",
        """(all) => all.map((formula) => {
          const comma = new Range();
          comma.setStart(formula.nextSibling, 0), comma.setEnd(formula.nextSibling, 1);
          return comma.getBoundingClientRect().left - formula.parentNode.getBoundingClientRect().left;
        })""",
    )
    assert len(indents) == 299 and min(indents) > 1


def test_the_text_font_does_not_wait_for_the_stylesheets(sample, host, open_page):
    page = open_page("about:blank")
    page.route("**/*.css", lambda route: route.fulfill(content_type="text/css", body=""))
    with page.expect_response("**/fonts/latin-normal.woff2") as font:
        page.goto(host(sample))
    assert font.value.ok


def test_the_served_site_leads_from_home_to_keyword_with_katex_fonts(digest, open_page):
    with previewing(digest.add(*SAMPLES.values())) as (address, _):
        page = open_page(address)
        page.click(".masthead >> text=Verdicts")
        page.click("h2 >> text=Reject")
        page.click('[data-paper="2504.14762"] h3 a')
        page.wait_for_load_state()
        loaded = page.evaluate(
            "document.fonts.ready.then((all) => [...all].filter((f) => f.status == 'loaded').map((f) => f.family))"
        )
        assert {"KaTeX_Main", "KaTeX_Math"} <= set(loaded)
        page.click("a[rel=tag] >> text=random walk")
        expect(page.locator("[data-paper]")).to_have_attribute("data-paper", "2504.14762")
        page.close()


def test_the_preview_reloads_in_place_shows_problems_and_recovers(digest, open_page):
    def edited(claim):
        return record(1, claim, falsifier="A paragraph.\n\n" * 80)

    with previewing(digest.add(edited("Before"))) as (address, printed):
        page = open_page(f"{address}papers/{paper_id(1)}.html")
        page.evaluate("scrollTo(0, 900)")
        digest.write(f"content/{paper_id(1)}.json", "{")
        expect(page.locator("#reviewdigest-problems")).to_contain_text(f"{paper_id(1)}.json:1", timeout=20_000)
        assert page.text_content("h1") == "Before"
        digest.add(edited("After"))
        expect(page.locator("h1")).to_have_text("After", timeout=20_000)
        page.wait_for_load_state()
        assert (
            page.evaluate("document.fonts.ready.then(() => scrollY)"),
            page.locator("#reviewdigest-problems").count(),
        ) == (900, 0)
        assert sum(line.startswith("Built") for line in printed) == 2
        page.close()


@pytest.mark.parametrize("arxiv_id", SAMPLES)
def test_the_first_screen_of_a_phone_reaches_the_byline(sample, host, open_page, arxiv_id):
    page = open_page(f"{host(sample)}papers/{arxiv_id}.html", width=360)
    assert (
        page.evaluate("document.fonts.ready.then(() => document.querySelector('.byline').getBoundingClientRect().top)")
        < 740
    )


def test_browser_math_equals_built_math_even_from_disk(digest, open_page):
    digest.write("reviewdigest.toml", "macros.RR = '\\mathbb{R}'").add(
        record(falsifier=AWKWARD + "\n\n$5% \\RR$ \\(a<b\\)")
    )
    shown = []
    for mode in ("build", "browser"):
        page = open_page((digest.build("--math", mode).site / f"papers/{paper_id(1)}.html").as_uri())
        page.wait_for_selector(".math-error")
        shown.append(page.inner_html("#falsifier"))
    assert shown[0] == shown[1]
    assert not digest.paper().css(".katex")


def test_the_keyboard_reaches_the_content_and_copies(sample, host, open_page):
    page = open_page(host(sample) + "papers/2504.14762.html", permissions=["clipboard-read", "clipboard-write"])
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("Skip to content")
    page.focus("#bibtex summary")
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#bibtex button")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").startswith("@misc{review-2504.14762v2-695b90fe,")


def test_copying_a_bare_script_gives_its_source(sample, host, open_page):
    page = open_page(host(sample) + "papers/2504.14762.html")
    assert "2^{p*d}" in page.evaluate(
        "getSelection().selectAllChildren(document.querySelector('#skeptic')), `${getSelection()}`"
    )


def test_print_is_unfolded_and_has_no_navigation(sample, host, open_page):
    page = open_page(host(sample) + "papers/2504.14762.html")
    assert not page.evaluate("document.querySelector('#minor-1').checkVisibility()")
    page.emulate_media(media="print")
    assert page.evaluate("document.querySelector('#minor-1').checkVisibility()")
    assert page.locator("nav:visible").count() == 0


def test_the_policy_stops_scripts_that_are_not_the_sites_own(sample, host, open_page):
    page = open_page(host(sample), expect_faults=True)
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None
