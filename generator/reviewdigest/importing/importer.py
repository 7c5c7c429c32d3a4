"""What an importer is given, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reviewdigest.importing.flags import Flags
from reviewdigest.importing.inputs import InputFile
from reviewdigest.importing.omissions import Omissions
from reviewdigest.importing.openreview.notes import Forum
from reviewdigest.importing.report import AddReport
from reviewdigest.records.split import Piece


class Original(NamedTuple):
    """One JSON object, as a file holds it."""

    value: Any
    file: InputFile
    piece: Piece


class Converted(NamedTuple):
    """A record before the allow-list and the flags. Those that come of one original are equals."""

    record: dict[str, Any]
    known_by: object  # the part of the original that it was made from, by which it is known when it is added again
    may_rename: bool = False  # its reviewer's name is a stand-in, to which the file's name is added in a clash


class InDoubt(Exception):
    """The meaning of an original is not plain, so nothing of it is stored, and the user is pointed to filters."""


@dataclass
class Run:
    """What all the importers share while one `add` runs."""

    flags: Flags
    report: AddReport
    forums: dict[str, Forum] = field(default_factory=dict)  # a forum may span files, so they are stored at the end
    omissions: Omissions = field(default_factory=Omissions)  # of the original in hand


class Importer(NamedTuple):
    recognises: Callable[[Original, Run], bool]
    convert: Callable[[Original, Run], Iterable[Converted]]  # it may raise InDoubt or Unreadable
    gives_five_role: bool = False  # else it gives plain records, whose `format` may be left out
    makes_ids: bool = True  # `add` names each review after its original, unless the record names it
    # Given a file's start, whether the original is to be a list of all that the file holds.
    wants_whole_file: Callable[[bytes], bool] | None = None
