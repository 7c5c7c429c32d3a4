"""The search index: Pagefind shards, each with a catalogue of its papers' dates and filter values.

Pagefind cannot sort across shards, so the search page filters, counts and sorts with the catalogues.
"""

import gzip
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from reviewdigest import urls
from reviewdigest.digests import digest
from reviewdigest.model import Output
from reviewdigest.output.stage import Stage
from reviewdigest.problems import Failure, error
from reviewdigest.site.jobs import Card, Result

SHARD_SIZE = 1000
MANIFEST = urls.SEARCH_INDEX + "shards.json"
_RUNTIME = ("pagefind.js", "pagefind-worker.js", "wasm.en.pagefind")
_INDEX_SUFFIXES = (".pf_meta", ".pf_index", ".pf_fragment", "pagefind-entry.json")
# A word costs one chunk from every shard, so chunks are a quarter of Pagefind's usual size.
_CHUNK_SIZE = "5000"
_FACETS = ("verdict", "confidence", "risk", "keyword")

Collect = Callable[[], Result]  # waits for a shard's index, and stages it


class ShardJob(NamedTuple):
    name: str
    with_runtime: bool  # one copy of Pagefind's script serves all shards
    excerpts: tuple[bytes, ...]

    def key(self, code: bytes) -> bytes:
        return digest(b"".join((code, ascii(self[:2]).encode(), *self.excerpts)))


def plan_shards(cards: Sequence[Card]) -> list[ShardJob]:
    """Papers are dealt out by the hash of their id, so that adding or editing one changes one shard."""
    hashed = sorted((int.from_bytes(digest(card.arxiv_id.encode())), card.excerpts.search_entry) for card in cards)
    return [ShardJob(name, number == 0, entries) for number, (name, entries) in enumerate(_halved("s", hashed))]


def _halved(name: str, hashed: list[tuple[int, bytes]]) -> Iterator[tuple[str, tuple[bytes, ...]]]:
    if len(hashed) > SHARD_SIZE:
        for bit in (0, 1):
            yield from _halved(f"{name}{bit}", [item for item in hashed if item[0] >> len(name) & 1 == bit])
    elif hashed:
        yield name, tuple(entry for _, entry in hashed)


def manifest(shards: Sequence[ShardJob]) -> bytes:
    return orjson.dumps([shard.name for shard in shards])


@contextmanager
def indexing(shard: ShardJob, stage: Stage, scratch: Path) -> Iterator[Collect]:
    """Starts Pagefind, which does not outlast the block. `shard.excerpts` holds the entries themselves here."""
    work = Path(tempfile.mkdtemp(dir=scratch))
    (work / "pages").mkdir()
    entries = [orjson.loads(entry) for entry in shard.excerpts]
    for entry in entries:
        (work / "pages" / f"{urls.file_stem(entry['id'])}.html").write_bytes(entry.pop("page").encode())
    shard = shard._replace(excerpts=())

    def collect() -> Result:
        _wait_for(pagefind)
        result = _staged(shard, entries, work, stage)
        entries.clear()  # the block lasts until every shard is done
        shutil.rmtree(work)
        return result

    with _start_pagefind(work) as pagefind:
        try:
            yield collect
        finally:
            pagefind.kill()


def _staged(shard: ShardJob, entries: list[dict[str, Any]], work: Path, stage: Stage) -> Result:
    folder = f"{urls.SEARCH_INDEX}{shard.name}/"
    outputs: list[Output] = []
    fragments: dict[str, str] = {}
    for parent, _, names in sorted(os.walk(work / "index")):
        inside = "".join(f"{part}/" for part in Path(parent).relative_to(work / "index").parts)
        for name in sorted(names):
            if name.endswith(_INDEX_SUFFIXES) or (shard.with_runtime and name in _RUNTIME):
                output, data = stage.take(f"{parent}/{name}", folder + inside + name)
                outputs.append(output)
                if name.endswith(".pf_fragment"):
                    fragments[_stem_in(data)] = name.removeprefix("en_").removesuffix(".pf_fragment")
    outputs.append(stage.write(folder + "catalogue.bin", _catalogue(entries, fragments)))
    return Result(tuple(outputs))


def _start_pagefind(work: Path) -> subprocess.Popen[bytes]:
    from pagefind_bin import get_executable

    arguments = ["--site", "pages", "--output-path", "index", "--include-characters", "+#", "--silent"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")}
    return subprocess.Popen(
        [get_executable(), *arguments],
        cwd=work,
        env=environment | {"PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE": _CHUNK_SIZE},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )


def _wait_for(pagefind: subprocess.Popen[bytes]) -> None:
    _, complaint = pagefind.communicate()
    if pagefind.returncode:
        said = complaint.decode(errors="replace").strip()[-400:] or f"exit status {pagefind.returncode}"
        hint = "Check that there is disk space and memory, or build with --no-search."
        raise Failure(error(f"Pagefind could not build the search index: {said}", hint))


def _stem_in(fragment: bytes) -> str:
    address: str = orjson.loads(gzip.decompress(fragment).removeprefix(b"pagefind_dcd"))["url"]
    return address.removeprefix("/").removesuffix(".html")


def _catalogue(entries: list[dict[str, Any]], fragments: dict[str, str]) -> bytes:
    """Columns, not rows, and a value that is its label's obvious slug is left out: both compress far better."""
    entries = sorted(entries, key=lambda entry: (entry["created"] or "", entry["id"]))
    catalogue: dict[str, Any] = {
        "fragments": [fragments[urls.file_stem(entry["id"])] for entry in entries],
        "leads": [entry["lead"] for entry in entries],
        "ids": [entry["id"] for entry in entries],
        "created": [
            entry["created"] and int(datetime.fromisoformat(entry["created"]).timestamp()) for entry in entries
        ],
    }
    for facet in _FACETS:
        values = sorted({tuple(value) for entry in entries for value in entry["facets"][facet]})
        numbers = {value: number for number, value in enumerate(values)}
        catalogue[facet] = {
            "values": [
                value[1] if value[:1] == (value[-1].replace(" ", "-"),) and len(value) == 2 else value
                for value in values
            ],
            "papers": [[numbers[tuple(value)] for value in entry["facets"][facet]] for entry in entries],
        }
    packed = gzip.compress(orjson.dumps(catalogue), mtime=0)
    return packed[:9] + b"\xff" + packed[10:]  # this byte of the header would name the operating system
