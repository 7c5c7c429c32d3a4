"""An OpenReview forum to plain records: one for each review, and one for the paper with all its replies."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from reviewdigest.hashes import hash_of_json
from reviewdigest.importing.names import filled, is_machine
from reviewdigest.importing.omissions import Omissions, Reason
from reviewdigest.importing.openreview import decisions
from reviewdigest.importing.openreview.forms import never_taken, reply_fields, review_fields
from reviewdigest.importing.openreview.notes import Forum, ForumNote, NoteKind
from reviewdigest.model.dates import from_milliseconds
from reviewdigest.records.bookkeeping.imported import WHOLE, Bookkeeping
from reviewdigest.records.plain.table import FORMAT
from reviewdigest.records.values import bare_key, separated

_SITE = "https://openreview.net"
_LICENCE = "CC BY 4.0"  # OpenReview's terms; notes of the old API do not state it
_PERSONAL = re.compile(r"^~|@")
_SHARED = re.compile(r".*(?:reviewers|chairs|editors|committee)|conference|\(?(?:anonymous|guest)\)?|", re.IGNORECASE)
_DETAILS = {"title", "authors", "abstract", "keywords", "pdf", "venue", "venueid", "TLDR", "TL;DR"}


class FromForum(NamedTuple):
    record: dict[str, Any]
    bookkeeping: Bookkeeping
    hashes: tuple[str, ...] = ()  # by which a review's note is known again
    note: dict[str, Any] | None = None  # the fields that a review was made of


def convert(forum: Forum, machines: Sequence[str], omissions: Omissions) -> tuple[list[FromForum], FromForum | None]:
    """The reviews and the paper's record. With no public note there is neither."""
    notes = forum.public_notes(omissions)
    if not notes:
        return [], None
    paper = _paper_record(forum, notes, machines, omissions)
    reviews = []
    names: set[str] = set()
    for note in notes:
        if not note.is_review:
            continue
        if not (fields := review_fields(note, omissions)):
            omissions.add(Reason.NO_TEXT, f"{note.form} note")
            continue
        if bare_key(fields.get("finding", "")) == bare_key(paper.record["paper"].get("title", "")) != "":
            del fields["finding"]
            omissions.add(Reason.PLACEHOLDER, "title")
        name = _reviewer(note, names)
        names.add(name)
        reviews.append(_review_record(note, filled({"name": name, "kind": _kind(note, machines)}), fields))
    return reviews, paper


def _review_record(note: ForumNote, reviewer: dict[str, str], fields: dict[str, Any]) -> FromForum:
    link = f"{_link('forum', note.forum)}&noteId={quote(note.id, safe='', errors='replace')}"
    record = {
        "format": FORMAT,
        "role": "meta-review" if note.kind is NoteKind.META_REVIEW else None,
        "paper": filled({"id": f"openreview:{note.forum}", "venue": _venue(note)}),
        "reviewer": reviewer,
        "id": note.id,
        "created_at": _date(note),
        **fields,
        "source": {"url": link, "licence": note.licence or _LICENCE},
    }
    bookkeeping = Bookkeeping("", forum=note.forum, edited={WHOLE: note.edited})
    return FromForum(filled(record), bookkeeping, (hash_of_json([note.id, note.fields]),), note.fields)


def _paper_record(forum: Forum, notes: list[ForumNote], machines: Sequence[str], omissions: Omissions) -> FromForum:
    paper = filled({"id": f"openreview:{forum.id}", "venue": _venue(notes[0])})
    replies, licences = [], set()
    edited: dict[str, int] = {}
    # A wrapper's title must not stand in for one that is not public.
    if forum.title and forum.id not in forum.notes:
        paper["title"], edited["paper.title"] = forum.title, 1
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
    source = {"url": _link("forum", forum.id), "licence": ", ".join(sorted(licences)) or _LICENCE}
    record = filled({"format": FORMAT, "role": "paper", "paper": paper, "replies": replies, "source": source})
    return FromForum(record, Bookkeeping("", forum=forum.id, edited=edited, decision=evidence))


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
            "from": _commenter(note),
            "kind": _kind(note, machines),
            "date": _date(note),
            **fields,
        }
    )


def _signed(note: ForumNote) -> str:
    """The signature's last part, unless it would name a person."""
    name = note.signature.rpartition("/")[2]
    if name.isdigit():
        return f"Reviewer {name}"
    return "" if _PERSONAL.search(name) else name


def _commenter(note: ForumNote) -> str:
    name = _signed(note)
    if not note.by_author or "author" in name.lower():
        return name or f"Commenter {note.id}"
    return f"{name} (author)" if name else "Authors"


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
