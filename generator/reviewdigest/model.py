"""What the site can show. Only public fields are here: what a template cannot reach, it cannot leak.

A judgement such as a verdict is a string: lower case if it is a known value, else as it was written.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

KNOWN_VERDICTS = ("accept", "conditional", "reject", "unverdicted")

_ASCII_CONTROLS = bytes([*range(32), 127])
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def is_printable(text: str) -> bool:
    """As `str.isprintable`, and several times faster on long ASCII."""
    if len(text) > 100 and text.isascii():
        return len(text.encode().translate(None, _ASCII_CONTROLS)) == len(text)
    return text.isprintable()


def one_line(text: str) -> str:
    """A label with single spaces, and no character that HTML or XML forbids."""
    if not is_printable(text):
        return " ".join(_CONTROLS.sub(" ", text).split())
    return " ".join(text.split()) if "  " in text else text.strip()


# Never changed, but not declared frozen: a build makes millions, and frozen ones take three times as long.
@dataclass(slots=True, unsafe_hash=True)
class Text:
    """Prose as it was written, with its origin for messages. `file` is empty for a review's own fields."""

    source: str
    field: str = ""
    file: str = ""

    def __str__(self) -> str:
        return one_line(self.source)


@dataclass(frozen=True, slots=True)
class Comment:
    place: Text | None
    body: Text | None


@dataclass(frozen=True, slots=True)
class Citation:
    marker: Text | None
    title: Text | None
    arxiv_id: str
    why: Text | None


@dataclass(frozen=True, slots=True)
class Review:
    arxiv_id: str
    verdict: str
    headline: Text
    finding: Text | None = None
    confidence: str = ""

    review_id: str = ""
    paper_version: int | None = None
    review_version: int | None = None
    created: datetime | None = None
    models: tuple[tuple[str, str], ...] = ()  # role, model

    subtitle: Text | None = None
    emoji: str = ""
    falsifier: Text | None = None
    keywords: tuple[Text, ...] = ()

    correctness_risk: str = ""
    novelty: str = ""
    discovery_kind: str = ""
    formal_verification: str = ""
    parameter_count: str = ""
    msc: tuple[str, ...] = ()
    pacs: tuple[str, ...] = ()

    one_line_summary: Text | None = None
    lead: Text | None = None
    summary: Text | None = None
    core_discovery: Text | None = None
    key_machinery: Text | None = None
    implications: tuple[Text, ...] = ()
    weakest_assumption: Text | None = None
    inferences: tuple[Text, ...] = ()
    citations: tuple[Citation, ...] = ()

    recommendation: str = ""
    referee_summary: Text | None = None
    significance: Text | None = None
    major_comments: tuple[Comment, ...] = ()
    minor_comments: tuple[Comment, ...] = ()

    skeptic_agreement: str = ""
    skeptic_verdict: str = ""
    skeptic_headline: Text | None = None
    attack: Text | None = None
    rationale: Text | None = None
    proposed_test: Text | None = None

    would_send_to_review: str = ""
    would_cite: str = ""
    reading_group: str = ""
    letter: Text | None = None

    rebuttal: Text | None = None
    lean_confirmation: Text | None = None
    rs_alignment: Text | None = None


class Head(NamedTuple):
    """The little of a review that is needed to decide which pages exist."""

    arxiv_id: str
    paper_version: int | None
    review_version: int | None
    created: datetime | None
    review_id: str
    verdict: str
    keywords: tuple[str, ...]
    fingerprint: bytes  # equal for reviews whose public content is equal


class Paper(NamedTuple):
    """What arXiv says of a paper, with its TeX as it came."""

    title: str
    authors: str
    categories: str
    abstract: str
    file: str


class Output(NamedTuple):
    """One file of the site."""

    path: str
    digest: bytes
    size: int
