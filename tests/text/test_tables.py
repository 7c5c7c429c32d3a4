"""Tables as authors type them, and the tags in a publisher's titles."""

import random
import re

import pytest

from reviewdigest.text.form import Form
from reviewdigest.text.output.to_tex import to_tex
from reviewdigest.text.prose import Prose
from reviewdigest.text.publishers import with_tex_for_tags


def html(source, form=Form.BLOCKS):
    return Prose(source, form).html().replace("\n", "")


def rows(source, form=Form.BLOCKS):
    return [re.findall("<t[hd][^>]*>(.*?)</t[hd]>", row) for row in re.findall("<tr>(.*?)</tr>", html(source, form))]


@pytest.mark.parametrize("form", [Form.BLOCKS, Form.DOCUMENT])
@pytest.mark.parametrize(
    "source",
    [
        "1. Results:\n| a | b |\n|---|---|\n| 1 | 2 |\n2. More",
        "- Results:\nWe ran it.\na|b\n-|:-:\n1|2",
        "   4. Results:\n   | a | b |\n   |---|---|\n   | 1 | 2 |\n   So it holds.",
        "* | a | b |\n|---|---|\n| 1 | 2 |",
        "> | a | b |\n|---|---|\n| 1 | 2 |",
        "> Results:\n> | a | b |\n> |---|---|\n> | 1 | 2 |\n> So it holds.",
        "   | a | b |\n   |---|---|\n| 1 | 2 |",
        "| a | b |\n|---|---|---|\n| 1 | 2 |\nSo it holds.",
        "| a | b |\n|—|—|\n| 1 | 2 |",
    ],
)
def test_a_table_is_read_wherever_it_stands(source, form):
    assert rows(source, form) == [["a", "b"], ["1", "2"]] and "|" not in html(source, form)


def test_a_table_stays_in_its_item():
    assert re.fullmatch("<ol><li>.*</table></li><li>.*</ol>", html("1. See:\n| a |\n|-|\n| 1 |\n2. More"))


@pytest.mark.parametrize("form", [Form.BLOCKS, Form.DOCUMENT])
@pytest.mark.parametrize(
    ("row", "shown"), [("|---|:---:|", ["", ""]), ("| - | - |", ["-", "-"]), ("| + | - |", ["+", "-"])]
)
def test_a_rule_between_rows_makes_no_result_a_header(row, shown, form):
    source = f"| a | b |\n|---|---|\n| 1 | 2 |\n{row}\n| 3 | 4 |"
    assert rows(source, form) == [["a", "b"], ["1", "2"], shown, ["3", "4"]]
    assert html(source, form).count("<thead>") == 1


@pytest.mark.parametrize("signs", [["++", "=", "--"], ["+++", "---", "+"], ["--", "--", "--"], ["---", "-", "---"]])
def test_a_row_of_signs_is_no_rule(signs):
    assert rows(f"| a | b | c |\n|-|-|-|\n| 1 | 2 | 3 |\n| {' | '.join(signs)} |")[2] == signs


@pytest.mark.parametrize(
    "first", ["| x |\n|---|", "| x | y | z |\n|-|-|-|\n| 1 | 2 | 3 |", "| a | c |\n|-|-|\n| 1 | 2 |"]
)
def test_a_header_of_another_width_or_with_the_same_start_begins_another_table(first):
    shown = html(f"{first}\n| a | b |\n|-|-|\n| 3 | 4 |")
    assert re.findall("<thead><tr>(.*?)</tr>", shown)[1:] == ["<th>a</th><th>b</th>"]


def test_no_cell_is_lost():
    assert rows("| a |\n|-|\n| 1 | 2 \\| 3 |\n> 90 | x") == [["a", ""], ["1", "2 | 3"], ["&gt; 90", "x"]]
    chance = random.Random(31)
    lines = ["| c | c |", "c | c | c", "|-|-|", "---", "-|-", "> | c |", "- c | c", "  | c | c | c | c |", "c", ""]
    for _ in range(500):
        source = "\n".join(chance.choices(lines, k=6))
        assert re.sub("<[^>]*>", "", html(source)).count("c") == source.count("c"), source


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_rows_without_a_rule_keep_their_lines(gap):
    shown = html(f"See:\n| ours | 93.92% |{gap}| theirs | 90% |")
    assert shown == '<p>See:</p><p class="rows" tabindex="0">| ours | 93.92% |<br>| theirs | 90% |</p>'


def test_bars_in_sentences_make_no_rows():
    sentence = "We should not confuse the term P(x | y) with the other term, which is P(y | x)."
    assert "rows" not in html(f"{sentence}\n{sentence}")


def test_a_publishers_tags_are_markup_in_every_form():
    title = with_tex_for_tags("CO<sub>2</sub> in <I>E. coli<sup>3</sup></I> and <b>x</b> for i<j <i>")
    assert "CO<sub>2</sub> in <em>E. coli<sup>3</sup></em> and &lt;b&gt;x" in html(title, Form.ARXIV_LINE)
    assert Prose(title, Form.ARXIV_LINE).plain() == "CO₂ in E. coli³ and <b>x</b> for i<j <i>"
    assert to_tex(title, Form.ARXIV_LABEL).startswith(r"CO\textsubscript{2} in \emph{E. coli")


def test_an_abstract_in_jats():
    source = '<jats:title>Aim</jats:title>\n  <jats:p id="a">A <jats:sc>b</jats:sc>\n'
    source += "  <jats:italic>c</jats:italic>.</jats:p>"
    assert html(with_tex_for_tags(source)) == "<p><strong>Aim</strong></p><p>A b <em>c</em>.</p>"
