"""A review in other tools' formats: BibTeX, a Markdown checklist, schema.org, CSV and JSON Lines."""

import codecs
import csv
import io
import re
from typing import Any

import orjson
from markupsafe import Markup

from reviewdigest import urls
from reviewdigest.site import wording
from reviewdigest.site.view import ReviewView
from reviewdigest.text.parser import Form
from reviewdigest.text.to_markdown import checklist_item

COLUMNS = (
    *("arxiv_id", "paper_version", "verdict", "confidence", "headline", "finding"),
    *("title", "authors", "keywords", "created_at", "url"),
)
_TEX_SIGNS = {
    **{sign: "\\" + sign for sign in "&%$#_"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
}
_TEX_SIGN = re.compile(f"[{re.escape(''.join(_TEX_SIGNS))}]")
_STARTS_FORMULA = re.compile(r"""["\s]*[=+\-@＝＋－＠]""")


def card_fields(view: ReviewView) -> dict[str, Any]:
    review = view.review
    values = (
        *(review.arxiv_id, review.paper_version, view.verdict.label, review.confidence),
        *(view.plain_claim, view.plain_finding, view.plain_title, view.plain_authors, view.plain_keywords),
        *(review.created and wording.timestamp(review.created), view.url or view.path),
    )
    return {column: None if value == "" else value for column, value in zip(COLUMNS, values, strict=True)}


def json_row(fields: dict[str, Any]) -> bytes:
    row = orjson.dumps(fields, option=orjson.OPT_APPEND_NEWLINE)
    return row.replace("\u2028".encode(), b"\\u2028").replace("\u2029".encode(), b"\\u2029")


def csv_header() -> bytes:
    """Without the byte-order mark, Excel reads UTF-8 as the system's own encoding."""
    return codecs.BOM_UTF8 + _csv_line(COLUMNS)


def csv_row(fields: dict[str, Any]) -> bytes:
    # Excel would read 2401.00010 as a number and drop its zero.
    cells = fields | {"arxiv_id": f"arXiv:{fields['arxiv_id']}", "keywords": "; ".join(fields["keywords"])}
    return _csv_line([_inert("" if cell is None else str(cell)) for cell in cells.values()])


def _inert(cell: str) -> str:
    """Where the list separator is a semicolon, Excel starts a cell after each, even inside quotes."""
    return ";".join([f"'{part}" if _STARTS_FORMULA.match(part) else part for part in cell.split(";")])


def _csv_line(cells: Any) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().encode()


def bibtex(view: ReviewView) -> str:
    review, site = view.review, view.settings.title
    subject = f"arXiv:{view.versioned_id}" + (f", {view.plain_title}" if view.title else "")
    entries = {
        "title": f"{{{_tex(f'Machine review of {subject}')}}}",
        "author": f"{{{_tex(site)}}}",
        "year": str(review.created.year) if review.created else "",
        "note": _tex(f"Verdict: {view.verdict.label}. Written by {view.models or 'a model'}; not peer review"),
        "url": view.url,
    }
    lines = [f"  {name} = {{{value}}}," for name, value in entries.items() if value]
    return "\n".join([f"@misc{{review-{urls.file_stem(view.versioned_id)}-{view.tag},", *lines, "}"])


def _tex(text: str) -> str:
    return _TEX_SIGN.sub(lambda sign: _TEX_SIGNS[sign[0]], text)


def checklist(view: ReviewView) -> str:
    lines = []
    for comment in view.review.major_comments:
        place = f"**{view.writer.markdown(comment.place, Form.LABEL)}**: " if comment.place else ""
        lines.append(checklist_item(place, view.writer.markdown(comment.body)))
    return "\n".join(lines)


def structured_data(view: ReviewView) -> Markup:
    """An author must be a person or an organisation, so it is the site; the source type says a model wrote it."""
    data = {
        "@context": "https://schema.org",
        "@type": "Review",
        "name": view.page_title,
        "url": view.url,
        "datePublished": view.review.created and wording.timestamp(view.review.created),
        "author": {"@type": "Organization", "name": view.settings.title},
        "digitalSourceType": "https://schema.org/TrainedAlgorithmicMediaDigitalSource",
        "itemReviewed": {
            "@type": "ScholarlyArticle",
            "name": view.plain_title or f"arXiv:{view.versioned_id}",
            "url": view.arxiv_url,
        },
        "reviewRating": {"@type": "Rating", "alternateName": view.verdict.label},
        "reviewBody": view.plain_finding,
    }
    text = orjson.dumps({key: value for key, value in data.items() if value}).decode()
    return Markup(text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026"))
