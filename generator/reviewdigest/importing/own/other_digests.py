"""Records that lie in another digest, of which `add` takes only what that digest publishes."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import msgpack, structs

from reviewdigest.building import with_project
from reviewdigest.engine.engine import Engine
from reviewdigest.engine.progress import Progress
from reviewdigest.importing.inputs import STANDARD_INPUT, InputFile, lies_in
from reviewdigest.library.details import details_of
from reviewdigest.library.grouping import Library
from reviewdigest.library.identity import ledger_name
from reviewdigest.library.outdated import without_details
from reviewdigest.library.reading import Record, fingerprint
from reviewdigest.model.review import Head, Review
from reviewdigest.pipeline import read_library
from reviewdigest.problems import Failure, Problem, errors
from reviewdigest.project.discover import CONTENT, DRAFTS, EDITORIAL, SETTINGS
from reviewdigest.project.folder import Project
from reviewdigest.project.ledger import copy_key
from reviewdigest.project.settings import Settings
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.read import read_review
from reviewdigest.records.split import Piece
from reviewdigest.request import Request


class Published(NamedTuple):
    """What one digest's site shows."""

    settings: Settings
    heads: dict[tuple[str, bytes], Head]  # as its library has them, by their file and their record's fingerprint
    withheld: dict[str, int]
    shown: Counter[str]  # how many records it publishes under each `copy_key`; 0 if it has taken them down
    problems: list[Problem]

    def part_of(self, piece: Piece, file: str) -> Piece | None:
        """The record without what is switched off or taken down, or None if it is not published at all."""
        review = read_review(piece.data)[0]
        if not review or review.head.is_draft:
            return None
        head = self.heads.get((os.path.realpath(file), fingerprint(review.without(self.settings.omitted))))
        if not head:
            return None
        replies = {reply.name for reply in review.as_published(head).replies}
        if (shown := self._shown(piece.data, head, replies)) == fingerprint(review):
            return piece
        # The reader is asked, so that no second list has to say which field feeds which section.
        record = decode_exactly(piece.data)
        for holder, key in _removable(record):
            value, holder[key] = holder[key], None
            if self._shown(json.dumps(record).encode(), head, replies) != shown:
                holder[key] = value
        return piece._replace(data=json.dumps(_without_nulls(record)).encode())

    def _shown(self, data: bytes, published: Head, replies: set[str]) -> bytes | None:
        if not (review := read_review(data)[0]):
            return None
        review = review.without(self.settings.omitted)
        head = review.head
        if head.details and published.details:
            gone = [name for name in head.details.__struct_fields__ if not getattr(published.details, name)]
            public = Record(without_details(head, gone), "", b"")
            head = structs.replace(head, details=details_of(head.paper, None, [public], self.settings))
        return fingerprint(Review(head, review.sections, tuple(one for one in review.replies if one.name in replies)))


def with_their_digests(files: Sequence[InputFile]) -> Iterator[InputFile]:
    """Of a digest that is named whole, the site and whatever else lies beside its records is passed over."""

    @cache
    def digest_around(folder: Path) -> Path | None:
        if _is_digest(folder) or folder == folder.parent:
            return folder if _is_digest(folder) and not folder.samefile(".") else None
        return digest_around(folder.parent)

    for file in files:
        root = None if file.path == STANDARD_INPUT else digest_around(Path(os.path.abspath(file.path)).parent)
        if root and (lies_in(file.path, root / CONTENT) or lies_in(file.path, root / DRAFTS)):
            yield replace(file, digest=root)
        elif not (root and file.folder and lies_in(str(root), file.folder)):
            yield file


def published_by(root: Path, progress: Progress) -> Published:
    """It fails if the digest's settings or decisions cannot be read, since nobody can then say what is hidden."""

    def named(problems: Sequence[Problem]) -> list[Problem]:
        return [problem._replace(file=os.path.normpath(root / problem.file)) for problem in errors(problems)]

    def read(project: Project, engine: Engine) -> Published:
        library = read_library(project, engine)
        if fatal := named([*project.fatal, *(problem for problem in library.problems if problem.is_fatal)]):
            raise Failure(*fatal)
        heads, shown = {}, Counter({copy_key(name): 0 for name in _may_be_taken_down(library)})
        for paper in library.papers:
            for head in (*paper.reviews, *paper.forums):
                file = os.path.realpath(root / library.records[head.content].file)
                heads[file, fingerprint(msgpack.decode(engine.load(head.content), type=Review))] = head
                shown[copy_key(ledger_name(head))] += 1
        return Published(project.settings, heads, project.ledger.withheld, shown, named(library.problems))

    return with_project(Request(root, None, (CONTENT,) if (root / CONTENT).is_dir() else ()), progress, read)


def _may_be_taken_down(library: Library) -> Iterator[str]:
    """The names of the records that count as taken down unless the digest publishes them."""
    is_sound = not errors(library.problems)  # else what is only broken would seem deleted
    for record in library.records.values():
        head = record.head
        if head.is_draft:
            counts = bool(head.imported and head.imported.was_live)
        else:  # a paper's own record needs no takedown, since it is shown only beside a review
            counts = head.is_review and (is_sound or bool(library.inventory.takedowns.ruling_on(head)))
        if counts:
            yield ledger_name(head)
    for lines in library.inventory.absent.values() if is_sound else ():
        yield from (line.name for line in lines)


def _is_digest(folder: Path) -> bool:
    signs = folder / SETTINGS, folder / CONTENT / EDITORIAL
    return any(map(os.path.isfile, signs)) or all(map(os.path.isdir, (folder / CONTENT, folder / DRAFTS)))


def _removable(record: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    """Each field and, if that has to stay, each of its parts. `source` holds what `add` knows the record by."""
    for key in [key for key in record if key not in ("source", "imported")]:
        yield record, key
        if isinstance(value := record[key], dict):
            yield from ((value, inner) for inner in value)
        elif key.lower() == "replies" and isinstance(value, list):
            yield from ((value, index) for index in range(len(value)))


def _without_nulls(value: Any, levels: int = 2) -> Any:
    if isinstance(value, dict) and levels:
        return {key: _without_nulls(item, levels - 1) for key, item in value.items() if item is not None}
    return [item for item in value if item is not None] if isinstance(value, list) else value
