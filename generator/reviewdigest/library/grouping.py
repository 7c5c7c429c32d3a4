"""Which papers are published, with which reviews, under which keywords and topics."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from reviewdigest.identifiers import PaperId
from reviewdigest.library import history
from reviewdigest.library.answers import with_answers
from reviewdigest.library.details import details_of, verdicts_of
from reviewdigest.library.reading import Record, Survey, fingerprint
from reviewdigest.library.topics import topics_of
from reviewdigest.model import KNOWN_VERDICTS, Text
from reviewdigest.model.paper import Paper, Term
from reviewdigest.model.review import Head, Review
from reviewdigest.problems import Problem, Severity, did_you_mean, error, shortened
from reviewdigest.project.editorial import Rulings
from reviewdigest.project.folder import Project
from reviewdigest.project.settings import FILE, Settings
from reviewdigest.slugs import slug, verdict_slug

_NO_RULINGS = Rulings()


class Library(NamedTuple):
    papers: list[Paper]  # in order of id
    withdrawn: list[tuple[Paper, Text]]  # each with the editor's notice
    records: dict[bytes, Record]  # by the name of their content
    known: set[str]  # the id of every paper that has a record, published or not
    problems: list[Problem]


def group(found: Survey, project: Project, load: Callable[[bytes], bytes]) -> Library:
    """`load` gives a stored review by its name."""
    by_paper: dict[PaperId, list[Record]] = {}
    for record in found.records:
        by_paper.setdefault(record.head.paper, []).append(record)
    library = Library([], [], {}, {*map(str, by_paper), *found.faulty}, list(found.problems))
    keywords = _Keywords(project)
    for paper_id in sorted(by_paper, key=str):
        records = _distinct(by_paper[paper_id], load)
        rulings = project.editorial.rulings.get(str(paper_id), _NO_RULINGS)
        paper = _paper(records, rulings, keywords, project, library.problems)
        if paper is None or rulings.hidden:
            continue
        library.records.update((record.head.content, record) for record in records)
        if rulings.withdrawn:
            library.withdrawn.append((paper, rulings.withdrawn))
        else:
            library.papers.append(paper)
    library.papers[:] = _without_rare_keyword_pages(library.papers, project.settings)
    library.problems.extend(project.editorial.unmatched(library.known, _written_keywords(found), "" in found.faulty))
    library.problems.extend(_verdict_warnings(library, project.settings))
    library.problems.extend(_empty_topics(library.papers, project.settings))
    if project.request.keep_going:
        library.problems.extend(_may_be_outdated(library, found.faulty))
    return library


def _distinct(records: list[Record], load: Callable[[bytes], bytes]) -> list[Record]:
    """Newest first, whatever the order of the files. Only records that tie can be copies; a live one counts."""
    if len(records) == 1:
        return records
    distinct: list[Record] = []
    for _, group in groupby(sorted(records, key=_rank, reverse=True), key=_rank):
        tied = sorted(group, key=lambda record: (record.head.is_draft, record.head.content))
        copies: dict[bytes, Record] = {}
        for record in tied:
            same = fingerprint(msgpack.decode(load(record.head.content), type=Review)) if len(tied) > 1 else b""
            copies.setdefault(same, record)
        distinct += copies.values()
    return distinct


def _rank(record: Record) -> tuple[object, ...]:
    return history.age(record.head), history.reviewer_key(record.head)


def _paper(
    records: Sequence[Record], rulings: Rulings, keywords: "_Keywords", project: Project, problems: list[Problem]
) -> Paper | None:
    """None if it has no review to show. `records` are newest first."""
    settings, with_drafts = project.settings, project.request.drafts
    live = [record for record in records if record.head.is_review and not record.head.is_draft]
    drafts = [record for record in records if record.head.is_review and record.head.is_draft]
    if conflicts := [*_conflicts(live), *(_conflicts(drafts) if with_drafts else ())]:
        problems += conflicts
        return None
    if not (live or (drafts and with_drafts)):
        return None
    reviews, shared = _filed(live, drafts)
    # A slip in a reply must not keep a review from being taken down.
    if (rulings.replies or rulings.outcomes) and not (rulings.hidden or rulings.withdrawn):
        reviews = with_answers(reviews, rulings, settings, problems)
    reviews = [review for review in reviews if with_drafts or not review.is_draft]
    current = [review for review in reviews if review.standing == "current"]
    forums = [record for record in records if not record.head.is_review and (with_drafts or not record.head.is_draft)]
    paper_id = current[0].paper
    details = details_of(paper_id, project.rows.get(str(paper_id)), [*forums, *(live or drafts)], settings)
    terms = keywords.of([*(word for head in current for word in head.keywords), *details.keywords])
    topics = topics_of(details.categories, details.venue, [term.slug for term in terms], settings)
    return Paper(
        id=paper_id,
        details=details,
        reviews=tuple(reviews),
        verdicts=verdicts_of(details, current),
        created=max((head.created for head in current if head.created), default=None),
        keywords=terms,
        topics=tuple(Term(topic.slug, topic.label) for topic in topics),
        forums=tuple(record.head for record in forums),
        shared_tags=tuple(shared),
        note=rulings.note,
        note_date=rulings.note_date,
    )


def _filed(live: Sequence[Record], drafts: Sequence[Record]) -> tuple[list[Head], list[history.Address]]:
    """A draft takes neither the place nor the address of a live review."""
    heads = [record.head for record in live or drafts]
    tags = history.tags(heads)
    reviews = [
        replace(record.head, tag=tag, standing="current" if is_current else "earlier")
        for record, tag, is_current in zip(live or drafts, tags.own, history.are_current(heads), strict=True)
    ]
    if live and drafts:
        taken = [*tags.shared, *(history.Address(review.paper_version, review.tag) for review in reviews)]
        for record, tag in zip(drafts, history.tags([record.head for record in drafts], taken).own, strict=True):
            reviews.append(replace(record.head, tag=tag, standing="waiting"))
    return reviews, tags.shared


def _conflicts(records: Sequence[Record]) -> Iterator[Problem]:
    for pair in history.ties([record.head for record in records]):
        one, other = sorted((records[place] for place in pair), key=lambda record: (record.file, record.line))
        message = f"this review of {one.head.paper} differs from the one in {one.file}:{one.line}, and neither is newer"
        hint = "Delete one, name another reviewer, or give the newer one a higher review_version or a later created_at."
        yield error(message, hint, file=other.file, line=other.line, field="review_version")


class _Keywords:
    """Each written keyword after the editor's replacements."""

    def __init__(self, project: Project) -> None:
        self._aliases = project.editorial.aliases
        self._known: dict[str, Term] = {}

    def of(self, written: Iterable[Text]) -> tuple[Term, ...]:
        distinct: dict[str, Term] = {}
        for word in written:
            if word.source not in self._known:
                label = self._aliases.get(slug(word.source), word.source)
                self._known[word.source] = Term(slug(label), label)
            term = self._known[word.source]
            distinct.setdefault(term.slug, term)
        return tuple(distinct.values())


def _without_rare_keyword_pages(papers: list[Paper], settings: Settings) -> list[Paper]:
    if settings.min_keyword_reviews == 1:
        return papers
    uses = Counter(term.slug for paper in papers for term in paper.keywords)

    def judged(term: Term) -> Term:
        return replace(term, has_page=uses[term.slug] >= settings.min_keyword_reviews)

    return [replace(paper, keywords=tuple(map(judged, paper.keywords))) for paper in papers]


def _written_keywords(found: Survey) -> set[str]:
    heads = [record.head for record in found.records]
    written = {word.source for head in heads for word in head.keywords}
    written.update(word.source for head in heads if head.details for word in head.details.keywords)
    return set(map(slug, written))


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
