"""The marks by which a record, or an item in it, says that it is not for the public.

They count in any usual spelling, and an unclear value counts as a yes, because missing one would publish the text.
"""

import re
from functools import lru_cache
from typing import Any, Literal

from reviewdigest.problems import shortened
from reviewdigest.records.values import bare_key, is_blank

_SECRET = "private|confidential|secret|hidden|hide|embargo(?:ed)?|restricted|internal|(?:non|not)public"
_NOT_OUT = (
    "draft|withdrawn?|retracted|deleted?|removed|trashed|unpublished|unlisted|unreleased|wip|(?:work)?inprogress"
    "|(?:do)?n[o]?t?(?:for|yet)?(?:publish(?:ed)?|publication|share|release|distribution|distribute)"
)
_MARK = re.compile(rf"(?:is|was|keep|marked)?(?:review)?(?:{_SECRET}|{_NOT_OUT})(?:at|on|until|date|only|flag|review)?")
_PUBLIC = re.compile("(?:is|can|should|make)?(?:public|publish(?:ed|able)?|visible|listed|released|live|shareable)")
_STATE = re.compile(
    "(?:review|record|publication|publish)?"
    "(?:status|state|stage|visibility|access|privacy|audience|classification|confidentiality|sensitivity)(?:level)?"
    "|tags?|labels|flags?"
)
_OPEN = re.compile("publi|open|every|any|all|visible|world|listed|live|default")
_NO = ("false", "no", "n", "0", "off", "none", "null", "na")
# The objects in which a mark speaks for the whole record.
_PARTS = re.compile("meta(?:data)?|flags|source|review|paper|pithextraction|refereereport|skepticcritique|deskeditor")
_SECRET_WORD = re.compile(_SECRET)


def why_private(record: dict[str, Any]) -> str:
    """The mark by which a record calls itself private, withdrawn, a draft or the like, or "" if it has none.

    It is quoted as in `"status": "draft"`, but never with a longer text, which may itself be private.
    """
    if mark := _mark(record):
        return mark
    for key, part in record.items():
        if not isinstance(part, dict) or not _PARTS.fullmatch(bare_key(key)):
            continue
        mark = _mark(part)
        # A paper that is withdrawn or unpublished can have a public review, but a secret one cannot.
        if mark and (bare_key(key) != "paper" or _SECRET_WORD.search(bare_key(mark))):
            return f'{mark} in "{key}"'
    return ""


def is_removed(item: object) -> bool:
    """Whether an item of a list is `{"removed": true}`, or has any other mark. It keeps its number, and no text."""
    return isinstance(item, dict) and bool(_mark(item))


def _mark(fields: dict[str, Any]) -> str:
    for key, value in fields.items():
        kind = _kind_of_key(key)
        if kind is None or is_blank(value):
            continue
        if kind == "type":  # a comment's may well be "hidden assumption"
            if bare_key(str(value)) in ("private", "confidential"):
                return f'"{key}": "{value}"'
        elif kind == "state":
            if state := _private_state(value):
                return f'"{key}": "{state}"'
            if bare_key(key) == "visibility" and isinstance(value, str) and not _OPEN.match(bare_key(value)):
                return f'"{key}": "{shortened(value, 30)}"'
        elif "draft" in key.lower() or not isinstance(value, dict | list):  # a private field is no mark
            says_no = bare_key(str(value)) in _NO
            if kind == "mark" and not says_no:
                return f'"{shortened(key)}": true'
            if kind == "public" and says_no:
                return f'"{shortened(key)}": false'
    return ""


@lru_cache(maxsize=1024)
def _kind_of_key(key: str) -> Literal["mark", "public", "state", "type"] | None:
    bare = bare_key(key)
    if _MARK.fullmatch(bare):
        return "mark"
    if _PUBLIC.fullmatch(bare):
        return "public"
    if _STATE.fullmatch(bare):
        return "state"
    if bare in ("type", "kind"):
        return "type"
    return None


def _private_state(value: object) -> str:
    """Of "Strictly confidential", the word that makes it private. An item of a list, as a tag, must be only that."""
    candidates: list[object] = []
    if isinstance(value, str):
        candidates = [value, *re.split(r"[\W_]+", value)]
    elif isinstance(value, list):
        candidates = value
    elif isinstance(value, dict):
        candidates = list(value.values())
    for candidate in candidates:
        if isinstance(candidate, str) and _MARK.fullmatch(bare_key(candidate)):
            return shortened(candidate)
    return ""
