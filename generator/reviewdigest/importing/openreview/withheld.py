"""What an export showed to be deleted or restricted, remembered so that no older export publishes it.

Each note or field is remembered as a hash, with the time of the note's last edit.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from reviewdigest.hashes import hash_of_json, hash_of_values
from reviewdigest.importing.omissions import Reason
from reviewdigest.importing.openreview.forms import never_taken
from reviewdigest.importing.openreview.notes import Forum, ForumNote
from reviewdigest.importing.storing import merge
from reviewdigest.records.imported import bookkeeping
from reviewdigest.records.plain.table import FORMAT

_MOST_IN_A_RECORD = 10_000


def shown_by(forum: Forum, known: Mapping[str, int]) -> dict[str, int]:
    found = {}
    for note in forum.notes.values():
        for field in [""] if note.withheld else (name for name in note.restricted if not never_taken(name)):
            name = _name(forum.id, note.id, field)
            found[name] = max(note.edited, known.get(name, 0))
    return found


def is_withheld(known: Mapping[str, int], edited: int, forum: str, note: str, field: str = "") -> bool:
    """Readers can change while the note's date does not, so only a later edit makes it public again."""
    return known.get(_name(forum, note, field), -1) >= edited


def forum_without(forum: Forum, known: Mapping[str, int]) -> Forum:
    if not known:
        return forum
    has_title = not any(is_withheld(known, 0, forum.id, forum.id, field) for field in ("", "title"))
    notes = {note.id: _note_without(note, known) for note in forum.notes.values()}
    return replace(forum, title=forum.title if has_title else "", notes=notes)


def paper_without(paper: dict[str, Any], known: Mapping[str, int]) -> dict[str, Any]:
    """For the record of a forum that comes from another digest."""
    imported = bookkeeping(paper)

    def is_public(part: str) -> bool:
        forum, edited = str(imported.get("forum")), imported["edited"].get(part, 0)
        key, _, name = part.partition(".")
        places = [(name, "")] if key == "replies" else [(forum, ""), (forum, name)]
        return not any(is_withheld(known, edited, forum, *place) for place in places)

    return merge.only(paper, is_public)


def records_of(withheld: dict[str, int]) -> Iterator[dict[str, Any]]:
    """For forums with no public note, which have no record of their own. These name no forum, and have no page."""
    items = iter(withheld.items())
    while some := dict(islice(items, _MOST_IN_A_RECORD)):
        paper = {"id": f"local:withheld-{hash_of_json(some)}"}
        yield merge.as_mergeable({"format": FORMAT, "role": "paper", "paper": paper}, {"withheld": some})


def _note_without(note: ForumNote, known: Mapping[str, int]) -> ForumNote:
    if not note.withheld and is_withheld(known, note.edited, note.forum, note.id):
        return replace(note, withheld=Reason.RESTRICTED, fields={})
    hidden = [name for name in note.fields if is_withheld(known, note.edited, note.forum, note.id, name)]
    fields = {name: value for name, value in note.fields.items() if name not in hidden}
    return replace(note, fields=fields, restricted=(*note.restricted, *hidden)) if hidden else note


def _name(forum: str, note: str, field: str) -> str:
    return hash_of_values(forum, note, field).hex()[:12]
