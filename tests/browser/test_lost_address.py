"""The 404 page leads from a review's lost address to its paper."""

from support import paper_id, record


def test_a_lost_review_leads_to_its_paper_if_that_is_there(digest, host, open_page):
    address = host(digest)
    digest.add(record(1)).build("--base-url", address)
    page = open_page(address, expect_faults=True)
    page.route("**/*-0badf00d.html", lambda route: route.fulfill(status=404, path=digest.site / "404.html"))

    page.goto(f"{address}papers/{paper_id(2)}-v1-0badf00d.html", wait_until="networkidle")
    assert page.locator("#lost-paper").is_hidden()

    page.goto(f"{address}papers/{paper_id(1)}-v1-0badf00d.html")
    page.get_by_role("link", name="See the reviews of this paper").click()
    page.wait_for_url(f"{address}papers/{paper_id(1)}.html")
