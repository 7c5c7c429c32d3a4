"""Whether the roles of a review, or the reviewers of a paper, split."""

from collections.abc import Iterable

from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Head
from reviewdigest.slugs import verdict_slug

_NO_SIDE = ("uncertain", "unverdicted", "unchanged")


def roles_split(review: Head) -> bool:
    """One role rejects and another does not, or the skeptic dissents."""
    verdict, fact = review.verdict, review.facts.get
    rejects = _sides((verdict, fact("recommendation", "")))
    if (desk := fact("would_send_to_review")) in ("yes", "no"):
        rejects.add(desk == "no")
    named = fact("skeptic_verdict", "")
    names_another = _takes_a_side(named) and _takes_a_side(verdict) and verdict_slug(named) != verdict_slug(verdict)
    return len(rejects) == 2 or fact("skeptic_agreement") == "disagree" or names_another


def is_split(paper: Paper) -> bool:
    """A rejection stands beside another reviewer's verdict, or the roles of one review split."""
    current = paper.current
    return len(_sides(review.verdict for review in current)) == 2 or any(map(roles_split, current))


def _sides(said: Iterable[str]) -> set[bool]:
    return {"reject" in judgement.lower() for judgement in said if _takes_a_side(judgement)}


def _takes_a_side(judgement: str) -> bool:
    return bool(judgement) and verdict_slug(judgement) not in _NO_SIDE
