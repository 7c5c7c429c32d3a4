import re

import jinja2
import pytest
from babel.messages.pofile import read_po

from reviewdigest.model.review import Reply
from reviewdigest.project.locales import SHIPPED, TEMPLATE, load_catalogue
from reviewdigest.project.settings import load_settings
from reviewdigest.project.verdicts import VERDICTS, WITHDRAWN
from reviewdigest.theme.extraction import extract
from reviewdigest.theme.language import Language
from support import ROOT, SAMPLES, plain, words

LANGUAGES = ["de", "es", "fr", "ja", "zh"]
RENEW = "Run `python -m reviewdigest.theme.extraction`, and translate what is new."


def po(*pairs):
    return "".join(f'msgid "{english}"\nmsgstr "{translation}"\n\n' for english, translation in pairs)


def in_language(digest, language, own=None):
    digest.add_lines([plain()]).write("reviewdigest.toml", f'language = "{language}"')
    return digest if own is None else digest.write(f"locales/{language}.po", own)


def collected():
    with TEMPLATE.open("rb") as file:
        return {message.id: sorted(at for at, _ in message.locations) for message in read_po(file) if message.id}


def test_the_template_has_every_message_of_the_site():
    found = {message.id: sorted({at for at, _ in message.locations}) for message in extract(ROOT) if message.id}
    assert found == collected(), RENEW


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_shipped_catalogue_lacks_nothing(language):
    problems = []
    messages = load_catalogue(language, {}, problems).messages
    assert problems == [] and sorted(file.stem for file in SHIPPED.glob("*.po")) == LANGUAGES
    assert {name if isinstance(name, str) else name[0] for name in collected()} == messages.keys(), RENEW


@pytest.mark.parametrize("file", sorted((ROOT / "templates").rglob("*.*ml")), ids=lambda file: file.name)
def test_a_template_has_no_words_outside_the_catalogue(file):
    tree = jinja2.Environment(extensions=["jinja2.ext.i18n"]).parse(file.read_text("utf-8"))
    markup = "\0".join(node.data for node in tree.find_all(jinja2.nodes.TemplateData))
    spoken = re.findall(r'\b(?:aria-label|placeholder|title|alt)="([^"]*)"', markup)
    text = re.sub(r"(?s)<(style|script)\b.*?</\1>|<[^>]*>", " ", markup)
    assert set(re.findall(r"[A-Za-z]{2,}", " ".join([text, *spoken]))) <= {"PDF", "arXiv", "CSV", "JSON", "Lines"}


def test_no_message_escapes_the_catalogue_by_way_of_the_code(digest):
    """In Japanese, with reviews that have no Latin letter, a word in Latin letters can only be the site's own."""

    def japanese(value, key=""):
        if isinstance(value, dict | list):
            items = value.items() if isinstance(value, dict) else enumerate(value)
            changed = {name: japanese(item, name if isinstance(name, str) else key) for name, item in items}
            return changed if isinstance(value, dict) else list(changed.values())
        is_text = isinstance(value, str) and (" " in value or key in ("keywords", "section", "marker"))
        return "文章です。" if is_text else value

    texts = {"headline": "主張", "finding": "結論", "replies": [{"text": "返答"}], "scores": {"総合": 3}}
    reviews = [
        plain(1, "甲", **texts),
        plain(1, "乙", **texts, verdict="accept"),
        plain(1, "甲", **texts, review_version=2),
    ]
    digest.add_lines([*reviews, *map(japanese, SAMPLES.values())])
    digest.write("reviewdigest.toml", 'title = "査読"\nlanguage = "ja"\ncontact = "a@lab.example"').build()
    english = set(re.findall(r"[a-z]{3,}", " ".join(map(str, collected())).lower())) - {"arxiv", "bibtex", "markdown"}
    english -= {"csv", "json", "lines", "javascript", "lean", "msc", "pacs", "pdf", "drafts", "content"}
    for name in (name for name in digest.files() if name.endswith(".html")):
        page = digest.page(name)
        page.strip_tags(["script", "style", "pre", "code"])
        labels = [node.attributes["aria-label"] for node in page.css("[aria-label]")]
        shown = re.findall(
            r"(?<![\w./-])[a-z]{3,}(?![\w/-]|\.\w)",
            " ".join([page.root.text(separator=" "), *labels]).lower(),
            re.ASCII,
        )
        assert (name, english.intersection(shown)) == (name, set())


def test_a_language_moves_no_address_and_changes_no_export(digest):
    def fixed():
        files = digest.build("--strict").files()
        anchors = {node.id for node in digest.page("papers/2504.14762.html").css("[id]")}
        ids = re.findall(b"<id>.*?</id>", files["feed.xml"])
        return (
            {name: data if name.startswith("data/") else b"" for name, data in files.items() if "search/" not in name},
            anchors,
            ids,
        )

    digest.add(*SAMPLES.values()).add_lines([plain(1, "", scores={"Overall": 3}), plain(1, "b", verdict=None)])
    before = fixed()
    digest.write("reviewdigest.toml", 'language = "de"')
    assert fixed() == before and "16. August 2026" in words(digest.page("papers/2504.14762.html").body)


def test_a_translation_is_text_and_a_missing_one_is_marked_as_english(digest):
    own = po(("The paper claims", "O <b>artigo</b> diz 100 %"), ("Site", 'Sítio \\" onclick'))
    page = in_language(digest, "pt-BR").write("locales/pt.po", own.encode("utf-16")).build("--strict").paper()
    assert words(page.css_first(".claims")) == "O <b>artigo</b> diz 100 %" and page.root.attributes["lang"] == "pt-BR"
    assert (
        page.css_first("#menu").attributes["aria-label"] == 'Sítio " onclick' and "2 de fevereiro de 2026" in page.html
    )
    assert (
        page.css_first("#finding h2 > span").attributes["lang"] == "en"
        and "<span" not in page.css_first("title").text()
    )
    assert digest.holding("\ufdd0") == digest.holding("\ufdd1") == []


def test_untranslated_sentences_keep_their_order_on_a_page_that_runs_from_the_right(digest):
    in_language(digest, "ar").add_lines([plain(9), plain(9, "model-b", verdict="accept")], "content/split.jsonl")
    page = digest.build().page("verdicts/index.html")
    (span,) = page.css('.standfirst > [dir="ltr"]')
    assert "what it claims. A paper is listed" in words(span)


@pytest.mark.parametrize(
    ("language", "days"),
    [
        ("en", "17–23 August 2026"),
        ("de", "17.–23. August 2026"),
        ("es", "17–23 de agosto de 2026"),
        ("ja", "2026年8月17日～23日"),
        ("zh", "2026年8月17日–23日"),
    ],
)
def test_a_week_writes_its_month_as_a_long_date_does(language, days):
    assert Language(load_catalogue(language, {}, [])).week("2026-W34") == days


def test_plurals_follow_the_language(digest):
    forms = "".join(f'msgstr[{place}] "%(num)s {word}"\n' for place, word in enumerate(["статья", "статьи", "статей"]))
    own = f'msgid "%(num)s paper, newest first"\nmsgid_plural "%(num)s papers, newest first"\n{forms}'
    in_language(digest, "ru", own).add_lines([plain(number) for number in range(1, 4)]).build()
    assert words(digest.page("verdicts/reject.html").css_first(".tally")) == "3 статьи"


@pytest.mark.parametrize(
    ("language", "direction", "is_warned"), [("zh_cn", None, False), ("zh-TW", None, True), ("ar", "rtl", True)]
)
def test_a_tag_takes_the_nearest_catalogue_or_a_warning(digest, language, direction, is_warned):
    page = in_language(digest, language).build().paper()
    assert page.root.attributes.get("dir") == direction and ("no catalogue" in digest.output) == is_warned
    assert ("The paper claims" in page.html) == is_warned


@pytest.mark.parametrize(
    ("own", "said"),
    [
        (po(("Save", "Keep"), ("Verdict: %(verdict)s", "Is: %(verdit)s")), "en.po:4: the translation has an unknown"),
        (po(("Verdict: %(verdict)s", "Is: %(verdict)")), "en.po:1: the translation has a broken placeholder"),
        (po(("Verdict: %(verdict)s", "Is")), "en.po:1: the translation lacks the placeholder %(verdict)s"),
        (po(("See the %(link)slatest reviews%(end)s.", "%(end)s a %(link)s")), "en.po:1: a link's words stand between"),
        (po(("The paper claim", "It says")), 'en.po:1: the site has no message "The paper claim"; did you mean'),
        ('msgid "Save"\nKeep\n', "en.po:2: this line is not part of a .po file"),
    ],
)
def test_a_mistake_in_a_catalogue_is_named_with_its_line(digest, own, said):
    assert said in in_language(digest, "en", own).refused("build", "--strict")


@pytest.mark.parametrize("file", sorted(SHIPPED.glob("*.po")), ids=lambda file: file.name)
def test_a_shipped_catalogue_states_its_encoding_and_its_plurals(file):
    header = file.read_text("utf-8").partition("\n\n")[0]
    assert "charset=UTF-8" in header and "Plural-Forms: nplurals=" in header


@pytest.mark.parametrize(("language", "two"), [("pt", "2 papers, newest first!"), ("ko", "2 paper, newest first!")])
def test_a_filled_copy_of_the_template_is_a_new_language(language, two):
    filled = re.sub(r'msgid "(.+)"\nmsgstr ""', r'msgid "\1"\nmsgstr "\1!"', TEMPLATE.read_text("utf-8"))
    plural = r'(msgid "(.+)"\nmsgid_plural "(.+)"\n)msgstr\[0\] ""\nmsgstr\[1\] ""'
    filled = re.sub(plural, r'\1msgstr[0] "\2!"\nmsgstr[1] "\3!"', filled)
    problems = []
    catalogue = load_catalogue(language, {f"locales/{language}.po": filled.encode()}, problems)
    assert problems == [] and len(catalogue.messages) == len(collected())
    assert Language(catalogue).ngettext("%(num)s paper, newest first", "%(num)s papers, newest first", 2) == two


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_shipped_word_for_a_verdict_or_for_the_authors_counts_as_that(language):
    gettext = Language(load_catalogue(language, {}, [])).gettext
    for verdict in (*VERDICTS, WITHDRAWN):
        assert load_settings(None, []).verdict(gettext(verdict.label)) == verdict
    assert Reply(gettext("The authors"), None).is_by_authors


def test_the_editors_own_verdict_outranks_a_shipped_word():
    assert load_settings(b'[verdicts.rejet]\nlabel = "Rejet"', []).verdict("Rejet").slug == "rejet"


def test_an_unknown_language_is_an_error(digest):
    assert 'language: expected a language, found the text "German"' in in_language(digest, "German").refused()


def test_numbered_reviewers_the_authors_and_scores_follow_the_language(digest):
    review = plain(name="Reviewer 1", scores=[{"name": "Overall", "value": 6.5, "of": 10}])
    digest.add_lines([review | {"replies": [{"from": "Authors", "text": "Nein."}]}, plain(scores=review["scores"])])
    digest.write("reviewdigest.toml", 'language = "de"').build("--no-search")
    pages = " ".join(words(digest.page(name).body) for name in digest.files() if name.startswith("papers/"))
    assert all(text in pages for text in ("Gutachter 1", "Die Autoren", "6,5/10")) and "6.5" not in pages
    assert b"Reviewer 1,model,Overall,6.5" in digest.files()["data/scores.csv"]
