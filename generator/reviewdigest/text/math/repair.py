"""Narrow repairs to damaged TeX, and standard LaTeX rewritten as KaTeX can read it."""

import html
import html.entities
import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise

from reviewdigest.text.math.braces import partners
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.math.vocabulary import commands
from reviewdigest.text.parse import escapes

DOUBLED = "doubled backslashes"
TEXT_GROUP = r"\\(?:text(?:rm|it|bf|sf|tt|sc|up|normal)?|mbox|hbox|emph|tag\*?|f?colorbox(?:\{#?\w+\}){1,2}) ?\{"

_NEEDS_CARE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\ufffe\uffff%&#]|\\[\\*_()\[\]<>=+-]|\\(?:begin|text|[mh]box|emph|tag|unicode|color)"
)
_NAME_GROUP = rf"(?:{TEXT_GROUP}|\\(?:mathrm|mathtt|operatorname)\{{)[^{{}}]*\}}"
_ESCAPED_SUBSCRIPT = re.compile(r"\\_[{\\]|(?:\b[A-Za-z]|\})\\_[A-Za-z0-9]\b|\\[A-Za-z]{2,20}\\_")
_HAS_ROWS = re.compile(r"(?<!\\)\\(?:begin|substack)")
# LaTeX takes these as a script without braces, and KaTeX does not.
_UNBRACED_SCRIPT = re.compile(
    r"""([_^])(?<!\\.)[ ]?(\\(?:
      (?:max|min|sup|inf|lim|log|ln|exp|det|dim|deg|arg|sin|cos|tan|Pr|[lc]?dots|neq?|sum|prod|int)(?![A-Za-z])
    | (?:operatorname|boldsymbol|bm|sqrt|(?:wide)?(?:hat|tilde)|bar|vec|(?:over|under)line)
      (?:[ ]?\{(?:[^{}]|\{[^{}]*\})*+\}|[ ]?\\[A-Za-z]++(?![ ]?\{)|[ ][A-Za-z\d])
    ))""",
    re.VERBOSE,
)
_DOUBLED_SIGN = re.compile(r"(?<!\\)\\{2,4}+([{}|,;!%#&_]?)")
_SIZED_SIGN = re.compile(r"\\(?:left|right|[bB]igg?[lr]?) ?\\\\[{}|]")
_COLOUR_IN_NUMBERS = re.compile(r"(?P<command>\\(?:text)?color(?:box)?) ?\[(?P<model>\w+)\] ?\{(?P<value>[\w.,\s]+)\}")
_BRIGHTEST = {"RGB": 255, "rgb": 1, "gray": 1}
_NEEDS_DISPLAY = re.compile(r"\\tag\b|\\begin\{(?:align|alignat|gather|equation|split|CD)\*?\}")
_INNER = r"\{(?:aligned|gathered|split|cases|array)"  # KaTeX has only one tag for all the rows of these
_TAG_OF_A_ROW = re.compile(rf"\\tag(\*)? ?\{{([^{{}}]*)\}}(?=(?:(?!\\begin{_INNER}).)*?\\end{_INNER})", re.DOTALL)
_ENVIRONMENTS = {
    # Numbered forms are starred: KaTeX counts through the whole page, so its numbers would not be the paper's.
    **{name: f"{name}*" for name in ("equation", "align", "alignat", "gather")},
    "flalign": "align*",
    "multline": "gather*",
    "displaymath": "equation*",
    "math": "equation*",
    "eqnarray": "darray",
    "multlined": "gathered",
    "subequations": "equation*",
}


@lru_cache(maxsize=1 << 14)
def prepare(tex: str, display: bool, dollars: str) -> tuple[Formula, tuple[str, ...]]:
    """The formula as KaTeX should get it, and the names of the repairs that it took."""
    made = []
    if _NEEDS_CARE.search(tex):
        repairs: tuple[tuple[str, Callable[[str], str]], ...] = (
            (escapes.EATEN, partial(escapes.restore_in_math, display=display)),
            (DOUBLED, partial(_doubled_backslashes, display=display)),
            ("an HTML entity", _entities),
            ("a bare %", _bare_percent),
            ("a Markdown escape", _markdown_escapes),
            (r"\( or \) inside a formula", _inner_delimiters),
        )
        for name, rule in repairs:
            if (repaired := rule(tex)) != tex:
                tex = repaired
                made.append(name)
        made += [escapes.DOUBTFUL] * escapes.is_doubtful(tex, display)
        tex = _COLOUR_IN_NUMBERS.sub(_hexadecimal, _code_points(tex))
        tex = _standard_environments(_literal_text(escapes.without_controls(tex)))
        display = display or bool(_NEEDS_DISPLAY.search(tex))
    tex = _UNBRACED_SCRIPT.sub(r"\1{\2}", " ".join(tex.split()))
    if (len(tex) - len(tex.rstrip("\\"))) % 2:
        tex += " "  # the space that was trimmed belonged to a command
    return Formula(tex, display, dollars), tuple(made)


def _doubled_backslashes(tex: str, display: bool) -> str:
    def is_command(name: str) -> bool:
        return len(name) > 1 and name in commands()

    runs = re.findall(r"(\\+)([A-Za-z]*)", tex)
    if all(len(run) % 2 == 0 for run, _ in runs) and any(is_command(name) for _, name in runs):
        return re.sub(r"\\+", lambda run: run[0][: len(run[0]) // 2], tex)
    may_have_rows = display or bool(_HAS_ROWS.search(tex))
    if not may_have_rows:
        tex = re.sub(r"(?<!\\)\\\\([A-Za-z]+)", lambda found: found[0][1:] if is_command(found[1]) else found[0], tex)
    return _doubled_signs(tex, may_have_rows)


def _doubled_signs(tex: str, may_have_rows: bool) -> str:
    """Where Markdown eats one backslash before a sign, people type `\\\\{` beside a plain `\\alpha`."""
    signs = [found[1] for found in _DOUBLED_SIGN.finditer(tex) if len(found[0]) == 3]
    # A row may start with a group or with |x|, but then not all of a pair comes after a row break.
    has_braces = "{" in signs and "}" in signs
    has_bars = signs.count("|") > 1 and signs.count("|") == tex.count("|")
    has_spaces = bool({",", ";", "%"} & set(signs)) and not _HAS_ROWS.search(tex)
    if may_have_rows and not (has_braces or has_bars or has_spaces or _SIZED_SIGN.search(tex)):
        return tex

    def single(found: re.Match[str]) -> str:
        backslashes, sign = found[0].count("\\"), found[1]
        if backslashes == 4:
            return found[0][2:]
        is_row = may_have_rows and (backslashes == 3 or sign == "&" or (sign == "|" and signs.count("|") % 2 == 1))
        return f"\\{sign}" if sign and not is_row else found[0]

    return _DOUBLED_SIGN.sub(single, tex)


def _entities(tex: str) -> str:
    def decoded(found: re.Match[str]) -> str:
        # In a table, `a&le;b` could be two cells, so only the entities that escaping makes are taken there.
        if _HAS_ROWS.search(tex) and found[1] not in ("lt", "gt", "amp"):
            return found[0]
        known = found[1].startswith("#") or found[1] + ";" in html.entities.html5
        return html.unescape(found[0]) if known else found[0]

    return re.sub(r"(?<!\\)&(?:amp;)*([A-Za-z]{2,8}|#\d{2,5}|#x[0-9A-Fa-f]{2,4});", decoded, tex)


def _bare_percent(tex: str) -> str:
    """A percent sign, unless it is the empty comment that some editors put at the end of each line."""
    tex = re.sub(r"(?<![\\\d])(?<!\d )%(?=\n)|(?:^|(?<=\}))%(?= (?:[\^_=}]|\\end))|^%(?= \S)", "", tex)
    return re.sub(r"\\.|%", lambda found: "\\%" if found[0] == "%" else found[0], tex, flags=re.DOTALL)


def _markdown_escapes(tex: str) -> str:
    """`\\_` is valid TeX, as in `num\\_heads`, so it is undone only in a formula where it is plainly a subscript."""
    outside_text = re.sub(_NAME_GROUP, " ", tex)
    subscripts = _ESCAPED_SUBSCRIPT.search(outside_text) and not re.search(r"(?<!\\)_", outside_text)
    signs = r"*\[\]<+" + ("_" if subscripts else "")
    return re.sub(rf"{_NAME_GROUP}|\\([{signs}])|\\.", lambda found: found[1] or found[0], tex)


def _inner_delimiters(tex: str) -> str:
    """Around the whole formula they only repeat its dollars. Elsewhere they are brackets, escaped for Markdown."""
    closes, signs, at = partners(tex), [], 0
    for found in re.finditer(rf"({TEXT_GROUP})|\\.", tex):
        if found[1]:  # in text they do open a formula
            at = max(at, closes.get(found.end() - 1, 0))
        elif found[0] in (r"\(", r"\)") and found.start() >= at:
            signs.append(found.start())
    if len(signs) == 2 and tex[: signs[0] + 2].lstrip() == r"\(" and tex[signs[1] :].rstrip() == r"\)":
        return tex[signs[0] + 2 : signs[1]]
    return "".join(tex[after + 1 : before] for after, before in pairwise([-1, *signs, len(tex)]))


def _code_points(tex: str) -> str:
    """arXiv's abstracts use MathJax's `\\unicode{x2014}`."""
    return re.sub(r"\\unicode\{(x[0-9A-Fa-f]{2,5}|\d{2,6})\}", lambda found: html.unescape(f"&#{found[1]};"), tex)


def _hexadecimal(colour: re.Match[str]) -> str:
    """KaTeX takes a colour's name or six hexadecimal digits, and none of xcolor's other models."""
    command, model, value = colour["command"], colour["model"], colour["value"]
    if model == "HTML":
        return f"{command}{{{value}}}"
    try:
        parts = [value] * 3 if model == "gray" else value.split(",")
        channels = bytes(round(255 * float(part) / _BRIGHTEST[model]) for part in parts)
    except (KeyError, ValueError, OverflowError):
        return colour[0]
    return f"{command}{{{channels.hex()}}}" if len(channels) == 3 else colour[0]


def _literal_text(tex: str) -> str:
    """In `\\text{num_heads}` the underscore is meant as it stands."""

    def escaped(found: re.Match[str]) -> str:
        return {"_": "\\_", "&": "\\&", "#": "\\#", "^": "\\textasciicircum{}"}.get(found[0], found[0])

    closes, parts, done = partners(tex), [], 0
    for group in re.finditer(TEXT_GROUP, tex):
        end = closes.get(group.end() - 1)
        if end and group.start() >= done:
            inside = re.sub(r"\$[^$]*\$|\\\(.*?\\\)|\\.|[_&^]|(?<!color\{)#(?!\d\})", escaped, tex[group.end() : end])
            parts += [tex[done : group.end()], inside]
            done = end
    return "".join(parts) + tex[done:]


def _standard_environments(tex: str) -> str:
    def in_its_row(tag: re.Match[str]) -> str:
        number = tag[2] if tag[1] else f"({tag[2]})"
        return f"\\qquad\\text{{{number}}}"

    def renamed(found: re.Match[str]) -> str:
        columns = "{rcl}" if found.groups() == ("begin", "eqnarray") else ""
        return f"\\{found[1]}{{{_ENVIRONMENTS[found[2]]}}}{columns}" if found[2] in _ENVIRONMENTS else found[0]

    tex = _TAG_OF_A_ROW.sub(in_its_row, tex)
    tex = re.sub(r"(\\begin\{array\})\s*\[[tcb]\]", r"\1", tex)  # KaTeX takes no position, and no @{} columns
    tex = re.sub(
        r"\\begin\{array\}\s*\{(?:[lcr| ]|@\{[^{}]*\})*\}", lambda spec: re.sub(r"@\{[^{}]*\}", "", spec[0]), tex
    )
    return re.sub(r"\\(begin|end) ?\{([a-z]+)\*?\}", renamed, tex)
