"""The manual's script, run with OpenReview's own client against a stand-in for its server."""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from forums import VENUE, comment, review, submission
from support import ROOT


def script(page):
    return re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"))[1]


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        account = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.answer(
            account["id"] == "editor@lab.example", {"token": "made-up", "user": {"profile": {"id": "~An_Editor1"}}}
        )

    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        details = {"details": {"replies": [review(), comment()]}} if query.get("details") == "replies" else {}
        is_first_page = query["invitation"] == f"{VENUE}/-/Submission" and "after" not in query
        notes = [submission() | details] * is_first_page
        self.answer(self.headers["Authorization"] == "Bearer made-up", {"notes": notes, "count": len(notes)})

    def answer(self, is_signed_in, body):
        self.send_response(200 if is_signed_in else 403)
        self.end_headers()
        self.wfile.write(json.dumps(body if is_signed_in else {}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def address():
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_script_saves_an_export_with_its_reviews_and_replies(digest, address):
    code = script("openreview.md").replace("https://api2.openreview.net", address)
    assert address in code and "openreview.net" not in code
    code = re.sub(r'venue = ".*"', f'venue = "{VENUE}"', code)
    account = {"OPENREVIEW_USERNAME": "editor@lab.example", "OPENREVIEW_PASSWORD": "made-up", "no_proxy": "*"}
    subprocess.run([sys.executable, "-c", code], cwd=digest.folder, env=os.environ | account, check=True, timeout=120)
    assert digest.run("add", *digest.folder.glob("export-*.json")).exit_code == 0
    assert all(map(digest.build("--strict").holding, ["Counting okapis", "One forest only.", "We added a forest."]))
