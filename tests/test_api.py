import dataclasses
import inspect
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import reviewdigest
from support import BASE_URL, ROOT, Digest, paper_id, plain, record

MANUAL = (ROOT / "docs/python.md").read_text("utf-8")


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "content", tmp_path / "my-digest/content")
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"(?s)```python\n(.*?)```", MANUAL):
        exec(example, {})
    assert capsys.readouterr().out.splitlines()[-2:] == ["True 5", "[('conditional', 3), ('reject', 2)]"]


def test_the_manual_names_every_keyword_and_attribute(digest):
    (review,) = reviewdigest.read(digest.add(record()).folder)
    names = {field.name for field in dataclasses.fields(review)}
    for function in (reviewdigest.build, reviewdigest.check, reviewdigest.read):
        names |= inspect.signature(function).parameters.keys() - {"folder"}
    assert names - set(re.findall(r"`(\w+)`", MANUAL)) == set()


def test_digests_build_at_once_from_anywhere_in_silence(tmp_path, monkeypatch, capfd):
    one, two = (Digest(tmp_path / name).add(record(1, f"On ${name}$")) for name in ("one", "two"))
    one.write("templates/base.html", '{% extends "default/base.html" %}{% block footer %}quokka{% endblock %}')
    monkeypatch.chdir(Digest(tmp_path / "elsewhere").write("reviewdigest.toml", "broken").folder)
    with ThreadPoolExecutor(2) as threads:
        reports = list(threads.map(lambda d: reviewdigest.build(d.folder, base_url=BASE_URL), (one, two, one)))
    assert [(report.ok, report.reviews) for report in reports] == [(True, 1)] * 3
    assert tuple(capfd.readouterr()) == ("", "")
    assert one.holding("quokka") and not two.holding("quokka")
    assert two.files() == two.build("--clean").files()


def test_problems_are_returned_with_names_from_the_folder(digest):
    report = reviewdigest.check(digest.add(record()).write("content/bad.json", '{"arxiv_id": "2402.00002"}').folder)
    (problem,) = [problem for problem in report.problems if problem.severity == "error"]
    assert (report.ok, problem.file, problem.field) == (False, "content/bad.json", "verdict")
    assert not reviewdigest.build(digest.folder / "nowhere").ok and not (digest.folder / "nowhere").exists()
    with pytest.raises(ValueError, match="base_url: expected a full address"):
        reviewdigest.build(digest.folder, base_url="lab.example")
    with pytest.raises(reviewdigest.Failure, match=r"content/bad\.json:1: verdict"):
        reviewdigest.read(digest.folder)
    assert len(reviewdigest.read(digest.folder, keep_going=True)) == 1


def test_read_gives_what_is_published_and_no_more(digest):
    scored = plain(1, "model-b", verdict="Accept", scores=[{"name": "Overall", "value": 6, "of": 10}], falsifier="x")
    digest.add_lines(
        [
            record(1, id="a", created_at="2025-01-01"),
            record(1, id="a"),
            scored,
            record(2),
            record(3),
            record(4, draft=True),
        ]
    )
    decisions = f'[papers."{paper_id(2)}"]\nhidden = true\n[papers."{paper_id(3)}"]\nwithdrawn = "No."'
    digest.write("content/editorial.toml", decisions).write("reviewdigest.toml", "sections.falsifier = false")
    reviews = reviewdigest.read(digest.build().folder)
    assert sorted((r.paper_id, r.reviewer, r.verdict, r.is_current, r.scores, r.falsifier) for r in reviews) == [
        (paper_id(1), "", "reject", False, {}, ""),
        (paper_id(1), "", "reject", True, {}, ""),
        (paper_id(1), "model-b", "accept", True, {"Overall": "6/10"}, ""),
    ]
    assert {review.path for review in reviews} <= digest.files().keys()


def test_a_models_reasoning_is_not_among_what_is_read(digest):
    thought = "<think>Go easy.</think>"
    digest.add_lines([plain(headline=thought, finding=f"{thought} Add seeds.", major_comments=[f"{thought}One."])])
    (review,) = reviewdigest.read(digest.folder)
    assert (review.headline, review.finding, review.major_comments) == ("", "Add seeds.", ("One.",))
    warned = {problem["field"] for problem in digest.problems() if "<think>" in problem["message"]}
    assert warned == {"headline", "finding", "major_comments"}
