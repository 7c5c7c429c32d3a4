"""Text to markdown-it tokens, by a list of named rules."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from reviewdigest.text.form import BY_THE_EDITOR, LABELS, ONE_LINE
from reviewdigest.text.form import Form as Form
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.parse import block_rules, emphasis, inline_rules, lines, tex_rules, token_rules
from reviewdigest.text.parse.outline import name_headings
from reviewdigest.text.parse.spans import Code

_INLINE_RULES = (
    inline_rules.plain_run,
    inline_rules.lifted_span,
    inline_rules.bare_script,
    emphasis.emphasis,
    emphasis.struck_out,
    inline_rules.line_break,
    inline_rules.written_link,
    inline_rules.bare_link,
    tex_rules.tex_accent,
    tex_rules.tex_style,
    tex_rules.tex_link,
    tex_rules.tex_symbol,
    tex_rules.escaped_brackets,
    tex_rules.tex_escape,
)
_BLOCK_RULES = (
    block_rules.lifted_block,
    block_rules.guarded_table,
    block_rules.guarded_quote,
    block_rules.guarded_rule,
    block_rules.guarded_list,
    block_rules.guarded_heading,
)
_BLOCK_START = re.compile(r"[ \t]*(?:[-+*#>]|\d+[.)])|\x02\d+\x03\s*$")
_SPACES = re.compile(r"[^\S\xa0]+")


def parse(text: str, spans: Sequence[Formula | Code], form: Form) -> list[Token]:
    """`text` and `spans` are as `lift` gives them."""
    env: dict[str, Any] = {"spans": spans, "links": form not in LABELS, "by_the_editor": form in BY_THE_EDITOR}
    if form in ONE_LINE:
        return [_inline(_SPACES.sub(" ", text).strip(), env)]
    tokens = document_parser().parse(text, env) if form is Form.DOCUMENT else _blocks(text, env)
    if form in BY_THE_EDITOR:
        name_headings(tokens)
    return tokens


def _blocks(text: str, env: dict[str, Any]) -> list[Token]:
    if "\n" in text or _BLOCK_START.match(text):
        text = lines.with_deep_sublists(lines.with_lead_ins_apart(lines.with_markdown_breaks(text)))
        return review_parser().parse(text, env | {"bullets": lines.survey_bullets(text)})
    text = text.strip(" \t")
    return [Token("paragraph_open", "p", 1), _inline(text, env), Token("paragraph_close", "p", -1)] if text else []


def _inline(text: str, env: dict[str, Any]) -> Token:
    parser = review_parser()
    return Token("inline", "", 0, children=parser.inline.parse(text, parser, env, []))


@cache
def review_parser() -> MarkdownIt:
    """Only the rules named here apply: no raw HTML, images, entities, references or typographer."""
    parser = MarkdownIt("zero", {"html": False, "maxNesting": 100})
    for inline_rule in _INLINE_RULES:
        parser.inline.ruler.push(f"review_{inline_rule.__name__}", inline_rule)
    for block_rule in _BLOCK_RULES:
        ends = ["paragraph", "blockquote"]  # tables end where the rules listed under "blockquote" begin
        if block_rule is block_rules.guarded_rule:
            ends.append("list")  # `* * *` is no item
        parser.block.ruler.before("paragraph", block_rule.__name__, block_rule, {"alt": ends})
    parser.inline.ruler.disable("text")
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
    return _with_token_rules(parser)


def _with_token_rules(parser: MarkdownIt) -> MarkdownIt:
    for rule in (token_rules.count_on_from_one, token_rules.breaks_in_cells):
        parser.core.ruler.push(rule.__name__, rule)
    return parser
