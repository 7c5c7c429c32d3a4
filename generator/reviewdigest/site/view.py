"""One review as its templates, its exports and the search index see it."""

import uuid
from collections.abc import Collection
from dataclasses import fields, replace
from functools import cached_property
from urllib.parse import quote

from reviewdigest import urls
from reviewdigest.model import Review, Text
from reviewdigest.settings.site import Settings
from reviewdigest.site import roles, wording
from reviewdigest.site.jobs import Keyword, ReviewJob
from reviewdigest.site.writer import Writer

_AUTHORS_ON_A_CARD = 3
# Each with the fields that it alone publishes. Those with none are made from other sources.
_FIELDS: dict[str, tuple[str, ...]] = {
    "subtitle": ("subtitle", "emoji"),
    "abstract": (),
    "at_a_glance": (
        *("correctness_risk", "novelty", "discovery_kind", "formal_verification", "parameter_count"),
        *("msc", "pacs"),
    ),
    "keywords": ("keywords",),
    "falsifier": ("falsifier",),
    "major_comments": ("major_comments",),
    "minor_comments": ("minor_comments",),
    "summary": ("one_line_summary", "lead", "summary", "core_discovery", "key_machinery", "implications"),
    "weakest_assumption": ("weakest_assumption",),
    "referee": ("recommendation", "referee_summary", "significance"),
    "skeptic": ("skeptic_agreement", "skeptic_verdict", "skeptic_headline", "attack", "rationale", "proposed_test"),
    "desk_editor": ("would_send_to_review", "would_cite", "reading_group", "letter"),
    "inferences": ("inferences",),
    "citations": ("citations",),
    "rebuttal": ("rebuttal",),
    "formal_checks": ("lean_confirmation", "rs_alignment"),
    "bibtex": (),
    "checklist": (),
}
_EMPTY = {field.name: field.default for field in fields(Review)}


def published_part(review: Review, omitted: Collection[str]) -> Review:
    """Emptied before any template sees it, so that no output can hold what was switched off."""
    emptied = {name: _EMPTY[name] for section in omitted for name in _FIELDS.get(section, ())}
    return replace(review, **emptied) if emptied else review  # type: ignore[arg-type]


class ReviewView:
    def __init__(self, review: Review, job: ReviewJob, settings: Settings, writer: Writer) -> None:
        self.review = published_part(review, settings.omitted)
        self.settings, self.writer = settings, writer
        self.path, self.tag, self.history = job.path, job.tag, job.history
        self.keywords = job.keywords
        self.note = job.decision.note if job.decision else None
        self.verdict = settings.verdict(review.verdict)
        self.superseded = job.path != urls.paper(review.arxiv_id)
        self.judgements = roles.judgements(self.review, settings)
        self.split = roles.is_split(self.review)
        self.url = f"{settings.base_url}/{job.path}" if settings.base_url else ""
        self.arxiv_url = urls.arxiv(review.arxiv_id, review.paper_version)
        self.versioned_id = review.arxiv_id + (f"v{review.paper_version}" if review.paper_version else "")
        self.models = wording.listed(list(dict.fromkeys(model for _, model in review.models)))

        paper = job.paper
        self._papers_file = paper.file if paper else ""
        self.title = self._of_paper("title", paper.title) if paper else None
        self.abstract = self._of_paper("abstract", paper.abstract) if paper and settings.shows("abstract") else None
        self.categories = paper.categories.split() if paper else []
        self._authors = paper.authors if paper else ""
        self._names = wording.author_names(self._authors)
        self.author_count = len(self._names)

        self.plain_claim = writer.plain(review.headline)
        self.plain_finding = writer.plain_prose(review.finding)
        self.plain_title = writer.plain(self.title)

    @property
    def parts(self) -> dict[str, str]:
        """The id and heading of each part of the page that has something to show."""
        review, shows = self.review, self.settings.shows
        said = review.one_line_summary, review.lead, review.summary, review.core_discovery, review.key_machinery
        skeptic = review.skeptic_headline, review.attack, review.rationale, review.proposed_test
        reusable = shows("bibtex"), shows("checklist") and review.major_comments
        parts: tuple[tuple[str, str, tuple[object, ...]], ...] = (
            ("falsifier", "Falsifier", (review.falsifier,)),
            ("major-comments", "Major comments", review.major_comments),
            ("summary", "What the paper says", (*said, review.implications, review.weakest_assumption, self.abstract)),
            ("referee", "Referee’s report", (review.referee_summary, review.significance, review.minor_comments)),
            ("skeptic", "Skeptic’s critique", skeptic),
            ("desk-editor", "Desk editor’s letter", (review.letter, review.would_cite, review.reading_group)),
            ("rebuttal", "Simulated rebuttal", (review.rebuttal,)),
            ("formal-checks", "Formal checks", (review.lean_confirmation, review.rs_alignment)),
            ("inferences", "Inferences", review.inferences),
            ("citations", "Key citations", review.citations),
            ("history", "Other reviews of this paper" if self.superseded else "Earlier reviews", self.history),
            ("cite", "Cite this review" if shows("bibtex") else "Reuse this review", reusable),
        )
        return {name: heading for name, heading, contents in parts if any(contents)}

    def authors(self, start: int = 0, stop: int | None = None) -> Text | None:
        whole = (start, stop) == (0, None)
        return self._of_paper("authors", self._authors if whole else ", ".join(self._names[start:stop]))

    @cached_property
    def short_authors(self) -> Text | None:
        if self.author_count <= _AUTHORS_ON_A_CARD:
            return self.authors()
        return self._of_paper("authors", f"{self.authors(0, _AUTHORS_ON_A_CARD)} et al.")

    @cached_property
    def plain_authors(self) -> str:
        return self.writer.plain(self.authors())

    @cached_property
    def plain_keywords(self) -> list[str]:
        return [self.writer.plain(self.keyword_text(keyword)) for keyword in self.keywords]

    @property
    def page_title(self) -> str:
        """The verdict comes first, so that no tab or preview cuts it off the claim."""
        return f"{self.verdict.label}{' (superseded)' * self.superseded}: {self.plain_claim}"

    @property
    def description(self) -> str:
        return f"Machine review verdict: {self.verdict.label}. {self.plain_finding}".rstrip()

    @property
    def permanent_id(self) -> str:
        """Names this review in feeds, wherever the site moves."""
        return uuid.uuid5(uuid.NAMESPACE_URL, f"{self.arxiv_url}#{self.tag}").urn

    @property
    def report_url(self) -> str:
        """The contact address, with the subject filled in where it can take one."""
        contact, subject = self.settings.contact, quote(f"Problem with the review of arXiv:{self.versioned_id}")
        if contact.startswith("mailto:"):
            return f"{contact}?subject={subject}"
        return f"{contact}?title={subject}" if contact.endswith("/issues/new") else contact

    def keyword_text(self, keyword: Keyword) -> Text:
        written = self.review.keywords
        return Text(keyword.label, written[0].field if written else "")

    def keyword_path(self, keyword: Keyword) -> str:
        """A keyword too rare for a page links to search, or to nothing if there is none."""
        if keyword.has_page:
            return urls.keyword(keyword.slug)
        return urls.keyword_search(keyword.slug) if self.settings.search else ""

    def _of_paper(self, column: str, source: str) -> Text | None:
        return Text(source, f"{self.review.arxiv_id}.{column}", self._papers_file) if source else None
