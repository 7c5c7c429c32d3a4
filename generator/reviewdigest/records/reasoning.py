"""A model's reasoning, which is taken out of every text as a record is read or added.

A reviewer may also write about these marks. So one in backticks, or in the middle of a sentence, is left alone.
"""

import re
from typing import Any

_TAG = "(?:seed:|mm:)?(?:think(?:ing)?|thoughts?|reasoning|scratchpad|reflection|inner_monologue)"
OPENING = (
    rf"<{_TAG}>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|start_thinking|think|inner_prefix)\|>|<\|channel>thought"
    r"|<\|(?:start\|>assistant<\|)?channel\|>analysis<\|message\|>"
)
CLOSING = (
    rf"</{_TAG}>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|end_thinking|/think|inner_suffix)\|>|<channel\|>"
    r"|<\|channel\|>final(?: ?<\|constrain\|> ?\w+)?<\|message\|>|\.\.\.done thinking\."
)
_MARK = re.compile(rf"```(?s:.*?)```|`[^`\n]*`|(?P<opening>{OPENING})|(?P<closing>{CLOSING})", re.IGNORECASE)
_ANY_MARK = re.compile(f"{OPENING}|{CLOSING}", re.IGNORECASE)
_END_OF_TURN = re.compile(r"<\|(?:return|end)\|>\s*\Z")
_SENTENCE_SO_FAR = re.compile(r"""(?:[^.!?\s][ \t]|(?:^|\s)["'“‘(\[*_$]+|[/{\\])\Z""")
_SENTENCE_GOES_ON = re.compile(r""" [a-z(]|[,.;:?)"'”’}]""")
_ONLY_NAMED = re.compile(r" ?(?:and|or|to|[,/…]|\.\.\.) ?")
_BETWEEN_ITEMS = "\x1e"


def without_reasoning(value: Any) -> Any:
    """A text, or a list of texts, less the reasoning in it. Any other value is returned as it is.

    Reasoning may run over several items of a list. Those become empty, so that the others keep their places.
    """
    if isinstance(value, str):
        return _said(value) if _may_have_mark(value) else value
    if not isinstance(value, list) or set(map(type, value)) != {str} or not _may_have_mark(" ".join(value)):
        return value
    items = [item.replace(_BETWEEN_ITEMS, " ") for item in value]
    return _said(_BETWEEN_ITEMS.join(items)).split(_BETWEEN_ITEMS)


def _may_have_mark(text: str) -> bool:
    """Looking for single characters first is many times faster."""
    has_sign = "<" in text or "◁" in text or "[T" in text or "[/" in text or "...done" in text
    return has_sign and bool(_ANY_MARK.search(text))


def _said(text: str) -> str:
    spans = _spans_of_reasoning(text)
    if not spans:
        return text
    kept, at = "", 0
    for start, end in sorted(spans):
        kept += text[at:start] + _BETWEEN_ITEMS * text.count(_BETWEEN_ITEMS, max(at, start), end)
        at = max(at, end)
    return _END_OF_TURN.sub("", kept + text[at:]).strip(" \r\n")


def _spans_of_reasoning(text: str) -> list[tuple[int, int]]:
    spans = []
    opened: list[re.Match[str]] = []
    for mark in _MARK.finditer(text):
        if mark["opening"]:
            opened.append(mark)
        elif mark["closing"] and opened:
            opening = opened.pop()
            if not _is_quoted(opening, mark):
                spans.append((opening.start(), mark.end()))
        elif mark["closing"] and not _is_named(mark):
            # The prompt held the opening mark. One that starts an item ends the reasoning of the items before it.
            item_start = text.rfind(_BETWEEN_ITEMS, 0, mark.start()) + 1
            spans.append((0 if item_start == mark.start() else item_start, mark.end()))
    for opening in opened:
        if not _is_named(opening):  # the answer was cut off before the reasoning ended
            spans.append((opening.start(), len(text)))
    return spans


def _is_quoted(opening: re.Match[str], closing: re.Match[str]) -> bool:
    """As in "the <think> and </think> tokens", or "an output such as <think>2 + 2</think> is scored"."""
    between = opening.string[opening.end() : closing.start()]
    if _ONLY_NAMED.fullmatch(between):
        return True
    return _continues_a_sentence(opening) and (_continues_a_sentence(closing) or _sentence_goes_on(closing))


def _is_named(mark: re.Match[str]) -> bool:
    """Whether a mark without a partner is a word of a sentence, perhaps its first."""
    if _continues_a_sentence(mark):
        return True
    follows_a_gap = not mark.string[max(0, mark.start() - 1) : mark.start()].strip()
    return follows_a_gap and _sentence_goes_on(mark)


def _continues_a_sentence(mark: re.Match[str]) -> bool:
    return bool(_SENTENCE_SO_FAR.search(mark.string[max(0, mark.start() - 4) : mark.start()]))


def _sentence_goes_on(mark: re.Match[str]) -> bool:
    return bool(_SENTENCE_GOES_ON.match(mark.string, mark.end()))
