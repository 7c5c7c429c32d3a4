"""Fewer runs of Python's collector. A build makes many small objects that live long, and few cycles among them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_RUNS = 50_000  # with Python's own 700, the collector takes a twentieth of a build


@contextmanager
def collected_seldom() -> Iterator[None]:
    """A program that calls the library gets its own setting back."""
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_RUNS)
    try:
        yield
    finally:
        if before[0] != _OBJECTS_BETWEEN_RUNS:  # else another build, in another thread, has that to do
            gc.set_threshold(*before)
