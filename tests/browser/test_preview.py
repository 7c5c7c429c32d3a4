from playwright.sync_api import expect

from support import paper_id, previewing, record


def test_warnings_are_folded_in_a_corner_and_a_stopped_server_is_announced(digest, open_page):
    with previewing(digest.add(record(falsifier=r"$\nosuch$ <b id=planted>"))) as (address, _):
        page = open_page(f"{address}papers/{paper_id(1)}.html", expect_faults=True)
        corner = page.locator("#reviewdigest-warnings")
        expect(corner.locator("summary")).to_have_text("1 warning", timeout=20_000)
        expect(corner).to_contain_text("falsifier: the formula $\\nosuch$")
        assert corner.bounding_box()["height"] < 60
        digest.add(record(falsifier="Mended."))
        expect(page.locator("#falsifier")).to_contain_text("Mended.", timeout=20_000)
        page.wait_for_load_state()
        expect(corner).to_have_count(0)
    expect(page.locator("#reviewdigest-stopped")).to_contain_text("The preview has stopped", timeout=20_000)


def test_it_follows_a_replaced_image_and_a_reworded_message(digest, open_page):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="10"/>'
    digest.add(record()).write("content/pages/a.md", "# A\n![x](x.svg)").write("content/pages/x.svg", picture % 10)
    with previewing(digest) as (address, _):
        page = open_page(f"{address}pages/a.html", expect_faults=True)
        expect(page.locator("main img")).to_have_js_property("naturalWidth", 10)
        digest.write("content/pages/x.svg", picture % 20)
        expect(page.locator("main img")).to_have_js_property("naturalWidth", 20, timeout=20_000)
        digest.write("locales/en.po", 'msgid "Saved"\nmsgstr "Kept"\n')
        expect(page.locator(".masthead")).to_contain_text("Kept", timeout=20_000)


def test_a_reload_does_not_cancel_a_click(digest, open_page):
    with previewing(digest.add(record())) as (address, printed):
        page, held = open_page(address, expect_faults=True), []
        page.route("**/about.html", lambda route: held.append(route))
        with page.expect_request("**/about.html"):
            page.locator('a[href$="about.html"]:visible').first.click(no_wait_after=True)
        digest.add(record(1, "Edited"))
        while "".join(printed).count("Built") < 2:
            page.wait_for_event("response")
        for _ in range(3):
            page.wait_for_event("response")
        held[0].continue_()
        expect(page).to_have_url(f"{address}about.html")
