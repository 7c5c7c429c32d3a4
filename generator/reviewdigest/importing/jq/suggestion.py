"""What `converting` still calls in place of `shape.not_understood`."""

from reviewdigest.importing.inputs import InputFile
from reviewdigest.importing.jq.shape import not_understood


def what_it_is(value: object) -> str:
    return not_understood(value).message.removeprefix("not added: ")


def how_to_filter(value: object, file: InputFile, needs_paper: bool) -> str:
    return not_understood(value).hint
