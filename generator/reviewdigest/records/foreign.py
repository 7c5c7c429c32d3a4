"""Telling other tools' files by their content. `add` converts them, and `build` says so."""

import json
import re
from collections.abc import Iterator
from typing import Any

from reviewdigest.records import split

OPENREVIEW = "an OpenReview export"
AI_SCIENTIST = "an AI Scientist review"
LOOSE = "a model's own JSON"
RUN_ADD = split.RUN_ADD

AI_SCIENTIST_MARKS = ("Originality", "Quality", "Clarity", "Significance", "Soundness", "Presentation", "Contribution")

# Each field of a review's text, with what else models call it.
TEXT_NAMES = {
    "headline": "claim main_claim one_line_summary tldr tl_dr",
    "finding": "conclusion main_finding key_finding bottom_line",
    "falsifier": "falsification_test",
    "summary": "paper_summary summary_of_the_paper summary_of_paper overview",
    "strengths": "strength pros strong_points key_strengths main_strengths",
    "weaknesses": "weakness cons weak_points key_weaknesses main_weaknesses",
    "questions": "question questions_for_authors questions_for_the_authors questions_to_authors",
    "major_comments": "major_issues major_concerns major_points",
    "minor_comments": "minor_issues minor_concerns minor_points",
    "sections": "",
}
# Texts that have no field of their own, and go under a heading made from their name.
SECTION_NAMES = """
    review review_text main_review full_review review_summary summary_of_the_review strengths_and_weaknesses
    comments detailed_comments general_comments additional_comments overall_comments comments_to_authors
    comments_for_authors comments_to_the_authors feedback detailed_feedback critique analysis assessment
    overall_assessment evaluation justification rationale reason reasons reasoning explanation concerns issues
    suggestions suggestions_for_improvement improvements areas_for_improvement recommendations requested_changes
    contributions key_contributions main_contributions key_findings findings methodology related_work
    limitations missing_references future_work broader_impact societal_impact typos lead
"""

_ROLES = ("pith_extraction", "referee_report", "skeptic_critique", "desk_editor")
_FIVE_ROLE_TEXTS = {"onelinesummary", "lead", "falsifier"}
_NOTE_KEY = re.compile(r'(?<!\\)"(forum|invitation|content|signatures)s?"\s*:')


def bare_key(key: str) -> str:
    """What "Major Comments", "majorComments" and "major_comments" share."""
    return re.sub(r"[\W_]+", "", key.lower())


_TEXTS = {bare_key(name) for name in " ".join([*TEXT_NAMES, *TEXT_NAMES.values(), SECTION_NAMES]).split()}
_ONLY_LOOSE_TEXTS = _TEXTS - _FIVE_ROLE_TEXTS
_WRAPPERS = {"reviews", "result", "output", "response", "data", "peerreview"}
_DETAILS = {"title", "papertitle", "paper", "reviewer", "scores", "score", "rating", "overallscore"}
_JUDGEMENTS = {"verdict", "decision", "recommendation", "rating", "score", "scores", "overall", "overallscore"}


def foreign_kind(record: dict[str, Any]) -> str:
    """Which other tool's this object is, or nothing if it is a record or no review at all."""
    if is_plain(record) or has_roles(record):
        return ""
    keys = {bare_key(key) for key in record}
    if "arxiv_id" in record and "verdict" in record:
        only_loose = _ONLY_LOOSE_TEXTS if keys & _FIVE_ROLE_TEXTS else _TEXTS | _DETAILS
        return LOOSE if keys & only_loose else ""
    if any(notes_in(record)):
        return OPENREVIEW
    if sum(mark in record for mark in AI_SCIENTIST_MARKS) > 1 and ("Overall" in record or "Decision" in record):
        return AI_SCIENTIST
    if keys & _ONLY_LOOSE_TEXTS or any(map(_wraps_a_review, record.items())):
        return LOOSE
    # With the verdict alone, or the id alone, this is a five-role record that lacks the other.
    names_paper = keys & {"arxivid", "paperid", "doi", "title", "papertitle", "paper"}
    return LOOSE if names_paper and keys & _JUDGEMENTS else ""


def _wraps_a_review(field: tuple[str, object]) -> bool:
    key, value = field
    inner = value[0] if isinstance(value, list) and value and bare_key(key) == "reviews" else value
    return (
        bare_key(key) in _WRAPPERS
        and isinstance(inner, dict)
        and any(bare_key(name) in _ONLY_LOOSE_TEXTS for name in inner)
    )


def has_roles(record: dict[str, Any]) -> bool:
    return any(isinstance(record.get(role), dict) for role in _ROLES)


def has_judgement(record: dict[str, Any]) -> bool:
    return any(bare_key(key) in ("verdict", "decision", "recommendation", "weaknesses") for key in record)


def is_plain(record: dict[str, Any]) -> bool:
    return str(record.get("format")).strip().lower().startswith("reviewdigest")


def looks_like_export(start: bytes) -> bool:
    """Whether a file that starts so holds OpenReview notes. It is for files too large to be read as records."""
    keys = set(_NOTE_KEY.findall(start.decode(json.detect_encoding(start), "ignore")))
    return "forum" in keys and len(keys) > 2


def is_note(value: dict[str, Any]) -> bool:
    return {"id", "forum", "content"} <= value.keys() and ("invitation" in value or "invitations" in value)


def notes_in(wrapper: object) -> Iterator[dict[str, Any]]:
    """The OpenReview notes at any depth, without old copies (`revisions`) or unblinded ones (`original`)."""
    waiting = [wrapper]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += reversed(value)
        elif isinstance(value, dict):
            skipped = ["revisions", "original"]
            if is_note(value):
                yield value
                skipped.append("content")
            waiting += [item for key, item in reversed(value.items()) if key not in skipped]
