"""Whether what stands between two delimiters is a formula, or prose between two prices."""

import re
from functools import lru_cache

_TEX = re.compile(r"\\[A-Za-z]|[\^_]\{|\^\w|[\a\b\v\f]|[\t\r][a-z]")
_NOT_PROSE = re.compile(r"\{[^{}]*\}|\\[A-Za-z]+")
_WORD = re.compile(r"(?<![\w^.])[A-Za-z][a-z]+(?![\w(^])|[\u3000-\u9fff\uac00-\ud7af\uff0c\uff1b]+")
_FUNCTION = re.compile(r"a?(?:sin|cos|tan)h?|log|ln|exp|m(?:in|ax|od)|lim|sup|inf|de[tg]|dim|arg|gcd|tr|d[a-z]")
_SHORT_WORDS = frozenset(
    ("an", "as", "at", "be", "by", "if", "in", "is", "it", "of", "on", "or", "so", "to", "vs", "we")
)
_AMOUNT = re.compile(r" ?\d[\d,.]*(?:[kKmMBT]|bn)?(?![\w^\\])")
_CURRENCY = re.compile(r"[ (](?:US|AU|CA|NZ|HK|SG)\Z")
_TERM = r"\(*[\w.]+\)*"
_ARITHMETIC = re.compile(rf"{_TERM}(?: ?[-+−*/=<>≤≥×] ?{_TERM})+(?<!\.)")
_CITATION = re.compile(r"(?:[\d\s,;–-]|R(?=\d))*|[A-Za-z]{3}[\w .,]*")


@lru_cache(maxsize=1 << 14)
def is_dollar_formula(body: str, before: str, after: str) -> bool:
    """`before` and `after` are the characters just outside the dollars, or empty."""
    if not body.strip():
        return False
    if len(body) == 1:
        return True
    words = _words(body) if " " in body or not body.isascii() else 0
    priced = bool(_AMOUNT.match(body))
    closes_like_opener = (body[-1].isspace() or body[-1] in '(["“~') and (after.isalnum() or after in ("\\", "|"))
    if (before, body[0]) in (("(", ")"), ("[", "]")) or (body[-1], after) == ("(", ")"):  # Cost ($) and gain ($)
        return False
    if priced and words and not after.isalnum() and not _CURRENCY.search(body) and _ARITHMETIC.fullmatch(body):
        return True  # $1 - alpha$
    if priced and (_CURRENCY.search(body) or (words and (after.isdigit() or closes_like_opener)) or words > 2):
        return False
    if _TEX.search(body):
        return not (words and body[-1].isspace() and not body[0].isspace() and (closes_like_opener or words > 2))
    if words and (body[0] == "/" or (before.isalpha() and after.isalpha() and after.isascii())):  # $/kWh, df$name
        return False
    if priced and after.isdigit():  # $5-$10, but not $2<$3
        return body.rstrip()[-1] in "<>"
    if before.isdigit() and body[-1].isdigit() and not body[0].isalnum():  # 5$ and 10$
        return False
    if after.isalpha() and re.fullmatch(r"[A-Z_]{2,}[/:;.,= -]+|\{\w+\}[/:;.,= -]+", body):  # $HOME/$USER
        return False
    if closes_like_opener:
        return not words and not priced and body[-1].isspace() and (body[0].isspace() or body.rstrip()[-1] in "=<>")
    if priced:
        return not words and not (after.isalnum() and body[-1] in ",/")
    return words < (2 if body != body.strip() or not body.isascii() else 4)


def is_bracket_formula(body: str, display: bool) -> bool:
    """Markdown writers escape brackets in prose, as in `\\[12\\]` and `\\(see the appendix\\)`."""
    if _TEX.search(body) or re.search(r"[=<>^_]|\w\\ \w", body):
        return True
    return bool(body.strip()) and not (display and _CITATION.fullmatch(body)) and _words(body) < 2


def _words(body: str) -> int:
    """How much ordinary language there is outside commands and groups. A Chinese phrase counts as two words."""
    found = _WORD.findall(_NOT_PROSE.sub(" ", body))
    return sum(
        2 if not word.isascii() else (len(word) > 2 or word in _SHORT_WORDS) and not _FUNCTION.fullmatch(word)
        for word in found
    )
