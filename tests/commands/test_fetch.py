import errno
import json
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest

from reviewdigest.commands.fetch import arxiv
from reviewdigest.project.arxiv_rows import read_papers
from support import paper_id, record

UNKNOWN, MALFORMED, UNTITLED = paper_id(900), "2499.00001", paper_id(901)
STORE = "content/papers.jsonl"


def entry(address, title, summary, more=""):
    people = "<author><name>A. Author</name></author><author><name>B. Author</name></author>"
    text = f"<title>{title}</title><summary>{summary}</summary>{more}"
    return f'<entry><id>{address}</id>{text}{people}<category term="cs.LG"/></entry>'


def paper_entry(asked):
    """Every paper is at v3, the first to be called "Error" and to have appeared in a journal."""
    name, _, version = asked.partition("v")
    if version in ("1", "2"):
        return entry(f"http://arxiv.org/abs/{asked}", f"Title {version}", "Earlier.")
    journal = "<arxiv:journal_ref>J. Tests\n 1</arxiv:journal_ref><arxiv:doi>10.1/x</arxiv:doi>"
    return entry(f"http://arxiv.org/abs/{name}v3", " " if name == UNTITLED else "Error", "On\n $x$.", journal)


def feed(*entries, total=None):
    names = 'xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns:o="http://a9.com/-/spec/opensearch/1.1/"'
    count = f"<o:totalResults>{len(entries) if total is None else total}</o:totalResults>"
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {names}>{count}{"".join(entries)}</feed>'


def api_error(message):
    return feed(entry("https://arxiv.org/api/errors#x", "Error", message))


def reply(status, body="", *headers):
    return "\r\n".join([f"HTTP/1.0 {status} Status", *headers, "", body]).encode()


class Api(BaseHTTPRequestHandler):
    """As arXiv does, it leaves out unknown ids, gives ten by default and rejects a batch for one bad id.

    Its `script` comes first: bytes to send, a function to call, or None for the usual answer.
    """

    def do_GET(self):
        query = parse_qs(urlsplit(self.path).query)
        ids = query["id_list"][0].split(",")
        self.server.requests.append((self.server.clock, ids))
        step = self.server.script.pop(0) if self.server.script else None
        if scripted := step(self.wfile) if callable(step) else step:
            self.wfile.write(scripted)
        elif "atom+xml" not in self.headers.get("Accept", ""):
            self.wfile.write(reply(406))
        elif MALFORMED in ids:
            self.wfile.write(reply(400, api_error(f"incorrect id format for {MALFORMED}")))
        else:
            entries = [paper_entry(name) for name in ids[::-1] if name != UNKNOWN]
            self.wfile.write(reply(200, feed(*entries[: int(query.get("max_results", [10])[0])], total=len(entries))))


@pytest.fixture
def api(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as server:
        server.requests, server.script, server.clock = [], [], 0.0
        server.handle_error = lambda *_: None  # a client that gives up is expected

        def sleep(seconds):
            server.clock += seconds

        monkeypatch.setattr(arxiv, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: server.clock))
        monkeypatch.setattr(arxiv, "BATCH", 12)
        monkeypatch.setenv(arxiv.ADDRESS_VARIABLE, f"http://127.0.0.1:{server.server_port}/api/query")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def rows(digest):
    return {row["id"]: row for row in map(json.loads, (digest.folder / STORE).read_bytes().splitlines())}


def fetched(digest, *flags):
    result = digest.run("fetch", *flags)
    assert result.exit_code == 0, result.output
    return result.output


def test_only_what_is_missing_is_asked_for_in_batches_at_arxivs_rate(digest, api):
    mine = {"id": paper_id(0), "title": "Mine"}
    digest.add(*map(record, range(15)), record(900)).write(STORE, json.dumps(mine))
    assert f"has no paper {UNKNOWN}" in fetched(digest)
    assert [(time, len(ids)) for time, ids in api.requests] == [(0, 12), (3, 3)]
    assert len(rows(digest)) == 15 and rows(digest)[paper_id(0)] == mine
    assert rows(digest)[paper_id(3)] == {
        "id": paper_id(3),
        "title": "Error",
        "authors": "A. Author, B. Author",
        "categories": "cs.LG",
        "abstract": "On $x$.",
        "latest_version": 3,
        "journal_ref": "J. Tests 1",
        "doi": "10.1/x",
    }
    fetched(digest)
    assert api.requests[-1][1] == [UNKNOWN]


def test_the_title_is_that_of_the_version_reviewed(digest, api):
    versions = [(1, 1), (1, 2), (2, 3), (3, 9)]
    fetched(digest.add_lines(record(number, paper_version=version) for number, version in versions))
    assert api.requests[1][1] == [f"{paper_id(1)}v2"]
    found = [(row["title"], row["latest_version"], row["doi"]) for _, row in sorted(rows(digest).items())]
    assert found == [("Title 2", 3, "10.1/x"), ("Error", 3, "10.1/x"), ("Error", 3, "10.1/x")]


def test_a_later_title_never_stands_in_for_the_reviewed_one(digest, api):
    api.script = [None, reply(403)]
    digest.add(record(1, paper_version=1), record(2)).refused("fetch")
    assert list(rows(digest)) == [paper_id(2)]


def test_refresh_keeps_titles_and_the_editors_own_keys(digest, api):
    own = {"id": f"arXiv:{paper_id(1)}", "title": "Corrected", "latest_version": 1, "mine": [2**70, "\ud83d"]}
    first = {"id": paper_id(1), "title": "Replaced by the next row"}
    digest.add(record(1, paper_version=1)).add_lines([first, own], STORE)
    assert "Every paper is named" in fetched(digest)
    assert "Saved 1 paper" in fetched(digest, "--refresh")
    assert list(rows(digest).values()) == [
        first,
        own | {"latest_version": 3, "journal_ref": "J. Tests 1", "doi": "10.1/x"},
    ]
    assert "Saved 0 papers" in fetched(digest, "--refresh")
    assert [ids for _, ids in api.requests] == [[paper_id(1)]] * 2


def test_a_row_with_no_title_does_not_count(digest, api):
    digest.add(record(1), record(901)).add_lines([{"id": paper_id(1), "title": "", "authors": "Mine"}], STORE)
    assert f"arXiv sent no title for {UNTITLED}" in fetched(digest)
    assert [(row["title"], row["authors"]) for row in rows(digest).values()] == [("Error", "Mine")]
    digest.add_lines([{"id": UNTITLED, "authors": "A"}], "snapshot.json")
    assert f"no title for {UNTITLED}" in fetched(digest, "--from", "snapshot.json")
    assert list(rows(digest)) == [paper_id(1)]


MINE = {"id": paper_id(1), "title": "Gödel"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    ("before", "inside", "after"),
    [
        ("", json.dumps(MINE), "\r\n"),
        ("", json.dumps([MINE], indent=2), ""),
        ("From a chat:\n```json\n", json.dumps(MINE, ensure_ascii=False), "\n```\nThat is all."),
        ("```\n", json.dumps([MINE]), "\n```\n"),
        ("", "[]", "\n"),
    ],
)
def test_a_store_keeps_its_shape_and_encoding(digest, api, before, inside, after, encoding):
    fetched(
        digest.add(record(1), record(2), record(3)).write(STORE, (before + inside + after).encode(encoding)),
        "--refresh",
    )
    data = (digest.folder / STORE).read_bytes()
    papers, problems = read_papers({STORE: data})
    assert [row.latest_version for row in papers.values()] == [3, 3, 3] and problems == []
    assert papers[paper_id(1)].title == ("Error" if inside == "[]" else "Gödel")
    text = data.decode(encoding)
    assert json.detect_encoding(data) == encoding and text.startswith(before) and text.endswith(after)
    body = text.removeprefix(before).removesuffix(after)
    assert len(json.loads(body) if inside.startswith("[") else list(map(json.loads, body.splitlines()))) == 3


def test_an_edit_made_during_a_fetch_is_kept(digest, api):
    def edit(_):
        digest.add_lines([MINE], STORE)

    api.script = [edit]
    fetched(digest.add(record(1), record(2)))
    assert [row["title"] for row in rows(digest).values()] == ["Gödel", "Error"]


def test_a_full_disk_leaves_the_store_whole(digest, api, monkeypatch):
    digest.add(record(2)).add_lines([MINE], STORE)
    write = Path.write_bytes

    def fill(file, data):
        if "papers.jsonl" not in file.name:
            return write(file, data)
        write(file, data[:5])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill)
    assert "papers.jsonl: No space left" in digest.refused("fetch")
    assert list(rows(digest).values()) == [MINE] and not list(digest.content.glob(".*"))


def test_a_broken_store_is_named_and_left_alone(digest, api):
    assert "papers.jsonl:1: broken JSON" in digest.add(record()).write(STORE, '{"id": ').refused("fetch")
    assert ((digest.folder / STORE).read_text(), api.requests) == ('{"id": ', [])


@pytest.mark.parametrize("script", [[], [reply(400, api_error("incorrect id format"))]])
def test_a_malformed_id_costs_only_itself(digest, api, script):
    api.script = list(script)
    assert f"arXiv refused {MALFORMED}" in fetched(digest.add(record(1), record(arxiv_id=MALFORMED)))
    assert list(rows(digest)) == [paper_id(1)]


def test_retries_wait_as_asked_and_are_bounded_and_progress_is_saved(digest, api):
    api.script = [reply(429, "", "Retry-After: 7"), None, *[reply(503, "", "Retry-After: 7")] * 5]
    assert "503" in digest.add(*map(record, range(15))).refused("fetch")
    assert [time for time, _ in api.requests] == [0, 7, 10, 17, 24, 36]
    assert len(rows(digest)) == 12


@pytest.mark.parametrize(
    ("asked", "times"),
    [
        ("Thu, 01 Jan 2026 00:00:40 GMT", [0, 40]),
        ("Thu Jan  1 00:00:40 2026", [0, 40]),
        ("Wed, 31 Dec 2025 00:00:00 GMT", [0, 3]),
        ("soon", [0, 3]),
        ("Fri, 02 Jan 2026 00:00:00 GMT", [0]),
    ],
)
def test_a_date_to_retry_after_is_obeyed(digest, api, asked, times):
    api.script = [reply(503, "", "Date: Thu, 01 Jan 2026 00:00:00 GMT", f"Retry-After: {asked}")]
    output = digest.add(record()).run("fetch").output
    assert [time for time, _ in api.requests] == times
    assert ("a wait of 1,440 minutes" in output) == (len(times) == 1)


PASSING = {
    "406": reply(406),
    "the reply is empty": reply(200),
    "reply is empty": reply(200, feed(total=1)),
    "the database is down": reply(200, api_error("the database is down")),
    "not an Atom feed": reply(200, "<html/>"),
    "unknown encoding": reply(200, '<?xml version="1.0" encoding="x-odd"?>' + feed()),
    "multi-byte": reply(200, '<?xml version="1.0" encoding="shift_jis"?>' + feed()),
    "cannot be read": reply(200, feed()[:30], "Content-Length: 999"),
    "503": reply(503, "ff\r\ncut", "Transfer-Encoding: chunked"),
    "[2J": b"\x1b[2J\r\n",
}


@pytest.mark.parametrize("cause", PASSING)
def test_a_passing_fault_is_retried_and_a_lasting_one_is_named(digest, api, cause):
    api.script = [PASSING[cause]] * 5
    output = digest.add(record()).refused("fetch")
    assert cause in output and "has no paper" not in output and "\x1b" not in output
    assert "Saved 1 paper" in fetched(digest) and len(api.requests) == 6


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (reply(400, api_error("max_results is too large")), "max_results is too large"),
        (reply(400, "ff\r\ncut", "Transfer-Encoding: chunked"), "it answered 400"),
        (reply(400, '<?xml version="1.0" encoding="x-odd"?><a/>'), "it answered 400"),
    ],
)
def test_a_refusal_is_named_and_not_repeated(digest, api, answer, cause):
    api.script = [answer]
    assert cause in digest.add(record(1), record(2)).refused("fetch") and len(api.requests) == 1


def test_an_empty_or_short_feed_says_nothing_about_a_paper(digest, api):
    api.script = [reply(200, feed())] * 3 + [reply(200, feed(paper_entry(paper_id(1)), total=2))]
    empty, short = fetched(digest.add(record(1), record(2))), fetched(digest)
    assert f"empty, so {paper_id(1)} was not fetched" in empty and f"incomplete, so {paper_id(2)}" in short
    assert "has no paper" not in empty + short and list(rows(digest)) == [paper_id(1)]


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX: ", reply(200), reply(503)])
def test_a_reply_that_trickles_has_a_deadline(digest, api, monkeypatch, start):
    over = threading.Event()

    def trickle(connection):
        connection.write(start)
        while not over.wait(0.01):
            connection.write(b" ")

    monkeypatch.setattr(arxiv, "_SECONDS_FOR_A_REPLY", 0.1)
    api.script = [trickle] * 4
    try:
        assert "no whole reply came within 0.1 s" in digest.add(record()).refused("fetch")
    finally:
        over.set()


def test_a_certificate_failure_is_named_and_not_retried(digest, api, tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out cert"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    api.get_request = lambda: (context.wrap_socket(api.socket.accept()[0], server_side=True), None)
    monkeypatch.setenv(arxiv.ADDRESS_VARIABLE, f"https://127.0.0.1:{api.server_port}/api/query")
    output = digest.add(record()).refused("fetch")
    assert "certificate is not trusted" in output and "SSL_CERT_FILE" in output and "Trying again" not in output


def test_an_address_that_is_none_is_explained(digest, monkeypatch):
    monkeypatch.setenv(arxiv.ADDRESS_VARIABLE, "no address")
    assert f"Check {arxiv.ADDRESS_VARIABLE}" in digest.add(record()).refused("fetch")


def test_the_snapshot_is_read_without_the_network(digest, api):
    versions = [{"version": f"v{number}"} for number in (1, 2, 3)]
    row = {"id": "hep-th/9901001", "title": "Two\n  lines", "versions": versions, "journal-ref": "J. 1", "doi": None}
    digest.add(record(arxiv_id="hep-th/9901001v2"), record(2)).add_lines([{"id": "0704.0001"}, row], "snapshot.json")
    output = fetched(digest, "--from", "snapshot.json")
    assert "the title here is v3's" in output and f"snapshot.json has no paper {paper_id(2)}" in output
    (saved,) = rows(digest).values()
    assert (saved["title"], saved["latest_version"], saved["journal_ref"], api.requests) == ("Two lines", 3, "J. 1", [])
    assert "nope.json" in digest.refused("fetch", "--from", "nope.json")
    assert "no line has an id" in digest.write("a.txt", "words").refused("fetch", "--from", "a.txt")
    assert "an array" in digest.write("a.json", json.dumps([row])).refused("fetch", "--from", "a.json")
    deep = f'{{"id": "{paper_id(2)}", "title": {"[" * 5000}{"]" * 5000}}}'
    assert "deep.json:1: nested more deeply" in fetched(digest.write("deep.json", deep), "--from", "deep.json")


def test_an_old_snapshot_takes_nothing_back(digest):
    stored = [{"id": paper_id(number), "title": "T", "latest_version": 2, "doi": "10.1/x"} for number in (1, 2)]
    old = [{"id": paper_id(1), "title": "U", "versions": ["v1"]}, {"id": paper_id(2), "title": "U", "versions": ["v2"]}]
    digest.add(record(1), record(2)).add_lines(stored, STORE).add_lines(old, "snapshot.json")
    fetched(digest, "--refresh", "--from", "snapshot.json")
    assert list(rows(digest).values()) == stored


def test_only_arxiv_papers_are_asked_for_drafts_included(digest, api):
    elsewhere = {"format": "reviewdigest/1", "paper": {"id": "doi:10.1101/2024.01.01.1"}, "summary": "Fine."}
    assert "nothing to fetch" in fetched(digest.write("content/doi.json", json.dumps(elsewhere)))
    digest.add(record(1, paper_version=1), record(2, draft=True))
    fetched(digest.add_lines([record(1, paper_version=2), record(3, paper_version=2)], "drafts/new.jsonl"))
    assert api.requests[0][1] == [paper_id(1), paper_id(2), paper_id(3)]
    assert [row["title"] for row in rows(digest).values()] == ["Title 1"]
    assert (digest.folder / "drafts/.gitignore").read_text() == "*\n"
    waiting = (digest.folder / "drafts/papers.jsonl").read_text().splitlines()
    assert sorted(json.loads(line)["title"] for line in waiting) == ["Error", "Title 2"]

    api.requests.clear()
    fetched(digest.add(record(3, paper_version=2)))
    assert (api.requests, [row["title"] for row in rows(digest).values()]) == ([], ["Title 1", "Title 2"])
