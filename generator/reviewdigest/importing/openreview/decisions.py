"""What an OpenReview venue decided. The submission's standing counts first, then the announcement."""

import re
from collections.abc import Sequence

from reviewdigest.importing.openreview.notes import Forum, ForumNote, NoteKind
from reviewdigest.project.ledger import Ledger
from reviewdigest.records.bookkeeping.imported import Statement

_ACCEPTED, _REJECTED = "Accept", "Reject"
_STANDINGS = {
    "withdrawn": "Withdrawn",
    "retracted": "Withdrawn",
    "desk_rejected": "Desk rejected",
    "rejected": _REJECTED,
}

_SOURCES = {"standing": NoteKind.SUBMISSION, "announced": NoteKind.DECISION, "advised": NoteKind.META_REVIEW}
_DECISION_FIELDS = ("decision", "recommendation", "acceptance_decision")


# The sources may come in different exports, so each is stored with the time of its last edit.
Evidence = dict[str, Statement]


def evidence(notes: Sequence[ForumNote]) -> Evidence:
    found: Evidence = {}
    for note in notes:
        if note.kind is NoteKind.SUBMISSION:
            found["standing"] = Statement(_standing(note), note.edited)
        elif note.kind is NoteKind.DECISION and (text := _announced(note)):
            found["announced"] = Statement(text, note.edited)
        elif note.kind is NoteKind.META_REVIEW and note.old_api and re.match("(?i)accept|reject", _announced(note)):
            # In 2019 there was no decision apart from this. Later it is only the area chair's advice.
            found["advised"] = Statement(_announced(note), note.edited)
    return found


def combined(stored: Evidence, later: Evidence) -> Evidence:
    return stored | {key: item for key, item in later.items() if item.edited >= stored.get(key, item).edited}


def decision(found: Evidence) -> str:
    texts = {key: item.text for key, item in found.items()}
    standing = texts.get("standing", "")
    announced = texts.get("announced") or texts.get("advised") or texts.get("given", "")
    # The announcement is the fuller wording, where the two agree.
    return announced if announced.lower().startswith(standing.lower()) else standing


def remember_withheld(forum: Forum, stored: Evidence, ledger: Ledger) -> None:
    """Notes the sources that this export shows to have gone, unless a public note takes their place."""
    shown = evidence([note for note in forum.notes.values() if not note.withheld])
    for source in stored.keys() & _SOURCES.keys() - shown.keys():
        times = [note.edited for note in forum.notes.values() if note.kind is _SOURCES[source]]
        if forum.whole:
            times.append(forum.whole.exported - 1)
        if times:
            ledger.withhold(max(times), forum.id, "decision", source)


def public(found: Evidence, forum: str, ledger: Ledger) -> Evidence:
    return {key: item for key, item in found.items() if not ledger.is_withheld(item.edited, forum, "decision", key)}


def _announced(note: ForumNote) -> str:
    return next(filter(None, map(note.text, _DECISION_FIELDS)), "")


def _standing(submission: ForumNote) -> str:
    venue_id = submission.text("venueid")
    for name in (venue_id.rpartition("/")[2], "" if venue_id and not submission.old_api else submission.form):
        for start, standing in _STANDINGS.items():
            if name.lower().startswith(start):
                return standing
    # The old API gave the venue's own id to rejected papers too.
    own_id = venue_id == submission.invitation.partition("/-/")[0] and not submission.old_api
    return _ACCEPTED if venue_id and own_id and "submi" not in submission.text("venue").lower() else ""
