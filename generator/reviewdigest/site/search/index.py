"""The search index: Pagefind shards, each with a catalogue of its papers' dates and filter values.

Pagefind cannot sort across shards, so the search page filters, counts and sorts with the catalogues.
"""

import gzip
import os
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from reviewdigest import urls
from reviewdigest.hashes import hash_of
from reviewdigest.problems import Failure, error

FACETS = ("verdict", "confidence", "risk", "keyword", "reviewer", "topic")
SHARD_SIZE = 1000
MANIFEST = urls.SEARCH_INDEX + "shards.json"
_RUNTIME = ("pagefind.js", "wasm.unknown.pagefind")
_INDEX = ("pagefind-entry.json", "*.pf_meta", "index/*")
_SIGNATURE = b"pagefind_dcd"
# A word costs one chunk from every shard, so chunks are a quarter of Pagefind's usual size.
_CHUNK_SIZE = "5000"
_SECONDS_BETWEEN_CALLS = 0.05


def deal(ids: Iterable[str]) -> dict[str, list[str]]:
    """Each shard's papers. They are dealt by the hash of their id, so that adding or editing one changes one shard."""
    return dict(_halved("s", sorted((int.from_bytes(hash_of(id_.encode())), id_) for id_ in ids)))


def _halved(name: str, hashed: list[tuple[int, str]]) -> Iterator[tuple[str, list[str]]]:
    if len(hashed) > SHARD_SIZE:
        for bit in (0, 1):
            yield from _halved(f"{name}{bit}", [item for item in hashed if item[0] >> len(name) & 1 == bit])
    elif hashed:
        yield name, [id_ for _, id_ in hashed]


def manifest(shards: Mapping[str, bytes]) -> bytes:
    """From a hash of each shard's content, by which an open search page knows of a new deployment."""
    return orjson.dumps({name: shards[name].hex()[:12] for name in sorted(shards)})


def index_shard(
    name: str,
    entries: Sequence[bytes],
    with_runtime: bool,
    work: Path,
    write: Callable[[str, bytes], object],
    while_waiting: Callable[[], None],
) -> None:
    """Index the entries in the empty folder `work`, and `write` each file by its path in the site.

    One copy of Pagefind's script serves all shards: ask for the runtime with the first that `deal` gives.
    `while_waiting` is called often while Pagefind runs, and stops it by raising.
    """
    papers = {}
    (work / "pages").mkdir()
    for entry in entries:
        # A fragment is named by a hash that covers its page's name, so no cache can serve an old card under it.
        page, paper = f"{hash_of(entry).hex()}.html", orjson.loads(entry)
        (work / "pages" / page).write_bytes(paper.pop("page").encode())
        papers[page] = paper
    _run_pagefind(work, while_waiting)

    folder, index = f"{urls.SEARCH_INDEX}{name}/", work / "index"
    for file in sorted(index.glob("fragment/*")):
        paper = papers[_page_of(file.read_bytes())]
        paper["fragment"] = file.stem.removeprefix("und_")
        write(f"{folder}fragment/{file.name}", _fragment(paper.pop("card")))
    for pattern in (*_INDEX, *_RUNTIME) if with_runtime else _INDEX:
        for file in sorted(index.glob(pattern)):
            write(folder + file.relative_to(index).as_posix(), file.read_bytes())
    write(folder + "catalogue.bin", _catalogue(papers.values(), _chunk_starts(index)))


def _run_pagefind(work: Path, while_waiting: Callable[[], None]) -> None:
    from pagefind_bin import get_executable

    arguments = ["--site", "pages", "--output-path", "index", "--silent"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")}
    with subprocess.Popen(
        [get_executable(), *arguments],
        cwd=work,
        env=environment | {"PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE": _CHUNK_SIZE},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as pagefind:
        try:
            complaint = _wait_for(pagefind, while_waiting)
        finally:
            pagefind.kill()
    if pagefind.returncode:
        said = complaint.decode(errors="replace").strip()[-400:] or f"exit status {pagefind.returncode}"
        hint = "Check that there is disk space and memory, or build with --no-search."
        raise Failure(error(f"Pagefind could not build the search index: {said}", hint))


def _wait_for(pagefind: subprocess.Popen[bytes], while_waiting: Callable[[], None]) -> bytes:
    """What it wrote to its standard error."""
    while True:
        while_waiting()
        try:
            return pagefind.communicate(timeout=_SECONDS_BETWEEN_CALLS)[1]
        except subprocess.TimeoutExpired:
            continue


def _page_of(fragment: bytes) -> str:
    address: str = orjson.loads(gzip.decompress(fragment).removeprefix(_SIGNATURE))["url"]
    return address.removeprefix("/")


def _fragment(card: dict[str, Any]) -> bytes:
    """Pagefind's own fragment holds only the folded words. This one holds the card, in a form that it still reads."""
    return _packed(_SIGNATURE + orjson.dumps({"url": "", "content": "", "meta": {}, "anchors": [], "card": card}))


def _chunk_starts(index: Path) -> list[str]:
    """Each chunk's first word. Pagefind loads one chunk for a half-typed word, so the page must ask for the rest."""
    import cbor2

    (meta,) = index.glob("*.pf_meta")
    _version, _pages, chunks, *_ = cbor2.loads(gzip.decompress(meta.read_bytes()).removeprefix(_SIGNATURE))
    return [first for first, _last, _name in chunks]


def _catalogue(unsorted: Iterable[dict[str, Any]], chunk_starts: list[str]) -> bytes:
    """Columns, not rows, and a value that is its label's obvious slug is left out: both compress far better."""
    papers = sorted(unsorted, key=lambda paper: (paper["created"] or 0, paper["id"]))
    catalogue: dict[str, Any] = {
        "chunk_starts": chunk_starts,
        "fragments": [paper["fragment"] for paper in papers],
        "leads": [paper["lead"] for paper in papers],
        "ids": [paper["id"] for paper in papers],
        "created": [paper["created"] for paper in papers],
    }
    for facet in FACETS:
        options = sorted({tuple(option) for paper in papers for option in paper["facets"][facet]})
        numbers = {option: number for number, option in enumerate(options)}
        catalogue[facet] = {
            "values": [label if value == label.replace(" ", "-") else (value, label) for value, label in options],
            "papers": [[numbers[tuple(option)] for option in paper["facets"][facet]] for paper in papers],
        }
    return _packed(orjson.dumps(catalogue))


def _packed(data: bytes) -> bytes:
    packed = gzip.compress(data, mtime=0)
    return packed[:9] + b"\xff" + packed[10:]  # this byte of the header would name the operating system
