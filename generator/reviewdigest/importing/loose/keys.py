"""What models call the parts of a review. Every name is matched as `bare_key` gives it."""

import re
from typing import Any

from reviewdigest.records.near_misses import OTHER_NAMES
from reviewdigest.records.plain.table import SECTION_FIELDS
from reviewdigest.records.private import is_private
from reviewdigest.records.values import bare_key, is_blank


def names(words: str) -> frozenset[str]:
    return frozenset(map(bare_key, words.split()))


def _fields_by_name(spellings: dict[str, str]) -> dict[str, str]:
    return {name: field for field, others in spellings.items() for name in names(f"{field} {others}")}


# Each text of the plain record is known by its own name, and some by others too.
TEXTS = _fields_by_name({field.name: "" for field in SECTION_FIELDS if field.name != "scores"} | OTHER_NAMES)
# Texts that have no field of their own, and go under a heading made from their name.
SECTIONS = names(
    """
    review review_text main_review full_review review_summary summary_of_the_review strengths_and_weaknesses
    comments detailed_comments general_comments additional_comments overall_comments comments_to_authors
    comments_for_authors comments_to_the_authors feedback detailed_feedback critique assessment
    overall_assessment evaluation justification rationale reason reasons explanation concerns issues
    suggestions suggestions_for_improvement improvements areas_for_improvement recommendations requested_changes
    contributions key_contributions main_contributions key_findings findings methodology related_work
    limitations missing_references future_work broader_impact societal_impact typos lead
    """
)
# Under these a model may explain its verdict or think aloud, and only a filter can say which.
THOUGHTS = names("analysis reasoning reasoning_content thinking thought thoughts chain_of_thought scratchpad")
PAPER = _fields_by_name(
    {
        "id": "paper_id arxiv_id arxiv arxiv_number doi forum",
        "url": "link paper_url paper_link arxiv_url arxiv_link",
        "title": "paper_title paper_name",
        "authors": "author paper_authors",
        "abstract": "paper_abstract",
        "venue": "conference journal",
        "pdf": "pdf_url",
    }
)
# These pass as they are, for the reader to understand or refuse.
AS_WRITTEN = _fields_by_name(
    {
        "created_at": "date created review_date reviewed_at reviewed_on timestamp generated_at",
        "review_version": "",
        "paper_version": "",
        "keywords": "tags topics key_words",
        "draft": "is_draft",
        "replies": "",
    }
)
MODEL = names("model model_name model_id reviewer_model review_model llm")
REVIEWER = names("reviewer reviewer_name reviewed_by reviewer_id")
MARKS = names(
    "confidence reviewer_confidence originality novelty quality technical_quality clarity significance soundness"
    " presentation contribution impact relevance reproducibility correctness correctness_risk rigor rigour writing"
    " ethical_concerns"
)
SCORE_VALUE = names("value score rating")
# In each of these two, an earlier name takes the place from a later one.
VERDICTS = (
    *("finalverdict", "verdict", "finaldecision", "decision"),
    *("finalrecommendation", "overallrecommendation", "recommendation"),
)
MAIN_SCORES = ("finalscore", "finalrating", "overall", "overallscore", "overallrating", "rating", "score")
SCORE_LISTS = names("scores ratings subscores criteria")
DECISIONS = names("decision final_decision paper_decision accepted")
SPEAKERS = REVIEWER | MODEL | names("author writer speaker from signatures")
WRAPPERS = names("review evaluation assessment result output response data metadata meta peer_review content")

_ABOUT_THE_PAPER = names("arxiv_id paper_id doi title paper_title paper")
_OF_A_LISTING = names("categories primary_category published entry_id")
_CRITICAL_TEXTS = {"strengths", "weaknesses", "major_comments", "minor_comments"}
_FIVE_ROLE_TEXTS = names("one_line_summary lead falsifier")
_OWN_TEXTS = (TEXTS.keys() | SECTIONS) - _FIVE_ROLE_TEXTS
_CRITICISM = re.compile("strength|weakness|limitation|concern|critici|critique|flaw|metareview$")
_OF_A_REVIEW = re.compile("review|comment|feedback|problem|issue|negative|report|assessment|^final|answer")
_NO_PART = re.compile(
    "confidential|private|internal|ethic|chair|editor|prompt|instruction|messages|^input|^request|^analysis$|reasoning|thinking"
    "|thought|^references|citations|^paper(?:text|content)|fulltext|rebuttal|authorresponse"
)


def has_signs(fields: dict[str, Any]) -> bool:
    """Whether its keys are those of a review, or of a wrapper around one or several."""
    found = {bare_key(key): value for key, value in fields.items()}
    judges = any(name in (*VERDICTS, *MAIN_SCORES, "scores") for name in found)
    inner = (value for name, value in found.items() if name in WRAPPERS and isinstance(value, dict))
    return bool(
        found.keys() & _OWN_TEXTS
        or (judges and found.keys() & {*_ABOUT_THE_PAPER, *THOUGHTS, *MARKS})
        or any(name.endswith("reviews") and isinstance(value, list) for name, value in found.items())
        or any(bare_key(key) in _OWN_TEXTS for value in inner for key in value)
    )


def has_more_than_five_role(fields: dict[str, Any]) -> bool:
    """For an object with an arXiv id and a verdict, which may be either a model's own JSON or a five-role record."""
    found = set(map(bare_key, fields))
    inner = (value for item in fields.values() for value in (item if isinstance(item, list) else [item]))
    if found & _OWN_TEXTS or any(isinstance(value, dict) and has_signs(value) for value in inner):
        return True
    return not found & _FIVE_ROLE_TEXTS and bool(
        found & names("title paper_title paper reviewer scores score rating overall_score")
    )


def authors_own_text(fields: dict[str, Any]) -> str:
    """In arXiv's listings `summary` is the authors' abstract, and in a venue's `tldr` is their own line."""
    found = {bare_key(key): value for key, value in fields.items() if not is_blank(value)}
    if "review" in found and isinstance(found.get("response"), dict) and has_signs(found["response"]):
        return "response"
    if found.keys() & _OF_A_LISTING and found.keys() & _OWN_TEXTS == {"comments"}:  # as in "12 pages, 3 figures"
        return "comments"
    has_abstract = any(PAPER.get(name) == "abstract" for name in found)
    name = "tldr" if has_abstract else "summary"
    others = {other for other, value in found.items() if not (other in WRAPPERS and isinstance(value, dict))} - {name}
    if not has_abstract and others & _OF_A_LISTING:
        is_reviewed = any(map(lists_faults_or_merits, others))
    else:
        is_reviewed = bool(others & {*TEXTS, *SECTIONS, *(() if has_abstract else (*VERDICTS, *MAIN_SCORES))})
    is_among_details = has_abstract or others & {"authors", *_OF_A_LISTING}
    return name if name in found and is_among_details and not is_reviewed else ""


def is_a_judgement(name: str) -> bool:
    return name in VERDICTS or name in MAIN_SCORES or name.removesuffix("score").removesuffix("rating") in MARKS


def lists_faults_or_merits(name: str) -> bool:
    """No paper has a part of that name, though it may have limitations, an analysis or a conclusion."""
    return TEXTS.get(bare_key(name)) in _CRITICAL_TEXTS


def is_criticism(key: str) -> bool:
    return bool(_CRITICISM.search(bare_key(key)))


def is_named_as_a_text(key: str) -> bool:
    return bare_key(key) in TEXTS or bare_key(key) in SECTIONS


def speaks_of_a_review(key: str) -> bool:
    return is_named_as_a_text(key) or is_criticism(key) or bool(_OF_A_REVIEW.search(bare_key(key)))


def is_no_part_of_a_review(key: str) -> bool:
    """What a model was given or thought, and what is not meant for the public."""
    return is_private(key) or bool(_NO_PART.search(bare_key(key)))
