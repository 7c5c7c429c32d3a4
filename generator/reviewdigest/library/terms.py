"""The words and phrases that say what a review is about."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise

JOINER = "_"  # stands for the space in a phrase

_MOST_TERMS = 64
_LONGEST_TEXT = 5000
_KEYWORD_MENTIONS = 3
_ACCENT = re.compile(r"""\\["'`^~=.]|[{}]""")
_NOT_PROSE = re.compile(
    r"\$\$[^$]{1,400}\$\$|\$[^$]{1,200}\$|\\[(\[].{1,200}?\\[)\]]|\\[A-Za-z]+|https?://\S+|&\w+;|</?\w+>", re.DOTALL
)
# Punctuation is kept, as an empty word, so that no phrase spans it.
_WORD = re.compile(r"(?<![^\W_])(\d?[^\W\d_][^\W_]{1,29})(?![^\W_])|[^\s-]")


def terms_of(texts: Iterable[str], keywords: Iterable[str]) -> str:
    """Terms with spaces between them, each repeated by its weight. Two results can be joined with a space."""
    said = [term for keyword in keywords for term in _keyword_terms(keyword)]
    # An empty word stands between two texts, as it does for punctuation.
    words = [word for text in texts for word in (*_words(text), "")]
    mentions = Counter([*said, *filter(_telling, words)])
    for (first, second), count in Counter(pairwise(words)).items():
        if count > 1 and _telling(first) and second and second.lower() not in _common()["grammar"]:
            mentions[first + JOINER + second] += count

    counts: dict[str, int] = {}
    spellings: dict[str, str] = {}
    for term, count in mentions.items():
        key = term_key(term)
        counts[key] = counts.get(key, 0) + count
        # A capital that is seen only once is likelier to start a sentence than a name.
        spelling = term.lower() if count == 1 and term.istitle() else term
        if key not in spellings or (spelling.islower() and not spellings[key].islower()):
            spellings[key] = spelling
    commonest = sorted(counts, key=counts.__getitem__, reverse=True)[:_MOST_TERMS]
    return " ".join([spellings[key] for key in commonest for _ in range(counts[key].bit_length())])


@lru_cache(maxsize=1 << 14)
def _keyword_terms(keyword: str) -> tuple[str, ...]:
    words = [word for word in _words(keyword) if word]
    phrase = [JOINER.join(map(_in_phrase, words))] if 1 < len(words) <= 4 else []
    return tuple(dict.fromkeys([*phrase, *filter(_telling, words)])) * _KEYWORD_MENTIONS


@lru_cache(maxsize=1 << 16)
def term_key(term: str) -> str:
    """What a term shares with its plural and its other spellings."""
    if not term.isascii():
        term = "".join(c for c in unicodedata.normalize("NFKD", term) if not unicodedata.combining(c))
    return JOINER.join(map(_singular, term.lower().replace("isation", "ization").split(JOINER)))


def _singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def _words(text: str) -> list[str]:
    prose = _ACCENT.sub("", _NOT_PROSE.sub(" . ", text[:_LONGEST_TEXT]))
    return _WORD.findall(unicodedata.normalize("NFC", prose))


def _in_phrase(word: str) -> str:
    return word if _telling(word) else word.lower()


@lru_cache(maxsize=1 << 16)
def _telling(word: str) -> bool:
    if len(word) < 3 and not word.isupper():
        return False
    common, plain = _common(), word.lower()
    root = re.sub("(?:ed|ing)$", "", plain)
    forms = plain, term_key(plain), *((root, root + "e", root[:-1], root[:-1] + "y") if root != plain else ())
    return plain not in common["grammar"] and common["scholarly"].isdisjoint(forms)


@cache
def _common() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(files("reviewdigest.library").joinpath("common_words.toml").read_text("utf-8"))
    return {name: frozenset(words.split()) for name, words in lists.items()}
