"""Find the editor's files."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reviewdigest.folders import visible_files
from reviewdigest.problems import Failure, error

CONTENT = "content"
PAPERS = "papers.jsonl"
EDITORIAL = "editorial.toml"
PAGES = "pages"
SUFFIXES = (".json", ".jsonl", ".ndjson", ".txt")


@dataclass(frozen=True)
class Content:
    records: list[str]
    papers: list[str]
    editorial: list[str]
    pages: list[str]

    def files(self) -> list[str]:
        return [*self.records, *self.papers, *self.editorial, *self.pages]


def find_content(paths: Sequence[str]) -> Content:
    """The records under `paths`, and the files that go with them.

    Those are also taken from the working folder's `content`, so that building part of it cannot
    publish a paper that the editor has hidden. For the same reason a misplaced `editorial.toml` counts too.
    """
    if missing := [path for path in paths if not os.path.exists(path)]:
        hint = "Name the files or folders that hold the records, or start a digest with `reviewdigest init DIR`."
        raise Failure(*(error("no such file or folder, so there are no records", hint, file=path) for path in missing))
    paths = _distinct(paths)
    roots = _distinct([path for path in (CONTENT, *paths) if os.path.isdir(path)])
    papers = [file for root in roots if os.path.isfile(file := os.path.join(root, PAPERS))]
    listed = {path: list(visible_files(path)) for path in roots}
    beside = [os.path.join(os.path.dirname(path), EDITORIAL) for path in (EDITORIAL, *paths) if not os.path.isdir(path)]
    decisions = [file for files in listed.values() for file in files if file.lower().endswith(os.sep + EDITORIAL)]
    editorial = _distinct([*decisions, *filter(os.path.isfile, beside)])
    pages = [
        file for root in roots for file in visible_files(os.path.join(root, PAGES)) if file.lower().endswith(".md")
    ]
    not_records = {os.path.realpath(file) for file in papers}
    records = [
        file
        for path in paths
        for file in ((listed.get(path) or visible_files(path)) if os.path.isdir(path) else [path])
        if (file == path or file.lower().endswith(SUFFIXES))
        and not (file.endswith(PAPERS) and os.path.realpath(file) in not_records)
    ]
    return Content(list(dict.fromkeys(records)), papers, editorial, pages)


def _distinct(paths: Sequence[str]) -> list[str]:
    first_spelling: dict[str, str] = {}
    for path in paths:
        first_spelling.setdefault(os.path.realpath(path), str(Path(path)))
    return list(first_spelling.values())
