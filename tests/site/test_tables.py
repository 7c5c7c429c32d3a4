import csv
import io
import json

from support import paper_id, plain, record


def exported(digest, name):
    return list(csv.DictReader(io.StringIO((digest.site / f"data/{name}.csv").read_text("utf-8-sig"))))


def test_each_score_has_a_row_with_numbers_as_numbers(digest):
    scores = [
        {"name": "Overall", "value": -2},
        {"name": "Clarity", "value": 3.5, "of": 4},
        {"name": "=Mood", "value": "-1+cmd|x"},
        {"name": "Depth", "value": 0},
    ]
    earlier = plain(1, created_at="2026-01-01", scores=[{"name": "Overall", "value": "+3"}])
    digest.write("reviewdigest.toml", '[[scales]]\nscore = "Overall"\nfrom = -3\nto = 3')
    digest.add_lines([plain(1, scores=scores, paper={"id": paper_id(1), "decision": "Accept (Oral)"}), earlier]).build()
    rows = exported(digest, "scores")
    assert list(rows[0].items()) == [
        *(("paper_id", f"arXiv:{paper_id(1)}"), ("reviewer", "model-a"), ("reviewer_kind", "model")),
        *(("score", "Overall"), ("value", "-2"), ("of", "3"), ("main", "True"), ("current", "True")),
        ("decision", "Accept (Oral)"),
    ]
    assert [[row[key] for key in ("score", "value", "of", "main", "current")] for row in rows[1:]] == [
        ["Clarity", "3.5", "4", "False", "True"],
        ["'=Mood", "'-1+cmd|x", "", "False", "True"],
        ["Depth", "0", "", "False", "True"],
        ["Overall", "3", "3", "True", "False"],
    ]


def test_a_stand_in_is_not_exported_as_a_scale(digest):
    records = [
        plain(n, paper={"id": paper_id(n), "venue": "North"}, scores=[{"name": "Overall", "value": n % 5}])
        for n in range(1, 21)
    ]
    assert "lowest and highest" in digest.add_lines(records).build().page("stats.html").body.text()
    assert [row["of"] for row in exported(digest, "scores")] == [""] * 20


def test_a_reviews_row_ends_with_the_title_the_finding_and_the_roles_in_english(digest):
    roles = record(
        referee_report={"recommendation": "major_revision"},
        skeptic_critique={"agreement_with_reader": "disagree", "verdict_should_be": "ACCEPT"},
        desk_editor={"headline": "It *fails*.", "would_accept_peer_review": False},
    )
    digest.write("locales/de.po", 'msgid "disagrees"\nmsgstr "widerspricht"\n')
    digest.write("reviewdigest.toml", 'language = "de"\n[reviewers.model-a]\nlabel = "Erstes Modell"')
    digest.add_lines([roles, plain(1, paper={"id": paper_id(1), "title": "Okapis"})]).build()
    rows = exported(digest, "each-review")
    assert list(rows[0])[-6:] == ["url", "title", "finding", "referee", "skeptic", "desk_editor"]
    assert {row["reviewer"]: list(row.values())[-5:] for row in rows} == {
        "": [
            "Okapis",
            "It fails.",
            "major revision",
            "disagrees; verdict should be Accept",
            "would not send to review",
        ],
        "model-a": ["Okapis", "What model-a found.", "", "", ""],
    }


def test_verdicts_are_empty_where_nobody_gives_one_and_else_keep_their_places(digest):
    said = {1: (None, None), 2: (None, "reject")}
    records = [plain(n, name, verdict=one) for n, both in said.items() for name, one in zip("ab", both, strict=True)]
    digest.add_lines(records).build()
    assert [(row["verdicts"], row["verdict_slugs"]) for row in exported(digest, "reviews")] == [
        ("; Reject", "; reject"),
        ("", ""),
    ]
    lines = (digest.site / "data/reviews.jsonl").read_bytes().splitlines()
    assert [json.loads(line)["verdicts"] for line in lines] == [[None, "Reject"], [None, None]]
