"""Block rules: markdown-it's own lists, tables and headings, each behind a guard that keeps it from eating text."""

import re

from markdown_it import rules_block
from markdown_it.rules_block.state_block import StateBlock
from markdown_it.rules_block.table import escapedSplit

from reviewdigest.text.spans import MARK, Code

_MOST_LEVELS = 16
_ITEM = re.compile(r"(?:([-+*])|\d{1,9}[.)])[ \t]+(?![-+*=<>](?:\s|$))\S")
_ENDS_A_SENTENCE = (":", ".", "?", "!", "*", "：", "。")


def guarded_list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    item = _ITEM.match(_line(state, start))
    if not item or state.level >= _MOST_LEVELS:
        return False
    # In silent mode the question is whether this line ends a paragraph.
    in_paragraph = silent and state.level == 0 and state.parentType == "paragraph"
    previous = _line(state, start - 1).rstrip() if in_paragraph else "."
    sign = item[1]
    if not sign and in_paragraph and previous.endswith(_ENDS_A_SENTENCE):
        return True  # CommonMark lets only "1." do this
    if sign and state.level == 0 and state.parentType != "list":
        alone, numeric = state.env["bullets"][sign] == 1, item[0][-1].isdigit()
        if sign in "+-" and state.env["pros_and_cons"]:
            return False  # among lines that start with + and -, the sign is the meaning
        if not previous.endswith(_ENDS_A_SENTENCE) and (alone or " = " in previous or previous.startswith(sign + " ")):
            return False  # a sum that was wrapped before its operators
        if (alone and (sign != "-" or numeric)) or (sign == "+" and numeric):
            return False  # a footnote's star, or a signed number
    return rules_block.list_block(state, start, end, silent)


def guarded_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """markdown-it drops the cells that a row has beyond the header's, so such a table stays as typed."""
    if start < state.env.get("no_table_before", 0) or not rules_block.table(state, start, end, True):
        return False
    columns = _cells(_line(state, start))
    for number in range(start + 2, end):
        if state.isEmpty(number):
            break
        if _cells(_line(state, number)) > columns or columns > 50:
            state.env["no_table_before"] = number
            return False
    return silent or rules_block.table(state, start, end, False)


def guarded_heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """One hash is too often "number", as in "# of runs"."""
    return bool(re.match(r"#{2,6}[ \t]+[^\s#]", _line(state, start))) and rules_block.heading(state, start, end, silent)


def lifted_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    mark = MARK.fullmatch(_line(state, start).rstrip())
    span = mark and state.env["spans"][int(mark[1])]
    if not (isinstance(span, Code) and span.block):
        return False
    if not silent:
        state.push("code_block", "code", 0).content = span.text
        state.line = start + 1
    return True


def survey_bullets(text: str) -> dict[str, object]:
    """What the list guard needs to know of the whole text."""
    signs = re.findall(r"^[ \t]*([-+*])[ \t]", text, re.MULTILINE)
    outermost = set(re.findall(r"^([-+])[ \t]", text, re.MULTILINE))
    return {"bullets": {sign: signs.count(sign) for sign in "-+*"}, "pros_and_cons": len(outermost) == 2}


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _cells(row: str) -> int:
    cells = escapedSplit(row.strip())
    return len(cells) - (cells[0] == "") - (cells[-1] == "")
