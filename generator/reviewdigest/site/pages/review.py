"""One whole review, as its page and its column beside others see it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from reviewdigest.model import Text
from reviewdigest.model.dates import has_time
from reviewdigest.model.review import AnyBlock, Review, Section
from reviewdigest.site.pages.excerpt import Excerpt, gist_of, objections_of
from reviewdigest.site.pages.flat import FlatReview
from reviewdigest.site.pages.review_view import ReviewView
from reviewdigest.site.pages.threads import Post, laid_out
from reviewdigest.site.pages.view import PaperView
from reviewdigest.site.wording import sentence_case
from reviewdigest.theme.language import Language

_MOST_OTHERS = 12  # on a page but the paper's own, so that a paper's pages grow in proportion to its reviews


class HistoryLine(NamedTuple):
    review: ReviewView
    words: str
    standing: str


class Headed(NamedTuple):
    section: Section
    heading: str
    gloss: str


class ReviewPage:
    def __init__(self, view: ReviewView, whole: Review, posts: list[Post], paper: PaperView) -> None:
        self.whole, self._thread = whole, posts
        self.view, self.paper, self.flat = view, paper, FlatReview(whole, paper.paper)
        self.headline, self.is_claim = view.head.headline or paper.title or paper.headline, bool(view.head.headline)
        if not self.is_claim and self.headline is paper.claim:  # another reviewer's words
            self.headline = Text(paper.label or paper.id)
        self.sections = [section for section in whole.sections if section.place in ("body", "fold")]
        self.margin = [section for section in whole.sections if section.place == "margin"]

    @cached_property
    def all_posts(self) -> list[Post]:
        posts = [*self._thread, *map(Post, self.view.head.answers)]
        return laid_out(posts, "reply") if posts else []

    @property
    def posts(self) -> list[Post]:
        """Those that stand under no single comment."""
        return [post for post in self.all_posts if not post.reply.comment]

    @cached_property
    def in_english(self) -> "ReviewPage":
        """As exports see it."""
        paper = self.paper.in_english
        if paper is self.paper:
            return self
        return ReviewPage(paper.reviews[self.paper.reviews.index(self.view)], self.whole, self._thread, paper)

    @cached_property
    def headed(self) -> list[Headed]:
        wording = self.paper.wording
        return [Headed(section, wording.heading(section), wording.gloss(section)) for section in self.sections]

    @property
    def anchors(self) -> list[str]:
        return [section.anchor for section in self.sections]

    def later_with_replies(self, pages: Sequence["ReviewPage"]) -> "ReviewPage | None":
        """The replies to every version of a review stand under its latest."""
        if not (self.view.is_earlier and self.view.head.id):
            return None
        return next(
            (one for one in pages if one is not self and one.posts and one.view.head.id == self.view.head.id), None
        )

    def answers(self, block: AnyBlock, number: int) -> list[Post]:
        """The replies under one comment."""
        return self._under_comments.get(number, []) if block.name == "major_comments" else []

    @cached_property
    def _under_comments(self) -> dict[int | None, list[Post]]:
        found: dict[int | None, list[Post]] = {}
        for post in self.all_posts:
            found.setdefault(post.reply.comment, []).append(post)
        return found

    @property
    def replied(self) -> str:
        replies = [post.reply for post in self.all_posts]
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
        conclusion = sentence_case(next(said, ""))
        if conclusion and section.key == "referee":
            return self.paper.language.gettext("Recommendation: %(recommendation)s", recommendation=conclusion)
        return conclusion

    @cached_property
    def excerpt(self) -> Excerpt | None:
        choose = gist_of if self.view in self.paper.meta_reviews else objections_of
        return choose(self.sections, self.paper.wording)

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
        own = self.paper.describe(self.view.noun, self.view.badge.label, finding, is_score=not self.view.badge.slug)
        if not self.paper.is_panel:
            return own
        others = self.paper.language.gettext("All reviews: %(verdicts)s.", verdicts=self.paper.verdict_line)
        return f"{own} {others}"


class History:
    """A paper's reviews, each dated so that two of one day are told apart."""

    def __init__(self, paper: PaperView) -> None:
        self._paper = paper
        self._lines = list(_lines(paper)) if len(paper.reviews) > 1 else []
        self.earlier = sum(review.is_earlier for review in paper.reviews)
        self.waiting = [review for review in paper.reviews if review.head.standing == "waiting"][:_MOST_OTHERS]

    def beside(self, shown: ReviewView | None) -> list[HistoryLine]:
        """`shown` is None on the side-by-side page. The paper's own page lists only those that it does not show."""
        if shown is None or shown.path == self._paper.path:
            return [line for line in self._lines if not line.review.is_current]
        lines = self._lines[: _MOST_OTHERS + 1]
        return [line for line in lines if line.review is not shown]


def _lines(paper: PaperView) -> Iterator[HistoryLine]:
    days = Counter(review.head.created and review.head.created.date() for review in paper.reviews)
    minutes = Counter(review.head.created and f"{review.head.created:%F %R}" for review in paper.reviews)
    for review in paper.reviews:
        when = []
        if created := review.head.created:
            when.append(paper.language.day(created))
            if days[created.date()] > 1 and has_time(created):
                when.append(f"{created:%T} UTC" if minutes[f"{created:%F %R}"] > 1 else f"{created:%R} UTC")
        if (review.head.version or 1) > 1:
            when.append(paper.language.gettext("revision %(number)s", number=review.head.version))
        yield _line(review, when, paper.language)


def _line(review: ReviewView, when: list[str], language: Language) -> HistoryLine:
    gettext, head = language.gettext, review.head
    names = {"review": review.noun if review.is_meta_review else gettext("Review"), "reviewer": review.name}
    if head.paper_version and head.reviewer.name:
        words = gettext("%(review)s of v%(version)s by %(reviewer)s", version=head.paper_version, **names)
    elif head.paper_version:
        words = gettext("%(review)s of v%(version)s", version=head.paper_version, **names)
    else:
        words = gettext("%(review)s by %(reviewer)s", **names) if head.reviewer.name else names["review"]
    standing = gettext("draft") if head.is_draft else gettext("current") if review.is_current else gettext("superseded")
    return HistoryLine(review, ", ".join([words, *when]), standing)
