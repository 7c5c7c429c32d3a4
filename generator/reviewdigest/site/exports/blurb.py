"""A paper in a few lines. The feeds, the mail and the Markdown issue all show these."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewdigest.library.story import Replied, Reviewed, Step, Withdrawn, story_of
from reviewdigest.model import Text
from reviewdigest.project.licences import Licence
from reviewdigest.site.exports.letter import letter_html
from reviewdigest.site.exports.news import Told, dotted, news_heading, told, told_note, told_withdrawal, untitled
from reviewdigest.site.lists.issues import Item
from reviewdigest.site.pages.review_view import ReviewView
from reviewdigest.site.pages.view import PaperView


class Line(NamedTuple):
    label: str  # with its colon; empty for small print
    words: str = ""
    text: Text | None = None  # follows the words


class Blurb(NamedTuple):
    lines: list[Line]  # the verdicts and the findings
    since: list[Told]  # what has been said of them
    small_print: list[str]


def blurb_heading(paper: PaperView) -> str:
    """A claim has the verdict before it. A mere title needs none, and the lines give it."""
    return paper.page_title if paper.claim else paper.plain_headline


def licences(paper: PaperView) -> list[Licence]:
    """Those of the reviews that a blurb quotes. None if any has none, which must not pass under another's."""
    found = [paper.settings.licence_of(review.head) for review in (*paper.current, *paper.meta_reviews)]
    return list(dict.fromkeys(filter(None, found))) if all(found) else []


def feed_blurb(paper: PaperView) -> Blurb:
    """With the paper's whole story, so that a new review takes no reply or correction out of the feed."""
    lines = list(_lines(paper, has_heading=False, is_brief=False))
    steps = story_of(paper.paper, paper.settings)
    return Blurb(lines, _since(paper, steps), _small_print(paper, has_heading=False, is_brief=False))


def issue_blurb(paper: PaperView, is_pick: bool, items: Sequence[Item]) -> Blurb:
    """It stands under `blurb_heading`, and does not repeat that or the news among `items`."""
    in_the_news = [item.step for item in items if item.step and item.paper.id == paper.paper.id]
    steps = []
    for step in story_of(paper.paper, paper.settings):
        if step not in in_the_news and (step.review is None or step.review.standing == "current"):
            steps.append(step)
    lines = list(_lines(paper, has_heading=True, is_brief=not is_pick))
    return Blurb(lines, _since(paper, steps), _small_print(paper, has_heading=True, is_brief=not is_pick))


def _lines(paper: PaperView, has_heading: bool, is_brief: bool) -> Iterator[Line]:
    gettext = paper.language.gettext
    lines = []
    if paper.claim and not has_heading:
        lines.append(Line(gettext("The paper claims"), paper.plain_headline))
    if paper.decision:
        lines.append(Line(gettext("The venue’s decision"), paper.details.decision))
    is_in_heading = bool(has_heading and paper.claim and not (paper.is_panel or paper.decision or paper.meta_reviews))
    for review in paper.current:
        lines += _review(review, paper, is_in_heading, is_brief)
    for meta in paper.meta_reviews:
        judged = dotted([meta.badge.label if meta.head.verdict else "", meta.score_label])
        lines += _named(gettext("Meta-review by %(reviewer)s", reviewer=meta.name), judged, meta)
    for label, words, text in lines:
        if words or text:
            yield Line(label and gettext("%(label)s:", label=label), words, text)


def _review(review: ReviewView, paper: PaperView, is_in_heading: bool, is_brief: bool) -> Iterator[Line]:
    gettext, head = paper.language.gettext, review.head
    verdict = review.badge.label if head.verdict or not (head.score or paper.decision) else ""
    said = [one for one in (verdict, review.score_label) if not (is_in_heading and one == review.badge.label)]
    if head.confidence and not is_brief:
        said.append(paper.wording.confidence(head.confidence))
    statements = [Line(statement.heading, "", _as_text(statement.text)) for statement in review.statements]
    if paper.is_panel:
        name = f"{review.name} ({review.kind})" if review.kind else review.name
        yield from _named(name, dotted(said) or review.badge.label, review)
    elif verdict and not is_in_heading:
        yield from (Line(gettext("Verdict"), dotted(said)), *statements)
    else:
        yield from (*statements, Line("", dotted(said)))


def _named(name: str, judged: str, review: ReviewView) -> Iterator[Line]:
    """Beside other reviews, the finding shares the line of its reviewer's name."""
    yield Line(name, judged, review.head.finding)
    for statement in review.statements:
        if statement.name != "finding":
            yield Line(statement.label, "", _as_text(statement.text))


def _as_text(text: Text | str) -> Text:
    return text if isinstance(text, Text) else Text(text)


def _since(paper: PaperView, steps: Sequence[Step]) -> list[Told]:
    """The steps that have something to say, and then the editor's other notes."""
    since = []
    for step in steps:
        if (isinstance(step, Reviewed) and not step.was) or (isinstance(step, Replied) and not step.reply):
            continue
        if isinstance(step, Withdrawn):  # under a finding, "a review" would be taken for that one
            what = paper.language.gettext("Another review of this paper was withdrawn")
            since.append(told_withdrawal(what, step.withdrawal, paper.paper, paper.wording))
        else:
            since.append(told(step, paper.paper, paper.wording))
    standing = {review.tag: review.head for review in paper.reviews if review.is_current}
    for note in paper.paper.notes:
        about = next((standing[tag] for tag in note.tags if tag in standing), None)
        if not note.is_correction and (about or not note.tags):
            since.append(told_note(note, about, paper.paper, paper.wording))
    return since


def _small_print(paper: PaperView, has_heading: bool, is_brief: bool) -> list[str]:
    """The marks that no line has told, the paper itself, and who reviewed it."""
    marks = [mark.label for mark in paper.marks if mark.kind not in ("corrected", "outcome", "changed")]
    title = paper.plain_title if paper.claim or not has_heading else ""
    authors = "" if is_brief else paper.writer.plain(paper.short_authors)
    label = "" if has_heading and paper.lead.label == paper.plain_headline else paper.lead.label
    lines = [dotted([*marks, *_stand_in_scales(paper)]), dotted([title, authors, label]), _byline(paper)]
    return [dotted(lines)] if is_brief else list(filter(None, lines))


def _stand_in_scales(paper: PaperView) -> Iterator[str]:
    """A stated scale is in each score's own label."""
    gettext = paper.language.gettext
    for line in paper.scale_lines:
        if line.scale.is_observed:
            ends = {"score": line.name, **paper.wording.ends(line.scale)}
            yield gettext("%(score)s at this venue: lowest given %(low)s, highest %(high)s", **ends)


def _byline(paper: PaperView) -> str:
    gettext = paper.language.gettext
    if paper.is_panel or not paper.lead.authors:
        who = gettext("%(reviews)s.", reviews=paper.noun)
    else:
        who = gettext("%(review)s by %(reviewer)s.", review=paper.noun, reviewer=paper.lead.authors)
    return f"{who} {gettext('Not peer review.')}" if all(review.is_machine for review in paper.current) else who


FILTERS = blurb_heading, feed_blurb, issue_blurb, letter_html, licences, news_heading, told, untitled
