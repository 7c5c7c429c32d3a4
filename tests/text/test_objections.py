"""Finding the objections in a text that also praises."""

import pytest

from reviewdigest.text.objections import is_about_objections, objections

PRAISE = "Strengths:\n- It is clear.\n\n"


@pytest.mark.parametrize(
    "heading",
    ["Weaknesses", "**Cons:**", "Major concerns", "### 2. Limitations", "**Weaknesses**:", "2) Weaknesses:", "缺点："],
)
def test_what_follows_the_heading_is_taken_up_to_one_of_another_kind(heading):
    assert (
        objections(f"{PRAISE}{heading}\n- No baseline.\n- One seed.\n\nOverall: fine.") == "- No baseline.\n- One seed."
    )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("**Pros:** Clear.\n**Cons:** One seed.\n**Questions:** Why?", "One seed."),
        ("Weaknesses:\nOne seed.\n\nStrengths:\nClear.", "One seed."),
        ("S1. Clear.\nW1. One seed.\nW2. No baseline.", "W1. One seed.\nW2. No baseline."),
        (
            "Weaknesses:\n1. Clarity: poor.\n2. Summary: none.\n\nClarity:\nGood.",
            "1. Clarity: poor.\n2. Summary: none.",
        ),
        (
            "## Weaknesses\n### Theory\nWrong.\n### Data\nSmall.\n## Style\nGood.",
            "### Theory\nWrong.\n### Data\nSmall.",
        ),
        ("Minor issues:\nTypos.\n\nMajor issues:\nNo proof.", "No proof."),
        ("Weaknesses:\nNo proof.\n\nMinor issues:\nTypos.", "No proof.\n\nMinor issues:\nTypos."),
        (PRAISE + "Minor weaknesses:\nTypos.", "Minor weaknesses:\nTypos."),
        ("Good.\n\nHowever, there are major concerns:\n- One seed.", "However, there are major concerns:\n- One seed."),
        ("Cons:\r\n  - One seed.\r\n  - No proof.\r\n", "- One seed.\n- No proof."),
        ("Pros: It is clear. Cons: One seed. No proof.", "Cons: One seed. No proof."),
        ("It is clear. **Main weaknesses:** One seed.\n\nOverall: fine.", "**Main weaknesses:** One seed."),
        ("It is clear! **Cons**:\n- One seed.", "**Cons**:\n- One seed."),
        ("It is clear. Major concerns include the one seed.", "Major concerns include the one seed."),
    ],
)
def test_a_text_is_divided(source, expected):
    assert objections(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "",
        "It is clear, but one seed is a weakness.",
        "Strengths and weaknesses:\nIt is clear.",
        "The proof is wrong.\n\nMinor issues:\nTypos.",
        "However, there are no major concerns. Limitations are well discussed.",
        "Ethics and Limitations:\nWell discussed.",
        PRAISE + "3. Honest about limitations: all are named.",
        "The authors are open about the limitations:\n- One seed.",
        "It is clear. Limitations: all are named. Minor issues: typos.",
        "```\nIssues:\n```\nFine.",
    ],
)
def test_a_text_that_cannot_be_divided_gives_nothing(source):
    assert objections(source) == ""


def test_a_forms_heading():
    assert all(map(is_about_objections, ["Weaknesses", "summary_of_weaknesses", "Reasons to reject", "Major comments"]))
    others = ["Strengths and weaknesses", "Limitations", "Ethical concerns", "Minor comments", "Questions", ""]
    assert not any(map(is_about_objections, others))
