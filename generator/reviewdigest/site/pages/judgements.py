"""What each role of a review said, in a few words."""

from typing import NamedTuple

from reviewdigest.model.review import Head
from reviewdigest.site.wording import Wording
from reviewdigest.translatable import translatable

_AGREEMENT = {
    "agree": translatable("agrees"),
    "partial": translatable("partly agrees"),
    "disagree": translatable("disagrees"),
}
_DESK = {
    "yes": translatable("would send to review"),
    "no": translatable("would not send to review"),
    "maybe": translatable("might send to review"),
}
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


def judgements(review: Head, wording: Wording) -> list[Judgement]:
    """None where only the reader speaks, since that is just the verdict."""
    if not review.facts:
        return []
    gettext, verdict = wording.language.gettext, wording.settings.verdict(review.verdict)
    recommendation, desk = review.facts.get("recommendation", ""), review.facts.get("would_send_to_review", "")
    desk_says = gettext(_DESK[desk]) if desk in _DESK else desk
    said = [
        Judgement(gettext("Reader"), verdict.label, "summary", verdict.slug),
        Judgement(gettext("Referee"), wording.word(recommendation), "referee", _TONES.get(recommendation, "")),
        _skeptic(review, wording),
        Judgement(gettext("Desk editor"), desk_says, "desk-editor", _TONES.get(desk, "")),
    ]
    said = [judgement for judgement in said if judgement.says]
    return said if len(said) > 1 else []


def _skeptic(review: Head, wording: Wording) -> Judgement:
    gettext, verdict = wording.language.gettext, wording.settings.verdict(review.verdict)
    agreement, named = review.facts.get("skeptic_agreement", ""), review.facts.get("skeptic_verdict", "")
    says = gettext(_AGREEMENT[agreement]) if agreement in _AGREEMENT else agreement
    tone = verdict.slug if agreement == "agree" or named == "unchanged" else _TONES.get(agreement, "")
    if named not in ("", "unchanged") and (other := wording.settings.verdict(named)).slug != verdict.slug:
        tone = other.slug
        if says:
            says = gettext("%(agreement)s; verdict should be %(verdict)s", agreement=says, verdict=other.label)
        else:
            says = gettext("verdict should be %(verdict)s", verdict=other.label)
    elif named and not says:
        says = gettext("would keep the verdict")
    return Judgement(gettext("Skeptic"), says, "skeptic", tone)
