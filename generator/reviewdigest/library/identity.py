"""Who and what a record is, and was when it came, in the hashes that the ledger holds."""

from itertools import product

from msgspec.structs import replace

from reviewdigest import slugs
from reviewdigest.library import history
from reviewdigest.model.review import Details, Head
from reviewdigest.project.ledger import Ledger, Original, joined, key_of, paper_key
from reviewdigest.records.values import bare_key

DETAILS, REPLIES = "details", "replies"  # what stands for the reviewer of a paper's own record


def ledger_name(head: Head) -> str:
    """A record without bookkeeping has only its fields to be known by."""
    if head.imported:
        return head.imported.name
    return key_of(str(head.paper), head.role, head.reviewer.name, head.id, history.age(head))


def identity(head: Head, ledger: Ledger) -> Original:
    """Its line in the ledger, with what it is now."""
    name = ledger_name(head)
    return with_head(ledger.originals.get(name) or Original(name, (), comments=head.major_comments), head)


def with_head(line: Original, head: Head) -> Original:
    line = replace(line, papers=joined(line.papers, [paper_key(head.paper)]))
    if not head.is_review:
        has_details = head.details and replace(head.details, venue="") != Details()
        holds = [name for name, is_held in ((DETAILS, has_details), (REPLIES, head.thread)) if is_held]
        return replace(line, reviewers=joined(line.reviewers, holds))
    if head.paper.scheme == "local" and head.id and head.created:  # its source may retitle the paper, and so rename it
        apart_from_its_paper = key_of(history.reviewer_key(head), head.id, head.created.isoformat())
        line = replace(line, hashes=joined(line.hashes, [apart_from_its_paper]))
    if letters := bare_key(slugs.identity(head.reviewer.name)):  # "GPT 4o" may come as "gpt-4o"
        line = replace(line, hashes=joined(line.hashes, [key_of(paper_key(head.paper), letters)]))
    return replace(
        line,
        reviewers=joined(line.reviewers, sorted(history.names(head))),
        ids=joined(line.ids, [key_of(head.id)]),
        tags=joined(line.tags, [head.tag, head.filing.tag if head.filing else ""]),
    )


def families(line: Original) -> set[tuple[str, str, str]]:
    """Versions of one review have one of these in common: a paper, a reviewer and an id."""
    return set(product(line.papers, line.reviewers, line.ids))
