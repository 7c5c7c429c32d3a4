"""The `>` of a quotation, which must be told from "greater than" and kept out of formulas and code."""

import re

# "> 90%", ">= n", ">$10^6$" and Python's prompt, but not a quoted "1. item" or "3.2 Method".
COMPARISON = re.compile(r">(?:>> |=|[$\x02](?!\$)|[ \t]*[-+−~$.]?\d(?![\d.]*[.)] |[\d.]* [A-Z][a-z]))")
_LINE_START = re.compile(r"[ \t]*(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)?((?:>[ \t]*){1,16})")


def unquoted(text: str, start: int, end: int) -> str:
    """`text[start:end]`, less the signs of the quotation that it starts in."""
    part = text[start:end]
    if "\n" not in part or ">" not in part:
        return part
    line = _LINE_START.match(text, text.rfind("\n", 0, start) + 1)
    if not line or COMPARISON.match(text, line.start(1)):
        return part
    return re.sub(rf"\n(?:[ \t]*>){{1,{line[1].count('>')}}} ?", "\n", part)
