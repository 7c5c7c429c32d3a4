"""A unit of work, and the bench at which it is done."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct, msgpack

from reviewdigest.engine.stage import Output, Stage
from reviewdigest.hashes import hash_of

R = TypeVar("R")


class Setup(Protocol):
    """What a set of jobs have in common. A process opens it once, and keeps the tools."""

    @property
    def key(self) -> bytes: ...

    def open(self) -> Any: ...


class Bench:
    """All that one job may use, and all that it leaves behind."""

    def __init__(self, tools: Any, stage: Stage, stored: Mapping[bytes, bytes], tick: Callable[[], None]) -> None:
        self.tools = tools
        self.tick = tick  # a long job calls this often, so that it can be stopped
        self.outputs: list[Output] = []
        self.kept: dict[bytes, bytes] = {}
        self._stage, self._stored = stage, stored

    def write(self, path: str, data: bytes) -> None:
        """Add a file to the site."""
        self.outputs.append(self._stage.write(path, data))

    def keep(self, data: bytes) -> bytes:
        """Store data for later jobs, so that memory need hold only its name, which this returns."""
        name = hash_of(data)
        self.kept[name] = data
        return name

    def load(self, name: bytes) -> bytes:
        return self._stored[name]


class Job(Struct, Generic[R], frozen=True, array_like=True, tag=True):
    """A pure function of its fields and its setup, so their hash decides whether it must be done again."""

    returns: ClassVar[Any] = None  # R itself, by which a cached result is decoded
    most_at_once: ClassVar[int | None] = None  # for work that takes much memory

    def identity(self) -> object:
        """What its result depends on."""
        return self

    def needs(self) -> Iterable[bytes]:
        """The names of the stored data that it loads."""
        return ()

    def effort(self) -> float:
        """Roughly, in milliseconds. It decides the size of batches, and whether workers are worth starting."""
        return 1

    def run(self, bench: Bench) -> R:
        raise NotImplementedError

    def start(self, bench: Bench) -> Callable[[], R]:
        """All the jobs of a batch start before any ends, so that their tools can take a costly step once for all."""
        return lambda: self.run(bench)


class Done(Struct, Generic[R], frozen=True, array_like=True):
    """As the cache holds it."""

    result: R
    outputs: tuple[Output, ...]
    kept: tuple[bytes, ...]


class Batch(NamedTuple):
    setup: Setup | None
    stage: Stage
    jobs: list[Job[Any]]
    stored: dict[bytes, bytes]


class Delivery(NamedTuple):
    done: bytes  # a `Done`, encoded
    kept: dict[bytes, bytes]


class Workshop:
    """One in each process. It keeps the tools of the latest setup, with their compiled templates and the like."""

    def __init__(self) -> None:
        self._key, self._tools = b"", None

    def run(self, batch: Batch, tick: Callable[[], None] = lambda: None) -> list[Delivery]:
        if batch.setup and batch.setup.key != self._key:
            self._tools, self._key = batch.setup.open(), batch.setup.key
        benches = [Bench(self._tools, batch.stage, batch.stored, tick) for _ in batch.jobs]
        endings = [job.start(bench) for job, bench in zip(batch.jobs, benches, strict=True)]
        deliveries = []
        for end, bench in zip(endings, benches, strict=True):
            done = Done(end(), tuple(bench.outputs), tuple(bench.kept))
            deliveries.append(Delivery(msgpack.encode(done), bench.kept))
        return deliveries
