"""The fields of the plain record. The reader, the schema and `add` all follow this table.

A field that is not named here cannot be stored or published. A new section is one row of `REVIEW_FIELDS`.
"""

import re
from typing import Any

from reviewdigest.model import one_line
from reviewdigest.model.review import Reply, Score, Scores, Section
from reviewdigest.problems import Unreadable, describe
from reviewdigest.records import parts
from reviewdigest.records.fields import Fields
from reviewdigest.records.plain import types
from reviewdigest.records.plain.types import (
    Field,
    FieldType,
    list_schema,
    numbered_list_schema,
    object_schema,
    read_fields,
)
from reviewdigest.records.private import without_private

FORMAT = "reviewdigest/1"
_OVERALL = re.compile(r"(?:overall|final|total)(?: \w+)?|rating|recommendation|score", re.IGNORECASE)


def is_plain(record: dict[str, Any]) -> bool:
    return str(record.get("format")).strip().lower().startswith("reviewdigest")


def _format(value: object) -> str:
    if one_line(str(value)).lower() != FORMAT:
        hint = f'Write "format": "{FORMAT}", or upgrade reviewdigest if the record is of a later format.'
        raise Unreadable(f"this release does not know the format in {describe(value)}", hint)
    return FORMAT


def _scores(record: Fields, key: str) -> Scores | None:
    written = record.raw(key)
    if isinstance(written, dict) and "value" not in written:  # as in {"Overall": 6}
        record.report_private({key: written})
        named = without_private(written).items()
        objects = [record.as_part({"name": name, "value": value}, f"{key}.{name}") for name, value in named]
    else:
        objects = record.objects(key, "scores", bare="value")
    rows = [row for fields in objects if (row := read_fields(fields, _SCORE))["value"] or row["label"]]
    main = [row for row in rows if row["main"]] or [row for row in rows if _OVERALL.fullmatch(row["name"] or "Score")]
    scores = tuple(
        Score(row["name"] or "Score", row["value"], row["of"], row["label"], bool(main) and row is main[0])
        for row in rows
    )
    return Scores(key, "", scores) if scores else None


def _further(record: Fields, key: str) -> list[Section]:
    rows = (read_fields(fields, _FURTHER) for fields in record.objects(key, "sections", bare="text"))
    sections = (
        parts.section("further", parts.passage("further", row["text"]), anchor=f"section-{n}", heading=row["heading"])
        for n, row in enumerate(rows, 1)
    )
    return list(filter(None, sections))


def _replies(record: Fields, key: str) -> tuple[Reply, ...]:
    rows = (read_fields(fields, _REPLY) for fields in record.objects(key, "replies", bare="text"))
    return tuple(Reply(author=row.pop("from"), **row) for row in rows if row["text"] or row["title"])


_KIND = Field("kind", types.KIND, "Who wrote it. Leave it out if that is not known.")
_REVIEWER = (Field("name", types.LABEL, "The model's or person's name."), _KIND)
_PAPER = (
    Field(
        "id",
        types.PAPER_ID,
        "Its arXiv id with the version reviewed, its DOI or its OpenReview forum, bare or as a URL.",
    ),
    Field("title", types.TEXT, "Its title."),
    Field("authors", types.NAMES, "Its authors' names."),
    Field("abstract", types.TEXT, "Its abstract."),
    Field("venue", types.LABEL, 'Where it was submitted or published, such as "ICLR 2024".'),
    Field(
        "decision",
        types.LABEL,
        'What the venue decided, in its own words, such as "Accept (poster)". Not a reviewer\'s verdict.',
    ),
    Field("keywords", types.KEYWORDS, "The keywords that its authors gave it."),
    Field("url", types.ADDRESS, "The address of its page."),
    Field("pdf", types.ADDRESS, "The address of its PDF."),
)
_COMMENT = (
    Field("section", types.TEXT, 'The part of the paper that it is about, such as "Theorem 2".'),
    Field("quote", types.TEXT, "The words of the paper that it is about, exactly as printed there, if there are any."),
    Field("comment", types.TEXT, "The comment itself.", is_required=True),
)
_SCORE = (
    Field("name", types.LABEL, 'What is scored, such as "Overall" or "Soundness".', is_required=True),
    Field("value", types.NUMBER_OR_WORDS, "The score: a number, or words where there is none.", is_required=True),
    Field("of", types.NUMBER, "The top of the scale. Leave it out if that is not known."),
    Field("label", types.LABEL, "What this score means, in words."),
    Field("main", types.YES_OR_NO, "Marks the overall score, which stands in for a missing verdict."),
)
_FURTHER = (
    Field("heading", types.LABEL, 'Its heading, such as "Limitations".', is_required=True),
    Field("text", types.TEXT, "Its text.", is_required=True),
)
_REPLY = (
    Field("id", types.LABEL, "A name for this reply, by which others can answer it."),
    Field("to", types.LABEL, "The id of the review or reply that it answers."),
    Field("from", types.LABEL, 'Who wrote it, such as "Authors".'),
    _KIND,
    Field("date", types.DATE, "When it was written, such as 2026-08-20."),
    Field("title", types.TEXT, "Its title."),
    Field("text", types.TEXT, "Its text.", is_required=True),
)
_SOURCE = (
    Field("url", types.ADDRESS, "Its address there."),
    Field(
        "licence",
        types.LABEL._replace(read=lambda source, key: source.label(key) or source.label("license")),
        'The name of its licence, such as "CC BY 4.0".',
    ),
    Field(
        "imported",
        FieldType({"type": "object"}, Fields.raw),
        "The bookkeeping of `reviewdigest add`. It is never published.",
    ),
)
_COMMENTS = numbered_list_schema(object_schema(_COMMENT) | {"type": ["object", "string"]})

# What any record can have, even one of a paper alone.
RECORD_FIELDS = (
    Field(
        "format",
        types.value({"type": "string", "enum": [FORMAT]}, _format),
        "Marks this as a plain record.",
        is_required=True,
    ),
    Field(
        "role",
        types.one_of(
            ("review", "meta-review", "paper"), dict.fromkeys(("meta review", "metareview"), "meta-review"), "review"
        ),
        'Leave it out for a review. A "meta-review" is a chair\'s summing up of the reviews. A "paper" record is no'
        " review, and holds only paper, replies and source.",
    ),
    Field(
        "draft",
        FieldType({"type": "boolean"}, lambda record, _: parts.is_draft(record)),
        "A draft shows only in previews.",
    ),
    Field("paper", types.part(_PAPER, bare="id"), "The paper. It needs an id or a title.", is_required=True),
    Field("paper_version", types.VERSION, "The version of the paper that was reviewed, if its id does not say."),
    Field("reviewer", types.part(_REVIEWER, bare="name"), "Who wrote the review."),
    Field("id", types.LABEL, "A name for this review, which stays when its text is corrected."),
    Field("created_at", types.DATE, "When the review was written, such as 2026-08-16 or 2026-08-16T11:40:55Z."),
    Field(
        "review_version", types.VERSION, "A higher one supersedes this reviewer's earlier reviews. It is 1 if left out."
    ),
    Field(
        "replies",
        FieldType(list_schema(object_schema(_REPLY)), _replies),
        "What the authors and others really answered.",
    ),
    Field("source", types.part(_SOURCE, bare="url"), "Where the review was first published."),
)

# What the reviewer says. The sections stand in the order in which a page shows them.
REVIEW_FIELDS = (
    Field(
        "verdict",
        types.VERDICT,
        'The reviewer\'s verdict: "accept", "conditional" or "reject". Any other is shown as written.',
    ),
    Field("confidence", types.LEVEL, 'How sure the reviewer is: "low", "moderate" or "high".'),
    Field("headline", types.TEXT, "What the paper claims, in one short sentence and without judging it."),
    Field("finding", types.TEXT, "What the review concludes, in one sentence."),
    Field("keywords", types.KEYWORDS, "A few subjects under which to list the paper."),
    Field(
        "scores",
        types.section(list_schema(object_schema(_SCORE)), _scores, place="margin"),
        "Scores, which are shown as given and never averaged.",
    ),
    Field("falsifier", types.PASSAGE, "An observation or test that would show the paper's main claim to be wrong."),
    Field(
        "major_comments", types.section(_COMMENTS, parts.comments), "Problems that bear on the verdict, gravest first."
    ),
    Field("summary", types.PASSAGE, "What the paper does, in a paragraph or two."),
    Field("strengths", types.POINTS, "What the paper does well, a point each."),
    Field("weaknesses", types.POINTS, "Where it falls short, a point each."),
    Field("questions", types.POINTS, "Questions for the authors."),
    Field(
        "sections",
        FieldType(numbered_list_schema(object_schema(_FURTHER)), _further, is_section=True, switch="further"),
        "Any other parts of the review, in order.",
    ),
    Field("minor_comments", types.section(_COMMENTS, parts.comments, anchor="minor"), "Smaller problems."),
)

SECTION_FIELDS = tuple(field for field in REVIEW_FIELDS if field.type.is_section)
