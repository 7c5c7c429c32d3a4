"""What each role said, and whether they split."""

from typing import NamedTuple

from reviewdigest.model import Review
from reviewdigest.settings.site import Settings
from reviewdigest.slugs import verdict_slug

_AGREEMENT = {"agree": "agrees", "partial": "partly agrees", "disagree": "disagrees"}
_DESK = {"yes": "would send to review", "no": "would not send to review", "maybe": "might send to review"}


class Judgement(NamedTuple):
    role: str
    says: str


def judgements(review: Review, settings: Settings) -> list[Judgement]:
    skeptic = [_AGREEMENT.get(review.skeptic_agreement, review.skeptic_agreement)]
    if _skeptic_names_another(review):
        skeptic.append(f"verdict should be {settings.verdict(review.skeptic_verdict).label}")
    said = {
        "Reader": settings.verdict(review.verdict).label,
        "Referee": review.recommendation,
        "Skeptic": "; ".join(filter(None, skeptic)) or ("would keep the verdict" if review.skeptic_verdict else ""),
        "Desk editor": _DESK.get(review.would_send_to_review, review.would_send_to_review),
    }
    return [Judgement(role, says) for role, says in said.items() if says]


def is_split(review: Review) -> bool:
    """One role rejects and another does not, or the skeptic dissents. A role that said nothing takes no side."""
    rejects = {"reject" in judgement.lower() for judgement in (review.verdict, review.recommendation) if judgement}
    if review.would_send_to_review in ("yes", "no"):
        rejects.add(review.would_send_to_review == "no")
    return len(rejects) == 2 or review.skeptic_agreement == "disagree" or _skeptic_names_another(review)


def _skeptic_names_another(review: Review) -> bool:
    named = review.skeptic_verdict
    return named not in ("", "unchanged") and verdict_slug(named) != verdict_slug(review.verdict)
