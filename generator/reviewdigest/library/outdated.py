"""What a record still holds and the site no longer shows: earlier wordings, and what OpenReview has taken away."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from reviewdigest.library import history
from reviewdigest.model.review import Details, Head
from reviewdigest.project.ledger import Ledger
from reviewdigest.records.bookkeeping.imported import WHOLE

AS_A_REPLY = "as a reply"  # the part of a note that is withheld where only its copy among the replies must go

_NOTHING = Details()
_DETAILS = ("title", "authors", "abstract", "keywords", "venue", "decision", "url", "pdf")


def edited_at(head: Head, part: str = WHOLE) -> int:
    """When that part of the record was last edited at its source, or 0."""
    return head.imported.edited.get(part, 0) if head.imported else 0


def is_withheld(head: Head, ledger: Ledger) -> bool:
    """Whether this is a review that OpenReview no longer shows."""
    forum = head.imported.forum if head.imported and head.is_review else ""
    return bool(forum) and ledger.is_withheld(edited_at(head), forum, head.id)


def is_replaced(head: Head, ledger: Ledger) -> bool:
    """Whether its source, or a release by the editor, has put it out of date."""
    line = ledger.originals.get(head.imported.name) if head.imported else None
    return line is not None and line.state == "replaced"


def outdated_reviews(newest_first: Sequence[Head], ledger: Ledger) -> set[bytes]:
    """The contents of the reviews whose addresses show only a notice."""
    outdated = {head.content for head in before_a_deletion(newest_first, ledger)}
    for head in newest_first:
        if is_withheld(head, ledger) or is_replaced(head, ledger):
            outdated.add(head.content)
    if len(newest_first) > 1:
        outdated |= _reworded(newest_first) | _before_an_edit(newest_first)
    return outdated


def before_a_deletion(reviews: Sequence[Head], ledger: Ledger) -> Iterator[Head]:
    """Those with a later version that was live and is gone. The editor may have cut something from it first."""
    present = set()
    for head in reviews:
        # One that was taken back shows whether it was edited, but one that has returned from its original does not.
        if head.imported and (head.imported.was_live or not head.is_draft):
            present.add(head.imported.name)
    for head in reviews:
        if head.is_draft or not head.imported or head.imported.is_edited:
            continue
        line = ledger.originals.get(head.imported.name)
        if line and any(later in ledger.originals and later not in present for later in line.later):
            yield head


def _reworded(reviews: Sequence[Head]) -> set[bytes]:
    """A writer on OpenReview may have edited something out, so only the newest wording of a note is shown."""
    notes = [head for head in reviews if head.imported and head.imported.forum and not head.is_draft]
    newest = {head.id: head for head in sorted(notes, key=lambda head: (edited_at(head), history.age(head)))}
    return {head.content for head in notes if head is not newest[head.id]}


def _before_an_edit(reviews: Sequence[Head]) -> set[bytes]:
    """What the editor has cut from a review may stand in the same reviewer's earlier ones."""
    edited: dict[object, Head] = {}
    for head in sorted(reviews, key=history.age):
        if head.imported and head.imported.is_edited and (head.imported.was_live or not head.is_draft):
            edited |= dict.fromkeys(history.writers(head), head)
    outdated = set()
    for head in reviews:
        if not edited or head.is_draft or (head.imported and head.imported.is_edited):
            continue
        for later in filter(None, map(edited.get, history.writers(head))):
            if history.is_later(later, head):
                outdated.add(head.content)
    return outdated


def newest_details(forums: Sequence[Head], ledger: Ledger) -> list[Head]:
    """A paper's own records, each with only the details that are public and that no later one gives."""
    dropped: list[list[str]] = [[] for _ in forums]
    for name in _DETAILS:
        times = {}
        for place, head in enumerate(forums):
            if getattr(head.details, name, None):
                times[place] = edited_at(head, f"paper.{name}")
        latest = max(times.values(), default=0)
        for place, edited in times.items():
            # Of a decision that has no time, nobody can say that it is the earlier one.
            is_earlier = edited < latest and (edited or name != "decision")
            if is_earlier or is_withheld_detail(forums[place], name, ledger):
                dropped[place] += [name, "names"] if name == "authors" else [name]
    return list(map(without_details, forums, dropped))


def is_withheld_detail(head: Head, name: str, ledger: Ledger) -> bool:
    """A detail that the editor has added has no time, and stays."""
    if not (head.imported and head.imported.forum and f"paper.{name}" in head.imported.edited):
        return False
    forum, edited = head.imported.forum, edited_at(head, f"paper.{name}")
    is_of_submission = name != "decision"
    return ledger.is_withheld(edited, forum, forum, name) or (
        is_of_submission and ledger.is_withheld(edited, forum, forum)
    )


def is_withheld_reply(head: Head, name: str, ledger: Ledger) -> bool:
    forum = head.imported.forum if head.imported else ""
    edited = edited_at(head, f"replies.{name}")
    return bool(forum) and any(ledger.is_withheld(edited, forum, name, part) for part in ("", AS_A_REPLY))


def is_withheld_part(head: Head, part: str, ledger: Ledger) -> bool:
    """`part` is named as in a record's bookkeeping, such as "paper.title" or "replies.ID"."""
    kind, _, name = part.partition(".")
    return is_withheld_reply(head, name, ledger) if kind == "replies" else is_withheld_detail(head, name, ledger)


def withhold_part(edited: int, forum: str, part: str, ledger: Ledger) -> None:
    """Keeps back every copy of a detail or reply that was last edited at this time or before."""
    kind, _, name = part.partition(".")
    if kind == "replies":
        ledger.withhold(edited, forum, name, AS_A_REPLY)
    else:
        ledger.withhold(edited, forum, forum, name)


def outdated_replies(forums: Sequence[Head], ledger: Ledger) -> dict[bytes, set[str]]:
    """By each record's content, the names of its replies that are not public, or that another has a later copy of."""
    newest: dict[str, Head] = {}
    for head in forums:
        for name, _ in head.thread:
            rival = newest.setdefault(name, head)
            if rival is not head and edited_at(head, f"replies.{name}") > edited_at(rival, f"replies.{name}"):
                newest[name] = head
    outdated: dict[bytes, set[str]] = {}
    for head in forums:
        for name, _ in head.thread:
            if newest[name] is not head or is_withheld_reply(head, name, ledger):
                outdated.setdefault(head.content, set()).add(name)
    return outdated


def without_details(head: Head, names: Collection[str]) -> Head:
    if not (names and head.details):
        return head
    return replace(head, details=replace(head.details, **{name: getattr(_NOTHING, name) for name in names}))
