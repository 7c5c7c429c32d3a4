"""A converted record on its way to the store."""

from typing import Any, NamedTuple

from reviewdigest.importing.inputs import InputFile
from reviewdigest.records.split import Piece


class Incoming(NamedTuple):
    record: dict[str, Any]
    file: InputFile
    piece: Piece
    original: object  # the JSON value that it was made from, before any flag or conversion
    formerly: tuple[object, ...] = ()  # what an earlier release may have taken for its original
    may_rename: bool = False  # its reviewer's name is a stand-in, to which the file's name is added in a clash
