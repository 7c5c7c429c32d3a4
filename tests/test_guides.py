"""The guides, followed as printed. The script that calls a model has a test of its own, with a stand-in provider."""

import json
import re
import shlex
import subprocess

import pytest

import forums
from editor import QUEUE, at_the_desk
from support import BASE_URL, ROOT, Digest, previewing, served

REVIEW = "papers/2504.14762-v2-695b90fe.html"


def blocks(page):
    return re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / page).read_text("utf-8"))


class Reader:
    """Someone at a terminal, who publishes to a repository on their own disk."""

    def __init__(self, folder):
        self.digest, self.remote, self.printed = Digest(folder), folder / "remote.git", ""

    def follow(self, commands):
        for line in commands.splitlines():
            command, _, into = line.partition(" > ")
            program, *arguments = shlex.split(command)
            if program == "cd":
                self.digest = Digest(self.digest.folder / arguments[0])
                self._start_a_repository()
            elif program == "mkdir":
                (self.digest.folder / arguments[0]).mkdir()
            else:
                assert program == "reviewdigest"
                self._run(arguments, into)

    def _run(self, arguments, into):
        if arguments == ["serve"]:
            with previewing(self.digest) as (address, _):
                assert b"data-paper" in served(address)
            return
        is_pattern = re.compile(r"\*.*\.json").search
        named = [file for word in arguments for file in (self.digest.folder.glob(word) if is_pattern(word) else [word])]
        result = self.digest.run(*named, *(["--base-url", BASE_URL] if arguments[0] == "publish" else []))
        assert result.exit_code == 0, result.output
        self.printed += result.output
        if into:
            self.digest.write(into, result.stdout)

    def _start_a_repository(self):
        steps = ["init -q", "config user.name Editor", "config user.email editor@lab.example"]
        for step in (
            *map(str.split, steps),
            ["init", "-q", "--bare", self.remote],
            ["remote", "add", "origin", self.remote],
        ):
            subprocess.run(["git", *step], cwd=self.digest.folder, check=True)

    def published(self, path):
        return subprocess.run(["git", "show", f"gh-pages:{path}"], cwd=self.remote, capture_output=True).stdout.decode()


def test_the_readme_shows_the_sample(sample):
    assert blocks("README.md")[0] == ("sh", "pip install .\nreviewdigest serve\n")
    with previewing(Digest(sample.folder)) as (address, _):
        assert served(address).count(b"data-paper") == 5


def test_a_conference_from_openreview(tmp_path):
    reviews = [forums.review(), forums.review("rev2", by="Reviewer_AIRev1", rating="1: reject")]
    (tmp_path / "export-0.json").write_text(json.dumps([forums.submission(), *reviews, forums.comment()]))
    reader, settings = Reader(tmp_path), ""
    for kind, text in blocks("docs/conference.md"):
        if kind == "toml":
            reader.digest.write("reviewdigest.toml", settings := text + settings)
        else:
            reader.follow(text)
    home = reader.published("index.html")
    assert all(
        text in home for text in ("Our conference", "Rating 1 · 6 of 10", "First model", "1 by models, 1 by people")
    )
    assert reader.digest.problems() == []


def test_a_weekly_digest_from_a_model(tmp_path):
    reader, steps = Reader(tmp_path), blocks("docs/your-model.md")
    start, _script, _running_it, weekly, adding = (text for kind, text in steps if kind == "sh")
    files = dict(steps)
    reader.follow(start)
    reader.digest.write("reviewdigest.toml", files["toml"] + (reader.digest.folder / "reviewdigest.toml").read_text())
    reader.digest.write("answer.json", files["json"])
    reader.follow(f"{adding.strip()} --draft")
    with at_the_desk(reader.digest) as editor:
        editor.look(editor.look(QUEUE)["next"])
        editor.act("pick", text="It counts animals from the air.")
        editor.act("approve")
    reader.follow(weekly.removeprefix("reviewdigest serve\n"))
    mail = (reader.digest.folder / "newsletter.html").read_text("utf-8")
    for text in ("It counts animals from the air.", "measured on the training images"):
        assert text in mail and text in reader.published("issues/2026-W33.html")
    assert 'href="https://lab.example/my-digest/papers/' in mail


@pytest.mark.parametrize(
    ("act", "shown", "said"),
    [
        ("reply", "Authors replied", "edited"),
        ("correct", "data-corrected", "edited"),
        ("withdraw", "was withdrawn", "withdrawn"),
        ("hide", "", "hidden"),
    ],
)
def test_when_an_author_complains(tmp_path, act, shown, said):
    reader = Reader(tmp_path)
    start, publish = (text for _, text in blocks("docs/complaints.md"))
    reader.follow(start.replace("reviewdigest serve", "reviewdigest publish"))
    reader.printed = ""
    with at_the_desk(reader.digest) as editor:
        editor.look("papers/2504.14762.html")
        editor.act(act, text="(Their words, or yours.)", author="The authors", comment=3)
    reader.follow(publish)
    page = reader.published("papers/2504.14762.html")
    assert shown in page and bool(page) == bool(reader.published(REVIEW)) == bool(shown)
    assert said in reader.printed.lower()
