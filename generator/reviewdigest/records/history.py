"""Several reviews of one paper: which leads, and what the earlier ones are called."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from reviewdigest.digests import digest_of
from reviewdigest.model import Head
from reviewdigest.problems import Problem, error
from reviewdigest.records.split import Piece

_NEVER = datetime.min.replace(tzinfo=UTC)


class Record(NamedTuple):
    """A review that was read without error, and where to read it again."""

    head: Head
    file: str
    piece: Piece

    @property
    def place(self) -> str:
        return f"{self.file}:{self.piece.line}"


def by_paper(records: Iterable[Record]) -> tuple[dict[str, list[Record]], list[Problem]]:
    """Each paper's distinct reviews, newest first. A paper whose reviews cannot be ordered is left out."""
    distinct: dict[str, dict[bytes, Record]] = {}
    for record in records:
        distinct.setdefault(record.head.arxiv_id, {}).setdefault(record.head.fingerprint, record)
    papers, problems = {}, []
    for arxiv_id in sorted(distinct):
        reviews = list(distinct[arxiv_id].values())
        if len(reviews) > 1:
            reviews.sort(key=lambda record: (_versions(record.head), record.head.created or _NEVER), reverse=True)
        if ties := [tie for pair in pairwise(reviews) if (tie := conflict(*pair))]:
            problems += ties
        else:
            papers[arxiv_id] = reviews
    return papers, problems


def conflict(one: Record, other: Record) -> Problem | None:
    """The problem, if these different reviews of one paper cannot be told apart in time."""
    dates = one.head.created, other.head.created
    if _versions(one.head) != _versions(other.head) or (None not in dates and dates[0] != dates[1]):
        return None
    message = f"this review of {other.head.arxiv_id} differs from the one in {one.place}, and neither is newer"
    hint = "Delete one, or give the newer one a higher review_version or a later created_at."
    return error(message, hint, file=other.file, line=other.piece.line, field="review_version")


def tag(head: Head) -> str:
    """Eight characters that name a review for good: correcting its text does not change them."""
    if (head.review_version or 1) == 1 and re.match("[0-9a-fA-F]{8}", head.review_id):
        return head.review_id[:8].lower()
    return _hashed_tag(head)


def tags(newest_first: Sequence[Head]) -> list[str]:
    """Where ids start alike, the oldest review keeps the tag, so that no published address moves."""
    taken: dict[tuple[int | None, str], None] = {}
    for head in reversed(newest_first):
        usual = head.paper_version, tag(head)
        taken[(head.paper_version, _hashed_tag(head)) if usual in taken else usual] = None
    return [name for _, name in reversed(taken)]


def _hashed_tag(head: Head) -> str:
    return digest_of(head.review_id, _versions(head)[1], head.created and head.created.isoformat()).hex()[:8]


def _versions(head: Head) -> tuple[int, int]:
    return head.paper_version or 1, 1 if head.review_version is None else head.review_version
