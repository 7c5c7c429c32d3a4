"""Reading records outside a build, for the commands that change `content/`."""

import os
from collections.abc import Iterable
from pathlib import Path

from reviewdigest.build.pool import Pool
from reviewdigest.build.reading import Survey, survey
from reviewdigest.commands.terminal import TerminalProgress
from reviewdigest.output.cache import open_cache
from reviewdigest.records.discover import CONTENT, find_content


def read_records(files: Iterable[str], scratch: Path) -> Survey:
    with open_cache(scratch / "cache.sqlite", clean=True) as cache, Pool() as pool:
        return survey(dict.fromkeys(files, b""), scratch, cache, pool, TerminalProgress())


def read_stored(scratch: Path) -> Survey:
    return read_records(find_content([CONTENT]).records if os.path.isdir(CONTENT) else [], scratch)
