"""Tables as authors type them, mended into the tables that Markdown knows."""

import re

_MARGIN = re.compile(r"^(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])[ \t])*")
_QUOTED_OR_INDENTED = re.compile(r"^[ \t]*(?:>(?=[ \t]*[>|]|[ \t]+[^\d\s])[ \t]*)*")
_RULE = re.compile(r"(?=.*[-–—=])[-–—=|:+\s]+")
_DASHES = re.compile(":?-{3,}:?")
_MOST_WORDS = 5  # in a cell, where the bars could also be those of P(x | y) in a sentence
_ITEM = re.compile(r" *(?:[-+*]|\d+[.)]) +[^|\s][^|]*\|[^|]*$")  # with one bar, as in P(x|y)
_BAR = re.compile(r"(?<!\\)\|")


def with_tidy_tables(text: str) -> str:
    """Each table stands apart from the prose around it, has one margin, and has a header as wide as its widest row."""
    if "|" not in text:
        return text
    lines = text.split("\n")
    tidy: list[str] = []
    start = 0
    while start < len(lines):
        end = _end_of_table(lines, start)
        if not end:
            tidy.append(lines[start])
            start += 1
            continue
        header = _MARGIN.sub("", lines[start])
        margin = lines[start].removesuffix(header)
        follows_prose = start > 0 and lines[start - 1].strip()
        if follows_prose and not margin.strip():
            tidy.append("")
            margin = margin or "  "  # which keeps it in the list item above, if there is one
        below = re.sub(r"[^>\t]", " ", margin)
        header, *rows = _padded(header, *map(_without_margin, lines[start + 1 : end]))
        tidy += [margin + header, *(below + row for row in rows)]
        if end < len(lines) and lines[end].strip():
            tidy.append(below if lines[end].lstrip().startswith(">") else "")
        start = end
    return "\n".join(tidy)


def is_row(line: str) -> bool:
    """Whether a line is meant as a row, even if it is in no table that can be read."""
    line = line.strip()
    if line.startswith("|") and line.endswith("|"):
        return line.count("|") > 2
    return line.count(" | ") > 1 and all(len(cell.split()) <= _MOST_WORDS for cell in cells(line))


def cells(row: str) -> list[str]:
    row = row.strip().removeprefix("|")
    return _BAR.split(row if row.endswith("\\|") else row.removesuffix("|"))


def _end_of_table(lines: list[str], start: int) -> int:
    """Where the table ends whose header is this line, or 0 if it is none."""
    if "|" not in lines[start] or start + 1 == len(lines):
        return 0
    rule = _without_margin(lines[start + 1])
    if not _RULE.fullmatch(rule) or not ("|" in rule or is_row(lines[start])):
        return 0
    header, end = cells(_MARGIN.sub("", lines[start])), start + 2
    while end < len(lines) and "|" in lines[end] and not _ITEM.match(lines[end]):
        if end + 1 < len(lines) and _starts_another(header, lines[end], lines[end + 1]):
            break
        end += 1
    return end


def _starts_another(header: list[str], row: str, below: str) -> bool:
    """Most rules below a row only divide a table. A new header has another width, or starts as the last one did."""
    names, rule = cells(_without_margin(row)), _without_margin(below)
    if "|" not in rule or not _RULE.fullmatch(rule) or len(cells(rule)) != len(names):
        return False
    first = names[0].strip()
    return len(names) != len(header) or (first != "" and first == header[0].strip())


def _is_divider(row: str) -> bool:
    """A rule between rows. Fewer dashes may stand for a missing value or a low mark."""
    return all(_DASHES.fullmatch(cell.strip()) for cell in cells(row))


def _without_margin(line: str) -> str:
    return _QUOTED_OR_INDENTED.sub("", line)


def _padded(header: str, rule: str, *rows: str) -> list[str]:
    """Markdown drops the cells that a row has beyond the header's."""
    rows = tuple("| |" if _is_divider(row) else row for row in rows)  # an empty row keeps the groups apart
    names, marks = cells(header), [cell.strip() for cell in cells(rule)]
    width = max(len(cells(row)) for row in (header, *rows))
    marks = [":" * mark.startswith(":") + "-" + ":" * mark.endswith(":") for mark in marks[:width]]
    names += [" "] * (width - len(names))
    marks += ["-"] * (width - len(marks))
    return ["|" + "|".join(row) + "|" for row in (names, marks, *map(cells, rows))]
