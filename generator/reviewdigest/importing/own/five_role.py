"""Five-role records, of which only the fields that their reader names are stored."""

from collections.abc import Iterator
from typing import Any

from reviewdigest.importing.importer import Converted, Original, Run
from reviewdigest.importing.inputs import REVIEWS, lies_in
from reviewdigest.importing.loose.keys import has_more_than_five_role
from reviewdigest.importing.omissions import Omissions, Reason
from reviewdigest.records import five_role
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.fields import Fields
from reviewdigest.records.five_role import has_roles
from reviewdigest.records.marks import is_removed
from reviewdigest.records.private import private_fields, without_private
from reviewdigest.records.recognise import is_five_role
from reviewdigest.records.values import unpacked


def recognises(original: Original, run: Run) -> bool:
    value = original.value
    if not is_five_role(value):
        return False
    if has_roles(value) or not has_more_than_five_role(value):
        return True
    # It was stored as a five-role record, and converting it would publish fields that have never been public.
    return lies_in(original.file.path, REVIEWS) or bool(original.file.digest)


def convert(original: Original, run: Run) -> Iterator[Converted]:
    written = decode_exactly(original.piece.data)  # so that no long id is rounded
    yield Converted(allowed_fields(written, run.omissions), original.value)


def allowed_fields(written: dict[str, Any], omissions: Omissions) -> dict[str, Any]:
    """With the format's keys only. A value of the wrong type stays, for the reader to understand or refuse."""
    for key in private_fields(written):
        omissions.add(Reason.PRIVATE, key)
    record = Fields(_tidied(without_private(written), "", omissions), [])
    five_role.read(record)  # which notes each field that it asks for
    for item in record.unread():
        omissions.add_unknown(item.key, item.within.data, item.within.asked, item.within.prefix)
        del item.within.data[item.key]
    return record.data


def _tidied(value: Any, name: str, omissions: Omissions) -> Any:
    """A copy without reasoning or the text of removed items, in which a list that came in a string is a list."""
    value = omissions.without_reasoning(unpacked(value), name)
    if isinstance(value, dict):
        return {key: _tidied(item, key, omissions) for key, item in value.items()}
    if isinstance(value, list):
        return [omissions.removed(one, name) if is_removed(one) else _tidied(one, name, omissions) for one in value]
    return value
