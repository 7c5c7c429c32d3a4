"""An OpenReview forum to plain records: one for each review, and one for the paper with all its replies."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from reviewdigest.hashes import hash_of_json
from reviewdigest.importing.names import filled, is_machine
from reviewdigest.importing.omissions import Omissions, Reason
from reviewdigest.importing.openreview import decisions
from reviewdigest.importing.openreview.forms import never_taken, places, reply_fields, review_fields
from reviewdigest.importing.openreview.notes import Forum, ForumNote, NoteKind
from reviewdigest.records.compared import part_hashes
from reviewdigest.records.imported import from_milliseconds
from reviewdigest.records.plain.table import FORMAT
from reviewdigest.records.values import bare_key, separated

_SITE = "https://openreview.net"
_LICENCE = "CC BY 4.0"  # OpenReview's terms; notes of the old API do not state it
_PERSONAL = re.compile(r"^~|@")
_SHARED = re.compile(r".*(?:reviewers|chairs|editors|committee)|conference|\(?(?:anonymous|guest)\)?|", re.IGNORECASE)
_DETAILS = {"title", "authors", "abstract", "keywords", "pdf", "venue", "venueid", "TLDR", "TL;DR"}


def convert(forum: Forum, machines: Sequence[str], omissions: Omissions) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The reviews and the paper's record. With no public note, both are empty."""
    notes = forum.public_notes(omissions)
    if not notes:
        return [], {}
    paper = _paper_record(forum, notes, machines, omissions)
    reviews = []
    names: set[str] = set()
    for note in notes:
        if note.kind not in (NoteKind.REVIEW, NoteKind.META_REVIEW):
            continue
        if not (fields := review_fields(note, omissions)):
            omissions.add(Reason.NO_TEXT, f"{note.form} note")
            continue
        name = _reviewer(note, names)
        names.add(name)
        reviews.append(_review_record(note, filled({"name": name, "kind": _kind(note, machines)}), fields))
        if bare_key(fields.get("finding", "")) == bare_key(paper["paper"].get("title", "")) != "":
            # It keeps its hash, so that an export without the submission does not look like an edit.
            del reviews[-1]["finding"]
            omissions.add(Reason.PLACEHOLDER, "title")
    return reviews, paper


def not_public(note: ForumNote) -> set[str]:
    """The parts of a stored record that would hold what the public cannot see of this note."""
    if note.kind is NoteKind.SUBMISSION:
        return {f"paper.{name}" for name in (("title", "authors", "abstract") if note.withheld else note.restricted)}
    if note.kind in (NoteKind.REVIEW, NoteKind.META_REVIEW):
        return {"paper.id"} if note.withheld else {part for name in note.restricted for part in places(name)}
    # A reply that still has a public text is simply replaced.
    emptied = note.restricted and "text" not in reply_fields(note, Omissions())
    return {f"replies.{note.id}"} if note.withheld or emptied else set()


def _review_record(note: ForumNote, reviewer: dict[str, str], fields: dict[str, Any]) -> dict[str, Any]:
    record = filled(
        {
            "format": FORMAT,
            "role": "meta-review" if note.kind is NoteKind.META_REVIEW else None,
            "paper": filled({"id": f"openreview:{note.forum}", "venue": _venue(note)}),
            "reviewer": reviewer,
            "id": note.id,
            "created_at": _date(note),
            **fields,
        }
    )
    link = f"{_link('forum', note.forum)}&noteId={quote(note.id, safe='', errors='replace')}"
    original = hash_of_json([note.id, note.fields])
    imported = {"forum": note.forum, "originals": [original], "edited": note.edited, "hashes": part_hashes(record)}
    return record | {"source": {"url": link, "licence": note.licence or _LICENCE, "imported": imported}}


def _paper_record(
    forum: Forum, notes: list[ForumNote], machines: Sequence[str], omissions: Omissions
) -> dict[str, Any]:
    # A wrapper's title must not stand in for one that is not public.
    title = "" if forum.id in forum.notes else forum.title
    paper = filled({"id": f"openreview:{forum.id}", "title": title, "venue": _venue(notes[0])})
    replies, licences = [], set()
    edited: dict[str, int] = {}
    for note in notes:
        if note.kind is NoteKind.SUBMISSION:
            details = _details(note, omissions)
            paper |= details
            edited |= {f"paper.{key}": note.edited for key in details}
        elif note.kind in (NoteKind.REPLY, NoteKind.DECISION):
            edited[f"replies.{note.id}"] = note.edited  # even if its writer has emptied it
            if reply := _reply(note, _answered(note, forum), machines, omissions):
                replies.append(reply)
                licences.add(note.licence or _LICENCE)
    evidence = decisions.evidence(notes)
    paper = filled(paper | {"decision": decisions.decision(evidence)})
    record = filled({"format": FORMAT, "role": "paper", "paper": paper, "replies": replies})
    imported = {"forum": forum.id, "decision": evidence, "reviews": {}, "edited": edited, "hashes": part_hashes(record)}
    source = {"url": _link("forum", forum.id), "licence": ", ".join(sorted(licences)) or _LICENCE, "imported": imported}
    return record | {"source": source}


def _details(submission: ForumNote, omissions: Omissions) -> dict[str, Any]:
    for name in submission.fields:
        if name not in _DETAILS:
            omissions.add(never_taken(name) or Reason.UNKNOWN, name)
    summary = submission.text("TLDR") or submission.text("TL;DR")
    authors = _words(submission.fields.get("authors"))
    return filled(
        {
            "title": submission.text("title"),
            "authors": [name for name in authors if not _PERSONAL.search(name) and bare_key(name) != "anonymous"],
            "abstract": "\n\n".join(filter(None, [summary and f"TL;DR: {summary}", submission.text("abstract")])),
            "keywords": _words(submission.fields.get("keywords")),
            "pdf": submission.text("pdf") and _link("pdf", submission.id),
        }
    )


def _words(value: object) -> list[str]:
    items = separated(value) if isinstance(value, str) else value if isinstance(value, list) else []
    names = [item.get("fullname") if isinstance(item, dict) else item for item in items]
    return [name.strip() for name in names if isinstance(name, str) and bare_key(name)]


def _answered(note: ForumNote, forum: Forum) -> str:
    """Past replies that are not public, so that it stays with its review, and is hidden with that."""
    to = note.reply_to
    for _ in forum.notes:  # they may answer each other in a circle
        if not ((parent := forum.notes.get(to)) and parent.withheld and parent.kind is NoteKind.REPLY):
            break
        to = parent.reply_to
    return to


def _reply(note: ForumNote, to: str, machines: Sequence[str], omissions: Omissions) -> dict[str, Any] | None:
    fields = reply_fields(note, omissions)
    if note.kind is NoteKind.DECISION and fields.get("text") == f"**Decision:** {note.text('decision')}":
        return None  # the paper's record says as much
    if not fields:
        omissions.add(Reason.NO_TEXT, f"{note.form} note")
        return None
    if "text" not in fields:
        fields = {"text": fields["title"]}
    return filled(
        {
            "id": note.id,
            "to": None if to == note.forum else to,
            "from": _signed(note) or f"Commenter {note.id}",
            "kind": _kind(note, machines),
            "date": _date(note),
            **fields,
        }
    )


def _signed(note: ForumNote) -> str:
    """The signature's last part, unless it would name a person."""
    name = note.signature.rpartition("/")[2]
    return "" if _PERSONAL.search(name) else name


def _reviewer(note: ForumNote, taken: set[str]) -> str:
    """Two reviews under one name would hide one another."""
    name = _signed(note)
    if _SHARED.fullmatch(name):
        return f"{'Area chair' if note.kind is NoteKind.META_REVIEW else 'Reviewer'} {note.id}"
    return f"{name} ({note.id})" if name in taken else name


def _kind(note: ForumNote, machines: Sequence[str]) -> str | None:
    name = note.signature.rpartition("/")[2]
    return "model" if note.form.lower() == "ai_review" or is_machine(name, machines) else None


def _venue(note: ForumNote) -> str:
    """ "ICLR.cc/2024/Conference/Submission7/-/Decision" is of "ICLR 2024"."""
    host, *rest = note.invitation.partition("/-/")[0].split("/")
    words = [word for word in rest if not re.fullmatch(r"(?i)conference|(?:submission|paper)\d+", word)]
    if "." not in host or not words or words[0].isdigit():
        words.insert(0, host.partition(".")[0])
    return " ".join(words).replace("_", " ")


def _date(note: ForumNote) -> str:
    moment = from_milliseconds(note.created)
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}" if moment else ""


def _link(page: str, forum: str) -> str:
    return f"{_SITE}/{page}?id={quote(forum, safe='', errors='replace')}"
