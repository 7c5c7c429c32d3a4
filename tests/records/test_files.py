import io
import json

import pytest

from reviewdigest.records import scanner
from reviewdigest.records.decode import decode
from reviewdigest.records.read import pieces_of, read_review
from reviewdigest.records.split import Piece, split
from support import Digest, paper_id, record

RECORDS = [record(1, 'Größe "}{" \\'), record(2, "图 [")]
LINES = [json.dumps(item, ensure_ascii=False) for item in RECORDS]
PRETTY = [json.dumps(item, ensure_ascii=False, indent=2) for item in RECORDS]
ARRAY = json.dumps(RECORDS, ensure_ascii=False, indent=1)
FORMS = {
    "array": ARRAY.encode(),
    "array on one line": json.dumps(RECORDS).encode(),
    "lines with gaps": "\r\n\r\n".join(LINES).encode(),
    "lines with commas": ",\n".join(LINES).encode(),
    "run together": "".join(LINES).encode(),
    "indented, one after another": "\n".join(PRETTY).encode(),
    "joined files, each with a mark": b"".join(line.encode("utf-8-sig") for line in LINES),
    "utf-16": ARRAY.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": ARRAY.encode("utf-16-be"),
    "utf-32": ARRAY.encode("utf-32"),
    "chat reply": f"Here they are:\n```json\n{PRETTY[0]}\n```\nand\n```\n{PRETTY[1]}\n```\nAnything else?".encode(),
}


def read(folder, data, name="a.txt"):
    (folder / name).write_bytes(data)
    return [decode(piece.data) for piece in pieces_of(str(folder / name))]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_records(tmp_path, form):
    assert read(tmp_path, FORMS[form]) == RECORDS


@pytest.mark.parametrize("indent", [None, 1])
def test_records_that_straddle_the_scanners_block_are_whole(tmp_path, indent):
    records = [record(n, lead="é\\" * 70_000) for n in range(20)]
    data = "\n".join(json.dumps(item, indent=indent) for item in records).encode()
    assert len(data) > 4 * scanner.MOST_BYTES
    assert read(tmp_path, data) == records


def test_nan_is_missing_and_half_an_emoji_is_replaced():
    assert decode(rb'{"a": NaN, "b": "x\ud83d"}') == {"a": None, "b": "x\ufffd"}


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        (b'{"arxiv_id": "2402.00009",\n "lead": "$\\sigma$"}', 2, "a lone backslash"),
        (b'{\n"arxiv_id": "2402.00009",\n"lead": "cut', 3, "cut off"),
        ('{\n"lead": "Größe"}'.encode("cp1252"), 2, "unknown encoding"),
        (b"{'arxiv_id': 1}", 1, "Python's notation"),
        (b'{"a": 1,\n}', 2, "comma"),
        (b"[7]", 1, "expected a record"),
        (b"[\n" + LINES[0].encode() + b",\n", 3, "never closes"),
        (b" \n", 1, "empty"),
        (b'{"a":' * 65 + b"1" + b"}" * 65, 1, "limit of 64 levels"),
        (b'{"a":' * 50_000, 1, "limit of 64 levels"),
        (json.dumps(record(9, lead="x" * 1_100_000)).encode(), 1, "limit is 1 MB"),
        (json.dumps(record(9, referee_report={"major_comments": 7}), indent=1).encode(), 10, "found the number 7"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_line(digest, data, line, cause):
    (problem,) = digest.write("content/bad.json", data).problems()
    assert (problem["severity"], problem["file"], problem["line"]) == ("error", "content/bad.json", line)
    assert cause in problem["message"]
    assert problem["hint"]


def test_sixty_four_levels_are_allowed(tmp_path):
    assert len(read(tmp_path, b'{"a":' * 64 + b"1" + b"}" * 64)) == 1


@pytest.mark.parametrize("broken", ['{"a": "cut', '{"a": [', '{"a": 1,', "oops", '{"a": "x"y"}'])
def test_a_broken_line_costs_only_itself(digest, broken):
    digest.write("content/a.jsonl", "\n".join([LINES[0], broken, LINES[1], json.dumps(record(3))]))
    assert digest.refused().count("content/a.jsonl:2: ") == 1
    assert not digest.site.exists()
    assert sorted(digest.build("--keep-going").listed("index.html")) == [paper_id(n) for n in (1, 2, 3)]
    assert "Skipped" in digest.output


def test_names_and_clutter(digest, tmp_path):
    digest.write("content/a b/Ü.NDJSON", LINES[0]).write("content/x.Txt", LINES[1].encode("utf-16"))
    digest.write("content/.hidden.json", "{").write("content/todo.txt", "[ ] call back").write("content/a.pdf", "x")
    assert digest.build().files() == Digest(tmp_path / "clean").add(*RECORDS).build().files()
    assert "content/todo.txt:1: skipped" in digest.output


def test_no_records_is_an_error(digest):
    assert "found no records" in digest.refused()
    assert "nowhere: no such file or folder" in digest.refused("build", "nowhere")


def test_many_problems_are_grouped_and_capped(digest):
    output = digest.add_lines({"arxiv_id": paper_id(n)} for n in range(60)).refused()
    assert output.count("verdict: this required field is missing") == 20
    assert output.count("Add the verdict") == 1
    assert "40 more" in output
    assert len(digest.problems()) == 60


def test_a_console_that_is_not_utf8(digest):
    digest.add(record(1, "图网络", falsifier=r"$\nosuch 图$")).write("content/ü.json", LINES[1])
    process = digest.start("build", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0", PYTHONIOENCODING="cp1252")
    output = process.communicate()[0]
    assert (process.returncode, r"\u56fe" in output) == (0, True), output
    assert digest.paper().css_first("h1").text() == "图网络"


@pytest.mark.parametrize("bad", [r'{"arxiv_id": "$\sigma$"}', json.dumps({"arxiv_id": "x" * 3_000_000})], ids=len)
def test_a_bad_record_in_an_array_on_one_line_costs_only_itself(tmp_path, bad):
    (tmp_path / "a.json").write_text(f"[{LINES[0]}, {bad}, {LINES[1]}]", "utf-8")
    with (tmp_path / "a.json").open("rb") as file:
        are_read = [isinstance(item, Piece) and bool(read_review(item.data)[0]) for item in split(file, "a.json")]
    assert are_read == [True, False, True]


@pytest.mark.parametrize(
    "start",
    [
        "[THINK]{}[/THINK]",
        '<|channel|>analysis<|message|>{"a": 1}<|channel|>final<|message|>',
        "Hm.</think>",
        '{"a": "first try"}\nNo, that is unfair.\n</think>\n',
    ],
)
def test_reasoning_before_a_files_json_is_passed_over(tmp_path, start):
    assert read(tmp_path, (start + LINES[0]).encode()) == RECORDS[:1]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.md", "[Summary](#s)\n\nIt counts.", "this is Markdown, which is not read"),
        ("a.CSV", 'title,review\nOkapis,"{""a"": 1}"\n', "this is CSV, which is not read"),
        ("a.json", "# Summary\n\nIt counts.", "this is not JSON, and Markdown and CSV are not read"),
    ],
)
def test_a_file_of_another_kind_is_not_called_broken(name, text, message):
    assert [problem.message for problem in split(io.BytesIO(text.encode()), name)] == [message]
