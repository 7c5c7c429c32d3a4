"""`content/ledger.jsonl`: what `add` remembers, even after a record is deleted and in a fresh clone.

It holds hashes and tags, and no word of any review. Its lines are sorted, so that git can merge it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePath
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from reviewdigest.encoding import text_of
from reviewdigest.hashes import hash_of_values
from reviewdigest.identifiers import PaperId
from reviewdigest.problems import Problem, Unreadable, error

_MEND = "After a merge, keep the lines of both sides, and delete git's markers. Otherwise restore the file from git."


class _Line(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag=str.lower):
    name: str


class Original(_Line, frozen=True):
    """One record that was added. Each list has what it was when it came, and what it has been corrected to."""

    papers: tuple[str, ...]
    reviewers: tuple[str, ...] = ()  # of a paper's own record: "details", "replies" or both
    ids: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    hashes: tuple[str, ...] = ()  # by which it is known when it is added again
    later: tuple[str, ...] = ()  # the lines of its later versions that have been live
    flags: dict[str, str] = {}  # of the reviewer and the paper that the command named
    source: str = ""  # a hash of the whole object that it was made from, under whichever flags or filter
    is_guess: bool = False  # it is a draft only because nobody has said which key is which field
    comments: int = 0  # how many major comments it came with
    state: Literal["", "rejected", "replaced"] = ""


class Withheld(_Line, frozen=True):
    """A note or field of OpenReview, of which no copy is public that was last edited at this time or before."""

    edited: int


class Unfinished(_Line, frozen=True):
    """A file that `add` was about to write when it was killed. Nothing reads it, and the next `add` removes it."""


_DECODER = msgspec.json.Decoder(Original | Withheld | Unfinished)


@dataclass
class Ledger:
    originals: dict[str, Original] = field(default_factory=dict)
    withheld: dict[str, int] = field(default_factory=dict)
    unfinished: set[str] = field(default_factory=set)

    def is_withheld(self, edited: int, forum: str, note: str, part: str = "") -> bool:
        """Who may read a note can change while its date does not, so only a later edit makes it public again."""
        return bool(self.withheld) and self.withheld.get(_note_key(forum, note, part), -1) >= edited

    def withhold(self, edited: int, forum: str, note: str, part: str = "") -> None:
        self.withhold_all({_note_key(forum, note, part): edited})

    def withhold_all(self, withheld: Mapping[str, int]) -> None:
        for name, edited in withheld.items():
            self.withheld[name] = max(edited, self.withheld.get(name, 0))

    def is_unfinished(self, file: str | PurePath) -> bool:
        return bool(self.unfinished) and file_key(file) in self.unfinished

    def encoded(self) -> bytes:
        lines: list[_Line] = [*self.originals.values(), *map(Unfinished, self.unfinished)]
        lines += [Withheld(name, edited) for name, edited in self.withheld.items()]
        return b"".join(sorted(msgspec.json.encode(line) + b"\n" for line in lines))


def read_ledger(files: Mapping[str, bytes], problems: list[Problem]) -> Ledger:
    ledger = Ledger()
    for file, data in files.items():
        number = 0
        try:
            for number, written in enumerate(text_of(data).splitlines(), 1):  # noqa: B007 (the error names it)
                if written.strip():
                    _enter(_DECODER.decode(written), ledger)
        except (msgspec.DecodeError, Unreadable):
            message = "the ledger is damaged here, or has a merge conflict, so nobody can say what must stay out"
            problems.append(error(message, _MEND, file=file, line=number))
    return ledger


def _enter(line: Original | Withheld | Unfinished, ledger: Ledger) -> None:
    if isinstance(line, Withheld):
        ledger.withhold_all({line.name: line.edited})
    elif isinstance(line, Unfinished):
        ledger.unfinished.add(line.name)
    elif line.name in ledger.originals:
        ledger.originals[line.name] = _merged(ledger.originals[line.name], line)
    else:
        ledger.originals[line.name] = line


def _merged(one: Original, other: Original) -> Original:
    """Two branches have changed one line, and git has kept both. Whatever either keeps out stays out."""
    lists = {}
    for name in ("papers", "reviewers", "ids", "tags", "hashes", "later"):
        lists[name] = joined(getattr(one, name), getattr(other, name))
    return replace(one, **lists, is_guess=one.is_guess and other.is_guess, state=one.state or other.state)


def joined(known: Iterable[str], more: Iterable[str]) -> tuple[str, ...]:
    """One of a line's lists, with each value once."""
    return tuple(dict.fromkeys(filter(None, [*known, *more])))


def key_of(*values: object) -> str:
    """What the ledger holds in place of a name."""
    return hash_of_values(*values).hex()[:12]


@lru_cache(maxsize=1 << 14)
def paper_key(paper: PaperId) -> str:
    return key_of(paper.stem)


def copy_key(name: str) -> str:
    """One of the hashes of a record that came from another digest, where its line has this name."""
    return key_of("copy", name)


def file_key(file: str | PurePath) -> str:
    return key_of(*PurePath(file).parts[-2:])


def _note_key(forum: str, note: str, part: str) -> str:
    return key_of(forum, note, part)
