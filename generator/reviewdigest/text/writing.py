"""The writing system of a text: which way it runs, and whether it needs Chinese, Japanese or Korean type."""

import re

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_ASCII = bytes(range(128))
_ANY_RIGHT_TO_LEFT = re.compile(f"[{_RIGHT_TO_LEFT}]")
_KANA = re.compile("[\u3041-\u30fa\uff66-\uff9f]")
_WORD = re.compile(rf"[{_RIGHT_TO_LEFT}]+|[^\W\d_{_RIGHT_TO_LEFT}]+")
_LATIN_WORD = re.compile("[A-Za-z]+")
_QUOTED = re.compile(r'(?<!\w)"[^"\n]{1,400}"|“[^“”\n]{1,400}”|«[^«»\n]{1,400}»|https?://\S+')
_CJK_LANGUAGES = ("zh", "ja", "ko")
_LONGEST_WITHOUT_KANA = 20  # a Japanese name or term may be all Han, but a sentence is not


class Writing:
    """A site's. A text that is written otherwise says so in its attributes."""

    def __init__(self, language: str = "en", direction: str = "ltr") -> None:
        self.language, self.direction = language, direction
        self.is_cjk = language.partition("-")[0] in _CJK_LANGUAGES
        self.is_latin = direction == "ltr" and not self.is_cjk  # so that a text in ASCII needs no attributes

    def attributes_for(self, text: str) -> str:
        others = _beyond_ascii(text)
        if not others and self.is_latin:
            return ""
        direction = direction_of(text) if self.direction == "rtl" or _ANY_RIGHT_TO_LEFT.search(others) else ""
        html = f' dir="{direction}"' if direction not in ("", self.direction) else ""
        cjk = "".join(filter(is_cjk, others))
        language = self._cjk_language(text, cjk) if cjk else ""
        if language and not (self.is_cjk and self.language.startswith(language)):
            return f'{html} lang="{language}"'
        # An empty `lang` means "unknown": no guess, and none of the site's own type.
        return f'{html} lang=""' if self.is_cjk and not cjk and _WORD.search(text) else html

    def _cjk_language(self, text: str, cjk: str) -> str:
        letters = sum(map(str.isalpha, cjk))
        if letters <= _weight(_LATIN_WORD.findall(text)):
            return ""
        if any(map(_is_hangul, cjk)):
            return "ko"
        if _KANA.search(cjk):
            return "ja"
        return "" if self.is_cjk and letters <= _LONGEST_WITHOUT_KANA else "zh"


def is_unspaced(character: str) -> bool:
    """Chinese or Japanese, or their punctuation. No space stands between two such characters."""
    return character >= "\u3000" and (
        character <= "\u9fff" or "\uff01" <= character <= "\uff9f" or "\U00020000" <= character <= "\U0003ffff"
    )


def is_cjk(character: str) -> bool:
    return character >= "\u3000" and (is_unspaced(character) or _is_hangul(character))


def _is_hangul(character: str) -> bool:
    return "\uac00" <= character <= "\ud7af"


def has_right_to_left(text: str) -> bool:
    return _ANY_RIGHT_TO_LEFT.search(_beyond_ascii(text)) is not None


def _beyond_ascii(text: str) -> str:
    """Of most texts, a few quotation marks and dashes, which this finds far faster than a pattern would."""
    return "" if text.isascii() else text.encode(errors="replace").translate(None, _ASCII).decode()


def direction_of(text: str) -> str:
    """That of most of its own words, since a Hebrew sentence may start with "ReLU". Empty if it has no words."""
    if not has_right_to_left(text):
        return "ltr" if _WORD.search(text) else ""
    words = _WORD.findall(_QUOTED.sub(" ", text)) or _WORD.findall(text)
    others = [word for word in words if not _ANY_RIGHT_TO_LEFT.match(word)]
    # English terms are usual in such a sentence, so one that starts from the right needs fewer words to stay so.
    benefit = 3 if _ANY_RIGHT_TO_LEFT.match(words[0]) else 1
    return "rtl" if (len(words) - len(others)) * benefit > _weight(others) else "ltr"


def _weight(words: list[str]) -> float:
    """Names and acronyms are used in every language, and so say less about it."""
    return sum(1 if word.islower() else 0.5 for word in words)
