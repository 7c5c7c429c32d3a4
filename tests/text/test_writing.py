"""Texts in other writing systems, and characters that were typed as entities."""

import cProfile
import pstats

import pytest

from reviewdigest.model import Text
from reviewdigest.site.writer import Sheet, Writer
from reviewdigest.text.form import Form
from reviewdigest.text.output.to_tex import to_tex
from reviewdigest.text.prose import Prose

HEBREW = "ReLU אינה גזירה באפס"
LONG_LINE = "这篇论文提出了一种新的训练方法并且"


def html(source):
    return Prose(source, Form.BLOCKS).html().replace("\x0201", "⟦").replace("\x03", "⟧")


@pytest.mark.parametrize(
    ("site", "source", "attributes"),
    [
        (("en", "ltr"), HEBREW, ' dir="rtl"'),
        (("en", "ltr"), "BERT Large אינו טוב", ' dir="rtl"'),
        (("en", "ltr"), "نموذج deep neural network", ""),
        (("en", "ltr"), "نموذج جديد deep neural network", ' dir="rtl"'),
        (("en", "ltr"), "כאן $a + b + c + d + e + f + g$", ' dir="rtl"'),
        (("en", "ltr"), 'It says "مرحبا بكم في العالم"', ""),
        (("ar", "rtl"), HEBREW, ""),
        (("ar", "rtl"), "It fails.", ' dir="ltr"'),
        (("ar", "rtl"), "12.5", ""),
        (("en", "ltr"), "FIDは低い。", ' lang="ja"'),
        (("en", "ltr"), "FID很低。", ' lang="zh"'),
        (("en", "ltr"), "실험이 부족하다.", ' lang="ko"'),
        (("en", "ltr"), "The word 蒸留 is not translated.", ""),
        (("ja", "ltr"), "蒸留", ""),
        (("ja", "ltr"), LONG_LINE * 2, ' lang="zh"'),
        (("zh-CN", "ltr"), LONG_LINE * 2, ""),
        (("ja", "ltr"), "It fails.", ' lang=""'),
    ],
)
def test_a_text_says_how_it_differs_from_its_site(site, source, attributes):
    writer = Writer({}, *site)
    assert writer.prose(source).startswith(f'<div class="prose"{attributes}>')
    for line in (writer.line(source), writer.label(source)):
        assert line.startswith(f"<span{attributes}>") if attributes else "<span" not in line


def test_each_block_runs_its_own_way():
    english = "This is the longer part of the review, and it is in English."
    assert html(f"{english}\n\n{HEBREW}") == f'<p>{english}</p>\n<p dir="rtl">{HEBREW}</p>'
    source = f"{english} {english}\n\n- {HEBREW}\n- Adam\n\n> {HEBREW}\n\n|שם|ערך|\n|-|-|\n|a|1|"
    assert html(source).count('dir="rtl"') == 3
    assert html(source).count('<td dir="ltr">') == html(source).count('dir="ltr"') == 2
    assert all(f'<{tag} dir="rtl"' in html(source) for tag in ("ul", "blockquote", "table"))
    assert '<blockquote dir="ltr">' in html(f"{HEBREW} {HEBREW}\n\n> It is not smooth.")


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (f"{LONG_LINE}\n给出了证明。", f"{LONG_LINE}给出了证明。"),
        ("しかし、\n弱い。", "しかし、弱い。"),
        ("优点\n方法新颖。\n实验充分。", "优点<br>方法新颖。<br>实验充分。"),
        (f"{LONG_LINE}\n二、实验", f"{LONG_LINE}<br>二、实验"),
    ],
)
def test_a_line_break_in_chinese_or_japanese_is_no_space(source, shown):
    assert html(source) == f"<p>{shown}</p>"
    joined = source.replace("\n", "")
    assert Prose(source, Form.BLOCKS).plain() == Prose(source, Form.LINE).html() == joined


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("これは**『重要』**です", "これは<strong>『重要』</strong>です"),
        ("「a」**【注意】**FID**很低**BLEU", "「a」<strong>【注意】</strong>FID<strong>很低</strong>BLEU"),
        ("分数~~4分~~6分", "分数<s>4分</s>6分"),
        ("当$1 - alpha$很小时", "当⟦1 - alpha⟧很小时"),
        ("価格は$5と$10です", "価格は$5と$10です"),
        ("用`f'(x)`计算", "用<code>f'(x)</code>计算"),
        ("见https://a.example/b中的代码", '见<a href="https://a.example/b">https://a.example/b</a>中的代码'),
        ("https://a.example/蒸留", '<a href="https://a.example/蒸留">https://a.example/蒸留</a>'),
        ("**لماذا؟** و **جداً**، **नहीं**", "<strong>لماذا؟</strong> و <strong>جداً</strong>، <strong>नहीं</strong>"),
        ("و**هذا** مهم", "و<strong>هذا</strong> مهم"),
        ("a&nbsp;b it&#39;s &#x3b1; &dagger; Q&amp;A", "a\xa0b it's α † Q&amp;A"),
        ("&lt;b&gt; &#42;a&#42; &#36;x&#36; &amp;lt;", "&lt;b&gt; *a* $x$ &amp;lt;"),
        ("&emsp;**49.8**&nbsp;", "\u2003<strong>49.8</strong>\xa0"),
        ("`&nbsp;` &nosuch; &notes; &copy", "<code>&amp;nbsp;</code> &amp;nosuch; &amp;notes; &amp;copy"),
        ("&#0;&#1;&#2;&#xD800;&#9999999;", "&amp;#0;&amp;#1;&amp;#2;&amp;#xD800;&amp;#9999999;"),
    ],
)
def test_markup_beside_other_scripts_and_entities(source, shown):
    assert html(source) == f"<p>{shown}</p>"


@pytest.mark.parametrize(
    ("source", "tex"),
    [
        ("\"Attention\" is 'all'", "``Attention'' is `all'"),
        ('A "*b*" ("$x$")', "A ``\\emph{b}'' (``$x$'')"),
        ("It's the '90s", "It's the '90s"),
    ],
)
def test_a_quotation_mark_opens_in_tex(source, tex):
    assert to_tex(source, Form.LABEL) == tex


def test_a_text_is_parsed_once_for_all_the_pages_that_show_it():
    writer, text = Writer({}), Text("- One seed, and $a$.\n- No baseline that is parsed only once.")
    with cProfile.Profile() as profile:
        for show in (writer.prose, lambda text: writer.prose(text, 4), writer.plain_prose):
            writer.sheet = Sheet()
            show(text)
            assert [formula.tex for formula in writer.sheet.formulas()] == ["a"]
    assert pstats.Stats(profile).get_stats_profile().func_profiles["survey_bullets"].ncalls == "1"


@pytest.mark.parametrize(
    ("source", "html"),
    [
        (
            "これは**「重要」**です。\n次の*行*と_語_。",
            "これは<strong>「重要」</strong>です。次の<em>行</em>と<em>語</em>。",
        ),
        ("[**注意：**本文\nです](a.html)", '<a href="a.html"><strong>注意：</strong>本文です</a>'),
        ("One\nline with snake_case_names", "One\nline with snake_case_names"),
    ],
)
def test_the_editors_markdown_needs_no_spaces_in_japanese(source, html):
    assert Prose(source, Form.DOCUMENT).html() == f"<p>{html}</p>"
