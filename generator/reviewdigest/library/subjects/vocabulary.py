"""The terms of all papers by number, and the shared ones as a reader would write them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, groupby

from reviewdigest.library.subjects.terms import JOINER, is_clause, term_key
from reviewdigest.library.subjects.words import words

_TERMS_SHOWN = 3
_FIRST_SYLLABLE = "\u3000"  # from here on a character is a syllable; before, in Thai or Khmer, it is a letter


class Vocabulary:
    """The spellings of one term share a number."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._spellings: list[str] = []  # empty for a piece of a clause
        self._parts: dict[int, list[str]] = {}  # the keys of a phrase's words
        self._of_word, self._of_term = cache(self._word_number), cache(self._term_numbers)

    def counted(self, terms: str) -> Counter[int]:
        if terms.isascii():
            return Counter(map(self._of_word, terms.split()))
        return Counter(chain.from_iterable(map(self._of_term, terms.split())))

    def shown(self, shared: Mapping[int, float], records: Sequence[str]) -> tuple[str, ...]:
        """A word gives way to a phrase that holds it. The order is alphabetical, which no other review disturbs."""
        spellings = self._spellings
        by_spelling = sorted(shared, key=spellings.__getitem__)  # so that no tie depends on the numbers
        # On a small site many terms weigh the same, and then a longer word tends to say more.
        telling = sorted(by_spelling, key=lambda term: (-shared[term], -len(spellings[term])))[: 2 * _TERMS_SHOWN]
        wholes = {
            self._numbers.get(word): spellings[term]
            for term in reversed(telling)
            if term in self._parts
            for word in self._parts[term]
        }
        if not spellings[by_spelling[0]]:
            wholes |= self._stretches(shared, records)
        terms = list(dict.fromkeys([wholes.get(term) or spellings[term] for term in telling]))
        return tuple(sorted(terms[:_TERMS_SHOWN], key=str.lower))

    def _term_numbers(self, term: str) -> list[int]:
        """Nothing shows where the words of a clause end, so each short piece of it is a term."""
        if not is_clause(term):
            return [self._of_word(term)]
        characters, length = words(term), _piece_length(term)
        pieces = ("".join(characters[start : start + length]) for start in range(len(characters) - length + 1))
        return [self._number(piece, "") for piece in pieces]

    def _word_number(self, term: str) -> int:
        key = term_key(term)
        number = self._number(key, term.replace(JOINER, " "))
        if JOINER in key:
            self._parts[number] = key.split(JOINER)
        return number

    def _number(self, key: str, spelling: str) -> int:
        number = self._numbers.setdefault(key, len(self._spellings))
        if number == len(self._spellings):
            self._spellings.append(spelling)
        elif spelling.islower() and not self._spellings[number].islower():
            self._spellings[number] = spelling
        return number

    def _stretches(self, shared: Mapping[int, float], records: Sequence[str]) -> dict[int | None, str]:
        """For each shared piece, the longest stretch of a clause around it that has only shared pieces."""
        found = []
        for clause in filter(is_clause, dict.fromkeys(" ".join(records).split())):
            for is_shared, group in groupby(enumerate(self._of_term(clause)), lambda piece: piece[1] in shared):
                if is_shared:
                    starts, pieces = zip(*group, strict=True)
                    stretch = "".join(words(clause)[starts[0] : starts[-1] + _piece_length(clause)])
                    found += [(piece, stretch) for piece in pieces]
        return dict(sorted(found, key=lambda pair: len(pair[1])))


def _piece_length(clause: str) -> int:
    return 2 if clause >= _FIRST_SYLLABLE else 4
