"""The site's folder. A marker in it lists the files that builds wrote; no other file is ever replaced or deleted."""

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from reviewdigest.engine.moving import IN_TRANSIT, move, remove
from reviewdigest.engine.stage import Output, Stage
from reviewdigest.hashes import hash_of_file
from reviewdigest.problems import Failure, error

MARKER = ".reviewdigest"
DOMAIN_FILE = "CNAME"
ROBOTS_FILE = "robots.txt"
_HEADER = "# reviewdigest wrote the files below. It replaces or deletes these, and no others.\n"

Signature = tuple[int, int, int]  # size, modified, changed: no tool can set the last, so any write shows
Seen = dict[str, tuple[bytes, Signature]]  # the hash that each file had when it had this signature


def refuse_overlap(root: Path, out: Path, inputs: Iterable[str | Path]) -> None:
    site = out.resolve()
    hint = "Choose a folder of its own with --out."
    if root.resolve().is_relative_to(site):
        raise Failure(error("the output folder holds the digest's folder", hint, file=str(out)))
    for path in inputs:
        source = (root / path).resolve()
        if source.is_relative_to(site) or site.is_relative_to(source):
            raise Failure(error(f"the output folder overlaps the input {path}", hint, file=str(out)))


def listed_in(marker: bytes) -> set[str]:
    return {line for line in re.split("\r?\n", os.fsdecode(marker)) if line and not line.startswith("#")}


class SiteFolder:
    def __init__(self, out: Path, seen: Seen) -> None:
        self._out = str(out)
        self._seen = seen
        self._files: dict[str, Signature] = {}
        self._folders: set[str] = set()
        if out.is_dir():
            self._scan("")
        elif os.path.lexists(out):
            raise Failure(error("this is a file, not a folder", "Choose a folder with --out.", file=str(out)))
        self._marker = (out / MARKER).read_bytes() if MARKER in self._files else b""
        # Only names that the scan found count, so a marker cannot point outside the folder.
        self._owned = listed_in(self._marker) & self._files.keys()
        # If the marker was lost or cut, the cache still vouches for files that are as it left them.
        for path in seen.keys() - self._owned - {DOMAIN_FILE, ROBOTS_FILE}:
            written, (size, _, _) = seen[path]
            if self._digest(path, size) == written:
                self._owned.add(path)
        if MARKER not in self._files and not self._owned and out.is_dir() and set(os.listdir(out)) - {IN_TRANSIT}:
            message = "this folder is not empty, and reviewdigest did not write it"
            raise Failure(error(message, "Choose another with --out, or empty this one yourself.", file=str(out)))

    def holds(self, output: Output) -> bool:
        return self._digest(output.path, output.size) == output.hash

    def unclaimed(self, outputs: Collection[str]) -> list[str]:
        """The files that this build does not make, and that it may not remove."""
        return sorted((self._files.keys() - self._owned).difference(outputs))

    def commit(self, outputs: Collection[Output], stage: Stage) -> Seen:
        """Move changed files into place, assets first, then remove stale ones. Each step leaves only whole files."""
        outputs = [output for output in outputs if not self._yields_to_the_editors(output, stage)]
        paths = {output.path for output in outputs}
        changed = [output for output in outputs if not self.holds(output)]
        in_the_way = self._in_the_way(changed)
        os.makedirs(self._out, exist_ok=True)
        if changed:  # listed before they are moved in, so that the next build can repair an interrupted one
            self._write_marker(self._owned | paths, stage)
        self._remove(in_the_way)
        self._move_in([output.path for output in changed], stage)
        for output in changed:
            self._seen[output.path] = output.hash, _signature(os.lstat(f"{self._out}/{output.path}"))
        self._remove((self._owned - paths - in_the_way) | ({IN_TRANSIT} & self._files.keys()))
        self._write_marker(paths, stage)
        return {path: self._seen[path] for path in paths}

    def _scan(self, prefix: str) -> None:
        with os.scandir(f"{self._out}/{prefix}") as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    self._files[prefix + entry.name] = _signature(entry.stat(follow_symlinks=False))
                elif entry.name != ".git":
                    self._folders.add(prefix + entry.name)
                    self._scan(f"{prefix}{entry.name}/")

    def _digest(self, path: str, size: int) -> bytes | None:
        """The hash of the file now at `path`, if it has that size."""
        signature = self._files.get(path)
        if signature is None or signature[0] != size:
            return None
        known = self._seen.get(path)
        if known is None or known[1] != signature:
            file = f"{self._out}/{path}"
            if os.path.islink(file) or not os.path.isfile(file):
                return None
            known = self._seen[path] = hash_of_file(file), signature
        return known[0]

    def _yields_to_the_editors(self, output: Output, stage: Stage) -> bool:
        """A robots.txt that the editor added stays theirs, and so does a CNAME that names the same domain."""
        path = output.path
        if path not in (DOMAIN_FILE, ROBOTS_FILE) or path not in self._files or path in self._owned:
            return False
        if path == ROBOTS_FILE or self.holds(output):
            return True
        return Path(self._out, path).read_bytes().split() == stage.file(path).read_bytes().split()

    def _in_the_way(self, changed: Collection[Output]) -> set[str]:
        """Our own files that stand where a folder must go, or in a folder where a file must. Others' are an error."""
        paths = {output.path for output in changed}
        folders = {
            parent.as_posix() for name in {path.rpartition("/")[0] for path in paths} for parent in _with_parents(name)
        }
        replaced = tuple(f"{folder}/" for folder in paths & self._folders)
        blocking = folders & self._files.keys()
        blocking.update(path for path in (self._files if replaced else ()) if path.startswith(replaced))
        if foreign := sorted((blocking | (paths & self._files.keys())) - self._owned):
            message, hint = "the site needs this name, but reviewdigest did not write this file", "Move or delete it."
            raise Failure(*(error(message, hint, file=os.path.join(self._out, path)) for path in foreign))
        return blocking | {folder for folder in self._folders if f"{folder}/".startswith(replaced)}

    def _write_marker(self, paths: Iterable[str], stage: Stage) -> None:
        marker = os.fsencode(_HEADER + "".join(f"{path}\n" for path in sorted(paths)))
        if marker != self._marker:
            stage.write(MARKER, marker)
            self._move(MARKER, stage)
            self._marker = marker

    def _move_in(self, paths: Iterable[str], stage: Stage) -> None:
        by_folder: dict[str, list[str]] = {}
        for path in sorted(paths, key=_turn):
            by_folder.setdefault(path.partition("/")[0], []).append(path)
        for top, inside in by_folder.items():
            if not os.path.lexists(f"{self._out}/{top}") and _file_count(stage.file(top)) == len(inside):
                with suppress(OSError):  # a folder that is new can move whole, unless it is on another disk
                    os.rename(stage.file(top), f"{self._out}/{top}")
                    continue
            for folder in set(map(os.path.dirname, inside)):
                os.makedirs(f"{self._out}/{folder}", exist_ok=True)
            for path in inside:
                self._move(path, stage)

    def _move(self, path: str, stage: Stage) -> None:
        move(stage.file(path), f"{self._out}/{path}", f"{self._out}/{IN_TRANSIT}")

    def _remove(self, paths: Collection[str]) -> None:
        for path in paths:
            if path not in self._folders:
                remove(Path(self._out, path))
        folders = {path if path in self._folders else os.path.dirname(path) for path in paths}
        for folder in sorted({parent for name in folders for parent in _with_parents(name)}, reverse=True):
            with suppress(OSError):  # it still holds something
                os.rmdir(Path(self._out, folder))


def _file_count(folder: Path) -> int:
    """The stage can also hold files of a build that was abandoned."""
    return sum(len(names) for _, _, names in os.walk(folder))


def _signature(status: os.stat_result) -> Signature:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _with_parents(folder: str) -> list[Path]:
    return [Path(folder), *Path(folder).parents[:-1]] if folder else []


def _turn(path: str) -> int:
    """What a page refers to arrives before the page, and papers before the lists that link to them."""
    return 0 if path.startswith(("static/", "search/")) else 1 if path.startswith("papers/") else 2
