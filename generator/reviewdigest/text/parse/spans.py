"""Lift formulas and code out of a text before Markdown can read their stars, bars and line starts.

Each leaves a numbered mark, which the `lifted` rules turn back into a token. Every search ahead
is bounded, so time stays linear.
"""

import re
import textwrap
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from reviewdigest.text.math.braces import partners
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.math.repair import DOUBLED, TEXT_GROUP, prepare
from reviewdigest.text.parse import escapes
from reviewdigest.text.parse.dollars import is_bracket_formula, is_dollar_formula
from reviewdigest.text.parse.quotes import unquoted
from reviewdigest.text.writing import is_cjk

MARK = re.compile("\x02(\\d+)\x03")
LONGEST_SPAN = 8000

_ENVIRONMENT = (
    r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math|subequations"
    r"|aligned|gathered|split|[dr]?cases|array|[pbBvV]?matrix|smallmatrix|CD)\*?"
)
# A pattern that starts with a bare class is found much faster than the alternatives below.
_CANDIDATE = re.compile(r"[$`\\\x08~:](?:(?<!:)|(?=//))")
_START = re.compile(
    rf"""(?P<dollar>\$)
    | (?P<ticks>`+|~~~+)
    | (?P<bracket>\\\\?[(\[])
    | (?P<environment>(?:\\\\?b|\x08)egin\ ?\{{(?P<name>{_ENVIRONMENT})\}})
    | \\[^A-Za-z]
    | (?:(?<=http)|(?<=https))://[!#-;=?-\[\]^_a-z|~]+
    | .""",
    re.VERBOSE,
)
_CODE_OR_COMMENT = re.compile(r"(?P<ticks>`+|~~~+)|(?P<comment>(?:(?<![^\n])[ \t]+)?<!--)|\\[\\`]")
_REST_OF_LINE = re.compile(r"[ \t]*\n")
_INSIDE_DOLLARS = re.compile(rf"{TEXT_GROUP}|\\\\|\\\$|\$|\n[ \t>]*\n")
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_FENCE_LINE = re.compile(r"[ \t]*[\w+#.-]*[ \t]*\n")
_RESERVED = re.compile("[\x00-\x03]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")


class Code(NamedTuple):
    text: str
    block: bool = False


class Lifted(NamedTuple):
    text: str
    spans: list[Formula | Code]
    repairs: list[str]


_Found = tuple[int, Formula | Code] | None  # where a span ends, and what it is


def lift(source: str) -> Lifted:
    return _Scanner(source).run()


def without_comments(source: str) -> tuple[str, bool]:
    """The text less each `<!-- comment -->` outside code, and whether the last was never closed."""
    return _Scanner(source).without_comments() if "<!--" in source else (source, False)


class _Scanner:
    def __init__(self, text: str) -> None:
        self._is_printable = text.replace("\n", " ").isprintable()
        if not self._is_printable:
            text = _RESERVED.sub(" ", _TERMINAL_COLOUR.sub("", text).replace("\r\n", "\n"))
        self.text = text
        self.repairs: list[str] = []
        self._unclosed_fences: set[str] = set()

    @cached_property
    def _closes(self) -> dict[int, int]:
        return partners(self.text)

    def run(self) -> Lifted:
        parts: list[str] = []
        spans: list[Formula | Code] = []
        done = at = 0
        while (candidate := _CANDIDATE.search(self.text, at)) and (start := _START.match(self.text, candidate.start())):
            at = start.end()
            if (rule := _RULES.get(start.lastgroup)) and (found := rule(self, start)):
                parts += [self._prose(self.text[done : start.start()]), f"\x02{len(spans)}\x03"]
                spans.append(found[1])
                done = at = found[0]
        return Lifted("".join(parts) + self._prose(self.text[done:]), spans, self.repairs)

    def without_comments(self) -> tuple[str, bool]:
        text = self.text
        parts: list[str] = []
        done = at = 0
        while start := _CODE_OR_COMMENT.search(text, at):
            at = start.end()
            if start["ticks"] and (found := self.code(start)):
                at = found[0]
            elif start["comment"]:
                before, close = text[done : start.start()], text.find("-->", at - 2)
                if close < 0:
                    return "".join(parts) + before, True
                done = at = close + len("-->")
                starts_line = text[start.start() - 1 : start.start()] in "\n"
                if starts_line and (rest := _REST_OF_LINE.match(text, at)):
                    done = at = rest.end()  # an empty line in its place would end a list or a table
                parts.append(before)
        return "".join(parts) + text[done:], False

    def _prose(self, text: str) -> str:
        if self._is_printable:
            return text
        restored = escapes.restore_in_prose(text)
        if restored != text:
            self.repairs.append(escapes.EATEN)
        return escapes.without_controls(restored)

    def _formula(self, tex: str, display: bool, dollars: str = "") -> Formula:
        formula, repairs = prepare(tex, display, dollars)
        self.repairs += repairs
        return formula

    def dollars(self, start: re.Match[str]) -> _Found:
        text, at = self.text, start.start()
        dollars = "$$" if text.startswith("$$", at) else "$"
        close = self._closing_dollar(at + len(dollars), across_paragraphs=dollars == "$$")
        if close is None or not text.startswith(dollars, close):
            return None
        body, end = unquoted(text, at + len(dollars), close), close + len(dollars)
        if dollars == "$$":
            accepted = is_bracket_formula(body, display=False) and not _holds_paragraph(body)
        else:
            accepted = is_dollar_formula(body, _neighbour(text[at - 1 : at]), _neighbour(text[end : end + 1]))
        return (end, self._formula(body, dollars == "$$", dollars)) if accepted else None

    def _closing_dollar(self, at: int, across_paragraphs: bool) -> int | None:
        limit = at + LONGEST_SPAN
        while found := _INSIDE_DOLLARS.search(self.text, at, limit):
            at = found.end()
            if found[0] == "$":
                return found.start()
            if found[0].endswith("{"):  # \text{if $x$} holds dollars of its own
                at = self._closes.get(at - 1, at)
            elif found[0].endswith("\n") and not across_paragraphs:
                break
        return None

    def brackets(self, start: re.Match[str]) -> _Found:
        opener, display = start[0], start[0].endswith("[")
        closer = opener[:-1] + ("]" if display else ")")
        pattern = re.compile(rf"{TEXT_GROUP}|{re.escape(closer)}|{re.escape(opener)}|\\\\")
        at, limit = start.end(), start.end() + LONGEST_SPAN
        while (found := pattern.search(self.text, at, limit)) and found[0] != opener:
            at = self._closes.get(found.end() - 1, found.end()) if found[0].endswith("{") else found.end()
            if found[0] == closer:
                body = unquoted(self.text, start.end(), found.start())
                if not is_bracket_formula(body, display) or _holds_paragraph(body):
                    break
                self.repairs += [DOUBLED] * (len(opener) == 3)
                return at, self._formula(body, display)
        return None

    def environment(self, start: re.Match[str]) -> _Found:
        ends = re.compile(rf"(egin|\\end) ?\{{{re.escape(start['name'])}\}}")
        depth = 1
        for found in ends.finditer(self.text, start.end(), start.end() + LONGEST_SPAN):
            depth += 1 if found[1] == "egin" else -1
            if depth == 0:
                return found.end(), self._formula(unquoted(self.text, start.start(), found.end()), display=True)
            if depth > 4:
                break
        return None

    def code(self, start: re.Match[str]) -> _Found:
        ticks = start[0]
        if len(ticks) >= 3 and (fenced := self._fence(start)):
            return fenced
        if ticks[0] != "`" or len(ticks) > 8:
            return None
        close = re.compile(f"(?<!`){ticks}(?!`)").search(self.text, start.end(), start.end() + LONGEST_SPAN)
        if not close:
            return None
        body, after = unquoted(self.text, start.end(), close.start()), self.text[close.end() : close.end() + 1]
        # In TeX's ``one'' and ``two'', what would close the code opens the next quotation.
        opens_another = (body[-1] in " \n([" and not body[0].isspace()) or _neighbour(after).isalnum()
        if (opens_another and re.search("['\"’”]", body)) or _BLANK_LINE.search(body) or body.isspace():
            return None
        body = escapes.without_controls(body).replace("\n", " ")
        return close.end(), Code(body[1:-1] if body[0] == body[-1] == " " else body)

    def _fence(self, start: re.Match[str]) -> _Found:
        ticks = start[0]
        indent = self.text[max(0, start.start() - 40) : start.start()].rpartition("\n")[2]
        opening = _FENCE_LINE.match(self.text, start.end())
        if indent.strip("> \t") or not opening or len(ticks) > 8 or ticks in self._unclosed_fences:
            return None
        margin = r"[ \t>]*" if ">" in indent else r"[ \t]*"
        close = re.compile(rf"\n{margin}{ticks}+(?=[ \t]*(?:\n|\Z))").search(self.text, opening.end() - 1)
        if not close:
            self._unclosed_fences.add(ticks)
            return None
        body = unquoted(self.text, opening.end() - 1, close.start())[1:]
        return close.end(), Code(textwrap.dedent(escapes.without_controls(body)), block=True)


_RULES: dict[str | None, Callable[[_Scanner, re.Match[str]], _Found]] = {
    "dollar": _Scanner.dollars,
    "ticks": _Scanner.code,
    "bracket": _Scanner.brackets,
    "environment": _Scanner.environment,
}


def _neighbour(character: str) -> str:
    """Chinese and Japanese letters touch a span where others leave a space."""
    return " " if is_cjk(character) else character


def _holds_paragraph(body: str) -> bool:
    """A blank line inside a display is harmless, but one before a sentence means the delimiters are no pair."""
    return bool(re.search(r"\n[ \t]*\n[A-Z][a-z]* [a-z]{2,} [a-z]", body))
