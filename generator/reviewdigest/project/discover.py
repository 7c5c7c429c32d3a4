"""Find the editor's files. Every name is as the editor would type it in the digest's folder."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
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
    digests = [".", *(folder for folder in (*above, *folders) if _is_digest(root / folder))]
    draft_folders = _distinct(root, [os.path.join(at, DRAFTS) for at in digests if (root / at / DRAFTS).is_dir()])
    finder = _Finder(root)

    papers, ledgers = finder.existing(PAPERS, folders), finder.existing(LEDGER, folders)
    drafts_papers = finder.existing(PAPERS, draft_folders)
    not_records = [*papers, *ledgers, *drafts_papers]
    records = finder.records(paths, not_records)
    drafts = finder.records(draft_folders, not_records)
    drafts += [file for file in records if "draft" in file.lower() and _lies_among_drafts(file, paths)]
    drafts = _distinct(root, drafts)
    not_built = [folder for folder in folders if not _covers(root, paths, folder)]

    editorial = [file for file in finder.files(folders) if file.lower().endswith(os.sep + EDITORIAL)]
    editorial = _distinct(root, [*editorial, *finder.existing(EDITORIAL, ["", *above])])
    pages, issues = finder.files(folders, PAGES), finder.files(folders, ISSUES)
    other_folders = [folder for folder in folders if not (root / folder).samefile(root)]
    return Content(
        records=finder.without(records, drafts),
        drafts=drafts,
        papers=papers,
        drafts_papers=drafts_papers,
        ledgers=ledgers,
        editorial=editorial,
        near_editorial=finder.near_editorial(folders, editorial),
        pages=list(filter(_is_markdown, pages)),
        issues=list(filter(_is_markdown, issues)),
        beside=[file for file in (*pages, *issues) if not _is_markdown(file)],
        other_settings=finder.existing(SETTINGS, [*above, *other_folders]),
        is_partial=not {*records, *drafts}.issuperset(finder.records(not_built, not_records)),
    )


class _Finder:
    """It lists each folder once."""

    def __init__(self, root: Path) -> None:
        self._root, self._files_in = root, cache(partial(files_in, root))

    def files(self, folders: Sequence[str], *subfolder: str) -> list[str]:
        found = []
        for folder in folders:
            found += self._files_in(os.path.join(folder, *subfolder))
        return found

    def existing(self, name: str, folders: Sequence[str]) -> list[str]:
        files = [os.path.join(folder, name) for folder in folders]
        return _distinct(self._root, [file for file in files if (self._root / file).is_file()])

    def records(self, paths: Sequence[str], not_records: Sequence[str]) -> list[str]:
        """A file that is named counts whatever its suffix."""
        found = []
        for path in paths:
            if (self._root / path).is_dir():
                found += [file for file in self._files_in(path) if file.lower().endswith(SUFFIXES)]
            else:
                found.append(path)
        return self.without(list(dict.fromkeys(found)), not_records)

    def without(self, files: Sequence[str], others: Sequence[str]) -> list[str]:
        """Following links is slow, so it is done only for a file that has the name of one of the others."""
        names, real_paths = set(map(os.path.basename, others)), set(map(self._real_path, others))
        kept = []
        for file in files:
            if os.path.basename(file) not in names or self._real_path(file) not in real_paths:
                kept.append(file)
        return kept

    def near_editorial(self, folders: Sequence[str], editorial: Sequence[str]) -> list[str]:
        names = sorted(os.listdir(self._root))
        misnamed = [file for file in (*self.files(folders), *names) if _is_nearly_editorial(self._root, file)]
        beside_content = [name for name in names if not _is_digest(self._root / name)]
        misplaced = [file for file in self.existing(EDITORIAL, beside_content) if file not in editorial]
        return [*misnamed, *self.existing(f".{EDITORIAL}", folders), *misplaced]

    def _real_path(self, file: str) -> str:
        return os.path.realpath(self._root / file)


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
