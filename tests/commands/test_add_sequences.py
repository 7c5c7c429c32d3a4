"""Whatever an editor does, and in whatever order, no removed word returns and no address changes hands."""

import json
import random
import re
import shutil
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
        self.removed, self.hidden, self.addresses = set(), set(), {}
        self.originals, self.day = [], 0
        self.notes = {"paper": submission(authors=[self.word()])}
        self.exports = []

    def word(self, kind="word"):
        return f"{kind}{next(self.numbers)}x"

    def text(self):
        return f"{self.word()} and {self.word()}."

    def files(self, folder):
        return sorted((self.digest.folder / folder).rglob("*.json"))

    def add(self, value):
        self.digest.imports(value, *["--draft"] * (self.random.random() < 0.3))

    def add_a_new_original(self):
        name, text, number = self.word("review"), self.text(), len(self.originals) + 1
        date = f"2026-{self.random.randint(1, 12):02}-01"
        self.originals.append(
            self.random.choice(
                [
                    plain(1, f"model-{number}", id="run", finding=name, summary=text, created_at=date),
                    plain(1, f"model-{number}", finding=name, summary=text),
                    record(number + 2, id="695b90fe", desk_editor={"headline": name}, lead=text, created_at=date),
                    {"arxiv_id": paper_id(2), "model": f"model-{number}", "finding": name, "summary": text},
                ]
            )
        )
        self.add(self.originals[-1])

    def add_a_later_version(self):
        """It has the old words again, reworded, in another field, or as a quotation."""
        later = json.loads(json.dumps(self.random.choice(self.originals)))
        if "model" not in later:
            one, other = ("summary", "falsifier") if "format" in later else ("lead", "falsifier")
            old = WORD.findall(later.pop(one, "") + later.pop(other, ""))
            later[self.random.choice([one, other])] = f"> {', or '.join(reversed(old))}\n\n{self.text()}"
            later["review_version"] = next(self.numbers)
            self.originals.append(later)
            self.add(later)

    def add_an_original_again(self):
        self.add(self.random.choice(self.originals))

    def add_a_later_export(self):
        self.day += 1
        name, kind = self.random.choice(list(self.notes)), self.random.choice(["review", "reply", "edit", "withhold"])
        note, edited = self.notes[name], submission(day=self.day)["mdate"]
        words = WORD.findall(json.dumps(note))
        if kind == "review" or len(self.notes) == 1:
            name = self.word("review")
            self.notes[name] = review(name, by=f"Reviewer_{self.day}", day=self.day, title=name, summary=self.text())
        elif kind == "reply" and name.startswith("review"):
            reply = self.word("reply")
            self.notes[reply] = comment(reply, f"> {' '.join(words)}\n\nWe object.", to=name, day=self.day)
        elif kind == "edit" and name.startswith("review"):
            moved = {"summary": {"value": "It counts."}, "weaknesses": {"value": f"{self.text()} {' '.join(words)}"}}
            self.notes[name] = note | {"mdate": edited, "content": note["content"] | moved}
        elif kind == "withhold" and not name.startswith("reply"):
            self.notes[name] = note | {"mdate": edited, "readers": CHAIRS}
            self.removed.update(words)
        self.exports.append(list(self.notes.values()))
        if kind == "withhold" or self.random.random() < 0.7:
            self.add(self.exports[-1])

    def add_an_older_export(self):
        if self.exports:
            self.add(self.random.choice(self.exports))

    def remove_a_word(self):
        """From the live records alone, since drafts are easily forgotten."""
        if words := sorted(set(WORD.findall("".join(file.read_text() for file in self.files("content"))))):
            word = self.random.choice(words)
            for file in self.digest.files_with(word, "content"):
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

    def take_back(self):
        if file := self.a_live_review():
            stored = json.loads(file.read_text())
            self.hidden.add(stored["source"]["imported"]["name"])
            if self.random.random() < 0.5:
                file.write_text(json.dumps(stored | {"draft": True}))
            else:
                file.unlink()

    def lose_the_drafts(self):
        """As in a fresh clone."""
        shutil.rmtree(self.digest.folder / "drafts", ignore_errors=True)

    def release(self):
        self.digest.release()

    def check(self):
        site = self.digest.build("--no-search", "--math", "browser").files()
        assert not self.removed & set(WORD.findall(b"".join(site.values()).decode(errors="replace")))
        for item in reviewdigest.read(self.digest.folder):
            assert self.addresses.setdefault(item.path, item.finding) == item.finding
        for file in self.files("content"):
            stored = json.loads(file.read_text())
            assert stored.get("draft") or stored["source"]["imported"]["name"] not in self.hidden


@pytest.mark.parametrize("seed", range(3))
def test_no_removed_word_returns_and_no_address_changes_hands(digest, seed):
    editor = Editor(digest.imports(plain(99)), seed)
    editor.add_a_new_original()
    steps = {
        editor.add_a_new_original: 2,
        editor.add_a_later_version: 4,
        editor.add_an_original_again: 2,
        editor.add_a_later_export: 7,
        editor.add_an_older_export: 2,
        editor.remove_a_word: 4,
        editor.correct_a_name_or_date: 2,
        editor.take_back: 1,
        editor.lose_the_drafts: 1,
        editor.release: 3,
    }
    for number, step in enumerate(editor.random.choices(list(steps), list(steps.values()), k=48), 1):
        print(step.__name__)
        step()
        if number % 8 == 0:
            editor.check()
