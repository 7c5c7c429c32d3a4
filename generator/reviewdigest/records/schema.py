"""The plain record as a JSON Schema. It describes the usual spelling; the reader understands loose values too."""

from typing import Any

from reviewdigest.records.plain import FORMAT

Schema = dict[str, Any]


def _text(description: str) -> Schema:
    return {"type": "string", "description": description}


def _one_of(words: list[str], description: str) -> Schema:
    return _text(description) | {"enum": words}


def _list(item: Schema, description: str) -> Schema:
    return {"type": "array", "description": description, "items": item}


def _texts(description: str) -> Schema:
    return _list({"type": "string"}, description)


def _object(description: str, required: tuple[str, ...] = (), /, **fields: Schema) -> Schema:
    demands = {"required": list(required)} if required else {}
    return {"type": "object", "description": description, "properties": fields, **demands}


_KIND = _one_of(["model", "human"], "Who wrote it. Leave it out if that is not known.")

_PAPER = _object(
    "The paper. It needs an id or a title.",
    id=_text("Its arXiv id with the version reviewed, its DOI or its OpenReview forum, bare or as a URL."),
    title=_text("Its title."),
    authors=_texts("Its authors' names."),
    abstract=_text("Its abstract."),
    venue=_text('Where it was submitted or published, such as "ICLR 2024".'),
    decision=_text('What the venue decided, in its own words, such as "Accept (poster)". Not a reviewer\'s verdict.'),
    keywords=_texts("The keywords that its authors gave it."),
    url=_text("The address of its page."),
    pdf=_text("The address of its PDF."),
) | {"anyOf": [{"required": ["id"]}, {"required": ["title"]}]}

_COMMENT = _object(
    "One comment, as a text or with its place.",
    ("comment",),
    section=_text('The part of the paper that it is about, such as "Theorem 2".'),
    comment=_text("The comment itself."),
) | {"type": ["object", "string"]}

_SCORE = _object(
    "One score.",
    ("name", "value"),
    name=_text('What is scored, such as "Overall" or "Soundness".'),
    value={"type": ["number", "string"], "description": "The score: a number, or words where there is none."},
    of={"type": "number", "description": "The top of the scale. Leave it out if that is not known."},
    label=_text("What this score means, in words."),
    main={"type": "boolean", "description": "Marks the overall score, which stands in for a missing verdict."},
)

_SECTION = _object(
    "One further part of the review.",
    ("heading", "text"),
    heading=_text('Its heading, such as "Limitations".'),
    text=_text("Its text."),
)

_REPLY = _object(
    "One reply.",
    ("text",),
    id=_text("A name for this reply, by which others can answer it."),
    to=_text("The id of the review or reply that it answers."),
    **{"from": _text('Who wrote it, such as "Authors".')},
    kind=_KIND,
    date=_text("When it was written, such as 2026-08-20."),
    title=_text("Its title."),
    text=_text("Its text."),
)

SCHEMA: Schema = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "A review of one paper",
    **_object(
        "Texts are Markdown, with TeX between dollar signs. Leave out any field for which there is nothing to say.",
        ("format", "paper"),
        format=_one_of([FORMAT], "Marks this as a plain record."),
        role=_one_of(
            ["review", "meta-review", "paper"],
            'Leave it out for a review. A "meta-review" is a chair\'s summing up of the reviews. A "paper" record is no'
            " review, and holds only paper, replies and source.",
        ),
        draft={"type": "boolean", "description": "A draft shows only in previews."},
        paper=_PAPER,
        paper_version={
            "type": "integer",
            "minimum": 0,
            "description": "The version of the paper that was reviewed, if its id does not say.",
        },
        reviewer=_object("Who wrote the review.", name=_text("The model's or person's name."), kind=_KIND),
        id=_text("A name for this review, which stays when its text is corrected."),
        created_at=_text("When the review was written, such as 2026-08-16 or 2026-08-16T11:40:55Z."),
        review_version={
            "type": "integer",
            "minimum": 0,
            "description": "A higher one supersedes this reviewer's earlier reviews. It is 1 if left out.",
        },
        verdict=_text('The reviewer\'s verdict: "accept", "conditional" or "reject". Any other is shown as written.'),
        confidence=_text('How sure the reviewer is: "low", "moderate" or "high".'),
        headline=_text("What the paper claims, in one short sentence and without judging it."),
        finding=_text("What the review concludes, in one sentence."),
        falsifier=_text("An observation or test that would show the paper's main claim to be wrong."),
        summary=_text("What the paper does, in a paragraph or two."),
        major_comments=_list(_COMMENT, "Problems that bear on the verdict, gravest first."),
        minor_comments=_list(_COMMENT, "Smaller problems."),
        strengths=_texts("What the paper does well, a point each."),
        weaknesses=_texts("Where it falls short, a point each."),
        questions=_texts("Questions for the authors."),
        scores=_list(_SCORE, "Scores, which are shown as given and never averaged."),
        sections=_list(_SECTION, "Any other parts of the review, in order."),
        replies=_list(_REPLY, "What the authors and others really answered."),
        keywords=_texts("A few subjects under which to list the paper."),
        source=_object(
            "Where the review was first published.",
            url=_text("Its address there."),
            licence=_text('The name of its licence, such as "CC BY 4.0".'),
            imported={"type": "object", "description": "The bookkeeping of `reviewdigest add`. It is never published."},
        ),
    ),
}
