"""One whole review, as its page and its column beside others see it."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from reviewdigest.model import Text
from reviewdigest.model.dates import has_time
from reviewdigest.model.review import AnyBlock, Comments, Passage, Points, Review, Section
from reviewdigest.site.pages.flat import FlatReview
from reviewdigest.site.pages.threads import Post
from reviewdigest.site.pages.view import PaperView, ReviewView
from reviewdigest.site.wording import sentence_case

_MOST_OTHERS = 12  # on a page but the paper's own, so that a paper's pages grow in proportion to its reviews
_MOST_IN_BRIEF, _LONG_IN_BRIEF = 4, 300  # texts; characters, as in panel.html
_IN_BRIEF = ("major_comments", "weaknesses")


class HistoryLine(NamedTuple):
    review: ReviewView
    when: str


class Brief(NamedTuple):
    """A review's main objections, for its column."""

    heading: str
    anchor: str
    texts: list[Text]

    @property
    def opening(self) -> list[Text]:
        """The first few. Only the last of them can be long enough to be cut short."""
        shown: list[Text] = []
        for text in self.texts[:_MOST_IN_BRIEF]:
            shown.append(text)
            if len(text.source) > _LONG_IN_BRIEF:
                break
        return shown


class ReviewPage:
    def __init__(self, view: ReviewView, whole: Review, posts: list[Post], paper: PaperView) -> None:
        self._whole, self._thread = whole, posts
        self.view, self.paper, self.flat = view, paper, FlatReview(whole, paper.paper)
        self.headline, self.is_claim = view.head.headline or paper.title or paper.headline, bool(view.head.headline)
        if not self.is_claim and self.headline is paper.claim:  # another reviewer's words
            self.headline = Text(paper.label or paper.id)
        self.sections = [section for section in whole.sections if section.place in ("body", "fold")]
        self.margin = [section for section in whole.sections if section.place == "margin"]
        self.posts = [*posts, *(Post(answer) for answer in view.head.answers if not answer.comment)]

    @property
    def in_english(self) -> "ReviewPage":
        """As exports see it."""
        paper = self.paper.in_english
        if paper is self.paper:
            return self
        return ReviewPage(ReviewView(self.view.head, paper), self._whole, self._thread, paper)

    def answers(self, block: AnyBlock, number: int) -> list[Post]:
        """The replies under one comment."""
        return self._under_comments.get(number, []) if block.name == "major_comments" else []

    @cached_property
    def _under_comments(self) -> dict[int | None, list[Post]]:
        found: dict[int | None, list[Post]] = {}
        for answer in self.view.head.answers:
            found.setdefault(answer.comment, []).append(Post(answer))
        return found

    @property
    def replied(self) -> str:
        replies = [*self.view.head.answers, *(post.reply for post in self.posts)]
        if any(reply.is_by_authors for reply in replies):
            return self.paper.language.gettext("Authors replied")
        return self.paper.language.gettext("Has a reply") if replies else ""

    @property
    def replies_anchor(self) -> str:
        """Where the first reply stands."""
        comment = next((answer.comment for answer in self.view.head.answers if answer.comment), None)
        return f"major-{comment}" if comment else "replies"

    def conclusion(self, section: Section) -> Text | str:
        """One line on what a folded section says."""
        if section.key == "summary":
            return self.flat.one_line_summary or ""
        said = (judgement.says for judgement in self.view.judgements if judgement.anchor == section.anchor)
        return sentence_case(next(said, ""))

    @property
    def brief(self) -> Brief | None:
        named = [section for key in _IN_BRIEF for section in self.sections if section.key == key]
        further = [section for section in self.sections if section.key == "further"]
        weak = [section for section in further if "weak" in section.heading.lower()]
        section = next(iter([*named, *weak, *further, *(s for s in self.sections if s.key == "summary")]), None)
        if section is None:
            return None
        block = section.blocks[0]
        if isinstance(block, Comments):
            return Brief(
                self.paper.wording.heading(section), section.anchor, [item.body for item in block.items if item.body]
            )
        texts = list(block.items) if isinstance(block, Points) else [block.text] if isinstance(block, Passage) else []
        return Brief(self.paper.wording.heading(section), section.anchor, texts)

    @property
    def page_title(self) -> str:
        if self.view.path == self.paper.path:
            return self.paper.page_title
        gettext, verdict = self.paper.language.gettext, self.view.badge.label
        if self.view.head.is_draft:
            verdict = gettext("%(verdict)s (draft)", verdict=verdict)
        elif self.view.is_earlier:
            verdict = gettext("%(verdict)s (superseded)", verdict=verdict)
        if self.paper.is_panel:
            verdict = gettext("%(verdict)s from %(reviewer)s", verdict=verdict, reviewer=self.view.name)
        return f"{verdict}: {self.paper.writer.plain(self.headline)}"

    @property
    def description(self) -> str:
        if self.view.path == self.paper.path:
            return self.paper.description
        finding = self.paper.writer.plain_prose(self.view.head.finding)
        own = self.paper.describe(self.view.noun, self.view.badge.label, finding)
        if not self.paper.is_panel:
            return own
        others = self.paper.language.gettext("All reviews: %(verdicts)s.", verdicts=self.paper.verdict_line)
        return f"{own} {others}"


class History:
    """A paper's reviews, each dated so that two of one day are told apart."""

    def __init__(self, paper: PaperView) -> None:
        self._paper = paper
        days = Counter(review.head.created and review.head.created.date() for review in paper.reviews)
        minutes = Counter(review.head.created and f"{review.head.created:%F %R}" for review in paper.reviews)
        self._lines = []
        for review in paper.reviews:
            when = []
            if created := review.head.created:
                when.append(paper.language.day(created))
                if days[created.date()] > 1 and has_time(created):
                    when.append(f"{created:%T} UTC" if minutes[f"{created:%F %R}"] > 1 else f"{created:%R} UTC")
            if (review.head.version or 1) > 1:
                when.append(paper.language.gettext("revision %(number)s", number=review.head.version))
            self._lines.append(HistoryLine(review, ", ".join(when)))
        self.earlier = sum(review.is_earlier for review in paper.reviews)
        self.waiting = [review for review in paper.reviews if review.head.standing == "waiting"][:_MOST_OTHERS]

    def beside(self, shown: ReviewView | None) -> list[HistoryLine]:
        """On the side-by-side page, where `shown` is None, those that have no column."""
        if shown is None:
            return [line for line in self._lines if not line.review.is_current]
        lines = self._lines if shown.path == self._paper.path else self._lines[: _MOST_OTHERS + 1]
        return [line for line in lines if line.review is not shown]
