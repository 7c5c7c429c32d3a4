"""Reading records outside a build, for the commands that change `content/`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from reviewdigest.building import with_project
from reviewdigest.commands.terminal import TerminalProgress
from reviewdigest.engine.engine import Engine
from reviewdigest.engine.workspace import locked
from reviewdigest.importing.inputs import REVIEWS
from reviewdigest.library.inventory import Inventory, take_inventory
from reviewdigest.library.reading import Survey, survey
from reviewdigest.problems import Failure
from reviewdigest.project.discover import CONTENT, SETTINGS
from reviewdigest.project.folder import Project
from reviewdigest.request import Request


def read_stored() -> Survey:
    """Every record in `content` and `drafts`, whole, whatever the settings leave out."""
    return with_project(_request(), TerminalProgress(), _survey)


def read_inventory() -> Inventory:
    """The same, with what the editor has decided. It fails if that cannot be read."""

    def read(project: Project, engine: Engine) -> Inventory:
        if faults := [problem for problem in project.fatal if problem.file != SETTINGS]:
            raise Failure(*faults)
        return take_inventory(_survey(project, engine), project, engine.load)

    return with_project(_request(), TerminalProgress(), read)


@contextmanager
def taking_turns() -> Iterator[None]:
    """Only one command or desk changes the records at a time."""
    with locked(REVIEWS, lambda: click.echo("Waiting for another `add` to finish...", err=True)):
        yield


def _request() -> Request:
    root = Path.cwd()
    return Request(root, None, (CONTENT,) if (root / CONTENT).is_dir() else ())


def _survey(project: Project, engine: Engine) -> Survey:
    return survey(project.request.folder, project.records, project.drafts, (), engine)
