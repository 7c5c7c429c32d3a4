"""What the desk shows on a page. The scripts in `browser/` draw it."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from reviewdigest import urls
from reviewdigest.commands.preview.desk import Desk
from reviewdigest.editing import picks, texts
from reviewdigest.editing.differences import Difference, differences, sentence_with
from reviewdigest.editing.shelf import Entry, Shelf
from reviewdigest.hashes import mark_of
from reviewdigest.identifiers import PaperId
from reviewdigest.library.weeks import week_of_review
from reviewdigest.model import Text
from reviewdigest.model.review import Review
from reviewdigest.problems import Failure


class Row(Struct):
    """An `Entry`, for the browser."""

    paper: str
    name: str
    mark: str
    title: str
    label: str
    verdict: str
    file: str
    page: str
    is_draft: bool
    is_review: bool
    held: str
    comments: int
    week: str  # of the issue that it can be picked for
    pick: str | None  # the reason, if it is picked


class Repeat(Struct):
    """A text that still has words which the editor removed elsewhere."""

    review: Row
    field: str
    mark: str
    anchor: str
    sentence: str  # the first that has them


class Bar(Struct):
    turn: int
    said: str
    warning: str
    undo: tuple[str, str] | None  # the mark of the last act, and what it was
    waiting: int
    place: int = 0  # of this page's draft in the queue, from 1
    next: str = ""
    paper: str = ""
    subject: Row | None = None  # what the acts are about
    records: list[Row] = []  # all of the paper's, or on the queue's page all drafts
    is_edited: bool = False  # the subject is live, and has been edited since its last correction's note
    touched: Row | None = None  # the version because of which the subject is held
    differences: list[Difference] = []
    has_removed: bool = False  # by the last act
    repeats: list[Repeat] = []


def bar_for(page: str, shelf: Shelf, desk: Desk) -> Bar:
    last = desk.done[-1] if desk.done else None
    bar = Bar(desk.turn, desk.said, desk.warning, (last.order.once, last.said) if last else None, len(shelf.queue))
    paper, subject = shelf.paper_at(page), None
    if page == urls.DRAFTS:
        bar.records = [_row(shelf, entry) for entry in shelf.queue]
    elif paper:
        subject = shelf.subject_of(page, paper)
        bar.paper, bar.records = str(paper), [_row(shelf, entry) for entry in shelf.entries(paper)]
        with suppress(Failure, OSError):  # a file has just changed, and the preview is about to read it again
            _add_repeats(bar, shelf, paper, desk)
            if subject:
                _add_subject(bar, shelf, subject, desk)
    for entry in shelf.after(subject):
        if entry.page and shelf.subject_of(entry.page, entry.head.paper) == entry:  # drafts may share a page
            bar.next = entry.page
            break
    return bar


def _row(shelf: Shelf, entry: Entry) -> Row:
    head, project = entry.head, shelf.project
    can_be_picked = project.settings.issues and bool(head.tag)
    return Row(
        paper=str(head.paper),
        name=entry.name,
        mark=head.content.hex(),
        title=shelf.title(head),
        label=entry.label,
        verdict=head.verdict or (f"{head.score.name} {head.score.figure}" if head.score else ""),
        file=entry.file.as_posix(),
        page=entry.page,
        is_draft=head.is_draft,
        is_review=head.is_review,
        held=shelf.held(entry),
        comments=head.major_comments,
        week=week_of_review(head, project.issues) if can_be_picked else "",
        pick=picks.reason_for(head, project.issues) if can_be_picked else None,
    )


def _add_subject(bar: Bar, shelf: Shelf, subject: Entry, desk: Desk) -> None:
    bar.subject = _row(shelf, subject)
    if subject in shelf.queue:
        bar.place = shelf.queue.index(subject) + 1
    for done in desk.done:
        if (done.order.paper, done.order.review) == (bar.paper, subject.name) and not subject.head.is_draft:
            if done.order.act == "correct":
                bar.is_edited = False
            elif done.order.act in ("edit", "remove") and done.changes[0].file == subject.file:
                bar.is_edited = True
    if touched := shelf.held_by(subject):
        bar.touched = _row(shelf, touched)
        bar.differences = list(differences(texts.read_stored(touched).review, texts.read_stored(subject).review))
    elif not subject.head.is_review:  # its page does not tell its words from those that are live
        bar.differences = list(differences(None, texts.read_stored(subject).review))


def _add_repeats(bar: Bar, shelf: Shelf, paper: PaperId, desk: Desk) -> None:
    """Made afresh for each page, so that the list shrinks as the editor works through it."""
    removed = [passage for done in desk.done if done.order.paper == str(paper) for passage in done.removed]
    if not removed:
        return
    bar.has_removed = desk.done[-1].order.paper == str(paper) and bool(desk.done[-1].removed)
    for entry in shelf.entries(paper):
        for anchor, text in _places(entry, texts.read_stored(entry).review.without(shelf.project.settings.omitted)):
            if sentence := sentence_with(removed, text.source):
                bar.repeats.append(Repeat(_row(shelf, entry), text.field, mark_of(text.source), anchor, sentence))


def _places(entry: Entry, review: Review) -> Iterator[tuple[str, Text]]:
    """Each text, with the anchor of the part that shows it."""
    for text in texts.texts_in(review.head):
        yield "finding" if text is review.head.finding else "main", text
    for section in review.sections:
        for text in texts.texts_in(section):
            yield section.anchor, text
    for text in texts.texts_in((review.replies, entry.head.answers)):
        yield "replies", text
