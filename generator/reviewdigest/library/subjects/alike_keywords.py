"""Keywords that are probably one, which `check` offers as lines for `[keywords]`. Only the editor joins them."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from reviewdigest.model.paper import Paper
from reviewdigest.problems import Problem, Severity
from reviewdigest.slugs import identity

_MOST_LINES = 30
_ACRONYM = re.compile(r"([A-Z][A-Za-z]{0,4}[A-Z])s?")
_ACRONYM_AFTER = re.compile(rf"(?<=\S) \({_ACRONYM.pattern}\)$")
_SMALL_WORDS = ("a", "and", "for", "from", "in", "of", "on", "the", "to", "with")
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"))


def alike_keywords(papers: Iterable[Paper]) -> Iterator[Problem]:
    uses: Counter[str] = Counter()  # by each keyword's first spelling
    spellings: dict[str, str] = {}
    for paper in papers:
        uses.update(spellings.setdefault(term.slug, term.label) for term in paper.keywords)

    lines = []
    for family in sorted(_families(uses), key=lambda family: -family.total()):
        kept = max(family, key=lambda label: _merit(label, family[label]))
        lines += [f"{_quoted(label)} = {_quoted(kept)}" for label in sorted(family) if label != kept]
    if lines:
        hint = ["Put the lines that you agree with under [keywords] in content/editorial.toml:", *lines[:_MOST_LINES]]
        if len(lines) > _MOST_LINES:
            hint.append(f"# Once these are in, run check again for {len(lines) - _MOST_LINES:,} more.")
        yield Problem(Severity.NOTE, "some keywords are probably the same as others", "\n".join(hint))


def _merit(label: str, papers: int) -> tuple[object, ...]:
    """The spelling to keep is no acronym, and then the commonest, with no sign at its end and no words run together."""
    return not _ACRONYM.fullmatch(label), papers, label[-1].isalnum(), len(label.split()), label


def _families(uses: Counter[str]) -> Iterable[Counter[str]]:
    """The keywords in sets that mean one thing, each with its number of papers."""
    known = set(map(_bare, uses))
    families: dict[str, Counter[str]] = defaultdict(Counter)
    for label, papers in uses.items():
        families[_singular(label, known)][label] = papers

    meanings: dict[str, Counter[str]] = defaultdict(Counter)  # the families that some initials may stand for
    for name, family in families.items():
        for initials in {initials for label in family for initials in _initials(label)}:
            meanings[initials][name] = family.total()
    for name, family in list(families.items()):
        acronyms = [found[1].lower() for found in map(_ACRONYM.fullmatch, family) if found]
        candidates = meanings.get(acronyms[0]) if acronyms else None
        if candidates:
            meant, papers = candidates.most_common(1)[0]
            if meant != name and papers >= 2 / 3 * candidates.total():  # otherwise it could as well be another
                families[meant].update(families.pop(name))
    return families.values()


def _bare(label: str) -> str:
    """What "Pre-training.", "pretraining" and "pretraining (PT)" share."""
    return identity(_ACRONYM_AFTER.sub("", label)).rstrip(".").replace("isation", "ization").replace(" ", "")


def _singular(label: str, known: set[str]) -> str:
    """The singular, if that is a keyword too. A capital S makes no plural: GPS is not GP."""
    bare = _bare(label)
    for plural, singular in _PLURALS:
        form = bare.removesuffix(plural) + singular
        if bare.endswith(plural) and form in known and not label.endswith("S"):
            return form
    return bare


def _initials(label: str) -> set[str]:
    """The acronym that follows it in brackets, or else its first letters with and without the small words'."""
    if given := _ACRONYM_AFTER.search(label):
        return {given[1].lower()}
    words = identity(label).split()
    return {"".join(word[0] for word in words if word not in left_out) for left_out in ((), _SMALL_WORDS)}


def _quoted(label: str) -> str:
    return json.dumps(label, ensure_ascii=False)  # as TOML writes a string too
