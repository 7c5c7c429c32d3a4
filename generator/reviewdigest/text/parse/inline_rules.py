"""Inline rules for plain runs, lifted spans, line breaks, links and bare scripts.

No rule here looks ahead by running other rules, so only those that serve CommonMark's parser are ever called in
silent mode.
"""

import re

from markdown_it.rules_inline.state_inline import StateInline
from markdown_it.token import Token

from reviewdigest.text.math.braces import partners
from reviewdigest.text.math.formula import Formula
from reviewdigest.text.math.symbols import with_symbols
from reviewdigest.text.parse.entities import ENTITY, decoded
from reviewdigest.text.parse.spans import MARK, Code
from reviewdigest.text.writing import is_unspaced

# Where any inline rule might apply, found by its first sign, which is fast. An underscore inside a word never
# starts one. A link is found by its colon, and an image by its bracket.
_SPECIAL = re.compile(
    r"""[\n\x02\\*\[{^_:~&](?:
      (?<=[\n\x02\\*]) | (?<=\[)(?!\d{1,3}\][^(]) | (?<=\{)(?=\\) | (?<=\^)(?=\{) | (?<=~)(?=~)
    | (?<=&)(?=\#?\w{1,32};)
    | (?<=_)(?:(?<![A-Za-z0-9]_)|(?![A-Za-z0-9])) | (?:(?<=http:)|(?<=https:))(?=//)
    )""",
    re.VERBOSE,
)
_LEAD_IN = re.compile(r"(?:<?https?:|!\[)\Z")
_BREAK = re.compile(r"\n[ \t]*")
# A long line that stops inside a sentence, before one that does not start like an item.
_WRAP_WITHOUT_SPACE = re.compile(r"(?:(?<=[^\n]{14}\w)|(?<=[，、]))\n[ \t]*+(?![（【\u3000・]|\w{1,4}[、：．）])")
_LETTER_AFTER_LATIN = re.compile(r"(?<=[A-Za-z\d])([^\x00-\x7f])[^/]*\Z")

MOST_LEVELS = 12
_ADDRESS = r"""https?://[\w\[](?:[^\s<>()"`\\{}\x02\u3000-\u303f\uff00-\uffef“”’]|\([^\s<>()"\x02]{0,200}\)){0,2000}+"""
# A path from the site's root, an anchor, or a file or folder nearby; never `//host`, a scheme, or the x of `[i](x)`.
_LOCAL = re.compile(r"(?!//)(?:(?:[/#]|\.\.?/)[^:\\\x02]*|[\w%/.-]+(?:\.[A-Za-z]\w{1,4}|/)(?:[#?][^:\\\x02]*)?)")
_BARE_LINK = re.compile(rf"<({_ADDRESS})>|({_ADDRESS})")
_WRITTEN_LINK = re.compile(
    r"(!?)\[((?:[^\[\]]|\[[^\[\]]{0,40}\]){0,400}+)\]\(((?:[^\s()]|\([^\s()]{0,200}\)){1,2000}+)\)"
)


def may_have_markup(text: str) -> bool:
    return _SPECIAL.search(text) is not None


def plain_run(state: StateInline) -> None:
    found = _SPECIAL.search(state.src, state.pos, state.posMax)
    if found and found[0] in ":[":
        found = _LEAD_IN.search(state.src, max(state.pos, found.start() - 6), found.end()) or found
    end = found.start() if found else state.posMax
    if end > state.pos:
        keep(state, state.src[state.pos : end], end)


def lifted_span(state: StateInline, silent: bool) -> bool:
    mark = MARK.match(state.src, state.pos)
    if not mark:
        return False
    state.pos = mark.end()
    if silent:
        return True
    span = state.env["spans"][int(mark[1])]
    if isinstance(span, Formula):
        state.push("formula", "", 0).meta = {"formula": span}
    else:
        state.push("code_inline", "code", 0).content = span.text
    return True


def entity(state: StateInline, silent: bool) -> bool:
    found = ENTITY.match(state.src, state.pos, state.posMax)
    return found is not None and bool(text := decoded(found[0])) and keep_literal(state, text, found.end())


def on_one_line(text: str) -> str:
    return _BREAK.sub(lambda found: "" if _needs_no_space(found) else found[0], text)


def _needs_no_space(line_end: re.Match[str]) -> bool:
    text, start, end = line_end.string, line_end.start(), line_end.end()
    return is_unspaced(text[start - 1 : start]) and is_unspaced(text[end : end + 1])


def wrap_without_space(state: StateInline, silent: bool) -> bool:
    """For the editor's pages, where a line break only wraps."""
    line_end = _BREAK.match(state.src, state.pos)
    if line_end and _needs_no_space(line_end):
        state.pos = line_end.end()
        return True
    return False


def line_break(state: StateInline, silent: bool) -> bool:
    """A break before a small letter only wraps a sentence. Any other was meant, as before "(b)"."""
    if (line_end := _BREAK.match(state.src, state.pos)) and _needs_no_space(line_end):
        if not _WRAP_WITHOUT_SPACE.match(state.src, state.pos):
            state.push("hardbreak", "br", 0).meta = {"is_unspaced": True}
        state.pos = line_end.end()
        return True
    before, after = state.src[state.pos - 1], state.src[state.pos + 1 : state.pos + 40].lstrip(" \t")
    wraps = (after[:1].islower() and after[1:2] not in ").") or after.startswith("\x02") or before == "\x03"
    state.pending = state.pending.rstrip(" ")
    state.push("softbreak" if wraps and not state.src.endswith("  ", 0, state.pos) else "hardbreak", "br", 0)
    state.pos += 1
    return True


def written_link(state: StateInline, silent: bool) -> bool:
    """`[text](https://…)`. Images, other schemes and indexing such as `f[i](x)` stay as typed."""
    found = _WRITTEN_LINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if state.env["by_the_editor"] and _is_local(state, found):
        return _image(state, found) if found[1] else link(state, found[3], *found.span(2), found.end())
    if found[1]:
        return "\x02" not in found[0] and keep_literal(state, found[0], found.end())
    return bool(found[2].strip()) and may_link(state, found[3]) and link(state, found[3], *found.span(2), found.end())


def _is_local(state: StateInline, found: re.Match[str]) -> bool:
    is_indexing = not found[1] and state.src[found.start() - 1 : found.start()].isalnum()
    return bool(_LOCAL.fullmatch(found[3])) and not is_indexing and bool(found[1] or not state.linkLevel)


def _image(state: StateInline, found: re.Match[str]) -> bool:
    spans = state.env["spans"]
    words = MARK.sub(lambda mark: _source(spans[int(mark[1])]), found[2])
    image = state.push("image", "img", 0)
    image.attrs["src"], image.content, image.children = found[3], words, [Token("text", "", 0, content=words)]
    state.pos = found.end()
    return True


def _source(span: Formula | Code) -> str:
    return span.source() if isinstance(span, Formula) else span.text


def bare_link(state: StateInline, silent: bool) -> bool:
    found = _BARE_LINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    address = found[1] or _without_words_after(found[2]).rstrip(".,:;!?'*_]")
    end = found.end() if found[1] else state.pos + len(address)
    in_a_tag = state.src.endswith(('="', "='", "="), 0, state.pos)
    if in_a_tag or not may_link(state, address):
        return keep_literal(state, state.src[state.pos : end], end)
    state.push("link_open", "a", 1).attrs["href"] = address
    state.push("text_special", "", 0).content = address
    state.push("link_close", "a", -1)
    state.pos = end
    return True


def _without_words_after(address: str) -> str:
    """No space ends an address in Chinese or Japanese. One that holds their letters has them after a sign."""
    words = _LETTER_AFTER_LATIN.search(address)
    return address[: words.start()] if words and is_unspaced(words[1]) else address


def bare_script(state: StateInline, silent: bool) -> bool:
    """`x^{2}` and `x_{i}`. Everything inside is kept, so a copy of the text gives the source."""
    if not state.src.startswith(("^{", "_{"), state.pos):
        return False
    close = group_end(state, state.pos + 1)
    if close is None or close == state.pos + 2 or "\x02" in state.src[state.pos : close]:
        return False
    state.push("script", "", 0).content = with_symbols(state.src[state.pos : close + 1])
    state.pos = close + 1
    return True


def keep(state: StateInline, text: str, end: int) -> bool:
    state.append_pending(text)
    state.pos = end
    return True


def keep_literal(state: StateInline, text: str, end: int) -> bool:
    """As `keep`, for a text in which no script is looked for."""
    state.push("text_special", "", 0).content = text
    state.pos = end
    return True


def group_end(state: StateInline, brace: int) -> int | None:
    """Where the group that opens at `brace` closes, if it does so nearby and is not nested absurdly."""
    known = state.env.setdefault("braces", {})
    if state.src not in known:
        known[state.src] = partners(state.src)
    close: int | None = known[state.src].get(brace)
    return close if close and close < min(state.posMax, brace + 2000) and state.level < MOST_LEVELS else None


def may_link(state: StateInline, address: str) -> bool:
    return state.env["links"] and not state.linkLevel and bool(re.fullmatch(_ADDRESS, address))


def link(state: StateInline, address: str, start: int, stop: int, end: int) -> bool:
    state.push("link_open", "a", 1).attrs["href"] = address
    state.linkLevel += 1
    parse_part(state, start, stop, end)
    state.linkLevel -= 1
    state.push("link_close", "a", -1)
    return True


def parse_part(state: StateInline, start: int, stop: int, end: int) -> None:
    """Parse from `start` to `stop`, then go on at `end`."""
    limit = state.posMax
    state.pos, state.posMax = start, stop
    state.md.inline.tokenize(state)
    state.pos, state.posMax = end, limit
