"""A paper's keywords, after the editor's replacements."""

from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from reviewdigest.model import Text
from reviewdigest.model.paper import Paper, Term
from reviewdigest.model.review import Head
from reviewdigest.slugs import slug


class Keywords:
    def __init__(self, replacements: Mapping[str, str]) -> None:
        self._replacements = replacements
        self._known: dict[str, Term] = {}

    def of(self, written: Iterable[Text]) -> tuple[Term, ...]:
        distinct: dict[str, Term] = {}
        for word in written:
            if word.source not in self._known:
                label = self._replacements.get(slug(word.source), word.source)
                self._known[word.source] = Term(slug(label), label)
            term = self._known[word.source]
            distinct.setdefault(term.slug, term)
        return tuple(distinct.values())


def without_rare_pages(papers: list[Paper], fewest: int) -> list[Paper]:
    if fewest == 1:
        return papers
    uses = Counter(term.slug for paper in papers for term in paper.keywords)

    def judged(term: Term) -> Term:
        return replace(term, has_page=uses[term.slug] >= fewest)

    return [replace(paper, keywords=tuple(map(judged, paper.keywords))) for paper in papers]


def written_slugs(heads: Iterable[Head]) -> set[str]:
    written: set[str] = set()
    for head in heads:
        written.update(word.source for word in (*head.keywords, *(head.details.keywords if head.details else ())))
    return set(map(slug, written))
