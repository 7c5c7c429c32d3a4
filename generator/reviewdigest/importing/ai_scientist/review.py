"""The AI Scientist's reviews. They name no paper, model or date, so the paper comes from the files around them."""

import re
from typing import Any, NamedTuple

from reviewdigest.identifiers import local_id
from reviewdigest.importing.given import Given, complete_plain
from reviewdigest.importing.loose import review as loose
from reviewdigest.importing.names import filled, fingerprint, heading
from reviewdigest.importing.omissions import Omissions
from reviewdigest.records.foreign import AI_SCIENTIST_MARKS, bare_key

_REVIEWER = "AI Scientist"
_SCALES = dict.fromkeys(AI_SCIENTIST_MARKS, 4) | {"Overall": 10, "Confidence": 5}
# What the template says until the paper has been written.
_UNWRITTEN = ("titlehere", "abstracthere", "")
_COMMENT = re.compile(r"(?<!\\)%.*\n?")
_STYLED = re.compile(r"\\(?:text(?:bf|it|sc|tt|rm|sf)|emph|mbox)\{([^{}]*)\}")
_LAYOUT = re.compile(
    r"\\\\(?:\[[^\]]{0,20}\])?|\\(?:thanks|footnote|vspace\*?)\{[^{}]*\}|\\(?:bf|[lL]arge|LARGE)\b|(?<!\\)~"
)
_RUN = re.compile(r"^\d{4}-?\d\d-?\d\d_[\d-]{6,8}_|_attempt_\d+$")


class Surroundings(NamedTuple):
    template: str  # the text of latex/template.tex, if there is one
    name: str  # of the folder or file that stands for the paper
    first_review: object  # which tells apart papers that have only such a name


def convert(original: dict[str, Any], around: Surroundings, given: Given, omissions: Omissions) -> dict[str, Any]:
    record = loose.plain_fields(original, omissions)
    for score in record.get("scores", ()):
        top = _SCALES.get(score["name"])
        if top and not isinstance(score["value"], str) and 1 <= score["value"] <= top:
            score.setdefault("of", top)
    paper = record["paper"] = paper_of(around.template) | record.get("paper", {})
    known_by = [original, paper.get("title") or around.name]
    if not (paper.keys() & {"id", "title"} or given.paper_id or given.paper_title):
        title = heading(_RUN.sub("", around.name))
        paper |= {"id": local_id(f"{title} {fingerprint([around.name, around.first_review])[:8]}"), "title": title}
    record["reviewer"] = {"name": given.reviewer or _REVIEWER, "kind": "model"} | record.get("reviewer", {})
    return loose.identified(complete_plain(record, given, omissions), known_by)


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
