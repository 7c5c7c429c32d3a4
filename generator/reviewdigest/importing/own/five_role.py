"""Five-role records, which are stored with every field but the private ones."""

from collections.abc import Iterator

from reviewdigest.importing.importer import Converted, Original, Run
from reviewdigest.importing.loose.keys import has_more_than_five_role
from reviewdigest.importing.omissions import Reason
from reviewdigest.records.decode import decode_exactly
from reviewdigest.records.five_role import has_roles
from reviewdigest.records.private import private_fields, without_private
from reviewdigest.records.recognise import is_five_role


def recognises(original: Original, run: Run) -> bool:
    value = original.value
    if not is_five_role(value):
        return False
    if has_roles(value) or not has_more_than_five_role(value):
        return True
    # It was stored as a five-role record, and converting it would publish fields that have never been public.
    return original.file.is_stored or bool(original.file.digest) or run.is_stored(value)


def convert(original: Original, run: Run) -> Iterator[Converted]:
    record = decode_exactly(original.piece.data)  # every field is kept, so no long number may be rounded
    for key in private_fields(record):
        run.omissions.add(Reason.PRIVATE, key)
    yield Converted(without_private(record), original.value)
