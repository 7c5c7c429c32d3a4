"""A digest's folder to test in, and ways to read what it builds."""

import gzip
import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import chdir, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from click.testing import CliRunner
from selectolax.lexbor import LexborHTMLParser

from reviewdigest.cli import main

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = {path.stem: json.loads(path.read_bytes()) for path in sorted((ROOT / "content/reviews").glob("*.json"))}
BASE_URL = "https://lab.example/digest"


def paper_id(number):
    return f"2402.{number:05d}"


def record(number=1, claim="A claim", keywords=(), **fields):
    pith = {"feed_headline": claim, "keywords": list(keywords)}
    created = f"2026-02-{number % 28 + 1:02d}T10:00:00Z"
    return {"arxiv_id": paper_id(number), "verdict": "REJECT", "created_at": created, "pith_extraction": pith} | fields


def plain(number=1, name="model-a", **fields):
    return {
        "format": "reviewdigest/1",
        "paper": {"id": paper_id(number)},
        "reviewer": {"name": name, "kind": "model"},
        "created_at": "2026-02-02",
        "verdict": "reject",
        "headline": "A claim",
        "finding": f"What {name} found.",
    } | fields


class Digest:
    def __init__(self, folder):
        self.folder, self.content, self.site = folder, folder / "content", folder / "site"
        self.content.mkdir(parents=True, exist_ok=True)

    def write(self, name, data):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data if isinstance(data, bytes) else data.encode())
        return self

    def add(self, *records):
        for item in records:
            self.write(f"content/{item['arxiv_id'].replace('/', '-')}.json", json.dumps(item))
        return self

    def add_lines(self, records, name="content/all.jsonl"):
        return self.write(name, "".join(json.dumps(item) + "\n" for item in records))

    def run(self, *arguments):
        with chdir(self.folder):
            return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)

    def imports(self, value, *flags):
        """Gives a JSON value to `add`."""
        return self.write("in.json", json.dumps(value)).release("in.json", *flags)

    def release(self, *arguments):
        result = self.run("add", *arguments or ["drafts"])
        assert result.exit_code == 0, result.output
        self.output = result.output
        return self

    def files_with(self, words, folder):
        files = sorted((self.folder / folder).rglob("*.json*"))
        return [file for file in files if words.encode() in file.read_bytes()]

    def start(self, *arguments, **environment):
        """The command in a process of its own."""
        return subprocess.Popen(
            [sys.executable, "-m", "reviewdigest", *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def build(self, *flags):
        result = self.run("build", "--base-url", BASE_URL, *flags)
        assert result.exit_code == 0, result.output
        self.output = result.output
        return self

    def refused(self, *arguments):
        result = self.run(*arguments or ["build"])
        assert result.exit_code == 1, result.output
        return result.output

    def problems(self):
        """Without the note that nearly every test's digest would get."""
        found = json.loads(self.run("check", "--json").stdout)["problems"]
        return [problem for problem in found if "has no contact" not in problem["message"]]

    def page(self, path):
        return LexborHTMLParser((self.site / path).read_text("utf-8"))

    def paper(self, number=1):
        return self.page(f"papers/{paper_id(number)}.html")

    def listed(self, path):
        return [card.attributes["data-paper"] for card in self.page(path).css("[data-paper]")]

    def files(self):
        paths = (path for path in self.site.rglob("*") if path.is_file())
        return {path.relative_to(self.site).as_posix(): path.read_bytes() for path in paths}

    def holding(self, word):
        opened = {
            name: gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data for name, data in self.files().items()
        }
        return sorted(name for name, data in opened.items() if word.encode() in data)


def words(node):
    return " ".join(node.text().split())


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def served(address):
    """The body of the reply, whatever its status."""
    parts = urlsplit(address)
    with closing(HTTPConnection(parts.netloc, timeout=60)) as connection:
        connection.request("GET", parts.path)
        return connection.getresponse().read()


@contextmanager
def previewing(digest, *flags):
    """`serve` on a free port. Gives the site's address, and a list that fills with what it prints."""
    process, printed = digest.start("serve", "--port", "0", "--no-open", "--base-url", BASE_URL, *flags), []
    threading.Thread(target=lambda: [printed.append(line) for line in process.stdout], daemon=True).start()
    try:
        yield wait_for(lambda: re.search(r"http://127\S+", "".join(printed)))[0], printed
    finally:
        process.terminate()
        process.wait(30)
