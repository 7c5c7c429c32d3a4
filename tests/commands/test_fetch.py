import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest

from reviewdigest.commands import arxiv
from support import paper_id, record

UNKNOWN, MALFORMED = paper_id(900), "2499.00001"


def entry(address, title, summary):
    people = "<author><name>First Author</name></author><author><name>Second Author</name></author>"
    text = f"<title>{title}</title><summary>{summary}</summary>"
    return f'<entry><id>{address}</id>{text}{people}<category term="cs.LG"/></entry>'


class Api(BaseHTTPRequestHandler):
    """As arXiv does, it leaves out unknown ids, gives ten by default and rejects a batch for one bad id."""

    def do_GET(self):
        query = parse_qs(urlsplit(self.path).query)
        ids = query["id_list"][0].split(",")
        self.server.requests.append((self.server.clock, ids))
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        entries = [
            entry(f"http://arxiv.org/abs/{name}v2", "Error", "On\n $x$.") for name in ids[::-1] if name != UNKNOWN
        ]
        if MALFORMED in ids:
            status = 400
            entries = [entry("https://arxiv.org/api/errors#id", "Error", f"incorrect id format for {MALFORMED}")]
        self.send_response(status)
        self.send_header("Retry-After", "7")
        self.end_headers()
        page = "".join(entries[: int(query.get("max_results", [10])[0])])
        self.wfile.write(f'<feed xmlns="http://www.w3.org/2005/Atom">{page}</feed>'.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def api(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        server.requests, server.statuses, server.clock = [], [], 0.0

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
    return {row["id"]: row for row in map(json.loads, (digest.content / "papers.jsonl").read_bytes().splitlines())}


def test_only_what_is_missing_is_asked_for_in_batches_at_arxivs_rate(digest, api):
    digest.add(*map(record, range(15)), record(900)).write(
        "content/papers.jsonl", json.dumps({"id": paper_id(0), "mine": 1})
    )
    result = digest.run("fetch")
    assert (result.exit_code, f"has no paper {UNKNOWN}" in result.output) == (0, True)
    assert [(time, len(ids)) for time, ids in api.requests] == [(0, 12), (3, 3)]
    assert len(rows(digest)) == 15 and rows(digest)[paper_id(0)]["mine"] == 1
    assert rows(digest)[paper_id(3)] == {
        "id": paper_id(3),
        "title": "Error",
        "authors": "First Author, Second Author",
        "categories": "cs.LG",
        "abstract": "On $x$.",
    }
    digest.run("fetch")
    assert api.requests[-1][1] == [UNKNOWN]


def test_a_malformed_id_costs_only_itself(digest, api):
    assert digest.add(record(1), record(arxiv_id=MALFORMED)).run("fetch").exit_code == 0
    assert list(rows(digest)) == [paper_id(1)]


def test_retries_wait_as_asked_and_are_bounded_and_progress_is_saved(digest, api):
    api.statuses = [429, 200, 503, 503, 503, 503, 503]
    assert "503" in digest.add(*map(record, range(15))).refused("fetch")
    assert [time for time, _ in api.requests] == [0, 7, 10, 17, 24, 36]
    assert len(rows(digest)) == 12


def test_the_snapshot_is_read_without_the_network(digest, api):
    lines = [{"id": "0704.0001"}, {"id": "hep-th/9901001", "title": "Two\n  lines", "authors": "A", "versions": []}]
    digest.add(record(arxiv_id="hep-th/9901001v2"), record(2)).add_lines(lines, "snapshot.json")
    assert digest.run("fetch", "--from", "snapshot.json").exit_code == 0
    assert ([row["title"] for row in rows(digest).values()], api.requests) == (["Two lines"], [])
    assert "nope.json" in digest.refused("fetch", "--from", "nope.json")
    assert "no line has an id" in digest.write("a.txt", "words").refused("fetch", "--from", "a.txt")
