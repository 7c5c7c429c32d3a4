"""A remote branch, read and extended without a checkout. The user's index and working tree are never used."""

import os
import re
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from reviewdigest.commands.publish.git import git, git_or_nothing

_FETCHED = "refs/reviewdigest/published"


class Blob(NamedTuple):
    id: str
    mode: str = "100644"


class Branch(NamedTuple):
    remote: str
    name: str
    tip: str  # empty if the branch does not exist yet
    files: dict[str, Blob]

    def read(self, path: str) -> bytes:
        """Without line ends at either end, and empty if there is no such file."""
        return os.fsencode(git("cat-file", "blob", self.files[path].id)) if path in self.files else b""

    def push(self, files: Mapping[str, Blob], message: str) -> None:
        """One ordinary commit on top of the tip, so that a push that came between is never overwritten."""
        options = ["-p", self.tip] if self.tip else []
        hint = "Tell git who you are, with `git config user.name` and `git config user.email`."
        if git("config", "--type=bool", "--default", "false", "commit.gpgsign") == "true":
            options.append("-S")  # commit-tree ignores the setting
            hint += " Since commit.gpgsign is set, check user.signingkey too."
        commit = git("commit-tree", _tree(files), *options, "-m", message, hint=hint)
        hint = "Nothing was overwritten. If someone else has just pushed, run `reviewdigest publish` again."
        git("push", "--quiet", "--", self.remote, f"{commit}:refs/heads/{self.name}", hint=hint)
        git("update-ref", self._pushed_ref, commit)

    def last_pushed_from_here(self) -> str:
        return git_or_nothing("rev-parse", "--verify", self._pushed_ref)

    @property
    def _pushed_ref(self) -> str:
        return f"refs/reviewdigest/pushed/{self.remote}/{self.name}"


def fetch_branch(remote: str, name: str) -> Branch:
    ref, hint = f"refs/heads/{name}", "Check the remote's address, your connection and your access."
    if ref not in git("ls-remote", "--heads", "--", remote, ref, hint=hint).split():
        return Branch(remote, name, "", {})
    git("fetch", "--quiet", "--no-tags", "--", remote, f"+{ref}:{_FETCHED}", hint=hint)
    tip, files = git("rev-parse", _FETCHED), {}
    for line in filter(None, git("ls-tree", "-r", "-z", "--full-tree", tip).split("\0")):
        facts, _, path = line.partition("\t")
        mode, _, blob = facts.split()
        files[path] = Blob(blob, mode)
    return Branch(remote, name, tip, files)


def blobs_of(folder: Path, paths: Collection[str], store: bool) -> dict[str, Blob]:
    """The files' exact bytes: no attribute, filter or line-end setting applies."""
    names = b"".join(_quoted(folder.absolute() / path) + b"\n" for path in paths)
    ids = git("hash-object", *(["-w"] if store else []), "--no-filters", "--stdin-paths", stdin=names)
    return dict(zip(paths, map(Blob, ids.split()), strict=True))


def blob_of(data: bytes, store: bool) -> Blob:
    return Blob(git("hash-object", *(["-w"] if store else []), "--no-filters", "--stdin", stdin=data))


def _quoted(path: Path) -> bytes:
    return b'"%s"' % re.sub(rb'["\\\r\n]', lambda sign: b"\\%03o" % ord(sign[0]), os.fsencode(path))


def _tree(files: Mapping[str, Blob]) -> str:
    entries = b"".join(os.fsencode(f"{blob.mode} {blob.id}\t{path}\0") for path, blob in sorted(files.items()))
    plainly = "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"
    with tempfile.TemporaryDirectory(prefix="reviewdigest-") as temporary:
        environment = {
            "GIT_DIR": git("rev-parse", "--absolute-git-dir"),
            "GIT_WORK_TREE": temporary,
            "GIT_INDEX_FILE": os.path.join(temporary, "index"),
        }
        here = Path(temporary)
        git(*plainly, "update-index", "-z", "--index-info", stdin=entries, environment=environment, folder=here)
        return git(*plainly, "write-tree", environment=environment, folder=here)
