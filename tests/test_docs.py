import re
import tomllib

import click
import pytest

from reviewdigest.cli import main
from reviewdigest.project.editorial import RULING_KEYS
from reviewdigest.project.sections import SECTIONS
from reviewdigest.project.settings import READERS, VERDICT_READERS
from reviewdigest.site.exports.tables import PAPER_COLUMNS, REVIEW_COLUMNS, SCORE_COLUMNS
from support import ROOT, SAMPLES, record, words

PAGES = {path.name: path.read_text("utf-8") for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}


def section(page, heading):
    return re.search(rf"(?ms)^#+ {re.escape(heading)}\n((?:```.*?```|.)*?)(?=^#+ |\Z)", PAGES[page])[1]


def first_column(text):
    return {name for cell in re.findall(r"(?m)^\| (.*?) \|", text) for name in re.findall(r"`([^` ]+)[^`]*`", cell)}


def example(page, heading):
    return re.search(r"(?s)```\w+\n(.*?)```", section(page, heading))[1]


@pytest.mark.parametrize("name", main.commands)
def test_each_command_is_documented_with_exactly_its_flags(name, digest):
    options = [parameter for parameter in main.commands[name].params if isinstance(parameter, click.Option)]
    assert first_column(section("commands.md", name)) == {flag for option in options for flag in option.opts}
    assert re.search(rf"Examples?:\s+reviewdigest {name}\b", digest.run(name, "--help").output)


def test_each_setting_is_documented():
    assert first_column(section("settings.md", "reviewdigest.toml")) == set(READERS)
    assert first_column(section("settings.md", "Sections")) == set(SECTIONS)
    assert first_column(section("settings.md", "editorial.toml")) == set(RULING_KEYS)
    assert tomllib.loads(example("settings.md", "Verdicts"))["verdicts"]["conditional"].keys() == VERDICT_READERS.keys()


def test_each_block_and_export_column_is_documented():
    sources = "".join((ROOT / "templates" / name).read_text("utf-8") for name in ("base.html", "paper.html"))
    assert set(re.findall(r"{% block (\w+)", sources)) <= first_column(section("theming.md", "Templates"))
    assert {*PAPER_COLUMNS, *REVIEW_COLUMNS, *SCORE_COLUMNS} <= set(
        re.findall(r"`(\w+)`", section("exports.md", "Columns"))
    )


def test_the_examples_work(digest):
    settings = "".join(example("settings.md", heading) for heading in ("Macros", "Verdicts", "Topics", "Sections"))
    digest.write("reviewdigest.toml", settings).write("templates/base.html", example("theming.md", "Templates"))
    digest.write("content/editorial.toml", example("settings.md", "editorial.toml"))
    digest.add(record(keywords=["PINNs"]))
    digest.write("content/least.json", example("records.md", "The five-role record"))
    digest.write("content/plain.json", example("records.md", "The plain record"))
    digest.write("content/issues/2026-W33.md", example("site.md", "Issues")).build("--strict", "--no-search")
    shown = words(digest.page("papers/2504.14762.html").body)
    assert "The authors answered in v3." in shown and "How we choose papers" in shown


def test_the_compact_recipe_keeps_five_parts(digest):
    digest.write("reviewdigest.toml", (ROOT / "docs/compact.toml").read_bytes()).add(SAMPLES["2504.14762"])
    page = digest.build("--no-search").page("papers/2504.14762.html")
    assert page.css("h1") and page.css("[data-verdict]")
    assert [part.id for part in page.css("main section")] == ["finding", "falsifier", "major-comments"]


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", PAGES[name])
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]+)#?([^)]*)\)", prose):
        file = ROOT / ("" if name == "README.md" else "docs") / target
        assert file.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(file.name, ""))
        assert not anchor or anchor in [re.sub(r"[^\w-]", "", text.lower().replace(" ", "-")) for text in headings]
