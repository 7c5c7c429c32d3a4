"""What an export shows to be no longer public. The ledger remembers it, so that no older export brings it back."""

from collections.abc import Mapping
from dataclasses import replace

from reviewdigest.importing.omissions import Reason
from reviewdigest.importing.openreview.forms import never_taken
from reviewdigest.importing.openreview.notes import Forum, ForumNote, NoteKind
from reviewdigest.project.ledger import Ledger

_ABSENT = "absent"  # in place of a note's id: a whole forum of this time lacked all that is older and was not stored
_ONE_EDIT = 100  # milliseconds. A stored copy that has to count as the later one is dated one after its note
_IN_THE_ABSTRACT = ("TLDR", "TL;DR")


def remember_withheld(forum: Forum, stored: Mapping[str, int], ledger: Ledger) -> Forum:
    """Gives the forum without what any export has withheld. `stored` has the time of each note's stored copy."""
    notes = {}
    for note in forum.notes.values():
        notes[note.id] = _remember_note(note, stored.get(note.id), ledger)
    if whole := forum.whole:
        # A note that was written after the export was made is absent from it too.
        for name in (stored.keys() | notes.keys()) - whole.notes:
            ledger.withhold(whole.exported - 1, forum.id, name)
    is_latest = forum.whole and not ledger.is_withheld(forum.whole.edited, forum.id, _ABSENT)
    for name, note in notes.items():
        is_vouched_for = name in stored or (is_latest and forum.whole and name in forum.whole.notes)
        was_absent = not is_vouched_for and ledger.is_withheld(note.edited, forum.id, _ABSENT)
        notes[name] = _public_part(note, was_absent, ledger)
    if forum.whole:
        ledger.withhold(forum.whole.edited - 1, forum.id, _ABSENT)
    has_title = not any(ledger.is_withheld(0, forum.id, forum.id, part) for part in ("", "title"))
    return replace(forum, title=forum.title if has_title else "", notes=notes)


def _remember_note(note: ForumNote, stored: int | None, ledger: Ledger) -> ForumNote:
    if stored and (note.withheld or note.restricted) and 0 < stored - note.edited < _ONE_EDIT:
        note = replace(note, edited=stored)
    if note.withheld:
        ledger.withhold(note.edited, note.forum, note.id)
    newly_restricted = []
    for name in note.restricted:
        if not never_taken(name):
            if not ledger.is_withheld(0, note.forum, note.id, name):
                newly_restricted.append(name)
            ledger.withhold(note.edited, note.forum, note.id, name)
    if note.kind is NoteKind.SUBMISSION:
        newly_restricted = [name for name in newly_restricted if name in _IN_THE_ABSTRACT]
    if not newly_restricted or stored is None or stored > note.edited or note.is_review:
        return note
    # The stored text was joined from several fields, so all of it goes, and this copy counts as the later one.
    ledger.withhold(stored, note.forum, note.id)
    return replace(note, edited=max(note.edited, stored + 1))


def _public_part(note: ForumNote, was_absent: bool, ledger: Ledger) -> ForumNote:
    if note.withheld:
        return note
    if was_absent or ledger.is_withheld(note.edited, note.forum, note.id):
        return replace(note, withheld=Reason.RESTRICTED, fields={})
    hidden = [name for name in note.fields if ledger.is_withheld(note.edited, note.forum, note.id, name)]
    if not hidden:
        return note
    fields = {name: value for name, value in note.fields.items() if name not in hidden}
    return replace(note, fields=fields, restricted=(*note.restricted, *hidden))
