"""The plain record: what a person would ask any model for. A field that is not named here cannot be published."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from reviewdigest.identifiers import PaperId, local_id, parse_paper_id
from reviewdigest.model import Text, one_line
from reviewdigest.model.review import Credit, Details, Head, Kind, Reply, Review, Reviewer, Score, Scores, Section
from reviewdigest.problems import Severity, Unreadable, describe, did_you_mean, shortened
from reviewdigest.records import parts, values
from reviewdigest.records.dates import parse_date
from reviewdigest.records.fields import Fields
from reviewdigest.records.parts import passage, points, section
from reviewdigest.records.tags import plain_tags

FORMAT = "reviewdigest/1"
KINDS: dict[str, Kind] = {
    **dict.fromkeys(("model", "machine", "llm", "ai"), "model"),
    **dict.fromkeys(("human", "person"), "human"),
}
Role = Literal["review", "meta-review", "paper"]
_ROLES: dict[str, Role] = {
    "review": "review",
    "meta review": "meta-review",
    "metareview": "meta-review",
    "paper": "paper",
}
_OVERALL = re.compile(r"(?:overall|final|total)(?: \w+)?|rating|recommendation|score", re.IGNORECASE)
_ID_HINT = 'Give an arXiv id, a DOI or an OpenReview address, in quotes; or leave "id" out and give the title.'


def read(record: Fields) -> Review:
    record.read("format", _format)
    paper, source = _part(record, "paper", bare="id"), _part(record, "source", bare="url")
    source.raw("imported")  # `add` keeps its own notes there
    details = _details(paper)
    paper_id, named_version = _paper_id(paper, details.title)
    role = record.read("role", _role) or "review"
    credit = Credit(source.read("url", _address) or "", source.label("licence") or source.label("license"))
    reviewer = _part(record, "reviewer", bare="name")
    # What a record of the paper alone does not read is reported as left out.
    own = record if role != "paper" else Fields({}, record.problems)
    head = Head(
        paper=paper_id,
        reviewer=Reviewer(reviewer.label("name"), reviewer.read("kind", _kind) or ""),
        verdict=own.read("verdict", parts.verdict) or "",
        headline=parts.headline([own.text("headline")], own),
        finding=own.text("finding"),
        confidence=own.choice("confidence", parts.LEVELS),
        id=record.label("id"),
        paper_version=parts.paper_version(record, named_version, "paper.id"),
        version=record.read("review_version", values.version),
        created=record.read("created_at", parse_date),
        keywords=parts.keywords(own),
        details=details,
        credit=credit if credit.url or credit.licence else None,
        role=role,
        is_draft=parts.is_draft(record, Severity.ERROR),
    )
    head = replace(head, wanted_tags=plain_tags(head))
    return Review(head, tuple(filter(None, _sections(own))), tuple(_replies(record)))


def _sections(record: Fields) -> Iterator[Section | None]:
    scores = _scores(record)
    yield section("scores", Scores("scores", "", scores) if scores else None, place="margin")
    yield parts.falsifier(record.text("falsifier"))
    yield section("major_comments", parts.comments(record, "major_comments"))
    yield section("summary", passage("summary", record.text("summary")))
    for key in ("strengths", "weaknesses", "questions"):
        yield section(key, points(key, record.texts(key)))
    for number, fields in enumerate(record.objects("sections", "sections", bare="text"), 1):
        heading, text = fields.label("heading"), passage("further", fields.text("text"))
        yield section("further", text, anchor=f"section-{number}", heading=heading)
    yield section("minor_comments", parts.comments(record, "minor_comments"), anchor="minor")


def _part(record: Fields, key: str, bare: str) -> Fields:
    """A text in an object's place stands for its chief field."""
    value = record.raw(key)
    return record.as_part({bare: value} if isinstance(value, str) else value, key)


def _paper_id(paper: Fields, title: Text | None) -> tuple[PaperId, int | None]:
    if paper.raw("id") is None and not title:
        message = "the paper has neither an id nor a title"
        paper.report(Severity.ERROR, "id", message, 'Add "paper": {"id": "2504.14762"} or {"title": "…"}.')
    parsed = paper.read("id", _id) or parse_paper_id(local_id(str(title or "")))
    assert parsed
    if parsed[0].scheme == "arxiv":
        parts.warn_of_a_lost_zero(paper, "id", parsed[0].value)
    return parsed


def _details(paper: Fields) -> Details:
    written = paper.raw("authors")
    names = () if isinstance(written, str) else paper.labels("authors")
    separator = "; " if any("," in name for name in names) else ", "
    authors = one_line(written) if isinstance(written, str) else separator.join(names)
    return Details(
        title=paper.text("title"),
        authors=Text(authors, "paper.authors") if authors else None,
        names=names,
        abstract=paper.text("abstract"),
        keywords=parts.keywords(paper),
        venue=paper.label("venue"),
        decision=paper.label("decision"),
        url=paper.read("url", _address) or "",
        pdf=paper.read("pdf", _address) or "",
    )


def _scores(record: Fields) -> tuple[Score, ...]:
    written = record.raw("scores")
    if isinstance(written, dict) and "value" not in written:  # as in {"Overall": 6}
        rows = [record.as_part({"name": name, "value": value}, f"scores.{name}") for name, value in written.items()]
    else:
        rows = record.objects("scores", "scores", bare="value")
    scores = []
    for row in rows:
        value, of = (row.read(key, values.number) or "" for key in ("value", "of"))
        name, label, marked = row.label("name") or "Score", row.label("label"), row.read("main", values.yes_or_no)
        if value or label:
            scores.append(Score(name, value, of, label, marked == "yes"))
    main = [score for score in scores if score.is_main] or [score for score in scores if _OVERALL.fullmatch(score.name)]
    return tuple(Score(s.name, s.value, s.of, s.label, bool(main) and s is main[0]) for s in scores)


def _replies(record: Fields) -> Iterator[Reply]:
    for fields in record.objects("replies", "replies", bare="text"):
        reply = Reply(
            author=fields.label("from"),
            text=fields.text("text"),
            date=fields.read("date", parse_date),
            title=fields.text("title"),
            kind=fields.read("kind", _kind) or "",
            id=fields.label("id"),
            to=fields.label("to"),
        )
        if reply.text or reply.title:
            yield reply


def _format(value: object) -> str:
    if one_line(str(value)).lower() != FORMAT:
        hint = f'Write "format": "{FORMAT}", or upgrade reviewdigest if the record is of a later format.'
        raise Unreadable(f"this release does not know the format in {describe(value)}", hint)
    return FORMAT


def _id(value: object) -> tuple[PaperId, int | None]:
    if isinstance(value, int | float):
        raise Unreadable(f"the id is stored as {describe(value)}, which drops zeros at either end", _ID_HINT)
    if isinstance(value, str) and (parsed := parse_paper_id(one_line(value))):
        return parsed
    raise Unreadable(f"expected a paper's id, found {describe(value)}", _ID_HINT)


def _role(value: object) -> Role:
    if (role := values.choice(value, tuple(_ROLES))) not in _ROLES:
        hint = 'Write "review", "meta-review" or "paper", or remove the field.'
        raise Unreadable(f'unknown role "{shortened(role)}"', hint)
    return _ROLES[role]


def _kind(value: object) -> Kind:
    if (kind := values.choice(value, tuple(KINDS))) not in KINDS:
        message = f'unknown kind "{shortened(kind)}"{did_you_mean(kind, ("model", "human"))}'
        raise Unreadable(message, 'Write "model" or "human", or remove the field.')
    return KINDS[kind]


def _address(value: object) -> str:
    """Only a web address can become a link."""
    written = values.label(value, "a web address")
    if re.fullmatch(r"(?:[a-z0-9-]+\.)+[a-z]{2,}/\S*", written):
        written = f"https://{written}"
    if not re.fullmatch(r"https?://[^\s/]\S*", written, re.IGNORECASE):
        raise Unreadable(f"expected a web address, found {describe(value)}", "Start it with https://, or remove it.")
    return written
