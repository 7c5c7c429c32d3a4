"""The records that the editor can act on, each with its name, its file and its page."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from reviewdigest import urls
from reviewdigest.hashes import hash_of_values
from reviewdigest.identifiers import PaperId
from reviewdigest.library.grouping import Library
from reviewdigest.library.kin import Draft
from reviewdigest.library.reading import Record
from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Head
from reviewdigest.project.folder import Project
from reviewdigest.text.form import Form
from reviewdigest.text.prose import Prose


class Entry(NamedTuple):
    """A review, or a record that holds only a paper's replies."""

    name: str  # a review's is the end of its address, such as v2-695b90fe
    head: Head
    record: Record
    page: str  # empty if it is taken down, or is about a paper that has no review

    @property
    def file(self) -> Path:
        return Path(self.record.file)

    @property
    def label(self) -> str:
        """What tells it from the paper's other records."""
        head = self.head
        if not head.is_review:
            replies = "1 reply" if len(head.thread) == 1 else f"{len(head.thread):,} replies"
            return replies if head.thread else "the paper’s details"
        version = f"v{head.paper_version}" if head.paper_version else ""
        day = str(head.created.date()) if head.created else ""
        return ", ".join(filter(None, [head.reviewer.name, version, day])) or "unsigned"


class Shelf:
    """One reading of the digest."""

    def __init__(self, project: Project, library: Library) -> None:
        self.project, self.library = project, library

    @cached_property
    def _papers(self) -> dict[str, Paper]:
        return {paper.id.stem: paper for paper in self.library.papers}

    def paper_at(self, page: str) -> PaperId | None:
        """The paper that a page is about, be it only the notice of a withdrawal."""
        stems = paper_stems(page)
        for stem in stems:
            if stem in self._papers:
                return self._papers[stem].id
        for paper, _ in self.library.withdrawn:
            if paper.id.stem in stems:
                return paper.id
        return None

    def entries(self, paper_id: PaperId) -> list[Entry]:
        """Those that the paper's pages show."""
        paper = self._papers.get(paper_id.stem)
        if paper is None:
            return []
        heads = (*paper.reviews, *paper.forums)
        return [_entry(head, self.library.records[head.content], _page(paper, head)) for head in heads]

    @cached_property
    def _drafts(self) -> dict[bytes, Draft]:
        return {draft.record.head.content: draft for draft in self.library.waiting}

    @cached_property
    def queue(self) -> list[Entry]:
        """Every draft, by paper, with the held ones last."""
        entries = [self._entry_of(draft.record) for draft in self._drafts.values()]
        return sorted(
            entries, key=lambda entry: (bool(self.held(entry)), str(entry.head.paper), not entry.head.is_review)
        )

    def held(self, entry: Entry) -> str:
        """Why it is held, if it is."""
        draft = self._drafts.get(entry.record.head.content)
        return draft.held if draft else ""

    def held_by(self, entry: Entry) -> Entry | None:
        """The touched version because of which it is held. Replies may be held for a review, which is none."""
        draft = self._drafts.get(entry.record.head.content)
        if draft and draft.held_by and draft.held_by.head.is_review == entry.head.is_review:
            return self._entry_of(draft.held_by)
        return None

    def after(self, entry: Entry | None) -> list[Entry]:
        """The other drafts, from the one that follows `entry` round to the one before it."""
        if entry not in self.queue:
            return self.queue
        place = self.queue.index(entry)
        return self.queue[place + 1 :] + self.queue[:place]

    def subject_of(self, page: str, paper_id: PaperId) -> Entry | None:
        """Replies and details have no page of their own, so while they wait they come before a live review."""
        for entry in (*self.queue, *self.entries(paper_id)):
            if entry.page == page and (entry.head.is_draft or entry.head.is_review):
                return entry
        return None

    def find(self, paper_id: PaperId, name: str) -> Entry | None:
        for entry in (*self.entries(paper_id), *self.queue):
            if (entry.head.paper, entry.name) == (paper_id, name):
                return entry
        return None

    def title(self, head: Head) -> str:
        """Its paper's, or else what the review has in its place."""
        paper = self._papers.get(head.paper.stem)
        details = paper.details if paper else head.details
        title = (details and details.title) or head.headline
        return Prose(title.source, Form.LABEL).plain(()) if title else str(head.paper)

    def _entry_of(self, record: Record) -> Entry:
        for entry in self.entries(record.head.paper):
            if (entry.record.file, entry.record.head.content) == (record.file, record.head.content):
                return entry
        return _entry(record.head, record, "")


def paper_stems(page: str) -> tuple[str, ...]:
    """Of the papers that could have a page at this address: as their own, or as a review's."""
    if not page.startswith("papers/"):
        return ()
    stem = page.removeprefix("papers/").removesuffix(".html")
    return stem, stem.rpartition("-v")[0]


def _page(paper: Paper, head: Head) -> str:
    if not head.is_review or paper.current == [head]:
        return urls.paper(paper.id)
    return urls.review(paper.id, head.paper_version, head.tag)


def _entry(head: Head, record: Record, page: str) -> Entry:
    if head.tag:
        return Entry(f"v{head.paper_version or 0}-{head.tag}", head, record, page)
    return Entry(hash_of_values(record.file, record.line, head.wanted_tags).hex()[:8], head, record, page)
