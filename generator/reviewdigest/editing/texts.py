"""Finding a text in its record, and changing it there."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from reviewdigest.editing.changes import Change, rewrite
from reviewdigest.editing.fields import Step, steps_of, with_value
from reviewdigest.editing.shelf import Entry
from reviewdigest.hashes import mark_of
from reviewdigest.model import Text
from reviewdigest.model.review import Head, Review
from reviewdigest.problems import Failure, Unreadable, error, errors
from reviewdigest.project.discover import CONTENT, DRAFTS
from reviewdigest.records.read import read_review
from reviewdigest.records.split import Piece, split

CHANGED = "this text has changed on disk since you opened it"

_LISTS_OF_WORDS = ("keywords", "authors")  # their items share one field, so none can be named
_ITEM = re.compile(r"((?!.*citations).*\[\d+\]).*")  # citations are joined from two lists


class Stored(NamedTuple):
    written: str  # the record's own part of its file
    review: Review


def item_of(field: str) -> str:
    """The item of a list that holds this text, if it can be removed."""
    item = _ITEM.fullmatch(field)
    return item[1] if item else ""


def read_stored(entry: Entry) -> Stored:
    """The record as its file has it now, with the sections that the settings leave out."""
    for piece in split(io.BytesIO(entry.file.read_bytes()), entry.file.name):
        if isinstance(piece, Piece) and piece.line == entry.record.line:
            review, _ = read_review(piece.data)
            if review and _identity(review.head) == _identity(entry.head):
                return Stored(piece.data.decode(), review)
    raise Failure(error("the record has just changed", "Try again.", file=str(entry.file)))


def texts_in(value: object) -> Iterator[Text]:
    """Every text of a review, or of a part of one, that can be edited."""
    if isinstance(value, Text):
        if value.field and not value.field.endswith(_LISTS_OF_WORDS):
            yield value
    elif isinstance(value, Struct):
        for name in value.__struct_fields__:
            yield from texts_in(getattr(value, name))
    elif isinstance(value, tuple):
        for item in value:
            yield from texts_in(item)


def edit_text(entry: Entry, field: str, mark: str, source: str) -> list[Change]:
    """`mark` is that of the wording that the editor began with."""
    return _replace(entry, field, mark, steps_of(field), source)


def remove_item(entry: Entry, field: str, mark: str) -> list[Change]:
    """Removes the item of a list that holds this text. The others keep their places, and so their replies."""
    item = item_of(field)
    if not item:
        raise Failure(error("this text is no item of a list", "Save it empty to remove it.", field=field))
    return _replace(entry, field, mark, steps_of(item), None if field.startswith("replies") else {"removed": True})


def _replace(entry: Entry, field: str, mark: str, steps: list[Step], value: object) -> list[Change]:
    if not any(entry.file.resolve().is_relative_to(Path(folder).resolve()) for folder in (CONTENT, DRAFTS)):
        hint = "Run `reviewdigest add` on it, and edit the stored review."
        raise Failure(error(f"the desk writes only under {CONTENT}/ and {DRAFTS}/", hint, file=str(entry.file)))
    stored = read_stored(entry)
    if not any(text.field == field and mark_of(text.source) == mark for text in texts_in(stored.review)):
        raise Failure(error(CHANGED, file=str(entry.file), field=field))
    edited = with_value(stored.written, steps, value)
    review, problems = read_review(edited.encode())
    if review is None:
        raise Failure(*errors(problems))
    if review.head.paper != stored.review.head.paper:
        message = "the paper has no id, so another title would move its address"
        raise Failure(error(message, f'Give it "id": "{entry.head.paper}" first.', file=str(entry.file), field=field))

    def with_edit(text: str) -> str:
        # `rewrite` makes the line ends plain, unless the file mixes them.
        for line_end in ("\r\n", "\n"):
            if (old := stored.written.replace("\r\n", line_end)) in text:
                return text.replace(old, edited.replace("\r\n", line_end))
        raise Unreadable(CHANGED)

    return rewrite(entry.file, with_edit)


def _identity(head: Head) -> tuple[object, ...]:
    """What tells apart the records that stand on one line."""
    return head.paper, head.is_review, head.paper_version, head.wanted_tags
