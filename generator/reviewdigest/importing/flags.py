"""What the command line of `add` says about the reviews, and how it enters a record."""

from dataclasses import dataclass
from typing import Any

from reviewdigest.identifiers import local_id, parse_paper_id
from reviewdigest.importing.names import filled, is_machine, is_paper_id
from reviewdigest.importing.omissions import Reason
from reviewdigest.importing.report import AddReport
from reviewdigest.problems import Unreadable
from reviewdigest.records.dates import parse_date
from reviewdigest.records.values import is_blank


@dataclass(frozen=True)
class Flags:
    """Each fills a gap and overrules no file, unless the file is a model's raw answer."""

    reviewer: str = ""
    machines: tuple[str, ...] = ()
    paper_id: str = ""
    paper_title: str = ""
    date: str = ""
    is_raw_answer: bool = False  # of the model that `reviewer` names
    jq: str = ""


def plain_with_flags(record: dict[str, Any], flags: Flags, report: AddReport) -> dict[str, Any]:
    """Its paper gets an id too, so that mending the title moves no address."""
    paper = _as_object(record.get("paper"), bare="id")
    if flags.is_raw_answer:
        record = _without(record, ("reviewer", "created_at", "replies", "source"), report)
        record = _without(record, ("paper_version",), report) if flags.paper_id else record
        paper = _believable(paper, flags, report) if isinstance(paper, dict) else paper
    if isinstance(paper, dict):
        paper = _supplied(paper, "id", flags.paper_id, "--paper", report)
        paper = _supplied(paper, "title", flags.paper_title, "--paper", report)
        if is_blank(paper.get("id")) and isinstance(title := paper.get("title"), str) and not is_blank(title):
            paper = paper | {"id": local_id(title)}
    record = record | {"paper": paper}
    if record.get("role") == "paper":
        return record
    reviewer = _as_object(record.get("reviewer"), bare="name")
    if isinstance(reviewer, dict):
        reviewer = _supplied(reviewer, "name", flags.reviewer, "--reviewer", report)
        record |= filled({"reviewer": reviewer | {"kind": "model"} if flags.is_raw_answer else reviewer})
    return marked(_supplied(record, "created_at", flags.date, "--date", report), flags.machines)


def five_role_with_flags(record: dict[str, Any], flags: Flags, report: AddReport) -> dict[str, Any]:
    if flags.is_raw_answer:
        paper = ("arxiv_id", "paper_version") if flags.paper_id else ()
        record = _without(record, ("model_set", "created_at", *paper), report)
        roles = {key: role for key, role in record.items() if isinstance(role, dict)}
        record |= {key: _without(role, ("model",), report) for key, role in roles.items()}
    record = _supplied(record, "arxiv_id", flags.paper_id, "--paper", report)
    record = _supplied(record, "created_at", flags.date, "--date", report)
    if not flags.reviewer or record.get("model_set") == {"reader": flags.reviewer}:
        return record
    if is_blank(record.get("model_set")) and not any(isinstance(v, dict) and v.get("model") for v in record.values()):
        return record | {"model_set": {"reader": flags.reviewer}}
    report.overruled["--reviewer"] += 1
    return record


def marked(record: dict[str, Any], machines: tuple[str, ...]) -> dict[str, Any]:
    """A plain record, with its reviewer called a model if a pattern matches and the record does not say."""
    reviewer = _as_object(record.get("reviewer"), bare="name")
    if not isinstance(reviewer, dict) or reviewer.get("kind") or record.get("role") == "paper":
        return record
    matches = is_machine(str(reviewer.get("name") or ""), machines)
    return record | {"reviewer": reviewer | {"kind": "model"}} if matches else record


def _as_object(value: object, bare: str) -> Any:
    return {} if is_blank(value) else {bare: value} if isinstance(value, str) else value


def _believable(paper: dict[str, Any], flags: Flags, report: AddReport) -> dict[str, Any]:
    """A model can read a paper's id off its first page, but it also writes "N/A" there, or makes one up."""
    doubted = ["decision"]
    has_id = parse_paper_id(str(paper.get("id"))) if flags.jq else is_paper_id(paper.get("id"))
    if flags.paper_id or flags.paper_title or not has_id:
        doubted += ["id", "url", "pdf"]
    if flags.paper_title:
        doubted.append("title")
    return _without(paper, tuple(doubted), report, "paper.")


def _without(fields: dict[str, Any], keys: tuple[str, ...], report: AddReport, prefix: str = "") -> dict[str, Any]:
    for key in keys:
        if not is_blank(fields.get(key)):
            report.omissions.add(Reason.CLAIMED, prefix + key)
    return {key: value for key, value in fields.items() if key not in keys}


def _supplied(fields: dict[str, Any], key: str, value: str, flag: str, report: AddReport) -> dict[str, Any]:
    if value and is_blank(fields.get(key)):
        return fields | {key: value}
    if value and _meaning(key, fields[key]) != _meaning(key, value):
        report.overruled[flag] += 1
    return fields


def _meaning(key: str, value: object) -> object:
    if key in ("id", "arxiv_id") and (parsed := parse_paper_id(str(value))):
        return parsed[0]
    try:
        return parse_date(value).date() if key == "created_at" else value
    except Unreadable:
        return value
