import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support import paper_id, plain, previewing

CHARGE = "The second proof was plainly written by a pangolin in great haste."


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_queue_is_worked_through_with_the_keyboard_alone(digest, open_page):
    digest.write("in.json", json.dumps([plain(n, finding=f"Finding {n}.") for n in (1, 2, 3)]))
    digest.run("add", "in.json", "--draft")
    with previewing(digest) as (address, _):
        page = open_page(f"{address}drafts/index.html", expect_faults=True)
        expect(page.locator("[data-paper]")).to_have_count(3)
        assert Axe().run(page).response["violations"] == []
        press(page, "n")
        expect(page.get_by_text("This is a draft.")).to_be_hidden()  # the bar says so
        page.keyboard.press("p")
        page.keyboard.type("A rare approach")
        press(page, "Enter")
        expect(page.locator("[data-desk]")).to_contain_text("1 of 3 drafts")
        press(page, "a")
        press(page, "r")
        expect(page.locator("#finding")).to_contain_text("Finding 3.")
        press(page, "u")
        expect(page.locator("#finding")).to_contain_text("Finding 2.")
        with page.expect_navigation():
            page.locator('[data-action="approve"]').dblclick(delay=150)
        expect(page.locator("[data-desk]")).to_contain_text("1 of 1 draft")
    assert digest.build().holding("Finding 3.") == [] and "index.html" in digest.holding("A rare approach")


def test_typed_words_outlast_a_change_on_disk_and_a_closed_form(digest, open_page):
    with previewing(digest.add_lines([plain(major_comments=[CHARGE], falsifier=CHARGE)])) as (address, printed):
        page = open_page(f"{address}papers/{paper_id(1)}.html", width=360, expect_faults=True, color_scheme="dark")
        box = page.locator("textarea")
        page.locator('#major-1 [data-action="edit"]').click()
        box.fill("Mine.")
        page.keyboard.press("Escape")
        page.keyboard.press("e")
        expect(box).to_have_value("Mine.")

        digest.add_lines([plain(major_comments=[f"Theirs. {CHARGE}"], falsifier=CHARGE)])
        while "".join(printed).count("Built") < 2:
            page.wait_for_event("response")
        page.keyboard.press("Control+Enter")
        expect(page.locator(".desk-form [role=alert]")).to_contain_text(f"The file now says:Theirs. {CHARGE}")
        expect(box).to_have_value("Mine.")
        assert Axe().run(page).response["violations"] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

        with page.expect_navigation():
            page.get_by_text("Replace that with mine").click()
        expect(page.locator("#major-1 .prose")).to_have_text("Mine.")
        expect(page.locator("[data-repeats] a")).to_have_attribute("href", "#falsifier")
        expect(page.locator("[data-desk]")).to_contain_text("You have changed a live review.")


def test_one_of_two_reviews_is_hidden_from_its_own_page(digest, open_page):
    with previewing(digest.add_lines([plain(1, "model-a"), plain(1, "model-b")])) as (address, _):
        page = open_page(f"{address}papers/{paper_id(1)}.html", expect_faults=True)
        page.locator("[data-desk]").get_by_text("model-b").click()
        with page.expect_navigation():
            page.locator('[data-action="hide"]').click()
        expect(page.locator("[data-desk]")).to_contain_text("content/editorial.toml")
        assert digest.build("--strict").holding("model-b") == []
        press(page, "u")
        expect(page.locator("#finding")).to_contain_text("What model-b found.")


def test_words_that_return_in_a_held_draft_are_cut_from_its_differences(digest, open_page):
    digest.write("in.json", json.dumps(plain(id="r", summary=f"Good. {CHARGE}"))).run("add", "in.json")
    [live] = (digest.content / "reviews").glob("*.json")
    live.write_text(live.read_text().replace(f" {CHARGE}", ""))
    later = plain(id="r", review_version=2, verdict="accept", summary=f"Good. {CHARGE}")
    digest.write("in.json", json.dumps(later)).run("add", "in.json")
    with previewing(digest) as (address, _):
        page = open_page(f"{address}drafts/index.html", expect_faults=True)
        press(page, "n")
        page.locator(".desk-differences button").click()  # the verdict, which is no text, has none
        expect(page.locator("textarea")).to_be_focused()
        page.keyboard.press("Delete")
        press(page, "Control+Enter")
        expect(page.locator("#summary .prose")).to_have_text("Good.")
        expect(page.locator(".desk-differences dt")).to_have_text(["verdict"])
