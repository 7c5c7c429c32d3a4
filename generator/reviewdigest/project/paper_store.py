"""Changing rows of `papers.jsonl`. The rest of the file stays as the editor saved it: shape, encoding and text."""

import io
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from reviewdigest.encoding import open_text
from reviewdigest.folders import bytes_in, write_whole
from reviewdigest.problems import Failure, Problem, error, errors
from reviewdigest.project.arxiv_rows import ArxivRow, as_utf8, entries
from reviewdigest.project.discover import CONTENT, DRAFTS, PAPERS

_END_OF_ARRAY = re.compile(rb"[\s,]*\]")
_EMPTY_ARRAY = re.compile(rb"\[(?=\s*\])")

LIVE_ROWS = Path(CONTENT, PAPERS)
DRAFT_ROWS = Path(DRAFTS, PAPERS)  # of papers that have only drafts, whose titles must stay out of git too


def release_rows(root: Path, arxiv_ids: Iterable[str]) -> None:
    """Copy the titles and authors of papers that now have a published review from the drafts to `content`."""
    if not (root / DRAFT_ROWS).exists():
        return
    drafts, live = PaperStore(root / DRAFT_ROWS), PaperStore(root / LIVE_ROWS)
    wanted = [arxiv_id for arxiv_id in sorted(arxiv_ids) if arxiv_id in drafts.rows and arxiv_id not in live.rows]
    live.save({arxiv_id: drafts.written(arxiv_id) for arxiv_id in wanted})


class PaperStore:
    def __init__(self, file: Path) -> None:
        self.file, self._data = file, b""
        self._load(self._read())

    def save(self, changes: Mapping[str, Mapping[str, object]]) -> None:
        """Set these keys of these papers' rows, adding the rows that are missing."""
        for arxiv_id, fields in changes.items():
            if arxiv_id in self._places:
                place = self._places[arxiv_id]
                self._parts[place] = self._changed(self._parts[place], fields)
            else:
                self._add(arxiv_id, _as_json({"id": arxiv_id, **fields}))
        if changes:
            text = (b"".join(self._parts) + self._tail).decode()
            data = text.encode(open_text(io.BytesIO(self._data)).encoding)
            write_whole(self.file, data)
            self._data = data

    def written(self, arxiv_id: str) -> dict[str, object]:
        """A paper's row with all its keys."""
        row: dict[str, object] = json.loads(self._parts[self._places[arxiv_id]])
        return row

    def notice_edits(self) -> None:
        """A fetch can take an hour, and what the editor saves meanwhile must not be lost."""
        if (data := self._read()) != self._data:
            self._load(data)

    def _read(self) -> bytes:
        return bytes_in(self.file) or b""

    def _load(self, data: bytes) -> None:
        problems: list[Problem] = []
        found = list(entries(str(self.file), data, problems))
        if faults := errors(problems):
            raise Failure(*faults)
        self.rows: dict[str, ArxivRow] = {entry.arxiv_id: entry.row for entry in found}  # as they were loaded
        self._data = data
        self._parts: list[bytes] = []  # the rows, and what stands before each
        self._places: dict[str, int] = {}  # the part that holds each paper's last row, which is the one that counts
        text, at = as_utf8(data), 0
        for entry in found:
            start = text.index(entry.data, at)
            self._parts += text[at:start], entry.data
            self._places[entry.arxiv_id] = len(self._parts) - 1
            at = start + len(entry.data)
        self._newline = b"\r\n" if b"\r\n" in text else b"\n"
        if not found:
            bracket = _EMPTY_ARRAY.search(text)
            at = bracket.end() if bracket else len(text)
            self._parts.append(text[:at])
        self._tail: bytes = text[at:] or self._newline

    def _add(self, arxiv_id: str, row: bytes) -> None:
        if self._places:
            self._parts.append(b"," + self._newline if _END_OF_ARRAY.match(self._tail) else self._newline)
        elif self._parts[0].strip():
            self._parts.append(self._newline)
        self._parts.append(row)
        self._places[arxiv_id] = len(self._parts) - 1

    def _changed(self, row: bytes, fields: Mapping[str, object]) -> bytes:
        try:
            changed = json.loads(row) | fields
            if b"\n" not in row:
                return _as_json(changed)
            margin = re.split(rb"[^ \t]", row.rpartition(b"\n")[2])[0]
            return _as_json(changed, indent=2).replace(b"\n", self._newline + margin)
        except RecursionError:
            raise Failure(error("a row is nested too deeply", "Simplify it.", file=str(self.file))) from None


def _as_json(row: object, indent: int | None = None) -> bytes:
    """Half an emoji in a key of the editor's goes back to the escape that it was read from."""
    separators = None if indent else (",", ":")
    return json.dumps(row, ensure_ascii=False, indent=indent, separators=separators).encode(errors="backslashreplace")
