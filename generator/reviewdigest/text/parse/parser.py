"""Text to markdown-it tokens, by a list of named rules."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType

from reviewdigest.text.form import BY_THE_EDITOR, LABELS, ONE_LINE, Form
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.parse import block_rules, emphasis, inline_rules, lines, tex_rules, token_rules
from reviewdigest.text.parse.outline import mark_directions, name_headings
from reviewdigest.text.parse.spans import Code
from reviewdigest.text.parse.tables import with_tidy_tables
from reviewdigest.text.writing import direction_of, has_right_to_left

# Each rule stands under the characters that its markup can start with, so that no other is tried there.
_INLINE_RULES = {
    "\x02": (inline_rules.lifted_span,),
    "\n": (inline_rules.line_break,),
    "&": (inline_rules.entity,),
    "^": (inline_rules.bare_script,),
    "_": (inline_rules.bare_script, emphasis.emphasis),
    "*": (emphasis.emphasis,),
    "~": (emphasis.struck_out,),
    **dict.fromkeys("[!", (inline_rules.written_link,)),
    **dict.fromkeys("h<", (inline_rules.bare_link,)),
    **dict.fromkeys(
        "\\{",
        (
            tex_rules.tex_accent,
            tex_rules.tex_style,
            tex_rules.tex_link,
            tex_rules.tex_symbol,
            tex_rules.escaped_brackets,
            tex_rules.tex_escape,
        ),
    ),
}
_BLOCK_RULES = {
    ">": (block_rules.guarded_quote,),
    "#": (block_rules.guarded_heading,),
    **dict.fromkeys("_=", (block_rules.guarded_rule,)),
    **dict.fromkeys("-*", (block_rules.guarded_rule, block_rules.guarded_list)),
    **dict.fromkeys("+0123456789", (block_rules.guarded_list,)),
}
_ROW_RULES = (block_rules.guarded_table, block_rules.typed_rows)
_BLOCK_START = re.compile(r"[ \t]*(?:[-+*#>]|\d+[.)])|\x02\d+\x03\s*$")
_SPACES = re.compile(r"[^\S\xa0]+")


def parse(text: str, spans: Sequence[Formula | Code], form: Form) -> list[Token]:
    """`text` and `spans` are as `lift` gives them."""
    env: dict[str, Any] = {"spans": spans, "links": form not in LABELS, "by_the_editor": form in BY_THE_EDITOR}
    if form in ONE_LINE:
        return [_inline(_SPACES.sub(" ", inline_rules.on_one_line(text)).strip(), env)]
    text = with_tidy_tables(text)
    tokens = document_parser().parse(text, env) if form is Form.DOCUMENT else _blocks(text, env)
    if form in BY_THE_EDITOR:
        name_headings(tokens)
    if has_right_to_left(text):
        mark_directions(tokens, direction_of(text))
    return tokens


def _blocks(text: str, env: dict[str, Any]) -> list[Token]:
    if "\n" in text or _BLOCK_START.match(text):
        text = lines.with_deep_sublists(lines.with_lead_ins_apart(lines.with_markdown_breaks(text)))
        return review_parser().parse(text, env | {"bullets": lines.survey_bullets(text)})
    text = text.strip(" \t")
    return [Token("paragraph_open", "p", 1), _inline(text, env), Token("paragraph_close", "p", -1)] if text else []


def _inline(text: str, env: dict[str, Any]) -> Token:
    return Token("inline", "", 0, children=_inline_tokens(text, env))


def _inline_tokens(text: str, env: EnvType) -> list[Token]:
    if inline_rules.may_have_markup(text):
        parser = review_parser()
        return parser.inline.parse(text, parser, env, [])
    return [Token("text", "", 0, content=text)] if text else []


def _parse_inlines(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline":
            token.children = _inline_tokens(token.content, state.env)


def _any_inline(state: StateInline, silent: bool) -> bool:
    """A plain run, and the markup that ends it. A sign that no rule takes is text."""
    inline_rules.plain_run(state)
    if state.pos == state.posMax:
        return True
    sign = state.src[state.pos]
    for rule in _INLINE_RULES.get(sign, ()):
        if rule(state, silent):
            return True
    return inline_rules.keep(state, sign, state.pos + 1)


def _any_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    line = block_rules.line_at(state, start)
    if line[:1] == "\x02" and block_rules.lifted_block(state, start, end, silent):
        return True
    for rule in _BLOCK_RULES.get(line[:1], ()) + (_ROW_RULES if "|" in line else ()):
        if rule(state, start, end, silent):
            return True
    return not silent and block_rules.paragraph_of_one_line(state, start, line)


@cache
def review_parser() -> MarkdownIt:
    """Only the rules named here apply: no raw HTML, images, references or typographer."""
    parser = MarkdownIt("zero", {"html": False, "maxNesting": 100})
    # Tables end where the rules listed under "blockquote" begin.
    parser.block.ruler.before("paragraph", "any_block", _any_block, {"alt": ["paragraph", "blockquote"]})
    parser.block.ruler.push("rule_is_no_item", block_rules.guarded_rule, {"alt": ["list"]})  # as in `* * *`
    parser.core.ruler.at("inline", _parse_inlines)
    parser.inline.ruler.at("text", _any_inline)
    # The rules that join neighbouring text tokens take quadratic time, and rendering does not need them.
    parser.inline.ruler2.enableOnly(["balance_pairs", "emphasis"])
    parser.core.ruler.disable("text_join")
    return _with_token_rules(parser)


@cache
def document_parser() -> MarkdownIt:
    """The editor means Markdown, so this is CommonMark with tables and math, and still no raw HTML."""
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("code")
    parser.block.ruler.before("table", "lifted_block", block_rules.lifted_block, {"alt": ["paragraph", "blockquote"]})
    parser.inline.add_terminator_char("\x02")
    parser.inline.ruler.before("newline", "lifted_span", inline_rules.lifted_span)
    parser.inline.ruler.before("newline", "wrap_without_space", inline_rules.wrap_without_space)
    parser.inline.ruler.before("emphasis", "emphasis_without_spaces", emphasis.emphasis_without_spaces)
    return _with_token_rules(parser)


def _with_token_rules(parser: MarkdownIt) -> MarkdownIt:
    for rule in (token_rules.count_on_from_one, token_rules.breaks_in_cells, token_rules.widths_of_tables):
        parser.core.ruler.push(rule.__name__, rule)
    return parser
