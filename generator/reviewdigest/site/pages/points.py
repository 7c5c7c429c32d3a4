"""A review's points, each with its anchor and with the place where the authors answer it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from reviewdigest.model import Text
from reviewdigest.model.dates import UNDATED
from reviewdigest.model.review import AnyBlock, Comments, Passage, Points, Section
from reviewdigest.site.pages.threads import Post
from reviewdigest.site.writer import Piece, parsed
from reviewdigest.text.answers import Asked, find_answers
from reviewdigest.text.points import divide, kind_of_heading

_KINDS = {"major_comments": "major", "minor_comments": "minor", "weaknesses": "weakness", "questions": "question"}


@dataclass(slots=True)
class Point:
    kind: str  # major, minor, weakness or question. Empty for what stands between the points of one text
    body: Text | Piece | None  # a Piece where one text was divided, which shows the reviewer's own number
    place: Text | None = None
    quote: Text | None = None
    number: int = 0
    anchor: str = ""
    answer: str = ""  # the anchor of the authors' passage that answers it
    quoted_at: tuple[str, int] | None = None  # that passage's reply, by its anchor, and its line
    posts: Sequence[Post] = ()  # the replies that the editor has put under it

    @property
    def is_objection(self) -> bool:
        return self.kind in ("major", "weakness") and not self.is_removed

    @property
    def is_piece(self) -> bool:
        return isinstance(self.body, Piece)

    @property
    def is_removed(self) -> bool:
        return not (self.body or self.place or self.quote)


def parts_of(sections: Sequence[Section]) -> dict[int, list[Point]]:
    """For each block that holds a point, by its `id`, all its parts in order."""
    blocks = [(section, block) for section in sections for block in section.blocks]
    has_own_field = any(block.name in ("major_comments", "weaknesses") for _, block in blocks)
    found = {}
    for section, block in blocks:
        if block.name in _KINDS:
            found[id(block)] = _of_field(block, _KINDS[block.name])
        elif isinstance(block, Passage) and section.place == "body" and section.key in ("summary", "further"):
            kind = kind_of_heading(section.heading)
            if kind or section.key == "further" or not has_own_field:
                found[id(block)] = _divided(block.text, kind)
    # A record's own lists are counted first, so that no other text shifts their numbers.
    counts: Counter[str] = Counter()
    for parts in sorted(filter(None, found.values()), key=lambda parts: parts[0].is_piece):
        for point in parts:
            if point.kind:
                counts[point.kind] += 1
                point.number = counts[point.kind]
                point.anchor = f"{point.kind}-{point.number}"
    return found


def _of_field(block: AnyBlock, kind: str) -> list[Point]:
    if isinstance(block, Comments):
        return [Point(kind, comment.body, comment.place, comment.quote) for comment in block.items]
    assert isinstance(block, Points)
    if len(block.items) == 1 and block.items[0]:
        return _divided(block.items[0], kind)
    return [Point(kind, text) for text in block.items]


def _divided(text: Text, kind: str) -> list[Point]:
    parts = divide(parsed(text), kind)
    if not any(part.kind for part in parts):
        return []
    return [Point(part.kind, Piece(text, part.prose)) for part in parts]


def link_answers(points: Sequence[Point], posts: Sequence[Post]) -> None:
    """`posts` are the replies to the review that makes these points. Where the editor has put one, it stays."""
    majors = {point.number: point for point in points if point.kind == "major"}
    for post in posts:
        if point := majors.get(post.reply.comment or 0):
            point.posts = [*point.posts, post]
            if post.reply.is_by_authors and not (point.answer or point.is_removed):
                point.answer = post.anchor
    answers, first_round = _by_the_authors(posts)
    asked = [point for point in points if point.body]
    if not (answers and asked):
        return
    questions = [Asked(parsed(point.body), point.kind, point.number) for point in asked]
    passages = find_answers(questions, [parsed(post.reply.text) for post in answers], first_round)
    anchors: dict[tuple[str, int], str] = {}
    for point, passage in zip(asked, passages, strict=True):
        if passage and not point.answer:
            point.quoted_at = answers[passage.reply].anchor, passage.line
            point.answer = anchors.setdefault(point.quoted_at, f"answer-{point.anchor}")


def _by_the_authors(posts: Sequence[Post]) -> tuple[list[Post], int]:
    """Their replies, oldest first, and how many of those came before anyone else wrote."""
    answers, first_round = [], None
    for post in sorted(posts, key=lambda post: post.reply.date or UNDATED):
        if post.reply.is_by_authors and post.reply.text:
            answers.append(post)
        elif first_round is None and not post.reply.is_by_authors:
            first_round = len(answers)
    return answers, len(answers) if first_round is None else first_round
