"""The first pass: check every record, and keep only its head."""

import os
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from reviewdigest.build.inputs import code_version
from reviewdigest.build.pool import Pool, batched
from reviewdigest.build.request import Progress
from reviewdigest.build.tasks import Reading, read_batch, split_batch
from reviewdigest.digests import digest
from reviewdigest.model import Head
from reviewdigest.output.cache import Cache
from reviewdigest.problems import Problem
from reviewdigest.records.history import Record
from reviewdigest.records.split import SplitFile

_BATCH = 50
_BYTES_WORTH_A_POOL = 2_000_000


class Survey(NamedTuple):
    records: list[Record]
    sources: dict[str, str]  # each file's UTF-8 form
    problems: list[Problem]
    faulty: set[str]  # the ids of papers with a record that has errors


def survey(files: Mapping[str, bytes], scratch: Path, cache: Cache, pool: Pool, progress: Progress) -> Survey:
    """`files` maps each file to its digest."""
    keys = {file: _key(b"file" + os.fsencode(file[-4:]), content) for file, content in files.items()}
    cut: dict[str, SplitFile] = {}
    for file, key in keys.items():
        if known := cache.get(key):
            cut[file] = SplitFile(file, *known)
    new = [file for file in files if file not in cut]
    worth_it = len(new) > 4 * _BATCH
    tasks = ((batch, scratch) for batch in batched(new, _BATCH))
    for file, result in zip(new, chain.from_iterable(pool.map(split_batch, tasks, worth_it)), strict=True):
        cut[file] = result
        if result.source == file and result.digest == files[file]:  # a converted copy does not outlast the build
            cache.put(keys[file], result[1:])

    readings = _read_pieces(cut, cache, pool, progress)
    found = Survey([], {file: cut[file].source for file in files}, [], set())
    for file in files:
        found.problems.extend(problem.at(file) for problem in cut[file].problems)
        for piece in cut[file].pieces:
            head, problems = readings[piece.digest]
            found.problems.extend(problem.at(file, piece.line) for problem in problems)
            if isinstance(head, Head):
                found.records.append(Record(head, file, piece))
            else:
                found.faulty.add(head)
    return found


def _read_pieces(cut: Mapping[str, SplitFile], cache: Cache, pool: Pool, progress: Progress) -> dict[bytes, Reading]:
    pieces = {piece.digest: (file.source, piece) for file in cut.values() for piece in file.pieces}
    readings = {content: known for content in pieces if (known := cache.get(_key(b"piece", content)))}
    new = [located for content, located in pieces.items() if content not in readings]
    worth_it = sum(piece.length for _, piece in new) > _BYTES_WORTH_A_POOL
    results = chain.from_iterable(pool.map(read_batch, batched(new, _BATCH), worth_it))
    for reading, (_, piece) in zip(progress.track(results, len(new), "Reading"), new, strict=True):
        readings[piece.digest] = reading
        cache.put(_key(b"piece", piece.digest), reading)
    return readings


def _key(kind: bytes, content: bytes) -> bytes:
    return digest(kind + code_version() + content)
