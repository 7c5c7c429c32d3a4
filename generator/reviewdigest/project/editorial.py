"""`editorial.toml`: the editor's notes and rulings, kept apart from the records so that no import undoes them."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from reviewdigest.identifiers import parse_paper_id
from reviewdigest.model import Text, one_line
from reviewdigest.nearest import nearest
from reviewdigest.problems import Problem, Severity, Unreadable, describe, did_you_mean
from reviewdigest.project.settings import Topic
from reviewdigest.records.dates import parse_date
from reviewdigest.slugs import slug
from reviewdigest.text.parse.spans import without_comments
from reviewdigest.text.remarks import UNCLOSED_COMMENT
from reviewdigest.tomlfile.table import Table, count, switch, text

REVIEW_KEYS = ("hidden", "withdrawn", "withdrawn_date", "even_if_absent")
RULING_KEYS = ("note", "note_date", *REVIEW_KEYS, "reviews", "notes", "replies", "falsifier")
NOTE_KEYS = ("date", "text", "review", "correction")
REPLY_KEYS = ("from", "date", "comment", "text", "review")
OUTCOME_KEYS = ("outcome", "date", "url", "text", "review")
OUTCOMES = ("refuted", "survived", "inconclusive")
_ID_HINT = 'Write it in quotes, as [papers."2504.14762"], [papers."doi:10.1101/…"] or [papers."openreview:…"].'


class EditorReply(NamedTuple):
    author: str
    date: datetime
    comment: int | None  # the major comment that it answers, counted from 1
    text: Text
    review: str  # a review's tag; if it is empty, the date decides
    origin: Problem  # where it is written, with no message


class EditorOutcome(NamedTuple):
    """What came of testing a falsifier."""

    outcome: str
    date: datetime
    url: str
    text: Text | None
    review: str
    origin: Problem


class EditorNote(NamedTuple):
    text: Text
    date: datetime | None
    is_correction: bool
    review: str  # a review's tag; if it is empty, the note is about the paper
    origin: Problem


class ReviewRuling(NamedTuple):
    """What the editor decided about one review."""

    tag: str
    hidden: bool
    withdrawn: Text | None
    withdrawn_date: datetime | None
    even_if_absent: bool
    origin: Problem


class Rulings(NamedTuple):
    """What the editor decided about one paper."""

    notes: tuple[EditorNote, ...] = ()
    reviews: tuple[ReviewRuling, ...] = ()  # those that are taken down
    withdrawn: Text | None = None
    withdrawn_date: datetime | None = None
    hidden: bool = False
    replies: tuple[EditorReply, ...] = ()
    outcomes: tuple[EditorOutcome, ...] = ()
    even_if_absent: bool = False
    origin: Problem = Problem(Severity.WARNING, "")

    @property
    def takes_down(self) -> bool:
        """The paper, or one of its reviews."""
        return bool(self.hidden or self.withdrawn or self.reviews)


class Replacement(NamedTuple):
    """One line under [keywords]."""

    keyword: str
    origin: Problem


@dataclass(frozen=True)
class Editorial:
    rulings: dict[str, Rulings] = field(default_factory=dict)  # by the paper's id
    aliases: dict[str, str] = field(default_factory=dict)  # a keyword's slug, and the keyword that it ends up as
    replacements: dict[str, Replacement] = field(default_factory=dict)  # by slug, as they were written

    @property
    def origins(self) -> dict[str, Problem]:
        return {paper: rulings.origin for paper, rulings in self.rulings.items()}

    def with_replacements(self, topic: Topic) -> Topic:
        """A topic may name a keyword that is replaced."""
        keywords = (slug(self.aliases[name]) if name in self.aliases else name for name in topic.keywords)
        return topic._replace(keywords=tuple(keywords))

    def unmatched(self, known: Collection[str], keywords: Collection[str], unread: bool) -> list[Problem]:
        """Warnings of what matches no paper's id, or no slug of a keyword as a review wrote it.

        `unread` says that some record could not be read, and so may hold the match.
        """
        first = "A record could not be read, and may be the one meant: mend that first. " if unread else ""
        found = (*self._unmatched_papers(set(known)), *self._unmatched_keywords(set(keywords)))
        return [problem._replace(hint=first + problem.hint) for problem in found]

    def _unmatched_papers(self, known: set[str]) -> Iterator[Problem]:
        """A takedown that matches nothing is an error, which the library reports."""
        missing = {}
        for paper, rulings in self.rulings.items():
            if paper not in known and not (rulings.takes_down or rulings.even_if_absent):
                missing[paper] = rulings.origin
        meant = nearest(missing, known)
        for name, origin in missing.items():
            message = "no review has this id" + _offer(meant.get(name))
            yield origin._replace(message=message, hint="Correct the id, or remove the entry.")

    def _unmatched_keywords(self, keywords: set[str]) -> Iterator[Problem]:
        used = set()
        for name in keywords:
            while name in self.replacements and name not in used:
                used.add(name)
                name = slug(self.replacements[name].keyword)
        missing = [name for name in self.replacements if name not in used]
        meant = nearest(missing, keywords)
        for name in missing:
            # A slug with a hash in it is not how anyone would write the keyword.
            readable = meant[name].replace("-", " ") if name in meant and "--" not in meant[name] else None
            message = "no review has this keyword" + _offer(readable)
            yield self.replacements[name].origin._replace(message=message, hint="Spell it as a review does.")


def load_editorial(files: Mapping[str, bytes], problems: list[Problem]) -> Editorial:
    rulings, replacements = {}, {}
    for file, data in files.items():
        table = Table.load(data, file, problems)
        table.allow(["papers", "keywords"])
        papers, keywords = table.table("papers"), table.table("keywords")
        for key, entry in papers.tables():
            if not (paper := _paper_id(key)):
                papers.report(key, "this is not a paper's id", _ID_HINT)
            elif paper in rulings:
                papers.report(key, "this paper has two entries", "Join them: an entry covers every version of a paper.")
            else:
                rulings[paper] = _rulings(entry)
        for key, keyword in keywords.read_all(dict.fromkeys(keywords.data, _keyword)).items():
            replacements[slug(key)] = Replacement(keyword, keywords.origin(key))
    return Editorial(rulings, _aliases(replacements, problems), replacements)


def _paper_id(written: str) -> str | None:
    return str(parsed[0]) if (parsed := parse_paper_id(written)) else None


def _offer(meant: str | None) -> str:
    return f'; did you mean "{meant}"?' if meant else ""


def _aliases(replacements: dict[str, Replacement], problems: list[Problem]) -> dict[str, str]:
    """Follows each chain of replacements to its end, once."""
    aliases: dict[str, str] = {}
    for name in replacements:
        chain: dict[str, str] = {}
        while name in replacements and name not in aliases and name not in chain:
            chain[name] = keyword = replacements[name].keyword
            name = slug(keyword)
        # A keyword may replace itself, to settle its spelling.
        if name in chain and slug(chain[name]) != name:
            message, hint = "these keywords replace each other in a circle", "Point them all at one keyword."
            problems.append(replacements[name].origin._replace(severity=Severity.ERROR, message=message, hint=hint))
        aliases |= dict.fromkeys(chain, aliases.get(name, keyword))
    return aliases


def _rulings(entry: Table) -> Rulings:
    entry.allow(RULING_KEYS)
    if "note_date" in entry.data:
        entry.require("note", '"The authors answered in v3."')
    notes, when = list(map(_note, entry.repeated("notes"))), entry.read("note_date", _date)
    if single := _prose(entry, "note"):
        notes.insert(0, EditorNote(single, when, False, "", entry.origin("note")))
    reviews = [_review_ruling(tag, table) for tag, table in entry.table("reviews").tables()]
    return Rulings(
        notes=tuple(filter(None, notes)),
        reviews=tuple(ruling for ruling in reviews if ruling.hidden or ruling.withdrawn),
        withdrawn=_notice(entry),
        withdrawn_date=entry.read("withdrawn_date", _date),
        hidden=bool(entry.read("hidden", switch)),
        replies=tuple(filter(None, map(_reply, entry.repeated("replies")))),
        outcomes=tuple(filter(None, map(_outcome, entry.repeated("falsifier")))),
        even_if_absent=bool(entry.read("even_if_absent", switch)),
        origin=entry.origin(),
    )


def _review_ruling(tag: str, table: Table) -> ReviewRuling:
    table.allow(REVIEW_KEYS)
    return ReviewRuling(
        tag=one_line(tag),
        hidden=bool(table.read("hidden", switch)),
        withdrawn=_notice(table),
        withdrawn_date=table.read("withdrawn_date", _date),
        even_if_absent=bool(table.read("even_if_absent", switch)),
        origin=table.origin(),
    )


def _notice(table: Table) -> Text | None:
    reason = table.read("withdrawn", _reason)
    return Text(reason, table.field("withdrawn"), table.file, "note") if reason else None


def _note(table: Table) -> EditorNote | None:
    table.allow(NOTE_KEYS)
    table.require("date", "2026-09-01")
    table.require("text", '"The review misread Table 2, and we have corrected it."')
    said, when = table.read("text", _filled), table.read("date", _date)
    is_correction, review = bool(table.read("correction", switch)), table.read("review", _tag) or ""
    if not (said and when):
        return None
    return EditorNote(Text(said, table.field("text"), table.file, "note"), when, is_correction, review, table.origin())


def _reply(table: Table) -> EditorReply | None:
    table.allow(REPLY_KEYS)
    table.require("from", '"The authors"')
    table.require("date", "2026-09-01")
    table.require("text", '"Lemma 4 covers this case."')
    author, when, said = table.read("from", _filled), table.read("date", _date), table.read("text", _reply_text)
    comment, review = table.read("comment", count), table.read("review", _tag) or ""
    if not (author and when and said):
        return None
    words = Text(said, table.field("text"), table.file)
    return EditorReply(one_line(author), when, comment, words, review, table.origin())


def _outcome(table: Table) -> EditorOutcome | None:
    table.allow(OUTCOME_KEYS)
    table.require("outcome", '"refuted"')
    table.require("date", "2026-10-01")
    outcome, when = table.read("outcome", _outcome_name), table.read("date", _date)
    url, words, review = table.read("url", _url) or "", _prose(table, "text"), table.read("review", _tag) or ""
    return EditorOutcome(outcome, when, url, words, review, table.origin()) if outcome and when else None


def _prose(table: Table, key: str) -> Text | None:
    written = table.read(key, text)
    return Text(written, table.field(key), table.file, "note") if written and written.strip() else None


def _filled(value: object) -> str:
    if not one_line(written := text(value)):
        raise Unreadable("this cannot be empty", "Write some text.")
    return written


def _reply_text(value: object) -> str:
    """A stray <!-- must neither hide the rest of another person's words nor show what the editor meant to hide."""
    said, is_unclosed = without_comments(text(value))
    if is_unclosed:
        raise Unreadable("a comment is never closed", UNCLOSED_COMMENT.hint)
    return _filled(said)


def _date(value: object) -> datetime:
    return parse_date(value.isoformat() if isinstance(value, date) else value)


def _tag(value: object) -> str:
    """One that happens to be all digits is easily typed without quotes."""
    return str(value) if type(value) is int else one_line(text(value))


def _outcome_name(value: object) -> str:
    if (name := one_line(text(value)).lower()) not in OUTCOMES:
        hint = 'Say what the test did to the paper\'s claim: "refuted", "survived" or "inconclusive".'
        raise Unreadable(f"expected an outcome, found {describe(value)}{did_you_mean(name, OUTCOMES)}", hint)
    return name


def _url(value: object) -> str:
    if (url := text(value).strip()) and not re.fullmatch(r"(?i)https?://(?![/?#])[^\s\x00-\x1f\x7f-\x9f]+", url):
        raise Unreadable(f"expected a web address, found {describe(value)}", "Write it as https://lab.example/run.")
    return url


def _reason(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        hint = 'Give the notice that readers will see: withdrawn = "The review misread the proof."'
        raise Unreadable(f"expected the reason as text, found {describe(value)}", hint)
    return value


def _keyword(value: object) -> str:
    if not (keyword := one_line(text(value))):
        raise Unreadable("the replacement is empty", "Name the keyword that takes this one's place.")
    return keyword
