"""One paper from its records: which reviews it shows, under which tags, and with what from the editor."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reviewdigest import urls
from reviewdigest.library import history, takedowns
from reviewdigest.library.answers import notes_of, with_answers
from reviewdigest.library.details import details_of, disputed_decisions, verdicts_of
from reviewdigest.library.keywords import Keywords
from reviewdigest.library.reading import Record
from reviewdigest.library.topics import topics_of
from reviewdigest.model import Text
from reviewdigest.model.paper import Paper, Withdrawal
from reviewdigest.model.review import Details, Head
from reviewdigest.problems import Problem, error
from reviewdigest.project.editorial import ReviewRuling, Rulings
from reviewdigest.project.folder import Project
from reviewdigest.project.reviewers import rule_for
from reviewdigest.slugs import verdict_slug

_ORDER_THEM = "Delete one, name another reviewer, or give the newer one a higher review_version or a later created_at."


class Settled(NamedTuple):
    paper: Paper
    notice: Text | None  # the editor's, if nothing of it is left but that


class PaperMaker:
    def __init__(self, project: Project, load: takedowns.Load, problems: list[Problem]) -> None:
        self._project, self._settings, self._load, self._problems = project, project.settings, load, problems
        self._keywords = Keywords(project.editorial.aliases)
        self.hidden: set[str] = set()  # addresses
        self.drafts: set[str] = set()  # ids of papers

    def settle(self, records: Sequence[Record], rulings: Rulings) -> Settled | None:
        """None if it leaves no trace. `records` are newest first."""
        with_drafts = self._project.request.drafts
        # Tags are given before anything is taken down, so that no address moves.
        reviews, shared = _tagged([record.head for record in records if record.head.is_review])
        down = takedowns.taken_down(reviews, rulings.reviews, self._problems) if rulings.reviews else {}
        if rulings.takes_down:
            self.hidden.update(_hidden_addresses(reviews, shared, down, rulings))
        elif reviews and reviews[0].is_draft:
            self.drafts.add(str(reviews[0].paper))
        shown = [one for one in records if one.head.content not in down and (with_drafts or not one.head.is_draft)]
        if conflicts := list(_conflicts(shown)):
            self._problems += conflicts
            return None
        if rulings.hidden or not reviews:
            return None
        # A slip in a reply must not keep a paper from being taken down.
        if (rulings.replies or rulings.outcomes) and not rulings.withdrawn:
            reviews = with_answers(_with_standings(reviews), rulings, self._settings, self._problems)
        notes = notes_of(reviews, rulings, self._problems) if rulings.notes else ()
        reviews = [review for review in reviews if with_drafts or not review.is_draft]
        withdrawals = tuple(_withdrawals(reviews, down))
        left = _with_standings([review for review in reviews if review.content not in down])
        if not (left or withdrawals):
            return None
        tags = {*(review.tag for review in left), *(withdrawal.tag for withdrawal in withdrawals)}
        notes = tuple(note for note in notes if not note.tags or not tags.isdisjoint(note.tags))
        if not left:
            titled = [one for one in records if not one.head.is_draft]
            titled = [one for one in titled if not (one.head.content in down and down[one.head.content].hidden)]
            row = self._project.rows.get(str(reviews[0].paper))
            title = details_of(reviews[0].paper, row, titled, self._settings).title
            paper = Paper(reviews[0].paper, Details(title), (), (), None, withdrawn_on=rulings.withdrawn_date)
            paper = replace(paper, shared_tags=tuple(shared), notes=notes, withdrawals=withdrawals)
            return Settled(paper, rulings.withdrawn or withdrawals[0].notice)
        paper = replace(self._paper(left, shown), shared_tags=tuple(shared), notes=notes, withdrawals=withdrawals)
        paper = replace(paper, withdrawn_on=rulings.withdrawn_date)
        unseen = [record.head for record in records if record.head.content in down]
        if not with_drafts:  # a reply would quote a review that is not published
            ids = {"", *(review.id for review in left)}
            drafts = (one.head for one in records if one.head.is_draft and one.head.is_review)
            unseen += [draft for draft in drafts if draft.id not in ids]
        if unseen:
            paper = self._without_replies_to(unseen, paper)
        return Settled(paper, rulings.withdrawn)

    def _paper(self, reviews: Sequence[Head], records: Sequence[Record]) -> Paper:
        settings, paper_id = self._settings, reviews[0].paper
        if settings.reviewers:
            reviews = list(map(self._with_kind, reviews))
        current = [review for review in reviews if review.standing == "current"]
        forums = [record for record in records if not record.head.is_review]
        # A draft that waits beside a live review lends the paper nothing.
        lenders = [one for one in records if one.head.is_review and one.head.is_draft == current[0].is_draft]
        details = details_of(paper_id, self._project.rows.get(str(paper_id)), [*forums, *lenders], settings)
        if details.decision:
            self._problems += disputed_decisions([*forums, *lenders], current, settings)
        keywords = self._keywords.of([*(word for head in current for word in head.keywords), *details.keywords])
        written = verdicts_of(details, current, settings)
        return Paper(
            id=paper_id,
            details=details,
            reviews=tuple(reviews),
            verdicts=tuple({verdict_slug(meant): meant for meant in map(settings.meant, written)}.values()),
            verdict_aliases=tuple(verdict for verdict in written if settings.meant(verdict) != verdict),
            created=max((head.created for head in current if head.created), default=None),
            keywords=keywords,
            review_keywords={
                review.tag: tuple(term.slug for term in self._keywords.of([*review.keywords, *details.keywords]))
                for review in (reviews if len(current) > 1 else ())
            },
            topics=topics_of(details.categories, details.venue, [term.slug for term in keywords], settings),
            forums=tuple(record.head for record in forums),
        )

    def _with_kind(self, review: Head) -> Head:
        if review.reviewer.kind:
            return review
        kind = rule_for(review.reviewer.name, self._settings.reviewers).kind
        return replace(review, reviewer=replace(review.reviewer, kind=kind))

    def _without_replies_to(self, down: Sequence[Head], paper: Paper) -> Paper:
        silenced = takedowns.silenced_by(down, [*paper.reviews, *paper.forums], self._load)
        return replace(
            paper,
            silenced=silenced,
            reviews=tuple(takedowns.quietened(review, silenced, self._load) for review in paper.reviews),
            forums=tuple(takedowns.quietened(forum, silenced, self._load) for forum in paper.forums),
        )


def _tagged(newest_first: Sequence[Head]) -> tuple[list[Head], list[history.Address]]:
    """The live ones, then the drafts, which never take the address of a live review."""
    live = [head for head in newest_first if not head.is_draft]
    drafts = [head for head in newest_first if head.is_draft]
    tags = history.tags(live or drafts)
    reviews = [replace(head, tag=tag) for head, tag in zip(live or drafts, tags.own, strict=True)]
    if live and drafts:
        taken = [*tags.shared, *(history.Address(review.paper_version, review.tag) for review in reviews)]
        reviews += [replace(head, tag=tag) for head, tag in zip(drafts, history.tags(drafts, taken).own, strict=True)]
    return reviews, tags.shared


def _with_standings(reviews: Sequence[Head]) -> list[Head]:
    """`reviews` are in the order that `_tagged` gives."""
    if len(reviews) <= 1:
        return [replace(review, standing="current") for review in reviews]
    contenders = [review for review in reviews if not review.is_draft] or reviews
    are_current = history.are_current(contenders)
    return [
        *(
            replace(one, standing="current" if is_it else "earlier")
            for one, is_it in zip(contenders, are_current, strict=True)
        ),
        *(replace(draft, standing="waiting") for draft in reviews[len(contenders) :]),
    ]


def _hidden_addresses(
    reviews: Sequence[Head], shared: Sequence[history.Address], down: Mapping[bytes, ReviewRuling], rulings: Rulings
) -> Iterator[str]:
    hidden = [one for one in reviews if rulings.hidden or (one.content in down and down[one.content].hidden)]
    for review in hidden:
        yield urls.review(review.paper, review.paper_version, review.tag)
    if hidden and all(review.is_draft or review in hidden for review in reviews):
        yield urls.paper(hidden[0].paper)
        yield from (urls.review(hidden[0].paper, *address) for address in shared)


def _withdrawals(reviews: Sequence[Head], down: Mapping[bytes, ReviewRuling]) -> Iterator[Withdrawal]:
    for review in reviews:
        if (ruling := down.get(review.content)) and ruling.withdrawn and not ruling.hidden:
            yield Withdrawal(review.paper_version, review.tag, review.created, ruling.withdrawn, ruling.withdrawn_date)


def _conflicts(records: Sequence[Record]) -> Iterator[Problem]:
    """Among the live reviews, and among the drafts."""
    for are_drafts in (False, True) if len(records) > 1 else ():
        rivals = [record for record in records if record.head.is_review and record.head.is_draft == are_drafts]
        for pair in history.ties([record.head for record in rivals]):
            one, other = sorted((rivals[place] for place in pair), key=lambda record: (record.file, record.line))
            yield error(
                f"this review of {one.head.paper} differs from the one in {one.file}:{one.line}, and neither is newer",
                _ORDER_THEM,
                file=other.file,
                line=other.line,
                field="review_version",
            )
