"""A paper and its reviews as cards, feeds and exports see them. None of it needs a review's whole text."""

import uuid
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from reviewdigest import urls
from reviewdigest.library import splits
from reviewdigest.model import Text
from reviewdigest.model.paper import Paper, Term
from reviewdigest.model.review import Head
from reviewdigest.project.settings import Settings
from reviewdigest.project.verdicts import Verdict
from reviewdigest.site.pages.authors import author_names
from reviewdigest.site.pages.judgements import Judgement, judgements
from reviewdigest.site.wording import Wording
from reviewdigest.site.writer import Writer

_AUTHORS_ON_A_CARD = 3


class Badge(NamedTuple):
    slug: str  # empty for a score that stands in a verdict's place
    label: str
    symbol: str = ""
    reviews: int = 1  # that give it
    is_decision: bool = False

    @classmethod
    def of(cls, verdict: Verdict) -> "Badge":
        return cls(verdict.slug, verdict.label, verdict.symbol)


class Mark(NamedTuple):
    """What qualifies a verdict."""

    kind: str  # draft, split, reply, outcome or version
    label: str


class ReviewView:
    def __init__(self, head: Head, paper: "PaperView") -> None:
        self.head, self.tag, self.outcome = head, head.tag, head.outcome
        self._paper = paper
        self.is_current, self.is_earlier = head.standing == "current", head.standing == "earlier"
        self.is_machine = head.reviewer.kind == "model"
        self.permanent_path = urls.review(head.paper, head.paper_version, head.tag)
        self.path = paper.path if self.is_current and not paper.is_panel else self.permanent_path
        self.label = head.paper.label(head.paper_version)
        self.link = head.paper.link(head.paper_version) or paper.details.url
        gettext = paper.language.gettext
        self.name = head.reviewer.name or (gettext("Unnamed model") if self.is_machine else gettext("Unnamed reviewer"))
        self.noun = gettext("Machine review") if self.is_machine else gettext("Review")
        self.badge = self._badge(paper.settings)

    def _badge(self, settings: Settings) -> Badge:
        score = self.head.score
        if score and not self.head.verdict:
            return Badge("", f"{score.name} {score.figure}")
        return Badge.of(settings.verdict(self.head.verdict or "unverdicted"))

    @property
    def authors(self) -> str:
        """Who wrote it: every model of a five-role review. Empty if it does not say."""
        return (
            self._paper.language.listed(list(dict.fromkeys(model for _, model in self.head.models)))
            or self.head.reviewer.name
        )

    @cached_property
    def judgements(self) -> list[Judgement]:
        return judgements(self.head, self._paper.wording)

    @property
    def is_split(self) -> bool:
        return splits.roles_split(self.head, self._paper.settings)

    @property
    def outcome_label(self) -> str:
        return self._paper.wording.outcome(self.outcome.result) if self.outcome else ""

    @property
    def newer_version(self) -> int | None:
        latest, reviewed = self._paper.details.latest_version, self.head.paper_version
        return latest if latest and reviewed and latest > reviewed else None

    @property
    def newer_version_label(self) -> str:
        return self._paper.language.gettext(
            "This review is of v%(reviewed)s; v%(latest)s is out",
            reviewed=self.head.paper_version,
            latest=self.newer_version,
        )

    @property
    def pdf(self) -> str:
        paper = self.head.paper
        return self.link.replace("/abs/", "/pdf/") if paper.scheme == "arxiv" else self._paper.details.pdf

    @property
    def report_url(self) -> str:
        """The contact address, with the subject filled in where it can take one."""
        contact = self._paper.settings.contact
        language, paper = self._paper.language, self.label or self._paper.plain_title
        words = language.gettext("Problem with the review of %(paper)s (%(tag)s)", paper=paper, tag=self.tag)
        subject = quote(language.unmarked(words))
        if contact.startswith("mailto:"):
            return f"{contact}?subject={subject}"
        return f"{contact}?title={subject}" if contact.endswith("/issues/new") else contact


class PaperView:
    def __init__(self, paper: Paper, wording: Wording, writer: Writer, english: Wording) -> None:
        self.paper, self.details, self.writer = paper, paper.details, writer
        self.wording, self.settings, self.language, self._english = wording, wording.settings, wording.language, english
        self.id, self.label, self.path = str(paper.id), paper.id.label(), urls.paper(paper.id)
        self.title, self.topics, self.created = paper.details.title, paper.topics, paper.created
        self.is_panel = len(paper.current) > 1
        self.reviews = [ReviewView(head, self) for head in paper.reviews]
        current = [review for review in self.reviews if review.is_current]
        self.lead = current[0]  # the newest
        self.current = sorted(current, key=lambda review: review.name.casefold())
        # The claim stands beside the verdicts, so it comes from a review that gives one if it can.
        claimants = [review for review in current if review.head.headline]
        judges = [review for review in claimants if review.head.verdict]
        self.claim = (judges or claimants)[0].head.headline if claimants else None
        self.has_verdicts = any(review.head.verdict for review in current)
        self.headline = (
            self.claim or self.title or Text(self.id if paper.id.scheme == "arxiv" else self.label or self.id)
        )

    @cached_property
    def in_english(self) -> "PaperView":
        """As exports see it."""
        is_english = self.wording is self._english
        return self if is_english else PaperView(self.paper, self._english, self.writer, self._english)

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
        """The venue's decision and every current verdict. Scores stand in only for a lone review."""
        if not (self.is_panel or self.decision):
            return [self.lead.badge]
        given = [review.badge for review in self.current if review.head.verdict]
        counts = Counter(badge.slug for badge in given)
        distinct = {badge.slug: badge._replace(reviews=counts[badge.slug]) for badge in given}
        badges = [*filter(None, [self.decision]), *distinct.values()]
        return badges or [Badge.of(self.settings.verdict("unverdicted"))]

    @property
    def is_split(self) -> bool:
        return self.paper.is_split

    @cached_property
    def marks(self) -> list[Mark]:
        marks, gettext = [], self.language.gettext
        if any(review.head.is_draft for review in self.reviews):
            marks.append(Mark("draft", gettext("Draft") if self.paper.is_draft else gettext("Has a draft")))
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
        if behind := next((review for review in self.current if review.newer_version), None):
            marks.append(Mark("version", behind.newer_version_label))
        return list(dict.fromkeys(marks))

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

    def authors(self, start: int = 0, stop: int | None = None, more: str = "") -> Text | None:
        whole = self.details.authors
        if whole is None or (start, stop) == (0, None):
            return whole
        return Text(", ".join(self.names[start:stop]) + more, whole.field, whole.file)

    @property
    def short_authors(self) -> Text | None:
        is_long = len(self.names) > _AUTHORS_ON_A_CARD
        return self.authors(0, _AUTHORS_ON_A_CARD, " et al.") if is_long else self.authors()

    def keyword_text(self, keyword: Term) -> Text:
        written = self.lead.head.keywords
        return Text(keyword.label, written[0].field if written else "")

    def keyword_path(self, keyword: Term) -> str:
        """A keyword too rare for a page links to search, or to nothing if there is none."""
        if keyword.has_page:
            return urls.keyword(keyword.slug)
        return urls.keyword_search(keyword.slug) if self.settings.search else ""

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

    @property
    def verdict_line(self) -> str:
        if not (self.decision and len(self.badges) > 1):
            return ", ".join(badge.label for badge in self.badges)
        verdicts = ", ".join(badge.label for badge in self.badges[1:])
        return self.language.gettext(
            "%(decision)s (reviews: %(verdicts)s)", decision=self.decision.label, verdicts=verdicts
        )

    @property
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

    @property
    def page_title(self) -> str:
        """The verdict comes first, so that no tab or preview cuts it off the claim."""
        title = f"{self.verdict_line}: {self.plain_headline}"
        return self.language.gettext("Draft · %(title)s", title=title) if self.paper.is_draft else title

    @property
    def description(self) -> str:
        return self.describe(self.noun, self.verdict_line, self.plain_finding, bool(self.decision))

    def describe(self, noun: str, verdict: str, finding: str, is_decision: bool = False) -> str:
        gettext = self.language.gettext
        if self.title:
            subject = gettext("%(reviews)s of “%(title)s”.", reviews=noun, title=self.plain_title)
        else:
            subject = gettext("%(reviews)s.", reviews=noun)
        if is_decision:
            judged = gettext("Decision: %(decision)s.", decision=verdict)
        else:
            judged = gettext("Verdict: %(verdict)s.", verdict=verdict)
        return f"{subject} {judged} {finding}".rstrip()

    @property
    def feed_id(self) -> str:
        """Names the newest review in feeds, wherever the site moves."""
        head = self.lead.head
        return uuid.uuid5(uuid.NAMESPACE_URL, f"{head.paper.link(head.paper_version) or self.id}#{self.lead.tag}").urn
