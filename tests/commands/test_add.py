import errno
import json
import re
import shlex
from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner

import reviewdigest
from reviewdigest.cli import main
from reviewdigest.records.bookkeeping.imported import without_bookkeeping
from stored_records import add
from support import ROOT, paper_id, plain, record

LOOSE = {"title": "Counting okapis", "verdict": "Reject", "summary": "It counts them.", "weaknesses": ["One forest."]}
MARKS = ("Originality", "Quality", "Clarity", "Significance", "Soundness", "Presentation", "Contribution")
SCIENTIST = {"Summary": "It counts.", **dict.fromkeys(MARKS, 2), "Overall": 4, "Confidence": 5, "Decision": "Accept"}


def correct(file, old, new):
    assert old in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def stored(digest):
    files = (digest.content / "reviews").iterdir()
    return {path.name: without_bookkeeping(json.loads(path.read_bytes())) for path in files}


def test_add_drops_private_fields_keeps_the_rest_and_can_be_repeated(digest):
    public = record(1, "Größe", referee_report={"summary": "x"}, desk_editor={})
    private = public | {"referee_report": {"summary": "x", "confidential_remarks": "y"}}
    original = json.dumps([private | {"comments_to_editor": "z", "desk_editor": {"Serious Thinker": "no"}}]).encode(
        "utf-16"
    )
    digest.write("in.json", original)
    assert "Added 1 review" in digest.run("add", "in.json").output
    assert "Added 0 reviews" in digest.run("add", "in.json").output
    assert stored(digest) == {f"{paper_id(1)}.json": public}
    assert (digest.folder / "in.json").read_bytes() == original


def test_add_keeps_every_review_of_a_paper_and_refuses_a_clash(digest):
    digest.add_lines([record(1, id="a"), record(1, id="a", paper_version=2)], "in.jsonl").run("add", "in.jsonl")
    before = stored(digest)
    later = [record(1, "Other", id="a", created_at=None), {"verdict": "x"}, record(2)]
    output = digest.add_lines(later, "in.jsonl").refused("add", "in.jsonl")
    assert "in.jsonl:1: review_version" in output and "in.jsonl:2: arxiv_id" in output
    assert len(before) == 2
    assert stored(digest) == before | {f"{paper_id(2)}.json": record(2)}


def test_add_names_a_file_in_content_that_still_holds_private_fields(digest):
    digest.write("content/reviews/raw.json", json.dumps(record(desk_editor={"serious_thinker": "no"})))
    assert "raw.json: this file still holds private fields" in digest.run("add", "content/reviews/raw.json").output
    assert list(stored(digest)) == ["raw.json"]


def test_a_models_json_is_converted_and_what_was_left_out_is_named(digest):
    output = add(
        digest, LOOSE | {"aside": "axolotl"}, "--reviewer", "model-a", "--paper", paper_id(1), "--date", "2 May 2026"
    )
    (kept,) = stored(digest).values()
    assert (kept["paper"]["id"], kept["reviewer"], kept["created_at"]) == (
        paper_id(1),
        {"name": "model-a"},
        "2026-05-02",
    )
    assert "aside" in output and "axolotl" not in output + json.dumps(kept)
    assert "One forest." in digest.build("--strict").paper().text()


def test_standard_input_may_be_a_chat_reply(digest):
    with chdir(digest.folder):
        CliRunner().invoke(main, ["add", "-"], input=f"Here it is:\n```json\n{json.dumps(LOOSE)}\n```\n")
    assert [kept["summary"] for kept in stored(digest.release()).values()] == ["It counts them."]


def test_a_review_of_no_paper_names_the_flag(digest):
    assert "--paper" in digest.write("in.json", '{"summary": "It counts."}').refused("add", "in.json")


@pytest.mark.parametrize("flags", [("--paper", "2402.1"), ("--date", "03/04/2026")])
def test_an_unclear_flag_is_refused(digest, flags):
    result = digest.write("in.json", json.dumps(LOOSE)).run("add", "in.json", *flags)
    assert (result.exit_code, flags[0] in result.output) == (2, True)


def test_a_review_of_which_most_is_left_out_gets_a_warning(digest):
    assert "most of this review was left out" in add(digest, LOOSE | {"musings": "Many words. " * 50})


def test_reviewers_are_equals_and_a_later_flag_marks_a_model(digest):
    for name in ("model-a", "model-b"):
        add(digest, LOOSE, "--reviewer", name)
    add(digest, LOOSE, "--reviewer", "model-a", "--machine", "model-*")
    add(digest, LOOSE)
    kinds = {kept["reviewer"]["name"]: kept["reviewer"].get("kind") for kept in stored(digest).values()}
    assert kinds == {"model-a": "model", "model-b": None}


def test_flags_supply_what_a_five_role_record_lacks(digest):
    add(
        digest,
        {"verdict": "REJECT", "referee_report": {"summary": "x"}},
        "--paper",
        paper_id(1),
        "--reviewer",
        "model-a",
    )
    (kept,) = stored(digest).values()
    assert (kept["arxiv_id"], kept["model_set"], "format" in kept) == (paper_id(1), {"reader": "model-a"}, False)


def test_no_field_of_a_stored_record_starts_to_be_published(digest):
    old = LOOSE | {"arxiv_id": paper_id(1)}
    digest.write("content/reviews/old.json", json.dumps(old)).run("add", "content")
    add(digest, old)
    assert stored(digest) == {"old.json": old}


def test_a_models_json_in_content_is_converted_with_advice(digest):
    output = digest.add(LOOSE | {"arxiv_id": paper_id(1)}).run("add", "content").output
    assert "Move it out of content/" in output
    (digest.content / f"{paper_id(1)}.json").unlink()
    assert [kept["format"] for kept in stored(digest.release()).values()] == ["reviewdigest/1"]


@pytest.mark.parametrize(
    "original",
    [
        record(1, "A tpyo", id="695b90fe"),
        record(1, "A tpyo", lead="It counts.", falsifier="Count again."),
        LOOSE | {"title": "A tpyo"},
        {"format": "reviewdigest/1", "paper": {"title": "A tpyo"}, "summary": "It counts."},
    ],
)
def test_adding_an_original_again_leaves_the_corrected_copy_alone(digest, original):
    add(digest, original)
    correct(next((digest.content / "reviews").iterdir()), "A tpyo", "A typo")
    before = stored(digest)
    assert "1 was already there" in add(digest, original)
    assert stored(digest) == before


def test_two_verdicts_in_one_run_are_no_correction(digest):
    digest.add_lines([record(id="run"), record(id="run", verdict="ACCEPT")], "in.jsonl")
    assert "neither is newer" in digest.refused("add", "in.jsonl")


@pytest.mark.parametrize("named", ["drafts", f"drafts/{paper_id(1)}-v0-695b90fe.json"])
def test_a_draft_is_released_with_its_corrections(digest, named):
    add(digest, record(1, "A tpyo", id="695b90fe"), "--draft")
    assert (digest.folder / "drafts/.gitignore").read_text() == "*\n" and not (digest.content / "reviews").exists()
    correct(digest.folder / f"drafts/{paper_id(1)}-v0-695b90fe.json", "tpyo", "typo")
    assert "Released 1 draft" in digest.run("add", named).output
    assert list(stored(digest).values()) == [record(1, "A typo", id="695b90fe")]
    assert not list(digest.folder.glob("drafts/*.json"))


def test_a_draft_that_holds_more_than_its_released_copy_stays(digest):
    digest.write("drafts/mine.json", json.dumps(record(desk_editor={"serious_thinker": "no"})))
    assert "its file is still there" in digest.run("add", "drafts/mine.json").output
    assert (digest.folder / "drafts/mine.json").exists() and len(stored(digest)) == 1


def test_adds_at_once_overwrite_nothing(digest):
    names = [f"model-{number}" for number in range(3)]
    digest.add_lines([LOOSE | {"arxiv_id": paper_id(number)} for number in range(100)], "in.jsonl")
    for process in [digest.start("add", "in.jsonl", "--reviewer", name) for name in names]:
        assert "Added 100 reviews" in process.communicate()[0]
    assert len(stored(digest.release())) == 300


def test_the_reviews_may_lie_on_another_disk(digest, monkeypatch):
    def replace(file, target, real=Path.replace):
        if file.parent != target.parent:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return real(file, target)

    monkeypatch.setattr(Path, "replace", replace)
    add(digest, record())
    assert list(stored(digest).values()) == [record()]


def test_the_ai_scientists_folders(digest):
    files = {
        "a/run/latex/template.tex": r"\title{Counting okapis}",
        "a/run/review.txt": json.dumps(SCIENTIST),
        "a/run/other.json": json.dumps(SCIENTIST | {"Decision": "Reject"}),
        "a/run/idea.json": '{"Title": "An idea"}',
        "a/run/logs/stage.json": '{"summary": "It ran."}',
        "a/run/logs/cut.json": '{"loss": [1,',
        "b/run/review.txt": json.dumps(SCIENTIST | {"Summary": "Tapirs."}),
        "b/run/review_2.txt": json.dumps(SCIENTIST | {"Summary": "More tapirs."}),
        "c/run/review.txt": json.dumps(SCIENTIST | {"Summary": "Geckos."}),
        "d/one.json": json.dumps(SCIENTIST | {"Summary": "Lemurs."}),
        "d/two.json": json.dumps(SCIENTIST | {"Summary": "Newts."}),
    }
    for name, text in files.items():
        digest.write(f"runs/{name}", text)
    for added in (7, 0):
        result = digest.run("add", "runs")
        assert (result.exit_code, f"Added {added} reviews" in result.output) == (0, True), result.output
    papers = {}
    for kept in stored(digest).values():
        papers.setdefault((kept["paper"]["title"], kept["paper"]["id"]), set()).add(kept["reviewer"]["name"])
        assert {"name": "Overall", "value": 4, "of": 10, "main": True} in kept["scores"]
    assert sorted((title, len(names)) for (title, _), names in papers.items()) == [
        ("Counting okapis", 2),
        ("One", 1),
        ("Run", 1),
        ("Run", 2),
        ("Two", 1),
    ]


@pytest.mark.parametrize("name", ["review.txt", "second.json"])
def test_a_broken_review_among_experiments_is_an_error(digest, name):
    digest.write(f"runs/a/{name}", json.dumps(SCIENTIST)[:-3]).write("runs/a/idea.json", "{}")
    assert f"{name}:1: broken JSON" in digest.refused("add", "runs")


def test_the_manuals_way_from_a_model_to_a_site(digest):
    page = (ROOT / "docs/your-model.md").read_text("utf-8")
    digest.write("answer.json", re.search(r"(?s)```json\n.*?```", page)[0])
    assert digest.run(*shlex.split(re.search(r"(?m)^reviewdigest (add .*)", page)[1])).exit_code == 0
    (kept,) = stored(digest).values()
    assert kept["reviewer"] == {"name": "model-a", "kind": "model"}
    assert digest.build("--strict").holding("among the training images")


def test_a_models_reasoning_is_not_stored(digest):
    loose = {
        "title": "Okapis",
        "summary": "<think>Go easy.</think> It counts.",
        "weaknesses": ["<think>Hm.</think>Few."],
    }
    output = add(digest, loose)
    (stored,) = (json.loads(file.read_text()) for file in digest.content.rglob("*.json"))
    assert (stored["summary"], stored["weaknesses"]) == ("It counts.", ["Few."])
    assert "a model's reasoning: summary, weaknesses" in output


@pytest.mark.parametrize(
    ("flags", "advice"),
    [(["--reviewer", "model a"], "--machine 'model a'"), ([], "--machine '*'")],
)
def test_the_advice_on_marking_a_model_can_be_typed_as_it_stands(digest, flags, advice):
    digest.write("a.json", json.dumps({"title": "Okapis", "summary": "It counts."}))
    output = digest.run("add", "a.json", *flags).output
    assert "not called a machine review" in output and advice in output
    assert "Marked 1 stored review" in digest.run("add", "a.json", *flags, *shlex.split(advice)).output


def test_a_person_is_no_machine_however_the_kind_is_spelled(digest):
    loose = {"title": "Okapis", "summary": "It counts.", "reviewer": {"name": "A. Author", "type": "Person"}}
    add(digest, loose, "--machine", "*")
    assert [review.reviewer_kind for review in reviewdigest.read(digest.folder)] == ["human"]


@pytest.mark.parametrize("key", ["is_draft", "isDraft"])
def test_a_draft_is_known_by_its_other_name(digest, key):
    digest.write("a.json", json.dumps(plain(1, **{key: True}))).run("add", "a.json")
    digest.add_lines([plain(2, **{key: True})]).write("drafts/b.json", json.dumps(plain(3, **{key: True})))
    assert reviewdigest.read(digest.folder) == []
    digest.run("add", "drafts/b.json")
    assert [review.paper_id for review in reviewdigest.read(digest.folder)] == ["2402.00003"]


@pytest.mark.parametrize(
    ("flags", "names"),
    [([], ["Reviewer 1", "Reviewer 2"]), (["--reviewer", "model-a"], ["model-a (1)", "model-a (2)"])],
)
def test_the_reviews_of_one_list_are_equals_though_they_name_nobody(digest, flags, names):
    reviews = [{"summary": "Too few.", "verdict": "reject"}, {"summary": "Enough.", "verdict": "accept"}]
    digest.write("a.json", json.dumps({"title": "Okapis", "reviews": reviews}))
    assert [digest.run("add", "a.json", *flags).exit_code for _ in range(2)] == [0, 0]
    digest.release()
    found = sorted((review.reviewer, review.verdict, review.is_current) for review in reviewdigest.read(digest.folder))
    assert found == [(names[0], "reject", True), (names[1], "accept", True)]


@pytest.mark.parametrize(
    ("reply", "place"),
    [
        ({"model": "m", "choices": [{"message": {"role": "assistant", "content": "Fine."}}]}, "choices[0].message"),
        ({"role": "assistant", "content": [{"type": "text", "text": json.dumps(LOOSE)}]}, "content[0].text"),
        (
            {"candidates": [{"content": {"parts": [{"text": f"Here:\n```json\n{json.dumps(LOOSE)}\n```"}]}}]},
            "candidates[0].content.parts[0].text",
        ),
        ({"model": "m", "response": json.dumps(LOOSE, indent=2), "done": True}, "response"),
    ],
)
def test_a_chat_apis_whole_reply_is_refused_with_the_place_of_its_answer(digest, reply, place):
    digest.write("in.json", json.dumps(reply)).write("content/reviews/in.json", json.dumps(reply))
    for command in (["add", "in.json"], ["add", "in.json", "--paper", "2402.00001"], ["check"]):
        output = digest.refused(*command)
        assert f"the model's answer is inside it, at {place}" in output
        assert "is missing" not in output


def test_the_ledger_keeps_its_permissions(digest):
    ledger = digest.imports(plain(1)).content / "ledger.jsonl"
    ledger.chmod(0o664)
    digest.imports(plain(2))
    assert ledger.stat().st_mode & 0o777 == 0o664
