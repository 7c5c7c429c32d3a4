"""A polite client of arXiv's API."""

import http.client
import os
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from urllib.parse import urlencode
from xml.etree import ElementTree

from reviewdigest import __version__
from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.problems import Failure, error
from reviewdigest.records.papers import Row, parse_row

ADDRESS_VARIABLE = "REVIEWDIGEST_ARXIV_API"
BATCH = 100
_ADDRESS = "https://export.arxiv.org/api/query"
_SECONDS_BETWEEN_REQUESTS = 3.0
_LONGEST_WAIT = 120.0
_ATTEMPTS = 4
_ATOM = "{http://www.w3.org/2005/Atom}"


class _Refused(Exception):
    """arXiv rejects a whole request for one malformed id."""


class Arxiv:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._address = os.environ.get(ADDRESS_VARIABLE) or _ADDRESS
        self._say = say
        self._next_request = 0.0

    def papers(self, ids: Sequence[str]) -> Iterator[dict[str, Row]]:
        """What each request brings. An id that arXiv does not know is simply absent."""
        try:
            found = self._ask(ids)
        except _Refused as refusal:
            named = [arxiv_id for arxiv_id in ids if str(refusal).endswith(f" {arxiv_id}")]
            rest = [arxiv_id for arxiv_id in ids if arxiv_id not in named]
            parts = [rest] if named else [ids[: len(ids) // 2], ids[len(ids) // 2 :]] if len(ids) > 1 else []
            for part in filter(None, parts):
                yield from self.papers(part)
        else:
            yield {arxiv_id: found[arxiv_id] for arxiv_id in ids if arxiv_id in found}

    def _ask(self, ids: Sequence[str]) -> dict[str, Row]:
        # Without max_results, arXiv answers with the first ten.
        query = urlencode({"id_list": ",".join(ids), "max_results": len(ids)}, safe=",/")
        request = urllib.request.Request(
            f"{self._address}?{query}", headers={"User-Agent": f"reviewdigest/{__version__}"}
        )
        for attempt in range(1, _ATTEMPTS + 1):
            time.sleep(max(0.0, self._next_request - time.monotonic()))
            wait = _SECONDS_BETWEEN_REQUESTS * 2 ** (attempt - 1)
            try:
                with urllib.request.urlopen(request, timeout=60) as reply:
                    return _entries(reply.read())
            except urllib.error.HTTPError as refusal:
                cause = f"it answered {refusal.code} {refusal.reason}"
                if refusal.code == 400:
                    _raise_if_about_an_id(refusal.read())
                if refusal.code != 429 and refusal.code < 500:
                    break
                asked = refusal.headers.get("Retry-After", "")
                wait = max(wait, float(asked)) if asked.isdecimal() else wait
            except (OSError, http.client.HTTPException, ElementTree.ParseError) as fault:
                cause = str(getattr(fault, "reason", fault))
            finally:
                self._next_request = time.monotonic() + _SECONDS_BETWEEN_REQUESTS
            if attempt == _ATTEMPTS or wait > _LONGEST_WAIT:
                break
            self._say(f"arXiv is not available ({cause}). Trying again in {wait:.0f} s.")
            self._next_request = time.monotonic() + wait
        hint = "What arrived is saved. Run `reviewdigest fetch` again later, or use --from with arXiv's bulk snapshot."
        raise Failure(error(f"could not get an answer from arXiv: {cause}", hint))


def _raise_if_about_an_id(body: bytes) -> None:
    with suppress(ElementTree.ParseError):
        _entries(body)


def _entries(body: bytes) -> dict[str, Row]:
    feed = ElementTree.fromstring(body)
    if feed.tag != f"{_ATOM}feed":
        raise ElementTree.ParseError("the reply is not an Atom feed")
    papers = {}
    for entry in feed.iter(f"{_ATOM}entry"):
        address, abstract = entry.findtext(f"{_ATOM}id", ""), entry.findtext(f"{_ATOM}summary", "")
        if "/api/errors" in address:  # not the title, since a paper may be called "Error"
            raise _Refused(abstract.strip())
        if parse_arxiv_id(address) and (title := entry.findtext(f"{_ATOM}title")):
            authors = [name.text or "" for name in entry.iterfind(f"{_ATOM}author/{_ATOM}name")]
            categories = [category.get("term", "") for category in entry.iterfind(f"{_ATOM}category")]
            row = {"id": address, "title": title, "authors": authors, "categories": categories, "abstract": abstract}
            arxiv_id, paper = parse_row(row, "", [])
            papers[arxiv_id] = paper
    return papers
