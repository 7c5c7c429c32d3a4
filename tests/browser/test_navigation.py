"""Menus, contents, folds, permanent addresses and the keyword box."""

import re

import pytest
from playwright.sync_api import expect

from support import SAMPLES, paper_id, plain, record

PAPER = "papers/2504.14762.html"


@pytest.fixture(scope="module")
def site(sample, host):
    return host(sample)


def test_a_phone_meets_the_falsifier_early_and_the_rest_folded(site, open_page):
    page = open_page(site + PAPER, width=360)
    page.evaluate("document.fonts.ready")
    tops = [page.locator(part).first.bounding_box()["y"] for part in ("#falsifier", "#major-1", ".margin", ".fold")]
    assert tops == sorted(tops) and tops[0] <= 1000
    assert page.evaluate("document.documentElement.scrollHeight") <= 7000


def test_the_menu_folds_and_opens_without_javascript_however_long(digest, host, open_page):
    for number in range(25):
        digest.write(f"content/pages/p{number}.md", f"# Page number {number}")
    page = open_page(host(digest.add(record()).build("--no-search")), width=360, java_script_enabled=False)
    assert page.locator(".masthead").bounding_box()["height"] < 60
    page.click("text=Menu")
    page.click(".masthead >> text=About")
    expect(page.locator("h1")).to_have_text("About")


def test_an_editors_own_stylesheet_gets_menus_that_need_no_styles(digest):
    page = digest.add(*SAMPLES.values()).write("static/site.css", "").build("--no-search").page(PAPER)
    assert page.css(".masthead nav a") and page.css(".contents a") and not page.css("[popover], [popovertarget]")


def test_a_phones_contents_stay_in_reach_and_open_a_fold(site, open_page):
    page = open_page(site + PAPER + "#major-2", width=360)
    expect(page.locator(".to-contents")).to_be_in_viewport()
    expect(page.locator(".to-contents")).to_contain_text("Major comments")
    page.click(".to-contents")
    page.click(".contents >> text=Skeptic")
    expect(page.locator(".contents")).to_be_hidden()
    expect(page.locator("#skeptic > .prose").first).to_be_in_viewport()


def test_the_contents_mark_the_place(site, open_page):
    page = open_page(site + PAPER)
    page.evaluate("document.fonts.ready.then(() => document.querySelector('#major-2').scrollIntoView())")
    expect(page.locator(".contents [aria-current]")).to_have_text("Major comments")
    expect(page.locator(".contents")).to_be_in_viewport()


def test_a_link_into_a_fold_opens_it_every_time(site, open_page):
    page = open_page(site + PAPER + "#minor-1")
    expect(page.locator("#minor-1")).to_be_in_viewport()
    for _ in range(2):
        page.click(".roles a[href='#skeptic']")
        expect(page.locator("#skeptic")).to_have_attribute("open", "")
        page.click("#skeptic > summary")


def test_a_comments_link_shows_its_permanent_address_which_leads_back(site, open_page):
    page = open_page(site + PAPER)
    page.evaluate("window.stayed = true")
    page.click("#major-2 .number")
    address = page.url
    assert re.search(r"/papers/2504\.14762-v2-\w+\.html#major-2$", address) and page.evaluate("window.stayed")

    other = open_page(site + "about.html")
    other.goto(address)
    expect(other.locator("#major-2")).to_be_in_viewport()
    expect(other).to_have_url(address)
    other.reload()
    expect(other.locator("#major-2")).to_be_in_viewport()
    expect(other).to_have_url(address)
    other.go_back()
    assert other.url == site + "about.html"


@pytest.mark.parametrize("is_permanent", [False, True])
def test_a_reload_keeps_the_open_folds_and_the_place_and_a_new_visit_does_not(sample, site, open_page, is_permanent):
    permanent = sample.page(PAPER).css_first("a[rel~=bookmark]").attributes["href"].removeprefix("../")
    address = site + (permanent if is_permanent else PAPER)
    page = open_page(address + "#major-1", width=360)
    page.click("#skeptic > summary")
    page.evaluate("document.fonts.ready.then(() => document.querySelector('#cite').scrollIntoView())")
    top = page.evaluate("scrollY")
    page.reload()
    expect(page.locator("#skeptic")).to_have_attribute("open", "")
    page.wait_for_load_state("networkidle")
    assert (page.evaluate("scrollY"), page.locator("main details[open]").count()) == (top, 1)
    page.goto(site)
    page.goto(address)
    expect(page.locator("#skeptic")).not_to_have_attribute("open", "")


def test_a_link_to_a_reply_opens_its_folded_thread(digest, host, open_page):
    replies = [{"from": "Authors", "text": f"Answer {number}. " + "We disagree. " * 200} for number in range(8)]
    digest.add_lines([plain(replies=replies)]).build("--no-search")
    address, anchor = f"{host(digest)}papers/{paper_id(1)}.html", digest.paper().css("[data-reply][id]")[-1].id
    expect(open_page(address).get_by_text("Answer 7.").last).to_be_hidden()
    page = open_page(f"{address}#{anchor}")
    expect(page.get_by_text("Answer 7.").last).to_be_in_viewport()
    page.evaluate("window.stayed = true")
    page.click(f"#{anchor} .permalink")
    assert re.search(rf"-v0-\w+\.html#{anchor}$", page.url) and page.evaluate("window.stayed")


@pytest.mark.parametrize("others", [0, 450])
def test_the_keyword_box_splits_words_at_every_dash(digest, host, open_page, others):
    digest.add(record(1, keywords=["Navier–Stokes flow", "Erdős graph", *(f"z{n}" for n in range(others))]))
    page = open_page(host(digest.build("--no-search")) + "keywords/index.html")
    for typed, label in [("navier-stokes", "Navier"), ("erdos", "Erdős"), ("flow stokes—navier", "Navier")]:
        page.fill("#filter", typed)
        expect(page.locator("main li:visible")).to_contain_text([label])
        expect(page.locator("main li:visible")).to_have_count(1)
    page.fill("#filter", "okapi")
    expect(page.locator("#filtered")).to_contain_text("No keyword matches")
    page.fill("#filter", "graph")
    page.click("#found a")
    expect(page.locator("h1")).to_have_text("Erdős graph")
