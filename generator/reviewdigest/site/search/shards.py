"""The jobs that index the site, a shard at a time."""

from collections.abc import Iterable, Sequence

from msgspec import msgpack

from reviewdigest.engine.engine import Engine
from reviewdigest.engine.jobs import Bench, Job
from reviewdigest.hashes import hash_of
from reviewdigest.site.jobs import Card, ListEntry
from reviewdigest.site.search.entry import SearchEntry
from reviewdigest.site.search.index import MANIFEST, Indexed, deal, manifest, shard_files
from reviewdigest.urls import ROOT

_ENTRY = msgpack.Decoder(SearchEntry)


class ShardJob(Job[None], frozen=True):
    returns = None
    most_at_once = 3  # each can take 150 MB

    name: str
    entries: tuple[bytes, ...]
    cards: tuple[Card, ...]

    @property
    def version(self) -> str:
        return hash_of(b"".join([*self.entries, *(card.hash for card in self.cards)])).hex()[:12]

    def identity(self) -> object:
        return "shard", self.name, self.version

    def needs(self) -> Iterable[bytes]:
        return self.entries

    def effort(self) -> float:
        return 60 + len(self.entries)

    def run(self, bench: Bench) -> None:
        # The search page is at the site's root.
        cards = (card.html.decode().replace(ROOT, "") for card in self.cards)
        papers = list(map(Indexed, (_ENTRY.decode(bench.load(name)) for name in self.entries), cards))
        for path, data in shard_files(self.name, self.version, papers, bench.tick):
            bench.write(path, data)


def write_index(entries: Sequence[ListEntry], engine: Engine) -> None:
    by_id = {str(entry.paper.id): entry for entry in entries}
    shards = [
        ShardJob(
            name,
            tuple(by_id[paper].rendered.search_entry for paper in papers),
            tuple(by_id[paper].card for paper in papers),
        )
        for name, papers in deal({paper: entry.rendered.search_size for paper, entry in by_id.items()}).items()
    ]
    engine.run(shards, "Search")
    engine.write(MANIFEST, manifest({shard.name: shard.version for shard in shards}))
