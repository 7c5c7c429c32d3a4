"""A review or a paper in other tools' formats: BibTeX, COinS, a Markdown checklist and schema.org."""

import re
from typing import Any
from urllib.parse import quote, urlencode

import orjson
from markupsafe import Markup

from reviewdigest.model.dates import timestamp
from reviewdigest.site.pages.review import ReviewPage
from reviewdigest.site.pages.view import PaperView
from reviewdigest.text.form import Form
from reviewdigest.text.output.to_markdown import checklist_item
from reviewdigest.text.output.to_tex import escape_tex

_AUTHORS_IN_COINS = 30
_AFFILIATION = re.compile(r"\s*\((?:[^()]|\([^()]*\))*\)")


def bibtex(page: ReviewPage) -> str:
    """A machine's review is cited under the site's name, since a model is no author."""
    view, paper, head = page.view, page.paper, page.view.head
    subject = ", ".join(filter(None, [escape_tex(view.label), paper.writer.tex(paper.title)]))
    author = paper.settings.title if view.is_machine else head.reviewer.name or paper.settings.title
    note = f"Verdict: {view.badge.label}" if view.badge.slug else view.badge.label
    if view.is_machine:
        note += f". Written by {view.authors or 'a model'}; not peer review"
    version = f"v{head.paper_version}" if head.paper_version else ""
    fields = {
        "title": f"{{{view.noun} of {subject}}}",
        "author": f"{{{escape_tex(author)}}}",
        "year": str(head.created.year) if head.created else "",
        "note": escape_tex(note),
        "url": _url(paper.absolute(view.permanent_path)),
    }
    return _entry(f"review-{head.paper.stem}{version}-{view.tag}", fields)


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


def coins(paper: PaperView) -> str:
    """Zotero reads this, and saves the paper itself."""
    fields = [
        ("ctx_ver", "Z39.88-2004"),
        ("rft_val_fmt", "info:ofi/fmt:kev:mtx:journal"),
        ("rft.genre", "preprint"),
        ("rft.atitle", paper.plain_title or paper.label),
        *(("rft.au", paper.writer.plain(name)) for name in _names(paper)[:_AUTHORS_IN_COINS]),
        ("rft.date", _year(paper)),
        ("rft_id", paper.lead.link),
        ("rft_id", _doi(paper) and f"info:doi/{_doi(paper)}"),
    ]
    return urlencode([field for field in fields if field[1]], safe=":/", quote_via=quote)


def checklist(page: ReviewPage) -> str:
    writer, lines = page.paper.writer, []
    for comment in page.flat.major_comments:
        place = f"**{writer.markdown(comment.place, Form.LABEL)}**: " if comment.place else ""
        lines.append(checklist_item(place, writer.markdown(comment.body)))
    return "\n".join(lines)


def structured_data(page: ReviewPage) -> Markup:
    """An author must be a person or an organisation. For a model it is the site, and the source type says more."""
    view, paper, head = page.view, page.paper, page.view.head
    is_person = head.reviewer.kind == "human" and head.reviewer.name
    data: dict[str, Any] = {
        "@context": "https://schema.org",
        "@type": "Review",
        "name": page.page_title,
        "url": paper.absolute(view.path),
        "datePublished": head.created and timestamp(head.created),
        "author": {
            "@type": "Person" if is_person else "Organization",
            "name": head.reviewer.name if is_person else paper.settings.title,
        },
        "digitalSourceType": view.is_machine and "https://schema.org/TrainedAlgorithmicMediaDigitalSource",
        "itemReviewed": {"@type": "ScholarlyArticle", "name": paper.plain_title or view.label}
        | ({"url": view.link} if view.link else {}),
        "reviewRating": {"@type": "Rating", "alternateName": view.badge.label},
        "reviewBody": paper.writer.plain_prose(head.finding),
    }
    text = orjson.dumps({key: value for key, value in data.items() if value}).decode()
    return Markup(text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026"))


def _entry(key: str, fields: dict[str, str]) -> str:
    return "\n".join([f"@misc{{{key},", *(f"  {name} = {{{value}}}," for name, value in fields.items() if value), "}"])


def _names(paper: PaperView) -> list[str]:
    return [name for written in paper.names if (name := _AFFILIATION.sub("", written).strip())]


def _bibtex_name(name: str) -> str:
    """Braces keep BibTeX from splitting what is not one person's name."""
    if re.fullmatch(r"et\.? al\.?", name):
        return "others"
    if junior := re.fullmatch(r"([^,]+) (\S+), ?(Jr\.?|Sr\.?|II|III)", name):
        return f"{junior[2]}, {junior[3]}, {junior[1]}"
    return f"{{{name}}}" if re.search(r"(?i)\band\b|,.*,|,$|collaboration", name) else name


def _year(paper: PaperView) -> str:
    if paper.paper.id.scheme != "arxiv":
        return found[0] if (found := re.search(r"\b(?:19|20)\d\d\b", paper.details.venue)) else ""
    digits = paper.paper.id.value.rpartition("/")[2][:2]
    return f"19{digits}" if "/" in paper.id and digits > "90" else f"20{digits}"


def _venue(paper: PaperView) -> str:
    """A paper that a venue did not accept must not be cited as if it had appeared there."""
    venue = paper.details.venue
    return (
        f"Submitted to {venue}" if venue and paper.details.decision and paper.paper.verdicts != ("accept",) else venue
    )


def _doi(paper: PaperView) -> str:
    return paper.paper.id.value if paper.paper.id.scheme == "doi" else next(iter(paper.details.doi.split()), "")


def _url(address: str) -> str:
    return quote(address, safe="/:?=&#%+@~;,()")
