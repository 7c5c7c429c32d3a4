"""File names for keywords and verdicts. Each depends on its own word alone, so addresses are permanent."""

import hashlib
import re
import unicodedata
from functools import lru_cache

_LONGEST = 60
_PLAIN = re.compile(r"[a-z0-9]+(?: [a-z0-9]+)*")
_RESERVED = re.compile(r"index|con|prn|aux|nul|(?:com|lpt)[0-9]")
_DASHES = re.compile("[\u2010-\u2015\u2212\u2e3a\u2e3b]")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_INNER_GAP = re.compile(r"(?<=[^ -])(?: (?=-\d)|[ -]++(?=.))")
_SPELLED = {"+": " plus ", "#": " sharp ", "*": " star ", "∞": " infinity ", "'": "", "’": ""}


def identity(word: str) -> str:
    """What two spellings share if they differ only in case, spacing, dashes or Unicode normalisation.

    A dash at either end is kept, because "C--" is not "C", and so is the sign in "spin -1".
    """
    word = re.sub(r"(?<=\\)[A-Z]", r"^\g<0>", word) if "\\" in word else word  # \Gamma is not \gamma
    if not word.isascii():
        word = "".join(map(_compatible, _INVISIBLE.sub("", word)))
        word = _DASHES.sub("-", unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).casefold()))
    return _INNER_GAP.sub(" ", " ".join(word.lower().split()))


@lru_cache(maxsize=1 << 16)
def slug(word: str) -> str:
    """Plain words joined by dashes. Any other word gets a hash after two dashes, which no plain slug has."""
    key = identity(word)
    if len(key) <= _LONGEST and _PLAIN.fullmatch(key) and not _RESERVED.fullmatch(key):
        return key.replace(" ", "-")
    readable = "-".join(re.findall("[a-z0-9]+", "".join(map(_in_ascii, key[:200]))))[:40].rstrip("-")
    return f"{readable or 'x'}--{hashlib.sha256(key.encode()).hexdigest()[:10]}"


def verdict_slug(verdict: str) -> str:
    """Verdicts are spelled like constants, so there an underscore is a space."""
    return slug(verdict.replace("_", " "))


def topic_slug(name: str) -> str:
    """A dot is a space here, so that the category cs.LG is at cs-lg."""
    return slug(name.replace(".", " ").replace("_", " "))


def _compatible(character: str) -> str:
    # In mathematics H² is not H2 and ℝ is not R, although NFKC would merge them.
    if unicodedata.decomposition(character).startswith(("<super>", "<sub>", "<font>")):
        return character
    return unicodedata.normalize("NFKC", character)


def _in_ascii(character: str) -> str:
    if character in _SPELLED:
        return _SPELLED[character]
    letter = unicodedata.normalize("NFKD", character)[0]
    name = unicodedata.name(letter, "")
    if name.startswith("GREEK SMALL LETTER"):
        return f" {name.split()[-1].lower().replace('lamda', 'lambda')} "
    return letter.lower()
