"""Block rules: markdown-it's own, each behind a guard that keeps it from eating text."""

import re

from markdown_it import rules_block
from markdown_it.rules_block.state_block import StateBlock

from reviewdigest.text.parse.quotes import COMPARISON
from reviewdigest.text.parse.spans import MARK, Code
from reviewdigest.text.parse.tables import cells, is_row

_MOST_LEVELS = 16
_MOST_COLUMNS = 50
_ITEM = re.compile(r"(?:([-+*])|\d{1,9}[.)])[ \t]+(?![-+*=<>](?:\s|$))\S")
_ENDS_A_SENTENCE = (":", ".", "?", "!", "*", "：", "。")
_RULE = re.compile(r"([-*_=])(?: ?\1){2,}+[ \t]*")
_HEADING = re.compile(r"(#{1,6})[ \t]+([^\s#].*)")
# "# of runs", "# Params: 3M" and "# GPUs is not stated." all mean "number".
_COUNT = re.compile(r"^of\b|[:=] ?[\d\x02]|\.$|^\S+ (?:is|are|was|were)\b|^\d+$|^\d+ [a-z]", re.IGNORECASE)
_LEFT_SIDE = re.compile(r"(?:\b(?:is|are|was|were|be|always|still|\w)|\x03)\Z")
_RIGHT_SIDE = re.compile(r"[\\\x02]|(?![aAI] )\w(?![^\W_])")


def guarded_list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    item = _ITEM.match(line_at(state, start))
    if not item or state.level >= _MOST_LEVELS or start in state.env["bullets"].signed_lines:
        return False
    # In silent mode the question is whether this line ends a paragraph.
    in_paragraph = silent and state.level == 0 and state.parentType == "paragraph"
    previous = line_at(state, start - 1).rstrip() if in_paragraph else "."
    sign = item[1]
    if not sign and in_paragraph and previous.endswith(_ENDS_A_SENTENCE):
        return True  # CommonMark lets only "1." do this
    if sign and state.level == 0 and state.parentType != "list" and not item[0].endswith("|"):
        alone, numeric = state.env["bullets"].counts[sign] == 1, item[0][-1].isdigit()
        if not previous.endswith(_ENDS_A_SENTENCE) and (alone or " = " in previous or previous.startswith(sign + " ")):
            return False  # a sum that was wrapped before its operators
        if (alone and (sign != "-" or numeric)) or (sign == "+" and numeric):
            return False  # a footnote's star, or a signed number
    return rules_block.list_block(state, start, end, silent)


def guarded_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """markdown-it drops the cells beyond the header's, so a table that could not be tidied is undone."""
    if state.parentType == "table":  # a row over a row of dashes is no header
        return False
    if start < state.env.get("no_table_before", 0) or not rules_block.table(state, start, end, True):
        return False
    columns = len(cells(line_at(state, start)))
    if silent or columns > _MOST_COLUMNS:
        return columns <= _MOST_COLUMNS
    first_token = len(state.tokens)
    rules_block.table(state, start, end, False)
    if all(len(cells(line_at(state, number))) <= columns for number in range(start + 2, state.line)):
        return True
    del state.tokens[first_token:]
    state.env["no_table_before"], state.line = state.line, start
    return False


def typed_rows(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Rows that make no table keep their lines, since a number that wraps reads as two."""
    if state.parentType == "table":
        return False
    rows: list[int] = []
    number = start
    while number < end and state.sCount[number] >= state.blkIndent and is_row(line_at(state, number)):
        if rules_block.table(state, number, end, True) and rows:
            break
        rows.append(number)
        if silent and len(rows) > 1:
            return True
        number = state.skipEmptyLines(number + 1)
    if len(rows) < 2:
        return False
    state.push("paragraph_open", "p", 1).attrs = {"class": "rows", "tabindex": 0}
    state.push("inline", "", 0).content = "\n".join(line_at(state, row) for row in rows)
    state.push("paragraph_close", "p", -1)
    state.line = rows[-1] + 1
    return True


def guarded_heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    heading = _HEADING.match(line_at(state, start).rstrip())
    if not heading or (heading[1] == "#" and not _is_title(state, start, heading[2])):
        return False
    return rules_block.heading(state, start, end, silent)


def _is_title(state: StateBlock, start: int, words: str) -> bool:
    """One hash is often "number", or starts a comment in code."""
    if state.env["by_the_editor"]:
        return not words.startswith("of ")
    following = state.skipEmptyLines(start + 1)
    if following >= state.lineMax or len(words) > 100 or _COUNT.search(re.sub(r"^[\d.]+ (?=[A-Z])", "", words)):
        return False
    next_line = line_at(state, following)
    if following == start + 1 and (next_line.startswith("# ") or re.match(r"[\w.]+ ?[=(]", next_line)):
        return False
    return not words[0].islower() or (words.count(" ") < 3 and (following > start + 1 or bool(_ITEM.match(next_line))))


def guarded_quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    line = line_at(state, start)
    if not line.startswith(">") or line.startswith(">>> ") or state.level >= _MOST_LEVELS:
        return False
    following = line_at(state, start + 1) if start + 1 < end else ""
    if not following.startswith(">") or COMPARISON.match(following):
        words = line.lstrip("> \t")
        if not words or COMPARISON.match(line) or (silent and _compares(line_at(state, start - 1).rstrip(), words)):
            return False
    if silent:
        return True
    # CommonMark would draw the reviewer's answer on the next line into the quotation.
    last = start + 1
    while last < end and _goes_on_quoting(state, last):
        last += 1
    limit, state.lineMax = state.lineMax, last
    is_quote = rules_block.blockquote(state, start, last, False)
    state.lineMax = limit
    return is_quote


def _compares(previous: str, words: str) -> bool:
    """Whether the sign only begins a line because a sentence such as "n is > log d" was wrapped before it."""
    if not (previous[-1:].isalnum() or previous.endswith((")", "\x03"))):
        return False
    return bool(_RIGHT_SIDE.match(words) or (_LEFT_SIDE.search(previous[-12:]) and words[0].islower()))


def _goes_on_quoting(state: StateBlock, number: int) -> bool:
    line, previous = line_at(state, number), line_at(state, number - 1).rstrip()
    if line.startswith(">"):
        return state.sCount[number] >= state.blkIndent
    return line[:1].islower() and (previous[-1:].isalnum() or previous.endswith(","))


def guarded_rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A rule divides, so alone it is text. Under a line it is still a rule, as tables typed with spaces have it."""
    if not _RULE.fullmatch(line_at(state, start)) or state.lineMax == 1:
        return False
    if not silent:
        state.push("hr", "hr", 0)
        state.line = start + 1
    return True


def lifted_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    mark = MARK.fullmatch(line_at(state, start).rstrip())
    span = mark and state.env["spans"][int(mark[1])]
    if not (isinstance(span, Code) and span.block):
        return False
    if not silent:
        state.push("code_block", "code", 0).content = span.text
        state.line = start + 1
    return True


def paragraph_of_one_line(state: StateBlock, start: int, line: str) -> bool:
    """Most are. markdown-it's own rule gives the same tokens, after a search for the end that is needless here."""
    if start + 1 < state.lineMax and not state.isEmpty(start + 1):
        return False
    state.push("paragraph_open", "p", 1)
    state.push("inline", "", 0).content = line.strip(" \t")
    state.push("paragraph_close", "p", -1)
    state.line = start + 1
    return True


def line_at(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]
