"""Which week's issue a review, or any other step of a paper's story, belongs to."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from reviewdigest.identifiers import PaperId
from reviewdigest.model.dates import week_of
from reviewdigest.model.paper import Withdrawal
from reviewdigest.model.review import Head
from reviewdigest.project.issues import EditorIssue


class Calendar:
    """What a closed issue held stays in it. Anything else belongs to the first open week from its date on."""

    def __init__(self, written: Mapping[str, EditorIssue]) -> None:
        self._closed = {week for week, issue in written.items() if issue.closed is not None}
        self._held: dict[str, str] = {}
        for week in sorted(self._closed, reverse=True):
            self._held |= dict.fromkeys(written[week].closed or (), week)

    def week(self, name: str, date: datetime | None) -> str:
        """Of what a closed issue would list as `name`. Empty if it has no date, and so no issue."""
        if name in self._held:
            return self._held[name]
        if not date:
            return ""
        while week_of(date) in self._closed:
            date += timedelta(weeks=1)
        return week_of(date)


def week_of_review(review: Head, written: Mapping[str, EditorIssue]) -> str:
    """The week whose issue holds a review of the library, or will once it is released. Empty if it has no date."""
    return Calendar(written).week(review_name(review.paper, review), review.created)


def review_name(paper: PaperId, review: Head | Withdrawal) -> str:
    """As a closed issue lists it. It is the review's address, which no correction moves."""
    return f"{paper} review v{review.paper_version or 0}-{review.tag}"
