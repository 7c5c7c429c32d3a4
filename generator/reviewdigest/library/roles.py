"""What each role of a five-role review said, and whether roles or reviewers split."""

from collections.abc import Iterable
from typing import NamedTuple

from reviewdigest.model.paper import Filed, Paper
from reviewdigest.project.settings import Settings
from reviewdigest.slugs import verdict_slug

_AGREEMENT = {"agree": "agrees", "partial": "partly agrees", "disagree": "disagrees"}
_DESK = {"yes": "would send to review", "no": "would not send to review", "maybe": "might send to review"}
_NO_SIDE = ("uncertain", "unverdicted", "unchanged")
_TONES = {
    **dict.fromkeys(("accept", "yes"), "accept"),
    **dict.fromkeys(("minor revision", "major revision", "maybe", "partial"), "conditional"),
    **dict.fromkeys(("reject", "no"), "reject"),
}


class Judgement(NamedTuple):
    role: str
    says: str
    anchor: str  # of its report
    tone: str  # the slug of the verdict whose colour it has, if any


def judgements(review: Filed, settings: Settings) -> list[Judgement]:
    if not review.head.is_five_role:
        return []
    verdict, fact = settings.verdict(review.head.verdict), review.gist.facts.get
    agreement, named = fact("skeptic_agreement", ""), fact("skeptic_verdict", "")
    skeptic = [_AGREEMENT.get(agreement, agreement)]
    skeptic_tone = verdict.slug if agreement == "agree" or named == "unchanged" else _TONES.get(agreement, "")
    if named not in ("", "unchanged") and verdict_slug(named) != verdict.slug:
        skeptic.append(f"verdict should be {settings.verdict(named).label}")
        skeptic_tone = verdict_slug(named)
    skeptic_says = "; ".join(filter(None, skeptic)) or ("would keep the verdict" if named else "")
    recommendation, desk = fact("recommendation", ""), fact("would_send_to_review", "")
    said = [
        Judgement("Reader", verdict.label, "summary", verdict.slug),
        Judgement("Referee", recommendation, "referee", _TONES.get(recommendation, "")),
        Judgement("Skeptic", skeptic_says, "skeptic", skeptic_tone),
        Judgement("Desk editor", _DESK.get(desk, desk), "desk-editor", _TONES.get(desk, "")),
    ]
    return [judgement for judgement in said if judgement.says]


def roles_split(review: Filed) -> bool:
    """One role rejects and another does not, or the skeptic dissents."""
    verdict, fact = review.head.verdict, review.gist.facts.get
    rejects = _sides((verdict, fact("recommendation", "")))
    if (desk := fact("would_send_to_review")) in ("yes", "no"):
        rejects.add(desk == "no")
    named = fact("skeptic_verdict", "")
    names_another = _takes_a_side(named) and _takes_a_side(verdict) and verdict_slug(named) != verdict_slug(verdict)
    return len(rejects) == 2 or fact("skeptic_agreement") == "disagree" or names_another


def is_split(paper: Paper) -> bool:
    """A rejection stands beside another reviewer's verdict, or the roles of one review split."""
    current = paper.current
    return len(_sides(review.head.verdict for review in current)) == 2 or any(map(roles_split, current))


def _sides(said: Iterable[str]) -> set[bool]:
    return {"reject" in judgement.lower() for judgement in said if _takes_a_side(judgement)}


def _takes_a_side(judgement: str) -> bool:
    return bool(judgement) and verdict_slug(judgement) not in _NO_SIDE
