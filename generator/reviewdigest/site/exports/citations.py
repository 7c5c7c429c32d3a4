"""A review or a paper in other tools' formats: BibTeX, COinS, a Markdown checklist and schema.org."""

import re
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

import orjson
from markupsafe import Markup

from reviewdigest.model.dates import timestamp
from reviewdigest.site.pages.review_view import ReviewView
from reviewdigest.site.pages.view import PaperView
from reviewdigest.text.form import Form
from reviewdigest.text.output.to_markdown import checklist_item
from reviewdigest.text.output.to_tex import escape_tex

_AUTHORS_IN_COINS = 30
_SUFFIX = re.compile(r"(?:,\s*|\s+)(Jr\.?|Sr\.?|II|III|IV|2nd|3rd)(?=,|$)")
_AFFILIATION = re.compile(r"\s*\((?:[^()]|\([^()]*\))*\)")
_SAYS_SUBMITTED = re.compile(r"(?i)submi(?:tted|ssion)|under review|preprint|rxiv")


class _Name(NamedTuple):
    given: str
    family: str
    suffix: str


def bibtex(review: ReviewView, paper: PaperView) -> str:
    head = review.head
    subject = ", ".join(filter(None, [escape_tex(review.label), paper.writer.tex(paper.title)]))
    author = _author(review, paper).get("name") or review.name
    note = f"Verdict: {review.badge.label}" if review.badge.slug else review.badge.label
    if review.is_machine:
        note += f". Written by {review.authors or 'a model'}; not peer review"
    version = f"v{head.paper_version}" if head.paper_version else ""
    fields = {
        "title": f"{{{review.noun} of {subject}}}",
        "author": f"{{{escape_tex(author)}}}",
        "year": str(head.created.year) if head.created else "",
        "note": escape_tex(note),
        "url": _url(paper.absolute(review.permanent_path)),
    }
    return _entry(f"review-{head.paper.stem}{version}-{review.tag}", fields)


@lru_cache(maxsize=1)  # it stands on each of a paper's pages
def paper_bibtex(paper: PaperView) -> str:
    paper_id, details = paper.paper.id, paper.details
    is_arxiv = paper_id.scheme == "arxiv"
    fields = {
        "title": f"{{{paper.writer.tex(paper.title) or escape_tex(paper.label)}}}",
        "author": " and ".join(_bibtex_name(paper.writer.tex(name)) for name in _names(paper)),
        "year": _year(paper),
        "eprint": paper_id.value if is_arxiv else "",
        "archivePrefix": "arXiv" if is_arxiv else "",
        "doi": _url(_doi(paper)),
        "note": escape_tex(details.journal_ref or _venue(paper)),
        "url": _url(paper.lead.link),
    }
    return _entry(paper_id.stem, fields)


@lru_cache(maxsize=1)
def coins(paper: PaperView) -> str:
    """Zotero reads this, and saves the paper itself. Of its formats, only Dublin Core can name a preprint."""
    venue = paper.details.venue if _is_published(paper) and paper.paper.id.scheme != "arxiv" else ""
    # A meeting is named with its year, and a journal is not.
    kind = "preprint" if not venue else "conferencePaper" if _year(paper) else "journalArticle"
    fields = [
        ("ctx_ver", "Z39.88-2004"),
        ("rft_val_fmt", "info:ofi/fmt:kev:mtx:dc"),
        ("rft.title", paper.plain_title or paper.label),
        ("rft.type", kind),  # after the title, which Zotero would otherwise take for the journal's
        *(("rft.creator", _zotero_name(paper.writer.plain(name))) for name in _names(paper)[:_AUTHORS_IN_COINS]),
        ("rft.source", venue),
        ("rft.date", _year(paper)),
        ("rft_id", paper.lead.link),
        ("rft_id", _doi(paper) and f"info:doi/{_doi(paper)}"),
    ]
    return urlencode([field for field in fields if field[1]], safe=":/", quote_via=quote)


def checklist(review: ReviewView, paper: PaperView) -> str:
    writer, lines = paper.writer, []
    for comment in review.body.points:
        if comment.kind != "major" or comment.is_removed:
            continue
        place = f"**{writer.markdown(comment.place, Form.LABEL)}**: " if comment.place else ""
        lines.append(checklist_item(place, writer.markdown(comment.body)))
    return "\n".join(lines)


def structured_data(review: ReviewView, paper: PaperView) -> Markup:
    head = review.head
    data: dict[str, Any] = {
        "@context": "https://schema.org",
        "@type": "Review",
        "name": paper.title_of(review),
        "url": paper.absolute(review.path),
        "datePublished": head.created and timestamp(head.created),
        "author": _author(review, paper),
        "digitalSourceType": review.is_machine and "https://schema.org/TrainedAlgorithmicMediaDigitalSource",
        "itemReviewed": {"@type": "ScholarlyArticle", "name": paper.plain_title or review.label}
        | ({"url": review.link} if review.link else {}),
        "reviewRating": {"@type": "Rating", "alternateName": review.badge.label},
        "license": review.licence and (review.licence.url or {"@type": "CreativeWork", "name": review.licence.name}),
        "reviewBody": paper.writer.plain_prose(head.finding),
    }
    text = orjson.dumps({key: value for key, value in data.items() if value}).decode()
    return Markup(text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026"))


def _author(review: ReviewView, paper: PaperView) -> dict[str, str]:
    """A model is no author, so the site stands in for it, unless the review was first published elsewhere."""
    head = review.head
    if head.reviewer.name and not review.is_machine:
        return {"@type": "Person", "name": head.reviewer.name}
    return {} if head.credit else {"@type": "Organization", "name": paper.settings.title}


def _entry(key: str, fields: dict[str, str]) -> str:
    return "\n".join([f"@misc{{{key},", *(f"  {name} = {{{value}}}," for name, value in fields.items() if value), "}"])


def _names(paper: PaperView) -> list[str]:
    return [name for written in paper.names if (name := _AFFILIATION.sub("", written).strip())]


def _bibtex_name(name: str) -> str:
    """Braces keep BibTeX from splitting what is not one person's name."""
    if re.fullmatch(r"et\.? al\.?", name):
        return "others"
    if parts := _with_suffix(name):
        return f"{parts.family}, {parts.suffix}, {parts.given}"
    return f"{{{name}}}" if re.search(r"(?i)\band\b|,.*,|,$|collaboration", name) else name


def _zotero_name(name: str) -> str:
    return f"{parts.family}, {parts.given} {parts.suffix}" if (parts := _with_suffix(name)) else name


def _with_suffix(name: str) -> _Name | None:
    """Other tools take the last word for the family name, so a name with "Jr." or "III" must be taken apart."""
    suffix, rest = _SUFFIX.search(name), _SUFFIX.sub("", name, count=1)
    if not suffix or rest.count(",") > 1 or re.search(r"(?i)\band\b|collaboration", rest):
        return None
    family, _, given = rest.partition(",")
    if not given:
        words = re.findall(r"(?:\{[^{}]*\}|[^\s~]|(?<=\\)~)+", rest)
        start = next((place for place, word in enumerate(words) if place and word[0].islower()), -1)
        family, given = " ".join(words[start:]), " ".join(words[:start])
    return _Name(given.strip(), family, suffix[1]) if given else None


def _year(paper: PaperView) -> str:
    if paper.paper.id.scheme != "arxiv":
        return found[0] if (found := re.search(r"\b(?:19|20)\d\d\b", paper.details.venue)) else ""
    digits = paper.paper.id.value.rpartition("/")[2][:2]
    return f"19{digits}" if "/" in paper.id and digits > "90" else f"20{digits}"


def _venue(paper: PaperView) -> str:
    """A paper must not be cited as if it had appeared at a venue that has not accepted it."""
    venue = paper.details.venue
    return venue if not venue or _is_published(paper) or _SAYS_SUBMITTED.search(venue) else f"Submitted to {venue}"


def _is_published(paper: PaperView) -> bool:
    """Without a decision, only a DOI shows that the venue has published it."""
    if paper.details.decision:
        return paper.paper.verdicts == ("accept",)
    return paper.paper.id.scheme == "doi" and not _SAYS_SUBMITTED.search(paper.details.venue)


def _doi(paper: PaperView) -> str:
    return paper.paper.id.value if paper.paper.id.scheme == "doi" else next(iter(paper.details.doi.split()), "")


def _url(address: str) -> str:
    return quote(address, safe="/:?=&#%+@~;,()")
