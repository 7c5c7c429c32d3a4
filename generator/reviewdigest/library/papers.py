"""One paper from its records: which reviews it shows, under which tags, and with what from the editor."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reviewdigest import urls
from reviewdigest.identifiers import PaperId
from reviewdigest.library import history, outdated, silence
from reviewdigest.library.addresses import Address
from reviewdigest.library.answers import notes_of, with_answers
from reviewdigest.library.details import details_of, disputes, verdicts_of
from reviewdigest.library.inventory import Inventory, Load
from reviewdigest.library.reading import Record
from reviewdigest.library.subjects.keywords import Keywords
from reviewdigest.library.subjects.topics import topics_of
from reviewdigest.model import Text
from reviewdigest.model.paper import Paper, Withdrawal
from reviewdigest.model.review import Details, Head
from reviewdigest.problems import Problem, Severity, error
from reviewdigest.project.editorial import ReviewRuling, Rulings
from reviewdigest.project.folder import Project
from reviewdigest.project.ledger import key_of, paper_key
from reviewdigest.project.reviewers import rule_for
from reviewdigest.slugs import verdict_slug

_NO_RULINGS = Rulings()


class Settled(NamedTuple):
    paper: Paper
    is_listed: bool  # else nothing of it is left but notices
    notice: Text | None = None  # the editor's


class PaperMaker:
    def __init__(self, project: Project, inventory: Inventory, load: Load, problems: list[Problem]) -> None:
        self._project, self._settings, self._load, self._problems = project, project.settings, load, problems
        self._inventory, self._down = inventory, inventory.takedowns.reviews
        self._keywords = Keywords(project.editorial.aliases)
        self.hidden: set[str] = set()  # addresses

    def settle(self, paper_id: PaperId) -> Settled | None:
        """None if it leaves no trace."""
        records, shared = self._inventory.papers[paper_id], tuple(self._inventory.shared[paper_id])
        rulings = self._project.editorial.rulings.get(str(paper_id), _NO_RULINGS)
        reviews = [record.head for record in records if record.head.is_review]
        self.hidden.update(_hidden_addresses(reviews, shared, self._down, rulings))
        if rulings.hidden or not reviews:
            return None

        unshown = outdated.outdated_reviews(reviews, self._project.ledger)
        unshown.update(review.content for review in reviews if review.content in self._down)
        visible = [record for record in records if self._project.request.drafts or not record.head.is_draft]
        forums = self._forums(visible)
        shown = [record for record in visible if record.head.is_review and record.head.content not in unshown]
        if conflicts := list(_conflicts(shown)):
            self._problems += conflicts
            return None

        # A slip in a reply must not keep a paper from being taken down.
        if (rulings.replies or rulings.outcomes) and not rulings.withdrawn:
            reviews = with_answers(_with_standings(reviews), rulings, self._project, self._problems)
        notes = notes_of(reviews, rulings, self._problems) if rulings.notes else ()
        reviews = [review for review in reviews if self._project.request.drafts or not review.is_draft]
        left = _with_standings([review for review in reviews if review.content not in unshown])
        withdrawals = tuple(self._withdrawals([review for review in reviews if review.content in unshown], left))
        if unshown:
            self._problems += self._left_without_a_version(records, left)
        if left:
            paper = self._paper(left, forums, shown)
            if not rulings.withdrawn and (faults := list(self._disputes(paper, forums, shown))):
                self._problems += faults
                return None
            paper = self._without_unpublished_replies(paper, records)
        elif withdrawals:
            paper = Paper(paper_id, Details(self._title(records, forums)), (), (), None)
        else:
            return None
        tags = {*(review.tag for review in left), *(withdrawal.tag for withdrawal in withdrawals)}
        paper = replace(
            paper,
            shared_tags=shared,
            notes=tuple(note for note in notes if not note.tags or not tags.isdisjoint(note.tags)),
            withdrawals=withdrawals,
            withdrawn_on=rulings.withdrawn_date,
        )
        if left:
            return Settled(paper, not rulings.withdrawn, rulings.withdrawn)
        notices = [rulings.withdrawn, *(withdrawal.notice for withdrawal in withdrawals)]
        return Settled(paper, False, next(filter(None, notices), None))

    def _left_without_a_version(self, records: Sequence[Record], left: Sequence[Head]) -> Iterator[Problem]:
        """An editor who has removed a later version may expect the earlier one to return."""
        shown, files = set(map(history.reviewer_key, left)), {one.head.content: one.file for one in records}
        for head in outdated.before_a_deletion([record.head for record in records], self._project.ledger):
            if history.reviewer_key(head) not in shown and not self._inventory.takedowns.ruling_on(head):
                message = "this shows only a notice, because a later version is no longer among the paper's records"
                hint = "If that is meant, move this to drafts/, and release it by name with `reviewdigest add`."
                yield Problem(Severity.NOTICE, message, hint, files[head.content])

    def _forums(self, records: Sequence[Record]) -> list[Record]:
        """The paper's own records, with only the details that count."""
        ledger = self._project.ledger
        forums = [one for one in records if not (one.head.is_review or outdated.is_replaced(one.head, ledger))]
        if not forums:
            return []
        heads = outdated.newest_details([record.head for record in forums], ledger)
        return [replace(record, head=head) for record, head in zip(forums, heads, strict=True)]

    def _title(self, records: Sequence[Record], forums: Sequence[Record]) -> Text | None:
        """For the notices of a paper that has no review left."""
        lenders = list(forums)
        for record in records:
            ruling = self._down.get(record.head.content)
            if record.head.is_review and not record.head.is_draft and not (ruling and ruling.hidden):
                lenders.append(record)
        paper_id = records[0].head.paper
        return details_of(paper_id, self._project.rows.get(str(paper_id)), lenders, self._settings).title

    def _withdrawals(self, unshown: Sequence[Head], left: Sequence[Head]) -> Iterator[Withdrawal]:
        newest: dict[str, Head] = {}
        for review in left if unshown else ():
            for name in (*history.names(review), history.reviewer_key(review)):
                newest.setdefault(name, review)
        for review in unshown:
            withdrawal = Withdrawal(review.paper_version, review.tag, review.created, None)
            if ruling := self._down.get(review.content):
                if not ruling.hidden:
                    yield replace(withdrawal, notice=ruling.withdrawn, date=ruling.withdrawn_date)
            elif review.is_draft:
                continue
            elif current := _successor(review, newest):
                address, verdict = (current.paper_version, current.tag), "" if review.signature else review.verdict
                yield replace(withdrawal, cause="replaced", current=address, verdict=verdict)
            elif outdated.is_withheld(review, self._project.ledger):
                yield replace(withdrawal, cause="source")
            else:
                yield replace(withdrawal, cause="replaced")

    def _paper(self, reviews: Sequence[Head], forums: Sequence[Record], records: Sequence[Record]) -> Paper:
        settings, paper_id = self._settings, reviews[0].paper
        if settings.reviewers:
            reviews = list(map(self._with_kind, reviews))
        current = [review for review in reviews if review.standing == "current"]
        # A draft that waits beside a live review lends the paper nothing.
        lenders = [one for one in records if one.head.is_draft == current[0].is_draft]
        details = details_of(paper_id, self._project.rows.get(str(paper_id)), [*forums, *lenders], settings)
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

    def _disputes(self, paper: Paper, forums: Sequence[Record], reviews: Sequence[Record]) -> Iterator[Problem]:
        live = [record for record in (*forums, *reviews) if not record.head.is_draft]
        if len(live) > 1:
            yield from disputes(live, paper.current, self._settings)

    def _with_kind(self, review: Head) -> Head:
        if review.reviewer.kind:
            return review
        kind = rule_for(review.reviewer.name, self._settings.reviewers).kind
        return replace(review, reviewer=replace(review.reviewer, kind=kind))

    def _without_unpublished_replies(self, paper: Paper, records: Sequence[Record]) -> Paper:
        shown = [*paper.reviews, *paper.forums]
        if not any(head.thread for head in shown):
            return paper
        ids = {review.id for review in paper.reviews}
        contents = {review.content for review in paper.reviews}
        unseen = []
        for record in records:
            head = record.head
            if head.is_review and head.content not in contents and (head.id not in ids or head.content in self._down):
                unseen += [head.id, *(name for name, _ in head.thread)]
        deleted = {key for line in self._inventory.absent.get(paper_key(paper.id), ()) for key in line.ids}
        for head in shown if deleted else ():
            unseen += [to for _, to in head.thread if to not in ids and key_of(to) in deleted]
        silenced = silence.threads_under(unseen, shown)
        old = outdated.outdated_replies(paper.forums, self._project.ledger)

        def quietened(head: Head) -> Head:
            return silence.quietened(head, silenced, old.get(head.content, ()), self._load)

        return replace(paper, reviews=tuple(map(quietened, paper.reviews)), forums=tuple(map(quietened, paper.forums)))


def _successor(review: Head, newest: Mapping[str, Head]) -> Head | None:
    """The newest review that is shown of its reviewer, who may have been renamed unless it is a signature."""
    names = [history.reviewer_key(review)]
    if review.reviewer.name and not review.signature:
        names += sorted(history.names(review))
    return next(filter(None, map(newest.get, names)), None)


def _with_standings(reviews: Sequence[Head]) -> list[Head]:
    """`reviews` are in the order of the inventory."""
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
    reviews: Sequence[Head], shared: Collection[Address], down: Mapping[bytes, ReviewRuling], rulings: Rulings
) -> Iterator[str]:
    hidden = [one for one in reviews if rulings.hidden or (one.content in down and down[one.content].hidden)]
    for review in hidden:
        yield urls.review(review.paper, review.paper_version, review.tag)
    if hidden and all(review.is_draft or review in hidden for review in reviews):
        yield urls.paper(hidden[0].paper)
        yield from (urls.review(hidden[0].paper, *address) for address in shared)


def _conflicts(records: Sequence[Record]) -> Iterator[Problem]:
    """Drafts may tie, since releasing one settles it."""
    rivals = [record for record in records if not record.head.is_draft]
    for pair in history.ties([record.head for record in rivals]) if len(rivals) > 1 else ():
        one, other = sorted((rivals[place] for place in pair), key=lambda record: (record.file, record.line))
        yield clash(one).at(other.file, other.line)


def clash(rival: Record) -> Problem:
    """For a review that can stand neither before nor after this one."""
    place = f"{rival.file}:{rival.line}"
    message = f"this review of {rival.head.paper} differs from the one in {place}, and neither is newer"
    hint = "Delete one, name another reviewer, or give the newer one a higher review_version or a later created_at."
    return error(message, hint, field="review_version")
