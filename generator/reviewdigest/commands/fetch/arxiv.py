"""A polite client of arXiv's API."""

import http.client
import os
import re
import ssl
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlencode
from xml.etree import ElementTree

from reviewdigest.commands.fetch.download import Response, download
from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.model import one_line
from reviewdigest.problems import Failure, Problem, Severity, error, shortened
from reviewdigest.project.arxiv_rows import ArxivRow, parse_row
from reviewdigest.version import VERSION

ADDRESS_VARIABLE = "REVIEWDIGEST_ARXIV_API"
BATCH = 100
_ADDRESS = "https://export.arxiv.org/api/query"
_HEADERS = {"User-Agent": f"reviewdigest/{VERSION}", "Accept": "application/atom+xml, application/xml, */*;q=0.1"}
_SECONDS_BETWEEN_REQUESTS = 3.0
_SECONDS_FOR_A_REPLY = 60.0
_LONGEST_WAIT = 120.0
_ATTEMPTS = 4
_PASSING_STATUSES = {406, 408, 429, *range(500, 600)}
_NAMESPACES = {
    "": "http://www.w3.org/2005/Atom",
    "arxiv": "http://arxiv.org/schemas/atom",
    "search": "http://a9.com/-/spec/opensearch/1.1/",
}

_LATER = "What arrived is saved. Run `reviewdigest fetch` again later, or use --from with arXiv's bulk snapshot."
_CHECK_ID = "Check the id, and fetch again later."
_CERTIFICATES = (
    "Check this computer's clock and its root certificates. Behind a proxy, set SSL_CERT_FILE to the proxy's. "
    'With Python from python.org on macOS, run "Install Certificates.command".'
)


class _BadId(Exception):
    """arXiv rejects a whole request for one malformed id."""


class _Unavailable(Exception):
    """A fault that may pass."""

    def __init__(self, cause: str, wait: float = 0.0) -> None:
        self.cause, self.wait = shortened(one_line(cause), 200), wait


class _Feed(NamedTuple):
    rows: dict[str, ArxivRow]  # the version of each is that of its entry
    whole: bool  # whether an absent paper is one that arXiv lacks


class Arxiv:
    def __init__(self, say: Callable[[str], None], problems: list[Problem]) -> None:
        self._address = os.environ.get(ADDRESS_VARIABLE) or _ADDRESS
        self._say = say
        self._problems = problems
        self._next_request = 0.0

    def papers(self, wanted: Mapping[str, int | None]) -> Iterator[dict[str, ArxivRow]]:
        """What each request brings, with the title of the version that is wanted. The rest get a warning."""
        ids = list(wanted)
        for start in range(0, len(ids), BATCH):
            latest = self._rows(dict.fromkeys(ids[start : start + BATCH]))
            earlier = {name: wanted[name] for name, row in latest.items() if is_earlier(wanted[name], row)}
            yield {name: row for name, row in latest.items() if name not in earlier}
            yield {
                name: latest[name]._replace(title=row.title, authors=row.authors, abstract=row.abstract)
                for name, row in self._rows(earlier).items()
            }

    def _rows(self, versions: Mapping[str, int | None]) -> dict[str, ArxivRow]:
        return self._lookup([name + (f"v{version}" if version else "") for name, version in versions.items()])

    def _lookup(self, ids: Sequence[str]) -> dict[str, ArxivRow]:
        if not ids:
            return {}
        try:
            feed = self._ask(ids)
            if not feed.rows:  # which is how arXiv answers unknown ids, but also a passing fault
                feed = self._ask(ids)
        except _BadId as refusal:
            return self._without_bad_ids(ids, str(refusal))
        rows = {}
        for asked in ids:
            name = re.sub(r"v\d+$", "", asked)
            if name in feed.rows and feed.rows[name].title:
                rows[name] = feed.rows[name]
            elif name in feed.rows:
                self._warn(f"arXiv sent no title for {asked}")
            elif feed.whole:
                self._warn(f"arXiv has no paper {asked}")
            else:
                self._warn(f"arXiv's reply was {'incomplete' if feed.rows else 'empty'}, so {asked} was not fetched")
        return rows

    def _without_bad_ids(self, ids: Sequence[str], message: str) -> dict[str, ArxivRow]:
        bad = [name for name in ids if len(ids) == 1 or name in message.rstrip(".").split()]
        if not bad:
            return self._lookup(ids[: len(ids) // 2]) | self._lookup(ids[len(ids) // 2 :])
        for name in bad:
            self._warn(f"arXiv refused {name}: {message}")
        return self._lookup([name for name in ids if name not in bad])

    def _warn(self, message: str) -> None:
        self._problems.append(Problem(Severity.WARNING, message, _CHECK_ID))

    def _ask(self, ids: Sequence[str]) -> _Feed:
        # Without max_results, arXiv answers with the first ten.
        query = urlencode({"id_list": ",".join(ids), "max_results": len(ids)}, safe=",/")
        attempt = 1
        while True:
            try:
                return _answer(self._get(query))
            except _Unavailable as fault:
                wait = max(fault.wait, _SECONDS_BETWEEN_REQUESTS * 2 ** (attempt - 1))
                if wait > _LONGEST_WAIT:
                    raise _no_answer(f"{fault.cause}, and asks for a wait of {wait / 60:,.0f} minutes") from None
                if attempt == _ATTEMPTS:
                    raise _no_answer(fault.cause) from None
                self._say(f"arXiv is not available ({fault.cause}). Trying again in {wait:.0f} s.")
                self._next_request = time.monotonic() + wait
            attempt += 1

    def _get(self, query: str) -> Response:
        time.sleep(max(0.0, self._next_request - time.monotonic()))
        try:
            return download(urllib.request.Request(f"{self._address}?{query}", headers=_HEADERS), _SECONDS_FOR_A_REPLY)
        except (ValueError, http.client.InvalidURL) as fault:
            raise _no_answer(str(fault), f"Check {ADDRESS_VARIABLE} and any proxy's address.") from None
        except (OSError, http.client.HTTPException) as fault:
            cause = getattr(fault, "reason", None) or fault
            if isinstance(cause, ssl.SSLCertVerificationError):
                raise _no_answer(f"its certificate is not trusted: {cause.verify_message}", _CERTIFICATES) from None
            raise _Unavailable(str(cause)) from None
        finally:
            self._next_request = time.monotonic() + _SECONDS_BETWEEN_REQUESTS


def is_earlier(version: int | None, row: ArxivRow) -> bool:
    return bool(version and row.latest_version and version < row.latest_version)


def _no_answer(cause: str, hint: str = _LATER) -> Failure:
    return Failure(error(f"could not get an answer from arXiv: {cause}", hint))


def _answer(reply: Response) -> _Feed:
    if reply.status < 300:
        return _feed(reply.body)
    cause = f"it answered {reply.status} {reply.reason}"
    if reply.status in _PASSING_STATUSES:
        raise _Unavailable(cause, reply.retry_after)
    with suppress(_Unavailable):
        if message := _error_in(_document(reply.body)):
            cause += f": {message}"
    raise _no_answer(cause)


def _document(body: bytes) -> ElementTree.Element:
    if not body.strip():
        raise _Unavailable("the reply is empty")
    try:
        document = ElementTree.fromstring(body)
    except (ElementTree.ParseError, LookupError, ValueError) as fault:  # the last two for an odd encoding
        raise _Unavailable(f"the reply cannot be read: {fault}") from None
    if document.tag != f"{{{_NAMESPACES['']}}}feed":
        raise _Unavailable("the reply is not an Atom feed")
    return document


def _error_in(document: ElementTree.Element) -> str:
    for entry in document.iterfind("entry", _NAMESPACES):
        if "/api/errors" in _text(entry, "id"):  # not the title, since a paper may be called "Error"
            message = shortened(one_line(_text(entry, "summary")), 200) or "no reason given"
            if "id format" in message:
                raise _BadId(message)
            return message
    return ""


def _feed(body: bytes) -> _Feed:
    document = _document(body)
    if message := _error_in(document):
        raise _Unavailable(f"it reported an error: {message}")
    entries = document.findall("entry", _NAMESPACES)
    rows = dict(filter(None, map(_row, entries)))
    promised = _text(document, "search:totalResults").strip() or str(len(entries))
    if not entries and promised != "0":
        raise _Unavailable("the reply is empty")
    return _Feed(rows, whole=bool(rows) and promised == str(len(rows)))


def _row(entry: ElementTree.Element) -> tuple[str, ArxivRow] | None:
    parsed = parse_arxiv_id(_text(entry, "id"))
    if not parsed:
        return None
    arxiv_id, version = parsed
    fields = {
        "id": arxiv_id,
        "title": _text(entry, "title"),
        "authors": [name.text or "" for name in entry.iterfind("author/name", _NAMESPACES)],
        "categories": [category.get("term", "") for category in entry.iterfind("category", _NAMESPACES)],
        "abstract": _text(entry, "summary"),
        "latest_version": version,
        "journal_ref": _text(entry, "arxiv:journal_ref"),
        "doi": _text(entry, "arxiv:doi"),
    }
    return parse_row(fields, "", [])


def _text(element: ElementTree.Element, path: str) -> str:
    return element.findtext(path, "", _NAMESPACES)
