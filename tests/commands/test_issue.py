import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from support import BASE_URL, paper_id, plain, record, words

ISSUE = f'+++\npicks = ["{paper_id(1)}"]\n+++\n# Quokka week\n\nOn $\\beta$: see [how](/about.html).\n'
AWKWARD = r"[a](b) <i> x* ] of $\alpha^2$"


@pytest.fixture
def weekly(digest):
    panel = [plain(1, "a", headline=AWKWARD), plain(1, "b", headline=AWKWARD, verdict="accept")]
    others = [record(2), record(3, "wombat"), record(4, "wombat", draft=True), record(9, "A later week")]
    digest.add_lines([*panel, *others]).write("content/issues/2026-W06.md", ISSUE)
    return digest.write("content/editorial.toml", f'[papers."{paper_id(3)}"]\nhidden = true')


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_an_issue_stands_alone_with_every_verdict(weekly, form):
    printed = weekly.run("issue", "2026-w6", "--format", form, "--base-url", BASE_URL).stdout
    page = LexborHTMLParser(MarkdownIt().render(printed) if form == "markdown" else printed)
    links = {link.attributes["href"]: words(link) for link in page.css("a")}
    paths = ["about.html", f"papers/{paper_id(1)}.html", f"papers/{paper_id(2)}.html", "issues/2026-W06.html"]
    assert list(links) == [f"{BASE_URL}/{path}" for path in paths]
    assert links[f"{BASE_URL}/{paths[1]}"] == "Reject, Accept: [a](b) <i> x* ] of α²"
    assert words(page.css_first("h1")) == "Quokka week" and "On β" in words(page.body)
    assert "wombat" not in printed and not page.css("script, link, .katex") and not weekly.site.exists()


def test_the_newest_is_the_default_and_refusals_say_why(weekly):
    assert "A later week" in weekly.run("issue", "--base-url", BASE_URL).stdout
    assert "--base-url" in weekly.refused("issue")
    assert "2026-W07, 2026-W06" in weekly.refused("issue", "2026-W30", "--base-url", BASE_URL)
    assert weekly.run("issue", "2026-W60").exit_code == 2
    assert "switched off" in weekly.write("reviewdigest.toml", "issues = false").refused("issue")
