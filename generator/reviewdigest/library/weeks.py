"""Which week's issue a review, or any other step of a paper's story, belongs to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from reviewdigest.identifiers import PaperId
from reviewdigest.library.story import Corrected, Reviewed, Step, Withdrawn
from reviewdigest.model.dates import week_of
from reviewdigest.model.paper import Withdrawal
from reviewdigest.model.review import Head
from reviewdigest.project.issues import EditorIssue


class Placed(NamedTuple):
    name: str  # as a closed issue's file lists it
    week: str  # empty for what has no date, and so no issue


class Calendar:
    """What a closed issue held stays in it. Anything else belongs to the first open week from its date on."""

    def __init__(self, written: Mapping[str, EditorIssue]) -> None:
        self._closed = {week for week, issue in written.items() if issue.closed is not None}
        self._held: dict[str, str] = {}
        for week in sorted(self._closed, reverse=True):
            self._held |= dict.fromkeys(written[week].closed or (), week)

    def of_review(self, paper: PaperId, review: Head | Withdrawal) -> Placed:
        """It is named by its address, which no correction moves."""
        return self._placed(f"{paper} review {_address(review)}", review.created)

    def of_news(self, paper: PaperId, story: Iterable[Step]) -> Iterator[tuple[Step, Placed]]:
        """Each step that may be news. No name holds a word of it, so mending a typo sends nothing twice."""
        uses: Counter[str] = Counter()
        for step in story:
            if isinstance(step, Reviewed):
                if step.was:
                    yield step, self.of_review(paper, step.review)
            elif isinstance(step, Withdrawn):
                # One with no date of its own is dated as its review, and so is late once that week is closed.
                name = f"{paper} withdrawal {_address(step.withdrawal)}"
                yield step, self._placed(name, step.date or step.withdrawal.created)
            elif step.date:
                name = f"{paper} {step.kind} {step.date.date()}"
                if isinstance(step, Corrected):  # it follows the review that it names into later versions
                    name = " ".join([name, *step.note.tags[:1]])
                elif step.review:
                    name += f" {_address(step.review)}"
                uses[name] += 1
                if uses[name] > 1:
                    name += f" {uses[name]}"
                yield step, self._placed(name, step.date)

    def _placed(self, name: str, date: datetime | None) -> Placed:
        if name in self._held:
            return Placed(name, self._held[name])
        if not date:
            return Placed(name, "")
        while week_of(date) in self._closed:
            date += timedelta(weeks=1)
        return Placed(name, week_of(date))


def week_of_review(review: Head, written: Mapping[str, EditorIssue]) -> str:
    """The week whose issue holds a review of the library, or will once it is released. Empty if it has no date."""
    return Calendar(written).of_review(review.paper, review).week


def _address(review: Head | Withdrawal) -> str:
    return f"v{review.paper_version or 0}-{review.tag}"
