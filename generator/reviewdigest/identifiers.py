"""Papers' identifiers, in every spelling that people paste."""

import hashlib
import re
from functools import lru_cache
from typing import Literal
from urllib.parse import quote, unquote

from msgspec import Struct

from reviewdigest.slugs import identity

_SPELLING = re.compile(
    r"""
    (?: (?:https?://)? (?:[a-z]+\.)? arxiv\.org/(?:abs|pdf|html)/
      | (?: (?:https?://)? (?:dx\.)?doi\.org/ | doi: )? 10\.48550/arxiv\.
      | (?:oai:)? arxiv (?:\.org)? (?:\s*:\s*|\s+)
    )?
    (?: (?P<new>\d{4}\.\d{4,5})
      | (?P<archive>[a-z]{2,10}(?:-[a-z]{2,10})?) (?:\.[a-z-]{2,20})? / (?P<number>\d{7})
    )
    (?: \s? v (?P<version>[1-9]\d{0,3}) )?
    (?:\.pdf)? /? (?:[?\#]\S*)? (?:\s+\[[a-z.-]+\])?
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_DOI = re.compile(
    r"(?:(?P<site>(?:https?://)?(?:dx\.|www\.)?doi\.org/)|doi:?\s*)?"
    r"(?P<name>10\.\d{4,9}(?:\.\d+)*(?:/|(?(site)%2F|/))[^\s\x00-\x1f\x7f-\x9f]{1,300})",
    re.IGNORECASE,
)
_FORUM = re.compile(
    r"(?:openreview:\s*|(?:https?://)?(?:www\.)?openreview\.net/(?:forum|pdf)\?(?:\S*?&)??id=)"
    r"(?P<forum>[\w-]{1,64})(?:[&#]\S*)?",
    re.IGNORECASE | re.ASCII,
)
# With no prefix, a forum is told from a word by a digit or a capital inside it.
_BARE_FORUM = re.compile(r"(?=.*[A-Za-z])(?=.+[A-Z\d_]|\d)(?P<forum>[\w-]{8,14})", re.ASCII)
_PORTABLE = re.compile(r"(?=.{1,80}$)[a-z0-9]+(?:-[a-z0-9]+)*")


def parse_arxiv_id(text: str) -> tuple[str, int | None] | None:
    """The preferred form of the id and the version that it names, or None if this is no arXiv id."""
    text = text.strip()
    found = _SPELLING.fullmatch(text) or _SPELLING.fullmatch(_doi(text).rstrip(".,;"))
    if not found:
        return None
    arxiv_id = found["new"] or f"{found['archive'].lower()}/{found['number']}"
    return arxiv_id, int(found["version"]) if found["version"] else None


class PaperId(Struct, frozen=True, array_like=True, cache_hash=True):
    scheme: Literal["arxiv", "doi", "openreview", "local"]
    value: str

    def __str__(self) -> str:
        return self.value if self.scheme == "arxiv" else f"{self.scheme}:{self.value}"

    @property
    def stem(self) -> str:
        """A portable file name. Ids that differ only in letter case get different ones."""
        if self.scheme == "arxiv":
            return self.value.replace("/", "-")
        return _stem(self.scheme, self.value)

    def label(self, version: int | None = None) -> str:
        """As a citation gives it. A local id means nothing to a reader, and has none."""
        if self.scheme == "arxiv":
            return f"arXiv:{self.value}v{version}" if version else f"arXiv:{self.value}"
        return {"doi": f"doi:{self.value}", "openreview": f"OpenReview:{self.value}", "local": ""}[self.scheme]

    def link(self, version: int | None = None) -> str:
        if self.scheme == "arxiv":
            return f"https://arxiv.org/abs/{self.value}" + (f"v{version}" if version else "")
        if self.scheme == "doi":
            return f"https://doi.org/{quote(self.value)}"
        return f"https://openreview.net/forum?id={self.value}" if self.scheme == "openreview" else ""


def parse_paper_id(text: str) -> tuple[PaperId, int | None] | None:
    """The id and the version that it names, or None if this is no id."""
    text = text.strip()
    if arxiv := parse_arxiv_id(text):
        return PaperId("arxiv", arxiv[0]), arxiv[1]
    if doi := _doi(text):
        return PaperId("doi", doi), None
    if forum := _FORUM.fullmatch(text) or _BARE_FORUM.fullmatch(text):
        return PaperId("openreview", forum["forum"]), None
    if local := re.fullmatch(r"local:([^\s\x00-\x1f\x7f-\x9f,]{1,200})", text):
        return PaperId("local", local[1]), None
    return None


def former_paper_id(text: str) -> PaperId | None:
    """What earlier releases took this spelling for, if that was another paper. Its addresses must still lead on."""
    text = text.strip()
    if not (doi := _DOI.fullmatch(text)) or _SPELLING.fullmatch(text):
        return None
    former = PaperId("doi", (unquote(doi["name"]) if doi["site"] else doi["name"]).lower())
    return None if parse_paper_id(text) == (former, None) else former


def local_id(title: str) -> str:
    """For a paper that has only a title. Letter case, spacing, dashes and a final stop make no difference."""
    name = identity(title.strip().rstrip("."))
    return f"local:{_readable(name)}-{_short_hash(name)}"


def _doi(text: str) -> str:
    """Empty if this is no DOI. One is the same in any letter case, and whatever a link to it carries at its end."""
    if not (doi := _DOI.fullmatch(text)):
        return ""
    name = unquote(re.sub(r"(?<=[^/])/?(?:[?#].*)?$", "", doi["name"], count=1)) if doi["site"] else doi["name"]
    return name.lower()


@lru_cache(maxsize=1 << 14)
def _stem(scheme: str, value: str) -> str:
    if scheme == "local" and _PORTABLE.fullmatch(value):
        return f"local-{value}"
    return f"{scheme}-{_readable(value)}--{_short_hash(value)}"


def _readable(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:48].rstrip("-") or "x"


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
