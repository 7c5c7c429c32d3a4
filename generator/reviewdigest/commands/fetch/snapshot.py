"""arXiv's bulk snapshot, which is too large to hold or to parse whole."""

import re
from collections.abc import Iterator, Mapping

from reviewdigest.commands.fetch.arxiv import is_earlier
from reviewdigest.encoding import open_text
from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.problems import Failure, Problem, Severity, error
from reviewdigest.project.arxiv_rows import ArxivRow, entries

_ID = re.compile(r'"id"\s*:\s*"([^"]*)"')
_ROWS_A_SAVE = 5000
_SHAPE = 'The snapshot is unpacked JSON Lines: one object a line, with "id", "title" and "authors".'
_ONLY_LATEST = "If the title has changed, correct it, or delete the row and fetch without --from."


def snapshot_papers(
    file: str, wanted: Mapping[str, int | None], problems: list[Problem]
) -> Iterator[dict[str, ArxivRow]]:
    """Rows in batches. A paper that is wanted and not found gets a warning."""
    missing = {name: f"{file} has no paper {name}" for name in wanted}
    batch: dict[str, ArxivRow] = {}
    for number, name, line in _lines_with_ids(file):
        if name not in missing:
            continue
        faults: list[Problem] = []
        row = next((entry.row for entry in entries(file, line.encode(), faults) if entry.arxiv_id == name), None)
        problems += (Problem(Severity.WARNING, fault.message, _SHAPE, file, number) for fault in faults)
        if not (row and row.title):
            missing[name] = f"{file} has no title for {name}"
            continue
        if is_earlier(wanted[name], row):
            message = f"the review of {name} is of v{wanted[name]}, but the title here is v{row.latest_version}'s"
            problems.append(Problem(Severity.NOTICE, message, _ONLY_LATEST, file, number))
        batch[name] = row
        del missing[name]
        if not missing:
            break
        if len(batch) == _ROWS_A_SAVE:
            yield batch
            batch = {}
    yield batch
    hint = "Check the id, or fetch without --from."
    problems += (Problem(Severity.WARNING, message, hint) for message in missing.values())


def _lines_with_ids(file: str) -> Iterator[tuple[int, str, str]]:
    has_ids = False
    try:
        with open(file, "rb") as raw, open_text(raw) as text:
            for number, line in enumerate(text, 1):
                if number == 1 and line.lstrip().startswith("["):
                    raise Failure(error("this is an array", _SHAPE, file=file))
                if written := _ID.search(line):
                    has_ids = True
                    if parsed := parse_arxiv_id(written[1].replace("\\/", "/")):
                        yield number, parsed[0], line
    except UnicodeError:
        raise Failure(error("this is not UTF-8 text", _SHAPE, file=file)) from None
    if not has_ids:
        raise Failure(error("no line has an id", _SHAPE, file=file))
