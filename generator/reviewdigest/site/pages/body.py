"""What a review says beyond its head: its fields by name, its points, and the replies to it. It has no wording."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from msgspec import msgpack

from reviewdigest.model.paper import Paper
from reviewdigest.model.review import AnyBlock, Facts, Passage, Review
from reviewdigest.site.pages.points import Point, link_answers, parts_of
from reviewdigest.site.pages.threads import Post, laid_out, threads

_REVIEW = msgpack.Decoder(Review)

# The names that editors' templates may use, and what each gives where a review lacks it.
_TEXTS = """subtitle falsifier one_line_summary lead summary core_discovery key_machinery weakest_assumption
    referee_summary significance skeptic_headline attack rationale proposed_test letter rebuttal lean_confirmation
    rs_alignment"""
_LISTS = """msc pacs implications inferences citations major_comments minor_comments strengths weaknesses questions
    scores"""
_WORDS = """emoji correctness_risk novelty discovery_kind formal_verification parameter_count recommendation
    skeptic_agreement skeptic_verdict would_send_to_review would_cite reading_group"""
_ABSENT = dict.fromkeys(_TEXTS.split()) | dict.fromkeys(_LISTS.split(), ()) | dict.fromkeys(_WORDS.split(), "")


class Body:
    def __init__(self, review: Review, posts: Sequence[Post] = ()) -> None:
        self.review = review
        self.sections = [section for section in review.sections if section.place in ("body", "fold")]
        self.posts = laid_out(posts, "reply") if posts else []
        self._parts = parts_of(self.sections)
        self.points = [part for parts in self._parts.values() for part in parts if part.kind]
        if posts:
            link_answers(self.points, self.posts)

    @cached_property
    def fields(self) -> dict[str, Any]:
        """What each block and each fact holds, by its name."""
        fields: dict[str, Any] = dict(_ABSENT)
        for block in self.review.blocks():
            if isinstance(block, Facts):
                for fact in block.items:
                    fields[fact.name] = fact.values if _ABSENT.get(fact.name) == () else fact.value
            elif isinstance(block, Passage):
                fields[block.name] = block.text
            else:
                fields[block.name] = tuple(filter(None, block.items))
        return fields

    def parts(self, block: AnyBlock) -> Sequence[Point]:
        """The whole of a block, point by point. Empty if it holds no point."""
        return self._parts.get(id(block), ())


class Bodies:
    """All that is published of one paper's records."""

    def __init__(self, paper: Paper, load: Callable[[bytes], bytes]) -> None:
        """`load` gives a stored record by the name of its content."""
        heads = *paper.reviews, *paper.forums
        self.records = {head.content: _REVIEW.decode(load(head.content)).as_published(head) for head in heads}
        posts = threads(paper, self.records)
        self.discussion = laid_out(posts.get(None, []), "comment")
        self.of_reviews = {
            head.content: Body(self.records[head.content], [*posts.get(head.content, ()), *map(Post, head.answers)])
            for head in paper.reviews
        }
