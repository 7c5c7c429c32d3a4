"""The records that lie in content/ and drafts/, indexed so that each comparison takes one look-up."""

import errno
import json
import os
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from reviewdigest.engine.progress import Progress
from reviewdigest.engine.workspace import cache_folder
from reviewdigest.importing.merge import bookkeeping
from reviewdigest.importing.names import fingerprint
from reviewdigest.importing.sources import REVIEWS, record_files
from reviewdigest.library import history
from reviewdigest.library.reading import fingerprint as published_hash
from reviewdigest.model.review import Head
from reviewdigest.problems import Problem, error
from reviewdigest.project.discover import CONTENT, DRAFTS
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.private import is_private
from reviewdigest.records.read import read_file, read_review, readable_id
from reviewdigest.records.split import Piece, is_utf8
from reviewdigest.records.window import MOST_BYTES

_UNFINISHED = ".adding-"


class Checked(NamedTuple):
    """A record that the reader accepts."""

    record: dict[str, Any]
    data: bytes
    head: Head
    published: bytes  # a hash of what a site would show


@dataclass(eq=False)
class Entry:
    """A stored record. Its text is read again when it is needed, so that a large digest fits in memory."""

    file: Path
    line: int
    span: slice
    head: Head
    published: bytes
    whole: str  # a hash of every field
    forum: str
    original: str
    is_alone: bool = True  # in its file
    is_new: bool = False
    converted: bytes = b""  # its UTF-8 form, if the file has another encoding

    @property
    def in_drafts(self) -> bool:
        return self.file.parts[0] == DRAFTS

    def load(self) -> dict[str, Any]:
        with open(self.file, "rb") as file:
            file.seek(self.span.start)
            record: dict[str, Any] = decode_exactly(self.converted or file.read(self.span.stop - self.span.start))
        return record


def check(record: dict[str, Any]) -> tuple[Checked | None, list[Problem]]:
    data = readable(record)
    if len(data) > MOST_BYTES:
        message = f"the record takes {len(data) / MOST_BYTES:.1f} MB, and the limit is 1 MB"
        return None, [error(message, "Shorten it, or check that it is one review.")]
    review, problems = read_review(data)
    if not review:
        return None, problems
    return Checked(record, data, review.head, published_hash(review)), problems


def readable(record: object) -> bytes:
    """Indented, unless that would take the record past the limit."""
    indented = json.dumps(record, ensure_ascii=False, indent=2).encode(errors="backslashreplace") + b"\n"
    if len(indented) <= MOST_BYTES:
        return indented
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


class Store:
    """Only one may be in use at a time: `add` holds a lock."""

    def __init__(self, progress: Progress) -> None:
        self.exposed: list[str] = []  # files in content/ that hold private fields
        self.faulty: dict[str, str] = {}  # by paper, a file that cannot be read
        self._index: dict[Hashable, dict[Entry, None]] = {}
        self._staging = cache_folder(Path()) / f"{_UNFINISHED}{os.getpid()}"
        for folder in (cache_folder(Path()), REVIEWS, Path(DRAFTS)):
            # The cache's folder may be one that other digests share.
            for abandoned in folder.glob(f"{_UNFINISHED}*") if folder.absolute().is_relative_to(Path.cwd()) else ():
                abandoned.unlink()
        files = [*record_files(CONTENT), *record_files(DRAFTS)]
        for file in progress.track(files, len(files), "Reading"):
            self._read(Path(file))

    def with_fields(self, record: dict[str, Any]) -> list[Entry]:
        return self._found("whole", fingerprint(record))

    def publishing(self, published: bytes) -> Iterator[Entry]:
        return iter(self._index.get(("published", published), ()))

    def converted_from(self, original: str) -> Iterator[Entry]:
        return iter(self._index.get(("original", original), ()))

    def converted_as(self, review_id: str) -> list[Entry]:
        return self._found("id", review_id)

    def of_forum(self, forum: str) -> list[Entry]:
        return self._found("forum", forum)

    def draft_in(self, file: str) -> Entry | None:
        return next(iter(self._found("file", os.path.realpath(file))), None)

    def rivals(self, head: Head) -> Iterator[Entry]:
        """The reviews that neither come before nor after this one, as `history.cannot_be_ordered` has it."""
        slot = _slot(head)
        for key in [("dated", slot, None), ("dated", slot, head.created)] if head.created else [("slot", slot)]:
            yield from self._index.get(key, ())

    def put(self, checked: Checked, as_draft: bool) -> Entry:
        folder = Path(DRAFTS) if as_draft else REVIEWS
        folder.mkdir(parents=True, exist_ok=True)
        if as_draft:
            _ignore_drafts()
        file = next(folder / name for name in _names(checked) if not os.path.lexists(folder / name))
        self._write(file, checked.data)
        return self._enter(_entry(file, Piece(checked.data, 0, 1), checked, is_new=True))

    def replace(self, entry: Entry, checked: Checked) -> Entry:
        """For an entry that is alone in its file."""
        self._write(entry.file.resolve(), checked.data)
        self._forget(entry)
        return self._enter(_entry(entry.file, Piece(checked.data, 0, 1), checked, entry.is_new))

    def remove(self, entry: Entry) -> None:
        self._forget(entry)
        entry.file.unlink()

    def _write(self, file: Path, data: bytes) -> None:
        """No build reads half a file, and a killed `add` leaves nothing among the reviews."""
        try:
            _write_through(self._staging, file, data)
        except OSError as fault:
            if fault.errno != errno.EXDEV:
                raise OSError(fault.errno, fault.strerror, str(file)) from fault
            _write_through(file.with_name(self._staging.name), file, data)  # the reviews are on another disk

    def _read(self, file: Path) -> None:
        entries, pieces = [], 0
        in_place = _can_be_read_in_place(file)
        for piece, review, problems in read_file(str(file)):
            pieces += 1
            if file.parts[0] == CONTENT and any(is_private(problem.field.split(".")[-1]) for problem in problems):
                self.exposed.append(str(file))
            if piece and review:
                checked = Checked(decode_exactly(piece.data), piece.data, review.head, published_hash(review))
                entries.append(_entry(file, piece, checked))
                entries[-1].converted = b"" if in_place else piece.data
            elif piece:
                self.faulty[readable_id(piece.data)] = str(file)
        for entry in entries:
            entry.is_alone = pieces == 1
            self._enter(entry)

    def _found(self, *key: Hashable) -> list[Entry]:
        return list(self._index.get(key, ()))

    def _enter(self, entry: Entry) -> Entry:
        for key in _keys(entry):
            self._index.setdefault(key, {})[entry] = None
        return entry

    def _forget(self, entry: Entry) -> None:
        for key in _keys(entry):
            del self._index[key][entry]


def _can_be_read_in_place(file: Path) -> bool:
    try:
        with open(file, "rb") as stream:
            return is_utf8(stream.read(4))
    except OSError:
        return False  # a build reports it


def _entry(file: Path, piece: Piece, checked: Checked, is_new: bool = False) -> Entry:
    kept = {} if checked.head.round is not None else bookkeeping(checked.record)
    return Entry(
        file=file,
        line=piece.line,
        span=slice(piece.offset, piece.offset + len(piece.data)),
        head=checked.head,
        published=checked.published,
        whole=fingerprint(checked.record),
        forum=str(kept.get("forum", "")),
        original=str(kept.get("original", "")),
        is_new=is_new,
    )


def _keys(entry: Entry) -> Iterator[Hashable]:
    slot = _slot(entry.head)
    yield from [("whole", entry.whole), ("published", entry.published)]
    yield from [("slot", slot), ("dated", slot, entry.head.created)]
    if entry.in_drafts and entry.is_alone:
        yield "file", os.path.realpath(entry.file)
    if entry.forum:
        yield "forum", entry.forum
    if entry.original:
        yield from [("original", entry.original), ("id", entry.head.id)]


def _slot(head: Head) -> Hashable:
    paper_version, review_version, _ = history.age(head)
    return head.paper, head.is_review, history.reviewer_key(head), paper_version, review_version


def _names(checked: Checked) -> Iterator[str]:
    head = checked.head
    if not head.is_review:
        stem = f"{head.paper.stem}-paper"
    else:
        if "forum" not in bookkeeping(checked.record):
            yield f"{head.paper.stem}.json"
        stem = f"{head.paper.stem}-v{head.paper_version or 0}-{head.wanted_tags[0]}"
    yield f"{stem}.json"
    yield from (f"{stem}-{number}.json" for number in count(2))


def _write_through(staging: Path, file: Path, data: bytes) -> None:
    try:
        staging.write_bytes(data)
        staging.replace(file)
    finally:
        staging.unlink(missing_ok=True)


def _ignore_drafts() -> None:
    """So that no draft reaches a public repository."""
    rules = Path(DRAFTS, ".gitignore")
    if not rules.exists() or not rules.stat().st_size:
        rules.write_text("*\n")
