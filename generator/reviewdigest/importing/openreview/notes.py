"""OpenReview's notes, from either API and any wrapper, reduced to what the public can see."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

from reviewdigest.encoding import text_of
from reviewdigest.importing.omissions import Omissions, Reason
from reviewdigest.importing.openreview.signs import is_by_an_author, rates_the_paper
from reviewdigest.model.dates import LATEST_MOMENT
from reviewdigest.problems import Unreadable
from reviewdigest.records.dates import parse_date
from reviewdigest.records.scanner import MOST_LEVELS

_NOTE_KEY = re.compile(r'"(?<!\\")(forum|invitation|content|signatures)s?"\s*:')


class NoteKind(Enum):
    SUBMISSION = auto()
    REVIEW = auto()
    META_REVIEW = auto()
    DECISION = auto()
    ETHICS = auto()
    REPLY = auto()


@dataclass(frozen=True)
class ForumNote:
    id: str
    forum: str
    reply_to: str
    invitation: str
    old_api: bool
    signature: str
    licence: str
    created: int  # Unix milliseconds, or 0
    edited: int
    withheld: Reason | None  # why no part of it may be taken
    fields: dict[str, Any]
    restricted: tuple[str, ...]  # the names of fields that the public cannot see
    by_author: bool = False  # of the paper

    @property
    def form(self) -> str:
        return re.sub(r"(?:/\d+)+$", "", self.invitation).rpartition("/")[2]  # in 2016 a number followed it

    @cached_property
    def kind(self) -> NoteKind:
        form = self.form.lower()
        if self.id == self.forum:
            return NoteKind.SUBMISSION
        if "ethic" in form:
            return NoteKind.ETHICS
        if self.by_author:
            return NoteKind.REPLY
        if re.search(r"meta_?review\d*$", form):
            return NoteKind.META_REVIEW
        if re.search(r"(?:^|_)review\d*$", form):
            return NoteKind.REVIEW
        if re.search(r"(?:^|_)decision$|^acceptance$", form):
            return NoteKind.DECISION
        return NoteKind.REVIEW if rates_the_paper(form, self.fields) else NoteKind.REPLY

    @property
    def is_review(self) -> bool:
        return self.kind in (NoteKind.REVIEW, NoteKind.META_REVIEW)

    def text(self, name: str) -> str:
        value = self.fields.get(name)
        return value.strip() if isinstance(value, str) else ""


class WholeForum(NamedTuple):
    """A submission with its `details.replies`. What it lacks had gone by the time that it was exported."""

    edited: int  # its latest edit
    exported: int  # at the earliest: the latest edit in its whole file
    notes: frozenset[str]


@dataclass
class Forum:
    id: str
    file: str  # the first that held a note of it
    title: str = ""  # as a wrapper gives it
    notes: dict[str, ForumNote] = field(default_factory=dict)
    whole: WholeForum | None = None  # the latest

    @property
    def has_submission(self) -> bool:
        return self.id in self.notes and not self.notes[self.id].withheld

    def public_notes(self, omissions: Omissions) -> list[ForumNote]:
        """Oldest first."""
        public = []
        submission = self.notes[self.id].fields if self.id in self.notes else {}
        for note in sorted(self.notes.values(), key=lambda note: (note.created, note.id)):
            if reason := note.withheld or (Reason.ETHICS if note.kind is NoteKind.ETHICS else None):
                omissions.add(reason, f"{note.form} note")
                continue
            is_by_author = is_by_an_author(note.signature, submission)
            public.append(replace(note, by_author=True) if is_by_author else note)
            for name in note.restricted:
                omissions.add(Reason.RESTRICTED, name)
        return public


def looks_like_export(start: bytes) -> bool:
    """Whether a file that starts so holds OpenReview notes. It is for files too large to be read as records."""
    keys = set(_NOTE_KEY.findall(text_of(start, "ignore")))
    return "forum" in keys and len(keys) > 2


def is_note(value: dict[str, Any]) -> bool:
    return {"id", "forum", "content"} <= value.keys() and ("invitation" in value or "invitations" in value)


def notes_in(wrapper: object) -> Iterator[dict[str, Any]]:
    """The OpenReview notes at any depth, without old copies (`revisions`) or unblinded ones (`original`)."""
    waiting = [wrapper]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += reversed(value)
        elif isinstance(value, dict):
            skipped = ["revisions", "original"]
            if is_note(value):
                yield value
                skipped.append("content")
            waiting += [item for key, item in reversed(value.items()) if key not in skipped]


def gather(wrapper: object, file: str, forums: dict[str, Forum]) -> None:
    """Adds the wrapper's notes to their forums. Of two copies of a note, the later one stays."""
    found = [(raw, _note(raw)) for raw in notes_in(wrapper)]
    exported = max((note.edited for _, note in found), default=0)
    for raw, note in found:
        forum = forums.setdefault(note.forum, Forum(note.forum, file))
        forum.notes[note.id] = max(forum.notes.get(note.id, note), note, key=_precedence)
        details = raw.get("details")
        if note.id == note.forum and isinstance(details, dict) and isinstance(details.get("replies"), list):
            notes = list(map(_note, notes_in(raw)))
            whole = WholeForum(max(one.edited for one in notes), exported, frozenset(one.id for one in notes))
            if not forum.whole or (whole.exported, whole.edited) >= (forum.whole.exported, forum.whole.edited):
                forum.whole = whole
    _find_titles(wrapper, forums, MOST_LEVELS)


def _precedence(note: ForumNote) -> tuple[int, bool, int]:
    return note.edited, note.withheld is not None, len(note.restricted)


def _note(raw: dict[str, Any]) -> ForumNote:
    withheld = None
    deleted = _moment(raw.get("ddate"))
    is_due = deleted <= time.time() * 1000  # a note can be set to expire
    if raw.get("ddate") and is_due:
        withheld = Reason.DELETED
    elif not _is_public(raw.get("readers")) or raw.get("nonreaders"):
        withheld = Reason.RESTRICTED
    fields, restricted = {}, []
    content = raw["content"] if isinstance(raw["content"], dict) and not withheld else {}
    for name, value in content.items():
        if not isinstance(value, dict):
            fields[name] = value
        elif not _is_public(value.get("readers", "everyone")) or value.get("nonreaders"):
            restricted.append(name)
        else:
            fields[name] = value.get("value")
    return ForumNote(
        id=str(raw["id"]),
        forum=str(raw["forum"] or raw["id"]),
        reply_to=_first(raw.get("replyto")),
        invitation=_first(raw.get("invitations") or raw.get("invitation")),
        old_api=not raw.get("invitations"),
        signature=_first(raw.get("signatures")),
        licence=_first(raw.get("license")),
        created=_moment(raw.get("cdate")) or _moment(raw.get("tcdate")),
        edited=max(_moment(raw.get("mdate")), _moment(raw.get("tmdate")), deleted if is_due else 0)
        or _moment(raw.get("cdate") or raw.get("tcdate")),
        withheld=withheld,
        fields=fields,
        restricted=tuple(restricted),
    )


def _is_public(readers: object) -> bool:
    return readers == "everyone" or (isinstance(readers, list) and "everyone" in readers)


def _first(value: object) -> str:
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, str) else ""


def _moment(value: object) -> int:
    """OpenReview gives milliseconds, but a tool that saved the notes may have written seconds or a date."""
    if isinstance(value, int | float) and value > 0:
        return int(value * 1000 if value < LATEST_MOMENT / 1000 else value) if value < LATEST_MOMENT else 0
    try:
        return min(round(parse_date(value).timestamp() * 1000), LATEST_MOMENT) if value else 0
    except Unreadable:
        return 0


def _find_titles(value: object, forums: dict[str, Forum], levels: int) -> set[str]:
    """Gives a wrapper's title to the one forum that it holds or stands before. Returns the forums inside."""
    if not levels or not isinstance(value, dict | list):
        return set()
    if isinstance(value, dict) and is_note(value):
        return {str(value["forum"] or value["id"])}
    runs: list[tuple[str, set[str]]] = [(_title(value), set())]
    for item in value.values() if isinstance(value, dict) else value:
        inside = _find_titles(item, forums, levels - 1)
        if isinstance(value, list) and not inside and _title(item):
            runs.append((_title(item), set()))
        runs[-1][1].update(forum for forum in inside if forum in forums)
    for title, inside in runs:
        if title and len(inside) == 1:
            forums[min(inside)].title = title
    return set().union(*(inside for _, inside in runs))


def _title(wrapper: object) -> str:
    if not isinstance(wrapper, dict) or not _is_public(wrapper.get("readers", "everyone")):
        return ""
    paper = wrapper.get("paper")
    return _first(
        wrapper.get("title") or wrapper.get("paper_title") or (isinstance(paper, dict) and paper.get("title"))
    )
