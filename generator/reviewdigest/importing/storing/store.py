"""The records that lie in content/ and drafts/, indexed so that each comparison takes one look-up."""

import errno
import os
import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from reviewdigest.engine.progress import Progress
from reviewdigest.engine.workspace import cache_folder
from reviewdigest.identifiers import PaperId
from reviewdigest.importing.inputs import REVIEWS, record_files
from reviewdigest.importing.storing.checked import CheckedRecord, readable
from reviewdigest.importing.storing.origins import review_hash
from reviewdigest.importing.storing.stored import StoredRecord, addresses
from reviewdigest.library import history
from reviewdigest.model.review import Filing, Head
from reviewdigest.problems import errors
from reviewdigest.project.discover import CONTENT, DRAFTS
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.imported import bookkeeping, with_bookkeeping
from reviewdigest.records.private import is_private
from reviewdigest.records.read import read_file
from reviewdigest.records.split import Piece, is_utf8
from reviewdigest.records.tags import filing_hashes

_UNFINISHED = ".adding-"
_AFTER_STEM = re.compile(r"-v\d+-[0-9a-f]{8}(?:-\d+)?$")
_ORIGINAL_OR_FORUM = re.compile(r'"([0-9a-f]{16})"|"forum"\s*:\s*"([^"]{1,64})"')


class Store:
    """Only one may write at a time: `add` holds a lock. In a dry run, what would be written stays in memory."""

    def __init__(self, progress: Progress, dry_run: bool = False) -> None:
        self.exposed: list[str] = []  # files in content/ that hold private fields
        self.faulty: dict[str, Path] = {}  # files with errors, by each original and forum that they name
        self.withheld: dict[str, int] = {}  # by its hash, the last edit at which an export withheld a note or field
        self.first_review: dict[str, Any] | None = None
        self._dry_run = dry_run
        self._index: dict[Hashable, dict[StoredRecord, None]] = {}
        self._taken: dict[PaperId, set[history.Address]] = {}
        if not dry_run:
            self._staging = cache_folder(Path()) / f"{_UNFINISHED}{os.getpid()}"
            _sweep()
        files = [*record_files(CONTENT), *record_files(DRAFTS)]
        for file in progress.track(files, len(files), "Reading"):
            self._read(Path(file))

    def made_from(self, originals: Iterable[str]) -> list[StoredRecord]:
        return [stored for original in originals for stored in self._found("original", original)]

    def of_forum(self, forum: str) -> list[StoredRecord]:
        return self._found("forum", forum)

    def of_paper(self, paper: PaperId) -> list[StoredRecord]:
        return self._found("paper", paper)

    def came_like(self, head: Head) -> list[StoredRecord]:
        """The reviews that came with this paper, id and reviewer, whatever they have now."""
        return self._found("came as", review_hash(head))

    def named_after(self, paper: PaperId) -> list[StoredRecord]:
        """A file keeps its name when the paper in it is corrected."""
        return self._found("stem", paper.stem)

    def holds(self, stored: StoredRecord) -> bool:
        """False once it has been rewritten or removed."""
        return stored in self._index.get(("paper", stored.head.paper), ())

    def draft_in(self, file: str) -> StoredRecord | None:
        return next(iter(self._found("draft", os.path.realpath(file))), None)

    def rivals(self, head: Head) -> Iterator[StoredRecord]:
        """The reviews that neither come before nor after this one, as `history.cannot_be_ordered` has it."""
        slot = _slot(head)
        for key in [("dated", slot, None), ("dated", slot, head.created)] if head.created else [("slot", slot)]:
            yield from self._found(*key)

    def tag_of(self, stored: StoredRecord) -> str:
        """The one that it is published under. Empty if writing that into it would move another review."""
        own, shared = addresses(self._reviews(stored.head.paper))
        return "" if shared else own[stored].tag

    def put(self, checked: CheckedRecord, as_draft: bool, replacing: StoredRecord | None = None) -> StoredRecord:
        """A review gets its tag here. `replacing` is a draft or a copy, whose tag is free for it."""
        record, head = checked.record, checked.review.head
        if head.is_review:
            tag = history.free_tag(head, self._addresses(head.paper, replacing))
            if not (head.filing and head.filing.tag == tag):
                record, head = tagged(record, head, tag)
        imported = bookkeeping(record)
        record = with_bookkeeping(record, _unless_draft(imported, as_draft))
        folder = Path(DRAFTS) if as_draft else REVIEWS
        name = next(name for name in _names(head, as_draft or "forum" in imported) if self._is_free(name))
        stored = self._write(folder / name, record, head, is_new=True)
        if head.filing:
            self._taken.get(head.paper, set()).add(history.Address(head.paper_version, head.filing.tag))
            self.first_review = self.first_review or record
        return stored

    def replace(self, stored: StoredRecord, checked: CheckedRecord) -> StoredRecord:
        """For a record that is alone in its file."""
        record = checked.record
        if not stored.in_drafts or stored.was_live:
            record = with_bookkeeping(record, _unless_draft(bookkeeping(record), as_draft=False))
        written = self._write(stored.file, record, checked.review.head, stored.is_new)
        self._forget(stored)
        return written

    def remove(self, stored: StoredRecord) -> None:
        self._forget(stored)
        if not self._dry_run:
            stored.file.unlink()

    def _addresses(self, paper: PaperId, apart_from: StoredRecord | None) -> set[history.Address]:
        if apart_from or paper not in self._taken:
            own, shared = addresses(self._reviews(paper))
            self._taken[paper] = {*own.values(), *shared}
            if apart_from in own:
                return self._taken[paper] - {own[apart_from]}
        return self._taken[paper]

    def _reviews(self, paper: PaperId) -> list[StoredRecord]:
        return [stored for stored in self.of_paper(paper) if stored.head.is_review]

    def _is_free(self, name: str) -> bool:
        """In both folders, so that moving a file from one to the other replaces nothing."""
        return not (self._found("name", name) or os.path.lexists(REVIEWS / name) or os.path.lexists(Path(DRAFTS, name)))

    def _write(self, file: Path, record: dict[str, Any], head: Head, is_new: bool) -> StoredRecord:
        data = readable(record)
        stored = StoredRecord.of(file, Piece(data, 0, 1), record, head)
        stored.is_new = is_new
        if self._dry_run:
            stored.data = data
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            if stored.in_drafts:
                _ignore_drafts()
            _write_whole(self._staging, file.resolve() if file.is_symlink() else file, data)
        self._enter(stored, record)
        return stored

    def _read(self, file: Path) -> None:
        found = list(read_file(str(file)))
        problems = [problem for item in found for problem in item.problems]
        if file.parts[0] == CONTENT and any(is_private(problem.field.split(".")[-1]) for problem in problems):
            self.exposed.append(str(file))
        in_place = _can_be_read_in_place(file)
        for piece, review, _ in found:
            if piece and review:
                record = decode_exactly(piece.data)
                stored = StoredRecord.of(file, piece, record, review.head)
                stored.is_alone, stored.data = len(found) == 1, b"" if in_place else piece.data
                self._enter(stored, record)
        if errors(problems):
            self.faulty |= dict.fromkeys(_originals_and_forums(file), file)

    def _found(self, *key: Hashable) -> list[StoredRecord]:
        return list(self._index.get(key, ()))

    def _enter(self, stored: StoredRecord, record: dict[str, Any]) -> None:
        for key in _keys(stored):
            self._index.setdefault(key, {})[stored] = None
        withheld = bookkeeping(record).get("withheld")
        for name, edited in withheld.items() if isinstance(withheld, dict) else ():
            if isinstance(edited, int):
                self.withheld[name] = max(edited, self.withheld.get(name, 0))

    def _forget(self, stored: StoredRecord) -> None:
        for key in set(_keys(stored)):
            del self._index[key][stored]


def tagged(record: dict[str, Any], head: Head, tag: str) -> tuple[dict[str, Any], Head]:
    hashes = filing_hashes(head)
    imported = {key: value for key, value in bookkeeping(record).items() if key not in ("tag", "tagged")}
    record = with_bookkeeping(record, {"tag": tag, "tagged": hashes, "came_as": review_hash(head)} | imported)
    return record, replace(head, filing=Filing(tag, hashes["reviewer"]))


def _unless_draft(imported: dict[str, Any], as_draft: bool) -> dict[str, Any]:
    """By `live`, a record that the editor has moved among the drafts is told from one that awaits release."""
    return ({} if as_draft else {"live": True}) | {key: value for key, value in imported.items() if key != "live"}


def _keys(stored: StoredRecord) -> Iterator[Hashable]:
    slot = _slot(stored.head)
    yield from [("paper", stored.head.paper), ("name", stored.file.name), ("came as", stored.came_as)]
    yield from [("slot", slot), ("dated", slot, stored.head.created)]
    yield from (("original", original) for original in stored.originals)
    yield "stem", _AFTER_STEM.sub("", stored.file.stem)
    if stored.in_drafts and stored.is_alone:
        yield "draft", os.path.realpath(stored.file)
    if stored.forum:
        yield "forum", stored.forum


def _slot(head: Head) -> Hashable:
    paper_version, review_version, _ = history.age(head)
    return head.paper, head.is_review, history.reviewer_key(head), paper_version, review_version


def _names(head: Head, is_one_of_several: bool) -> Iterator[str]:
    stem = f"{head.paper.stem}-paper"
    if head.is_review and head.filing:
        if not is_one_of_several:
            yield f"{head.paper.stem}.json"
        stem = f"{head.paper.stem}-v{head.paper_version or 0}-{head.filing.tag}"
    yield f"{stem}.json"
    yield from (f"{stem}-{number}.json" for number in count(2))


def _can_be_read_in_place(file: Path) -> bool:
    try:
        with open(file, "rb") as stream:
            return is_utf8(stream.read(4))
    except OSError:
        return False  # a build reports it


def _originals_and_forums(file: Path) -> list[str]:
    """Those that a stored record names, even in broken JSON."""
    try:
        imported = file.read_bytes().replace(b"\0", b"").decode(errors="replace").partition('"imported"')[2]
    except OSError:
        return []  # a build reports it
    return [original or forum for original, forum in _ORIGINAL_OR_FORUM.findall(imported)]


def _sweep() -> None:
    for folder in (cache_folder(Path()), REVIEWS, Path(DRAFTS)):
        # The cache's folder may be one that other digests share.
        for abandoned in folder.glob(f"{_UNFINISHED}*") if folder.absolute().is_relative_to(Path.cwd()) else ():
            abandoned.unlink()


def _write_whole(staging: Path, file: Path, data: bytes) -> None:
    """No build reads half a file, and a killed `add` leaves nothing among the reviews."""
    try:
        _write_through(staging, file, data)
    except OSError as fault:
        if fault.errno != errno.EXDEV:
            raise OSError(fault.errno, fault.strerror, str(file)) from fault
        _write_through(file.with_name(staging.name), file, data)  # the reviews are on another disk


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
