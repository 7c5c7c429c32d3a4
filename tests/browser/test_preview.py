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
