"""The papers' addresses that a publication takes away. Readers may have cited them."""

import re
from typing import NamedTuple

from reviewdigest import urls
from reviewdigest.building import with_project
from reviewdigest.commands.publish.publication import Publication
from reviewdigest.engine.engine import Engine
from reviewdigest.engine.progress import Progress
from reviewdigest.identifiers import parse_paper_id
from reviewdigest.pipeline import read_library
from reviewdigest.problems import Problem, error
from reviewdigest.project.folder import Project
from reviewdigest.request import Request

_ADDRESS = re.compile(r"(?P<paper>papers/[^/]+?)(?:-v\d+-(?P<tag>[0-9a-f]{8}))?\.html")
_HINT = (
    "Readers may have cited it. Bring back its record, and to leave a notice there set withdrawn in editorial.toml. "
    "If it should vanish, set hidden, or publish with --force."
)


class Vanishing(NamedTuple):
    hidden: set[str]  # by the editor
    unasked: list[str]

    def errors(self, branch: str) -> list[Problem]:
        message = "this permanent address would vanish, although editorial.toml hides nothing there"
        return [error(message, _HINT, file=f"{branch}:{path}") for path in self.unasked]


def vanishing(before: Publication, after: Publication, request: Request, progress: Progress) -> Vanishing:
    gone = {path for path in before.paths if path not in after.paths and _ADDRESS.fullmatch(path)}
    if not gone:
        return Vanishing(set(), [])
    hidden = with_project(request, progress, lambda project, engine: _hidden(gone, project, engine))
    return Vanishing(hidden, sorted(gone - hidden))


def _hidden(paths: set[str], project: Project, engine: Engine) -> set[str]:
    """The library knows every version of a hidden review. The rulings also cover records that were deleted since."""
    named: set[tuple[str, str | None]] = set()
    for name, rulings in project.editorial.rulings.items():
        if parsed := parse_paper_id(name):
            paper = urls.paper(parsed[0]).removesuffix(".html")
            named |= {(paper, one.tag) for one in rulings.reviews if one.hidden}
            named |= {(paper, None)} if rulings.hidden else set()

    def is_named(path: str) -> bool:
        found = _ADDRESS.fullmatch(path)
        return bool(found and {(found["paper"], None), (found["paper"], found["tag"])} & named)

    return (paths & read_library(project, engine).hidden) | set(filter(is_named, paths))
