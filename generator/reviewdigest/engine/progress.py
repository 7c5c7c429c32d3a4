"""How a caller follows a build, and stops one."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


class Progress:
    """Says nothing. The terminal has its own."""

    def track(self, items: Iterable[T], total: int, label: str) -> Iterator[T]:
        return iter(items)

    def waiting(self) -> None:
        """Another build holds the folder."""

    def tick(self) -> None:
        """Called often. Raising here abandons the build, and leaves the engine fit for another."""
