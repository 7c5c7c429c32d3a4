"""A review: who wrote it, what it concludes, and its sections."""

import re
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from reviewdigest.hashes import hash_of_values
from reviewdigest.identifiers import PaperId
from reviewdigest.model.text import Text

Kind = Literal["model", "human", ""]

# A signature that says so, such as "The authors" or "A. Name (first author)". "Another author" does not.
_AUTHORS = re.compile(
    r"""(?: ^ | [(,]\s* | \b(?:for|behalf\ of|one\ of)\  ) (?:(?:the|all|an)\ )?
        (?:(?:paper['’]?s?|submission|first|lead|last|senior|corresponding)\ ?\d*\ )? (?:co-?)?authors?\b
        (?!\ of\ (?!(?:the|this)\ paper))
    | ^ (?: (?:die\ )?autoren | (?:los\ )?autores | (?:les\ )?auteurs | 著者 | 作者 ) $  # as the catalogues have it""",
    re.IGNORECASE | re.VERBOSE,
)


class Value(Struct, frozen=True, array_like=True):
    """Unchangeable, compared by content, and storable in the cache without running code."""


class Reviewer(Value, frozen=True):
    name: str = ""
    kind: Kind = ""


class Comment(Value, frozen=True):
    place: Text | None
    body: Text | None
    quote: Text | None = None  # the paper's words, as the review gives them
    is_removed: bool = False  # the editor has taken it out, and it keeps its number


class Citation(Value, frozen=True):
    marker: Text | None
    title: Text | None
    arxiv_id: str
    why: Text | None


class Fact(Value, frozen=True):
    name: str
    values: tuple[str, ...]

    @property
    def value(self) -> str:
        return ", ".join(self.values)


class Scale(Value, frozen=True):
    low: float
    high: float
    is_observed: bool = False  # nobody has stated it: these are only the lowest and highest that a venue gave


class Score(Value, frozen=True):
    name: str
    value: str
    of: str = ""  # the top of the scale, if the record gives it
    label: str = ""
    is_main: bool = False
    scale: Scale | None = None  # the library settles it

    @property
    def figure(self) -> str:
        return f"{self.value}/{self.of}" if self.of and self.value else self.value or self.label


class Reply(Value, frozen=True):
    author: str
    text: Text | None
    date: datetime | None = None
    title: Text | None = None
    kind: Kind = ""
    id: str = ""
    to: str = ""  # the id of a review or of another reply
    comment: int | None = None  # the major comment that it stands under

    @property
    def name(self) -> str:
        """The same for each copy of one reply."""
        return self.id or hash_of_values(self.author, self.date, str(self.title), str(self.text)).hex()

    @property
    def is_by_authors(self) -> bool:
        return bool(_AUTHORS.search(self.author))


class Block(Value, frozen=True, tag=str.lower):
    """One part of a section. A new kind is a subclass, a member of `AnyBlock` and a branch in blocks.html."""

    name: str
    key: str  # its own switch under [sections]; if empty, it has its section's

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()


class Passage(Block, frozen=True):
    text: Text


class Points(Block, frozen=True):
    items: tuple[Text | None, ...]  # None keeps the number of one that the editor has removed


class Comments(Block, frozen=True):
    items: tuple[Comment, ...]


class Citations(Block, frozen=True):
    items: tuple[Citation, ...]


class Facts(Block, frozen=True):
    items: tuple[Fact, ...]


class Scores(Block, frozen=True):
    items: tuple[Score, ...]


AnyBlock = Passage | Points | Comments | Citations | Facts | Scores


class Section(Value, frozen=True):
    key: str  # its switch under [sections]
    anchor: str
    blocks: tuple[AnyBlock, ...]
    place: Literal["opening", "body", "fold", "margin"] = "body"
    heading: str = ""  # only where the record gives its own


class Details(Value, frozen=True):
    """What is known of the paper itself, from arXiv or from a record."""

    title: Text | None = None
    authors: Text | None = None
    names: tuple[str, ...] = ()  # the authors one by one, where they came as a list
    abstract: Text | None = None
    categories: tuple[str, ...] = ()
    keywords: tuple[Text, ...] = ()
    venue: str = ""
    decision: str = ""  # the venue's, in its own words
    url: str = ""
    pdf: str = ""
    latest_version: int | None = None
    journal_ref: str = ""
    doi: str = ""


class Credit(Value, frozen=True):
    url: str = ""
    licence: str = ""


class Outcome(Value, frozen=True):
    """What came of running a falsifier."""

    result: str
    date: datetime | None
    url: str
    text: Text | None


class Filing(Value, frozen=True):
    """What `add` wrote into a record, so that no correction moves its address."""

    tag: str
    reviewer: str  # a hash of the name that it came with
    is_corrected: bool = False  # its reviewer, its date or a version has been changed since
    is_other_version: bool = False  # a version has, so the tag is not its own


class Imported(Value, frozen=True):
    """What `add` wrote into a record about its past."""

    name: str  # of its line in the ledger
    is_edited: bool | None  # None if that cannot be told
    was_live: bool
    is_earlier: bool = False  # a release that had no ledger stored it
    forum: str = ""
    edited: dict[str, int] = {}  # when each part was last edited at its source


class Head(Value, frozen=True):
    """A review without its sections and replies, which stay in the cache. It is all that lists know of one."""

    paper: PaperId
    reviewer: Reviewer
    verdict: str = ""
    headline: Text | None = None
    finding: Text | None = None
    confidence: str = ""
    id: str = ""
    paper_version: int | None = None
    version: int | None = None
    created: datetime | None = None
    keywords: tuple[Text, ...] = ()
    models: tuple[tuple[str, str], ...] = ()  # role, model
    details: Details | None = None
    credit: Credit | None = None
    role: Literal["review", "meta-review", "paper"] = "review"  # a paper's record holds only its details and replies
    round: int | None = None  # where a format has rounds, the last one supersedes every reviewer of those before
    wanted_tags: tuple[str, ...] = ()  # in order of preference
    is_draft: bool = False
    held: str = ""  # why only naming this draft releases it, as far as the record itself says
    assumed_version: int | None = None  # of the paper, where a format says what naming none means
    edited: datetime | None = None  # of a later version, when its writer made the edit
    signature: str = ""  # the reviewer's name, where its letter case counts
    filing: Filing | None = None
    imported: Imported | None = None
    former_paper: PaperId | None = None  # what an earlier release took the id for, and so gave addresses

    # `Review.summarised` takes these from the sections and replies that are published.
    facts: dict[str, str] = {}
    scores: tuple[Score, ...] = ()
    major_comments: int = 0
    has_falsifier: bool = False
    thread: tuple[tuple[str, str], ...] = ()  # of each reply, its name and what it answers
    has_replies: bool = False
    authors_replied: bool = False
    authors_replied_on: tuple[datetime, ...] = ()  # the dates of those of their replies that the record holds
    last_reply: datetime | None = None
    content: bytes = b""  # the name under which the cache holds the whole review

    # The library settles these, from the paper's other reviews and the editor's word.
    tag: str = ""
    standing: Literal["current", "earlier", "waiting"] = "current"  # a draft beside a live review is waiting
    answers: tuple[Reply, ...] = ()  # the replies that the editor has entered
    outcome: Outcome | None = None
    silenced: tuple[int, ...] = ()  # the places of the replies in its record that are not published

    @property
    def is_review(self) -> bool:
        return self.role != "paper"

    @property
    def score(self) -> Score | None:
        """The overall one."""
        return next((score for score in self.scores if score.is_main), None)


class Review(Value, frozen=True):
    head: Head
    sections: tuple[Section, ...] = ()
    replies: tuple[Reply, ...] = ()

    def blocks(self) -> Iterator[AnyBlock]:
        return (block for section in self.sections for block in section.blocks)

    def without(self, omitted: Collection[str]) -> "Review":
        """Done as the record is read, so that no output can hold what was switched off."""
        sections = []
        for section in self.sections:
            if blocks := tuple(block for block in section.blocks if (block.key or section.key) not in omitted):
                sections.append(replace(section, blocks=blocks))
        head = replace(self.head, keywords=()) if "keywords" in omitted else self.head
        return Review(head, tuple(sections), () if "replies" in omitted else self.replies)

    def as_published(self, head: Head) -> "Review":
        """With its head as the library has settled it, and without the replies that the library has silenced."""
        replies = tuple(reply for place, reply in enumerate(self.replies) if place not in head.silenced)
        return Review(head, self.sections, replies)

    def summarised(self, content: bytes) -> Head:
        """The head, with the little that lists need of the rest. `content` is the review's name in the cache."""
        blocks = {block.name: block for block in self.blocks()}
        scores, comments = blocks.get("scores"), blocks.get("major_comments")
        facts = [fact for block in blocks.values() if isinstance(block, Facts) for fact in block.items]
        by_authors = [reply for reply in self.replies if reply.is_by_authors]
        return replace(
            self.head,
            facts={fact.name: fact.value for fact in facts},
            scores=scores.items if isinstance(scores, Scores) else (),
            major_comments=len(comments.items) if isinstance(comments, Comments) else 0,
            has_falsifier="falsifier" in blocks,
            thread=tuple((reply.name, reply.to) for reply in self.replies),
            has_replies=bool(self.replies),
            authors_replied=bool(by_authors),
            authors_replied_on=tuple(sorted(reply.date for reply in by_authors if reply.date)),
            last_reply=max((reply.date for reply in self.replies if reply.date), default=None),
            content=content,
        )
