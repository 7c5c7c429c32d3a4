"""A paper's reviews over time: its story, and the list of its other reviews."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from reviewdigest import urls
from reviewdigest.library.story import Corrected, Replied, Reviewed, Step, Tested, Withdrawn, story_of
from reviewdigest.model.dates import has_time
from reviewdigest.site.pages.review_view import Badge, ReviewView
from reviewdigest.site.pages.view import PaperView, note_anchor

_MOST_OTHERS = 12  # on a page but the paper's own, so that a paper's pages grow in proportion to its reviews


class HistoryLine(NamedTuple):
    review: ReviewView
    words: str
    standing: str


class ShownStep(NamedTuple):
    words: str
    address: str
    date: datetime | None
    badge: Badge | None = None


class History:
    def __init__(self, paper: PaperView) -> None:
        self._paper, self._language = paper, paper.language
        self._lines = list(self._dated_lines()) if len(paper.reviews) > 1 else []
        self._views = {review.head.content: review for review in paper.reviews}
        self._has_several_writers = len({review.name for review in paper.reviews}) > 1 or paper.is_panel
        self.earlier = sum(review.is_earlier for review in paper.reviews)
        self.waiting = [review for review in paper.reviews if review.head.standing == "waiting"][:_MOST_OTHERS]

    def beside(self, shown: ReviewView | None) -> list[HistoryLine]:
        """`shown` is None on the side-by-side page. The paper's own page lists only those that it does not show."""
        if self._paper.is_shown_whole(shown):
            return [line for line in self._lines if not line.review.is_current]
        return [line for line in self._lines[: _MOST_OTHERS + 1] if line.review is not shown]

    def story(self, shown: ReviewView | None) -> list[ShownStep]:
        """Oldest first. Beside other reviews, that of one review is on the paper's page, unless it is superseded."""
        if self._paper.is_shown_whole(shown):
            return self._steps
        return self._steps if shown and shown.is_earlier and len(self._steps) <= _MOST_OTHERS else []

    def with_replies(self, earlier: ReviewView) -> ReviewView | None:
        """The replies to every version of a review stand under its latest."""
        later = self._answered.get(earlier.head.id)
        return None if later is earlier else later

    @cached_property
    def _answered(self) -> dict[str, ReviewView]:
        return {one.head.id: one for one in reversed(self._paper.published) if one.head.id and one.posts}

    @cached_property
    def _steps(self) -> list[ShownStep]:
        """None where the paper has only had its reviews. Like steps in a row, such as replies, are one."""
        steps = story_of(self._paper.paper, self._paper.settings)
        if not (self.earlier or any(isinstance(step, Replied | Corrected) for step in steps)):
            return []
        shown: list[ShownStep] = []
        for step in map(self._shown, steps):
            if step.badge or not shown or shown[-1].words != step.words:
                shown.append(step)
        return shown

    def _shown(self, step: Step) -> ShownStep:
        gettext = self._language.gettext
        review = self._views[step.review.content] if step.review else None
        path = review.path if review else self._paper.path
        if isinstance(step, Reviewed):
            return self._reviewed(self._views[step.review.content])
        if isinstance(step, Replied):
            words = gettext("authors replied") if step.is_by_authors else gettext("a reply")
            return ShownStep(words, self._address_of_reply(step, review), step.date)
        if isinstance(step, Withdrawn):
            address = urls.review(self._paper.paper.id, step.withdrawal.paper_version, step.withdrawal.tag)
            return ShownStep(gettext("another review withdrawn"), address, step.date)
        if isinstance(step, Tested):
            words, anchor = self._paper.wording.outcome(step.outcome.result), "falsifier"
        else:
            words, anchor = gettext("corrected"), note_anchor(self._paper.paper.notes.index(step.note) + 1)
        if review and self._has_several_writers:
            words = gettext("%(event)s (review by %(reviewer)s)", event=words, reviewer=review.name)
        return ShownStep(words, f"{path}#{anchor}", step.date)

    def _reviewed(self, review: ReviewView) -> ShownStep:
        """It names the reviewer where there are several, or two opinions would read as a change of mind."""
        head, words = review.head, []
        if not (head.verdict or self.earlier or review.is_meta_review):  # its score is on the page already
            return ShownStep(self._language.gettext("reviewed"), review.path, head.created)
        if head.paper_version:
            words.append(f"v{head.paper_version}")
        if self._has_several_writers:
            words.append(review.name)
        badge = review.badge if head.verdict or review.score else Badge("", review.noun)
        return ShownStep(" ".join(words), review.path, head.created, badge)

    def _address_of_reply(self, step: Replied, review: ReviewView | None) -> str:
        """A reply in the paper's own record stands under the review that it answers, or else on the paper's page."""
        if review:
            threads = [(review.path, review.body.posts)]
        else:
            threads = [(one.path, one.body.posts) for one in self._paper.published]
            threads.append((self._paper.path, self._paper.discussion))
        for path, posts in threads:
            for post in posts:
                is_meant = post.reply is step.reply if step.reply else post.reply.is_by_authors
                if is_meant and _day(post.reply.date) == _day(step.date):
                    return f"{path}#{post.anchor}"
        return threads[-1][0]

    def _dated_lines(self) -> Iterator[HistoryLine]:
        """Each review is dated so that two of one name and one day are told apart."""
        reviews = self._paper.reviews
        days = Counter((review.name, _day(review.head.created)) for review in reviews)
        minutes = Counter(review.head.created and f"{review.head.created:%F %R}" for review in reviews)
        for review in reviews:
            words = [self._called(review)]
            if created := review.head.created:
                words.append(self._language.day(created))
                if days[review.name, created.date()] > 1 and has_time(created):
                    words.append(f"{created:%T} UTC" if minutes[f"{created:%F %R}"] > 1 else f"{created:%R} UTC")
            if (review.head.version or 1) > 1:
                words.append(self._language.gettext("revision %(number)s", number=review.head.version))
            yield HistoryLine(review, ", ".join(words), self._standing(review))

    def _called(self, review: ReviewView) -> str:
        gettext, head = self._language.gettext, review.head
        names = {"review": review.noun if review.is_meta_review else gettext("Review"), "reviewer": review.name}
        if head.paper_version and head.reviewer.name:
            return gettext("%(review)s of v%(version)s by %(reviewer)s", version=head.paper_version, **names)
        if head.paper_version:
            return gettext("%(review)s of v%(version)s", version=head.paper_version, **names)
        return gettext("%(review)s by %(reviewer)s", **names) if head.reviewer.name else names["review"]

    def _standing(self, review: ReviewView) -> str:
        if review.head.is_draft:
            return self._language.gettext("draft")
        return self._language.gettext("current") if review.is_current else self._language.gettext("superseded")


def _day(moment: datetime | None) -> date | None:
    return moment.date() if moment else None
