"""A build's own room: its lock, its cache and its staging folder, all outside the published folder."""

import getpass
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import filelock

from reviewdigest.hashes import hash_of

CACHE_FOLDER = ".reviewdigest-cache"


class Workspace(NamedTuple):
    cache: Path
    scratch: Path


def cache_folder(root: Path) -> Path:
    """In the digest's folder, where git ignores it by its own rule. If that is read-only, among temporary files."""
    folder = root / CACHE_FOLDER
    try:
        folder.mkdir(exist_ok=True)
        if not os.path.lexists(folder / ".gitignore"):
            (folder / ".gitignore").write_text("*\n")
    except OSError:
        return _temporary_folder()
    return folder.absolute()


def is_own_folder(root: Path, path: Path) -> bool:
    """It is hidden, so no search for records enters it, even if the whole digest is the content."""
    return path.resolve().parent.is_relative_to((root / CACHE_FOLDER).resolve())


@contextmanager
def workspace(root: Path, out: Path | None, on_wait: Callable[[], None]) -> Iterator[Workspace]:
    """One build of `out` at a time. With no `out`, nothing outlasts the block."""
    if out is None:
        with tempfile.TemporaryDirectory(prefix="reviewdigest-") as temporary:
            yield Workspace(Path(temporary, "cache.sqlite"), Path(temporary))
        return
    with locked(out, on_wait):
        home = cache_folder(root) / _name(out)
        home.mkdir(exist_ok=True)
        for abandoned in home.glob("scratch-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=home, ignore_cleanup_errors=True) as scratch:
            yield Workspace(home / "cache.sqlite", Path(scratch))


@contextmanager
def locked(path: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    lock = _lock(path)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        on_wait()
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def unused_folder(root: Path, purpose: str) -> Iterator[Path]:
    """The first of `purpose-1`, `purpose-2`... that no running command holds. It is kept, for a quick next start."""
    for number in count(1):
        folder = cache_folder(root) / f"{purpose}-{number}"
        lock = _lock(folder)
        with suppress(filelock.Timeout), lock.acquire(blocking=False):
            yield folder / "site"
            return


def _lock(path: Path) -> filelock.BaseFileLock:
    """It lies among the temporary files, so that it holds whichever folder a command runs in."""
    return filelock.FileLock(_temporary_folder() / f"{_name(path)}.lock")


def _name(path: Path) -> str:
    return hash_of(os.fsencode(os.path.normcase(os.path.realpath(path)))).hex()[:12]


def _temporary_folder() -> Path:
    """This user's own. One that someone else has made under the name is not used."""
    user = os.getuid() if hasattr(os, "getuid") else getpass.getuser()
    folder = Path(tempfile.gettempdir(), f"reviewdigest-{user}")
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    if isinstance(user, int) and folder.lstat().st_uid != user:
        return Path(tempfile.mkdtemp(prefix="reviewdigest-"))
    return folder
