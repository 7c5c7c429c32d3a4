import json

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


def sent(digest, form="html"):
    result = digest.run("issue", "2026-W06", "--format", form, "--base-url", BASE_URL)
    assert result.exit_code == 0, result.output
    return result


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_a_claim_and_its_verdict_are_said_once_and_a_correction_is_said(digest, form):
    notes = f'[[papers."{paper_id(1)}".notes]]\ndate = 2026-03-04\ncorrection = true\ntext = "We misread it."'
    result = sent(digest.add_lines([plain(headline="Okapis count")]).write("content/editorial.toml", notes), form)
    entry = result.stdout.partition("Reject 1")[2]
    assert (entry.count("Okapis count"), entry.count("Reject"), result.stderr) == (1, 1, "")
    assert "Correction · 4 March 2026:" in entry and "We misread it." in entry


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_a_decision_is_the_venues_and_scores_have_their_scale(digest, form):
    paper = {"id": paper_id(1), "title": "Okapi nets", "venue": "Okapi 2026", "decision": "Accept (poster)"}
    scored = {"paper": paper, "verdict": None, "headline": None, "finding": None, "summary": "Read."}
    digest.add_lines(plain(1, f"r{value}", scores=[{"name": "Overall", "value": value}], **scored) for value in (1, 6))
    printed = sent(digest.write("reviewdigest.toml", '[[scales]]\nscore = "Overall"\nfrom = 1\nto = 6'), form).stdout
    text = words(LexborHTMLParser(MarkdownIt().render(printed) if form == "markdown" else printed).body)
    assert "The venue’s decision: Accept (poster)" in text and "Overall 1/6" in text and "Overall 6/6" in text


def test_a_long_issue_keeps_its_picks_and_whole_findings_and_counts_the_rest(digest):
    finding = "Die Größe täuscht. " * 100 + "End."
    digest.add_lines([plain(99, finding="Huge. " * 20_000), *(plain(n, finding=finding) for n in range(1, 61))])
    result = sent(digest.write("content/issues/2026-W06.md", f'+++\npicks = ["{paper_id(1)}", "{paper_id(99)}"]\n+++'))
    headings = LexborHTMLParser(result.stdout).css("h3")
    assert 93_000 < len(result.stdout_bytes) < 100_000 and result.stdout.count(finding) == len(headings)
    assert paper_id(1) in headings[0].html and result.stdout.count('class="pick"') == 1
    assert f"This issue has {61 - len(headings)} more papers." in result.stdout
    assert f"the pick {paper_id(99)} does not fit" in result.stderr
    assert "Discord takes 2,000 and one in Slack takes 12,000" in sent(digest, "markdown").stderr


def test_it_warns_of_this_issue_and_its_papers_and_of_nothing_else(digest):
    digest.add_lines([record(1, falsifier=r"$\okapi$"), record(9, falsifier=r"$\tapir$"), record(3, draft=True)])
    links = f"![x](nope.png) [a](/papers/{paper_id(9)}.html#falsifier) [b](/stats.html#gecko)"
    digest.write("content/issues/2026-W06.md", f'+++\npicks = ["{paper_id(3)}", "2402.09999"]\n+++\n{links}')
    digest.write("content/issues/2026-W07.md", "![x](tapir.png)").write("content/pages/a.md", "# A\n[x](tapir.md)")
    result = sent(digest.write("content/editorial.toml", '[papers."2402.10000"]\nnote = "A note."'))
    expected = "okapi", "nope.png", "gecko", f"{paper_id(3)} is still a draft", "2402.09999", "2402.10000"
    assert [word for word in expected if word not in result.stderr] == []
    assert "6 warnings" in result.stderr and "tapir" not in result.stderr and "warning" not in result.stdout


def test_the_mail_has_the_sites_language_and_keeps_an_image_within_the_screen(digest):
    digest.add(record()).write("content/issues/2026-W06.md", "![x](x.png)").write("content/issues/x.png", "")
    digest.write("reviewdigest.toml", 'language = "ar"').write("locales/ar.po", 'msgid "Verdict"\nmsgstr "حكم"\n')
    page = LexborHTMLParser(sent(digest).stdout)
    assert page.css_first("html").attributes == {"lang": "ar", "dir": "rtl"} and page.css("meta[name=viewport]")
    assert "max-width:100%" in page.css_first("img").attributes["style"]
    assert "\ufdd0" not in sent(digest, "markdown").stdout


def test_a_paper_without_a_title_is_named_once(digest):
    printed = sent(digest.add_lines([plain(headline=None, paper={"id": "openreview:Okapi12345"})])).stdout
    assert words(LexborHTMLParser(printed).body).count("Okapi12345") == 1


def test_it_warns_of_a_whole_file_that_holds_one_of_its_papers(digest):
    digest.write("content/other-week.json", json.dumps(plain(9, created_at="2026-01-01", paper={"title": r"$\tapir$"})))
    paper = {"id": paper_id(2), "title": r"On $\okapi$"}
    result = sent(digest.add_lines([plain(2, paper=paper)]))
    assert "okapi" in result.stderr and "other-week" not in result.stderr
