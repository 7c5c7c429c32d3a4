"""arXiv identifiers, in every spelling that people paste."""

import re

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


def parse_arxiv_id(text: str) -> tuple[str, int | None] | None:
    """The preferred form of the id and the version that it names, or None if this is no arXiv id."""
    found = _SPELLING.fullmatch(text.strip())
    if not found:
        return None
    arxiv_id = found["new"] or f"{found['archive'].lower()}/{found['number']}"
    return arxiv_id, int(found["version"]) if found["version"] else None
