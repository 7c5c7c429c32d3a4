"""One paper, as every template and export sees it."""

import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from msgspec.structs import replace

from reviewdigest import urls
from reviewdigest.library.story import changed_verdicts
from reviewdigest.model import Text
from reviewdigest.model.paper import Note, Paper, Term, Withdrawal
from reviewdigest.model.review import Head, Reply
from reviewdigest.project.reviewers import rule_for
from reviewdigest.site.pages.authors import author_names
from reviewdigest.site.pages.body import Bodies
from reviewdigest.site.pages.review_view import Badge, ReviewView
from reviewdigest.site.pages.scores import ScaleLine, in_words, scale_lines
from reviewdigest.site.wording import Wording
from reviewdigest.site.writer import Writer

_AUTHORS_ON_A_CARD = 3
_MOST_NAMED = 8  # reviews on a card or in a flag, which each review's pages repeat and must not grow with their square


class Mark(NamedTuple):
    """What qualifies a verdict."""

    kind: str  # draft, corrected, changed, split, reply, outcome or version
    label: str


class ShownNote(NamedTuple):
    note: Note
    anchor: str
    reviewer: str  # whose review it is about, where that is not plain from the page


def note_anchor(number: int) -> str:
    return "note" if number == 1 else f"note-{number}"


def _claim_of(newest_first: Sequence[ReviewView]) -> Text | None:
    """The claim stands beside the verdicts, so it comes from a review that gives one if it can."""
    for review in sorted(newest_first, key=lambda review: not review.head.verdict):
        if review.head.headline:
            return review.head.headline
    return None


class PaperView:
    def __init__(
        self, paper: Paper, wording: Wording, writer: Writer, english: Wording, bodies: Bodies | None = None
    ) -> None:
        """Only the paper's own pages have its `bodies`. Cards and lists are made from heads alone."""
        self.paper, self.details, self.writer, self._bodies = paper, paper.details, writer, bodies
        self.wording, self.settings, self.language, self._english = wording, wording.settings, wording.language, english
        self.id, self.label, self.path = str(paper.id), paper.id.label(), urls.paper(paper.id)
        self.title, self.topics, self.created = paper.details.title, paper.topics, paper.created
        self.discussion = bodies.discussion if bodies else []
        self.notes = [note for note in paper.notes if not note.tags]
        self.is_panel = len(paper.current) > 1
        self.reviews: list[ReviewView] = []
        self.current: list[ReviewView] = []
        self.meta_reviews: list[ReviewView] = []
        of_reviewers = {head.content for head in paper.current}
        for head in paper.reviews:
            is_current = head.content in of_reviewers
            body = bodies.of_reviews[head.content] if bodies else None
            review = ReviewView(head, paper, wording, is_current and not self.is_panel, body)
            self.reviews.append(review)
            if is_current:
                self.current.append(review)
            elif review.is_current:
                self.meta_reviews.append(review)
        self.published = [review for review in self.reviews if review.head.standing != "waiting"]
        self.lead, self.claim = self.current[0], _claim_of(self.current)
        self.headline = self.claim or self.lead.headline
        self.has_verdicts = any(review.head.verdict for review in self.current)
        self.current.sort(key=lambda review: review.name.casefold())
        if not wording.is_for_exports:  # whose order was released
            self.current.sort(key=lambda review: not review.is_machine)

    @cached_property
    def in_english(self) -> "PaperView":
        """As exports see it."""
        if self.wording is self._english:
            return self
        return PaperView(self.paper, self._english, self.writer, self._english, self._bodies)

    def is_shown_whole(self, shown: ReviewView | None) -> bool:
        """Whether the page that shows this review is the paper's own. `shown` is None on the side-by-side page."""
        return shown is None or shown.path == self.path

    @property
    def url(self) -> str:
        return self.absolute(self.path)

    def absolute(self, path: str) -> str:
        return f"{self.settings.base_url}/{path}" if self.settings.base_url else ""

    @cached_property
    def decision(self) -> Badge | None:
        if not self.details.decision:
            return None
        return Badge.of(self.settings.verdict(self.paper.verdicts[0]))._replace(is_decision=True)

    @cached_property
    def badges(self) -> list[Badge]:
        """The venue's decision and every current verdict. Where there is neither, the scores stand in."""
        if not (self.is_panel or self.decision or self.meta_reviews):
            return [self.lead.badge]
        given = [review.badge for review in (*self.current, *self.meta_reviews) if review.head.verdict]
        counts = Counter(review.badge.slug for review in self.current if review.head.verdict)
        distinct = {badge.slug: badge._replace(reviews=counts[badge.slug] or 1) for badge in given}
        badges = [*filter(None, [self.decision]), *distinct.values()]
        if not (badges or self.wording.is_for_exports):
            scores = [review.score for review in self.current if review.score]
            badges = [Badge("", words) for words in in_words(scores, self.wording)]
        return badges or [Badge.of(self.settings.verdict("unverdicted"))]

    @cached_property
    def scale_lines(self) -> list[ScaleLine]:
        return scale_lines(self.current, self.wording) if self.paper.spread else []

    @cached_property
    def on_a_card(self) -> list[ReviewView]:
        """The reviewers that a card names. It has no use for the signatures of referees whose scores it draws."""
        if not self.is_panel:
            return []
        is_told = any(one.head.verdict or one.head.finding or one.is_machine for one in self.current)
        is_drawn = all(one.score.scale for one in self.current if one.score)
        return self.current[:_MOST_NAMED] if is_told or not (is_drawn and self.scale_lines) else []

    @property
    def is_split(self) -> bool:
        return self.paper.is_split

    @cached_property
    def marks(self) -> list[Mark]:
        marks, gettext = [], self.language.gettext
        if any(review.head.is_draft for review in self.reviews):
            marks.append(Mark("draft", gettext("Draft") if self.paper.is_draft else gettext("Has a draft")))
        notes = [*self.notes, *(note for one in (*self.current, *self.meta_reviews) for note in one.notes)]
        if any(note.is_correction for note in notes):
            marks.append(Mark("corrected", gettext("Corrected")))
        marks += self._changes()
        if self.is_split:
            marks.append(Mark("split", gettext("Split decision")))
        if replied := self.replied(review.head for review in self.current):
            marks.append(Mark("reply", replied))
        for review in self.current:
            if review.outcome:
                label = review.outcome_label
                if self.is_panel:
                    label = gettext("%(outcome)s (falsifier from %(reviewer)s)", outcome=label, reviewer=review.name)
                marks.append(Mark("outcome", label))
        if behind := self.behind:
            marks.append(Mark("version", behind.newer_version_label))
        return list(dict.fromkeys(marks))

    @property
    def behind(self) -> ReviewView | None:
        """A current review of a version that is no longer the paper's latest."""
        return next((review for review in self.current if review.newer_version), None)

    def _changes(self) -> Iterator[Mark]:
        gettext = self.language.gettext
        for step in changed_verdicts(self.paper, self.settings)[:_MOST_NAMED]:
            assert step.was
            was = self.settings.verdict(step.was.verdict).label
            if name := (self.is_panel or self.decision) and self.wording.reviewer(step.review.reviewer.name):
                yield Mark("changed", gettext("%(reviewer)s: was %(verdict)s", reviewer=name, verdict=was))
            else:
                yield Mark("changed", gettext("Was %(verdict)s", verdict=was))

    def notes_beside(self, shown: ReviewView | None) -> list[ShownNote]:
        """Those on the paper, and on the reviews that a page shows."""
        others = [*(() if shown else self.current), *(self.meta_reviews if self.is_shown_whole(shown) else ())]
        notes = []
        for number, note in enumerate(self.paper.notes, 1):
            about = next((review.name for review in others if review.tag in note.tags), "")
            if about or not note.tags or (shown and shown.tag in note.tags):
                notes.append(ShownNote(note, note_anchor(number), about))
        return notes

    @cached_property
    def withdrawals(self) -> list[Withdrawal]:
        """The latest version under each notice. A version that another has replaced is not withdrawn."""
        latest = {one.notice: one for one in reversed(self.paper.withdrawals) if one.cause != "replaced"}
        return list(latest.values())[-_MOST_NAMED:]

    def signed(self, reply: Reply) -> tuple[str, bool]:
        """Who wrote a reply, and whether that is a model. One of the paper's reviewers is called as on their review."""
        if review := self._by_signature.get(reply.author):
            return review.name, (reply.kind or review.head.reviewer.kind) == "model"
        rule = rule_for(reply.author, [rule for rule in self.settings.reviewers if rule.is_named(reply.author)])
        name = rule.label or self.language.signature(reply.author) or self.language.gettext("Unsigned")
        return name, (reply.kind or rule.kind) == "model"

    @cached_property
    def _by_signature(self) -> dict[str, ReviewView]:
        return {review.head.reviewer.name: review for review in self.reviews if review.head.reviewer.name}

    def replied(self, reviews: Iterable[Head]) -> str:
        """Who has answered these reviews, as a mark says it."""
        reviews = list(reviews)
        answers = [answer for review in reviews for answer in review.answers]
        heads = *reviews, *self.paper.forums
        if any(answer.is_by_authors for answer in answers) or any(head.authors_replied for head in heads):
            return self.language.gettext("Authors replied")
        return self.language.gettext("Has a reply") if answers or any(review.has_replies for review in reviews) else ""

    @cached_property
    def names(self) -> list[str]:
        authors = self.details.authors
        return list(self.details.names) or (author_names(authors.source) if authors else [])

    def authors(self, start: int = 0, stop: int | None = None) -> Text | None:
        whole = self.details.authors
        if whole is None or (start, stop) == (0, None):
            return whole
        return Text(", ".join(self.names[start:stop]), whole.field, whole.file)

    @property
    def short_authors(self) -> Text | None:
        is_long = len(self.names) > _AUTHORS_ON_A_CARD
        if not (is_long and (first := self.authors(0, _AUTHORS_ON_A_CARD))):
            return self.authors()
        return replace(
            first, source=self.language.unmarked(self.language.gettext("%(names)s et al.", names=first.source))
        )

    def keywords_of(self, review: ReviewView) -> Sequence[Term]:
        """Beside others, a review's page has only its own, so that a paper's pages do not grow with their square."""
        if (own := self.paper.review_keywords.get(review.tag)) is None:
            return self.paper.keywords
        return [term for term in self.paper.keywords if term.slug in own]

    def keyword_text(self, keyword: Term) -> Text:
        written = self.lead.head.keywords
        return Text(keyword.label, written[0].field if written else "")

    def keyword_links(self, keywords: Iterable[Term]) -> Iterator[tuple[str, Text]]:
        """A keyword too rare for a page links to search, or to nothing if there is none."""
        for keyword in keywords:
            if keyword.has_page:
                yield urls.keyword(keyword.slug), self.keyword_text(keyword)
            else:
                yield urls.keyword_search(keyword.slug) if self.settings.search else "", self.keyword_text(keyword)

    @cached_property
    def plain_title(self) -> str:
        return self.writer.plain(self.title)

    @cached_property
    def plain_headline(self) -> str:
        return self.writer.plain(self.headline)

    @cached_property
    def plain_keywords(self) -> list[str]:
        return [self.writer.plain(self.keyword_text(keyword)) for keyword in self.paper.keywords]

    @cached_property
    def plain_finding(self) -> str:
        """Of several reviews, each one's name, verdict and finding."""
        if not self.is_panel:
            return self.writer.plain_prose(self.lead.head.finding)
        said = (f"{one.name}: {one.badge.label}. {self.writer.plain_prose(one.head.finding)}" for one in self.current)
        return " ".join(text.rstrip() for text in said)

    @cached_property
    def verdict_line(self) -> str:
        if not (self.decision and len(self.badges) > 1):
            return ", ".join(badge.label for badge in self.badges)
        verdicts = ", ".join(badge.label for badge in self.badges[1:])
        return self.language.gettext(
            "%(decision)s (reviews: %(verdicts)s)", decision=self.decision.label, verdicts=verdicts
        )

    @cached_property
    def reviews_line(self) -> str:
        """What the reviews say between them: their verdicts, or else their scores."""
        if self.has_verdicts:
            return self.verdict_line
        return ", ".join(in_words([review.score for review in self.current if review.score], self.wording))

    @cached_property
    def noun(self) -> str:
        if not self.is_panel:
            return self.lead.noun
        machines = sum(review.is_machine for review in self.current)
        ngettext, count = self.language.ngettext, len(self.current)
        if machines == count:
            return ngettext("%(num)s machine review", "%(num)s machine reviews", count)
        if machines:
            return ngettext(
                "%(num)s review (%(machines)s by machine)",
                "%(num)s reviews (%(machines)s by machine)",
                count,
                machines=machines,
            )
        return ngettext("%(num)s review", "%(num)s reviews", count)

    @cached_property
    def page_title(self) -> str:
        """The verdict comes first, so that no tab or preview cuts it off the claim."""
        title = f"{self.verdict_line}: {self.plain_headline}"
        return self.language.gettext("Draft · %(title)s", title=title) if self.paper.is_draft else title

    @property
    def description(self) -> str:
        return self.describe(
            self.noun, self.verdict_line, self.plain_finding, bool(self.decision), not self.badges[0].slug
        )

    def title_of(self, review: ReviewView) -> str:
        """Of the page that shows this review."""
        if review.path == self.path:
            return self.page_title
        gettext, verdict = self.language.gettext, review.badge.label
        if review.head.is_draft:
            verdict = gettext("%(verdict)s (draft)", verdict=verdict)
        elif review.is_earlier:
            verdict = gettext("%(verdict)s (superseded)", verdict=verdict)
        if self.is_panel:
            verdict = gettext("%(verdict)s from %(reviewer)s", verdict=verdict, reviewer=review.name)
        return f"{verdict}: {self.writer.plain(review.headline)}"

    def description_of(self, review: ReviewView) -> str:
        if review.path == self.path:
            return self.description
        finding = self.writer.plain_prose(review.head.finding)
        own = self.describe(review.noun, review.badge.label, finding, is_score=not review.badge.slug)
        if not self.is_panel:
            return own
        return f"{own} {self.language.gettext('All reviews: %(verdicts)s.', verdicts=self.verdict_line)}"

    def describe(self, noun: str, verdict: str, finding: str, is_decision: bool = False, is_score: bool = False) -> str:
        gettext = self.language.gettext
        if self.title:
            subject = gettext("%(reviews)s of “%(title)s”.", reviews=noun, title=self.plain_title)
        else:
            subject = gettext("%(reviews)s.", reviews=noun)
        if is_decision:
            judged = gettext("Decision: %(decision)s.", decision=verdict)
        elif is_score:
            judged = gettext("Scores: %(scores)s.", scores=verdict)
        else:
            judged = gettext("Verdict: %(verdict)s.", verdict=verdict)
        return f"{subject} {judged} {finding}".rstrip()

    @property
    def feed_id(self) -> str:
        """Names the newest review in feeds, wherever the site moves."""
        head = next(review.head for review in self.reviews if review.is_current)
        return uuid.uuid5(uuid.NAMESPACE_URL, f"{head.paper.link(head.paper_version) or self.id}#{head.tag}").urn

    def report_url(self, review: ReviewView | None) -> str:
        """The contact address, with the subject filled in where it can take one. A tag names only the review shown."""
        contact, gettext = self.settings.contact, self.language.gettext
        if review:
            paper = review.label or self.plain_title
            words = gettext("Problem with the review of %(paper)s (%(tag)s)", paper=paper, tag=review.tag)
        else:
            words = gettext("Problem with a review of %(paper)s", paper=self.label or self.plain_title)
        subject = quote(self.language.unmarked(words))
        if contact.startswith("mailto:"):
            return f"{contact}?subject={subject}"
        return f"{contact}?title={subject}" if contact.endswith("/issues/new") else contact
