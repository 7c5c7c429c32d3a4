"""A converted record on its way to the store."""

from typing import Any, NamedTuple

from reviewdigest.importing.inputs import InputFile
from reviewdigest.records.parts import is_draft_key
from reviewdigest.records.split import Piece


class Incoming(NamedTuple):
    record: dict[str, Any]
    file: InputFile
    piece: Piece
    original: object  # the JSON value that it was made from, before any flag or conversion
    formerly: tuple[object, ...] = ()  # what an earlier release may have taken for its original
    may_rename: bool = False  # its reviewer's name is a stand-in, to which the file's name is added in a clash


def released(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if not is_draft_key(key)}
