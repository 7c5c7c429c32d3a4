"""Writing the editor's files whole or not at all, and taking that back."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewdigest.encoding import text_of
from reviewdigest.folders import bytes_in, write_whole
from reviewdigest.problems import Failure, Unreadable, error
from reviewdigest.project.discover import LEDGER


class Change(NamedTuple):
    file: Path
    before: bytes | None  # None stands for no file
    after: bytes | None


def rewrite(file: Path, edited: Callable[[str], str]) -> list[Change]:
    """Passes a file's text through `edited`, which sees plain line ends. The encoding and the line ends are kept."""
    before = bytes_in(file)
    data = before or b""
    try:
        text = text_of(data)
        line_end = "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"
        text = edited(text.replace(line_end, "\n")).replace("\n", line_end)
    except Unreadable as fault:
        raise Failure(fault.problem(str(file))) from None
    after = text.encode(json.detect_encoding(data))
    if after == data:
        return []
    write_whole(file, after)
    return [Change(file, before, after)]


def undo(changes: Sequence[Change]) -> None:
    """Puts every file back, unless that would lose what someone has written to one of them since."""
    restored = {change.file: _restored(change) for change in changes}
    # A moved record is written before it is removed, so that a failure in between loses nothing.
    for file, data in sorted(restored.items(), key=lambda item: item[1] is None):
        if data is None:
            file.unlink(missing_ok=True)
        else:
            write_whole(file, data)


def _restored(change: Change) -> bytes | None:
    now = bytes_in(change.file)
    if now == change.after:
        return change.before
    if change.file.name == LEDGER:  # every `add` writes to it, but each line stands by itself
        before, after, lines = (set((data or b"").splitlines()) for data in (change.before, change.after, now))
        if after - before <= lines:
            return b"".join(line + b"\n" for line in sorted(lines - (after - before) | (before - after)))
    message = "this file has changed since, so the act cannot be undone"
    raise Failure(error(message, "Put the file back as it was, or mend it by hand.", file=str(change.file)))
