"""The AI Scientist's reviews. They name no paper, model or date, so the paper comes from the files around them."""

import re
from collections.abc import Iterator
from typing import Any

from reviewdigest.hashes import hash_of_json
from reviewdigest.identifiers import local_id
from reviewdigest.importing.ai_scientist.folders import paper_folder, surroundings
from reviewdigest.importing.importer import Converted, Original, Run
from reviewdigest.importing.loose.doubts import require_nothing_lost
from reviewdigest.importing.loose.review import plain_fields
from reviewdigest.importing.loose.values import tidied
from reviewdigest.importing.names import filled, heading, score
from reviewdigest.records.values import bare_key

_REVIEWER = "AI Scientist"
_MARKS = ("Originality", "Quality", "Clarity", "Significance", "Soundness", "Presentation", "Contribution")
_OTHER_KEYS = {"Summary", "Strengths", "Weaknesses", "Questions", "Limitations", "Ethical Concerns", "Decision"}
_SCALES = dict.fromkeys(_MARKS, 4) | {"Overall": 10, "Confidence": 5}
# What the template says until the paper has been written.
_UNWRITTEN = ("titlehere", "abstracthere", "")
_COMMENT = re.compile(r"(?<!\\)%.*\n?")
_STYLED = re.compile(r"\\(?:text(?:bf|it|sc|tt|rm|sf)|emph|mbox)\{([^{}]*)\}")
_LAYOUT = re.compile(
    r"\\\\(?:\[[^\]]{0,20}\])?|\\(?:thanks|footnote|vspace\*?)\{[^{}]*\}|\\(?:bf|[lL]arge|LARGE)\b|(?<!\\)~"
)
_RUN = re.compile(r"^\d{4}-?\d\d-?\d\d_[\d-]{6,8}_|_attempt_\d+$")


def recognises(original: Original, run: Run) -> bool:
    """Many forms share some of its keys, so a part of its form counts only where the AI Scientist would save it."""
    review = original.value
    marks = [name for name in _MARKS if name in review]
    if len(marks) < 2 or not review.keys() & {"Overall", "Decision"}:
        return False
    if any(isinstance(review[name], dict | list) for name in marks):
        return False
    is_part = review.keys() <= _OTHER_KEYS | _SCALES.keys()
    return len(marks) == len(_MARKS) or (is_part and paper_folder(original.file.path) is not None)


def convert(original: Original, run: Run) -> Iterator[Converted]:
    fields = tidied(original.value, "", run.omissions) or {}
    record = plain_fields(fields, run.omissions)
    require_nothing_lost(fields, record)
    if _is_on_its_scales(fields):
        for mark in record.get("scores", ()):
            if mark["name"] in _SCALES and not isinstance(mark["value"], str):
                mark.setdefault("of", _SCALES[mark["name"]])
        name = {} if run.flags.reviewer else {"name": _REVIEWER}
        record["reviewer"] = name | {"kind": "model"} | record.get("reviewer", {})
    around = surroundings(original.file.path, original.value)
    paper = record["paper"] = paper_of(around.template) | record.get("paper", {})
    known_by = [original.value, paper.get("title") or around.name]
    if not (paper.keys() & {"id", "title"} or run.flags.paper_id or run.flags.paper_title):
        title = heading(_RUN.sub("", around.name))
        paper |= {"id": local_id(f"{title} {hash_of_json([around.name, around.first_review])[:8]}"), "title": title}
    yield Converted(record, known_by, may_rename=True)


def _is_on_its_scales(review: dict[str, Any]) -> bool:
    """Others borrow its keys and score them out of ten."""
    given = ((score(review.get(name)), top) for name, top in _SCALES.items())
    return all(1 <= parts["value"] <= top == parts.get("of", top) for parts, top in given if parts)


def paper_of(template: str) -> dict[str, str]:
    """The title and abstract of a LaTeX source."""
    source = _COMMENT.sub("", template)
    abstract, end, _ = source.partition(r"\begin{abstract}")[2].partition(r"\end{abstract}")
    found = {"title": _as_text(_title(source)), "abstract": _as_text(abstract) if end else ""}
    return filled({key: text for key, text in found.items() if bare_key(text) not in _UNWRITTEN})


def _title(source: str) -> str:
    if not (start := re.search(r"\\(?:icml)?title\s*(?:\[[^\]]{0,200}\]\s*)?\{", source)):
        return ""
    depth = 1
    for mark in re.compile(r"\\.|[{}]").finditer(source, start.end()):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if not depth:
            return source[start.end() : mark.start()]
    return ""


def _as_text(tex: str) -> str:
    """Without the commands that only lay it out. Formulas stay as they are."""
    pieces = re.split(r"((?<!\\)\$[^$]*\$)", tex)
    pieces[::2] = (re.sub(r"\\([&%#_])", r"\1", _STYLED.sub(r"\1", _LAYOUT.sub(" ", piece))) for piece in pieces[::2])
    return " ".join("".join(pieces).split())
