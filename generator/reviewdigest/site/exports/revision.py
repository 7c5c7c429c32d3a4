"""A paper's `revision`, by which `publish` knows that it was edited.

It must outlast an upgrade. So it is a hash of published values under their names, without the empty ones, and
without any wording of the site's own.
"""

from collections.abc import Mapping

import orjson
from msgspec import Struct

from reviewdigest.hashes import hash_of
from reviewdigest.model import Text
from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Facts, Head, Passage, Review, Section
from reviewdigest.site.wording import STATEMENTS

_LENGTH = 16

_OF_A_PAPER = ("details", "notes", "withdrawals")
_OF_A_REVIEW = (
    *("tag", "role", "standing", "paper_version", "version", "created", "edited", "models", "credit"),
    *("verdict", "confidence", "headline", "answers", "outcome", *STATEMENTS),
)
# The settings and the venue's other papers settle a score's scale, and a withdrawal's notice tells its cause.
_LEFT_OUT = ("scale", "cause")


def paper_revision(paper: Paper, wholes: Mapping[bytes, Review]) -> str:
    """`wholes` holds each review by the name of its content."""
    values = {name: getattr(paper, name) for name in _OF_A_PAPER} | {
        "keywords": [keyword.label for keyword in paper.keywords],
        "reviews": [_review(head, wholes[head.content]) for head in paper.reviews],
        "discussion": [reply for head in paper.forums for reply in wholes[head.content].replies],
    }
    return revision_of(values)


def revision_of(values: Mapping[str, object]) -> str:
    return hash_of(orjson.dumps(_filled(values), _plain, orjson.OPT_SORT_KEYS)).hex()[:_LENGTH]


def _review(head: Head, whole: Review) -> dict[str, object]:
    values = {name: getattr(head, name) for name in _OF_A_REVIEW}
    values["reviewer"] = _filled({"name": head.reviewer.name, "kind": head.reviewer.kind})
    return _filled(values | {"sections": list(map(_section, whole.sections)), "replies": whole.replies})


def _section(section: Section) -> dict[str, object]:
    values: dict[str, object] = {"heading": section.heading} if section.heading else {}
    for block in section.blocks:
        if isinstance(block, Passage):
            values[block.name] = block.text.source
        elif isinstance(block, Facts):
            values[block.name] = {fact.name: fact.values for fact in block.items}
        else:
            values[block.name] = block.items
    return values


def _plain(value: Struct) -> object:
    if type(value) is Text:
        return value.source
    return _filled({name: getattr(value, name) for name in value.__struct_fields__ if name not in _LEFT_OUT})


def _filled(values: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in values.items() if value}
