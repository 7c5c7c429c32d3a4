import json

import jinja2
import pytest

from support import SAMPLES, paper_id, plain, record, words


def test_a_template_can_replace_one_block(digest):
    digest.add(record()).build()
    digest.write("templates/base.html", '{% extends "default/base.html" %}{% block footer %}Ours{% endblock %}')
    digest.write(
        "templates/paper.html",
        '{% extends "default/paper.html" %}'
        '{% block after_finding %}<a id="x" href="{{ root }}">{{ review.arxiv_id }}</a>{% endblock %}',
    ).build()
    page = digest.paper()
    assert (words(page.css_first(".colophon")), words(page.css_first("#x"))) == ("Ours", paper_id(1))
    assert page.css_first("#x").attributes["href"] == "../"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("\n{% if %}", "templates/base.html:2: template error"),
        (
            '{% extends "default/base.html" %}\n{% block footer %}\n{{ nope }}{% endblock %}',
            "base.html:3: template error: 'nope'",
        ),
        ('\n\n{% extends "nope.html" %}', 'templates/base.html:3: template error: there is no template "nope.html"'),
        ('{% extends "base.html" %}', "itself"),
    ],
)
def test_a_template_error_names_its_file_and_line(digest, source, expected):
    assert expected in digest.add(record()).write("templates/base.html", source).refused()


def test_static_files_override_and_add(digest):
    digest.add(record()).write("static/site.css", "a{}").write("static/custom.css", "b{}").write(
        "static/_draft.css", ""
    )
    files = digest.build().files()
    assert (files["static/site.css"], files["static/custom.css"]) == (b"a{}", b"b{}")
    assert digest.paper().css('link[href="../static/custom.css"]')
    assert "static/_draft.css" not in files and "static/package.json" not in files


def test_the_editors_pages_join_the_navigation(digest):
    digest.write(
        "content/pages/Our method.md", "# How *we* work\n\n> See [this](../about.html), $x_1$ and <b>.\n\n# More"
    )
    digest.write("content/pages/about.md", "Just us.").add(record()).build()
    page = digest.page("pages/our-method.html")
    assert [words(node) for node in page.css("main h1, main h2")] == ["How we work", "More"]
    assert page.css('blockquote a[href="../about.html"]') and page.css("blockquote .katex") and not page.css("main b")
    assert words(digest.paper().css_first('.masthead a[href="../pages/our-method.html"]')) == "How we work"
    about = words(digest.page("about.html").css_first("main"))
    assert about.startswith("About Just us. Thank you to arXiv")


def test_titles_and_authors_show_everywhere_and_long_lists_fold(digest):
    authors = ", ".join([r"A. Erd\H{o}s", *(f"Author {n}" for n in range(20))])
    row = {"id": paper_id(1), "title": "On $\\beta\n$-quokkas", "authors": authors, "abstract": "We count."}
    digest.add(record()).write("content/papers.jsonl", json.dumps(row)).build()
    page = digest.paper()
    assert page.css(".source cite .katex") and words(page.css_first("#abstract .prose")) == "We count."
    assert words(page.css_first(".authors summary")) == "and 16 more"
    assert {"index.html", "feed.xml", "data/reviews.csv"} < set(digest.holding("A. Erdős"))
    assert any(name.startswith("search/") for name in digest.holding("-quokkas</cite>"))


def test_the_editors_links_start_from_the_sites_root(digest):
    digest.write("content/pages/about.md", "[a](./Our%20method.md#x) ![b](/static/b.png) [c](https://a.example/c.md)")
    links = digest.add(record()).build().page("about.html").css(".document a, .document img")
    addresses = [link.attributes.get("href") or link.attributes["src"] for link in links]
    assert addresses == ["pages/our-method.html#x", "static/b.png", "https://a.example/c.md"]


def test_a_users_template_keeps_jinjas_lenient_lookups(digest):
    block = '{% set row = {"a": "1"} %}{{ row.a }} {{ review.nope | default(2) }} {{ super() | length > 0 }}'
    digest.write(
        "templates/paper.html", '{% extends "default/paper.html" %}{% block footer %}' + block + "{% endblock %}"
    )
    assert words(digest.add(record()).build().paper().css_first(".colophon")) == "1 2 True"


def test_numbered_styles_and_scripts_are_joined_in_order(digest):
    digest.add(record()).write("static/styles/99-last.css", "z{}").write("static/styles/00-first.css", "a{}")
    files = digest.write("static/styles/plain.css", "p{}").write("static/scripts/99-last.js", "z()").build().files()
    styles = files["static/site.css"]
    assert styles.startswith(b"a{}") and b"--paper" in styles and styles.endswith(b"z{}")
    assert files["static/site.js"].endswith(b"z()")
    assert [name for name in files if name.startswith(("static/styles", "static/scripts"))] == [
        "static/styles/plain.css"
    ]


def test_the_built_in_templates_give_the_same_site_by_jinjas_usual_rules(digest, monkeypatch):
    digest.add(*SAMPLES.values()).imports([plain(1, "a <b>", weaknesses="1. One.\n2. Two."), plain(1, "b & c")])
    direct = digest.build("--jobs", "1").files()
    monkeypatch.setattr("reviewdigest.theme.templates.code_generator", jinja2.compiler.CodeGenerator)
    monkeypatch.setattr(jinja2, "FileSystemBytecodeCache", lambda pattern: None)
    assert digest.build("--jobs", "1", "--clean").files() == direct


def test_the_editors_templates_have_all_of_jinjas_rules(digest):
    footer = (
        '{{ {"a": "<"}.a }}{{ site.nope | default("no") }}{{ [1] }}{{ ngettext("%(num)s cat", "%(num)s cats", 2) }}'
    )
    digest.write(
        "templates/base.html", '{% extends "default/base.html" %}{% block footer %}' + footer + "{% endblock %}"
    )
    assert words(digest.add(record()).build().paper().css_first(".colophon")) == "<no[1]2 cats"
