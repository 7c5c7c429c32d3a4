"""A paper and its reviews as cards, feeds and exports see them. None of it needs a review's whole text."""

import uuid
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from reviewdigest import urls
from reviewdigest.library import roles
from reviewdigest.model import Text
from reviewdigest.model.paper import Filed, Paper, Term
from reviewdigest.project.settings import Settings, Verdict
from reviewdigest.site import wording
from reviewdigest.site.writer import Writer

_AUTHORS_ON_A_CARD = 3
_OUTCOMES = {"refuted": "Claim refuted", "survived": "Claim survived its test", "inconclusive": "Test inconclusive"}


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
    def __init__(self, filed: Filed, paper: "PaperView") -> None:
        self.filed, self.head, self.tag, self.outcome = filed, filed.head, filed.tag, filed.outcome
        self._paper, head = paper, filed.head
        self.is_current, self.is_earlier = filed.standing == "current", filed.standing == "earlier"
        self.is_machine = head.reviewer.kind == "model"
        self.permanent_path = urls.review(head.paper, head.paper_version, filed.tag)
        self.path = paper.path if self.is_current and not paper.is_panel else self.permanent_path
        self.label = head.paper.label(head.paper_version)
        self.link = head.paper.link(head.paper_version) or paper.details.url
        self.name = head.reviewer.name or ("Unnamed model" if self.is_machine else "Unnamed reviewer")
        self.noun = "Machine review" if self.is_machine else "Review"
        self.badge = self._badge(paper.settings)

    def _badge(self, settings: Settings) -> Badge:
        score = self.filed.gist.score
        if score and not self.head.verdict:
            return Badge("", f"{score.name} {score.figure}")
        return Badge.of(settings.verdict(self.head.verdict or "unverdicted"))

    @property
    def authors(self) -> str:
        """Who wrote it: every model of a five-role review. Empty if it does not say."""
        return wording.listed(list(dict.fromkeys(model for _, model in self.head.models))) or self.head.reviewer.name

    @cached_property
    def judgements(self) -> list[roles.Judgement]:
        return roles.judgements(self.filed, self._paper.settings)

    @property
    def is_split(self) -> bool:
        return roles.roles_split(self.filed)

    @property
    def outcome_label(self) -> str:
        return _OUTCOMES[self.outcome.result] if self.outcome else ""

    @property
    def newer_version(self) -> int | None:
        latest, reviewed = self._paper.details.latest_version, self.head.paper_version
        return latest if latest and reviewed and latest > reviewed else None

    @property
    def pdf(self) -> str:
        paper = self.head.paper
        return self.link.replace("/abs/", "/pdf/") if paper.scheme == "arxiv" else self._paper.details.pdf

    @property
    def report_url(self) -> str:
        """The contact address, with the subject filled in where it can take one."""
        contact = self._paper.settings.contact
        subject = quote(f"Problem with the review of {self.label or self._paper.plain_title} ({self.tag})")
        if contact.startswith("mailto:"):
            return f"{contact}?subject={subject}"
        return f"{contact}?title={subject}" if contact.endswith("/issues/new") else contact


class PaperView:
    def __init__(self, paper: Paper, settings: Settings, writer: Writer) -> None:
        self.paper, self.details, self.settings, self.writer = paper, paper.details, settings, writer
        self.id, self.label, self.path = str(paper.id), paper.id.label(), urls.paper(paper.id)
        self.title, self.topics, self.created = paper.details.title, paper.topics, paper.created
        self.is_panel = len(paper.current) > 1
        self.reviews = [ReviewView(filed, self) for filed in paper.reviews]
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

    @cached_property
    def is_split(self) -> bool:
        return roles.is_split(self.paper)

    @cached_property
    def marks(self) -> list[Mark]:
        marks = []
        if any(review.head.is_draft for review in self.reviews):
            marks.append(Mark("draft", "Draft" if self.paper.is_draft else "Has a draft"))
        if self.is_split:
            marks.append(Mark("split", "Split decision"))
        if replied := self.replied(review.filed for review in self.current):
            marks.append(Mark("reply", replied))
        for review in self.current:
            if review.outcome:
                whose = f" (falsifier from {review.name})" if self.is_panel else ""
                marks.append(Mark("outcome", review.outcome_label + whose))
        if behind := next((review for review in self.current if review.newer_version), None):
            marks.append(
                Mark("version", f"This review is of v{behind.head.paper_version}; v{behind.newer_version} is out")
            )
        return list(dict.fromkeys(marks))

    def replied(self, reviews: Iterable[Filed]) -> str:
        """Who has answered these reviews, as a mark says it."""
        reviews = list(reviews)
        answers = [answer for review in reviews for answer in review.answers]
        gists = [review.gist for review in (*reviews, *self.paper.forums)]
        if any(answer.is_by_authors for answer in answers) or any(gist.authors_replied for gist in gists):
            return "Authors replied"
        return "Has a reply" if answers or any(review.gist.has_replies for review in reviews) else ""

    @cached_property
    def names(self) -> list[str]:
        authors = self.details.authors
        return list(self.details.names) or (wording.author_names(authors.source) if authors else [])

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
        return f"{self.decision.label} (reviews: {', '.join(badge.label for badge in self.badges[1:])})"

    @property
    def noun(self) -> str:
        if not self.is_panel:
            return self.lead.noun
        machines = sum(review.is_machine for review in self.current)
        if machines == len(self.current):
            return f"{machines} machine reviews"
        return f"{len(self.current)} reviews" + (f" ({machines} by machine)" if machines else "")

    @property
    def page_title(self) -> str:
        """The verdict comes first, so that no tab or preview cuts it off the claim."""
        return f"{'Draft · ' if self.paper.is_draft else ''}{self.verdict_line}: {self.plain_headline}"

    @property
    def description(self) -> str:
        return self.describe(self.noun, self.verdict_line, self.plain_finding, bool(self.decision))

    def describe(self, noun: str, verdict: str, finding: str, is_decision: bool = False) -> str:
        subject = f" of “{self.plain_title}”" if self.title else ""
        return f"{noun}{subject}. {'Decision' if is_decision else 'Verdict'}: {verdict}. {finding}".rstrip()

    @property
    def feed_id(self) -> str:
        """Names the newest review in feeds, wherever the site moves."""
        head = self.lead.head
        return uuid.uuid5(uuid.NAMESPACE_URL, f"{head.paper.link(head.paper_version) or self.id}#{self.lead.tag}").urn
