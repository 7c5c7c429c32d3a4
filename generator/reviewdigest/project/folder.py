"""A digest's folder, read once. What is hashed here is what a build uses, even if a file changes meanwhile."""

import os
import re
import sys
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from reviewdigest.bundled import PACKAGE, bundled
from reviewdigest.folders import printable, visible_files
from reviewdigest.hashes import hash_of, hash_of_file, hash_of_values
from reviewdigest.problems import Problem, Severity, did_you_mean, error, system_error
from reviewdigest.project.arxiv_rows import ArxivRow, read_papers
from reviewdigest.project.discover import SETTINGS, Content, misnamed_takedowns
from reviewdigest.project.editorial import Editorial, load_editorial
from reviewdigest.project.issues import EditorIssue, read_issues
from reviewdigest.project.ledger import Ledger, read_ledger
from reviewdigest.project.pages import IMAGE_SUFFIXES, EditorPage, home_page, place_on_site, read_pages
from reviewdigest.project.settings import Settings, load_settings
from reviewdigest.request import Request
from reviewdigest.theme.catalogue import ENGLISH, LOCALES, UNTRANSLATED, Catalogue
from reviewdigest.theme.files import STATIC, TEMPLATES, own_files, static_files

_LIBRARIES = ("babel", "jinja2", "markupsafe", "markdown_it", "msgspec", "orjson", "py_mini_racer")
_UNPORTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_COARSEST_CLOCK = 2_000_000_000  # nanoseconds


class RecordFile(NamedTuple):
    """These are too many to hold. Whoever reads one checks it against its hash."""

    hash: bytes
    size: int


@dataclass(frozen=True)
class Project:
    request: Request
    settings: Settings
    catalogue: Catalogue
    editorial: Editorial
    ledger: Ledger
    has_ledger: bool
    is_partial: bool  # only some of the digest's records are being built
    records: dict[str, RecordFile]
    drafts: dict[str, RecordFile]
    rows: dict[str, ArxivRow]
    pages: list[EditorPage]
    home: EditorPage | None  # the one of them that opens the home page
    issues: dict[str, EditorIssue]
    templates: dict[str, bytes]  # the editor's own
    static: dict[str, bytes]  # the built-in files, under the editor's
    images: dict[str, bytes]  # beside the pages and issues, by the path that each would have on the site
    fatal: list[Problem]  # going on could publish what the editor has hidden, so these stop even --keep-going
    problems: list[Problem]
    key: bytes  # of all the above


class ProjectReader:
    """One that reads again, as the preview's does, hashes only the records that the system says were written to."""

    def __init__(self, request: Request) -> None:
        self._request, self._root = request, request.folder
        self._hashed: dict[str, tuple[tuple[int, ...], RecordFile]] = {}
        self._rows: tuple[dict[str, bytes], tuple[dict[str, ArxivRow], list[Problem]]] | None = None

    def read(self, content: Content) -> Project:
        request, root = self._request, self._root
        fatal: list[Problem] = []
        problems: list[Problem] = []
        other_settings = self._bytes(content.other_settings)
        decisions, ledgers = self._bytes(content.editorial), self._bytes(content.ledgers)
        papers = self._bytes([*content.drafts_papers, *content.papers] if request.drafts else content.papers)
        page_files, issue_files = self._bytes(content.pages), self._bytes(content.issues)
        templates = {printable(name): file.read_bytes() for name, file in own_files(root, TEMPLATES).items()}
        static = _portable(static_files(root), problems)
        images = self._bytes(file for file in content.beside if file.lower().endswith(IMAGE_SUFFIXES))
        images = {place_on_site(file): data for file, data in images.items() if not _UNPORTABLE.search(file)}
        ledger = read_ledger(ledgers, fatal)
        records = self._record_files(content.records, ledger, problems)
        drafts = self._record_files(content.drafts, ledger, problems if request.drafts else [])

        settings = _settings(request, own_settings(root), other_settings, fatal)
        editorial = load_editorial(decisions, fatal)
        fatal += misnamed_takedowns(self._bytes(content.near_editorial))
        topics = {name: editorial.with_replacements(topic) for name, topic in settings.topics.items()}
        settings = replace(settings, topics=topics)
        if self._rows is None or self._rows[0] != papers:
            self._rows = papers, read_papers(papers)
        rows, row_problems = self._rows[1]
        pages, page_problems = read_pages(page_files)
        issues, issue_problems = read_issues(issue_files if settings.issues else {})
        problems += [*row_problems, *page_problems, *issue_problems, *_missing_pictures(settings, static)]
        if ledger.unfinished:
            message = "an `add` has not finished, so what it was storing is left out"
            problems.append(Problem(Severity.NOTICE, message, "If it was killed, run it again."))

        home = home_page(settings.home, pages, problems)
        locales = {f"{LOCALES}/{name}": file for name, file in own_files(root, LOCALES).items()}
        catalogue = _catalogue(settings.language, locales, problems)

        held = decisions, ledgers, papers, page_files, issue_files, templates, static, images
        hashes = [{name: hash_of(data) for name, data in files.items()} for files in held]
        flags = request.drafts, request.keep_going, request.strict, content.is_partial
        key = hash_of_values(settings, catalogue, list(records), list(drafts), hashes, fatal, problems, flags)
        key = hash_of(b"".join([key, *(file.hash for files in (records, drafts) for file in files.values())]))
        return Project(
            request=request,
            settings=settings,
            catalogue=catalogue,
            editorial=editorial,
            ledger=ledger,
            has_ledger=bool(ledgers),
            is_partial=content.is_partial,
            records=records,
            drafts=drafts,
            rows=rows,
            pages=pages,
            home=home,
            issues=issues,
            templates=templates,
            static=static,
            images=images,
            fatal=fatal,
            problems=problems,
            key=key,
        )

    def _bytes(self, names: Iterable[str]) -> dict[str, bytes]:
        return {printable(name): (self._root / name).read_bytes() for name in names}

    def _record_files(self, names: Iterable[str], ledger: Ledger, problems: list[Problem]) -> dict[str, RecordFile]:
        found, settled = {}, time.time_ns() - _COARSEST_CLOCK
        for name in names:
            path = os.path.join(self._root, name)
            if ledger.is_unfinished(path):
                continue
            try:
                status = os.stat(path)
                signature = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
                known = self._hashed.get(name)
                found[name] = (
                    known[1] if known and known[0] == signature else RecordFile(hash_of_file(path), status.st_size)
                )
            except OSError as fault:
                problems.append(system_error(fault, printable(name)))
                continue
            if max(status.st_mtime_ns, status.st_ctime_ns) < settled:  # else another write could get the same time
                self._hashed[name] = signature, found[name]
        return found


def own_settings(root: Path) -> bytes | None:
    return (root / SETTINGS).read_bytes() if os.path.lexists(root / SETTINGS) else None


def _settings(request: Request, own: bytes | None, others: Mapping[str, bytes], fatal: list[Problem]) -> Settings:
    """What another digest has switched off stays off when its records are built from here."""
    settings = load_settings(own, fatal, base_url=request.base_url, math=request.math, search=request.search)
    off = [name for file, data in others.items() for name in load_settings(data, fatal, file).omitted]
    return replace(settings, omitted=tuple(dict.fromkeys([*settings.omitted, *off])))


def _catalogue(language: str, files: Mapping[str, Path], problems: list[Problem]) -> Catalogue:
    own = {printable(name): file.read_bytes() for name, file in files.items() if name.lower().endswith(".po")}
    if language == ENGLISH and not own:
        return UNTRANSLATED
    # Imported here, because an English site has no .po file to read.
    from reviewdigest.project.locales import load_catalogue

    return load_catalogue(language, own, problems)


def _missing_pictures(settings: Settings, static: Collection[str]) -> Iterator[Problem]:
    paths = [f"{STATIC}/{name}" for name in static]
    for key, path in (("image", settings.image), ("logo", settings.logo)):
        if path.startswith(STATIC) and path not in paths:
            hint = "Put the picture there, under a name that starts with no underscore, or correct the setting."
            yield error(f"there is no file {path}{did_you_mean(path, paths)}", hint, file=SETTINGS, field=key)


def _portable(files: Mapping[str, Path], problems: list[Problem]) -> dict[str, bytes]:
    message = "skipped, because no address can have this name"
    for name in filter(_UNPORTABLE.search, files):
        problems.append(Problem(Severity.NOTICE, message, "Rename it.", printable(f"{STATIC}/{name}")))
    return {name: file.read_bytes() for name, file in files.items() if not _UNPORTABLE.search(name)}


@cache
def code_version() -> bytes:
    """Changes with the code, the built-in theme and the libraries, so that an upgrade needs no --clean."""
    sources = [file for file in visible_files(str(PACKAGE)) if file.endswith((".py", ".toml"))]
    sources += visible_files(str(bundled(TEMPLATES)))
    sources += [os.path.join(bundled(STATIC), name) for name in ("katex/katex.min.js", "typeset.js")]
    return hash_of_values(sys.version, _installed(), list(map(hash_of_file, sources)))


def _installed() -> list[str]:
    """The names and versions installed beside the libraries, without the slow import of importlib.metadata."""
    folders = {Path(spec.origin).parent.parent for spec in map(find_spec, _LIBRARIES) if spec and spec.origin}
    return sorted(
        name for folder in folders for name in os.listdir(folder) if name.endswith((".dist-info", ".egg-info"))
    )
