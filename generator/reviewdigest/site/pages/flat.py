"""`review` in `paper.html`: the flat names that users' templates were promised, from one table."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from reviewdigest.model import Text
from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Facts, Passage, Review


class FlatReview:
    def __init__(self, review: Review, paper: Paper) -> None:
        self._review, self._paper = review, paper

    def __getattr__(self, name: str) -> Any:
        if name not in FIELDS:
            raise AttributeError(name)
        return FIELDS[name](self, name)

    @cached_property
    def _parts(self) -> dict[str, Any]:
        """What each block and each fact holds, by its name."""
        parts: dict[str, Any] = {}
        for block in self._review.blocks():
            if isinstance(block, Facts):
                parts.update((fact.name, fact.values) for fact in block.items)
            else:
                parts[block.name] = block.text if isinstance(block, Passage) else block.items
        return parts


def _of_head(flat: FlatReview, name: str) -> object:
    return getattr(flat._review.head, {"review_id": "id", "review_version": "version"}.get(name, name))


def _headline(flat: FlatReview, name: str) -> Text:
    return flat._review.head.headline or flat._paper.details.title or Text(str(flat._paper.id))


def _text(flat: FlatReview, name: str) -> object:
    return flat._parts.get(name)


def _items(flat: FlatReview, name: str) -> object:
    return flat._parts.get(name, ())


def _word(flat: FlatReview, name: str) -> str:
    return ", ".join(flat._parts.get(name, ()))


def _each(reader: Callable[[FlatReview, str], object], names: str) -> dict[str, Callable[[FlatReview, str], object]]:
    return dict.fromkeys(names.split(), reader)


FIELDS: dict[str, Callable[[FlatReview, str], object]] = {
    "arxiv_id": lambda flat, _: flat._paper.id.value if flat._paper.id.scheme == "arxiv" else "",
    "paper_id": lambda flat, _: str(flat._paper.id),
    "reviewer": lambda flat, _: flat._review.head.reviewer.name,
    "headline": _headline,
    **_each(_of_head, "verdict confidence finding review_id paper_version review_version created models keywords"),
    **_each(_text, "subtitle falsifier one_line_summary lead summary core_discovery key_machinery weakest_assumption"),
    **_each(_text, "referee_summary significance skeptic_headline attack rationale proposed_test letter"),
    **_each(_text, "rebuttal lean_confirmation rs_alignment"),
    **_each(_items, "msc pacs implications inferences citations major_comments minor_comments"),
    **_each(_items, "strengths weaknesses questions scores"),
    **_each(_word, "emoji correctness_risk novelty discovery_kind formal_verification parameter_count"),
    **_each(_word, "recommendation skeptic_agreement skeptic_verdict would_send_to_review would_cite reading_group"),
}
