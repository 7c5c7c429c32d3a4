"""A paper in lines of plain text. The feeds, the mail and the Markdown issue all show these."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewdigest.model.paper import Note
from reviewdigest.site.pages.review_view import ReviewView
from reviewdigest.site.pages.view import PaperView


class Line(NamedTuple):
    label: str  # with its colon; empty for small print
    text: str


def blurb_heading(paper: PaperView) -> str:
    """A claim has the verdict before it. A mere title needs none, and the lines give it."""
    return paper.page_title if paper.claim else paper.plain_headline


def blurb_lines(paper: PaperView, has_heading: bool = False) -> list[Line]:
    """With `has_heading`, what `blurb_heading` says is not said again."""
    gettext, lines = paper.language.gettext, _lines(paper, has_heading)
    return [Line(label and gettext("%(label)s:", label=label), text) for label, text in lines if text]


def _lines(paper: PaperView, has_heading: bool) -> Iterator[Line]:
    gettext = paper.language.gettext
    if paper.claim and not has_heading:
        yield Line(gettext("The paper claims"), paper.plain_headline)
    if paper.decision:
        yield Line(gettext("The venue’s decision"), paper.details.decision)
    is_in_heading = bool(has_heading and paper.claim and not (paper.is_panel or paper.decision or paper.meta_reviews))
    for review in paper.current:
        yield from _review(review, paper, is_in_heading)
    for meta in paper.meta_reviews:
        said = [
            meta.badge.label if meta.head.verdict else "",
            meta.score_label,
            paper.writer.plain_prose(meta.head.finding),
        ]
        yield Line(gettext("Meta-review by %(reviewer)s", reviewer=meta.name), _dotted(said))
    yield from _notes(paper)
    for notice in dict.fromkeys(paper.writer.plain_prose(one.notice) for one in paper.paper.withdrawals):
        yield Line(gettext("A review was withdrawn"), notice)
    marks = [mark.label for mark in paper.marks if mark.kind != "corrected"]  # its note is among the lines
    yield Line("", _dotted([*marks, *_stand_in_scales(paper)]))
    title = paper.plain_title if paper.claim or not has_heading else ""
    label = "" if has_heading and paper.lead.label == paper.plain_headline else paper.lead.label
    yield Line("", _dotted([title, paper.writer.plain(paper.short_authors), label]))
    yield Line("", _byline(paper))


def _review(review: ReviewView, paper: PaperView, is_in_heading: bool) -> Iterator[Line]:
    language, prose, head = paper.language, paper.writer.plain_prose, review.head
    gettext = language.gettext
    verdict = review.badge.label if head.verdict or not (head.score or paper.decision) else ""
    said = [one for one in (verdict, review.score_label) if not (is_in_heading and one == review.badge.label)]
    judged = _dotted([*said, head.confidence and paper.wording.confidence(head.confidence)])
    if paper.is_panel:
        name = f"{review.name} ({review.kind})" if review.kind else review.name
        yield Line(name, _dotted([judged or review.badge.label, prose(head.finding)]))
    else:
        yield Line(gettext("Verdict") if verdict and not is_in_heading else "", judged)
        yield Line(gettext("The review finds"), prose(head.finding))
    for answer in head.answers:
        when = language.day(answer.date) if answer.date else ""
        yield Line(gettext("Reply from %(author)s, %(date)s", author=answer.author, date=when), prose(answer.text))
    if outcome := review.outcome:
        when = language.day(outcome.date) if outcome.date else ""
        yield Line(review.outcome_label, _dotted([when, prose(outcome.text)]))


def _stand_in_scales(paper: PaperView) -> Iterator[str]:
    """A stated scale is in each score's own label."""
    gettext = paper.language.gettext
    for line in paper.scale_lines:
        if line.scale.is_observed:
            ends = {"score": line.name, "low": f"{line.scale.low:g}", "high": f"{line.scale.high:g}"}
            yield gettext("%(score)s at this venue: lowest given %(low)s, highest %(high)s", **ends)


def _notes(paper: PaperView) -> Iterator[Line]:
    """A note on a superseded review is left out with that review."""
    standing = {review.tag: review for review in paper.reviews if review.is_current}
    for note in paper.paper.notes:
        about = next((standing[tag] for tag in note.tags if tag in standing), None)
        if about or not note.tags:
            name = about.name if about and len(standing) > 1 else ""
            yield Line(_note_label(note, name, paper), paper.writer.plain_prose(note.text))


def _note_label(note: Note, reviewer: str, paper: PaperView) -> str:
    gettext = paper.language.gettext
    if reviewer and note.is_correction:
        label = gettext("Correction to the review by %(reviewer)s", reviewer=reviewer)
    elif reviewer:
        label = gettext("Editor’s note on the review by %(reviewer)s", reviewer=reviewer)
    else:
        label = gettext("Correction") if note.is_correction else gettext("Editor’s note")
    return _dotted([label, paper.language.day(note.date) if note.date else ""])


def _byline(paper: PaperView) -> str:
    gettext = paper.language.gettext
    if paper.is_panel or not paper.lead.authors:
        who = gettext("%(reviews)s.", reviews=paper.noun)
    else:
        who = gettext("%(review)s by %(reviewer)s.", review=paper.noun, reviewer=paper.lead.authors)
    return f"{who} {gettext('Not peer review.')}" if all(review.is_machine for review in paper.current) else who


def _dotted(parts: Iterable[str]) -> str:
    return " · ".join(filter(None, parts))


FILTERS = blurb_heading, blurb_lines
