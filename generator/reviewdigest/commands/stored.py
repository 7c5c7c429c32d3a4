"""Reading records outside a build, for the commands that change `content/`."""

from pathlib import Path

from reviewdigest.building import with_project
from reviewdigest.commands.terminal import TerminalProgress
from reviewdigest.library.reading import Survey, survey
from reviewdigest.project.discover import CONTENT
from reviewdigest.request import Request


def read_stored() -> Survey:
    """Every record in `content` and `drafts`, whole, whatever the settings leave out."""
    root = Path.cwd()
    request = Request(root, None, (CONTENT,) if (root / CONTENT).is_dir() else ())
    return with_project(
        request, TerminalProgress(), lambda project, engine: survey(root, project.records, project.drafts, (), engine)
    )
