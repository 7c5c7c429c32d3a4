"""Notice edits by comparing file listings.

Unlike change notifications, this also sees folders that are created later, files that an editor
replaces on saving, linked folders and network drives, and it never looks at the build's own output.
"""

import os
import time
from collections.abc import Sequence
from contextlib import suppress

from reviewdigest.folders import visible_files

_SHORTEST_PAUSE = 0.2
_QUIET = 0.4
_SCRATCH_ENDINGS = ("~", ".swp", ".tmp", ".part", ".crdownload")

Snapshot = dict[str, tuple[int, int, int]]


def snapshot(paths: Sequence[str]) -> Snapshot:
    found = {}
    for path in paths:
        with suppress(OSError):  # a folder that vanishes meanwhile shows as a change
            for file in visible_files(path) if os.path.isdir(path) else [path]:
                with suppress(OSError):
                    if not file.endswith(_SCRATCH_ENDINGS):
                        status = os.stat(file)
                        found[file] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return found


def next_change(paths: Sequence[str], built: Snapshot) -> Snapshot:
    """Wait until the files differ from `built` and have then stopped changing, so that a burst is one rebuild."""
    last, pause = built, _SHORTEST_PAUSE
    while True:
        time.sleep(pause)
        started = time.monotonic()
        now = snapshot(paths)
        if now == last != built:
            return now
        # Idle, a large folder is listed less often, to keep the cost near a tenth of one core.
        pause = _QUIET if now != built else max(_SHORTEST_PAUSE, 10 * (time.monotonic() - started))
        last = now
