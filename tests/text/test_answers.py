"""Linking a point with the passage that quotes it."""

import pytest

from reviewdigest.text.answers import Asked, Mark, find_answers, marked, repeats
from reviewdigest.text.form import Form
from reviewdigest.text.points import divide
from reviewdigest.text.prose import Prose

OVERLAP = "The test images of the okapi survey overlap with the training images."
FOREST = "Only one forest was flown over, so nothing is known of the others."
NUMBERED = f"1. {OVERLAP}\n2. {FOREST}\n3. The pangolin baseline is missing."
BULLETED = f"- {OVERLAP}\n- {FOREST}\n- The pangolin baseline is missing."
QUESTIONS = "1. Which camera?\n2. Why at noon?"


def prose(source):
    return Prose(source, Form.BLOCKS)


def links(weaknesses, *replies, questions="", first_round=None):
    """The line that each linked point leads to, by the point's name."""
    asked = []
    for kind, source in (("weakness", weaknesses), ("question", questions)):
        parts = [part for part in divide(prose(source), kind) if part.kind]
        asked += [Asked(part.prose, kind, number) for number, part in enumerate(parts, 1)]
    found = find_answers(asked, list(map(prose, replies)), first_round)
    return {f"{point.kind[0]}{point.number}": at.line for point, at in zip(asked, found, strict=True) if at}


@pytest.mark.parametrize(
    "quotation",
    [
        f"> {FOREST}",
        f"**Q7: {FOREST.upper()}**",
        '"Only one forest was flown over ..."',
        "*Only one forest was flown over*: we have now been to a second, and to a third, and found the same there.",
        "It is true that one forest was flown over, so nothing is known yet, and we now say so in the paper itself.",
    ],
)
def test_a_quotation_is_found(quotation):
    assert links(BULLETED, f"Thank you.\n\n{quotation}\n\nWe agree.") == {"w2": 1}


@pytest.mark.parametrize(
    "line",
    [
        "We flew over a second forest, and the other forests are now known.",
        "As the appendix says, the images of the okapi survey were taken at noon, when the light is best.",
        "2. We agree.",
        "W2: We agree.",
    ],
)
def test_a_like_topic_or_a_number_that_the_reviewer_never_wrote_is_no_link(line):
    assert links(BULLETED, line) == {}


def test_the_first_quotation_is_preferred_to_an_echo_and_to_a_later_one():
    echo = "We do not think that one forest was flown over, so nothing is known is a fair thing to say of our work."
    assert links(BULLETED, f"{echo}\n\n> Only one forest was flown over, so nothing\n\nYes.\n\n> {FOREST}") == {"w2": 1}


def test_words_that_two_points_share_link_neither():
    both = "- The results in the second table are noisy.\n- The results in the second table are old."
    assert links(both, "> The results in the second table") == {}
    assert links(both, "> The results in the second table are old.") == {"w2": 0}


def test_a_short_point_is_quoted_whole():
    assert links("", "**Q: Which camera?**\nA Leica.\nWhy so?", questions=QUESTIONS) == {"q1": 0}


def test_a_shared_reference_is_no_quotation():
    title = "Counting okapis from the air in very dense tropical forests"
    assert links(f'- Compare with "{title}".\n- No proof.', f"[1] A. Lemur. {title}. 2021.") == {}


def test_japanese_is_matched_by_characters():
    assert links("- 実験の規模が小さすぎます。\n- 証明がありません。", "> 証明がありません。\n\n追加しました。") == {
        "w2": 0
    }


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Thanks.\n\nResponse to Weakness 2: We went back.", {"w2": 1}),
        ("W1 & Q2: The light.\n\nQ1: A Leica.", {"w1": 0, "q2": 0, "q1": 1}),
        ("Q1: They do not.\n\nQ2: We went back.", {}),  # the authors' own count of all the points
        ("W1: No.\n\nW4: Yes.", {}),
        (f"W1: {FOREST}\n\nWe went back.\n\nW2: Added.", {"w2": 0}),
    ],
)
def test_a_number_links_only_where_it_is_unmistakable(reply, expected):
    assert links(NUMBERED, reply, questions=QUESTIONS) == expected


def test_a_number_is_in_doubt_if_two_points_have_it_or_the_reviewer_has_written_again():
    assert links("1. One seed.\n2. No proof.\n\nMinor:\n1. A typo.", "W1: Yes.") == {}
    assert links(NUMBERED, "Thanks.", "W1: Yes.", first_round=1) == {}


def test_a_passage_gets_an_anchor_and_a_link_back():
    reply = prose("Thanks.\n**One seed**\nNow five.")
    html = marked(reply, {1: Mark("to-1", "<a></a>")}).html()
    assert '<br>\n<span class="quoted" id="to-1"><strong>One seed</strong></span><a></a><br>' in html
    assert "to-1" not in reply.html()


@pytest.mark.parametrize(
    ("removed", "text", "expected"),
    [
        (FOREST, "They say: **only ONE forest** was\nflown-over.", True),
        (FOREST, "Only one forest was seen.", False),
        ("made up", "The data are *made up*.", True),
        ("データは捏造です", "このデータは捏造です。", True),
        ("", "Any text.", False),
    ],
)
def test_removed_words_are_found_again(removed, text, expected):
    assert repeats(removed, text) is expected
