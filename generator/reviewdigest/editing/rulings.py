"""The acts that write to `editorial.toml`. The editor's own comments and layout stay."""

import datetime
import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable, Item

from reviewdigest.editing.changes import Change, rewrite
from reviewdigest.editing.fields import steps_of
from reviewdigest.editing.texts import CHANGED
from reviewdigest.hashes import mark_of
from reviewdigest.identifiers import PaperId, parse_paper_id
from reviewdigest.model import Text
from reviewdigest.model.review import Head
from reviewdigest.problems import Problem, Unreadable, errors
from reviewdigest.project.discover import CONTENT, EDITORIAL
from reviewdigest.project.editorial import Editorial, load_editorial
from reviewdigest.project.markdown import markdown_text


def withdraw(editorial: Editorial, review: Head, day: datetime.date, notice: str) -> list[Change]:
    ruling = {"withdrawn": _string(notice), "withdrawn_date": day}
    return _add(editorial, review.paper, {"reviews": {review.tag: ruling}})


def hide(editorial: Editorial, review: Head) -> list[Change]:
    return _add(editorial, review.paper, {"reviews": {review.tag: {"hidden": True}}})


def add_correction(editorial: Editorial, paper: PaperId, review: str, day: datetime.date, text: str) -> list[Change]:
    note = {"review": review, "date": day, "correction": True, "text": _string(text)}
    return _add(editorial, paper, {"notes": [note]})


def add_reply(
    editorial: Editorial, paper: PaperId, review: str, day: datetime.date, text: str, author: str, comment: int
) -> list[Change]:
    """With 0 for `comment`, it answers the whole review."""
    reply: dict[str, object] = {"review": review, "from": author, "date": day}
    if comment:
        reply["comment"] = comment
    reply["text"] = _string(text)
    return _add(editorial, paper, {"replies": [reply]})


def written_source(text: Text) -> str:
    """A note, a notice or a reply as its file has it, with the comments that no page shows."""
    value: Any = tomllib.loads(markdown_text(Path(text.file).read_bytes()))
    for step in steps_of(text.field):
        value = value[step]
    return str(value)


def edit_ruling(text: Text, mark: str, source: str | None) -> list[Change]:
    """Rewords a note, a notice or a reply. With no `source`, removes it from its list."""
    *way, key = steps_of(text.field)

    def edit(document: Any, _: bool) -> None:
        if mark_of(written_source(text)) != mark:
            raise Unreadable(CHANGED)
        tables = [document]
        for step in way:
            tables.append(tables[-1][step])
        if source is None and not isinstance(way[-1], int):
            raise Unreadable("this text is no item of a list")
        if source is None:
            del tables[-2][way[-1]]
        else:
            tables[-1][key] = _string(source)

    return _edit_file(Path(text.file), edit)


def _add(editorial: Editorial, paper: PaperId, values: dict[str, Any]) -> list[Change]:
    """A paper may have only one entry, so that is found in whichever file and spelling it has."""

    def edit(document: Any, inline: bool) -> None:
        key = str(paper)
        for written in document.get("papers", ()):
            if (parsed := parse_paper_id(written)) and parsed[0] == paper:
                key = written
        _merge(document, {"papers": {key: values}}, inline)

    origin = editorial.origins.get(str(paper))
    return _edit_file(Path(origin.file) if origin else Path(CONTENT, EDITORIAL), edit)


def _merge(table: Any, values: dict[str, Any], inline: bool) -> None:
    """Tables are joined, and lists of tables are lengthened."""
    inline = inline or isinstance(table, InlineTable)
    for key, value in values.items():
        present = table.get(key)
        if isinstance(value, dict):
            if present is None:
                table[key] = tomlkit.inline_table() if inline else tomlkit.table()
            _merge(table[key], value, inline)
        elif isinstance(value, list):
            if not isinstance(present, list):
                table[key] = tomlkit.array() if inline else tomlkit.aot()
                if present:  # one table, which stood for a list of one
                    table[key].append(present.unwrap())
            table[key].append(*value)
        else:
            table[key] = value


def _edit_file(file: Path, edit: Callable[[Any, bool], None]) -> list[Change]:
    def edited(written: str) -> str:
        _require_sound(written)
        # Under dotted keys tomlkit misplaces a table that has a heading, so there only an inline one will do.
        for inline in (False, True):
            document = tomlkit.parse(written)
            edit(document, inline)
            with suppress(tomllib.TOMLDecodeError):
                if _meaning(tomllib.loads(document.as_string())) == _meaning(document.unwrap()):
                    return _require_sound(document.as_string())
        raise Unreadable("this file's layout cannot be kept", "Make this change by hand.")

    return rewrite(file, edited)


def _require_sound(written: str) -> str:
    problems: list[Problem] = []
    load_editorial({"": written.encode()}, problems)
    for problem in errors(problems):
        raise Unreadable(str(problem._replace(line=0)), problem.hint)
    return written


def _meaning(value: object) -> object:
    """Without empty tables and lists, which may or may not be written."""
    if not isinstance(value, dict):
        return value
    inner = {key: _meaning(item) for key, item in value.items()}
    return {key: item for key, item in inner.items() if item not in ({}, [])}


def _string(text: str) -> Item:
    """TOML drops a line break that opens a text of several lines."""
    text = text.strip()
    return tomlkit.string(text, multiline="\n" in text)
