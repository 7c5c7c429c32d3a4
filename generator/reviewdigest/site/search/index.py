"""The files of the search index. A shard has a catalogue of its papers, their cards, and the places of every word.

The papers' words stand in one row, in the catalogue's order, so a word's place also says which paper holds it.
"""

import struct
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import sub
from typing import Any, NamedTuple

from msgspec import json

from reviewdigest import urls
from reviewdigest.hashes import hash_of
from reviewdigest.site.search.entry import FACETS, GAP, Catalogued, SearchEntry

MANIFEST = urls.SEARCH_INDEX + "shards.json"
# An edit costs the making of one shard, and a word of a query costs one chunk from every shard.
SHARD_SIZE = 1000  # papers
SHARD_BYTES = 32_000_000  # of their entries
CHUNK_BYTES = 12_000  # before compression
_STEP_BYTES = 4  # as in static/search/index.js
_UNNAMED = -1
_LENGTHS_RESPELLED = range(3, 25)


class Indexed(NamedTuple):
    entry: SearchEntry
    card: str  # its HTML


def deal(sizes: Mapping[str, int]) -> dict[str, list[str]]:
    """Each shard's papers. They are dealt by the hash of their id, so that adding or editing one changes one shard."""
    hashes = {paper: int.from_bytes(hash_of(paper.encode())) for paper in sizes}

    def halved(name: str, papers: list[str]) -> Iterator[tuple[str, list[str]]]:
        if len(papers) > SHARD_SIZE or (len(papers) > 1 and sum(sizes[paper] for paper in papers) > SHARD_BYTES):
            for bit in (0, 1):
                yield from halved(f"{name}{bit}", [paper for paper in papers if hashes[paper] >> len(name) & 1 == bit])
        elif papers:
            yield name, papers

    return dict(halved("s", sorted(sizes)))


def manifest(versions: Mapping[str, str]) -> bytes:
    """From each shard's version, by which an open search page knows of a new deployment."""
    return json.encode(dict(sorted(versions.items())))


def shard_files(
    name: str, version: str, papers: Sequence[Indexed], tick: Callable[[], None]
) -> Iterator[tuple[str, bytes]]:
    """Each by its path in the site. A path changes with the content, so no cache can mix two deployments."""
    folder, cards, lengths, chunks = f"{urls.SEARCH_INDEX}{name}/", [], [], []
    places: dict[str, array[int]] = defaultdict(partial(array, "I"))
    start = 0
    for entry, card in papers:
        tick()
        result = json.encode((card, entry.authors, entry.origins))
        cards.append(hash_of(result).hex()[:12])
        yield f"{folder}cards/{cards[-1]}.bin", _packed(result)
        row = entry.words.split()
        for place, word in enumerate(row, start):
            places[word].append(place)
        lengths.append(len(row))
        start += len(row)
    del places[GAP]

    for number, (words, size) in enumerate(_chunks(places)):
        tick()
        chunks.append((words[0], size // 1000))
        yield f"{folder}words/{version}-{number}.bin", _chunk_file(words, places)
    spellings = _by_length(places)
    for length, alike in spellings.items():
        yield f"{folder}spellings/{version}-{length}.bin", _packed(json.encode(alike))
    entries = [paper.entry for paper in papers]
    catalogue = _columns([entry.catalogued for entry in entries]) | {
        "leads": [entry.lead for entry in entries],
        "openings": [entry.opening for entry in entries],
        "objections": list(map(_objections, entries)),
        "lengths": lengths,
        "cards": cards,
        "chunks": chunks,
        "spellings": sorted(spellings),
    }
    yield f"{folder}catalogue-{version}.bin", _packed(json.encode(catalogue))


def _chunks(places: Mapping[str, Sequence[int]]) -> Iterator[tuple[list[str], int]]:
    """The words in order, in chunks, each with about as many bytes as it has before compression."""
    words: list[str] = []
    size = 0
    for word in sorted(places, key=lambda word: word.encode("utf-16-be")):  # as JavaScript compares them
        own = len(word) + _STEP_BYTES * len(places[word])
        if words and size + own > CHUNK_BYTES:
            yield words, size
            words, size = [], 0
        words.append(word)
        size += own
    if words:
        yield words, size


def _chunk_file(words: Sequence[str], places: Mapping[str, Sequence[int]]) -> bytes:
    """A line of JSON with each word and its number of places, and then the steps from each place to the next.

    The lowest bytes of all the steps come first, then the next lowest, and so on, since like bytes compress better.
    """
    steps: list[int] = []
    for word in words:
        steps += map(sub, places[word], [0, *places[word]])
    binary = struct.pack(f"<{len(steps)}I", *steps)
    heading = json.encode([(word, len(places[word])) for word in words]) + b"\n"
    planes = [binary[byte::_STEP_BYTES] for byte in range(_STEP_BYTES)]
    return _packed(heading, *planes, strategy=zlib.Z_FILTERED)  # steps hold few repeats that are worth coding


def _by_length(words: Iterable[str]) -> dict[int, list[str]]:
    """The words among which a misspelt one is sought. It is at most a letter longer or shorter than the right one."""
    by_length: dict[int, list[str]] = defaultdict(list)
    for word in sorted(words):
        if len(word) in _LENGTHS_RESPELLED and word.isalpha():
            by_length[len(word)].append(word)
    return by_length


def _columns(papers: Sequence[Catalogued]) -> dict[str, Any]:
    """Columns, not rows, and a value that is its label's obvious slug is left out: both compress far better."""
    columns: dict[str, Any] = {
        "ids": [paper.id for paper in papers],
        "created": [paper.created for paper in papers],
        "gaps": [paper.gap for paper in papers],
        "levels": [paper.level for paper in papers],
    }
    for facet in FACETS:
        options = dict.fromkeys(option for paper in papers for option in paper.facets[facet])
        numbers = {option: number for number, option in enumerate(options)}
        columns[facet] = {
            "values": [label if _is_slug(value, label) else (value, label) for value, label in options],
            "papers": [[numbers[option] for option in paper.facets[facet]] for paper in papers],
        }
    return columns


def _objections(entry: SearchEntry) -> list[tuple[int, int]]:
    """Each reviewer is given by their place among the paper's, so that the catalogue names nobody twice."""
    places = {option.value: place for place, option in enumerate(entry.catalogued.facets["reviewer"])}
    return [(places.get(reviewer, _UNNAMED), end) for reviewer, end in entry.objections]


def _is_slug(value: str, label: str) -> bool:
    return label.isascii() and value == label.lower().replace(" ", "-")


def _packed(*parts: bytes, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> bytes:
    """As gzip, in which each part has codes of its own."""
    packer = zlib.compressobj(4, wbits=31, strategy=strategy)  # a higher level is slower, and saves 1%
    packed = b"".join(packer.compress(part) + packer.flush(zlib.Z_BLOCK) for part in parts) + packer.flush()
    return packed[:9] + b"\xff" + packed[10:]  # this byte of the header would name the operating system
