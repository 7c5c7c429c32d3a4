"""Walking the editor's folders, and reading and writing the files in them."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def visible_files(folder: str, inside: frozenset[str] = frozenset()) -> Iterator[str]:
    """Files at any depth, in order of name. Links are followed, but not round a loop."""
    real = os.path.realpath(folder)
    if real in inside or not os.path.isdir(folder):
        return
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        if entry.name.startswith((".", "~$")) or entry.name in ("__MACOSX", "Icon\r"):
            continue
        if entry.is_dir():
            yield from visible_files(entry.path, inside | {real})
        elif entry.is_file() or not os.path.exists(entry.path):  # a broken link is reported when it is read
            yield entry.path


def printable(name: str) -> str:
    """A file's name, even if the system's encoding cannot spell it."""
    return name if name.isascii() else os.fsencode(name).decode(errors="replace")


def bytes_in(file: Path) -> bytes | None:
    """None stands for no file."""
    return file.read_bytes() if file.exists() else None


def write_whole(file: Path, data: bytes) -> None:
    """A full disk or a kill leaves the earlier file whole. A link and the file's permissions are kept."""
    target = file.resolve()
    part = target.with_name(f".{target.name[:50]}.part")  # no build reads a hidden file
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        part.write_bytes(data)
        if target.exists():
            shutil.copymode(target, part)
        part.replace(target)
    except OSError as fault:
        raise OSError(fault.errno, fault.strerror, str(file)) from fault
    finally:
        with suppress(OSError):
            part.unlink()
