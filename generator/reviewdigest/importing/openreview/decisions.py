"""What an OpenReview venue decided. The submission's standing counts first, then the announcement."""

import re
from collections.abc import Sequence
from typing import TypedDict

from reviewdigest.importing.openreview.notes import Forum, ForumNote, NoteKind

_ACCEPTED, _REJECTED = "Accept", "Reject"
_STANDINGS = {
    "withdrawn": "Withdrawn",
    "retracted": "Withdrawn",
    "desk_rejected": "Desk rejected",
    "rejected": _REJECTED,
}

_DECISION_FIELDS = ("decision", "recommendation", "acceptance_decision")


class Statement(TypedDict):
    text: str
    edited: int


# The sources may come in different exports, so each is stored with the time of its last edit.
Evidence = dict[str, Statement]


def evidence(notes: Sequence[ForumNote]) -> Evidence:
    found: Evidence = {}
    for note in notes:
        if note.kind is NoteKind.SUBMISSION:
            found["standing"] = {"text": _standing(note), "edited": note.edited}
        elif note.kind is NoteKind.DECISION and (text := _announced(note)):
            found["announced"] = {"text": text, "edited": note.edited}
        elif note.kind is NoteKind.META_REVIEW and note.old_api and re.match("(?i)accept|reject", _announced(note)):
            # In 2019 there was no decision apart from this. Later it is only the area chair's advice.
            found["advised"] = {"text": _announced(note), "edited": note.edited}
    return found


def combined(stored: Evidence, later: Evidence) -> Evidence:
    return stored | {key: item for key, item in later.items() if item["edited"] >= stored.get(key, item)["edited"]}


def decision(found: Evidence) -> str:
    texts = {key: str(item["text"]) for key, item in found.items()}
    standing, announced = (
        texts.get("standing", ""),
        texts.get("announced") or texts.get("advised") or texts.get("given", ""),
    )
    # The announcement is the fuller wording, where the two agree.
    return announced if announced.lower().startswith(standing.lower()) else standing


def is_withdrawn(stored: Evidence, note: ForumNote, forum: Forum) -> bool:
    """Whether the stored decision rests on what this note now withholds, and no public note takes its place."""
    source = {NoteKind.DECISION: "announced", NoteKind.META_REVIEW: "advised"}.get(note.kind, "")
    if source not in stored or not (note.withheld or set(note.restricted).intersection(_DECISION_FIELDS)):
        return False
    public = evidence([other for other in forum.notes.values() if not other.withheld])
    rest = combined({key: item for key, item in stored.items() if key != source}, public)
    return stored[source]["edited"] <= note.edited and source not in public and decision(rest) != decision(stored)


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
