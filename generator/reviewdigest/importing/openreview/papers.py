"""The record of an OpenReview paper, which holds its details and replies and changes with each export."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from reviewdigest.importing import merge
from reviewdigest.importing.converting import Incoming, released
from reviewdigest.importing.loose.values import listed
from reviewdigest.importing.merge import bookkeeping
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.store import Checked, Entry, Store, check, readable
from reviewdigest.problems import Failure, Problem, error, errors, shortened
from reviewdigest.records.window import MOST_BYTES

Record = dict[str, Any]


@dataclass
class Paper:
    """A paper's record, which continues in further files if its replies would take it past the limit."""

    entries: list[Entry]
    record: Record


@dataclass
class Papers:
    store: Store
    account: AddReport

    def release(self, forum: str) -> None:
        """The live record may have been corrected since the draft was made from it, so the two are merged."""
        try:
            live, draft = self.stored(forum)
            if draft.record:
                self._save(live, self._merged(live, released(draft.record)), as_draft=False)
                self._remove(draft)
        except Failure as failure:
            self.account.problems += failure.problems

    def take(self, incoming: Incoming) -> None:
        """A paper's record from another digest is merged as an export would be."""
        try:
            record = accepted(incoming.record).record
            self.add(record, *self.stored(str(bookkeeping(record).get("forum"))))
        except Failure as failure:
            self.account.problems += [
                problem.at(incoming.source.file, incoming.piece.line) for problem in failure.problems
            ]

    def add(self, paper: Record, live: Paper, draft: Paper) -> None:
        if self.account.as_draft:
            base = draft if draft.record else live
            if (merged := self._merged(base, paper)) != base.record:
                self._save(draft, merged, as_draft=True, before=base.record)
            return
        # An export that lacks some of the draft's replies does not release them.
        covered = bookkeeping(paper)["hashes"].keys() | bookkeeping(live.record).get("hashes", {}).keys()
        is_release = draft.record and bookkeeping(draft.record)["hashes"].keys() <= covered
        if is_release:
            paper = self._merged(draft, paper)
        if (merged := self._merged(live, paper)) != live.record:
            self._save(live, merged, as_draft=False)
        if is_release:
            self._remove(draft)

    def _merged(self, stored: Paper, later: Record) -> Record:
        if not stored.record:
            return later
        merged = merge.merge_paper(stored.record, later)
        if merged.disputed:
            message = f"{named(merged.disputed)} changed on OpenReview, but your corrected text stays"
            self.account.warn(message, "Compare it with the forum, and correct it again.", stored.entries[0].file)
        return merged.record

    def stored(self, forum: str) -> tuple[Paper, Paper]:
        """The live record and the draft."""
        entries = [entry for entry in self.store.of_forum(forum) if not entry.head.is_review]
        return _paper([entry for entry in entries if not entry.in_drafts]), _paper(
            [entry for entry in entries if entry.in_drafts]
        )

    def _save(self, paper: Paper, record: Record, as_draft: bool, before: Record | None = None) -> None:
        before = paper.record if before is None else before
        parts = [accepted(part) for part in _in_parts(record)]
        # The first part goes last, because it says which replies have been stored.
        for entry, part in reversed(list(zip_longest(paper.entries, parts))):
            if entry and part:
                file = self.store.replace(entry, part).file
            elif part:
                file = self.store.put(part, as_draft).file
            else:
                self.store.remove(entry)
        old, new = merge.hashes(before), merge.hashes(record)
        self.account.papers += old != new
        self.account.replies += sum(name.startswith("replies.") for name in new.keys() - old.keys())
        if "paper.title" not in new and old != new:
            hint = "The export lacks the submission. Add one that has it, or write a title under `paper` in this file."
            self.account.notice("this paper has no title", hint, file)

    def _remove(self, draft: Paper) -> None:
        for entry in draft.entries:
            self.store.remove(entry)
        self.account.released += 1


def accepted(record: Record) -> Checked:
    checked, problems = check(record)
    if not checked:
        raise Failure(*(problem._replace(line=0) for problem in errors(problems)))
    return checked


def damaged(entry: Entry) -> Problem:
    message = f"nothing can be merged into {entry.file}, because its source.imported was changed or it shares a file"
    return error(message, "Restore that file, or delete it and add the export again.")


def _paper(entries: list[Entry]) -> Paper:
    if not entries:
        return Paper([], {})
    loaded = sorted(
        ((entry, entry.load()) for entry in entries),
        key=lambda pair: str(bookkeeping(pair[1]).get("part", "")).zfill(9),
    )
    first, record = loaded[0]
    if not merge.is_mergeable(record) or not all(entry.is_alone for entry in entries):
        raise Failure(damaged(first))
    if len(loaded) > 1:
        record["replies"] = [reply for _, part in loaded for reply in listed(part.get("replies"))]
    return Paper([entry for entry, _ in loaded], record)


def _in_parts(record: Record) -> list[Record]:
    if len(readable(record)) <= MOST_BYTES:
        return [record]
    forum = bookkeeping(record)["forum"]
    parts, room = [{key: value for key, value in record.items() if key != "replies"}], 0
    for reply in listed(record.get("replies")):
        if (room := room - len(readable(reply))) < 0:
            source = record["source"] | {"imported": {"forum": forum, "part": len(parts) + 1}}
            parts.append(parts[0] | {"paper": {"id": record["paper"]["id"]}, "replies": [], "source": source})
            room = MOST_BYTES // 2 - len(readable(reply))
        parts[-1]["replies"].append(reply)
    return parts


def named(names: Sequence[str]) -> str:
    return shortened(", ".join(names), 120)
