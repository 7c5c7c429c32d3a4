"""The words and phrases that say what a review is about."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain, compress, pairwise
from typing import NamedTuple

from reviewdigest.library.subjects.words import UNSPACED, words

JOINER = "_"  # stands for the space in a phrase
ENGLISH = "ENGLISH"

_MOST_TERMS = 64
_LONGEST_TEXT = 5000
_KEYWORD_MENTIONS = 3
_STOP = "."  # stands for punctuation, so that no phrase spans it
# English prose is about a third grammar. A title may have none, and is too short to tell.
_SHARE_OF_GRAMMAR = 0.12
_FEWEST_WORDS_TO_TELL = 20

_ACCENT = re.compile(r"""\\["'`^~=.]|[{}]""")
_NOT_PROSE = re.compile(
    r"\$\$[^$]{1,400}\$\$|\$[^$]{1,200}\$|\\[(\[].{1,200}?\\[)\]]|\\[A-Za-z]+|://\S+|&\w+;|</?\w+>", re.DOTALL
)
_STARTS_A_SENTENCE = re.compile(r"\.\s*([A-Z][a-z]+)\b")
_NOT_ASCII = re.compile("[^\x00-\x7f][^\x00-\x7f]*")
# Japanese changes script where a word ends: katakana spells a whole word, and hiragana mostly grammar.
_KATAKANA, _HIRAGANA = "\u30a1-\u30ff", "\u3040-\u309f"
_RUN = re.compile(f"([{_KATAKANA}]+|(?:(?![{_KATAKANA}])[{UNSPACED}])+)")
_GRAMMAR_IN_KANA = re.compile(f"[{_HIRAGANA}]+")
_CLAUSE = re.compile(f"(?![{_KATAKANA}])[{UNSPACED}]")
_PUNCTUATION_AS_STOPS = bytes(
    byte if byte > 0x7F or chr(byte).isalnum() else 0x20 if chr(byte) in " \t\r\n-" else ord(_STOP)
    for byte in range(0x100)
)


class _Common(NamedTuple):
    """English words, in each form and letter case."""

    grammar: frozenset[str]
    every: frozenset[str]


def terms_of(texts: Iterable[str], keywords: Iterable[str]) -> str:
    """The texts' language and then their terms, each repeated by its weight, with spaces between them."""
    prose = _STOP.join(_NOT_PROSE.sub(_STOP, text[:_LONGEST_TEXT]) for text in texts)
    row, grammar = _words(prose), _common().grammar
    mentions = Counter(chain(*map(_keyword_terms, keywords), filter(_is_telling, row)))
    repeated = {word for word, count in mentions.items() if count > 1}
    for (first, second), count in Counter(compress(pairwise(row), map(repeated.__contains__, row))).items():
        if count > 1 and second not in grammar and _is_word(second) and not is_clause(second):
            mentions[first + JOINER + second] += count
    language = _language(prose, row)
    # In any other language the commonest words are its grammar, which will only be known from all its reviews.
    commonest = mentions.most_common()[: _MOST_TERMS if language == ENGLISH else 2 * _MOST_TERMS]
    if language == ENGLISH:  # a capital that is seen only once, at the start of a sentence, is seldom a name's
        openers = set(_STARTS_A_SENTENCE.findall(_STOP + prose))
        commonest = [(term.lower() if count == 1 and term in openers else term, count) for term, count in commonest]
    return language + "".join([f" {term}" * count.bit_length() for term, count in commonest])


def is_clause(term: str) -> bool:
    """Whether it is a run of Chinese, Thai or the like, which may hold any number of words."""
    return not term.isascii() and bool(_CLAUSE.match(term))


def term_key(term: str) -> str:
    """What a term shares with its plural and its other spellings."""
    if JOINER in term:
        return JOINER.join(map(term_key, term.split(JOINER)))
    return _singular((term.lower() if term.isascii() else "".join(words(term))).replace("isation", "ization"))


def _singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


@lru_cache(maxsize=1 << 14)
def _keyword_terms(keyword: str) -> tuple[str, ...]:
    row, common = list(filter(_is_word, _words(_NOT_PROSE.sub(" ", keyword)))), _common().every
    is_phrase = 1 < len(row) <= 4 and not any(map(is_clause, row))
    phrase = [JOINER.join(word.lower() if word in common else word for word in row)] if is_phrase else []
    return tuple(dict.fromkeys([*phrase, *filter(_is_telling, row)])) * _KEYWORD_MENTIONS


def _words(text: str) -> list[str]:
    """As they are spelled, with the stops between them."""
    text = _ACCENT.sub("", text)
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda run: _spaced_run(run[0]), unicodedata.normalize("NFC", text))
    return text.encode().translate(_PUNCTUATION_AS_STOPS).decode().replace(_STOP, f" {_STOP} ").split()


@lru_cache(maxsize=1 << 12)
def _spaced_run(run: str) -> str:
    usual = unicodedata.normalize("NFKC", run)
    kept = "".join(sign if unicodedata.category(sign)[0] in "LMN" or sign == "\u200c" else _STOP for sign in usual)
    return " ".join(_RUN.split(_GRAMMAR_IN_KANA.sub(_STOP, kept)))


def _is_word(word: str) -> bool:
    return len(word) > 1 and not word[:2].isdigit()


@lru_cache(maxsize=1 << 16)
def _is_telling(word: str) -> bool:
    return _is_word(word) and word not in _common().every and (len(word) > 2 or word.isupper() or is_clause(word))


def _language(prose: str, row: list[str]) -> str:
    """English, or else the script in which most is written. Reviews that have one name here share stock phrases."""
    count = len(row) - row.count(_STOP)
    is_short = count < _FEWEST_WORDS_TO_TELL and prose.isascii()
    if is_short or sum(map(_common().grammar.__contains__, row)) >= count * _SHARE_OF_GRAMMAR:
        return ENGLISH
    scripts = Counter(unicodedata.name(letter, "LATIN").split()[0] for letter in prose[:500] if letter.isalpha())
    if scripts["HIRAGANA"]:
        return "HIRAGANA"  # Japanese, which mixes three
    # Latin words stand in the text of every language, so a fifth in another script is enough.
    other = max(scripts.keys() - {"LATIN"}, key=lambda script: (scripts[script], script), default="LATIN")
    return other if scripts[other] * 5 > scripts.total() else "LATIN"


@cache
def _common() -> _Common:
    lists = tomllib.loads(files("reviewdigest.library.subjects").joinpath("common_words.toml").read_text("utf-8"))
    grammar, scholarly = lists["grammar"].split(), lists["scholarly"].split()
    roots = [root for word in scholarly for root in (word, word.removesuffix("e"), word + word[-1], word[:-1] + "i")]
    forms = [root + ending for root in roots for ending in ("s", "es", "ed", "ing")]
    return _Common(_in_any_case(grammar), _in_any_case(["http", "https", *grammar, *scholarly, *forms]))


def _in_any_case(listed: list[str]) -> frozenset[str]:
    return frozenset(form for word in listed for form in (word, word.title(), word.upper()))
