"""One review, as every template and export sees it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from markupsafe import escape

from reviewdigest import urls
from reviewdigest.library.splits import roles_split
from reviewdigest.model import Text
from reviewdigest.model.paper import Paper
from reviewdigest.model.review import AnyBlock, Head, Review, Section
from reviewdigest.project.licences import Licence
from reviewdigest.project.verdicts import Verdict
from reviewdigest.site.pages.body import Body
from reviewdigest.site.pages.excerpt import Excerpt, Objections, gist_of, judgement_of, objections_of
from reviewdigest.site.pages.judgements import Judgement, judgements
from reviewdigest.site.pages.points import Point
from reviewdigest.site.pages.threads import Post
from reviewdigest.site.wording import STATEMENTS, Wording, sentence_case
from reviewdigest.site.writer import Piece, parsed
from reviewdigest.text.answers import Mark, marked

_IN_THE_HEAD = {"review_id": "id", "review_version": "version"}  # the names that templates know them by


class Badge(NamedTuple):
    slug: str  # empty for scores that stand in a verdict's place
    label: str
    symbol: str = ""
    reviews: int = 1  # that give it
    is_decision: bool = False

    @classmethod
    def of(cls, verdict: Verdict) -> "Badge":
        return cls(verdict.slug, verdict.label, verdict.symbol)


class Statement(NamedTuple):
    """A field that stands with the verdict wherever the review is shown."""

    name: str
    heading: str  # on the review's own page
    label: str  # elsewhere
    text: Text | str


class ShownBlock(NamedTuple):
    block: AnyBlock
    kind: str
    subheading: str
    parts: Sequence[Point]


class ShownSection(NamedTuple):
    key: str
    anchor: str
    heading: str
    gloss: str
    conclusion: Text | str  # one line on what a folded section says
    blocks: Sequence[ShownBlock]


class ReviewView:
    """A template can also ask it for any field of the review, by name."""

    def __init__(self, head: Head, paper: Paper, wording: Wording, is_alone: bool, body: Body | None) -> None:
        """`is_alone` says that it is the paper's only current review, which the paper's own page then shows."""
        self.head, self.tag, self.outcome, self.score = head, head.tag, head.outcome, head.score
        self._paper, self._wording, self._language, self._body = paper, wording, wording.language, body
        self.is_current, self.is_earlier = head.standing == "current", head.standing == "earlier"
        self.is_machine, self.is_meta_review = head.reviewer.kind == "model", head.role == "meta-review"
        self.permanent_path = urls.review(head.paper, head.paper_version, head.tag)
        self.path = urls.paper(head.paper) if is_alone else self.permanent_path
        self.label = head.paper.label(head.paper_version)
        self.link = head.paper.link(head.paper_version) or paper.details.url
        self.notes = [note for note in paper.notes if head.tag in note.tags]
        self.reviewer = head.reviewer.name
        self.name = wording.reviewer(head.reviewer.name) or self._unnamed()
        self.score_label = f"{self.score.name} {wording.score(self.score)}" if self.score else ""
        if self.score and not head.verdict:
            self.badge = Badge("", self.score_label)
        else:
            self.badge = Badge.of(wording.settings.verdict(head.verdict or "unverdicted"))

    def __getattr__(self, name: str) -> Any:
        if self._body and name in self._body.fields:
            return self._body.fields[name]
        return getattr(self.head, _IN_THE_HEAD.get(name, name))

    @property
    def body(self) -> Body:
        """Empty on cards and in lists, which are made from heads alone."""
        return self._body or Body(Review(self.head))

    @property
    def paper_id(self) -> str:
        return str(self._paper.id)

    @property
    def arxiv_id(self) -> str:
        return self._paper.id.value if self._paper.id.scheme == "arxiv" else ""

    @property
    def headline(self) -> Text:
        """Its own claim, and never another reviewer's."""
        named = self.arxiv_id or self._paper.id.label() or self.paper_id
        return self.head.headline or self._paper.details.title or Text(named)

    @property
    def statements(self) -> list[Statement]:
        statements, gettext = [], self._language.gettext
        for name, (heading, label) in STATEMENTS.items():
            if text := getattr(self.head, name):
                statements.append(Statement(name, gettext(heading), gettext(label), text))
        return statements

    def _unnamed(self) -> str:
        gettext = self._language.gettext
        return gettext("Unnamed model") if self.is_machine else gettext("Unnamed reviewer")

    @property
    def noun(self) -> str:
        gettext = self._language.gettext
        if self.is_meta_review:
            return gettext("Machine meta-review") if self.is_machine else gettext("Meta-review")
        return gettext("Machine review") if self.is_machine else gettext("Review")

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

    @property
    def licence(self) -> Licence | None:
        return self._wording.settings.licence_of(self.head)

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
        latest, reviewed = self._paper.details.latest_version, self.head.paper_version
        return latest if latest and reviewed and latest > reviewed else None

    @property
    def newer_version_label(self) -> str:
        versions = {"reviewed": self.head.paper_version, "latest": self.newer_version}
        return self._language.gettext("This review is of v%(reviewed)s; v%(latest)s is out", **versions)

    @property
    def pdf(self) -> str:
        return self.link.replace("/abs/", "/pdf/") if self.arxiv_id else self._paper.details.pdf

    @cached_property
    def sections(self) -> dict[str, list[ShownSection]]:
        """By their place on the page."""
        placed: dict[str, list[ShownSection]] = {"opening": [], "body": [], "fold": [], "margin": []}
        body, wording = self.body, self._wording
        for section in body.review.sections:
            is_folded = section.place == "fold"
            subheadings = wording.headings_in_a_fold if is_folded else {}
            blocks = [
                ShownBlock(one, one.kind, subheadings.get(one.name, ""), body.parts(one)) for one in section.blocks
            ]
            heading, gloss = wording.heading(section), wording.gloss(section)
            conclusion = self._conclusion(section) if is_folded else ""
            placed[section.place].append(ShownSection(section.key, section.anchor, heading, gloss, conclusion, blocks))
        return placed

    def _conclusion(self, section: Section) -> Text | str:
        if section.key == "summary":
            return self.body.fields["one_line_summary"] or ""
        for judgement in self.judgements:
            if judgement.anchor == section.anchor and section.key == "referee":
                says = sentence_case(judgement.says)
                return self._language.gettext("Recommendation: %(recommendation)s", recommendation=says)
            if judgement.anchor == section.anchor:
                return sentence_case(judgement.says)
        return ""

    @property
    def objections(self) -> list[Objections]:
        return objections_of(self.body, self._wording)

    @cached_property
    def excerpt(self) -> Excerpt | None:
        """What stands for it beside others, where it has no objections to show."""
        if self.is_meta_review:
            return gist_of(self.body, self._wording)
        if any(point.is_objection for point in self.body.points):
            return None
        return judgement_of(self.body, self._wording)

    def reply_text(self, post: Post) -> Text | Piece | None:
        """With an anchor on each passage that answers a point, and a link back to that point."""
        text, marks = post.reply.text, dict[int, Mark]()
        for point in self.body.points:
            if point.quoted_at and point.quoted_at[0] == post.anchor:
                name = self._wording.point_name(point.kind, point.number)
                label = escape(self._language.gettext("Back to %(point)s", point=name))
                link = f' <a class="to-point" href="#{point.anchor}" aria-label="{label}"></a>'
                line = point.quoted_at[1]
                marks[line] = Mark(point.answer, marks[line].html + link if line in marks else link)
        return Piece(text, marked(parsed(text), marks)) if text and marks else text

    @property
    def posts(self) -> list[Post]:
        """The replies that stand under no single comment."""
        return [post for post in self.body.posts if not post.reply.comment]

    @property
    def replied(self) -> str:
        if any(post.reply.is_by_authors for post in self.body.posts):
            return self._language.gettext("Authors replied")
        return self._language.gettext("Has a reply") if self.body.posts else ""

    @property
    def replies_anchor(self) -> str:
        """Where the first reply stands."""
        comment = next((answer.comment for answer in self.head.answers if answer.comment), None)
        return f"major-{comment}" if comment else "replies"
