import pytest

from reviewdigest.site.links import with_links_from
from support import BASE_URL, paper_id, record, words

PAGE, ISSUE, NOTES = "content/pages/faq.md", "content/issues/2026-W06.md", "content/editorial.toml"
ENTRY = f'[papers."{paper_id(1)}"]\n'


def messages(digest):
    return [f"{problem['file']}: {problem['message']}" for problem in digest.problems()]


@pytest.mark.parametrize(
    ("file", "link", "expected"),
    [
        (PAGE, "Our%20Team.md#part", "~pages/our-team.html#part"),
        (PAGE, "./about.md", "~about.html"),
        (PAGE, "../issues/2026-W06.md", "~issues/2026-W06.html"),
        (PAGE, "other.html", "~pages/other.html"),
        (PAGE, "../search.html?q=a&amp;topic=b", "~search.html?q=a&amp;topic=b"),
        (PAGE, "/verdicts/", "~verdicts/index.html"),
        (PAGE, "/", "~index.html"),
        (PAGE, "plots/a%20b.png", "~pages/plots/a%20b.png"),
        (PAGE, "../../static/a.png", "~static/a.png"),
        (PAGE, "/static/notes.md", "~static/notes.md"),
        ("content/pages/about.md", "a.png", "~pages/a.png"),
        ("content/pages/about.md", "stats.html", "~stats.html"),
        (ISSUE, "2026-W05.md", "~issues/2026-W05.html"),
        (ISSUE, "a.png", "~issues/a.png"),
        (NOTES, "papers/2402.00002.html", "~papers/2402.00002.html"),
        (NOTES, "2402.00002.html", "~papers/2402.00002.html"),
        (NOTES, "about.html", "~about.html"),
        *((NOTES, link, link) for link in ("#major-1", "https://lab.example/a.md", "//lab.example", "mailto:a@b.c")),
    ],
)
def test_where_a_link_leads(file, link, expected):
    assert with_links_from("~", f'<a href="{link}">', file) == f'<a href="{expected}">'


def test_sound_links_pass_a_check_a_build_and_a_rebuild(digest):
    digest.add(record(1, referee_report={"major_comments": ["One."]})).write("content/pages/a b.png", b"image")
    links = f"#our-team #größe about.md /feed.xml /verdicts {BASE_URL}/stats.html /papers/{paper_id(1)}.html#major-1"
    text = "## Our team\n\n![A](<a b.png>) " + " ".join(f"[x]({link})" for link in links.split()) + "\n\n## Größe"
    digest.write(PAGE, text).write(NOTES, ENTRY + 'note = "[x](#major-1), [y](faq.md#our-team)"')
    assert messages(digest) == []
    digest.build("--strict", "--no-search").add(record(2)).build("--strict", "--no-search")
    assert words(digest.page("pages/faq.html").css_first("h1#our-team")) == "Our team"
    assert digest.page("pages/faq.html").css_first("main img").attributes["src"] == "../pages/a%20b.png"
    assert digest.files()["pages/a b.png"] == b"image"


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        (PAGE, "[x](fqa.md)", 'the site has no pages/fqa.html; did you mean "/pages/faq.html"?'),
        (PAGE, "[x][y]\n\n[y]: /nothing.html", "/nothing.html leads nowhere"),
        (PAGE, "# A\n[x](#scorng)\n## Scoring", 'has no such part; did you mean "scoring"?'),
        (PAGE, f"[x](/papers/{paper_id(1)}.html#major-9)", "has no such part"),
        (PAGE, f"[x](/papers/{paper_id(2)}.html)", "leads nowhere"),
        (PAGE, "![x](../../private.png)", "the site has no private.png"),
        (PAGE, "![x](https://lab.example/a.png)", "the security policy blocks it"),
        (PAGE, "# A\n<!-- private", "never closed"),
        (ISSUE, "![x](gone.png)", "the site has no issues/gone.png"),
        (NOTES, ENTRY + 'note = "[x](#nowhere)"', "has no such part"),
        (NOTES, ENTRY + 'withdrawn = "See [why](why.md)."', "the site has no pages/why.html"),
        ("templates/papr.html", "", 'did you mean "paper.html"?'),
        ("templates/base.html", '{% extends "default/base.html" %}{% block foter %}{% endblock %}', '"footer"?'),
        ("reviewdigest.toml", 'logo = "logo.png"', "there is no file static/logo.png"),
        ("reviewdigest.toml", 'image = "static/previw.png"', 'did you mean "static/preview.png"?'),
    ],
)
def test_what_leads_nowhere_is_named_and_stops_a_strict_build(digest, file, text, expected):
    digest.add(record(1), record(2, draft=True)).write("private.png", b"private").write(file, text)
    (message,) = messages(digest)
    assert message.startswith(f"{file}: ") and expected in message
    assert expected in digest.refused("build", "--strict", "--no-search")


def test_an_image_is_published_only_while_a_published_text_shows_it(digest):
    def images():
        return [name for name in digest.build("--no-search").files() if name.endswith(".gif")]

    for name in ("pages/shown", "pages/unused", "pages/remark", "pages/noted", "issues/week", "issues/later"):
        digest.write(f"content/{name}.gif", name)
    digest.add(record(1), record(20)).write(PAGE, "![x](shown.gif) <!-- ![x](remark.gif) -->")
    digest.write(ISSUE, "![x](week.gif)").write("content/issues/2026-W40.md", "![x](later.gif)")
    digest.write(NOTES, ENTRY + 'note = "![x](pages/noted.gif)"')
    assert sorted(images()) == ["issues/week.gif", "pages/noted.gif", "pages/shown.gif"]
    assert digest.page("index.html").css_first("main img").attributes["src"] == "issues/week.gif"
    assert f"{BASE_URL}/issues/week.gif".encode() in digest.files()["issues/feed.xml"]
    digest.write(NOTES, ENTRY + 'note = "![x](pages/noted.gif)"\nhidden = true').write("content/pages/shown.gif", "new")
    assert images() == ["pages/shown.gif"] and digest.files()["pages/shown.gif"] == b"new"


def test_check_notes_a_site_without_a_contact(digest):
    assert "has no contact" in digest.add(record()).run("check").output
    assert "contact" not in digest.write("reviewdigest.toml", 'contact = "ed@lab.example"').run("check").output
