"""What the editor adds to a week's issue: `content/issues/2026-W33.md`."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from pathlib import PurePath
from typing import Any, NamedTuple

from reviewdigest.identifiers import parse_paper_id
from reviewdigest.model import Text, one_line
from reviewdigest.problems import Problem, Severity, Unreadable, describe, error
from reviewdigest.project.discover import CONTENT, ISSUES
from reviewdigest.project.markdown import first_heading, markdown_text, without_comments
from reviewdigest.tomlfile.table import Table, text

_WEEK = re.compile(r"([0-9]{4})[-‐‑–_ ]?W([0-9]{1,2})", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"(\s*)\+\+\+[^\S\n]*$(.*?)^[^\S\n]*\+\+\+[^\S\n]*$", re.DOTALL | re.MULTILINE)
_FRONT_MATTER_HINT = 'Start the file with three lines: +++, then picks = ["2504.14762"], then +++.'
_PICK_HINT = 'Write it as "2504.14762", or as {paper = "2504.14762", why = "…"}.'


class EditorIssue(NamedTuple):
    week: str
    title: Text | None
    introduction: Text | None
    picks: dict[str, Text | None]  # by the paper's id, the editor's reason
    closed: frozenset[str] | None  # what it held when it was closed; None while it is open
    file: str

    @property
    def closed_papers(self) -> set[str]:
        """Each name under `closed` starts with its paper's id."""
        return {name.partition(" ")[0] for name in self.closed or ()}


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


def issue_file(week: str, written: Mapping[str, EditorIssue]) -> str:
    """The file that the editor has for a week, or else the one to make."""
    if week in written:
        return written[week].file
    return f"{CONTENT}/{ISSUES}/{week}.md"


def with_pick(written: str, paper: str, why: str | None) -> str:
    """An issue's file with that paper picked for that reason, which may be empty. None takes the pick away."""
    import tomlkit  # here, since no build needs it

    def change(front: Any) -> None:
        if not isinstance(front.get("picks"), list):  # there is none, or one by itself
            front["picks"] = [front["picks"]] if "picks" in front else []
        picks = front["picks"]
        picked = [_pick(one)[0] for one in picks.unwrap()]
        pick: Any = paper
        if isinstance(picks, tomlkit.items.AoT):  # [[picks]]
            pick = {"paper": paper, "why": why or ""}
        elif why:
            pick = tomlkit.inline_table().add("paper", paper).add("why", why)
            picks.multiline(True)
        if paper in picked and why is None:
            del picks[picked.index(paper)]
        elif paper in picked:
            picks[picked.index(paper)] = pick
        elif why is not None:
            picks.append(pick)

    return _with_front_matter(written, change)


def with_closed(written: str, held: Sequence[str]) -> str:
    """An issue's file with the list of what the issue held, which closes it."""
    import tomlkit

    return _with_front_matter(written, lambda front: front.add("closed", tomlkit.item(list(held)).multiline(True)))


def _with_front_matter(written: str, change: Callable[[Any], object]) -> str:
    """Changes the TOML of a file, and keeps the editor's comments, layout and text."""
    import tomlkit

    front, body = _split(written)
    if not front:
        body = f"\n{body}"
    try:
        document = tomlkit.parse(front.lstrip("\n"))
    except tomlkit.exceptions.ParseError as fault:
        raise Unreadable(f"the front matter is not TOML: {fault}", _FRONT_MATTER_HINT, 1) from None
    change(document)
    return f"+++\n{tomlkit.dumps(document).rstrip()}\n+++{body}"


def _issue(week: str, file: str, written: str, problems: list[Problem]) -> EditorIssue:
    front, body = _split(written)
    table = Table.parse(front, file, problems)
    table.allow(["title", "introduction", "picks", "closed"])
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
        picks=table.read("picks", lambda value: _picks(value, file)) or {},
        closed=table.read("closed", _closed),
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


def _picks(value: object, file: str) -> dict[str, Text | None]:
    picks: dict[str, Text | None] = {}
    for entry in value if isinstance(value, list) else [value]:
        paper, why = _pick(entry)
        if why:
            picks[paper] = Text(why, "picks", file, "note")
        else:
            picks.setdefault(paper, None)
    return picks


def _pick(entry: object) -> tuple[str, str]:
    """The paper's id, and the editor's reason if there is one."""
    if not isinstance(entry, dict):
        entry = {"paper": entry}
    for key in entry:
        if key not in ("paper", "why"):
            raise Unreadable(f"a pick has the unknown key {describe(key)}", _PICK_HINT)
    written = entry.get("paper")
    if not (isinstance(written, str) and (parsed := parse_paper_id(written))):
        raise Unreadable(f"expected a paper's id in quotes, found {describe(written)}", _PICK_HINT)
    return str(parsed[0]), text(entry.get("why", "")).strip()


def _closed(value: object) -> frozenset[str]:
    if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
        hint = "Remove it, and run `reviewdigest issue WEEK --close`, which writes it."
        raise Unreadable(f"expected the list of what the issue held, found {describe(value)}", hint)
    return frozenset(value)
