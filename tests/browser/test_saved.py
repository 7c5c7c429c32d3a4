"""The reading list."""

import io
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from support import Digest, paper_id, record, words

DOI = "doi:10.1000/a,b&c"


def plain(paper, reviewer, verdict):
    texts = {"finding": f"Found by {reviewer}.", "falsifier": "Count to $n$.", "major_comments": ["Too few seeds."]}
    subject = {"id": paper, "title": "Okapi nets"}
    return {"format": "reviewdigest/1", "paper": subject, "reviewer": {"name": reviewer}, "verdict": verdict} | texts


@pytest.fixture(scope="module")
def site(tmp_path_factory, host):
    digest = Digest(tmp_path_factory.mktemp("saved"))
    reviews = [
        plain(DOI, "model-a", "reject"),
        plain(DOI, "model-b", "accept"),
        plain(paper_id(3), "model-a", "accept"),
    ]
    loose = plain(paper_id(4), "model-a", "reject") | {"major_comments": [], "sections": [{"text": "It is thin."}]}
    for review in reviews:
        review["replies"] = [{"from": "Authors", "text": f"We answer {review['reviewer']['name']}. " * 150}]
    bare = {"format": "reviewdigest/1", "paper": {"id": paper_id(5)}, "summary": "It counts tapirs."}
    digest.add_lines([record(1), record(2), *reviews, loose, bare, plain("doi:10.1000/x(1)", "model-a", "accept")])
    digest.write("content/editorial.toml", f'[papers."{paper_id(2)}"]\nwithdrawn = "No."')
    return host(digest.build("--no-search", "--math", "browser"))


def listed(page, count):
    expect(page.locator("#entries > :not(.removed)")).to_have_count(count)
    return [card.get_attribute("data-paper") for card in page.locator("#entries > :not(.removed)").all()]


def test_a_list_is_kept_shared_and_emptied(site, open_page):
    page = open_page(site, permissions=["clipboard-read", "clipboard-write"])
    for paper in (DOI, paper_id(1)):
        page.goto(site)
        page.click(f'[data-paper="{paper}"] h3 a')
        page.wait_for_load_state()
        page.click("[data-save]")
    page.reload()
    expect(page.locator("[data-save]")).to_have_attribute("aria-pressed", "true")
    assert page.evaluate("Object.keys(localStorage)") == ["reviewdigest:saved:/digest/"]
    page.goto(site + "saved.html")
    assert listed(page, 2) == [DOI, paper_id(1)]

    page.click("button >> text=Share")
    expect(page.locator("#said")).to_contain_text("copied")
    colleague = open_page(page.evaluate("navigator.clipboard.readText()"))
    assert listed(colleague, 2) == [DOI, paper_id(1)] and colleague.evaluate("localStorage.length") == 0
    colleague.click("text=Add to my list")
    colleague.click("text=See your own")
    assert listed(colleague, 2) == [DOI, paper_id(1)]

    page.click("[data-action=remove]")
    page.reload()
    assert listed(page, 1) == [paper_id(1)]
    page.click("[data-action=remove]")
    expect(page.locator("#nothing")).to_be_visible()


def test_a_double_tap_removes_one_paper_and_undo_puts_it_back_in_its_place(site, open_page):
    ids = [paper_id(number) for number in (1, 3, 4, 5)]
    page = open_page(f"{site}saved.html?ids={','.join(ids)}", width=360, has_touch=True)
    listed(page, 4)
    page.click("text=Add to my list")
    page.click("text=See your own")
    listed(page, 4)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    last = page.locator("[data-action=remove]").last.bounding_box()
    for _ in range(2):
        page.touchscreen.tap(last["x"] + 10, last["y"] + 10)
    assert listed(page, 3) == ids[:3]
    page.locator("[data-action=remove]").nth(1).dblclick(delay=60)
    assert listed(page, 2) == [ids[0], ids[2]]
    expect(page.locator("[data-action=undo]").first).to_be_visible()
    for count in (3, 4):
        page.locator("[data-action=undo]").first.click()
        listed(page, count)
    page.reload()
    assert listed(page, 4) == ids


def test_a_paper_that_has_gone_is_told_from_a_request_that_failed(site, open_page):
    page = open_page("about:blank", expect_faults=True)
    page.route(f"**/{paper_id(1)}.html", lambda route: route.fulfill(status=503, body=""))
    page.route("**/addresses.json", lambda route: route.abort())
    page.goto(f"{site}saved.html?ids={paper_id(2)},{paper_id(9)},{paper_id(1)},local:<b>x</b>")
    entries = page.locator("#entries > *")
    expect(entries).to_contain_text(["was withdrawn", "has gone", "could not be loaded", "local:<b>x</b> could not be"])
    page.unroute_all()
    page.click("text=Try again")
    expect(entries).to_contain_text(["was withdrawn", "has gone", "A claim", "local:<b>x</b> has gone"])
    page.click("text=Read the editor’s notice")
    expect(page.locator(".withdrawn")).to_contain_text("No.")


def test_the_packet_has_every_verdict_and_the_file_every_paper(site, open_page):
    page = open_page(f"{site}saved.html?ids={paper_id(3)},doi:10.1000/a%2Cb%26c")
    assert listed(page, 2) == [paper_id(3), DOI]
    with page.expect_download() as download:
        page.click("text=Download BibTeX")
    assert Path(download.value.path()).read_text("utf-8").count("Okapi nets") == 2
    expect(page.locator(".packet .katex")).to_have_count(3)
    page.emulate_media(media="print")
    alone, several = (card.inner_text() for card in page.locator("[data-paper]").all())
    assert all(text in alone for text in ("Accept", "Found by model-a.", "Count to", "Too few seeds."))
    assert all(text in several for text in ("Reject", "Accept", "Found by model-a.", "Found by model-b."))
    assert "One of 2 reviews" not in several


def test_a_review_without_numbered_comments_gives_the_packet_its_sections(site, open_page):
    expect(open_page(f"{site}saved.html?ids={paper_id(4)}").locator(".packet")).to_contain_text("It is thin.")


def test_the_printed_packet_has_the_replies_and_a_lone_summary_and_not_the_sharing_box(site, open_page):
    page = open_page(f"{site}saved.html?ids={paper_id(3)},doi:10.1000/a%2Cb%26c,{paper_id(5)}")
    page.click("button >> text=Share")
    expect(page.locator("#said")).to_contain_text("Whoever")
    sheets = [" ".join(sheet.extract_text().split()) for sheet in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages]
    assert "We answer model-a." in sheets[0] and "It counts tapirs." in sheets[-1]
    assert all(f"We answer {name}." in " ".join(sheets[1:]) for name in ("model-a", "model-b"))
    assert "Whoever" not in sheets[0] and "saved.html" not in sheets[0]


@pytest.mark.parametrize(
    ("written", "meant"),
    [(f"{paper_id(1)}v2).", paper_id(1)), (f"{paper_id(1)}。", paper_id(1)), ("doi:10.1000/x(1).", "doi:10.1000/x(1)")],
)
def test_the_end_of_a_sentence_is_no_part_of_a_shared_address(site, open_page, written, meant):
    assert listed(open_page(f"{site}saved.html?ids={paper_id(3)},{written}"), 2) == [paper_id(3), meant]


def test_it_says_that_it_is_loading_and_keeps_its_place_on_remove_and_reload(site, open_page):
    page, held = open_page("about:blank", width=360), []
    page.route(f"**/{paper_id(5)}.html", lambda route: held.append(route), times=1)
    with page.expect_request(f"**/{paper_id(5)}.html"):
        page.goto(f"{site}saved.html?ids={paper_id(1)},{paper_id(3)},{paper_id(4)},{paper_id(5)},doi:10.1000/x(1)")
    expect(page.locator("#loading")).to_be_visible()
    held[0].continue_()
    expect(page.locator("#loading")).to_be_hidden()
    second = page.locator(f'[data-paper="{paper_id(3)}"]')
    second.locator("summary").first.click()
    page.evaluate("document.fonts.ready")
    page.locator("[data-action=remove]").nth(2).scroll_into_view_if_needed()
    top = second.bounding_box()["y"]
    page.locator("[data-action=remove]").nth(2).click()
    assert len(listed(page, 4)) == 4 and second.bounding_box()["y"] == top < 0
    page.reload()
    expect(second.locator("details").first).to_have_attribute("open", "")
    page.wait_for_load_state("networkidle")
    assert abs(second.bounding_box()["y"] - top) < 30


def test_each_review_beside_others_is_credited(digest):
    sources = {name: {"url": f"https://a.example/{name}", "licence": "CC BY 4.0"} for name in ("model-a", "model-b")}
    digest.add_lines([plain(paper_id(1), name, "accept") | {"source": source} for name, source in sources.items()])
    credits = digest.build("--no-search").paper().css(".credit")
    assert list(map(words, credits)) == [f"By {name}, from the original, under CC BY 4.0." for name in sources]
    assert [credit.css_first("a").attributes["href"] for credit in credits] == [one["url"] for one in sources.values()]
