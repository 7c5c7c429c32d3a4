"""What one version of the site holds, read from its files. Anyone may have edited those on the branch."""

import csv
import io
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import orjson

from reviewdigest import urls
from reviewdigest.encoding import text_of

Row = dict[str, Any]

_ISSUE = re.compile(r"issues/(\d{4}-W\d\d)\.html")
_REVISION = re.compile(rb'<meta name="revision" content="(\w+)">')
_LONGEST_CELL = 2**31 - 1


class ListedReview(NamedTuple):
    paper: str
    reviewer: str
    verdict: str


class Publication:
    def __init__(self, paths: Collection[str], read: Callable[[str], bytes]) -> None:
        self.paths, self._read = paths, read

    @cached_property
    def papers(self) -> dict[str, Row]:
        """By id, without any whose row cannot be read."""
        papers = {}
        for line in self._read(urls.JSON_LINES).split(b"\n"):
            with suppress(orjson.JSONDecodeError):
                row = orjson.loads(line)
                if isinstance(row, dict) and isinstance(name := row.get("paper_id"), str):
                    papers[name] = row
        return papers

    @cached_property
    def reviews(self) -> dict[str, ListedReview]:
        """By permanent address."""
        text, reviews = text_of(self._read(urls.EACH_REVIEW_CSV), "replace"), {}
        csv.field_size_limit(_LONGEST_CELL)
        with suppress(csv.Error, KeyError):
            for row in csv.DictReader(io.StringIO(text, newline=""), restval=""):
                paper = row["paper_id"].removeprefix("arXiv:")
                reviews[page_of(row)] = ListedReview(paper, row["reviewer"], row["verdict"])
        return reviews

    @cached_property
    def weeks(self) -> set[str]:
        return {found[1] for path in self.paths if (found := _ISSUE.fullmatch(path))}

    def issue_revision(self, week: str) -> bytes:
        """Empty if the editor's own template made the page."""
        return found[1] if (found := _REVISION.search(self._read(urls.issue(week)))) else b""


def page_of(row: Row) -> str:
    """The path of a row's page, wherever the site then was."""
    return "papers/" + str(row.get("url")).rpartition("/")[2]
