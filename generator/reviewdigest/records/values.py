"""Loosely typed JSON values, read as what they plainly mean. Each reader raises Unreadable otherwise."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import Any

import orjson

from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.model.text import VISIBLE, one_line
from reviewdigest.problems import Unreadable, describe

_YES_OR_NO = {"true": "yes", "yes": "yes", "y": "yes", "1": "yes", "false": "no", "no": "no", "n": "no", "0": "no"}
_NUMBER = re.compile(r"[+-]?\d{1,15}(?:\.\d+)?", re.ASCII)
_VERSION = re.compile(r"v?0*(\d{1,6})(?:\.0+)?", re.ASCII | re.IGNORECASE)
_GROUP = r"\$[^$]{0,200}\$|\([^()]{0,200}\)|\{[^{}]{0,200}\}|&(?:amp|lt|gt|quot|apos|nbsp|#\w{1,6});"
_PACKED_LIST = re.compile(r'\s*\[\s*["{\]]')
_ID_HINT = 'Write it as on arXiv, in quotes: "2504.14762" or "hep-th/9901001".'


def is_blank(value: object) -> bool:
    if isinstance(value, str):
        return not VISIBLE.search(value)
    return not value and (value is None or isinstance(value, (list, dict)))


@lru_cache(maxsize=1024)
def bare_key(key: str) -> str:
    """What "Major Comments", "majorComments" and "major_comments" share."""
    return re.sub(r"[\W_]+", "", key.lower())


def is_prose(value: object) -> bool:
    """Whether it holds several words, or a sentence in a script that has no spaces."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return any(map(is_prose, value))
    if not isinstance(value, str):
        return False
    return " " in value.strip() or value.endswith((".", "?")) or (len(value) > 4 and not value.isascii())


def characters(value: object) -> int:
    """In all the texts of a JSON value."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return sum(map(characters, value))
    return len(value) if isinstance(value, str) else 0


def unpacked(value: object) -> Any:
    """A list that arrives as a string of JSON is that list. "[1, 2]" is left alone, since it may be a citation."""
    if isinstance(value, str) and _PACKED_LIST.match(value):
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(value)
    return value


def paragraphs(value: object) -> list[str]:
    """A text, which may come as a list of them, or as a number."""
    items = unpacked(value)
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        return items
    return [value if isinstance(value, str) else label(value, "text")]


def label(value: object, expected: str = "a word or a number") -> str:
    if isinstance(value, str):
        return one_line(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value).removesuffix(".0")
    raise Unreadable(f"expected {expected}, found {describe(value)}", "Put the value in quotes, or remove the field.")


def choice(value: object, known: tuple[str, ...]) -> str:
    """A known value in its usual spelling; any other as it was written."""
    return _usual_spelling(("yes" if value else "no") if isinstance(value, bool) else label(value), known)


@lru_cache(maxsize=256)
def _usual_spelling(written: str, known: tuple[str, ...]) -> str:
    folded = unicodedata.normalize("NFKC", written)
    usual = " ".join(folded.lower().removesuffix(".").replace("_", " ").replace("-", " ").split())
    return usual if usual in known and written[0].isalnum() else written


def yes_or_no(value: object) -> str:
    answer = choice(value, ("maybe", *_YES_OR_NO))
    return _YES_OR_NO.get(answer, answer)


def number(value: object) -> str:
    written = label(value)
    return label(float(written)) if _NUMBER.fullmatch(written) else written


def version(value: object) -> int | None:
    if found := _VERSION.fullmatch(label(value, "a version number")):
        return int(found[1])
    raise Unreadable(f"expected a version number, found {describe(value)}", "Write a whole number, such as 2.")


def arxiv_id(value: object) -> tuple[str, int | None]:
    if isinstance(value, int | float) and not isinstance(value, bool):
        raise Unreadable(f"the id is stored as {describe(value)}, which drops zeros at either end", _ID_HINT)
    if isinstance(value, str) and (parsed := parse_arxiv_id(one_line(value))):
        return parsed
    raise Unreadable(f"expected an arXiv id, found {describe(value)}", _ID_HINT)


def separated(text: str) -> list[str]:
    """Items from one string. The strongest separator present is used, but never inside a formula or brackets.

    A comma between digits, as in "1,2-diol", separates only before a subject code.
    """
    if (inner := text.strip()).startswith("[") and inner.endswith("]") and inner.count("[") == 1:
        with suppress(orjson.JSONDecodeError):  # a list that was turned into text, by JSON or by Python
            return [label(item) for item in orjson.loads(inner)]
        if inner.startswith("['"):
            return [single or double for single, double in re.findall("'([^']*)'|\"([^\"]*)\"", inner)]
        inner = inner[1:-1]
    for separator in (r"[;；\n]|\s\|\s", r"(?<!\d),|,(?!\d)|,(?=\d\d[A-Z.])|[，、]", r"\|"):
        if len(items := _cut(inner, separator)) > 1:
            return items
    return [inner]


def between_semicolons(item: str) -> list[str]:
    """For one item of a list. A form that asks for commas often gets semicolons, and keeps the whole as one item."""
    if ";" not in item and "；" not in item:
        return [item]
    return list(filter(None, map(str.strip, _cut(item, "[;；]"))))


def _cut(text: str, separator: str) -> list[str]:
    cuts = [found.span() for found in re.finditer(f"{_GROUP}|({separator})", text) if found[1]]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]
