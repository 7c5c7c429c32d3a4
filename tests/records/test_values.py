import copy
import json
from datetime import UTC, datetime

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.model.text import contents
from reviewdigest.problems import Unreadable
from reviewdigest.records.dates import parse_date
from reviewdigest.records.read import read_review
from reviewdigest.records.values import separated
from reviewdigest.site.pages.body import Body
from support import SAMPLES, Digest, record


def review(**fields):
    return read_review(json.dumps(record() | fields).encode())


@pytest.mark.parametrize(
    ("written", "parsed"),
    [
        (" arXiv: 2504.14762V2 ", ("2504.14762", 2)),
        ("https://arxiv.org/pdf/0704.0002v1.pdf", ("0704.0002", 1)),
        ("https://doi.org/10.48550/arXiv.2504.14762", ("2504.14762", None)),
        ("math.GT/0309136", ("math/0309136", None)),
        ("solv-int/9805002v3", ("solv-int/9805002", 3)),
        ("../2504.14762", None),
        ("٢٥٠٤.١٤٧٦٢", None),
    ],
)
def test_ids(written, parsed):
    assert parse_arxiv_id(written) == parsed


@pytest.mark.parametrize(
    "written",
    [
        *("2026-08-16T13:30:00+02:00", "2026-08-16 11:30:00 UTC", "2026/08/16 11:30", "16.08.2026 11:30"),
        *("8/16/2026 11:30 AM", "Sun, 16 Aug 2026 11:30:00 GMT", "August 16th, 2026 at 11:30"),
        *("Sun Aug 16 11:30:00 2026", "2026-08-16 04:30 PDT", 1786879800, 1786879800000, "1786879800"),
    ],
)
def test_dates(written):
    assert parse_date(written) == datetime(2026, 8, 16, 11, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("written", "cause"),
    [("03/04/2026", "ambiguous"), ("16/08/26", "ambiguous"), ("soon", "expected"), (5, "expected")],
)
def test_unclear_dates_are_refused(written, cause):
    with pytest.raises(Unreadable, match=cause):
        parse_date(written)


def test_loose_values_equal_strict_ones():
    strict = {
        "novelty_score": 4.0,
        "paper_version": 2,
        "desk_editor": {"would_cite": False},
        "pith_extraction": {"keywords": ["graphs", "$f(a,b)$"]},
        "referee_report": {"recommendation": "major_revision", "major_comments": [{"comment": "Weak."}]},
    }
    loose = {
        "verdict": " Ｒeject.",
        "novelty_score": "4",
        "paper_version": "v2",
        "desk_editor": {"would_cite": "FALSE"},
        "pith_extraction": {"keywords": "graphs, $f(a,b)$"},
        "referee_report": {"recommendation": "Major Revision", "major_comments": "Weak."},
    }
    assert contents(review(**loose)) == contents(review(**strict))
    assert Body(review(**loose)[0]).fields["recommendation"] == "major revision"


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"arxiv_id": 2402.0001}, "arxiv_id", "drops zeros"),
        ({"arxiv_id": "2402.00001v2", "paper_version": 1}, "paper_version", "says version 1"),
        ({"verdict": None, "Verdict": "REJECT"}, "verdict", '"Verdict"'),
        ({"lead": {"text": "x"}}, "lead", "found an object"),
    ],
)
def test_errors_name_the_field(fields, field, cause):
    read, (problem,) = review(**fields)
    assert (read, problem.field) == (None, field)
    assert cause in problem.message


@pytest.mark.parametrize(
    ("written", "items"),
    [
        ("1,2-diol, 1,000 genomes", ["1,2-diol", " 1,000 genomes"]),
        ("68T07,65K10", ["68T07", "65K10"]),
        ("[dropout,cnn]", ["dropout", "cnn"]),
        ('["G\\u00f6del"]', ["Gödel"]),
        ("['a, b', 'c']", ["a, b", "c"]),
    ],
)
def test_a_list_in_one_string(written, items):
    assert separated(written) == items


def test_wrapped_records_are_explained():
    _, (problem,) = read_review(json.dumps({"reviews": [record()]}).encode())
    assert 'wrapped in an object, under "reviews"' in problem.message


def test_a_line_break_that_may_be_a_command_warns(digest):
    assert r"may be \nu" in digest.add(record(lead="$a +\nu$")).build().output


def test_citations_are_joined_and_none_is_dropped():
    read, _ = review(
        pith_extraction={
            "supporting_citations": [{"marker": "[1]", "why": "Basis."}, {"marker": "[2]", "why": "Data."}]
        },
        supporting_citations=[{"cited_title": "Alone"}, {"cited_title": "Sets", "evidence_quote": "Data."}],
    )
    pairs = [(str(item.marker), str(item.title)) for item in Body(read).fields["citations"]]
    assert pairs == [("[1]", "None"), ("[2]", "Sets"), ("None", "Alone")]


def test_check_tells_the_editor_what_a_build_does_not(digest):
    fields = {"desk_editor": {"serious_thinker": "no"}, "extra": 1, "author_rebuttal": {"a": 1}, "lead": "$5%$"}
    digest.add(record(1, "Cut off…", verdict="Maybe", tokens_in=5, **fields))
    assert {problem["field"]: problem["severity"] for problem in digest.problems()} == {
        "pith_extraction.feed_headline": "note",
        "desk_editor.serious_thinker": "note",
        "extra": "note",
        "lead": "note",
        "author_rebuttal": "warning",
        "verdict": "warning",
    }
    assert sorted(path.name for path in digest.folder.iterdir()) == ["content"]
    assert (digest.run("check").exit_code, digest.run("check", "--strict").exit_code) == (0, 1)


def paths_in(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value[:1]) if isinstance(value, list) else ()
    for key, item in items:
        yield (*path, key)
        yield from paths_in(item, (*path, key))


SAMPLE = SAMPLES["2504.14762"]
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=12)
    | st.sampled_from(["0001-01-01", "1e9"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=4,
)


@settings(max_examples=4, phases=[Phase.generate])  # shrinking a whole site would take minutes
@given(st.data())
def test_any_value_in_any_field_gives_a_site_or_a_named_problem(tmp_path_factory, data):
    records = []
    for number, path in enumerate(paths_in(SAMPLE)):
        changed = parent = copy.deepcopy(SAMPLE) | {"arxiv_id": f"2402.{number:05d}"}
        for key in path[:-1]:
            parent = parent[key]
        parent[path[-1]] = data.draw(json_values)
        records.append(changed)
    digest = (
        Digest(tmp_path_factory.mktemp("any")).add_lines(records).build("--keep-going", "--jobs", "1", "--no-search")
    )
    failed = {problem["line"] for problem in digest.problems() if problem["severity"] == "error" and problem["field"]}
    assert len(list(digest.site.glob("papers/*-v*"))) + len(failed) == len(records)
