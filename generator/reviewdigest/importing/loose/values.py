"""The shapes in which models give points, comments and scores. A key that is not named here is left out."""

from typing import Any

from reviewdigest.importing.importer import InDoubt
from reviewdigest.importing.leaves import json_in
from reviewdigest.importing.loose import keys
from reviewdigest.importing.loose.keys import names
from reviewdigest.importing.names import filled, heading, score
from reviewdigest.importing.omissions import Omissions, Reason
from reviewdigest.records.marks import is_removed
from reviewdigest.records.values import bare_key, is_blank, unpacked

_PLACE = names("section location where place")
_LEAD = names("title heading name topic aspect category area label")
_BODY = names(
    "comment text point description detail details content body issue concern strength weakness question"
    " limitation explanation reason"
)
_ASIDE = {*keys.MARKS, *keys.SECTIONS, *keys.TEXTS} | names(
    "severity priority importance type page line evidence quote example impact why suggestion fix suggested_fix"
    " recommendation major minor score rating"
)
_SCALE = names("of out_of max max_score maximum")
_MEANING = names("label justification reason rationale explanation comment comments description text")
_SCORE_NAME = names("name criterion category aspect dimension")


def listed(value: object) -> list[Any]:
    return [item for item in (value if isinstance(value, list) else [value]) if not is_blank(item)]


def are_whole_texts(value: object) -> bool:
    """The points of one review have a line each, and whole reviews have several."""
    return sum("\n" in str(item).strip() for item in listed(value)) > 1


def tidied(value: Any, path: str, omissions: Omissions) -> Any:
    """Without reasoning, without what is marked as not public, and with `{"value": x}` as x."""
    value = omissions.without_reasoning(unpacked(value), path)
    if isinstance(value, list):
        return [tidied(item, path, omissions) for item in value]
    if not isinstance(value, dict):
        return value
    is_whole_review = not path or bare_key(path) in keys.WRAPPERS  # whose mark makes it a held draft
    if (not is_whole_review or "readers" in value) and is_restricted(value, path or "a whole review", omissions):
        return None
    if path and value.keys() - {"readers"} == {"value"}:
        return tidied(value["value"], path, omissions)
    return {key: tidied(item, f"{path}.{key}" if path else key, omissions) for key, item in value.items()}


def is_restricted(fields: dict[str, Any], path: str, omissions: Omissions) -> bool:
    """Whether a part of a review, or one of a list of reviews, is marked as not public."""
    readers = fields.get("readers")  # as on OpenReview
    if is_removed(fields) or (isinstance(readers, list) and "everyone" not in readers):
        omissions.add(Reason.RESTRICTED, path)
        return True
    return False


def text(value: object, path: str, omissions: Omissions) -> str:
    """Any shape as Markdown. An object's parts keep their names, so that none changes its meaning."""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, list):
        items = points(value, path, omissions)
        return items[0] if len(items) == 1 else "\n".join("- " + item.replace("\n", "\n  ") for item in items)
    if (inner := json_in(value)) and (str(value).lstrip().startswith(("{", "```")) or keys.has_signs(inner)):
        raise InDoubt(f'"{path}" holds JSON in a text')
    if not isinstance(value, dict):
        return "" if value is None else str(value)
    if _key(value, keys.SPEAKERS):
        raise InDoubt(f'"{path}" seems to hold the words of several reviewers')
    leads, paragraphs = [], []
    for key, item in value.items():
        name = bare_key(key)
        if is_blank(item):
            continue
        if name not in _LEAD and name not in _BODY and name not in _PLACE and name not in _ASIDE:
            omissions.add(Reason.UNKNOWN, f"{path}.{key}")
        elif not (written := text(item, f"{path}.{key}", omissions)):
            continue
        elif name in _LEAD:
            leads.append(written)
        elif name in _BODY:
            paragraphs.append(written)
        else:
            gap = "\n\n" if "\n" in written else " "
            paragraphs.append(f"**{heading(key)}:**{gap}{written}")
    return "\n\n".join([*(f"**{lead.strip()}**" if paragraphs else lead for lead in leads), *paragraphs])


def points(value: object, path: str, omissions: Omissions) -> list[str]:
    if isinstance(value, dict) and all(key.isdigit() for key in value):
        value = list(value.values())
    return [written for item in listed(value) if (written := text(item, path, omissions))]


def comments(value: object, path: str, omissions: Omissions) -> list[Any]:
    found: list[Any] = []
    for item in listed(value):
        rest = dict(item) if isinstance(item, dict) else {}
        own = {}
        for field, wanted in (("section", _PLACE), ("quote", names("quote"))):
            if key := _key(rest, wanted):
                own[field] = text(rest.pop(key), path, omissions)
        if own and (body := text(rest, path, omissions)):
            found.append(filled(own | {"comment": body}))
        else:
            found += points(item, path, omissions)
    return found


def sections(value: object, path: str, omissions: Omissions) -> list[dict[str, str]]:
    found = []
    for item in listed(value):
        if isinstance(item, dict) and (lead := _key(item, _LEAD | _PLACE)):
            rest = {key: part for key, part in item.items() if key != lead}
            found.append({"heading": text(item[lead], path, omissions), "text": text(rest, path, omissions)})
        else:
            found.append({"heading": "Comments", "text": text(item, path, omissions)})
    return [section for section in found if section["text"]]


def scores(value: object, path: str, omissions: Omissions) -> list[dict[str, Any]]:
    """From `{"clarity": 3}` or `[{"name": "Clarity", "score": 3}]`. Under a name of its own, only a number counts."""
    found = []
    for item in listed(value):
        if not isinstance(item, dict):
            named = {"Score": item}
        elif (key := _key(item, _SCORE_NAME)) and _key(item, keys.SCORE_VALUE):
            named = {str(item[key]): {other: part for other, part in item.items() if other != key}}
        else:
            named = item
        for name, mark in named.items():
            if parts := one_score(mark, f"{path}.{name}", omissions):
                found.append({"name": heading(name), **parts})
            elif not is_blank(mark):
                omissions.add(Reason.UNKNOWN, f"{path}.{name}")
    return found


def one_score(value: object, path: str, omissions: Omissions) -> dict[str, Any] | None:
    if not isinstance(value, dict):
        parts = score(value)
        # "3 seeds are too few" is a sentence.
        is_sentence = parts and "of" not in parts and len(words := str(value).split()) > 4 and words[1][0].isalpha()
        return None if is_sentence and not words[0].endswith(":") else parts
    if not (key := _key(value, keys.SCORE_VALUE)) or not isinstance(value[key], str | int | float):
        return None
    parts = score(value[key]) or {"value": text(value[key], path, omissions)}
    for other, item in value.items():
        if bare_key(other) in _SCALE and (top := score(item)):
            parts["of"] = top["value"]
        elif bare_key(other) in _MEANING:
            parts["label"] = " ".join(filter(None, [parts.get("label"), text(item, path, omissions)]))
        elif other == "main" and item is True:
            parts["main"] = True
        elif other != key and not is_blank(item):
            omissions.add(Reason.UNKNOWN, f"{path}.{other}")
    return filled(parts)


def _key(fields: dict[str, Any], wanted: frozenset[str]) -> str | None:
    return next((key for key, value in fields.items() if bare_key(key) in wanted and not is_blank(value)), None)
