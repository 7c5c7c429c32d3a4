"""Text that the editor has corrected in one version of a review, and that another would still publish."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import permutations
from pathlib import Path
from typing import Any

from reviewdigest.library.history import same_review
from reviewdigest.library.reading import Record
from reviewdigest.model.paper import Paper
from reviewdigest.problems import Problem, Severity, shortened
from reviewdigest.records.compared import left_uncorrected
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.read import read_file

_HINT = "Every version has a page of its own, so correct it here too."


def uncorrected(papers: Iterable[Paper], records: Mapping[bytes, Record], root: Path) -> Iterator[Problem]:
    """Few reviews have several versions, so their records are read again, and no other pays for the hashing."""

    @lru_cache(maxsize=16)
    def by_line(file: str) -> dict[int, bytes]:
        return {piece.line: piece.data for piece, review, _ in read_file(str(root / file)) if piece and review}

    def load(record: Record) -> dict[str, Any]:
        fields: dict[str, Any] = decode_exactly(by_line(record.file).get(record.line, b"{}"))
        return fields

    for paper in papers:
        for one, other in permutations((head for head in paper.reviews if head.filing), 2):
            # What the editor wrote in a copy, as a new version, is no correction.
            if other.filing and other.tag == other.filing.tag and same_review(one, other):
                here, there = records[one.content], records[other.content]
                if fields := left_uncorrected(load(here), load(there)):
                    names = shortened(", ".join(fields), 120)
                    message = f"this version still has the {names} that you corrected in {there.file}"
                    yield Problem(Severity.WARNING, message, _HINT, here.file)
