"""What is known of a paper itself, and which verdicts it is listed under."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reviewdigest.identifiers import PaperId, local_id
from reviewdigest.library.reading import Record
from reviewdigest.model import Text
from reviewdigest.model.review import Details, Head
from reviewdigest.problems import Problem, error, shortened
from reviewdigest.project.arxiv_rows import ArxivRow
from reviewdigest.project.settings import Settings
from reviewdigest.slugs import verdict_slug

_NOTHING = Details()
_DECISIONS = (
    ("withdrawn", r"withdrawn(?: by (?:the )?authors?| submission)?$"),
    ("reject", r"(?:desk\W?)?reject|not accept|declin"),
    ("conditional", r"conditional|accept.*conditional"),
    ("accept", r"accept|(?:oral|poster|spotlight)$"),
)


def details_of(paper: PaperId, row: ArxivRow | None, records: Sequence[Record], settings: Settings) -> Details:
    """Each detail comes from the first that has it: arXiv's row, then the records in the order given."""
    details = _from_row(paper, row) if row else _NOTHING
    for record in records:
        if given := record.head.details:
            missing = [name for name in given.__struct_fields__ if getattr(given, name) and not getattr(details, name)]
            if details.authors and "names" in missing:
                missing.remove("names")
            details = replace(details, **{name: _placed(getattr(given, name), record) for name in missing})
    if details.title:  # authors paste it from their TeX, wherever they submit it
        details = replace(details, title=replace(details.title, markup="arxiv"))
    if not settings.omitted:
        return details
    return replace(
        details,
        abstract=details.abstract if settings.shows("abstract") else None,
        categories=details.categories if settings.shows("at_a_glance") else (),
        keywords=details.keywords if settings.shows("keywords") else (),
    )


def verdicts_of(details: Details, current: Sequence[Head], settings: Settings) -> tuple[str, ...]:
    """As written. A venue's decision is the paper's verdict. Without one there is no majority: each counts."""
    if decision := details.decision:
        if settings.meant(decision) != decision:
            return (decision,)
        return (next((name for name, form in _DECISIONS if re.match(form, decision.lower())), decision),)
    given = {verdict_slug(head.verdict): head.verdict for head in current if head.verdict}
    return tuple(given.values()) or ("unverdicted",)


def disputes(records: Sequence[Record], current: Sequence[Head], settings: Settings) -> Iterator[Problem]:
    """Where a paper's records disagree in a way that only a guess could settle. They are as `details_of` had them."""
    yield from _disputed_decisions(records, current, settings)
    named = [record for record in records if _surnames(record.head)]
    for record in named[1:]:
        if are_two_papers(named[0].head, record.head):
            yield two_papers(named[0]).at(record.file, record.line)


def are_two_papers(one: Head, other: Head) -> bool:
    """Whether two records that have only a title to name their paper by have no author in common."""
    mine, theirs = _surnames(one), _surnames(other)
    return bool(mine and theirs) and mine.isdisjoint(theirs)


def two_papers(other: Record) -> Problem:
    message = f"the paper in {other.file} has the same title and other authors, so these may be two papers"
    hint = 'Give each paper an id of its own, such as "local:editorial-2", or correct the authors.'
    return error(message, hint, field="paper.authors")


def _surnames(head: Head) -> set[str]:
    """Every longer word of the authors' names, since either may come first."""
    details = head.details
    if head.paper.scheme != "local" or not (details and details.title and details.authors):
        return set()
    if str(head.paper) != local_id(str(details.title)):
        return set()
    words = set(re.findall(r"\w{2,}", str(details.authors).casefold()))
    return words - {"and", "et", "al", "anonymous"}


def _disputed_decisions(records: Sequence[Record], current: Sequence[Head], settings: Settings) -> Iterator[Problem]:
    """A paper's own record settles what its reviews say, and a current review what an earlier one said."""
    said = [(one, one.head.details) for one in records if one.head.details and one.head.details.decision]
    if len({details.decision for _, details in said}) < 2:
        return

    def meaning(details: Details) -> str:
        return verdict_slug(settings.meant(verdicts_of(details, (), settings)[0]))

    first, shown = said[0]
    standing = {head.content for head in current if first.head.is_review}
    for record, details in said[1:]:
        if (record.head.content in standing or not record.head.is_review) and meaning(details) != meaning(shown):
            own, other = shortened(details.decision), shortened(shown.decision)
            message = f'this gives the decision "{own}" and {first.file}:{first.line} gives "{other}"'
            hint = "Nothing says which is the later one. Correct one of them, or add a paper's record that settles it."
            yield error(message, hint, file=record.file, line=record.line, field="paper.decision")


def _from_row(paper: PaperId, row: ArxivRow) -> Details:
    def text(column: str, source: str) -> Text | None:
        return (
            Text(source, f"{paper}.{column}", row.file, "review" if column == "authors" else "arxiv")
            if source
            else None
        )

    return Details(
        title=text("title", row.title),
        authors=text("authors", row.authors),
        abstract=text("abstract", row.abstract),
        categories=tuple(row.categories.split()),
        latest_version=row.latest_version,
        journal_ref=row.journal_ref,
        doi=row.doi,
    )


def _placed(value: object, record: Record) -> object:
    """It is shown on the pages of other reviews too, and its problems must still name its own file."""
    return replace(value, file=record.file) if isinstance(value, Text) else value
