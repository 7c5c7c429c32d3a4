import pytest

from reviewdigest.project.issues import parse_week, read_issues
from reviewdigest.project.pages import read_pages


@pytest.mark.parametrize(
    ("text", "title", "body"),
    [
        ("# One #\rText", "One", "Text"),
        ("## Our team\n\nText", "Our team", "Text"),
        ("![](a.png)\n\nLate\n====\nText", "Late", "![](a.png) Text"),
        ("Text\n\n## Part", "Part", "Text ## Part"),
        ("```\n# code <!-- kept -->\n```\n# Real", "Real", "``` # code <!-- kept --> ```"),
        ("<!--\n# Old\n\n-->\n# New <!-- x\ny -->\n`<!-- kept -->`", "New", "`<!-- kept -->`"),
        ("Text <!--\n# Old\n-->", "Our faq", "Text"),
        ("> # Quoted\n\n$$\na\n=\nb\n$$", "Our faq", "> # Quoted $$ a = b $$"),
        pytest.param("---\n" + "-a: b\n" * 60, "Our faq", "---" + " -a: b" * 60, id="unclosed front matter"),
        ("---\ntitle: Named\n---\n## Part", "Named", "## Part"),
    ],
)
def test_a_page_is_named_after_its_first_heading(text, title, body):
    (page,), problems = read_pages({"pages/our-faq.md": text.encode("utf-16")})
    assert (page.title.source, " ".join(page.body.source.split()), problems) == (title, body, [])


@pytest.mark.parametrize(
    ("text", "week"),
    [("2026-W33", "2026-W33"), ("2026w3", "2026-W03"), ("2026-W53", "2026-W53"), ("2025-W53", None), ("W33", None)],
)
def test_weeks(text, week):
    assert parse_week(text) == week


@pytest.mark.parametrize(
    ("text", "title", "introduction", "picks"),
    [
        ('+++\npicks = ["arXiv:2402.00002v1", "2402.00002"]\n+++\n# Week\nText', "Week", "Text", ("2402.00002",)),
        ('\r\n+++\r\ntitle = "Week"\r\n+++\r\n## Part', "Week", "## Part", ()),
        ("Text\n\n## Part", None, "Text\n\n## Part", ()),
        ("+++\n+++\n<!-- later -->", None, None, ()),
        ("", None, None, ()),
    ],
)
def test_an_issue(text, title, introduction, picks):
    issues, problems = read_issues({"issues/2026-w33.md": text.encode("utf-8-sig")})
    issue = issues["2026-W33"]
    assert (issue.title and issue.title.source, tuple(issue.picks), problems) == (title, picks, [])
    assert (issue.introduction and issue.introduction.source.strip()) == introduction


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("2026-33.md", "", "no ISO week"),
        ("2026-W33.md", "+++\n\npiks = []\n+++", ':3: piks: unknown key; did you mean "picks"?'),
        ("2026-W33.md", "+++\npicks = [2402.00001]\n+++", ":2: picks: expected a paper's id"),
        ("2026-W33.md", '+++\npicks = ["the first"]\n+++', "expected a paper's id"),
        ("2026-W33.md", "+++\npicks = []", "no closing +++"),
        ("2026-W33.md", "---\npicks: []\n---", "between +++ lines"),
        ("2026-W33.md", "# Week\n+++\npicks = []\n+++", ":3: picks stand outside"),
    ],
)
def test_a_mistake_in_an_issue(name, text, expected):
    (problem,) = read_issues({name: text.encode()})[1]
    assert problem.file == name and expected in str(problem)


def test_a_file_among_the_issues_that_names_no_date_is_skipped():
    issues, (problem,) = read_issues({"issues/notes.md": b"To do"})
    assert (issues, problem.severity) == ({}, "notice")
