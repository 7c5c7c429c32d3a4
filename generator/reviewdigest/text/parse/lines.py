"""What must be known or mended across a text's lines before its blocks are parsed."""

import re
from collections import Counter
from typing import NamedTuple

_ITEM = re.compile(r"(?:([-+*])|\d{1,9}[.)]) {1,4}(?=\S)")
# Not the end of a path, as in C:\data\, nor a shell command that goes on with an option.
_BACKSLASH_BREAK = re.compile(r"(?<!\S)([^\s\\]*+)(?<!\b[A-Z]:)\\{1,2}[ \t]*(?=\n(?![ \t]*--?[A-Za-z]))")
_ENDS_A_LINE = re.compile(r"\\[ \t]*\n")
_BULLET = re.compile(r"\n[ \t]*([-+*])[ \t]")
_LEAD_IN = re.compile(
    r"""(\n[ \t]*(?:([-+*])|\d{1,9}[.)])[ ].*\n)(?=
      (?:\*{0,2}[A-Z][^\n:.]{0,60}[:：]\**|\*\*[^\n*]{1,60}\*\*) [ ]*\n+ [ ]*(?:[-+*]|\d{1,9}[.)])[ ]
    | [A-Z]\w*(?:[ ]\w+){0,2} [ ]*\n (?:(?!\2)[-+*]|1[.)])[ ]
    | [*\[]{0,2} (?:Weakness(?:es)?|Cons|Questions|Minor(?:[ ]\w+)?|References?) [*\]]{0,2} (?:[:：]|[ ]*\n)
    | \[\w{1,3}\][ ][A-Z]\w*[,. ][^\n]*\b(?:19|20)\d\d\b
    )""",
    re.VERBOSE,
)


class Bullets(NamedTuple):
    counts: Counter[str]
    signed_lines: set[int]  # where + and - are the meaning, as in a list of pros and cons


class _Item(NamedTuple):
    indent: int  # as typed
    sign: str | None
    width: int
    shift: int


def with_markdown_breaks(text: str) -> str:
    """A backslash that ends a line, or TeX's two, means what Markdown's two spaces do."""
    return _BACKSLASH_BREAK.sub(r"\1  ", text) if "\\" in text and _ENDS_A_LINE.search(text) else text


def with_lead_ins_apart(text: str) -> str:
    """CommonMark would add "Weaknesses:" to the last of the strengths if no empty line came between them."""
    return _LEAD_IN.sub(r"\1\n", "\n" + text)[1:]


def with_deep_sublists(text: str) -> str:
    """CommonMark nests a list only if it starts under its parent's text. People indent by less."""
    if "\n " not in text:
        return text
    lines = []
    parents: list[_Item] = []
    for line in text.split("\n"):
        indent, words = _split(line)
        item = _ITEM.match(words)
        while words and parents and not _is_inside(parents[-1], indent, item):
            parents.pop()
        shift = 0
        if words and parents:
            parent = parents[-1]
            shift = parent.shift + max(0, parent.indent + parent.width - indent)
        if item:
            parents.append(_Item(indent, item[1], item.end(), shift))
        lines.append(" " * (indent + shift) + words if shift else line)
    return "\n".join(lines)


def _is_inside(parent: _Item, indent: int, item: re.Match[str] | None) -> bool:
    """One space before an item of the same kind is a slip, or aligns 9 with 10."""
    return indent - parent.indent > (1 if not item or item[1] == parent.sign else 0)


def survey_bullets(text: str) -> Bullets:
    counts = Counter(_BULLET.findall("\n" + text))
    return Bullets(counts, _signed_lines(text) if "+" in counts and "-" in counts else set())


def _signed_lines(text: str) -> set[int]:
    runs: list[dict[int, str]] = []  # the + and - items of one list, by line
    opened: list[tuple[int, dict[int, str]]] = []
    for number, line in enumerate(text.split("\n")):
        indent, words = _split(line)
        is_signed = words.startswith(("+ ", "- ", "+\t", "-\t"))
        # A wrapped line goes on with its item, but a line such as "Questions:" starts anew.
        if not words or (not is_signed and words[0].islower() and not words.rstrip().endswith(":")):
            continue
        while opened and opened[-1][0] >= (indent + 1 if is_signed else indent):
            opened.pop()
        if is_signed:
            if not opened or opened[-1][0] < indent:
                runs.append({})
                opened.append((indent, runs[-1]))
            opened[-1][1][number] = words[0]
    is_mixed = any(len(set(run.values())) == 2 for run in runs)
    return {number for run in runs if is_mixed and "+" in run.values() for number in run}


def _split(line: str) -> tuple[int, str]:
    words = line.lstrip(" \t")
    return len(line[: len(line) - len(words)].expandtabs(4)), words
