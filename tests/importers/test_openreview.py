import json

import pytest

from forums import CHAIRS, FORUM, VENUE, comment, in_old_api, note, review, submission
from reviewdigest.importing.omissions import Omissions
from reviewdigest.importing.openreview import records as openreview
from reviewdigest.importing.openreview.notes import gather


def convert(wrapper, machines=()):
    forums, omissions = {}, Omissions()
    gather(wrapper, "in.json", forums)
    reviews, paper = openreview.convert(forums[FORUM], machines, omissions)
    return [one.record for one in reviews], paper and paper.record, "\n".join(omissions.lines())


def only_review(**fields):
    (record,), _, _ = convert([submission(), note("rev1", "Official_Review", **fields)])
    return record


@pytest.mark.parametrize("api", [dict, in_old_api])
def test_a_forum_becomes_reviews_and_a_paper(api):
    details = submission(authors=["A. Author", "~A_Author1"], abstract="We count.", keywords=["okapi", "."], pdf="/x")
    notes = [details, review(title="Too narrow"), comment(), comment("com2", "Thanks.", to="com1", by="Reviewer_aB12")]
    (record,), paper, _ = convert(list(map(api, notes)))
    assert (
        record.pop("source").items()
        == {"url": f"https://openreview.net/forum?id={FORUM}&noteId=rev1", "licence": "CC BY 4.0"}.items()
    )
    assert record == {
        "format": "reviewdigest/1",
        "paper": {"id": f"openreview:{FORUM}", "venue": "Okapi 2030"},
        "reviewer": {"name": "Reviewer_aB12"},
        "id": "rev1",
        "created_at": "2030-01-01T00:00:00Z",
        "finding": "Too narrow",
        "summary": "It counts okapis.",
        "weaknesses": ["One forest only."],
        "scores": [{"name": "Rating", "value": 6, "label": "weak accept", "main": True}],
    }
    assert [paper["paper"][key] for key in ("title", "authors", "keywords")] == [
        "Counting okapis",
        ["A. Author"],
        ["okapi"],
    ]
    assert [(reply["to"], reply["from"]) for reply in paper["replies"]] == [
        ("rev1", "Authors"),
        ("com1", "Reviewer_aB12"),
    ]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda notes: {"title": "Wrapped", "notes": notes},
        lambda notes: [{"title": "Other"}, review(forum="other123"), {"title": "Wrapped"}, {"review": notes[0]}],
        lambda notes: {"title": "A venue", "a": {"paper": {"title": "Wrapped"}, "r": notes}, "b": review(forum="x")},
    ],
)
def test_a_wrapper_gives_the_title_of_its_own_forum(wrap):
    assert convert(wrap([review()]))[1]["paper"]["title"] == "Wrapped"


def test_nothing_is_taken_that_the_public_cannot_see():
    secret = "axolotl"
    notes = [
        submission(authors={"value": [secret], "readers": CHAIRS}, authorids=[secret], paperhash=secret),
        review(aside={"value": secret, "readers": CHAIRS}, details_of_ethics_concerns=secret, code_of_conduct=secret),
        review("rev2", summary=secret, extra={"readers": CHAIRS}),
        review("rev3", summary=secret, extra={"ddate": 1}),
        review("rev4", summary=secret, extra={"readers": None}),
        review("rev5", by=f"{secret}@example.org", extra={"revisions": [review("rev6", summary=secret)]}),
        comment(by=f"~{secret}1"),
        note("eth1", "Ethics_Review", comment=secret),
    ]
    reviews, paper, left_out = convert(notes)
    assert secret not in json.dumps([reviews, paper, left_out])
    assert [record["reviewer"]["name"] for record in reviews] == ["Reviewer_aB12", "Reviewer rev5"]
    assert "not public: Official_Review note (2), authors, aside" in left_out


def test_a_wrapper_does_not_give_away_a_restricted_title():
    wrapper = {"title": "axolotl", "notes": [submission(extra={"readers": CHAIRS}), review()]}
    assert "title" not in convert(wrapper)[1]["paper"]


@pytest.mark.parametrize("order", [list, reversed])
def test_the_later_copy_of_a_note_wins(order):
    assert convert(list(order([review(), review(day=1, summary="Edited.")])))[0][0]["summary"] == "Edited."
    assert convert(list(order([review(), review(extra={"readers": CHAIRS})])))[0] == []


@pytest.mark.parametrize(
    ("name", "value", "score"),
    [
        ("overall", 0, {"value": 0, "main": True}),
        ("recommendation", "8: accept, good paper", {"value": 8, "label": "accept, good paper", "main": True}),
        ("soundness", "3 good", {"value": 3, "label": "good"}),
        ("excitement", "3.5 = Keen", {"value": 3.5, "label": "Keen"}),
        ("novelty", "Not applicable", {"value": "Not applicable"}),
        ("soundness", "2 or 3", {"value": "2 or 3"}),
    ],
)
def test_scores(name, value, score):
    assert only_review(**{name: value})["scores"] == [{"name": name.capitalize()} | score]


@pytest.mark.parametrize("text", ["3 seeds are too few.", "1. One.\n2. Two.", "None", "0.5 is a poor threshold here"])
def test_any_other_text_goes_under_its_name(text):
    assert only_review(notes_on_the_AI=text)["sections"] == [{"heading": "Notes on the AI", "text": text}]


def test_placeholders_are_dropped():
    fields = {"title": "Bot 1", "summary": "Summary by Bot 1", "questions": "N/A", "quality": 0, "clarity": 0}
    record = only_review(by="Reviewer_Bot1", overall=2, review="Thin.", **fields)
    assert not record.keys() & {"finding", "summary", "questions"}
    assert [score["name"] for score in record["scores"]] == ["Overall"]
    assert len(only_review(quality=0, clarity=2)["scores"]) == 2


@pytest.mark.parametrize("title", ["Official Blind Review #2", "Review of okapis", "counting Okapis", "."])
def test_a_title_that_says_nothing_is_no_finding(title):
    assert "finding" not in only_review(title=title, review="Thin.")


def test_no_two_reviews_share_a_name():
    notes = [review(f"r{n}", by=by) for n, by in enumerate(["Reviewers", "(anonymous)", "Reviewer_x", "Reviewer_x"])]
    reviews, _, _ = convert([*notes, note("r9", "Meta_Review", "Area_Chairs", metareview="Agreed.")])
    names = [record["reviewer"]["name"] for record in reviews]
    assert names == ["Reviewer r0", "Reviewer r1", "Reviewer_x", "Reviewer_x (r3)", "Area chair r9"]


@pytest.mark.parametrize("pattern", ["Bot*", "Reviewer_Bot?", "bot1"])
def test_only_matching_signatures_are_models(pattern):
    reviews, paper, _ = convert([review(by="Reviewer_Bot1"), review("rev2"), comment(by="Reviewer_Bot1")], [pattern])
    assert [record["reviewer"].get("kind") for record in reviews] == ["model", None]
    assert paper["replies"][0]["kind"] == "model"


def decided(text):
    return note("dec1", "Decision", "Program_Chairs", decision=text)


@pytest.mark.parametrize(
    ("notes", "decision"),
    [
        ([decided("Accept (Poster)")], "Accept (Poster)"),
        ([submission(venueid=VENUE), note("d", "Desk_Rejection", comment="Late.")], "Accept"),
        ([submission(venueid=VENUE), decided("Accept: oral")], "Accept: oral"),
        ([submission(venueid=f"{VENUE}/Withdrawn_Submission"), decided("Accept")], "Withdrawn"),
        ([submission(venueid=f"{VENUE}/Desk_Rejected_Submission")], "Desk rejected"),
        ([submission(venueid=f"{VENUE}/Submission"), review()], None),
        ([in_old_api(submission(venueid=VENUE)), in_old_api(decided("Reject"))], "Reject"),
        ([in_old_api(note("m", "Meta_Review", recommendation="Accept (Oral)"))], "Accept (Oral)"),
        ([note("m", "Meta_Review", recommendation="Accept (Oral)")], None),
    ],
)
def test_the_decision(notes, decision):
    reviews, paper, _ = convert(notes)
    assert paper["paper"].get("decision") == decision
    assert not any("verdict" in record for record in reviews)


@pytest.mark.parametrize("date", [1_893_456_000, "1893456000000", "2030-01-01"])
def test_a_date_that_another_tool_rewrote(date):
    assert only_review(review="Thin.", extra={"cdate": date})["created_at"] == "2030-01-01T00:00:00Z"


@pytest.mark.parametrize("mark", ["2", "A"])
def test_a_mark_that_is_also_the_reviewers_number_is_no_placeholder(mark):
    assert [str(score["value"]) for score in only_review(by=f"Reviewer_{mark}", rating=mark)["scores"]] == [mark]


def test_a_journals_ai_review_is_a_models():
    (record,), _, _ = convert([note("rev1", "AI_Review", by="AI_Reviewer", ai_review="It counts okapis.")])
    assert record["reviewer"] == {"name": "AI_Reviewer", "kind": "model"}


def test_the_comments_of_several_exports_are_credited_once(digest):
    notes = [submission(), review(), review("rev2", by="Reviewer_cD34"), comment()]
    digest.imports(notes).imports([*notes, comment("com2", "And a river.", day=1)]).build("--no-search")
    (page,) = [name for name in digest.holding("those who signed") if "-v0-" not in name]
    assert digest.page(page).text().count("those who signed the comments") == 1
