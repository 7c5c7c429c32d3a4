"""The jobs that index the site, a shard at a time."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from reviewdigest.engine.engine import Engine
from reviewdigest.engine.jobs import Bench, Job
from reviewdigest.hashes import hash_of
from reviewdigest.site.jobs import ListEntry
from reviewdigest.site.search.index import MANIFEST, deal, index_shard, manifest


class ShardJob(Job[None], frozen=True):
    returns = None
    most_at_once = 3  # Pagefind takes up to 280 MB for each

    name: str
    with_runtime: bool
    entries: tuple[bytes, ...]

    def hash(self) -> bytes:
        return hash_of(b"".join(self.entries))

    def needs(self) -> Iterable[bytes]:
        return self.entries

    def effort(self) -> float:
        return 200 + 2 * len(self.entries)

    def run(self, bench: Bench) -> None:
        entries = list(map(bench.load, self.entries))
        with tempfile.TemporaryDirectory(dir=bench.scratch) as work:
            index_shard(self.name, entries, self.with_runtime, Path(work), bench.write, bench.tick)


def write_index(entries: Sequence[ListEntry], engine: Engine) -> None:
    engine.pool.dismiss()  # which leaves the workers' memory to Pagefind
    shards = _shard_jobs(entries)
    engine.run(shards, "Search")
    engine.write(MANIFEST, manifest({shard.name: shard.hash() for shard in shards}))


def _shard_jobs(entries: Iterable[ListEntry]) -> list[ShardJob]:
    by_id = {str(entry.paper.id): entry.rendered.search_entry for entry in entries}
    return [
        ShardJob(name, number == 0, tuple(by_id[paper] for paper in ids))
        for number, (name, ids) in enumerate(deal(by_id).items())
    ]
