"""Everything that a site is made from, and its hash."""

import os
import sys
from functools import cache
from importlib import metadata
from typing import NamedTuple

from reviewdigest.build.request import Request
from reviewdigest.bundled import PACKAGE, bundled
from reviewdigest.digests import digest_of, file_digest
from reviewdigest.folders import visible_files
from reviewdigest.problems import Problem, system_error
from reviewdigest.records.discover import Content, find_content
from reviewdigest.settings.site import Settings, load_settings
from reviewdigest.theme.files import STATIC, TEMPLATES, theme_files

_LIBRARIES = ("jinja2", "markupsafe", "markdown-it-py", "orjson", "mini-racer", "pagefind-bin")


class Inputs(NamedTuple):
    settings: Settings
    content: Content
    records: dict[str, bytes]  # each readable file's digest
    static: dict[str, str]
    theme_version: bytes
    key: bytes
    settings_problems: list[Problem]
    record_problems: list[Problem]


def gather(request: Request) -> Inputs:
    """Contents are hashed, never judged by their dates: an edit can keep both size and modified time."""
    settings_problems: list[Problem] = []
    settings = load_settings(settings_problems, base_url=request.base_url, math=request.math, search=request.search)
    content = find_content(request.content)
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
    return digest_of(sys.version, [metadata.version(name) for name in _LIBRARIES], list(map(file_digest, sources)))


def _digests(files: dict[str, str]) -> dict[str, bytes]:
    return {name: file_digest(file) for name, file in files.items()}
