"""Where in JSON that is not understood a review is likeliest to lie, as a path in jq."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from reviewdigest.importing.leaves import json_in, leaves_of
from reviewdigest.importing.loose import keys
from reviewdigest.importing.loose.doubts import is_manuscript, is_prose
from reviewdigest.importing.loose.values import listed
from reviewdigest.importing.names import is_paper_id, score
from reviewdigest.records.chat import place_of_answer
from reviewdigest.records.values import bare_key, unpacked

_FROM_JSON = r'match("\\{[\\s\\S]*\\}").string | fromjson'


class Place(NamedTuple):
    path: str  # as jq spells it
    fields: dict[str, Any]
    around: tuple["Place", ...]  # the objects in which it lies, from the outside


def likeliest(value: object) -> Place:
    # A reply also holds the prompt and the reasoning, so only the very place of its answer will do.
    return max(_places(value, "", (), each=not place_in_reply(value)), key=_weight, default=Place("", {}, ()))


def place_in_reply(value: object) -> str:
    """A run's log may hold the raw answer too, but it also has the review as an object."""
    if not isinstance(value, dict) or keys.has_signs(value):
        return ""
    parsed = (place for place in _places(value, "", (), each=False) if "fromjson" not in place.path)
    return "" if any(keys.has_signs(place.fields) and _weight(place)[0] for place in parsed) else place_of_answer(value)


def _places(value: object, path: str, around: tuple[Place, ...], each: bool) -> Iterator[Place]:
    """Every object in it. With `each`, a path runs through all the items of a list or a table."""
    if isinstance(value, list):
        for index, item in enumerate(value[:20]):
            yield from _places(item, f"{path}[]" if each else f"{path}[{index}]", around, each)
    elif isinstance(value, dict):
        yield (place := Place(path, value, around))
        by_name = each and is_table(value)
        peers = _peers(value) if each and not by_name else []
        for key, item in islice(value.items(), 100):
            if are_points(key, item) or is_manuscript(key, item) or keys.PAPER.get(bare_key(key)) == "authors":
                continue
            if not keys.is_no_part_of_a_review(key) or (key == "input" and "name" in value):  # or a tool's arguments
                step = "[]" if by_name else f".{jq_name(key)}"
                if key in peers:
                    step = f" | {{{', '.join(map(jq_name, peers))}}} | to_entries[] | .key as $name | .value"
                yield from _places(item, (path + step).removeprefix(" | "), (*around, place), each)
    elif isinstance(items := unpacked(value), list):
        yield from _places(items, f"{path} | fromjson | .", around, each)
    elif inner := json_in(value):
        parsing = "fromjson" if str(value).lstrip().startswith("{") else _FROM_JSON
        yield Place(f"{path} | {parsing}".removeprefix(" | "), inner, around)


def _peers(fields: dict[str, Any]) -> list[str]:
    """The keys of several reviews of one form, which are likely to be their reviewers' names."""
    reviews = {key: item for key, item in fields.items() if isinstance(item, dict) and keys.has_signs(item)}
    found = [key for key in reviews if not keys.is_no_part_of_a_review(key) and not keys.is_named_as_a_text(key)]
    are_alike = len(found) > 1 and len({frozenset(reviews[key]) for key in found}) == 1
    return found if are_alike and not criteria_in(fields) else []


def are_points(key: str, value: object) -> bool:
    """The comments of one review often have titles and scores, and are still no reviews."""
    if not isinstance(value, list) or not value or not all(isinstance(item, dict) for item in value):
        return False
    is_named_so = bare_key(key) != "summary" and (
        keys.is_named_as_a_text(key) or key.endswith(("sentences", "concerns"))
    )
    inner = {bare_key(name) for leaf in leaves_of(value[0]) for name in leaf.path[:2]}
    return is_named_so and not inner & {*keys.SPEAKERS, "summary", "weaknesses"}


def is_table(fields: dict[str, Any]) -> bool:
    """Whether its keys are ids, or names of reviewers, of objects that are alike."""
    rows = list(fields.values())
    if not rows or not all(isinstance(row, dict) for row in rows) or criteria_in(fields):
        return False
    columns = {key for key in rows[0] if not re.search(r"\d", key)}
    are_alike = len(rows) > 1 and all(2 * len(row.keys() & columns) > len(row) for row in rows)
    return are_alike or all(re.search(r"\d", key) for key in fields)


def criteria_in(fields: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The objects that each hold a score, and no whole review."""
    found = {key: item for key, item in fields.items() if isinstance(item, dict) and score_key(item)}
    found = {key: item for key, item in found.items() if not paper_fields(item, "")}
    return {} if all(any(bare_key(key) in keys.TEXTS for key in item) for item in found.values()) else found


def score_key(fields: dict[str, Any]) -> str:
    return next((key for key, item in fields.items() if bare_key(key) in keys.SCORE_VALUE and score(item)), "")


def _weight(place: Place) -> tuple[int, bool, bool, int]:
    """The likeliest review has the most parts that look like one's, and is parsed already."""
    known = sum(
        2 * are_points(key, item) or (holds_texts(item) and keys.is_named_as_a_text(key))
        for key, item in place.fields.items()
        if not keys.is_no_part_of_a_review(key) and not is_manuscript(key, item)
    )
    single = (key for key, item in place.fields.items() if not isinstance(item, list))
    judged = sum(bare_key(key) in (*keys.VERDICTS, *keys.MAIN_SCORES) for key in single)
    parts = known + judged + 3 * len(criteria_in(place.fields))
    may_be_one = any(map(is_prose, place.fields.values())) and not any(map(is_parsed_paper, place.around))
    return parts, "fromjson" not in place.path, bool(parts) or may_be_one, len(place.path)


def is_parsed_paper(place: Place) -> bool:
    return any(is_manuscript(key, item) for key, item in place.fields.items())


def holds_texts(value: object) -> bool:
    items = listed(unpacked(value))
    return bool(items) and all(isinstance(item, str) for item in items) and not json_in(value)


def jq_name(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key, ensure_ascii=not key.isprintable())


def paper_fields(fields: dict[str, Any], start: str) -> dict[str, str]:
    paper: dict[str, str] = {}
    for key, item in fields.items():
        detail = keys.PAPER.get(bare_key(key))
        if is_paper_id(item):
            paper.setdefault("id", start + jq_name(key))
        elif detail in ("title", "abstract") and isinstance(item, str):
            paper.setdefault(detail, start + jq_name(key))
        elif bare_key(key) in ("paper", "metadata") and isinstance(item, dict):
            paper |= paper_fields(item, f"{start}{jq_name(key)}.")
    return paper
