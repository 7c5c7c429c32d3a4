"""A forum's details, decision and replies. Those that are new go into a new record, and a build reads them all."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from reviewdigest.hashes import hash_of_json
from reviewdigest.importing.drafts import part_hash
from reviewdigest.importing.names import filled, is_machine
from reviewdigest.importing.openreview import decisions
from reviewdigest.importing.openreview.notes import Forum
from reviewdigest.importing.openreview.records import FromForum
from reviewdigest.importing.storing.arrival import Arrival
from reviewdigest.importing.storing.checked import check, encoded
from reviewdigest.importing.storing.intake import Intake
from reviewdigest.library.identity import with_head
from reviewdigest.library.outdated import edited_at, is_withheld_part, withhold_part
from reviewdigest.library.reading import Record
from reviewdigest.model.review import Head
from reviewdigest.project.ledger import Ledger, Original, paper_key
from reviewdigest.records.scanner import MOST_BYTES

_DECISION = "paper.decision"
_MOST_REPLY_BYTES = MOST_BYTES // 2  # in one record, which leaves room for corrections


class PaperRecords:
    def __init__(self, intake: Intake) -> None:
        self._intake, self._store = intake, intake.store

    def add(self, item: FromForum, file: str, export: Forum | None) -> None:
        """`export` is None if the record comes from another digest."""
        forum = item.bookkeeping.forum
        stored = [record for record in self._store.of_forum(forum) if not record.head.is_review]
        known: dict[str, int] = {}
        for record in stored:
            for part, edited in record.head.imported.edited.items() if record.head.imported else ():
                known[part] = max(edited, known.get(part, 0))
        item = self._with_decision(item, stored, export)
        if not export and item.bookkeeping.stored:
            item = self._with_corrections(item, stored)
        if export and export.has_submission:
            self._withhold_lost_details(item, known, export.notes[forum].edited)

        submitted = max((time for part, time in known.items() if _is_of_submission(part)), default=0)
        new = {}
        for part, edited in (dict.fromkeys(_parts_in(item.record), 0) | item.bookkeeping.edited).items():
            if _is_of_submission(part) and 0 < edited < submitted:  # the later copy lacks it, so it has been taken away
                continue
            if edited > known.get(part, -1) and not self._intake.was_rejected(part_hash(forum, part, edited)):
                new[part] = edited
        if new or not (stored or item.bookkeeping.edited):
            for number, parts in enumerate(self._in_groups(item, new)):
                self._store_parts(item, parts, file, is_first=not (stored or number))

    def _with_decision(self, item: FromForum, stored: Sequence[Record], export: Forum | None) -> FromForum:
        """The notes that a decision rests on may come in different exports."""
        record, bookkeeping = item.record, item.bookkeeping
        last = max(stored, key=lambda record: edited_at(record.head, _DECISION), default=None)
        before = self._store.bookkeeping(last).decision if last else {}
        time = edited_at(last.head, _DECISION) if last else 0
        if export:
            decisions.remember_withheld(export, before, self._store.ledger)
        evidence = decisions.public(
            decisions.combined(before, bookkeeping.decision), bookkeeping.forum, self._store.ledger
        )
        text = decisions.decision(evidence)
        if not before.keys() <= evidence.keys() and text != decisions.decision(before):
            self._store.ledger.withhold(time, bookkeeping.forum, bookkeeping.forum, "decision")
        if evidence != before:
            time = max([time + 1, *(statement.edited for statement in evidence.values())])
        if evidence != bookkeeping.decision:
            record = record | {"paper": filled(record["paper"] | {"decision": text})}
        edited = bookkeeping.edited | ({_DECISION: time} if time else {})
        return item._replace(record=record, bookkeeping=replace(bookkeeping, decision=evidence, edited=edited))

    def _with_corrections(self, item: FromForum, stored: Sequence[Record]) -> FromForum:
        """A part that another digest has changed or taken out counts as later than our copy of it, which leaves."""
        edited, ledger = dict(item.bookkeeping.edited), self._store.ledger
        for record in stored:
            head, came_with = record.head, set(self._store.line_of(record).hashes)
            if not head.imported or came_with.isdisjoint(item.hashes):  # it did not come from this record
                continue
            for part, wording in _wordings(item.record, head.imported.edited).items():
                if wording not in came_with and not is_withheld_part(head, part, ledger):
                    withhold_part(edited_at(head, part), head.imported.forum, part, ledger)
                    edited[part] = max(edited.get(part, 0), edited_at(head, part) + 1)
        return item._replace(bookkeeping=replace(item.bookkeeping, edited=edited))

    def _withhold_lost_details(self, item: FromForum, known: dict[str, int], edited: int) -> None:
        """To an ordinary account, a restricted field is simply absent."""
        forum = item.bookkeeping.forum
        for part, time in known.items():
            if _is_of_submission(part) and part not in item.bookkeeping.edited and 1 < time < edited:
                self._store.ledger.withhold(edited - 1, forum, forum, part.removeprefix("paper."))

    def _in_groups(self, item: FromForum, new: dict[str, int]) -> Iterator[dict[str, int]]:
        """Replies that are held must not hold the others or the title, and no record may pass the limit of size."""
        replies = [reply for reply in _replies_in(item.record) if f"replies.{reply.get('id')}" in new]
        head = replace(check(item.record | {"replies": []}).review.head, thread=_thread(replies))
        others = [record.head for record in self._store.of_paper(head.paper)]
        line = Original("", (paper_key(head.paper),))
        touches = self._intake.touches.of_replies(line, head, others)

        first = dict(new)
        groups: dict[object, dict[str, int]] = {}
        sizes: dict[object, int] = {}
        for reply, touch in zip(replies, touches, strict=True):
            said, part = touch and touch.said, f"replies.{reply.get('id')}"
            sizes[said] = sizes.get(said, 0) + len(encoded(reply))
            number = sizes[said] // _MOST_REPLY_BYTES
            if said or number or self._intake.report.as_draft:
                groups.setdefault((said, number), {})[part] = first.pop(part, 0)
        if first or not groups:
            yield first
        yield from groups.values()

    def _store_parts(self, item: FromForum, parts: dict[str, int], file: str, is_first: bool) -> None:
        paper = item.record["paper"]
        details = {name: paper[name] for name in paper if name in ("id", "venue") or f"paper.{name}" in parts}
        replies = [reply for reply in _replies_in(item.record) if f"replies.{reply.get('id')}" in parts]
        checked = check(filled(item.record | {"paper": details, "replies": replies}))
        evidence = item.bookkeeping.decision if _DECISION in parts else {}
        bookkeeping = replace(item.bookkeeping, edited=parts, decision=evidence)
        name = hash_of_json([bookkeeping.forum, parts])
        hashes = (
            (*item.hashes, *_wordings(checked.record, parts).values()) if item.hashes else ()
        )  # only a copy has any
        line = with_head(Original(name, (), hashes=hashes), checked.review.summarised(b""))
        record = self._intake.store_new(Arrival(checked, line, bookkeeping, file))
        if is_first and "title" not in paper:
            hint = "The export lacks the submission. Add one that has it, or a paper's record with the title."
            self._intake.report.notice("this paper has no title", hint, record.file)


def without_withheld(record: dict[str, Any], head: Head, ledger: Ledger, machines: Sequence[str]) -> dict[str, Any]:
    """A stored record of a paper as `add` would write it today, with the replies of `machines` marked."""
    details = {
        name: value for name, value in record["paper"].items() if not is_withheld_part(head, f"paper.{name}", ledger)
    }
    replies = []
    for reply in _replies_in(record):
        if "kind" not in reply and is_machine(str(reply.get("from")), machines):
            reply = reply | {"kind": "model"}
        if not is_withheld_part(head, f"replies.{reply.get('id')}", ledger):
            replies.append(reply)
    return filled(record | {"paper": details, "replies": replies})


def _is_of_submission(part: str) -> bool:
    return part.startswith("paper.") and part != _DECISION


def _parts_in(record: dict[str, Any]) -> Iterator[str]:
    yield from (f"paper.{name}" for name in record["paper"] if name not in ("id", "venue"))
    yield from (f"replies.{reply.get('id')}" for reply in _replies_in(record))


def _replies_in(record: dict[str, Any]) -> list[dict[str, Any]]:
    replies = record.get("replies")
    return [reply for reply in replies if isinstance(reply, dict)] if isinstance(replies, list) else []


def _wordings(record: dict[str, Any], parts: Iterable[str]) -> dict[str, str]:
    """A hash of what the record has for each of these parts, even if that is nothing. A decision has its own rules."""
    values = {f"paper.{name}": value for name, value in record["paper"].items()}
    for reply in _replies_in(record):
        values[f"replies.{reply.get('id')}"] = reply | {"kind": None}
    return {part: hash_of_json([part, values.get(part)]) for part in parts if part != _DECISION}


def _thread(replies: Sequence[dict[str, Any]]) -> tuple[tuple[str, str], ...]:
    return tuple((str(reply.get("id")), str(reply.get("to") or "")) for reply in replies)
