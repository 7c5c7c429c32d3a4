"""Seeded edits of every kind, after which a site must equal a clean build."""

import json
import os
import shutil

from support import Digest, paper_id, plain, record

WORDS = ["sparse", "dense", "$x^2$", "graph", r"$\RR$", "Graph"]
SUBJECTS = ["quokka burrow census", "wombat tunnel survey", "numbat termite forage"]  # so that papers are related
SETTINGS = [
    *("page_size = 2", "min_keyword_reviews = 2", "math = 'browser'", "search = false", "macros.RR = 'R'"),
    *("issues = false", "sections.related = false", "sections.summary = false", "topics.nets.keywords = ['graph']"),
]


def clean_copy(digest, folder, *flags):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(digest.folder, folder, ignore=shutil.ignore_patterns("site", ".reviewdigest-cache"))
    return Digest(folder).build("--clean", "--jobs", "1", *flags).files()


def start(digest):
    return digest.add(*(record(n, SUBJECTS[n % 2], WORDS[:n]) for n in (1, 2, 3, 4, 9)))


def edit_at_random(digest, chance):
    number, word, subject = chance.randrange(6), chance.choice(WORDS), chance.choice(SUBJECTS)
    verdict, paper = chance.choice(["ACCEPT", "REJECT", "Odd"]), paper_id(number)
    review = record(number, f"{subject} {word}", chance.sample(WORDS, 2), verdict=verdict, lead=subject, falsifier=word)
    reply = f'[[papers."{paper_id(9)}".replies]]\nfrom = "A"\ndate = 2026-03-01\ntext = "x"'
    decision = chance.choice(["hidden = true", "note = 'n'", "withdrawn = 'w'", "[keywords]\nsparse = 'dense'", reply])
    row = {"id": paper, "title": subject, "categories": chance.choice(["cs.LG", "math.NA"]), "latest_version": 3}
    footer = f'{{% extends "default/base.html" %}}{{% block footer %}}{number}{{% endblock %}}'
    name, content = chance.choice(
        [
            *[(f"content/{paper}.json", json.dumps(review))] * 3,
            (f"content/{paper}.json", None),
            (f"content/v{number}.json", json.dumps(review | {"paper_version": 2, "created_at": "2026-03-02"})),
            (f"content/other{number}.json", json.dumps(plain(number, verdict=verdict, summary=subject))),
            (f"drafts/{number}.json", chance.choice([json.dumps(review | {"paper_version": 3}), None])),
            ("content/papers.jsonl", json.dumps(row)),
            ("content/editorial.toml", f'[papers."{paper}"]\neven_if_absent = true\n{decision}'),
            (f"content/issues/2026-W0{chance.choice('67')}.md", f'+++\npicks = ["{paper}"]\n+++\n# {word}\n\n{word}'),
            ("reviewdigest.toml", "\n".join(chance.sample(SETTINGS, 2))),
            ("templates/base.html", footer),
            (chance.choice(["static/custom.css", "content/pages/a.md"]), word),
        ]
    )
    if content is None:
        (digest.folder / name).unlink(missing_ok=True)
    else:
        digest.write(name, content)


def damage_at_random(digest, chance):
    pattern = chance.choice(["site/**/*", ".reviewdigest-cache/*/cache.sqlite"])
    if files := sorted(path for path in digest.folder.glob(pattern) if path.is_file()):  # unless just deleted
        damage(chance.choice(files), chance)


def damage(file, chance):
    """Deleted, cut short, or changed with its size and modified time kept."""
    status, data = file.stat(), bytearray(file.read_bytes())
    if not data or chance.random() < 0.25:
        return file.unlink()
    for _ in range(1 + len(data) // 500):
        data[chance.randrange(len(data))] ^= 0x20
    file.write_bytes(data[: chance.choice([len(data), len(data), len(data) // 2])])
    return os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
