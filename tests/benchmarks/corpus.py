"""Invented records, as long and as mathematical as the five samples. The same count gives the same bytes."""

import itertools
import json
import random
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[2] / "content/reviews"
_SHORTEST_PROSE = 38  # longer than an id or a date
_FORMULA_OR_WORD = re.compile(r"\$[^$]+\$|(?<![\\\w])[a-z]{4,}\b")
_VARIABLE = re.compile(r"(?<![\\A-Za-z])[a-z](?![A-Za-z])")
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_VERDICTS = ["CONDITIONAL"] * 5 + ["REJECT"] * 3 + ["ACCEPT"] * 2


class _Zipf:
    """Draws early items often and late ones rarely, as language does."""

    def __init__(self, items, chance):
        self._items, self._chance = items, chance
        self._weights = list(itertools.accumulate(1 / rank for rank in range(20, len(items) + 20)))

    def draw(self, count=1):
        return self._chance.choices(self._items, cum_weights=self._weights, k=count)


def records(count):
    chance = random.Random(count)
    texts = [path.read_text("utf-8") for path in sorted(SAMPLES.glob("*.json"))]
    samples = [json.loads(text) for text in texts]
    real = sorted(set(re.findall(r"(?<= )[a-z]{4,}\b", " ".join(texts))))
    # Five reviews have too few words to load a search index, so more are made from their halves.
    words = _Zipf(real + [chance.choice(real)[:4] + chance.choice(real)[-4:] for _ in range(30_000)], chance)
    keywords = _Zipf([" ".join(chance.sample(real, 2)) for _ in range(30_000)], chance)
    for number in range(count):
        # Each record names its variables in its own way, so that a cache of formulas helps no more than it would.
        renamed = str.maketrans(_LETTERS, "".join(chance.sample(_LETTERS, len(_LETTERS))))

        def varied(found, renamed=renamed):
            if found[0].startswith("$"):
                return _VARIABLE.sub(lambda letter: letter[0].translate(renamed), found[0])
            return words.draw()[0] if chance.random() < 0.25 else found[0]

        record = _rewritten(samples[number % len(samples)], varied)
        created = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=number)
        record["pith_extraction"]["keywords"] = sorted(set(keywords.draw(7)))
        yield record | {
            "id": f"{number:08x}",
            "arxiv_id": f"{created:%y%m}.9{number % 10_000:04d}",
            "created_at": created.isoformat(),
            "verdict": chance.choice(_VERDICTS),
        }


def _rewritten(value, varied, seen=None):
    """Texts that were equal stay equal, as a citation's two descriptions must."""
    seen = {} if seen is None else seen
    if isinstance(value, dict):
        return {key: _rewritten(item, varied, seen) for key, item in value.items()}
    if isinstance(value, list):
        return [_rewritten(item, varied, seen) for item in value]
    if isinstance(value, str) and len(value) >= _SHORTEST_PROSE:
        return seen.get(value) or seen.setdefault(value, _FORMULA_OR_WORD.sub(varied, value))
    return value


def write_files(count, folder):
    folder.mkdir(parents=True)
    for record in records(count):
        (folder / f"{record['arxiv_id']}.json").write_text(json.dumps(record, ensure_ascii=False), "utf-8")


def join_files(folder, file):
    file.parent.mkdir(parents=True)
    with open(file, "wb") as lines:
        lines.writelines(path.read_bytes() + b"\n" for path in sorted(folder.iterdir()))
