"""What the editor adds to a week's issue: `content/issues/2026-W33.md`."""

import re
from collections.abc import Mapping
from datetime import date
from pathlib import PurePath
from typing import NamedTuple

from reviewdigest.identifiers import parse_paper_id
from reviewdigest.model import Text, one_line
from reviewdigest.problems import Problem, Severity, Unreadable, describe, error
from reviewdigest.project.markdown import first_heading, markdown_text, without_comments
from reviewdigest.tomlfile.table import Table, text, texts

_WEEK = re.compile(r"([0-9]{4})[-‐‑–_ ]?W([0-9]{1,2})", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"(\s*)\+\+\+[^\S\n]*$(.*?)^[^\S\n]*\+\+\+[^\S\n]*$", re.DOTALL | re.MULTILINE)
_FRONT_MATTER_HINT = 'Start the file with three lines: +++, then picks = ["2504.14762"], then +++.'


class EditorIssue(NamedTuple):
    week: str
    title: Text | None
    introduction: Text | None
    picks: tuple[str, ...]  # ids of papers
    file: str


def parse_week(written: str) -> str | None:
    """An ISO week in the form 2026-W03, or None if the calendar has no such week."""
    if not (found := _WEEK.fullmatch(written.strip())):
        return None
    try:
        date.fromisocalendar(int(found[1]), int(found[2]), 1)
    except ValueError:
        return None
    return f"{found[1]}-W{int(found[2]):02}"


def read_issues(files: Mapping[str, bytes]) -> tuple[dict[str, EditorIssue], list[Problem]]:
    issues: dict[str, EditorIssue] = {}
    problems = []
    for file, data in files.items():
        name, hint = PurePath(file).stem, "Name an issue as 2026-W33.md."
        if not re.search(r"\d", name):  # a README, say, and no slip in a week's name
            problems.append(Problem(Severity.NOTICE, "skipped, because its name is no week", hint, file))
        elif not (week := parse_week(name)):
            problems.append(error("this file's name is no ISO week", hint, file=file))
        elif week in issues:
            problems.append(error(f"{issues[week].file} is for the same week", "Join the two files.", file=file))
        else:
            try:
                issues[week] = _issue(week, file, markdown_text(data), problems)
            except Unreadable as fault:
                problems.append(fault.problem(file))
    return issues, problems


def _issue(week: str, file: str, written: str, problems: list[Problem]) -> EditorIssue:
    front, body = _split(written)
    table = Table.parse(front, file, problems)
    table.allow(["title", "introduction", "picks"])
    title, body = one_line(table.read("title", text) or ""), without_comments(body)
    heading = first_heading(body)
    if heading and (heading.opens or heading.level == 1) and title in ("", heading.text):
        title, body = heading.text, heading.rest
    if opening := table.read("introduction", text):
        body = f"{without_comments(opening)}\n\n{body}"
    return EditorIssue(
        week=week,
        title=Text(title, "title", file) if title else None,
        introduction=Text(body, "", file) if body.strip() else None,
        picks=table.read("picks", _picks) or (),
        file=file,
    )


def _split(written: str) -> tuple[str, str]:
    """The front matter, on the lines that it has in the file, and the text."""
    if found := _FRONT_MATTER.match(written):
        return found[1] + found[2], written[found.end() :]
    if written.lstrip().startswith("+++"):
        raise Unreadable("the front matter has no closing +++", _FRONT_MATTER_HINT, 1)
    if re.match(r"\s*---\s*\w+ *[:=]", written):
        raise Unreadable("the front matter must be TOML between +++ lines, not --- lines", _FRONT_MATTER_HINT, 1)
    if misplaced := re.search(r"(?m)^picks *= *\[", written):
        line = written.count("\n", 0, misplaced.start()) + 1
        raise Unreadable("picks stand outside the front matter", _FRONT_MATTER_HINT, line)
    return "", written


def _picks(value: object) -> tuple[str, ...]:
    picks = []
    for written in texts(value):
        if not (parsed := parse_paper_id(written)):
            raise Unreadable(f"expected a paper's id, found {describe(written)}", 'Write it as "2504.14762".')
        picks.append(str(parsed[0]))
    return tuple(dict.fromkeys(picks))
