"""For JSON that is not understood: its shape, and a filter to start from. Both name keys, and quote no value."""

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from reviewdigest.importing.inputs import InputFile
from reviewdigest.importing.jq.places import (
    Place,
    are_points,
    criteria_in,
    holds_texts,
    is_parsed_paper,
    is_table,
    jq_name,
    likeliest,
    paper_fields,
    place_in_reply,
    score_key,
)
from reviewdigest.importing.leaves import json_in
from reviewdigest.importing.loose import keys
from reviewdigest.importing.loose.doubts import is_manuscript, is_prose
from reviewdigest.importing.loose.values import are_whole_texts
from reviewdigest.importing.names import heading, score
from reviewdigest.problems import shortened
from reviewdigest.records.values import bare_key, characters

_MOST_KEYS = 14
_MOST_LEVELS = 4
_WITH_NAMES = r'[to_entries[] | .key as $key | .value | .. | strings | "**\($key):** \(.)"] | join("\n\n")'


def what_it_is(value: object) -> str:
    """For JSON that no importer recognises."""
    if place := place_in_reply(value):
        return f"this is a chat API's reply, and the model's answer is inside it, at {shortened(place)}"
    return "this JSON is in no shape that is known"


def how_to_filter(value: object, file: InputFile, needs_paper: bool) -> str:
    """`needs_paper` is false if the command line names the paper."""
    best = likeliest(value)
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


def _shape(value: object, levels: int) -> str:
    if isinstance(value, list):
        return f"[{_shape(max(value[:20], key=characters), levels)}{', …' * (len(value) > 1)}]" if value else "[]"
    if not isinstance(value, dict):
        kinds = {str: "JSON in a text" if json_in(value) else "text", bool: "true or false", type(None): "null"}
        return kinds.get(type(value), "number")
    most = 0 if not levels else 1 if is_table(value) else _MOST_KEYS
    shown = [f"{jq_name(shortened(key, 30))}: {_shape(item, levels - 1)}" for key, item in list(value.items())[:most]]
    return "{" + ", ".join(shown + ["…"] * (len(value) > most)) + "}"


def _named_by_path(file: InputFile) -> str:
    """By every folder below the one that was named, since the last may be called the same for two papers."""
    path = PurePath(file.path)
    if len(path.parts) < 2 or not re.match("review|answer|out|result|response", path.stem.lower()):
        return r'($file | split("/")[-1] | sub("\\.\\w+$"; ""))'
    depth = len(path.parts) - len(PurePath(file.folder).parts) if file.folder else 0
    return f'($file | split("/")[-{depth}:-1] | join("/"))' if depth > 2 else '($file | split("/")[-2])'


def _filter(best: Place, last_resort: str) -> str:
    """`last_resort` names a paper that nothing else names."""
    paper = paper_fields(best.fields, ".")
    around = next((place for place in reversed(best.around) if paper_fields(place.fields, "")), None)
    if around:
        outer = paper_fields(around.fields, "$paper.")
        paper = paper | outer if len(outer) > len(paper) else outer | paper
    fields = _review(best.fields, is_inside=bool(best.path) and not is_parsed_paper(best))
    is_named = paper.keys() & {"id", "title"}
    if not fields.keys() - {"reviewer", "created_at", "keywords"}:
        fields = {"role": '"paper"'} if is_named else {"summary": ".TEXT"}
    signed = next((place for place in best.around[-1:] if _signature(place.fields)), None)
    if "role" not in fields and ("$name" in best.path or signed):
        fields.setdefault("reviewer", f"$run.{jq_name(_signature(signed.fields))}" if signed else "$name")
    numbered = next((place for place in (*best.around, best) if _own_id(place.fields)), None)
    if last_resort and not is_named:
        paper["title"] = f"($entry.{jq_name(_own_id(numbered.fields))} | tostring)" if numbered else last_resort
    record = _object(({"paper": _object(paper)} if paper else {}) | fields)
    named = {"$paper": around, "$entry": numbered, "$run": signed}
    return " | ".join([*_steps(best, {name: at for name, at in named.items() if at and name in record}), record])


def _steps(goal: Place, variables: dict[str, Place]) -> Iterator[str]:
    """The way to a place, on which each variable is given the object that it stands for."""
    done = ""
    for name, place in [*sorted(variables.items(), key=lambda pair: len(pair[1].path)), ("", goal)]:
        if step := place.path.removeprefix(done).removeprefix(" | "):
            yield f".{step}" if step[0] == "[" else step
        if name:
            yield f". as {name}"
        done = place.path


def _signature(fields: dict[str, Any]) -> str:
    """The key that names who wrote the answer beside it."""
    found = (key for key, item in fields.items() if isinstance(item, str))
    return next((key for key in found if bare_key(key) in keys.REVIEWER | keys.MODEL), "")


def _papers_decision(fields: dict[str, Any]) -> str:
    """The key of a decision that stands among the paper's details, and so may be the venue's or the reviewer's."""
    return next((key for key in fields if bare_key(key) in keys.DECISIONS and paper_fields(fields, "")), "")


def _own_id(fields: dict[str, Any]) -> str:
    """The key of a name that only the tool has for the paper."""
    found = {bare_key(key): key for key, item in fields.items() if isinstance(item, str | int)}
    ids = ("customid", "paperid", "docid", "submissionid", "openreviewid", "forumid", "id")
    return next((found[name] for name in ids if name in found), "")


def _review(fields: dict[str, Any], is_inside: bool) -> dict[str, str]:
    """Prose under a key that is not known is offered only from inside, where it is unlikely to be the paper's own."""
    record: dict[str, str] = {}
    scores, sections, criteria, one_each = [], [], criteria_in(fields), ""
    for key, item in fields.items():
        name, path, title = bare_key(key), f".{jq_name(key)}", _title(key)
        is_signature = name in keys.SPEAKERS and not (name in keys.PAPER and paper_fields(fields, ""))
        is_papers = name in keys.PAPER or name == "paper" or key == _papers_decision(fields) or is_manuscript(key, item)
        if keys.is_no_part_of_a_review(key) or (is_papers and not is_signature):
            continue
        if key in criteria:
            scores.append(f"{title}: {path}.{jq_name(score_key(item))}")
            sections.append(f"{{heading: {title}, text: {_prose_in(path, item)}}}")
        elif keys.is_a_judgement(name) and score(item):
            scores.append(f"{title}: {path}")
        elif name in (*keys.SCORE_LISTS, "score") and isinstance(item, dict):
            scores += (f"{_title(inner)}: {path}.{jq_name(inner)}" for inner, mark in item.items() if score(mark))
        elif is_signature and isinstance(item, str):
            record.setdefault("reviewer", path)
        elif keys.AS_WRITTEN.get(name) in ("created_at", "keywords"):
            record.setdefault(keys.AS_WRITTEN[name], path)
        elif name in keys.VERDICTS and isinstance(item, str):
            record.setdefault("verdict", path)
        elif not is_inside and name == keys.authors_own_text(fields):
            continue
        elif name in keys.TEXTS and keys.TEXTS[name] not in (*record, "sections"):
            record[keys.TEXTS[name]] = path if holds_texts(item) else _all_texts(path, keys.TEXTS[name], item)
        elif holds_texts(item) and (
            name in keys.SECTIONS or (is_prose(item) and (is_inside or keys.speaks_of_a_review(key)))
        ):
            sections.append(f"{{heading: {title}, text: {path}}}")
            if are_whole_texts(item):
                one_each = f"({path}[] | [{{heading: {title}, text: .}}])"
        elif isinstance(item, list) and (are_points(key, item) or characters(item) > characters(fields) / 3):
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
    found = (key for item in items for key, text in item.items() if holds_texts(text) and is_prose(text))
    names = [jq_name(key) for key in dict.fromkeys(found) if not keys.is_no_part_of_a_review(key)]
    if len(names) < 2:
        return f"[{each} | .{names[0] if names else 'TEXT'} | .. | strings]"
    return f"[{each} | {{{', '.join(names)}}} | {_WITH_NAMES}]"


def _object(fields: dict[str, str]) -> str:
    return "{" + ", ".join(name if path == f".{name}" else f"{name}: {path}" for name, path in fields.items()) + "}"


def _title(key: str) -> str:
    return json.dumps(heading(key), ensure_ascii=not key.isprintable())
