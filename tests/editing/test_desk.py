"""The desk's acts and guards, through the requests that its pages send."""

import json
import threading
from contextlib import closing
from http.client import HTTPConnection

import pytest

from editor import QUEUE, at_the_desk
from forums import comment, review, submission
from reviewdigest.editing.changes import rewrite
from reviewdigest.engine.workspace import locked
from reviewdigest.problems import system_error
from support import ROOT, paper_id, plain, served, wait_for

CHARGE = "The second proof was plainly written by a pangolin in great haste."


def add(digest, records, *flags):
    digest.write("in.json", json.dumps(records))
    result = digest.run("add", "in.json", *flags)
    assert result.exit_code == 0, result.output
    return digest


def stored(digest):
    files = [*digest.content.rglob("*"), *(digest.folder / "drafts").glob("*")]
    return {file: file.read_bytes() for file in files if file.is_file()}


def test_only_the_previews_own_pages_can_act(digest):
    before = stored(add(digest, [plain()], "--draft"))
    with at_the_desk(digest) as editor:
        editor.look()
        order, renamed = editor.order("approve"), editor.host.replace("127.0.0.1", "okapi.example")
        for headers in (
            {"Origin": "https://okapi.example"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
            {"Origin": None},
            {"Host": renamed, "Origin": f"http://{renamed}"},
            {"X-Desk-Secret": None},
            {"X-Desk-Secret": "é" + editor.secret[1:]},
        ):
            assert editor.send(order, **headers)["status"] == 403
        assert editor.send(order | {"file": "content/x.json"})["status"] == 400
        assert editor.send(order | {"review": "../reviewdigest.toml"})["status"] == 409
        assert editor.send(order | {"act": "edit", "field": "paper.id", "text": paper_id(2)})["status"] == 409
        assert stored(digest) == before
        assert editor.secret.encode() not in served(f"http://{editor.host}/__reviewdigest__/preview.js")
        with closing(HTTPConnection(editor.host)) as connection:
            connection.request("GET", "/digest/")
            assert connection.getresponse().getheader("Content-Security-Policy") == "frame-ancestors 'self'"
    for word in ("data-desk", "data-field", "__reviewdigest__"):
        assert digest.build("--drafts").holding(word) == []


def test_a_sitting_is_undone_act_by_act(digest):
    add(digest, [plain(n, finding=f"Finding {n}.") for n in (1, 2, 3)], "--draft")
    states = [stored(digest)]
    with at_the_desk(digest) as editor:
        assert (editor.look()["place"], editor.bar["waiting"]) == (1, 3)
        editor.act("pick", text='It is "odd".')
        states.append(stored(digest))
        assert editor.look()["subject"]["pick"] == 'It is "odd".'
        editor.look(editor.act("approve")["page"])
        states.append(stored(digest))
        assert editor.bar["subject"]["paper"] == paper_id(2) and "content/reviews/" in editor.bar["said"]
        editor.act("pick", text="A quokka.")
        states.append(stored(digest))
        editor.look(editor.act("reject")["page"])
        states.append(stored(digest))
        assert not any(b"quokka" in data or b"Finding 2" in data for data in states[-1].values())
        assert editor.act("approve")["page"] == QUEUE
        assert sorted(digest.build("--strict").listed("archive/2026-02.html")) == [paper_id(1), paper_id(3)]
        for state in reversed(states):
            assert editor.undo()["status"] == 200
            assert stored(digest) == state
        assert editor.look(QUEUE)["undo"] is None and len(editor.bar["records"]) == 3


def test_a_rejection_is_undone_after_another_add(digest):
    with at_the_desk(add(digest, [plain(1)], "--draft")) as editor:
        editor.look()
        editor.act("reject")
        add(digest, [plain(2)], "--draft")
        assert editor.undo()["status"] == 200
    assert digest.run("add", "drafts").exit_code == 0
    assert sorted(digest.build("--strict").listed("index.html")) == [paper_id(1), paper_id(2)]


def test_a_draft_that_changed_since_it_was_read_is_not_approved(digest):
    with at_the_desk(add(digest, [plain()], "--draft")) as editor:
        file = digest.folder / editor.look()["subject"]["file"]
        file.write_text(file.read_text().replace("A claim", "Unread"))
        assert "has changed" in editor.send(editor.order("approve"))["refused"] and file.exists()


def test_an_order_that_comes_twice_acts_once_and_waits_for_add(digest):
    with at_the_desk(digest.add_lines([plain(major_comments=["One.", "Two."])])) as editor:
        editor.look()
        order = editor.order("reply", once="x", text="We agree.", author="The authors", comment=2, date="2026-03-01")
        clicks = [threading.Thread(target=editor.send, args=(order,)) for _ in range(2)]
        with locked(digest.content / "reviews", lambda: None):
            for click in clicks:
                click.start()
            clicks[0].join(0.5)
            assert not (digest.content / "editorial.toml").exists()
        for click in clicks:
            click.join()
        assert "no major comment 3" in editor.send(order | {"once": "y", "comment": 3})["refused"]
    assert len(digest.build("--strict").paper().css("#major-2 [data-reply]")) == 1


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", lambda records: json.dumps(records)),
        ("utf-8-sig", lambda records: "".join(json.dumps(one) + "\r\n" for one in records)),
        ("utf-16", lambda records: json.dumps(records, indent=3, ensure_ascii=False).replace("\n", "\r\n")),
        ("utf-8", lambda records: json.dumps(records, indent=1).replace("\n", "\r\n", 40)),
    ],
)
def test_a_record_that_shares_its_file_is_edited_and_the_rest_stays(digest, encoding, text):
    def written(finding):
        records = [plain(2, finding="Café."), plain(1, finding=finding), plain(3, finding="Café.")]
        return text(records).encode(encoding)

    digest.write("content/all.json", written("Café."))
    with at_the_desk(digest) as editor:
        editor.look()
        editor.edit("finding", 'Few "seeds"\nfor $\\alpha$.')
    assert (digest.content / "all.json").read_bytes() == written('Few "seeds"\nfor $\\alpha$.')


def test_every_text_of_a_five_role_page_can_be_edited(digest):
    sample = json.loads(min((ROOT / "content/reviews").iterdir()).read_bytes()) | {"arxiv_id": paper_id(1)}
    with at_the_desk(digest.add(sample)) as editor:
        editor.look()
        fields = {text.attributes["data-field"] for text in editor.page.css("article [data-field]")}
        assert len(fields) > 20
        for field in fields:
            editor.act(
                "open", field=field, mark=editor.page.css_first(f"[data-field='{field}']").attributes["data-mark"]
            )
        for number, field in enumerate(sorted(fields)[::6]):
            editor.edit(field, f"Wording {number}")
            editor.look()
            assert editor.page.css_first(f"[data-field='{field}']").text().strip() == f"Wording {number}"


def test_removed_words_are_found_in_other_fields_versions_and_replies(digest):
    reply = {"from": "Authors", "text": f"> {CHARGE.upper()}\n\nIt was not."}
    first = plain(id="r", summary=f"Good. {CHARGE}")
    second = plain(id="r", review_version=2, major_comments=[CHARGE, "One forest."], replies=[reply])
    digest.add_lines([first, second, plain(2, summary=CHARGE)])
    digest.write("drafts/a.json", json.dumps(plain(name="model-b", weaknesses=["Fine.", CHARGE[:50]])))
    with at_the_desk(digest) as editor:
        editor.look()
        editor.act("reply", text=f"You wrote: {CHARGE}", author="A. Author", comment=2)
        editor.edit(editor.page.css_first("#major-1 [data-field]").attributes["data-field"], act="remove")
        entered = f'papers."{paper_id(1)}".replies[0].text'
        fields = {repeat["field"] for repeat in editor.look()["repeats"]}
        assert fields == {"summary", "replies[0].text", "weaknesses[1]", entered} and editor.bar["is_edited"]
        assert "One forest." in editor.page.css_first("#major-2").text()
        for repeat in editor.bar["repeats"]:
            editor.act("edit", repeat["review"], field=repeat["field"], mark=repeat["mark"], text="Mended.")
        editor.act("correct", text="We removed a charge.")
        assert editor.look()["repeats"] == [] and not editor.bar["is_edited"]
    assert not any(b"plainly written" in data for file, data in digest.build().files().items() if paper_id(1) in file)


def test_a_held_draft_shows_the_words_that_return(digest):
    with at_the_desk(add(digest, [plain(id="r", summary=f"Good. {CHARGE}")])) as editor:
        editor.look()
        editor.edit("summary", "Good.")
        add(digest, [plain(id="r", review_version=2, summary=f"Good. {CHARGE}")])
        [row] = wait_for(lambda: editor.look(QUEUE)["records"])
        assert row["held"]
        assert editor.look(row["page"])["differences"] == [["summary", [["same", "Good. "], ["ins", CHARGE]]]]


def test_a_failed_write_says_so_and_leaves_the_file_whole(digest, monkeypatch):
    def fill_the_disk(file, data):
        file.write_text("{")
        raise OSError(28, "No space left on device")

    before = stored(digest.add_lines([plain()]))
    monkeypatch.setattr("pathlib.Path.write_bytes", fill_the_disk)
    with pytest.raises(OSError) as raised:
        rewrite(digest.content / "all.jsonl", str.upper)
    assert "all.jsonl: No space left" in str(system_error(raised.value))
    assert stored(digest) == before


def a_forum():
    second = review("rev2", by="Reviewer_cD34")
    return [submission(), review(), second, comment(to="rev1"), comment("com2", "We agree.", to="rev2")]


def test_next_visits_every_page_although_two_drafts_share_one(digest):
    add(digest, a_forum(), "--draft")
    add(digest, [plain() | {"paper": {"id": "openreview:zzzzzzzzzz"}}], "--draft")
    with at_the_desk(digest) as editor:
        rows = editor.look(QUEUE)["records"]
        assert sorted(row["label"] for row in rows if not row["is_review"]) == ["2 replies", "the paper’s details"]
        pages, visited = list(dict.fromkeys(row["page"] for row in rows)), []
        for _ in pages:
            visited.append(editor.bar["next"])
            editor.look(visited[-1])
        assert visited == pages and len(pages) == 4


def test_replies_held_for_an_edited_review_are_not_compared_with_it(digest):
    with at_the_desk(add(digest, a_forum(), "--draft")) as editor:
        editor.look(editor.look(QUEUE)["next"])
        editor.edit(editor.page.css_first("main .prose[data-field]").attributes["data-field"], "Mended.")
        editor.look(editor.look(QUEUE)["next"])
        name = editor.bar["subject"]["label"]
        editor.look(editor.act("approve")["page"])
        assert name.startswith("Reviewer_") and f"({name})" in editor.bar["said"]
        editor.look(editor.act("approve")["page"])
        assert editor.bar["subject"]["label"] == "the paper’s details"
        editor.look(editor.act("approve")["page"])
        assert "you have edited" in editor.bar["subject"]["held"] and editor.bar["touched"] is None
        assert sorted(runs for _, runs in editor.bar["differences"]) == [
            [["ins", "We added a forest."]],
            [["ins", "We agree."]],
        ]


def test_it_says_that_an_approved_drafts_file_has_stayed(digest):
    digest.write("drafts/mine.json", json.dumps(plain(private_note="Ask the chair.")))
    with at_the_desk(digest) as editor:
        editor.look()
        editor.act("approve")
        assert "drafts/mine.json: released, but its file is still there" in editor.look(QUEUE)["warning"]
        editor.undo()
        assert editor.look()["warning"] == ""


def test_it_says_only_once_that_removed_words_stand_nowhere_else(digest):
    with at_the_desk(digest.add_lines([plain(summary=f"Good. {CHARGE}")])) as editor:
        editor.look()
        editor.edit("summary", "Good.")
        assert editor.look()["has_removed"]
        editor.act("correct", text="We removed a charge.")
        assert not editor.look()["has_removed"]


def test_a_file_with_the_longest_name_can_be_rewritten(digest):
    file = digest.write(f"content/{'a' * 250}.json", "{}").content / f"{'a' * 250}.json"
    rewrite(file, lambda text: "[]")
    assert file.read_text() == "[]"
