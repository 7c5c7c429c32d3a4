"""Notice edits by comparing file listings.

Unlike change notifications, this also sees folders that are created later, files that an editor
replaces on saving, linked folders and network drives, and it never looks at the build's own output.
"""

import os
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from reviewdigest.folders import visible_files

_SHORTEST_PAUSE = 0.1
_PAUSE_PER_LISTING = 4  # a large folder is listed less often, to keep the cost near a fifth of one core
_QUIET = 0.4
_QUIET_AFTER_ONE_FILE = 0.05
_SCRATCH_ENDINGS = ("~", ".swp", ".tmp", ".part", ".crdownload")

Signature = tuple[int, int, int]
Snapshot = dict[str, Signature]


def snapshot(paths: Iterable[str]) -> Snapshot:
    found = {}
    for path in paths:
        with suppress(OSError):  # a folder that vanishes meanwhile shows as a change
            for file in visible_files(path) if os.path.isdir(path) else [path]:
                if not file.endswith(_SCRATCH_ENDINGS) and (signature := _signature(file)):
                    found[file] = signature
    return found


class Watcher:
    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = paths
        self._next_listing = 0.0
        self.urged = threading.Event()  # by the desk, whose writes are complete and need no time to settle
        self._built = self._latest = self._list()

    def has_changed(self) -> bool:
        """Cheap enough to ask all the time: it looks again only after a pause."""
        if self.urged.is_set():
            return True
        if self._latest is self._built and time.monotonic() >= self._next_listing:
            listed = self._list()
            self._latest = self._built if listed == self._built else listed
        return self._latest is not self._built

    def is_behind(self, files: Iterable[str]) -> bool:
        """Whether one of a few files has changed since the build in hand began, even if no listing has shown it."""
        return any(_signature(file) != self._built.get(file) for file in files)

    def is_current(self) -> bool:
        """Whether every file is as it was when the build in hand began."""
        return snapshot(self._paths) == self._built

    def wait_for_change(self) -> None:
        while not self.has_changed():
            self.urged.wait(max(0.0, self._next_listing - time.monotonic()))

    def settle(self) -> None:
        """Wait until the files have stopped changing, so that a burst is one rebuild, and take them as built."""
        if self.urged.is_set():
            self.urged.clear()
            self._built = self._latest = self._list()
            return
        edited = {file for file, _ in self._latest.items() ^ self._built.items()}
        if len(edited) == 1:  # as when an editor saves
            time.sleep(_QUIET_AFTER_ONE_FILE)
        if len(edited) > 1 or any(_signature(file) != self._latest.get(file) for file in edited):
            before = None
            while before != self._latest:
                time.sleep(_QUIET)
                before, self._latest = self._latest, self._list()
        self._built = self._latest

    def _list(self) -> Snapshot:
        started = time.monotonic()
        found = snapshot(self._paths)
        ended = time.monotonic()
        self._next_listing = ended + max(_SHORTEST_PAUSE, _PAUSE_PER_LISTING * (ended - started))
        return found


def _signature(file: str) -> Signature | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
