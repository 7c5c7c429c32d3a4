"""The messages of one language, as data. Each message's id is its English text."""

from typing import NamedTuple

ENGLISH = "en"
LOCALES = "locales"


class Catalogue(NamedTuple):
    language: str  # a tag such as pt-BR
    locale: str  # whose dates and numbers it takes
    direction: str
    messages: dict[str, tuple[str, ...]]  # the translation of each id, or its plural forms
    plural_forms: tuple[int, ...] = ()  # which form goes with each number below 200; the rest repeat from 100
    scripted: tuple[str, ...] = ()  # the ids that scripts use

    @property
    def is_english(self) -> bool:
        return self.language.partition("-")[0] == ENGLISH

    def plural_form(self, number: int) -> int:
        return self.plural_forms[number if number < 200 else 100 + number % 100]


UNTRANSLATED = Catalogue(ENGLISH, "en_GB", "ltr", {})
