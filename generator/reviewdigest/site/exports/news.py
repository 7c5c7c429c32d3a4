"""A step of a paper's story in words. An issue's page, the feeds, the mail and the Markdown issue all show these."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from reviewdigest import urls
from reviewdigest.library.story import Corrected, Replied, Reviewed, Step, Tested, Withdrawn
from reviewdigest.model import Text
from reviewdigest.model.paper import Note, Paper, Withdrawal
from reviewdigest.model.review import Head
from reviewdigest.site.lists.issues import Issue
from reviewdigest.site.wording import Wording


class Told(NamedTuple):
    """Something that was said of a paper, under a label that says what it is, who said it and when."""

    label: str
    path: str  # where the site has it
    text: Text | None = None
    evidence: str = ""  # an outcome's address


def told(step: Step, paper: Paper, wording: Wording) -> Told:
    gettext = wording.language.gettext
    path = _path(step.review, paper)
    match step:
        case Reviewed(date, review, was):
            assert was
            before, now = (wording.settings.verdict(one.verdict).label for one in (was, review))
            change = gettext("Verdict changed: was %(before)s, now %(now)s", before=before, now=now)
            return Told(_label(change, review, date, paper, wording), path)
        case Replied(date, review, None):
            return Told(_label(gettext("Authors replied"), review, date, paper, wording), path)
        case Replied(date, review, reply):
            assert reply
            what = gettext("Reply to the review")
            if reply.comment:
                what = gettext("Reply to major comment %(number)s", number=reply.comment)
                path += f"#major-{reply.comment}"
            what = dotted([wording.language.signature(reply.author), what])
            return Told(_label(what, review, date, paper, wording), path, reply.text)
        case Tested(date, review, outcome):
            label = _label(wording.outcome(outcome.result), review, date, paper, wording)
            return Told(label, f"{path}#falsifier", outcome.text, outcome.url)
        case Corrected(_, review, note):
            return told_note(note, review, paper, wording)
        case Withdrawn(_, withdrawal):
            what = gettext("One of its reviews was withdrawn") if paper.reviews else gettext("Review withdrawn")
            return told_withdrawal(what, withdrawal, paper, wording)


def told_withdrawal(what: str, withdrawal: Withdrawal, paper: Paper, wording: Wording) -> Told:
    """Where the editor has not dated it, the review's own date says which review is meant."""
    language = wording.language
    if withdrawal.created and not withdrawal.date:
        what = dotted([what, language.gettext("review of %(date)s", date=language.day(withdrawal.created))])
    path = urls.review(paper.id, withdrawal.paper_version, withdrawal.tag)
    return Told(_label(what, None, withdrawal.date, paper, wording), path, withdrawal.notice)


def told_note(note: Note, review: Head | None, paper: Paper, wording: Wording) -> Told:
    gettext = wording.language.gettext
    what = gettext("Correction") if note.is_correction else gettext("Editor’s note")
    return Told(_label(what, review, note.date, paper, wording), _path(review, paper), note.text)


def news_heading(paper: Paper) -> Text:
    """The paper's own title. A claim would need its verdict and finding beside it."""
    return paper.details.title or Text(paper.id.label() or str(paper.id))


def untitled(issue: Issue, wording: Wording) -> str:
    """What an issue is called if the editor has not named it."""
    gettext, days = wording.language.gettext, wording.language.week(issue.week)
    if issue.news and not issue.papers:
        return gettext("News of %(week)s", week=days)
    return gettext("Reviews of %(week)s", week=days)


def dotted(parts: Iterable[str]) -> str:
    return " · ".join(filter(None, parts))


def _label(what: str, review: Head | None, date: datetime | None, paper: Paper, wording: Wording) -> str:
    about = _which(review, paper, wording) if review else ""
    return dotted([what, about, wording.language.day(date) if date else ""])


def _which(review: Head, paper: Paper, wording: Wording) -> str:
    """Names a review, unless it is the only one that a reader could take to be meant."""
    gettext = wording.language.gettext
    parts = []
    if review.standing == "earlier" and review.paper_version:
        parts.append(gettext("earlier review of v%(version)s", version=review.paper_version))
    elif review.standing == "earlier":
        parts.append(gettext("earlier review"))
    if any(other.reviewer.name != review.reviewer.name for other in paper.reviews) or len(paper.current) > 1:
        name = wording.reviewer(review.reviewer.name) or gettext("Unnamed reviewer")
        parts.append(gettext("review by %(reviewer)s", reviewer=name))
    return dotted(parts)


def _path(review: Head | None, paper: Paper) -> str:
    if review is None or paper.current == [review]:
        return urls.paper(paper.id)
    return urls.review(paper.id, review.paper_version, review.tag)
