"""Whether the roles of a review, or the reviewers of a paper, split."""

import re
from collections.abc import Iterable

from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Head
from reviewdigest.project.settings import Settings
from reviewdigest.slugs import verdict_slug

_WIDE_GAP = 0.5
_NO_SIDE = ("uncertain", "unverdicted", "unchanged")
_REJECTS = re.compile(r"(?<!not )(?<!n't )(?<!no )(?:reject|declin)|not accept")
_DOES_NOT_REJECT = re.compile(r"accept|revis|conditional|borderline")


def is_split(paper: Paper, settings: Settings) -> bool:
    """A rejection stands beside another verdict, scores lie far apart, or the roles of one review split."""
    current = paper.current
    return (
        has_wide_gap(paper)
        or (len(current) > 1 and len(_sides((review.verdict for review in current), settings)) == 2)
        or any(roles_split(review, settings) for review in current)
    )


def has_wide_gap(paper: Paper) -> bool:
    return bool(paper.spread and paper.spread.gap and paper.spread.gap >= _WIDE_GAP)


def roles_split(review: Head, settings: Settings) -> bool:
    """One role rejects and another does not, or the skeptic dissents."""
    if not review.facts:
        return False
    verdict, fact = review.verdict, review.facts.get
    rejects = _sides((verdict, fact("recommendation", "")), settings)
    if (desk := fact("would_send_to_review")) in ("yes", "no"):
        rejects.add(desk == "no")
    named = fact("skeptic_verdict", "")
    both_judge = all(_sides([judgement], settings) for judgement in (named, verdict))
    names_another = both_judge and settings.verdict(named).slug != settings.verdict(verdict).slug
    return len(rejects) == 2 or fact("skeptic_agreement") == "disagree" or names_another


def _sides(said: Iterable[str], settings: Settings) -> set[bool]:
    """True for a rejection. A word that nobody has explained takes no side, since it could mean either."""
    sides = set()
    for written in filter(None, said):
        meant = settings.meant(written).lower()
        if verdict_slug(meant) in _NO_SIDE:
            continue
        if _REJECTS.search(meant):
            sides.add(True)
        elif settings.knows(meant) or _DOES_NOT_REJECT.search(meant):
            sides.add(False)
    return sides
