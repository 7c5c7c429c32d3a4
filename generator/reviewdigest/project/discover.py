"""Find the editor's files. Every name is as the editor would type it in the digest's folder."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewdigest.folders import printable, visible_files
from reviewdigest.problems import Failure, Problem, Severity, error

CONTENT = "content"
DRAFTS = "drafts"
PAPERS = "papers.jsonl"
EDITORIAL = "editorial.toml"
SETTINGS = "reviewdigest.toml"
PAGES = "pages"
ISSUES = "issues"
SUFFIXES = (".json", ".jsonl", ".ndjson", ".txt")

_MISPLACED = re.compile(rf"(?:^|[\\/]){CONTENT}[\\/](?:.*[\\/])?drafts?[\\/]", re.IGNORECASE)


class Content(NamedTuple):
    records: list[str]
    drafts: list[str]
    papers: list[str]
    editorial: list[str]
    pages: list[str]
    issues: list[str]
    beside: list[str]  # the other files among the pages and issues, such as images
    other_settings: list[str]  # of another digest, in which some of the records lie


def find_content(root: Path, paths: Sequence[str]) -> Content:
    """The records under `paths`, and the files that go with them.

    Those are also taken from the digest's `content`, and from that of any digest that a path lies in, so that building
    a part cannot publish a paper that the editor has hidden. For the same reason a misplaced `editorial.toml` counts.
    """
    if missing := [path for path in paths if not (root / path).exists()]:
        hint = "Name the files or folders that hold the records, or start a digest with `reviewdigest init DIR`."
        raise Failure(*(error("no such file or folder, so there are no records", hint, file=path) for path in missing))
    paths = _distinct(root, paths)
    above = _distinct(root, [folder for path in paths for folder in _folders_above(root, path)])
    homes = [CONTENT, *(os.path.join(folder, CONTENT) for folder in above), *paths]
    folders = _distinct(root, [path for path in homes if (root / path).is_dir()])
    listed = {folder: files_in(root, folder) for folder in folders}

    def existing(name: str, within: Sequence[str]) -> list[str]:
        return _distinct(root, [file for folder in within if (root / (file := os.path.join(folder, name))).is_file()])

    papers = existing(PAPERS, folders)
    decisions = [file for files in listed.values() for file in files if file.lower().endswith(os.sep + EDITORIAL)]
    pages, issues = (
        [file for at in folders for file in files_in(root, os.path.join(at, name))] for name in (PAGES, ISSUES)
    )
    not_records = {os.path.realpath(root / file) for file in papers}
    records = [
        file
        for path in paths
        for file in ((listed.get(path) or files_in(root, path)) if (root / path).is_dir() else [path])
        if (file == path or file.lower().endswith(SUFFIXES))
        and not (file.endswith(PAPERS) and os.path.realpath(root / file) in not_records)
    ]
    digests = [".", *(folder for folder in (*above, *folders) if _is_digest(root / folder))]
    drafts = _distinct(root, [file for at in digests for file in files_in(root, os.path.join(at, DRAFTS))])
    drafts = [file for file in drafts if file.lower().endswith(SUFFIXES)]
    draft_files = {os.path.realpath(root / file) for file in drafts}
    draft_names = set(map(os.path.basename, drafts))
    not_live = {
        file
        for file in records
        if os.path.basename(file) in draft_names and os.path.realpath(root / file) in draft_files
    }
    return Content(
        records=[file for file in dict.fromkeys(records) if file not in not_live],
        drafts=drafts,
        papers=papers,
        editorial=_distinct(root, [*decisions, *existing(EDITORIAL, ["", *above])]),
        pages=[file for file in pages if _is_markdown(file)],
        issues=[file for file in issues if _is_markdown(file)],
        beside=[file for file in (*pages, *issues) if not _is_markdown(file)],
        other_settings=existing(SETTINGS, [*above, *(path for path in folders if not (root / path).samefile(root))]),
    )


def misplaced_drafts(content: Content) -> Iterator[Problem]:
    """Whoever puts a record in content/drafts takes it for a draft."""
    hint = f"Only the folder {DRAFTS}/ beside {CONTENT}/ holds drafts. Move it there, or rename this folder."
    for file in content.records:
        if _MISPLACED.search(file):
            yield Problem(
                Severity.WARNING,
                "the name of its folder does not keep this record from being published",
                hint,
                printable(file),
            )


def files_in(root: Path, folder: str) -> list[str]:
    whole = os.path.join(root, folder)
    return [folder + file[len(whole) :] for file in visible_files(whole)]


def _folders_above(root: Path, path: str) -> Iterator[str]:
    """From the one that holds `path` up to its digest's own, leaving out `root`. Outside any digest, only the first."""
    for place in dict.fromkeys((Path(os.path.abspath(root / path)), (root / path).resolve())):
        passed: list[Path] = []
        for below, folder in zip((place, *place.parents), place.parents, strict=False):
            if folder == root:
                break
            passed.append(folder)
            if below.name == CONTENT or (folder / SETTINGS).is_file():
                break
        else:
            passed = [folder for folder in passed if (folder / EDITORIAL).is_file()]
        yield from (str(folder.relative_to(root) if folder.is_relative_to(root) else folder) for folder in passed)


def _is_digest(folder: Path) -> bool:
    return (folder / SETTINGS).is_file() or (folder / CONTENT).is_dir()


def _is_markdown(file: str) -> bool:
    return file.lower().endswith(".md")


def _distinct(root: Path, paths: Sequence[str]) -> list[str]:
    first_spelling: dict[str, str] = {}
    for path in paths:
        first_spelling.setdefault(os.path.realpath(root / path), str(Path(path)))
    return list(first_spelling.values())
