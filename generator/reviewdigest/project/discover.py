"""Find the editor's files. Every name is as the editor would type it in the digest's folder."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewdigest.encoding import text_of
from reviewdigest.folders import visible_files
from reviewdigest.problems import Failure, Problem, error

CONTENT = "content"
REVIEWS = "reviews"
DRAFTS = "drafts"
PAPERS = "papers.jsonl"
LEDGER = "ledger.jsonl"
EDITORIAL = "editorial.toml"
SETTINGS = "reviewdigest.toml"
PAGES = "pages"
ISSUES = "issues"
SUFFIXES = (".json", ".jsonl", ".ndjson", ".txt")

_TAKEDOWN = re.compile(r"(?ms)^\W*papers\b.*\b(?:hidden|withdrawn)\s*[=:]")
_BACKUPS = ("~", ".bak", ".orig")


class Content(NamedTuple):
    records: list[str]
    drafts: list[str]
    papers: list[str]
    drafts_papers: list[str]  # the titles of the papers that have only drafts
    ledgers: list[str]
    editorial: list[str]
    near_editorial: list[str]  # files that may have been meant for one
    pages: list[str]
    issues: list[str]
    beside: list[str]  # the other files among the pages and issues, such as images
    other_settings: list[str]  # of another digest, in which some of the records lie
    is_partial: bool  # there are records beside these that are not being built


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

    digests = [".", *(folder for folder in (*above, *folders) if _is_digest(root / folder))]
    draft_folders = _distinct(root, [os.path.join(digest, DRAFTS) for digest in digests])
    all_files = [file for files in listed.values() for file in files]
    decisions = [file for file in all_files if file.lower().endswith(os.sep + EDITORIAL)]
    editorial = _distinct(root, [*decisions, *existing(EDITORIAL, ["", *above])])
    near_editorial = [file for file in (*all_files, *os.listdir(root)) if _is_nearly_editorial(root, file)]
    near_editorial += existing(f".{EDITORIAL}", folders)
    beside_content = [name for name in sorted(os.listdir(root)) if not _is_digest(root / name)]
    near_editorial += [file for file in existing(EDITORIAL, beside_content) if file not in editorial]
    pages, issues = (
        [file for at in folders for file in files_in(root, os.path.join(at, name))] for name in (PAGES, ISSUES)
    )
    beside_records = [*existing(PAPERS, folders), *existing(PAPERS, draft_folders), *existing(LEDGER, folders)]
    not_records = {os.path.realpath(root / file) for file in beside_records}

    def records_in(folder: str) -> Iterator[str]:
        for file in listed.get(folder) or files_in(root, folder):
            is_other = file.endswith((PAPERS, LEDGER)) and os.path.realpath(root / file) in not_records
            if file.lower().endswith(SUFFIXES) and not is_other:
                yield file

    records: dict[str, None] = {}
    drafts = [file for folder in draft_folders for file in records_in(folder)]
    for path in paths:
        if (root / path).is_dir():
            records |= dict.fromkeys(records_in(path))
        elif os.path.realpath(root / path) not in not_records:
            records[path] = None
    not_built = [folder for folder in folders if not _covers(root, paths, folder)]
    drafts += [file for file in records if "draft" in file.lower() and _lies_among_drafts(file, paths)]
    drafts = _distinct(root, drafts)
    draft_files = {os.path.realpath(root / file) for file in drafts}
    draft_names = set(map(os.path.basename, drafts))
    for file in list(records):
        if os.path.basename(file) in draft_names and os.path.realpath(root / file) in draft_files:
            del records[file]
    return Content(
        records=list(records),
        drafts=drafts,
        papers=existing(PAPERS, folders),
        drafts_papers=existing(PAPERS, draft_folders),
        ledgers=existing(LEDGER, folders),
        editorial=editorial,
        near_editorial=near_editorial,
        pages=[file for file in pages if _is_markdown(file)],
        issues=[file for file in issues if _is_markdown(file)],
        beside=[file for file in (*pages, *issues) if not _is_markdown(file)],
        other_settings=existing(SETTINGS, [*above, *(path for path in folders if not (root / path).samefile(root))]),
        is_partial=any(file not in records and file not in drafts for at in not_built for file in records_in(at)),
    )


def misnamed_takedowns(files: Mapping[str, bytes]) -> Iterator[Problem]:
    """Whoever wrote a takedown into one of these believes that the review is off the site."""
    for file, data in files.items():
        if _TAKEDOWN.search(text_of(data, "replace")):
            message = f"this hides or withdraws something, but only {CONTENT}/{EDITORIAL} is read"
            yield error(message, "Move its entries there.", file=file)


def _is_nearly_editorial(root: Path, file: str) -> bool:
    name = os.path.basename(file).lower()
    if name in (EDITORIAL, SETTINGS) or name.endswith((*_BACKUPS, ".json", ".jsonl")):
        return False
    is_near = "toml" in name or "editor" in name or difflib.get_close_matches(name, [EDITORIAL])
    return bool(is_near) and (root / file).is_file()


def _covers(root: Path, paths: Sequence[str], folder: str) -> bool:
    return any((root / folder).resolve().is_relative_to((root / path).resolve()) for path in paths)


def _lies_among_drafts(file: str, paths: Sequence[str]) -> bool:
    """Whoever puts a record in a folder called drafts takes it for one. What lies above the content does not count."""
    folders = list(Path(file).parent.parts)
    if CONTENT in folders:
        folders = folders[folders.index(CONTENT) :]
    else:
        named = next(Path(path) for path in paths if Path(file).is_relative_to(path))
        folders = folders[len(named.parts) :]
    return any(folder.lower().strip("_") in ("draft", DRAFTS) for folder in folders)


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
