"""Tokens to Markdown that GitHub and other readers show as the writer meant it."""

import re
import textwrap
from collections.abc import Sequence
from itertools import groupby

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from reviewdigest.text.math.formula import Formula
from reviewdigest.text.math.plain_math import Macros, plain_math
from reviewdigest.text.output.to_plain import inline_as_plain

_WOULD_EAT = re.compile(
    r"""[*`$\\_<\]&~](?:
      (?<=[*`$]) | (?<=\\)(?![^\W_]|[ ]) | (?<=_)(?:(?<![^\W_]_)|(?![^\W_]))
    | (?<=<)(?=[A-Za-z/!?]|[^\s<>@]{1,64}@) | (?<=\])(?=\() | (?<=&)(?=\#?\w{1,32};) | (?<=~)(?:(?=~)|(?<![ (]~))
    )""",
    re.VERBOSE,
)
# The place before the sign that would make a line a list, heading, quotation, rule, table or link definition.
_WOULD_START_A_BLOCK = re.compile(
    r"^(?:\d{1,9}(?=[.)](?: |\\?$))|(?=[-+](?: |\\?$)|#{1,6}(?: |$)|>|[-|: ]*-[-|: ]*$|\[[^\]\n]*\]:))|(?<=\n)(?==+$)",
    re.MULTILINE,
)
_STARTS_A_BLOCK = re.compile(r"[|>]|```|#+ |[-+*] |\d+[.)] |___")
_BRACKET = re.compile(r"\[|\](?!\()")
_STYLES = {"em": "*", "strong": "**", "s": "~~"}


def to_markdown(tokens: Sequence[Token], plain_math: bool, macros: Macros) -> str:
    return "\n\n".join(_Writer(plain_math, macros).blocks(SyntaxTreeNode(tokens)))


def checklist_item(label: str, markdown: str) -> str:
    """A table, list or code block cannot share the line of the box, so it starts below."""
    gap = "\n\n" if _STARTS_A_BLOCK.match(markdown) else ""
    return _hanging("- ", f"[ ] {label}".rstrip() + gap + markdown if gap else f"[ ] {label}{markdown}").rstrip()


def escape_markdown(text: str) -> str:
    return _WOULD_EAT.sub(r"\\\g<0>", text)


def escape_line_starts(markdown: str) -> str:
    return _WOULD_START_A_BLOCK.sub(r"\g<0>\\", markdown)


def formula_as_markdown(formula: Formula) -> str:
    if _is_sensitive(formula):
        return f"${_code(formula.tex)}$"
    return f"$${formula.tex}$$" if formula.display else f"${formula.tex}$"


def _is_sensitive(formula: Formula) -> bool:
    return bool(_WOULD_EAT.search(formula.tex))


class _Writer:
    def __init__(self, plain_math: bool, macros: Macros) -> None:
        self._plain_math = plain_math
        self._macros = macros

    def blocks(self, parent: SyntaxTreeNode) -> list[str]:
        return [block for node in parent.children if (block := self._block(node))]

    def _block(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "inline":
                return escape_line_starts(self._inline(_children(node)).strip())
            case "paragraph":
                return self._paragraph(_children(node.children[0]))
            case "heading":
                return f"{'#' * max(3, int(node.tag[1]))} {self._line(node)}"
            case "bullet_list" | "ordered_list":
                return "\n".join(map(self._item, node.children))
            case "blockquote":
                return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(self.blocks(node)).split("\n"))
            case "table":
                rows = [[self._line(cell) for cell in row.children] for part in node.children for row in part.children]
                rows.insert(1, ["---"] * len(rows[0]))
                return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows)
            case "hr":
                return "___"
        return _fenced(node.content)

    def _item(self, item: SyntaxTreeNode) -> str:
        marker = f"{item.info}{item.markup} "
        return _hanging(marker, "\n\n".join(self.blocks(item)))

    def _line(self, node: SyntaxTreeNode) -> str:
        return self._inline(_children(node.children[0])).replace("\\\n", "<br>")

    def _paragraph(self, tokens: Sequence[Token]) -> str:
        """A display that needs protection gets a block, since GitHub's safe form is only for inline formulas."""
        blocks, start, depth = [], 0, 0
        for number, token in enumerate(tokens):
            depth += token.nesting
            formula = token.meta.get("formula")
            if formula and formula.display and not depth and not self._plain_math and _is_sensitive(formula):
                blocks += [self._lines(tokens[start:number]), _fenced(formula.tex, "math")]
                start = number + 1
        return "\n\n".join(filter(None, [*blocks, self._lines(tokens[start:])]))

    def _lines(self, tokens: Sequence[Token]) -> str:
        return escape_line_starts(re.sub(r"\\\n +", "\\\\\n", self._inline(tokens)).strip(" "))

    def _inline(self, tokens: Sequence[Token]) -> str:
        parts: list[str] = []
        address = ""
        for is_text, run in groupby(self._simplified(tokens), lambda token: token.type == "text"):
            if is_text:  # escaped as a whole, since what a sign means depends on its neighbours
                text = escape_markdown("".join(token.content for token in run))
                parts.append(_BRACKET.sub(r"\\\g<0>", text) if address else text)
                continue
            for token in run:
                if token.type == "link_open":
                    address = _address(token.attrs["href"])
                    if parts and parts[-1].endswith("!"):  # or the link would be an image
                        parts[-1] = parts[-1][:-1] + "\\!"
                    parts.append("[")
                elif token.type == "link_close":
                    parts.append(f"]({address})")
                    address = ""
                else:
                    parts.append(_markup(token))
        return "".join(parts)

    def _simplified(self, tokens: Sequence[Token]) -> list[Token]:
        """What Markdown has no form for becomes text, and TeX's typewriter type becomes code."""
        simplified: list[Token] = []
        starts: list[tuple[int, int]] = []
        for number, token in enumerate(tokens):
            if token.type == "style_open" and token.tag in ("sup", "sub", "code"):
                starts.append((number, len(simplified)))
            elif token.type == "style_close" and token.tag in ("sup", "sub", "code"):
                first, kept = starts.pop()
                text = inline_as_plain(tokens[first : number + 1], self._macros)
                simplified[kept:] = [Token("code_inline" if token.tag == "code" else "text", "", 0, content=text)]
            elif token.type == "formula" and self._plain_math:
                simplified.append(Token("text", "", 0, content=plain_math(token.meta["formula"].tex, self._macros)))
            elif token.type in ("script", "text_special", "softbreak") or token.tag in ("span", "u"):
                simplified.append(Token("text", "", 0, content=" " if token.tag == "br" else token.content))
            else:
                simplified.append(token)
        return simplified


def _markup(token: Token) -> str:
    match token.type:
        case "formula":
            return formula_as_markdown(token.meta["formula"])
        case "code_inline":
            return _code(token.content)
        case "hardbreak":
            return "\\\n"
        case "image":
            return f"![{escape_markdown(token.content)}]({_address(token.attrs['src'])})"
    return _STYLES.get(token.tag, "")


def _children(inline: SyntaxTreeNode) -> Sequence[Token]:
    return (inline.token and inline.token.children) or ()


def _address(target: object) -> str:
    return re.sub(r"[()]", r"\\\g<0>", str(target))


def _code(text: str) -> str:
    if "`" not in text:
        return f"`{text}`" if text else ""
    ticks = _more_ticks(text, 2)
    return f"{ticks} {text} {ticks}"


def _fenced(text: str, language: str = "") -> str:
    ticks = _more_ticks(text, 3)
    return "\n".join([ticks + language, text.removesuffix("\n"), ticks])


def _more_ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _hanging(marker: str, text: str) -> str:
    return marker + textwrap.indent(text, " " * len(marker)).lstrip(" ")
