"""Text that the editor has corrected in one version of a review, and that another would still publish."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from pathlib import Path
from typing import Any

from reviewdigest.importing.storing.corrections import left_uncorrected
from reviewdigest.importing.storing.papers import named
from reviewdigest.library.grouping import Library
from reviewdigest.library.history import same_review
from reviewdigest.library.reading import Record
from reviewdigest.problems import Problem, Severity
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.read import read_file

_HINT = "Every version has a page of its own, so correct it here too."


def uncorrected(library: Library, root: Path) -> Iterator[Problem]:
    """It reads records again, which is why a build does not ask."""

    @lru_cache(maxsize=16)
    def by_line(file: str) -> dict[int, bytes]:
        return {piece.line: piece.data for piece, review, _ in read_file(str(root / file)) if piece and review}

    def load(record: Record) -> dict[str, Any]:
        fields: dict[str, Any] = decode_exactly(by_line(record.file).get(record.line, b"{}"))
        return fields

    for paper in library.papers:
        for one, other in permutations((head for head in paper.reviews if head.filing), 2):
            # What the editor wrote in a copy, as a new version, is no correction.
            if other.filing and other.tag == other.filing.tag and same_review(one, other):
                here, there = library.records[one.content], library.records[other.content]
                if fields := left_uncorrected(load(here), load(there)):
                    message = f"this version still has the {named(fields)} that you corrected in {there.file}"
                    yield Problem(Severity.WARNING, message, _HINT, here.file)
