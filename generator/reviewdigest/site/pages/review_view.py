"""One review as cards, feeds and exports see it. None of it needs the review's whole text."""

from functools import cached_property
from typing import NamedTuple

from reviewdigest import urls
from reviewdigest.library.splits import roles_split
from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Head
from reviewdigest.project.verdicts import Verdict
from reviewdigest.site.pages.judgements import Judgement, judgements
from reviewdigest.site.wording import Wording, sentence_case


class Badge(NamedTuple):
    slug: str  # empty for scores that stand in a verdict's place
    label: str
    symbol: str = ""
    reviews: int = 1  # that give it
    is_decision: bool = False

    @classmethod
    def of(cls, verdict: Verdict) -> "Badge":
        return cls(verdict.slug, verdict.label, verdict.symbol)


class ReviewView:
    def __init__(self, head: Head, paper: Paper, wording: Wording, is_alone: bool) -> None:
        """`is_alone` says that it is the paper's only current review, which the paper's own page then shows."""
        self.head, self.tag, self.outcome, self.score = head, head.tag, head.outcome, head.score
        self._details, self._wording, self._language = paper.details, wording, wording.language
        self.is_current, self.is_earlier = head.standing == "current", head.standing == "earlier"
        self.is_machine, self.is_meta_review = head.reviewer.kind == "model", head.role == "meta-review"
        self.permanent_path = urls.review(head.paper, head.paper_version, head.tag)
        self.path = urls.paper(head.paper) if is_alone else self.permanent_path
        self.label = head.paper.label(head.paper_version)
        self.link = head.paper.link(head.paper_version) or paper.details.url
        self.notes = [note for note in paper.notes if head.tag in note.tags]
        self.name = wording.reviewer(head.reviewer.name) or self._unnamed()
        self.score_label = f"{self.score.name} {wording.score(self.score)}" if self.score else ""
        if self.score and not head.verdict:
            self.badge = Badge("", self.score_label)
        else:
            self.badge = Badge.of(wording.settings.verdict(head.verdict or "unverdicted"))

    def _unnamed(self) -> str:
        return (
            self._language.gettext("Unnamed model") if self.is_machine else self._language.gettext("Unnamed reviewer")
        )

    @property
    def noun(self) -> str:
        if self.is_meta_review:
            return (
                self._language.gettext("Machine meta-review")
                if self.is_machine
                else self._language.gettext("Meta-review")
            )
        return self._language.gettext("Machine review") if self.is_machine else self._language.gettext("Review")

    @property
    def kind(self) -> str:
        """In a word. Empty where nothing says."""
        if self.head.reviewer.kind == "human":
            return self._language.gettext("person")
        return self._language.gettext("model") if self.is_machine else ""

    @cached_property
    def authors(self) -> str:
        """Who wrote it: every model of a five-role review. Empty if it does not say."""
        names = dict.fromkeys([model for _, model in self.head.models] or [self.head.reviewer.name])
        return self._language.listed(list(map(self._wording.reviewer, names)))

    @property
    def cast(self) -> list[tuple[str, str]]:
        """The roles that each model played, and its name."""
        played: dict[str, list[str]] = {}
        for role, model in sorted(self.head.models, key=lambda pair: pair[1]):
            played.setdefault(self._wording.reviewer(model), []).append(self._wording.word(role))
        return [(sentence_case(", ".join(roles)), model) for model, roles in played.items()]

    @cached_property
    def judgements(self) -> list[Judgement]:
        return judgements(self.head, self._wording)

    @property
    def is_split(self) -> bool:
        return roles_split(self.head, self._wording.settings)

    @property
    def is_corrected(self) -> bool:
        return any(note.is_correction for note in self.notes)

    @property
    def outcome_label(self) -> str:
        return self._wording.outcome(self.outcome.result) if self.outcome else ""

    @property
    def newer_version(self) -> int | None:
        latest, reviewed = self._details.latest_version, self.head.paper_version
        return latest if latest and reviewed and latest > reviewed else None

    @property
    def newer_version_label(self) -> str:
        versions = {"reviewed": self.head.paper_version, "latest": self.newer_version}
        return self._language.gettext("This review is of v%(reviewed)s; v%(latest)s is out", **versions)

    @property
    def pdf(self) -> str:
        return self.link.replace("/abs/", "/pdf/") if self.head.paper.scheme == "arxiv" else self._details.pdf
