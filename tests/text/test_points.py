"""Dividing a text into points."""

import random
import re

import pytest

from reviewdigest.text.form import Form
from reviewdigest.text.points import divide, kind_of_heading
from reviewdigest.text.prose import Prose

PRAISE = "Strengths:\n- It is clear.\n\n"
LONG = "The estimator is only ever tried on one small forest, which was flown over on a single day."
REFERENCE = '[1] Okapi, A. "Counting in forests." Wildlife 2021.'


def points(source, kind="weakness", of="weakness"):
    return [part.prose.plain() for part in divide(Prose(source, Form.BLOCKS), kind) if part.kind == of]


FIELDS = [
    ("1. One seed.\n   - See Table 2.\n2. No proof.", ["One seed. • See Table 2.", "No proof."]),
    ("I have these concerns:\n* One seed.\n* No proof.", ["One seed.", "No proof."]),
    ("My concerns are listed below.\n\nOne seed.\n\nNo proof.", ["One seed.", "No proof."]),
    ("W1: One seed.\nW2: No proof.", ["W1: One seed.", "W2: No proof."]),
    ("**W1.** One seed:\n1. here\n2. there\n\n**W2.** No proof.", ["W1. One seed: 1. here 2. there", "W2. No proof."]),
    ("(a) One seed.\n\nIt shows.\n\n(b) No proof.", ["(a) One seed. It shows.", "(b) No proof."]),
    ("• One seed.\n• No proof.", ["• One seed.", "• No proof."]),
    ("### 1. Data\nOne seed.\n- here\n### 2. Theory\nNone.", ["1. Data One seed. • here", "2. Theory None."]),
    ("1. One seed.\n\n- here\n- there\n\n2. No proof.", ["One seed. • here • there", "No proof."]),
    ("The bound\n\n$$n^2$$\n\nis loose.\n\nNo proof.", ["The bound n² is loose.", "No proof."]),
    ("It is worse.\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\nNo proof.", ["It is worse. a b 1 2", "No proof."]),
    ("> We prove it.\n\nThey do not.\n\nOne seed.", ["We prove it. They do not.", "One seed."]),
    (f"- One seed [1].\n- No proof.\n\n{REFERENCE}", ["One seed [1].", "No proof."]),
    (f"- One seed [1].\n- No proof.\n{REFERENCE}", ["One seed [1].", "No proof."]),
    ("- One seed.\n\nReferences:\n1. Counting in forests.\n2. Okapis.", ["One seed."]),
    ('- One seed [W1].\n\n[W1] Okapi, A., et al. "Counting." 2018.', ["One seed [W1]."]),
    ("[1] One seed.\n\n[2] No proof.", ["[1] One seed.", "[2] No proof."]),
    ("**Major**\n- One seed.\n\n**Minor**\n1. A typo.\n2. A gap.", ["One seed.", "A typo.", "A gap."]),
    ("- Major issues:\n  - One seed.\n  - No proof.\n- Minor:\n  - A typo.", ["One seed.", "No proof.", "A typo."]),
    ("**Thin data**\n\nOne seed.\n\n**Thin theory**\n\nNo proof.", ["Thin data One seed.", "Thin theory No proof."]),
    (f"{LONG}\n\nSome minor comments:\n- A typo.", [LONG, "A typo."]),
    ("- One seed.\n- No proof.\n\nI will raise my score if these are met.", ["One seed.", "No proof."]),
    ("- One seed.\n\n## After the rebuttal\nAll is well.", ["One seed."]),
    ("Which camera?\nWhy at noon?", ["Which camera?", "Why at noon?"]),
    ("One seed.\nIt shows.\n\nNo proof.", ["One seed. It shows.", "No proof."]),
    ("T5 is not tried.\n3.5 times slower.", ["T5 is not tried. 3.5 times slower."]),
    ("See the questions below.", []),
    ("N/A", []),
    ("No proof.", ["No proof."]),
]


@pytest.mark.parametrize(("source", "expected"), FIELDS)
def test_a_field_is_divided(source, expected):
    assert points(source) == expected


@pytest.mark.parametrize(
    "heading",
    ["Weaknesses", "**Cons:**", "Major concerns", "### 2. Limitations", "**Weaknesses**:", "2) Weaknesses:", "缺点："],
)
def test_what_follows_a_heading_counts_up_to_one_of_another_kind(heading):
    source = f"{PRAISE}{heading}\n- No baseline.\n- One seed.\n\nOverall: fine."
    assert points(source, "") == ["No baseline.", "One seed."]


LONGER_TEXTS = [
    ("**Pros:** Clear.\n**Cons:** One seed.\n**Questions:** Why?", ["Cons: One seed."]),
    ("Weaknesses:\nOne seed.\n\nStrengths:\nClear.", ["One seed."]),
    ("Pros:\n- Clear.\nCons:\nOne seed.", ["One seed."]),
    ("S1. Clear.\nW1. One seed.\nW2. No baseline.", ["W1. One seed.", "W2. No baseline."]),
    ("Weaknesses:\n1. Clarity: poor.\n2. Summary: none.\n\nClarity:\nGood.", ["Clarity: poor.", "Summary: none."]),
    ("## Weaknesses\n### Theory\nWrong.\n### Data\nSmall.\n## Style\nGood.", ["Theory Wrong.", "Data Small."]),
    ("1. Strengths:\n   - Clear.\n2. Weaknesses:\n   - One seed.\n   - No proof.", ["One seed.", "No proof."]),
    ("- Strengths: Clear.\n- Weaknesses: One seed.\n\nIt reads well.", ["Weaknesses: One seed."]),
    ("Weaknesses:\nNo proof.\n\nMinor issues:\nTypos abound.", ["No proof.", "Typos abound."]),
    ("Good.\n\nHowever, there are major concerns:\n- One seed.", ["One seed."]),
    ("Cons:\r\n  - One seed.\r\n  - No proof.\r\n", ["One seed.", "No proof."]),
    ("Pros: It is clear. Cons: One seed. No proof.", ["Cons: One seed. No proof."]),
    ("It is clear. **Main weaknesses:** One seed.\n\nOverall: fine.", ["Main weaknesses: One seed."]),
    ("It is clear. Major concerns include the seed.\n\nIt reads well.", ["Major concerns include the seed."]),
    ("", []),
    ("It is clear, but one seed is a weakness.", []),
    ("Strengths and weaknesses:\nIt is clear.", []),
    ("The proof is wrong.\n\nMinor issues:\nTypos abound.", []),
    ("However, there are no major concerns. Limitations are well discussed.", []),
    ("Ethics and Limitations:\nWell discussed.", []),
    (PRAISE + "3. Honest about limitations: all are named.", []),
    ("The authors are open about the limitations:\n- One seed.", []),
    ("It is clear.\n\nReport a concern\n\nIt reads well.", []),
    ("```\nIssues:\n```\nFine.", []),
]


@pytest.mark.parametrize(("source", "expected"), LONGER_TEXTS)
def test_objections_in_a_longer_text(source, expected):
    assert points(source, "") == expected


def test_questions_in_a_longer_text():
    assert points("Cons:\n- One seed.\n\nQuestions:\n1. Why?\n2. When?", "", of="question") == ["Why?", "When?"]


def test_an_item_keeps_its_number():
    parts = divide(Prose("3. One seed.\n5. No *proof*.", Form.BLOCKS), "weakness")
    assert parts[1].prose.html() == '<ol start="3"><li value="5">No <em>proof</em>.\n</li>\n</ol>'
    assert parts[1].prose.markdown() == "5. No *proof*."


@pytest.mark.parametrize("kind", ["weakness", ""])
def test_the_parts_hold_every_word_in_its_order(kind):
    chance = random.Random(30)
    lines = [line for source, _ in FIELDS + LONGER_TEXTS for line in source.split("\n")]
    for _ in range(300):
        prose = Prose("\n".join(chance.choices(lines, k=8)), Form.BLOCKS)
        parts = "".join(part.prose.html() for part in divide(prose, kind))
        assert re.sub(r"<[^>]*>|\s", "", parts) == re.sub(r"<[^>]*>|\s", "", prose.html())


def test_a_forms_heading():
    objections = ["Weaknesses", "summary_of_weaknesses", "Reasons to reject", "Major comments"]
    others = ["Strengths and weaknesses", "Limitations", "Ethical concerns", "Minor comments", "Report a concern", ""]
    assert set(map(kind_of_heading, objections)) == {"weakness"} and set(map(kind_of_heading, others)) == {""}
    assert kind_of_heading("Questions for the authors") == "question"
