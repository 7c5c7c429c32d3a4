import pickle
import tomllib
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewdigest.project.editorial import load_editorial
from reviewdigest.project.settings import Topic, load_settings
from reviewdigest.tomlfile.source import Source

HIDE = '[papers."2402.00001"]\nhidden = true\n'
REPLY = '[[papers."2402.00001".replies]]\nfrom = "The authors"\ndate = 2026-02-01\ntext = "No."\n'
OUTCOME = '[papers."2402.00001".falsifier]\noutcome = "Refuted"\ndate = "1 March 2026"\n'


def loaded(text):
    problems = []
    editorial = load_editorial({"e.toml": text.encode() if isinstance(text, str) else text}, problems)
    assert problems == []
    return editorial


def faults(text):
    problems = []
    load_editorial({"e.toml": text.encode()}, problems)
    return [str(problem) for problem in problems]


@pytest.mark.parametrize(
    "text",
    [
        HIDE.replace(" ", "\u00a0"),
        HIDE.replace("hidden", "\u200b\u3000hidden"),
        HIDE.replace("\n", "\r"),
        HIDE.replace("\n", "\r\r\n"),
        f"```toml\n{HIDE}```\n",
        f"\n~~~\n{HIDE}~~~",
        *(HIDE.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
    ],
)
def test_pasted_and_saved_in_any_way_it_still_hides(text):
    assert loaded(text).rulings["2402.00001"].hidden


@given(st.text('a \u00a0“`~#\n"[=]1', max_size=30), st.sampled_from(["'''", '"""', "'", '"']))
def test_mending_leaves_valid_toml_as_it_is(value, quote):
    text = f"a = {quote}{value}{quote} # it's “so”\nb = 1"
    try:
        expected = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return
    assert Source(text).data == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HIDE + "note = " + "9" * 5000, "e.toml:3: a number is too long"),
        (HIDE + "note = 0x" + "f" * 5000, "e.toml:3: a number is too long"),
        (HIDE + "note = “Hello”", "e.toml:3: broken TOML: curly quotation marks"),
        ("a = " + "[" * 5000, "nested too deeply"),
        (HIDE + "note_date = 2026-01-01", ".note: this is missing"),
        (REPLY + REPLY + "comment = 0", 'e.toml:9: papers."2402.00001".replies[1].comment: expected a whole number'),
        (REPLY + REPLY.replace("from", "# from"), 'e.toml:5: papers."2402.00001".replies[1].from: this is missing'),
        (REPLY.replace("2026-02-01", "10:00:00"), "date: expected a date"),
        (REPLY.replace("2026-02-01", '"01/02/2026"'), "is ambiguous"),
        (REPLY.replace("No.", " "), "text: this cannot be empty"),
        (HIDE + 'replies = ["No."]', "replies: expected tables"),
        (OUTCOME.replace("Refuted", "survivd"), 'did you mean "survived"?'),
        (OUTCOME + 'url = "javascript:alert(1)"', "url: expected a web address"),
        (HIDE + 'note = """\nhiden = 1\n"""\nhiden = true', "e.toml:6: "),
        (HIDE + HIDE.replace("2402.00001", "arXiv:2402.00001v2"), "two entries"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_is_named_once_with_its_place(text, expected):
    (fault,) = faults(text)
    assert expected in fault


def test_replies_outcomes_and_dates():
    note = HIDE + 'note = "See v3."\nnote_date = 2026-04-01T02:00:00+02:00\n'
    editorial = loaded(note + REPLY + 'comment = 2\nreview = "abc123"\n' + OUTCOME)
    decision = pickle.loads(pickle.dumps(editorial)).rulings["2402.00001"]
    (reply,), (outcome,) = decision.replies, decision.outcomes
    assert decision.notes[0].date == datetime(2026, 4, 1, tzinfo=UTC)
    assert (reply.author, reply.comment, reply.text.source, reply.review) == ("The authors", 2, "No.", "abc123")
    assert (reply.date, reply.origin.place) == (datetime(2026, 2, 1, tzinfo=UTC), "e.toml:5")
    assert (outcome.outcome, outcome.date, outcome.text) == ("refuted", datetime(2026, 3, 1, tzinfo=UTC), None)
    twice = 2 * OUTCOME.replace("[", "[[").replace("]", "]]")
    assert [outcome.origin.line for outcome in loaded(twice).rulings["2402.00001"].outcomes] == [1, 4]


def test_ids_of_every_scheme():
    written = "https://doi.org/10.1101/AbC", "https://openreview.net/forum?id=aB3dEfGh1j", "local:a-title-0123"
    editorial = loaded("".join(f'[papers."{paper}"]\nhidden = true\n' for paper in written))
    assert list(editorial.rulings) == ["doi:10.1101/abc", "openreview:aB3dEfGh1j", "local:a-title-0123"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [("2401.00021", "2401.00012"), ("2410.00013", "2401.00013"), ("2401.0777", "2401.07777"), ("1505.98765", None)],
)
def test_the_nearest_id_is_suggested(written, meant):
    known = ["2401.00011", "2401.00012", "2401.00013", "2401.00022", "2401.07777"]
    (problem,) = loaded(f'[papers."{written}"]\nnote = "x"').unmatched(known, [], False)
    assert problem.message == "no review has this id" + (f'; did you mean "{meant}"?' if meant else "")


def test_replacements_follow_chains_and_warn_if_they_match_nothing():
    editorial = loaded('[keywords]\nGNNs = "GNN"\ngnn = "graph nets"\n"graph nets" = "Graph Nets"\ndropuot = "x"')
    assert editorial.aliases == dict.fromkeys(["gnns", "gnn", "graph-nets"], "Graph Nets") | {"dropuot": "x"}
    assert [str(problem) for problem in editorial.unmatched([], ["gnns", "dropout"], False)] == [
        'e.toml:5: keywords.dropuot: no review has this keyword; did you mean "dropout"?'
    ]


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ('image = "a.PNG"', "static/a.PNG"),
        ('image = "/static/b/a.jpg"', "static/b/a.jpg"),
        ('image = "https://lab.example/a"', "https://lab.example/a"),
        ("logo = 'static\\a.svg'", "static/a.svg"),
        *((f'image = "{bad}"', "") for bad in ("a.svg", "https://lab.example/a.svg?x", "http://lab.example/a.png")),
        *((f'logo = "{bad}"', "") for bad in ("../a.png", "/etc/a.png", "a.txt", "https://lab.example/a.png")),
    ],
)
def test_pictures(line, value):
    problems = []
    assert getattr(load_settings(line.encode(), problems), line.split()[0]) == value
    assert len(problems) == (0 if value else 1)


def test_the_editors_topics():
    text = b'[topics.index]\nkeywords = "Graph Nets"\n[topics."cs.LG"]\nlabel = "ML"\n[topics.cs-lg]'
    problems = []
    index, learning = load_settings(text, problems).topics.values()
    assert index.slug.startswith("index--") and index.keywords == ("graph-nets",)
    assert learning == Topic("cs-lg", "ML")
    assert [str(problem) for problem in problems] == [
        "reviewdigest.toml:5: topics.cs-lg: another topic has the same address"
    ]


def test_withdrawn_is_known_but_not_listed():
    settings = load_settings(None, [])
    assert settings.verdict("WITHDRAWN").label == "Withdrawn" and "withdrawn" not in settings.verdicts
    assert [settings.knows(verdict) for verdict in ("Withdrawn", "REJECT", "maybe")] == [True, True, False]
