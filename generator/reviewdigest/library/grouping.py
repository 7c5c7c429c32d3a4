"""Which papers are published. Start at `group`."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from reviewdigest.library.inventory import Inventory, Load, lost_ledger, take_inventory
from reviewdigest.library.kin import Draft, waiting_drafts
from reviewdigest.library.papers import PaperMaker
from reviewdigest.library.reading import Record, Survey
from reviewdigest.library.scales import scale_problems, with_scales
from reviewdigest.library.splits import is_split
from reviewdigest.library.subjects.keywords import without_rare_pages, written_slugs
from reviewdigest.model import KNOWN_VERDICTS, Text
from reviewdigest.model.paper import Paper
from reviewdigest.problems import Problem, Severity, did_you_mean, shortened
from reviewdigest.project.folder import Project
from reviewdigest.project.settings import FILE, Settings
from reviewdigest.slugs import verdict_slug


class Library(NamedTuple):
    papers: list[Paper]  # in order of id
    withdrawn: list[tuple[Paper, Text | None]]  # of which only notices are left, each with the editor's if there is one
    records: dict[bytes, Record]  # by the name of their content
    known: set[str]  # the id of every paper that has a record, published or not
    problems: list[Problem]
    hidden: set[str]  # every address that the editor's hiding takes away
    drafts: set[str]  # the ids of the papers that have only drafts
    waiting: list[Draft]
    inventory: Inventory

    @property
    def withdrawn_dates(self) -> list[datetime]:
        """Of the withdrawn reviews, whose issues keep their addresses."""
        withdrawn = [paper for paper, _ in self.withdrawn]
        dates = [one.created for paper in (*self.papers, *withdrawn) for one in paper.withdrawals]
        dates += [review.created for paper in withdrawn for review in paper.reviews if not review.is_draft]
        return list(filter(None, dates))


def group(found: Survey, project: Project, load: Load) -> Library:
    settings, editorial = project.settings, project.editorial
    inventory = take_inventory(found, project, load)
    problems, papers, withdrawn, drafts = list(found.problems), [], [], set()
    maker = PaperMaker(project, inventory, load, problems)
    for paper_id, records in inventory.papers.items():
        settled = maker.settle(paper_id)
        if settled and settled.is_listed:
            papers.append(settled.paper)
        elif settled:
            withdrawn.append((settled.paper, settled.notice))
        newest = records[0].head
        if not newest.is_review:
            message = f"{paper_id} is left out, because it has no review"
            problems.append(Problem(Severity.NOTE, message, "Add its reviews.", records[0].file, records[0].line))
        elif newest.is_draft and not inventory.takedowns.ruling_on(newest):
            drafts.add(str(paper_id))
    papers = with_scales(without_rare_pages(papers, settings.min_keyword_reviews), settings.scales)
    library = Library(
        papers=[replace(paper, is_split=True) if is_split(paper, settings) else paper for paper in papers],
        withdrawn=withdrawn,
        records={record.head.content: record for records in inventory.papers.values() for record in records},
        known={*map(str, inventory.papers), *found.faulty},
        problems=problems,
        hidden=maker.hidden,
        drafts=drafts,
        waiting=waiting_drafts(inventory),
        inventory=inventory,
    )

    problems += [*inventory.takedowns.problems, *_without_their_ledger(found.records, project)]
    keywords = written_slugs(record.head for record in found.records) if editorial.replacements else ()
    problems += editorial.unmatched(library.known, keywords, "" in found.faulty)
    problems += [*_verdict_warnings(library, settings), *_empty_topics(papers, settings)]
    problems += [*scale_problems(papers, settings.scales), *_unmatched_reviewers(papers, settings)]
    if project.request.keep_going:
        problems += _may_be_outdated(library, found.faulty)
    return library


def _without_their_ledger(records: Iterable[Record], project: Project) -> Iterator[Problem]:
    """Only the ledger knows which notes OpenReview has taken away."""
    for record in () if project.has_ledger else records:
        imported = record.head.imported
        if imported and imported.forum and not imported.is_earlier:
            yield lost_ledger(record)
            return


def _verdict_warnings(library: Library, settings: Settings) -> Iterator[Problem]:
    used = set()
    hint = "Correct it, or give it a label and a meaning under [verdicts] in reviewdigest.toml."
    for paper in library.papers:
        given = [(review.verdict, review, "verdict") for review in paper.reviews if review.verdict]
        if paper.details.decision:
            given.append((paper.verdicts[0], (*paper.forums, *paper.reviews)[0], "paper.decision"))
        for written, review, field in given:
            used.add(written)
            if not settings.knows(written):
                suggestion, record = did_you_mean(written, settings.verdicts), library.records[review.content]
                message = f'unknown verdict "{shortened(written)}", shown as written{suggestion}'
                yield Problem(Severity.WARNING, message, hint, record.file, record.line, field)
    for name in sorted(settings.verdicts.keys() - set(map(verdict_slug, used)) - set(KNOWN_VERDICTS)):
        if suggestion := did_you_mean(name, KNOWN_VERDICTS):
            message = f"no review has this verdict{suggestion}"
            yield Problem(Severity.WARNING, message, "Correct its name, or remove it.", FILE, field=f"verdicts.{name}")


def _empty_topics(papers: Iterable[Paper], settings: Settings) -> Iterator[Problem]:
    used = {topic.slug for paper in papers for topic in paper.topics}
    message, hint = "no paper has this topic, so it has no page", "Check its keywords and categories."
    for name in settings.topics if settings.shows("topics") else ():
        if name not in used:
            yield Problem(Severity.NOTE, message, hint, FILE, field=f"topics.{name}")


def _may_be_outdated(library: Library, faulty: set[str]) -> Iterator[Problem]:
    for paper in library.papers:
        if str(paper.id) in faulty:
            shown = library.records[paper.current[0].content]
            message = f"this review of {paper.id} is shown as current, but a skipped one may be newer"
            yield Problem(Severity.WARNING, message, "Mend the skipped record.", shown.file, shown.line)


def _unmatched_reviewers(papers: Iterable[Paper], settings: Settings) -> Iterator[Problem]:
    if not settings.reviewers:
        return
    names = {review.reviewer.name for paper in papers for review in paper.reviews}
    names |= {model for paper in papers for review in paper.reviews for _, model in review.models}
    for rule in settings.reviewers:
        if not any(map(rule.fits, names)):
            message = f"no reviewer has this name{did_you_mean(rule.pattern, sorted(names))}"
            hint = "Spell it as data/each-review.csv does."
            yield Problem(Severity.NOTE, message, hint, FILE, field=f"reviewers.{rule.pattern}")
