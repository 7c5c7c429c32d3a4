"""What a worker is asked to run. This is kept apart so that a worker imports nothing that only the parent needs."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from reviewdigest.model import Head
from reviewdigest.output.stage import Stage
from reviewdigest.problems import Problem
from reviewdigest.records.review import head_of, read_review, readable_id
from reviewdigest.records.split import Piece, SplitFile, read_piece, split_file
from reviewdigest.site.jobs import PageJob, Result, ReviewJob, Site

if TYPE_CHECKING:
    from reviewdigest.site.render import Renderer

Reading = tuple[Head | str, list[Problem]]  # a faulty record has only its paper's id, if that

_renderer: "Renderer | None" = None


def split_batch(task: tuple[list[str], Path]) -> list[SplitFile]:
    return [split_file(file, task[1]) for file in task[0]]


def read_batch(pieces: list[tuple[str, Piece]]) -> list[Reading]:
    readings: list[Reading] = []
    for source, piece in pieces:
        record = read_piece(source, piece)
        review, problems = read_review(record)
        readings.append((head_of(review) if review else readable_id(record), problems))
    return readings


def render_batch(task: tuple[Site, Stage, Sequence[ReviewJob | PageJob]]) -> list[Result]:
    """A process keeps its renderer, with compiled templates and recent formulas, while the site stays the same."""
    # Imported here, because a process that only hands out work has no use for Jinja or Markdown.
    from reviewdigest.site.render import Renderer

    global _renderer
    site, stage, jobs = task
    if _renderer is None or _renderer.site != site:
        _renderer = Renderer(site)
    return _renderer.render(jobs, stage)
