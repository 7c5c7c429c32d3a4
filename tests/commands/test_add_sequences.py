"""Whatever an editor does, and in whatever order, no removed word returns and no address moves."""

import json
import random
import re
from itertools import count

import pytest

import reviewdigest
from forums import CHAIRS, comment, review, submission
from support import paper_id, plain, record

WORD = re.compile(r"word\d+x")


class Editor:
    """Each review is known by the word in its finding, such as `review3x`. Every other word may be removed."""

    def __init__(self, digest, seed):
        self.digest, self.random, self.numbers = digest, random.Random(seed), count(1)
        self.removed, self.held, self.hidden, self.addresses = set(), set(), set(), {}
        self.originals, self.day = [], 0
        self.notes = {"paper": submission(authors=[self.word()])}
        self.exports = []

    def word(self, kind="word"):
        return f"{kind}{next(self.numbers)}x"

    def text(self):
        return f"{self.word()} and {self.word()}."

    def files(self, folder):
        return sorted((self.digest.folder / folder).rglob("*.json"))

    def words(self, folder):
        return set(WORD.findall("".join(file.read_text() for file in self.files(folder))))

    def add(self, value):
        flags = ["--draft"] * (self.random.random() < 0.3)
        result = self.digest.write("in.json", json.dumps(value)).run("add", "in.json", *flags)
        assert result.exit_code == 0, result.output

    def add_a_new_original(self):
        name, text, number = self.word("review"), self.text(), len(self.originals)
        date = f"2026-{self.random.randint(1, 12):02}-{number + 1:02}"
        self.originals.append(
            self.random.choice(
                [
                    plain(1, "model-a", id="run", finding=name, summary=text, created_at=date),
                    plain(1, f"model-{number}", finding=name, summary=text),
                    record(1, id="695b90fe", desk_editor={"headline": name}, lead=text, created_at=date),
                    {"arxiv_id": paper_id(2), "model": f"model-{number}", "finding": name, "summary": text},
                ]
            )
        )
        self.add(self.originals[-1])

    def add_an_original_again(self):
        if self.originals:
            self.add(self.random.choice(self.originals))

    def add_a_later_export(self):
        self.day += 1
        name, kind = self.random.choice(list(self.notes)), self.random.choice(["review", "reply", "edit", "withhold"])
        note, edited = self.notes[name], submission(day=self.day)["mdate"]
        if kind == "review" or len(self.notes) == 1:
            name = self.word("review")
            self.notes[name] = review(name, by=f"Reviewer_{self.day}", day=self.day, title=name, summary=self.text())
        elif kind == "reply":
            name = self.word("reply")
            self.notes[name] = comment(name, self.text(), day=self.day)
        elif kind == "edit" and name.startswith("review"):
            rating = {"rating": {"value": f"{self.day + 10}: changed"}}
            self.notes[name] = note | {"mdate": edited, "content": note["content"] | rating}
        elif kind == "withhold":
            self.notes[name] = note | {"mdate": edited, "readers": CHAIRS}
            self.removed |= set(WORD.findall(json.dumps(note))) - self.words("content") - self.words("drafts")
        self.exports.append(list(self.notes.values()))
        if kind == "withhold" or self.random.random() < 0.7:
            self.add(self.exports[-1])

    def add_an_older_export(self):
        if self.exports:
            self.add(self.random.choice(self.exports))

    def remove_a_word(self):
        """From the live records if they hold it, where drafts are easily forgotten. Else from the drafts."""
        if words := sorted(self.words("content") | self.words("drafts")):
            word = self.random.choice(words)
            for file in self.files("content" if word in self.words("content") else "drafts"):
                file.write_text(file.read_text().replace(word, "[removed]"))
            self.removed.add(word)

    def a_live_review(self):
        files = [file for file in self.files("content") if "role" not in json.loads(file.read_text())]
        return self.random.choice(files) if files else None

    def correct_a_name_or_date(self):
        if file := self.a_live_review():
            stored, date = json.loads(file.read_text()), {"created_at": f"{1900 + next(self.numbers)}-01-01"}
            name = {"reviewer": {"name": self.word("name")}} if "format" in stored else date
            file.write_text(json.dumps(stored | self.random.choice([name, date])))

    def make_a_draft(self):
        if (file := self.a_live_review()) and not (stored := json.loads(file.read_text())).get("draft"):
            if self.random.random() < 0.5 and "forum" not in stored["source"]["imported"]:
                file.write_text(json.dumps(stored | {"draft": True}))
                self.held.add((stored["source"]["imported"]["tag"], "for good"))
            else:
                (self.digest.folder / "drafts").mkdir(exist_ok=True)
                file.rename(self.digest.folder / "drafts" / file.name)
                self.held.add((stored["source"]["imported"]["tag"], "until released"))

    def release(self):
        if self.files("drafts"):
            result = self.digest.run("add", "drafts")
            assert result.exit_code == 0 and "is a draft" not in result.output, result.output
            assert self.files("drafts") == [], result.output
            self.held = {held for held in self.held if held[1] == "for good"}

    def hide(self):
        if shown := [item for item in reviewdigest.read(self.digest.folder) if item.paper_id == paper_id(2)]:
            self.hidden.add(self.random.choice(shown).tag)
            rulings = (f'[papers."{paper_id(2)}".reviews.{tag}]\nhidden = true\n' for tag in self.hidden)
            self.digest.write("content/editorial.toml", "".join(rulings))

    def check(self):
        assert not self.removed & self.words("content")
        shown = {item.path: (item.finding, item.scores.get("Rating")) for item in reviewdigest.read(self.digest.folder)}
        assert len(set(shown.values())) == len(shown)
        gone = self.hidden | {tag for tag, _ in self.held}
        self.addresses |= {path: item for path, item in shown.items() if path not in self.addresses}
        assert shown == {path: item for path, item in self.addresses.items() if path[-13:-5] not in gone}


@pytest.mark.parametrize("seed", range(4))
def test_no_removed_word_returns_and_no_address_moves(digest, seed):
    editor = Editor(digest, seed)
    editor.add_a_new_original()
    steps = {
        editor.add_a_new_original: 2,
        editor.add_an_original_again: 2,
        editor.add_a_later_export: 6,
        editor.add_an_older_export: 3,
        editor.remove_a_word: 4,
        editor.correct_a_name_or_date: 2,
        editor.make_a_draft: 1,
        editor.release: 2,
        editor.hide: 1,
    }
    for step in editor.random.choices(list(steps), list(steps.values()), k=40):
        print(step.__name__)
        step()
        editor.check()
