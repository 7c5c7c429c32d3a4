"""Everything that a site is made from, and its hash."""

import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from reviewdigest.build.pool import Pool
from reviewdigest.build.request import Progress, Request
from reviewdigest.bundled import PACKAGE, bundled
from reviewdigest.digests import digest_of, file_digest
from reviewdigest.folders import visible_files
from reviewdigest.problems import Problem, system_error
from reviewdigest.records.discover import Content
from reviewdigest.settings.site import FILE, Settings, load_settings
from reviewdigest.theme.files import STATIC, TEMPLATES, theme_files

_LIBRARIES = ("jinja2", "markupsafe", "markdown_it", "orjson", "py_mini_racer", "pagefind_bin")


class Inputs(NamedTuple):
    settings: Settings
    content: Content
    records: dict[str, bytes]  # each readable file's digest
    static: dict[str, str]
    theme_version: bytes
    key: bytes
    settings_problems: list[Problem]
    record_problems: list[Problem]


class Run(NamedTuple):
    """One build in progress."""

    request: Request
    inputs: Inputs
    scratch: Path
    pool: Pool
    progress: Progress


def settings_file() -> bytes | None:
    return Path(FILE).read_bytes() if os.path.lexists(FILE) else None


def gather(request: Request, content: Content) -> Inputs:
    """Contents are hashed, never judged by their dates: an edit can keep both size and modified time."""
    settings_problems: list[Problem] = []
    settings = load_settings(
        settings_file(), settings_problems, base_url=request.base_url, math=request.math, search=request.search
    )
    records, record_problems = {}, []
    for file in content.records:
        try:
            records[file] = file_digest(file)
        except OSError as fault:
            record_problems.append(system_error(fault, file))
    static = theme_files(STATIC)
    theme_version = digest_of(code_version(), _digests(theme_files(TEMPLATES)))
    others = {file: file for file in (*content.papers, *content.editorial, *content.pages)}
    problems = settings_problems, record_problems
    flags = request.keep_going, request.strict
    key = digest_of(theme_version, settings, records, _digests(others), _digests(static), problems, flags)
    return Inputs(settings, content, records, static, theme_version, key, *problems)


@cache
def code_version() -> bytes:
    """Changes with the code, the built-in theme and the libraries, so that an upgrade needs no --clean."""
    sources = [file for file in visible_files(str(PACKAGE)) if file.endswith(".py")]
    sources += visible_files(str(bundled(TEMPLATES)))
    sources += [os.path.join(bundled(STATIC), name) for name in ("katex/katex.min.js", "typeset.js")]
    return digest_of(sys.version, _installed(), list(map(file_digest, sources)))


def _installed() -> list[str]:
    """The names and versions installed beside the libraries, without the slow import of importlib.metadata."""
    folders = {Path(spec.origin).parent.parent for spec in map(find_spec, _LIBRARIES) if spec and spec.origin}
    return sorted(
        name for folder in folders for name in os.listdir(folder) if name.endswith((".dist-info", ".egg-info"))
    )


def _digests(files: dict[str, str]) -> dict[str, bytes]:
    return {name: file_digest(file) for name, file in files.items()}
