"""Which of a branch's files are the site's. As in the output folder, only those that its marker lists are replaced."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from reviewdigest import urls
from reviewdigest.commands.publish.branch import Blob, Branch, blob_of, blobs_of
from reviewdigest.encoding import text_of
from reviewdigest.engine.folder import DOMAIN_FILE, MARKER, ROBOTS_FILE, listed_in
from reviewdigest.problems import Failure, Problem, Severity, error

# Any version of these does the job of ours.
_MAY_BE_THEIRS = (ROBOTS_FILE, ".nojekyll")


class NextBranch(NamedTuple):
    files: dict[str, Blob]
    warnings: list[Problem]


def merge(site: Path, branch: Branch, domain: str, store: bool) -> NextBranch:
    """The branch's files, less those that earlier builds wrote, plus the new site."""
    marker = (site / MARKER).read_bytes()
    ours = blobs_of(site, sorted(listed_in(marker)), store)
    earlier = listed_in(branch.read(MARKER)) | {MARKER}
    theirs = {path: blob for path, blob in branch.files.items() if path not in earlier}
    yielded = {path for path in theirs.keys() & ours.keys() if _stays_theirs(path, site, branch)}
    ours = {path: blob for path, blob in ours.items() if path not in yielded}
    _refuse_clashes(ours, theirs, branch.name)
    lines = [line for line in marker.split(b"\n") if os.fsdecode(line) not in yielded]
    files = theirs | ours | {MARKER: blob_of(b"\n".join(lines), store)}
    if domain and DOMAIN_FILE not in files:  # GitHub forgets the domain if a push drops the file
        files[DOMAIN_FILE] = branch.files.get(DOMAIN_FILE) or blob_of(f"{domain}\n".encode(), store)
    return NextBranch(files, _unclaimed(sorted(theirs.keys() - ours.keys()), branch))


def domain_in(data: bytes) -> str:
    return text_of(data, "replace").strip()


def _stays_theirs(path: str, site: Path, branch: Branch) -> bool:
    if path == DOMAIN_FILE:
        return domain_in(branch.read(path)).lower() == domain_in((site / path).read_bytes()).lower()
    return path in _MAY_BE_THEIRS


def _refuse_clashes(ours: dict[str, Blob], theirs: dict[str, Blob], branch: str) -> None:
    folders = _folders(ours)
    clashes = [
        path
        for path, blob in theirs.items()
        if (path in ours and ours[path].id != blob.id) or path in folders or _folders([path]) & ours.keys()
    ]
    if clashes:
        message = "the site needs this name, but reviewdigest did not write this file"
        hint = "Nothing was published. Move or delete it on the branch, or choose another --branch."
        raise Failure(*(error(message, hint, file=f"{branch}:{path}") for path in clashes))


def _folders(paths: Iterable[str]) -> set[str]:
    return {path[:at] for path in paths for at, sign in enumerate(path) if sign == "/"}


def _unclaimed(paths: Collection[str], branch: Branch) -> list[Problem]:
    if MARKER in branch.files:
        message = "no build claims this page, and it stays public"
        paths = [path for path in paths if urls.is_in_own_folder(path)]
    else:
        message = "was on the branch already, and stays public"
        paths = [path for path in paths if path not in (DOMAIN_FILE, *_MAY_BE_THEIRS)]
    hint = "Delete it there if it should not."
    return [Problem(Severity.WARNING, message, hint, f"{branch.name}:{path}") for path in paths]
