"""An invented conference, as OpenReview's API v2 gives one. The same count gives the same bytes.

People write otherwise than the model of the five samples does. The lengths and shares here follow every twentieth forum
of ICLR 2024: four reviews to a paper, of 2,800 characters and mostly in lists, and two replies to each, of 2,300
characters with quotations, bold words and tables. The sentences are those of `corpus`.
"""

import json
import random
import re

import corpus

VENUE = "Okapi.cc/2030/Conference"
REVIEWS_OF_A_PAPER = 4
_RATINGS = ["3: reject", "5: weak reject", "6: weak accept", "8: accept"]
_START = 1_893_456_000_000  # 2030-01-01, in milliseconds
_DAY = 86_400_000


class _Writer:
    """Draws sentences from one record."""

    def __init__(self, record, chance):
        self._chance = chance
        sentences = [part for text in _strings(record) for part in re.split(r"(?<=\.)\s+(?=[A-Z])|\n+", text)]
        sentences = [one for one in sentences if 40 < len(one) < 300 and one.endswith(".") and one.count("$") % 2 == 0]
        self._plain = [sentence for sentence in sentences if "$" not in sentence]
        self._all = sentences

    def paragraph(self, sentences):
        source = self._all if self._chance.random() < 0.5 else self._plain
        return " ".join(self._chance.choices(source, k=sentences))

    def phrase(self, words):
        return " ".join(re.findall(r"\b[a-z]{4,}\b", " ".join(self._chance.choices(self._plain, k=3)))[:words])

    def points(self, count):
        style = self._chance.choice(["- {text}", "* {text}", "{number}. {text}", "{text}\n"])
        lines = [
            style.format(number=number + 1, text=self.paragraph(self._chance.randint(1, 2))) for number in range(count)
        ]
        return "\n".join(lines)

    def table(self):
        columns = self._chance.randint(3, 7)
        rows = [[self.phrase(1) for _ in range(columns)], ["---"] * columns]
        for _ in range(self._chance.randint(4, 12)):
            rows.append([self.phrase(2), *(f"{self._chance.uniform(0, 100):.2f}" for _ in range(columns - 1))])
        rows[-1] = [f"**{cell}**" for cell in rows[-1]]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def reply(self):
        style = self._chance.choice(["> {}", "**{}**", "**{}**", "{}"])
        parts = []
        for _ in range(3):
            parts += [style.format(self.paragraph(1)), self.paragraph(3)]
        if self._chance.random() < 0.26:
            parts.append(self.points(5))
        if self._chance.random() < 0.16:
            parts.append(self.table())
        return "\n\n".join(parts)


def notes(reviews):
    chance = random.Random(reviews)
    for number, record in enumerate(corpus.records(reviews)):
        writer, (paper, seat) = _Writer(record, chance), divmod(number, REVIEWS_OF_A_PAPER)
        forum, review = f"Forum{paper:05d}", f"Review{number}"
        if seat == 0:
            title, keywords = writer.phrase(7).capitalize(), record["pith_extraction"]["keywords"][:4]
            details = {"title": title, "abstract": writer.paragraph(8), "keywords": keywords}
            yield _note(forum, forum, None, "Submission", "Authors", 0, details)
            decision = {"decision": chance.choice(["Reject", "Reject", "Accept (poster)"])}
            yield _note(f"Decision{paper}", forum, forum, "Decision", "Program_Chairs", 60, decision)
        form = {
            "summary": writer.paragraph(3),
            "strengths": writer.points(3),
            "weaknesses": writer.points(4),
            "questions": writer.points(2),
            "soundness": chance.choice(["2 fair", "3 good"]),
            "rating": chance.choice(_RATINGS),
            "confidence": chance.randint(2, 5),
        }
        yield _note(review, forum, forum, "Official_Review", f"Reviewer_{seat}", 30, form)
        for turn in range(2):
            reply = {"title": f"Response, part {turn + 1}", "comment": writer.reply()}
            yield _note(f"Reply{number}x{turn}", forum, review, "Official_Comment", "Authors", 40 + turn, reply)


def write_export(reviews, file):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"notes": list(notes(reviews))}), "utf-8")


def _note(name, forum, parent, form, signature, day, content):
    return {
        "id": name,
        "forum": forum,
        "replyto": parent,
        "cdate": _START + day * _DAY,
        "readers": ["everyone"],
        "invitations": [f"{VENUE}/-/{form}"],
        "signatures": [f"{VENUE}/{signature}"],
        "content": {key: {"value": value} for key, value in content.items()},
    }


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
