import pytest

from support import plain, words

PRAISE = "It is very well written, and a pleasure to read from start to end. "


def column(digest, **fields):
    digest.add_lines([plain(1, "a", finding=None, **fields), plain(1, "b")]).build("--no-search")
    return words(digest.paper().css_first("[data-review]"))


def sections(**texts):
    return [{"heading": heading.replace("_", " "), "text": text} for heading, text in texts.items()]


@pytest.mark.parametrize(
    "fields",
    [
        {"summary": PRAISE, "strengths": ["Novel."], "questions": ["Where is the pangolin?"]},
        {"summary": PRAISE, "weaknesses": ["Please see the questions."], "questions": ["Where is the pangolin?"]},
        {"summary": "No pangolin.", "sections": sections(Strengths_and_weaknesses="See comments above.")},
        {"weaknesses": ["See Table 2: no pangolin."], "questions": ["Why?"]},
        {"sections": sections(Summary=PRAISE * 5, Main_review="No pangolin.", Reproducibility=PRAISE)},
        {"sections": sections(Paper_summary=PRAISE * 5, Strengths_and_weaknesses="Good, but no pangolin.")},
        {"sections": sections(Summary_of_contributions=PRAISE * 3, Strengths=PRAISE, To_do="Add a pangolin.")},
    ],
)
def test_the_objection_is_found_in_whichever_field_holds_it(digest, fields):
    assert "pangolin" in column(digest, **fields)


def test_no_text_is_shown_where_it_might_be_the_praise_alone(digest):
    assert "pleasure" not in column(digest, sections=sections(Was_gut_ist=PRAISE * 3, Was_fehlt="Das Pangolin."))


def test_of_a_long_text_the_paragraph_with_its_doubts_is_shown(digest):
    paragraphs = [
        PRAISE * 30,
        "A tapir is counted.",
        "However, the pangolin undoes the proof.",
        "So is a gecko.",
        PRAISE,
    ]
    shown = column(digest, summary="\n\n".join(paragraphs))
    assert "pangolin" in shown and "tapir" not in shown
