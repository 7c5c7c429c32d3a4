"""The one rule: what arrives for a review that the editor has touched is held, until the editor names it.

No text is ever compared with another. The rule asks only who and what a record is, and was when it came.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from pathlib import PurePath
from typing import NamedTuple

from reviewdigest.identifiers import local_id, parse_paper_id
from reviewdigest.library.identity import REPLIES, identity
from reviewdigest.library.inventory import Inventory
from reviewdigest.library.outdated import is_withheld
from reviewdigest.library.reading import Record
from reviewdigest.model.review import Head
from reviewdigest.project.discover import CONTENT, REVIEWS
from reviewdigest.project.ledger import Original, key_of, paper_key


class Touch(NamedTuple):
    """Something that the editor has done to a record."""

    name: str  # of its line in the ledger
    said: str  # such as "you have edited content/reviews/2504.14762.json"
    record: Record | None  # None if it is gone


class Draft(NamedTuple):
    record: Record
    held: str = ""  # why only naming it releases it
    held_by: Record | None = None


class Touches:
    def __init__(self, inventory: Inventory, apart_from: Sequence[Record] = ()) -> None:
        self._inventory = inventory
        self._by_key: dict[Hashable, list[Touch]] = {}
        overlooked = {record.file for record in apart_from}
        for records in inventory.papers.values():
            for record in records:
                if record.file not in overlooked and (said := self._done_to(record)):
                    line = identity(record.head, inventory.ledger)
                    self._enter(Touch(line.name, said, record), line)
        for lines in inventory.absent.values():
            for line in lines:
                what = f"the review {line.tags[0]}" if line.tags else "a record"
                said = f"you have rejected {what} of this paper"
                if line.state != "rejected":
                    said = f"{what} of this paper was deleted, or is a draft in another copy of this digest"
                self._enter(Touch(line.name, said, None), line)

    def of_record(self, record: Record) -> Touch | None:
        """What the editor has done to this one itself."""
        said = self._done_to(record)
        return Touch("", said, record) if said else None

    def is_taken_down(self, record: Record) -> bool:
        """Whether it is hidden, withdrawn or a draft."""
        return record.head.is_draft or bool(self._inventory.takedowns.ruling_on(record.head))

    def of_kin(self, line: Original, head: Head, paper: Sequence[Head]) -> Touch | None:
        """What holds a record back. `paper` is all the other records of its paper."""
        if not self._by_key:
            return None
        keys = list(_keys(line))
        for key in line.papers:
            keys.append(("date", key, head.created))
            keys += [("title", key, reviewer) for reviewer in line.reviewers]
            if head.id:  # it is one review, even if it now names another reviewer
                keys.append(("id", key, key_of(head.id)))
        keys += [("reviewer", _title_key(head), reviewer) for reviewer in line.reviewers]
        if not head.is_review:
            for touch in self.of_replies(line, head, paper):
                if touch:
                    return touch
        return self._first(keys, line)

    def of_replies(self, line: Original, head: Head, paper: Sequence[Head]) -> list[Touch | None]:
        """What holds back each reply in a paper's own record. One that is under no review answers them all."""
        if not any(key in self._by_key for key in line.papers):
            return [None] * len(head.thread)
        reviews = {other.id for other in paper if other.is_review and other.id}
        parents = {name: to for other in (*paper, head) for name, to in other.thread}
        touches = []
        for _, to in head.thread:
            passed = set()  # they may answer each other in a circle
            while to in parents and to not in reviews and to not in passed:
                passed.add(to)
                to = parents[to]
            keys: list[Hashable] = [("reviewer", key, REPLIES) for key in line.papers]
            for key in line.papers:
                keys.append(("id", key, key_of(to)) if to in reviews else ("reviews", key))
            touches.append(self._first(keys, line))
        return touches

    def draft(self, record: Record) -> Draft:
        """With the rule applied afresh. A draft's own corrections do not hold it."""
        head, line = record.head, identity(record.head, self._inventory.ledger)
        others = [] if head.is_review else [other.head for other in self._inventory.papers[head.paper]]
        if touch := self.of_kin(line, head, others):
            return Draft(record, touch.said, touch.record)
        if line.state == "rejected":
            return Draft(record, "you have rejected it")
        if head.imported and head.imported.was_live:
            return Draft(record, head.held or "you have taken it back")
        if line.state == "replaced":
            return Draft(record, "its source no longer shows these words")
        return Draft(record, head.held)

    def _done_to(self, record: Record) -> str:
        head = record.head
        if ruling := self._inventory.takedowns.ruling_on(head):
            return f"you have {'hidden' if ruling.hidden else 'withdrawn'} {record.file}"
        if not head.imported or head.imported.is_edited is None:
            return f"you may have edited {record.file}"
        if head.imported.is_edited:
            return f"you have edited {record.file}"
        if head.is_draft and head.imported.was_live:
            return f"you have taken back {record.file}"
        if head.is_draft and head.held and head.is_review:  # it may be all that is left of one that was deleted
            return f"{record.file} is held"
        return ""

    def _enter(self, touch: Touch, line: Original) -> None:
        keys: list[Hashable] = [*line.papers, *_keys(line), ("original", line.source)]
        for paper, review in product(line.papers, line.ids):
            keys += [("reviews", paper), ("id", paper, review)]
        if touch.record:
            keys += _clues(touch.record, line)
        for key in keys:
            touches = self._by_key.setdefault(key, [])
            if len(touches) < 2 and touch not in touches:  # one of them may be the very record that is asked about
                touches.append(touch)

    def _first(self, keys: Sequence[Hashable], line: Original) -> Touch | None:
        for key in keys:
            for touch in self._by_key.get(key, ()):
                if touch.name != line.name or not touch.record:
                    return touch
        return None


def waiting_drafts(inventory: Inventory) -> list[Draft]:
    drafts = []
    for records in inventory.papers.values():
        drafts += [one for one in records if one.head.is_draft and not is_withheld(one.head, inventory.ledger)]
    return list(map(Touches(inventory).draft, drafts)) if drafts else []


def _keys(line: Original) -> Iterator[Hashable]:
    """Kin have the same reviewer and paper, or the same original."""
    for paper, reviewer in product(line.papers, line.reviewers):
        yield "reviewer", paper, reviewer
    for original in line.hashes:
        yield "original", original


def _clues(record: Record, line: Original) -> Iterator[Hashable]:
    """What a record that is still there is also known by."""
    head = record.head
    for reviewer in line.reviewers:
        yield "title", _title_key(head), reviewer
    # Nothing says under which name such a record came, so its date must do.
    is_unfiled = not head.filing and PurePath(record.file).is_relative_to(PurePath(CONTENT, REVIEWS))
    for paper in line.papers:
        if is_unfiled and head.created:
            yield "date", paper, head.created
        for part in head.imported.edited if head.imported else ():
            if part.startswith("replies."):  # a later export may show it to be a review
                yield "id", paper, key_of(part.removeprefix("replies."))


def _title_key(head: Head) -> str:
    """The key that its paper would have if it had come with only a title."""
    title = head.details and head.details.title
    parsed = parse_paper_id(local_id(title.source)) if title else None
    return paper_key(parsed[0]) if parsed else ""
