"""One record that lies in content/ or drafts/."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from reviewdigest.importing.inputs import REVIEWS
from reviewdigest.importing.storing.checked import check
from reviewdigest.importing.storing.origins import content_hash, originals_in
from reviewdigest.library import history
from reviewdigest.library.reading import fingerprint as published_hash
from reviewdigest.model.review import Head
from reviewdigest.project.discover import DRAFTS
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.imported import bookkeeping
from reviewdigest.records.split import Piece


@dataclass(eq=False)
class StoredRecord:
    """Its text is read again when it is needed, so that a large digest fits in memory."""

    file: Path
    line: int
    span: slice
    head: Head
    forum: str
    originals: list[str]
    knows_its_original: bool
    came_as: str  # the `review_hash` that it had before any correction
    was_live: bool  # `add` has seen it among the live records
    is_mergeable_paper: bool
    is_alone: bool = True  # in its file
    is_new: bool = False
    data: bytes = b""  # if its file has another encoding, or a dry run has not written it

    @classmethod
    def of(cls, file: Path, piece: Piece, record: dict[str, Any], head: Head) -> "StoredRecord":
        imported = bookkeeping(record)
        forum, originals = str(imported.get("forum") or ""), originals_in(imported)
        # A record that an earlier release or the editor stored is its own original, unless it was converted.
        earlier = [str(imported["original"])] if "original" in imported else []
        return cls(
            file=file,
            line=piece.line,
            span=slice(piece.offset, piece.offset + len(piece.data)),
            head=head,
            forum=forum,
            originals=[*(originals or ([] if forum else [content_hash(record)])), *earlier],
            knows_its_original=bool(originals),
            came_as=str(imported.get("came_as") or ""),
            was_live=imported.get("live") is True,
            is_mergeable_paper=not head.is_review and not imported.keys().isdisjoint({"forum", "hashes", "part"}),
        )

    @property
    def in_drafts(self) -> bool:
        return self.file.parts[0] == DRAFTS

    @property
    def is_draft(self) -> bool:
        return self.in_drafts or self.head.is_draft

    @property
    def is_held_back(self) -> bool:
        """It says that it is a draft, or the editor has moved it among them. Only naming it releases it."""
        return self.head.is_draft or (self.in_drafts and self.was_live)

    @property
    def lies_in_store(self) -> bool:
        """Other records in content/ were put there by hand, and `add` never changes them."""
        return self.in_drafts or self.file.is_relative_to(REVIEWS)

    @cached_property
    def published(self) -> bytes:
        """A hash of what a site would show."""
        return published_hash(check(self.load()).review)

    def load(self) -> dict[str, Any]:
        record: dict[str, Any] = decode_exactly(self.data or self._read())
        return record

    def _read(self) -> bytes:
        with open(self.file, "rb") as file:
            file.seek(self.span.start)
            return file.read(self.span.stop - self.span.start)


def addresses(reviews: Sequence[StoredRecord]) -> tuple[dict[StoredRecord, history.Address], set[history.Address]]:
    """Those that a build gives to one paper's reviews, and those that it gives to none because two have a claim."""
    own: dict[StoredRecord, history.Address] = {}
    shared: set[history.Address] = set()
    for are_drafts in (False, True):
        copies = list(_copies([review for review in reviews if review.is_draft == are_drafts]))
        tags = history.tags([same[0].head for same in copies], [*own.values(), *shared])
        shared.update(tags.shared)
        for same, tag in zip(copies, tags.own, strict=True):
            own |= dict.fromkeys(same, history.Address(same[0].head.paper_version, tag))
    return own, shared


def _copies(reviews: list[StoredRecord]) -> Iterator[list[StoredRecord]]:
    """Newest first, with those together that a build counts as one."""

    def rank(review: StoredRecord) -> tuple[object, ...]:
        return history.age(review.head), history.reviewer_key(review.head)

    for _, group in groupby(sorted(reviews, key=rank, reverse=True), key=rank):
        tied = list(group)
        by_content: dict[bytes, list[StoredRecord]] = {}
        for review in tied:
            by_content.setdefault(review.published if len(tied) > 1 else b"", []).append(review)
        yield from by_content.values()
