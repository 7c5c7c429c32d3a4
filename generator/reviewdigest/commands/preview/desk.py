"""One sitting at the desk: it carries out what a page asks for, and remembers enough to take that back."""

import datetime
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from reviewdigest import urls
from reviewdigest.editing import drafts, picks, rulings, texts
from reviewdigest.editing.changes import Change, undo
from reviewdigest.editing.differences import removed_passages
from reviewdigest.editing.shelf import Entry, Shelf
from reviewdigest.engine.workspace import locked
from reviewdigest.hashes import mark_of
from reviewdigest.identifiers import PaperId, parse_paper_id
from reviewdigest.importing.inputs import REVIEWS
from reviewdigest.model import Text
from reviewdigest.problems import Failure, Problem, error, shortened
from reviewdigest.project.discover import LEDGER

Act = Literal[
    "open", "edit", "remove", "approve", "reject", "pick", "unpick", "withdraw", "hide", "correct", "reply", "undo"
]

_RELOAD = "Reload the page, and read it again."


class Order(Struct, forbid_unknown_fields=True):
    """What a page sends. It names a review and a field, and never a file."""

    act: Act
    once: str  # an order that comes twice is carried out once
    paper: str = ""
    review: str = ""  # the name of an `Entry`
    field: str = ""
    mark: str = ""  # of what the page shows: the text, the whole draft, or the act to undo
    text: str = ""
    author: str = ""
    comment: int = 0
    date: datetime.date | None = None


class Opened(NamedTuple):
    """A text that is ready for editing."""

    review: str
    text: Text
    source: str


class Done(NamedTuple):
    order: Order
    said: str
    changes: list[Change]
    page: str  # to which undoing it returns
    removed: list[str]  # the passages that an edit took out
    warning: str = ""


class Desk:
    def __init__(self, current_shelf: Callable[[], Shelf]) -> None:
        """`current_shelf` waits until the preview has read the files as they are now."""
        self.done: list[Done] = []
        self.said = self.warning = ""  # of the last act
        self.turn = 0  # counts the acts
        self._current_shelf = current_shelf
        self._answers: dict[str, dict[str, object]] = {}
        self._one_at_a_time = threading.Lock()

    def carry_out(self, order: Order) -> dict[str, object]:
        """Gives the answer for the page. Raises Failure or OSError if nothing was done."""
        if order.act == "open":
            review, text, source = _open(self._current_shelf(), order)
            is_item = bool(texts.item_of(text.field))
            return {"review": review, "source": source, "mark": mark_of(source), "is_item": is_item}
        with self._one_at_a_time:
            if order.once not in self._answers:
                with locked(REVIEWS, on_wait=lambda: None):
                    page = self._undo(order) if order.act == "undo" else self._act(order)
                self.turn += 1
                self._answers[order.once] = {"page": page}
            return self._answers[order.once]

    def _act(self, order: Order) -> str:
        """Gives the page to go on to, if that is another."""
        shelf = self._current_shelf()
        entry = shelf.find(_paper(order), order.review)
        if order.act in ("edit", "remove"):
            self._remember(_edit(shelf, entry, order))
        elif entry is None:
            raise Failure(error("this review is no longer there", _RELOAD))
        elif order.act in ("approve", "reject"):
            self._remember(_decide(shelf, entry, order))
            return _next_page(shelf.after(entry), self._current_shelf())
        else:
            self._remember(_rule(shelf, entry, order))
        self._current_shelf()
        return ""

    def _remember(self, done: Done) -> None:
        self.warning = done.warning
        if not done.changes:
            self.said = "Nothing changed."
            return
        self.done.append(done)
        self.said = f"{done.said}: {_files(done.changes)}"

    def _undo(self, order: Order) -> str:
        if not self.done or self.done[-1].order.once != order.mark:
            raise Failure(error("that is no longer the last act", _RELOAD))
        last = self.done.pop()
        try:
            undo(last.changes)
        except (Failure, OSError):
            self.done.insert(0, last)  # it may hold the only copy of a draft, but must not block the acts before it
            self.turn += 1
            raise
        self.said, self.warning = f"Undone. {last.said}: {_files(last.changes)}", ""
        self._current_shelf()
        return last.page


def in_words(problems: Iterable[Problem]) -> str:
    return "\n".join(f"{problem}. {problem.hint}".strip() for problem in problems)


def _paper(order: Order) -> PaperId:
    if not (parsed := parse_paper_id(order.paper)):
        raise Failure(error("this names no paper", _RELOAD))
    return parsed[0]


def _files(changes: list[Change]) -> str:
    """The ledger goes without saying, and a file that has moved is named once."""
    own = [change for change in changes if change.file.name != LEDGER] or changes
    written = [change for change in own if change.after is not None]
    return ", ".join(change.file.as_posix() for change in written or own)


def _open(shelf: Shelf, order: Order) -> Opened:
    """With no mark, the text as it is now. A page also shows texts from its paper's other records, such as replies."""
    for review, text in _texts_named(shelf, order):
        source = rulings.written_source(text) if text.file else text.source
        if order.mark in (mark_of(text.source), mark_of(source)):
            return Opened(review, text, source)
        if not order.mark and (text.file or review == order.review):
            return Opened(review, text, source)
    raise Failure(error(texts.CHANGED, field=order.field))


def _texts_named(shelf: Shelf, order: Order) -> Iterator[tuple[str, Text]]:
    paper = _paper(order)
    for text in texts.texts_in(shelf.project.editorial.rulings.get(str(paper))):
        if text.field == order.field:
            yield order.review, text
    for entry in sorted(shelf.entries(paper), key=lambda entry: (entry.name != order.review, entry.head.is_review)):
        for text in texts.texts_in(texts.read_stored(entry).review):
            if text.field == order.field:
                yield entry.name, text


def _edit(shelf: Shelf, entry: Entry | None, order: Order) -> Done:
    review, text, source = _open(shelf, order)
    is_removal = order.act == "remove"
    removed = removed_passages(source, "" if is_removal else order.text)
    if text.file:
        changes = rulings.edit_ruling(text, order.mark, None if is_removal else order.text)
    elif entry is None or review != entry.name:  # another version still has the old wording, but this one does not
        raise Failure(error(texts.CHANGED, field=order.field))
    elif is_removal:
        item, stored = texts.item_of(order.field), texts.read_stored(entry).review
        removed = [max((one.source for one in texts.texts_in(stored) if one.field.startswith(item)), key=len)]
        changes = texts.remove_item(entry, order.field, order.mark)
    else:
        changes = texts.edit_text(entry, order.field, order.mark, order.text)
    said = f"Removed {texts.item_of(order.field)}" if is_removal else f"Saved {order.field}"
    page = entry.page if entry else urls.paper(_paper(order))
    return Done(order, said, changes, page, removed)


def _decide(shelf: Shelf, entry: Entry, order: Order) -> Done:
    if not entry.head.is_draft or order.mark != entry.head.content.hex():
        raise Failure(error("this draft has changed since the page was made", _RELOAD))
    page = entry.page or urls.DRAFTS
    if order.act == "reject":
        return Done(order, f"Rejected {_named(shelf, entry)}", drafts.reject(shelf, entry), page, [])
    changes, problems = drafts.approve(shelf, entry)
    return Done(order, f"Approved {_named(shelf, entry)}", changes, page, [], in_words(problems))


def _rule(shelf: Shelf, entry: Entry, order: Order) -> Done:
    head, editorial, day = entry.head, shelf.project.editorial, order.date or datetime.date.today()
    if not head.is_review:
        raise Failure(error("this record holds no review", _RELOAD))
    # Two versions of a paper may give their reviews one tag.
    is_shared = sum(other.head.tag == head.tag for other in shelf.entries(head.paper)) > 1
    review = entry.name if is_shared else head.tag
    match order.act:
        case "pick":
            said, changes = "Picked", picks.pick(head, shelf.project.issues, order.text.strip())
        case "unpick":
            said, changes = "Took back the pick of", picks.pick(head, shelf.project.issues, None)
        case "withdraw":
            said, changes = "Withdrew", rulings.withdraw(editorial, head, day, order.text)
        case "hide":
            said, changes = "Hid", rulings.hide(editorial, head)
        case "correct":
            said = "Noted a correction to"
            changes = rulings.add_correction(editorial, head.paper, review, day, order.text)
        case _:
            if not 0 <= order.comment <= head.major_comments:
                raise Failure(error(f"the review has no major comment {order.comment}", _RELOAD))
            said = "Entered a reply to"
            changes = rulings.add_reply(editorial, head.paper, review, day, order.text, order.author, order.comment)
    return Done(order, f"{said} {_named(shelf, entry)}", changes, entry.page, [])


def _named(shelf: Shelf, entry: Entry) -> str:
    title = f"“{shortened(shelf.title(entry.head), 40)}”"
    return f"{title} ({entry.label})" if len(shelf.entries(entry.head.paper)) > 1 else title


def _next_page(following: list[Entry], shelf: Shelf) -> str:
    """A decision can move the page of the same paper's next draft, so that is looked up afresh."""
    for entry in following:
        found = shelf.find(entry.head.paper, entry.name)
        if found and found.head.is_draft and found.page:
            return found.page
    return urls.DRAFTS
