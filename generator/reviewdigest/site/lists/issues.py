"""Each ISO week with reviews, or with news of earlier papers, is an issue. Start at `issues_of`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from msgspec.structs import replace

from reviewdigest import urls
from reviewdigest.library.grouping import Library
from reviewdigest.library.story import Corrected, Replied, Step, Withdrawn, story_of
from reviewdigest.library.weeks import Calendar
from reviewdigest.model import Text
from reviewdigest.model.paper import Paper, Withdrawal
from reviewdigest.model.review import Head
from reviewdigest.nearest import nearest
from reviewdigest.problems import Problem, Severity
from reviewdigest.project.issues import EditorIssue
from reviewdigest.project.settings import Settings
from reviewdigest.site.exports.revision import revision_of
from reviewdigest.site.jobs import ListEntry, PageJob
from reviewdigest.site.lists.groups import Share, mix, paginated, recency


class Item(NamedTuple):
    """One paper of an issue, or one piece of its news."""

    part: Literal["pick", "news", "rest"]
    paper: Paper
    why: Text | None = None  # the editor's reason for a pick
    step: Step | None = None  # the news

    @property
    def rights_a_wrong(self) -> bool:
        return isinstance(self.step, Corrected | Withdrawn)


class Issue(NamedTuple):
    week: str
    title: Text | None
    introduction: Text | None
    is_edited: bool  # it has a file
    picks: int
    papers: int  # with the picks
    news: int
    mix: tuple[Share, ...]
    mix_of_rest: tuple[Share, ...]  # without the picks
    updated: datetime  # the date of its last review, news or correction
    revision: str  # by which `publish` knows that it has changed


class WholeIssue(NamedTuple):
    issue: Issue
    items: list[Item]  # the picks, the news, then the rest
    held: list[str]  # the names of all that belongs to its week, which closing it writes down


@dataclass
class _Week:
    papers: dict[str, Paper] = field(default_factory=dict)
    news: list[Item] = field(default_factory=list)
    dates: list[datetime | None] = field(default_factory=list)
    held: list[str] = field(default_factory=list)


def issues_of(library: Library, written: Mapping[str, EditorIssue], settings: Settings) -> list[WholeIssue]:
    """Newest first. So that an issue keeps its address, superseded and withdrawn reviews count."""
    if not settings.issues:
        return []
    published = {str(paper.id): paper for paper in sorted(library.papers, key=recency, reverse=True)}
    withdrawn = [_only_its_notice(paper, notice) for paper, notice in library.withdrawn]
    calendar = Calendar(written)
    weeks: dict[str, _Week] = defaultdict(_Week)
    for paper in (*withdrawn, *published.values()):
        _enter_reviews(paper, calendar, weeks)
        _enter_news(paper, calendar, weeks, settings)
    taken_back = {str(paper.id) for paper in (*withdrawn, *library.papers) if paper.withdrawals}
    for issue in written.values():
        if not taken_back.isdisjoint(issue.closed_papers):  # its news may have gone with the review
            weeks[issue.week].dates.append(None)
    issues = []
    for name in sorted(weeks, reverse=True):
        if name and weeks[name].dates:
            issues.append(_issue(name, weeks[name], written.get(name), published, settings))
    return issues


def most_needed_first(items: Sequence[Item]) -> list[Item]:
    """For a mail or a feed that cannot hold them all: what rights a wrong, the picks, papers with a correction."""

    def need(item: Item) -> tuple[bool, bool, bool]:
        is_corrected = any(note.is_correction for note in item.paper.notes)
        return item.rights_a_wrong, item.part == "pick", item.part == "rest" and is_corrected

    return sorted(items, key=need, reverse=True)


def in_their_order(items: Sequence[Item], chosen: Sequence[Item]) -> list[Item]:
    identities = set(map(id, chosen))
    return [item for item in items if id(item) in identities]


def issue_pages(issues: Sequence[WholeIssue], entries: Sequence[ListEntry], settings: Settings) -> Iterator[PageJob]:
    if not issues:
        return
    summaries = [whole.issue._replace(introduction=None) for whole in issues]
    for pager, part in paginated(urls.ISSUES, summaries, max(settings.page_size, 50)):
        yield PageJob(pager.path, "issues.html", {"issues": part, "pager": pager})
    cards = {entry.paper.id: entry.card for entry in entries}
    weeks = ["", *(whole.issue.week for whole in issues), ""]
    for place, (issue, all_items, _) in enumerate(issues):
        for pager, items in paginated(urls.issue(issue.week), all_items, settings.page_size):
            context = {
                "issue": issue,
                "pager": pager,
                "reasons": [item.why for item in items if item.part == "pick"],
                "news": [item for item in items if item.step],
                "later": weeks[place],
                "earlier": weeks[place + 2],
            }
            shown = tuple(cards[item.paper.id] for item in items if not item.step)
            yield PageJob(pager.path, "issue.html", context, shown)


def issue_warnings(
    written: Mapping[str, EditorIssue], issues: Sequence[WholeIssue], library: Library
) -> Iterator[Problem]:
    """A closed issue has none: it is a record of what went out, whatever has become of its papers."""
    weeks = {whole.issue.week for whole in issues}
    still_open = [issue for issue in written.values() if issue.closed is None]
    meant = nearest([pick for issue in still_open for pick in issue.picks if pick not in library.known], library.known)
    for issue in still_open:
        if issue.week not in weeks:
            message = f"no published review is dated in {issue.week}, so this issue is left out"
            yield Problem(Severity.NOTICE, message, "It appears once that week has a review.", issue.file)
        for pick in issue.picks:
            if pick in library.drafts:
                # An issue that is still being prepared must not stop a strict build of the rest.
                severity = Severity.WARNING if issue.week in weeks else Severity.NOTICE
                message = f"{pick} is still a draft, so the published issue leaves it out"
                yield Problem(severity, message, "Release the draft, or remove the pick.", issue.file, field="picks")
            elif pick not in library.known:
                message = f"no review has the id {pick}" + (f'; did you mean "{meant[pick]}"?' if pick in meant else "")
                yield Problem(Severity.WARNING, message, "Correct the id, or remove it.", issue.file, field="picks")


def _only_its_notice(paper: Paper, notice: Text | None) -> Paper:
    """A withdrawn paper, with nothing left of its reviews but their addresses and dates."""
    withdrawals = list(paper.withdrawals)
    for review in paper.reviews:
        if not review.is_draft:
            withdrawals.append(Withdrawal(review.paper_version, review.tag, review.created, notice, paper.withdrawn_on))
    return replace(paper, reviews=(), forums=(), notes=(), withdrawals=tuple(withdrawals))


def _enter_reviews(paper: Paper, calendar: Calendar, weeks: Mapping[str, _Week]) -> None:
    for review in _all_reviews(paper):
        name, week = calendar.of_review(paper.id, review)
        weeks[week].held.append(name)
        weeks[week].dates.append(review.created)
        is_gone = isinstance(review, Withdrawal) and review.cause != "replaced"
        if paper.reviews and not is_gone:
            weeks[week].papers[str(paper.id)] = paper


def _enter_news(paper: Paper, calendar: Calendar, weeks: Mapping[str, _Week], settings: Settings) -> None:
    """A step is news if an earlier issue had the paper. Until then it is told with the paper itself."""
    steps = list(calendar.of_news(paper.id, story_of(paper, settings)))
    if not steps:
        return
    first_week = _first_week(paper, _all_reviews(paper), calendar)
    mentioned = set()
    for step, (name, week) in steps:
        weeks[week].held.append(name)
        went_out = first_week
        if isinstance(step, Withdrawn):  # nobody needs to hear of a review that never went out
            versions = [one for one in paper.withdrawals if one.notice == step.withdrawal.notice]
            went_out = _first_week(paper, versions, calendar)
        elif isinstance(step, Replied) and not step.reply:  # a discussion that lasts for days is mentioned once a week
            discussion = week, step.review and step.review.tag
            if discussion in mentioned:
                continue
            mentioned.add(discussion)
        if went_out and went_out < week:
            weeks[week].news.append(Item("news", paper, step=step))
            weeks[week].dates.append(step.date)


def _first_week(paper: Paper, reviews: Sequence[Head | Withdrawal], calendar: Calendar) -> str:
    weeks = [calendar.of_review(paper.id, review).week for review in reviews]
    return min(filter(None, weeks), default="")


def _all_reviews(paper: Paper) -> list[Head | Withdrawal]:
    """Those that are published, or once were."""
    return [*(review for review in paper.reviews if review.standing != "waiting"), *paper.withdrawals]


def _issue(
    name: str, week: _Week, own: EditorIssue | None, published: Mapping[str, Paper], settings: Settings
) -> WholeIssue:
    title, introduction = (own.title, own.introduction) if own else (None, None)
    reasons = _picks(own, published) if own else {}
    picks = [Item("pick", published[paper], why) for paper, why in reasons.items()]
    rest = [Item("rest", paper) for paper_id, paper in week.papers.items() if paper_id not in reasons]
    wronged = {item.paper.id for item in week.news if item.rights_a_wrong}
    news = sorted(week.news, key=lambda item: item.paper.id not in wronged)
    papers = [item.paper for item in (*picks, *rest)]
    corrected = [note.date for paper in papers for note in paper.notes if note.is_correction]
    monday = datetime.fromisoformat(name).replace(tzinfo=UTC)
    contents = {
        "title": title,
        "introduction": introduction,
        "picks": list(reasons),
        "reasons": [why for why in reasons.values() if why],
        "news": [str(item.paper.id) for item in news],
        "week": sorted(week.papers),
    }
    issue = Issue(
        week=name,
        title=title,
        introduction=introduction,
        is_edited=bool(own),
        picks=len(picks),
        papers=len(papers),
        news=len(news),
        mix=mix(papers, settings),
        mix_of_rest=mix(papers[len(picks) :], settings),
        updated=max(filter(None, [monday, *week.dates, *corrected])),
        revision=revision_of(contents),
    )
    held = {*week.held, *(f"{paper} pick" for paper in reasons)}
    return WholeIssue(issue, [*picks, *news, *rest], sorted(held))


def _picks(own: EditorIssue, published: Mapping[str, Paper]) -> dict[str, Text | None]:
    """Those that are published. A closed issue gains no paper by a pick, such as one that was still a draft."""
    picks, sent = {}, own.closed_papers
    for paper, why in own.picks.items():
        if paper in published and (own.closed is None or paper in sent):
            picks[paper] = why
    return picks
