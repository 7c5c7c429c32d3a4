"""An issue as an e-mail that no mail program cuts short."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from reviewdigest.model.paper import Paper
from reviewdigest.site.lists.issues import Issue
from reviewdigest.theme.templates import Templates

MOST_BYTES = 100_000  # Gmail clips a message at 102 KB
_ROOM_FOR_THE_SENDER = 4_000  # a mailing list adds a footer, and a carriage return to each line


class Mail(NamedTuple):
    html: str
    left_out: list[Paper]


def issue_as_mail(issue: Issue, papers: Sequence[Paper], templates: Templates) -> Mail:
    """It holds the first papers, each whole. One that no mail could hold is passed over."""
    picks = {paper.id for paper in papers[: issue.picks]}

    def html(shown: Sequence[Paper]) -> str:
        context = {"issue": issue._replace(picks=sum(paper.id in picks for paper in shown)), "papers": shown}
        return templates.render("issue_email.html", context)

    def is_too_long(shown: Sequence[Paper]) -> bool:
        return len(html(shown).encode()) + _ROOM_FOR_THE_SENDER >= MOST_BYTES

    possible = [paper for paper in papers if not is_too_long([paper])]
    count = bisect_left(range(len(possible)), True, key=lambda last: is_too_long(possible[: last + 1]))
    sent = {paper.id for paper in possible[:count]}
    return Mail(html(possible[:count]), [paper for paper in papers if paper.id not in sent])
