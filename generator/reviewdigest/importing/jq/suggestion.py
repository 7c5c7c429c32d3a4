"""For JSON that is not understood: its shape, and a filter to start from. Both name keys, and quote no value."""

import json
import re
import shlex
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any, NamedTuple

from reviewdigest.importing.inputs import InputFile
from reviewdigest.importing.leaves import json_in, leaves_of
from reviewdigest.importing.loose import keys
from reviewdigest.importing.loose.doubts import is_manuscript, is_prose
from reviewdigest.importing.loose.values import are_whole_texts, listed
from reviewdigest.importing.names import heading, is_paper_id, score
from reviewdigest.problems import shortened
from reviewdigest.records.chat import place_of_answer
from reviewdigest.records.values import bare_key, characters, unpacked

_MOST_KEYS = 14
_MOST_LEVELS = 4
_WITH_NAMES = r'[to_entries[] | .key as $key | .value | .. | strings | "**\($key):** \(.)"] | join("\n\n")'
_FROM_JSON = r'match("\\{[\\s\\S]*\\}").string | fromjson'


class _Place(NamedTuple):
    path: str  # as jq spells it
    fields: dict[str, Any]
    around: tuple["_Place", ...]  # the objects in which it lies, from the outside


def what_it_is(value: object) -> str:
    """For JSON that no importer recognises."""
    if place := _place_in_reply(value):
        return f"this is a chat API's reply, and the model's answer is inside it, at {shortened(place)}"
    return "this JSON is in no shape that is known"


def how_to_filter(value: object, file: InputFile, needs_paper: bool) -> str:
    """`needs_paper` is false if the command line names the paper."""
    # A reply also holds the prompt and the reasoning, so only the very place of its answer will do.
    best = max(_places(value, "", (), each=not _place_in_reply(value)), key=_weight, default=_Place("", {}, ()))
    program = _filter(best, _named_by_path(file) if needs_paper else "")
    lines = [
        f"Its shape: {shortened(_shape(value, _MOST_LEVELS), 700)}",
        "Say what it means with a filter. Start from this one, and check the result with --dry-run:",
        f"--jq {shlex.quote(program)}",
    ]
    if any(_papers_decision(place.fields) for place in (*best.around, best)):
        lines.append("That leaves out the decision. A venue's is paper.decision, and a reviewer's is verdict.")
    if "$file" in program:
        lines.append("That takes each file for one paper's, and names it after the path. --paper names a single paper.")
    return "\n    ".join(lines)


def _place_in_reply(value: object) -> str:
    """A run's log may hold the raw answer too, but it also has the review as an object."""
    if not isinstance(value, dict) or keys.has_signs(value):
        return ""
    parsed = (place for place in _places(value, "", (), each=False) if "fromjson" not in place.path)
    return "" if any(keys.has_signs(place.fields) and _weight(place)[0] for place in parsed) else place_of_answer(value)


def _shape(value: object, levels: int) -> str:
    if isinstance(value, list):
        return f"[{_shape(max(value[:20], key=characters), levels)}{', …' * (len(value) > 1)}]" if value else "[]"
    if not isinstance(value, dict):
        kinds = {str: "JSON in a text" if json_in(value) else "text", bool: "true or false", type(None): "null"}
        return kinds.get(type(value), "number")
    most = 0 if not levels else 1 if _is_table(value) else _MOST_KEYS
    shown = [f"{_name(shortened(key, 30))}: {_shape(item, levels - 1)}" for key, item in list(value.items())[:most]]
    return "{" + ", ".join(shown + ["…"] * (len(value) > most)) + "}"


def _named_by_path(file: InputFile) -> str:
    """By every folder below the one that was named, since the last may be called the same for two papers."""
    path = PurePath(file.path)
    if len(path.parts) < 2 or not re.match("review|answer|out|result|response", path.stem.lower()):
        return r'($file | split("/")[-1] | sub("\\.\\w+$"; ""))'
    depth = len(path.parts) - len(PurePath(file.folder).parts) if file.folder else 0
    return f'($file | split("/")[-{depth}:-1] | join("/"))' if depth > 2 else '($file | split("/")[-2])'


def _filter(best: _Place, last_resort: str) -> str:
    """`last_resort` names a paper that nothing else names."""
    paper = _paper(best.fields, ".")
    around = next((place for place in reversed(best.around) if _paper(place.fields, "")), None)
    if around:
        outer = _paper(around.fields, "$paper.")
        paper = paper | outer if len(outer) > len(paper) else outer | paper
    fields = _review(best.fields, is_inside=bool(best.path) and not _is_parsed_paper(best))
    is_named = paper.keys() & {"id", "title"}
    if not fields.keys() - {"reviewer", "created_at", "keywords"}:
        fields = {"role": '"paper"'} if is_named else {"summary": ".TEXT"}
    signed = next((place for place in best.around[-1:] if _signature(place.fields)), None)
    if "role" not in fields and ("$name" in best.path or signed):
        fields.setdefault("reviewer", f"$run.{_name(_signature(signed.fields))}" if signed else "$name")
    numbered = next((place for place in (*best.around, best) if _own_id(place.fields)), None)
    if last_resort and not is_named:
        paper["title"] = f"($entry.{_name(_own_id(numbered.fields))} | tostring)" if numbered else last_resort
    record = _object(({"paper": _object(paper)} if paper else {}) | fields)
    named = {"$paper": around, "$entry": numbered, "$run": signed}
    return " | ".join([*_steps(best, {name: at for name, at in named.items() if at and name in record}), record])


def _steps(goal: _Place, variables: dict[str, _Place]) -> Iterator[str]:
    """The way to a place, on which each variable is given the object that it stands for."""
    done = ""
    for name, place in [*sorted(variables.items(), key=lambda pair: len(pair[1].path)), ("", goal)]:
        if step := place.path.removeprefix(done).removeprefix(" | "):
            yield f".{step}" if step[0] == "[" else step
        if name:
            yield f". as {name}"
        done = place.path


def _places(value: object, path: str, around: tuple[_Place, ...], each: bool) -> Iterator[_Place]:
    """Every object in it. With `each`, a path runs through all the items of a list or a table."""
    if isinstance(value, list):
        for index, item in enumerate(value[:20]):
            yield from _places(item, f"{path}[]" if each else f"{path}[{index}]", around, each)
    elif isinstance(value, dict):
        yield (place := _Place(path, value, around))
        is_table = each and _is_table(value)
        peers = _peers(value) if each and not is_table else []
        for key, item in islice(value.items(), 100):
            if _are_points(key, item) or is_manuscript(key, item) or keys.PAPER.get(bare_key(key)) == "authors":
                continue
            if not keys.is_no_part_of_a_review(key) or (key == "input" and "name" in value):  # or a tool's arguments
                step = "[]" if is_table else f".{_name(key)}"
                if key in peers:
                    step = f" | {{{', '.join(map(_name, peers))}}} | to_entries[] | .key as $name | .value"
                yield from _places(item, (path + step).removeprefix(" | "), (*around, place), each)
    elif isinstance(items := unpacked(value), list):
        yield from _places(items, f"{path} | fromjson | .", around, each)
    elif inner := json_in(value):
        parsing = "fromjson" if str(value).lstrip().startswith("{") else _FROM_JSON
        yield _Place(f"{path} | {parsing}".removeprefix(" | "), inner, around)


def _peers(fields: dict[str, Any]) -> list[str]:
    """The keys of several reviews of one form, which are likely to be their reviewers' names."""
    reviews = {key: item for key, item in fields.items() if isinstance(item, dict) and keys.has_signs(item)}
    found = [key for key in reviews if not keys.is_no_part_of_a_review(key) and not keys.is_named_as_a_text(key)]
    are_alike = len(found) > 1 and len({frozenset(reviews[key]) for key in found}) == 1
    return found if are_alike and not _criteria(fields) else []


def _signature(fields: dict[str, Any]) -> str:
    """The key that names who wrote the answer beside it."""
    found = (key for key, item in fields.items() if isinstance(item, str))
    return next((key for key in found if bare_key(key) in keys.REVIEWER | keys.MODEL), "")


def _are_points(key: str, value: object) -> bool:
    """The comments of one review often have titles and scores, and are still no reviews."""
    if not isinstance(value, list) or not value or not all(isinstance(item, dict) for item in value):
        return False
    is_named_so = bare_key(key) != "summary" and (
        keys.is_named_as_a_text(key) or key.endswith(("sentences", "concerns"))
    )
    inner = {bare_key(name) for leaf in leaves_of(value[0]) for name in leaf.path[:2]}
    return is_named_so and not inner & {*keys.SPEAKERS, "summary", "weaknesses"}


def _papers_decision(fields: dict[str, Any]) -> str:
    """The key of a decision that stands among the paper's details, and so may be the venue's or the reviewer's."""
    return next((key for key in fields if bare_key(key) in keys.DECISIONS and _paper(fields, "")), "")


def _own_id(fields: dict[str, Any]) -> str:
    """The key of a name that only the tool has for the paper."""
    found = {bare_key(key): key for key, item in fields.items() if isinstance(item, str | int)}
    ids = ("customid", "paperid", "docid", "submissionid", "openreviewid", "forumid", "id")
    return next((found[name] for name in ids if name in found), "")


def _is_table(fields: dict[str, Any]) -> bool:
    """Whether its keys are ids, or names of reviewers, of objects that are alike."""
    rows = list(fields.values())
    if not rows or not all(isinstance(row, dict) for row in rows) or _criteria(fields):
        return False
    columns = {key for key in rows[0] if not re.search(r"\d", key)}
    are_alike = len(rows) > 1 and all(2 * len(row.keys() & columns) > len(row) for row in rows)
    return are_alike or all(re.search(r"\d", key) for key in fields)


def _criteria(fields: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The objects that each hold a score, and no whole review."""
    found = {key: item for key, item in fields.items() if isinstance(item, dict) and _score_key(item)}
    found = {key: item for key, item in found.items() if not _paper(item, "")}
    return {} if all(any(bare_key(key) in keys.TEXTS for key in item) for item in found.values()) else found


def _score_key(fields: dict[str, Any]) -> str:
    return next((key for key, item in fields.items() if bare_key(key) in keys.SCORE_VALUE and score(item)), "")


def _weight(place: _Place) -> tuple[int, bool, bool, int]:
    """The likeliest review has the most parts that look like one's, and is parsed already."""
    known = sum(
        2 * _are_points(key, item) or (_texts(item) and keys.is_named_as_a_text(key))
        for key, item in place.fields.items()
        if not keys.is_no_part_of_a_review(key) and not is_manuscript(key, item)
    )
    single = (key for key, item in place.fields.items() if not isinstance(item, list))
    judged = sum(bare_key(key) in (*keys.VERDICTS, *keys.MAIN_SCORES) for key in single)
    parts = known + judged + 3 * len(_criteria(place.fields))
    may_be_one = any(map(is_prose, place.fields.values())) and not any(map(_is_parsed_paper, place.around))
    return parts, "fromjson" not in place.path, bool(parts) or may_be_one, len(place.path)


def _is_parsed_paper(place: _Place) -> bool:
    return any(is_manuscript(key, item) for key, item in place.fields.items())


def _texts(value: object) -> bool:
    items = listed(unpacked(value))
    return bool(items) and all(isinstance(item, str) for item in items) and not json_in(value)


def _paper(fields: dict[str, Any], start: str) -> dict[str, str]:
    paper: dict[str, str] = {}
    for key, item in fields.items():
        detail = keys.PAPER.get(bare_key(key))
        if is_paper_id(item):
            paper.setdefault("id", start + _name(key))
        elif detail in ("title", "abstract") and isinstance(item, str):
            paper.setdefault(detail, start + _name(key))
        elif bare_key(key) in ("paper", "metadata") and isinstance(item, dict):
            paper |= _paper(item, f"{start}{_name(key)}.")
    return paper


def _review(fields: dict[str, Any], is_inside: bool) -> dict[str, str]:
    """Prose under a key that is not known is offered only from inside, where it is unlikely to be the paper's own."""
    record: dict[str, str] = {}
    scores, sections, criteria, one_each = [], [], _criteria(fields), ""
    for key, item in fields.items():
        name, path, title = bare_key(key), f".{_name(key)}", _title(key)
        is_signature = name in keys.SPEAKERS and not (name in keys.PAPER and _paper(fields, ""))
        is_papers = name in keys.PAPER or name == "paper" or key == _papers_decision(fields) or is_manuscript(key, item)
        if keys.is_no_part_of_a_review(key) or (is_papers and not is_signature):
            continue
        if key in criteria:
            scores.append(f"{title}: {path}.{_name(_score_key(item))}")
            sections.append(f"{{heading: {title}, text: {_prose_in(path, item)}}}")
        elif keys.is_a_judgement(name) and score(item):
            scores.append(f"{title}: {path}")
        elif name in (*keys.SCORE_LISTS, "score") and isinstance(item, dict):
            scores += (f"{_title(inner)}: {path}.{_name(inner)}" for inner, mark in item.items() if score(mark))
        elif is_signature and isinstance(item, str):
            record.setdefault("reviewer", path)
        elif keys.AS_WRITTEN.get(name) in ("created_at", "keywords"):
            record.setdefault(keys.AS_WRITTEN[name], path)
        elif name in keys.VERDICTS and isinstance(item, str):
            record.setdefault("verdict", path)
        elif not is_inside and name == keys.authors_own_text(fields):
            continue
        elif name in keys.TEXTS and keys.TEXTS[name] not in (*record, "sections"):
            record[keys.TEXTS[name]] = path if _texts(item) else _all_texts(path, keys.TEXTS[name], item)
        elif _texts(item) and (
            name in keys.SECTIONS or (is_prose(item) and (is_inside or keys.speaks_of_a_review(key)))
        ):
            sections.append(f"{{heading: {title}, text: {path}}}")
            if are_whole_texts(item):
                one_each = f"({path}[] | [{{heading: {title}, text: .}}])"
        elif isinstance(item, list) and (_are_points(key, item) or characters(item) > characters(fields) / 3):
            sections.append(f"{{heading: {title}, text: {_prose_in(path, item)}}}")
    if scores:
        record["scores"] = "{" + ", ".join(scores) + "}"
    if sections:
        is_all = len(sections) == 1 and record.keys() <= {"keywords", "created_at"}
        record["sections"] = one_each if one_each and is_all else "[" + ", ".join(sections) + "]"
    return record


def _all_texts(path: str, field: str, value: object) -> str:
    items = value if isinstance(value, list) else []
    are_comments = all(isinstance(item, dict) and item.keys() <= {"section", "comment"} for item in items)
    return path if field.endswith("comments") and items and are_comments else _prose_in(path, value)


def _prose_in(path: str, value: Any) -> str:
    """It names each key that it takes, so that no id or private text comes along. Several texts keep their names."""
    items = value if isinstance(value, list) else [value]
    each = f"{path}[]?" if isinstance(value, list) else path
    if not all(isinstance(item, dict) for item in items):
        return f"[{each} | strings]"
    found = (key for item in items for key, text in item.items() if _texts(text) and is_prose(text))
    names = [_name(key) for key in dict.fromkeys(found) if not keys.is_no_part_of_a_review(key)]
    if len(names) < 2:
        return f"[{each} | .{names[0] if names else 'TEXT'} | .. | strings]"
    return f"[{each} | {{{', '.join(names)}}} | {_WITH_NAMES}]"


def _object(fields: dict[str, str]) -> str:
    return "{" + ", ".join(name if path == f".{name}" else f"{name}: {path}" for name, path in fields.items()) + "}"


def _title(key: str) -> str:
    return json.dumps(heading(key), ensure_ascii=not key.isprintable())


def _name(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII) else json.dumps(key, ensure_ascii=not key.isprintable())
