"""A filled-in OpenReview form to the fields of a plain record. Forms change with every venue and year."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from reviewdigest.importing.names import filled, heading, score
from reviewdigest.importing.omissions import Omissions, Reason
from reviewdigest.importing.openreview.notes import ForumNote
from reviewdigest.importing.openreview.signs import MAIN_SCORES, is_main_score
from reviewdigest.records.private import is_private
from reviewdigest.records.values import bare_key

# All of these match a field's name in small letters, without its gaps.
_NEVER_TAKEN = {
    Reason.ETHICS: re.compile("ethic"),
    Reason.PRIVATE: re.compile(
        "authorids?$|^writers$|^conflicts?(?:ofinterests?)?$|^paperhash$|email|confidential|^private|identity|profile"
    ),
    Reason.BOOKKEEPING: re.compile(
        "codeofconduct|timespent|hoursspent|bibtex|confirmation$|acknowledge?ments?$|^venue(?:id)?$|^pdf$"
        "|^firsttimereviewer$|^reviewercertification$|^consent"
    ),
}
_OWN_FIELDS = {
    "summary": re.compile("summary|summaryof(?:the)?paper|papersummary|summaryofcontributions|summaryandcontributions"),
    "strengths": re.compile("strengths?|summaryofstrengths|reasonstoaccept"),
    "weaknesses": re.compile("weakness(?:es)?|summaryofweaknesses|reasonstoreject"),
    "questions": re.compile("questions(?:(?:for|to)(?:the)?authors?)?"),
}
_SCORE_NAME = re.compile(
    "rating|score|overall|recommendation|confidence|soundness|presentation|contribution$|correctness|novelty"
    "|significance|originality|quality|clarity|excitement|reproducibility"
)
_REPLY_TEXT = ("comment", "rebuttal", "response", "question")
_LONGEST_LABEL = 400
_LONGEST_ANSWER = 60

_PLACEHOLDER = re.compile(r"[\s.\-–—_/]*|n[./ ]?a\.?", re.IGNORECASE)
_NO_FINDING = re.compile(
    r"(?:(?:official|blind|human|paper|my|meta|final)[ -]?)*+review(?:s? (?:of|for|on|by)\b.*|\W*\d*)|paper decision",
    re.IGNORECASE,
)


def review_fields(note: ForumNote, omissions: Omissions) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    scores, sections = [], []
    answers = dict(_answers(note, omissions))
    for name in _unused_marks(answers):
        omissions.add(Reason.PLACEHOLDER, name)
        del answers[name]
    for name, answer in answers.items():
        key = bare_key(name)
        own = _own_field(key)
        if key == "title" and _NO_FINDING.fullmatch(str(answer).strip()):
            omissions.add(Reason.PLACEHOLDER, name)
        elif key == "title":
            fields["finding"] = str(answer)
        elif own and own not in fields and isinstance(answer, str):
            fields[own] = answer if own == "summary" else [answer]
        elif parts := _as_score(key, answer):
            scores.append({"name": heading(name), **parts})
        else:
            sections.append({"heading": heading(name), "text": str(answer)})
    mains = (item for names in MAIN_SCORES for item in scores if names.fullmatch(bare_key(item["name"])))
    if main := next(mains, None):
        main["main"] = True
    return filled(fields | {"scores": scores, "sections": sections})


def reply_fields(note: ForumNote, omissions: Omissions) -> dict[str, str]:
    """A title and one text, in which every answer but the comment itself is named."""
    answers = dict(_answers(note, omissions))
    title = str(answers.pop("title", ""))
    texts = []
    for name, answer in answers.items():
        text = str(answer)
        if name in _REPLY_TEXT or (len(answers) == 1 and len(text) > _LONGEST_ANSWER):
            texts.append(text)
        else:
            gap = "\n\n" if "\n" in text or len(text) > _LONGEST_ANSWER else " "
            texts.append(f"**{heading(name)}:**{gap}{text}")
    return filled({"title": title, "text": "\n\n".join(texts)})


@lru_cache(maxsize=1024)
def _own_field(key: str) -> str | None:
    return next((field for field, names in _OWN_FIELDS.items() if names.fullmatch(key)), None)


def _answers(note: ForumNote, omissions: Omissions) -> Iterator[tuple[str, str | int | float]]:
    signed = bare_key(note.signature.rpartition("/")[2]).removeprefix("reviewer")
    for name, value in note.fields.items():
        answer = _answer(value)
        if answer == "":
            if value:
                omissions.add(Reason.NO_TEXT, name)
        elif reason := never_taken(name):
            omissions.add(reason, name)
        elif isinstance(answer, str) and _is_placeholder(answer, bare_key(name), signed):
            omissions.add(Reason.PLACEHOLDER, name)
        else:
            yield name, answer


def _answer(value: object) -> str | int | float:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, list):
        items = [str(item) for item in value if isinstance(item, str | int | float)]
        return items[0] if len(items) == 1 else "\n".join("- " + item.replace("\n", "\n  ") for item in items)
    return value if isinstance(value, str | int | float) else ""


@lru_cache(maxsize=1024)
def never_taken(name: str) -> Reason | None:
    if name.startswith("_"):
        return Reason.BOOKKEEPING
    if is_private(name):
        return Reason.PRIVATE
    return next((reason for reason, names in _NEVER_TAKEN.items() if names.search(bare_key(name))), None)


def _is_placeholder(text: str, key: str, signed: str) -> bool:
    """Nothing, "N/A", or only the writer's name, as in "Summary by Model 1"."""
    if len(text) > _LONGEST_ANSWER:
        return not text.strip()
    # "Reviewer_2" may well give a 2, and "Reviewer_A" an A.
    is_name = bare_key(text) == signed and len(signed) > 2 and not signed.isdigit()
    return bool(_PLACEHOLDER.fullmatch(text.strip()) or is_name or (signed and bare_key(text) == f"{key}by{signed}"))


def _unused_marks(answers: dict[str, str | int | float]) -> list[str]:
    """A form that demands marks gets zeros from those who give none. One zero among other marks is meant."""
    numbers = {name: answer for name, answer in answers.items() if not isinstance(answer, str)}
    mains = {name for name in numbers if is_main_score(name)}
    marks = [name for name in numbers if name not in mains and name not in ("confidence", "ai_review_score")]
    unused = marks if len(marks) > 1 and not any(numbers[name] for name in marks) else []
    # A model's overall score once more, and 0 in a person's review.
    if numbers.get("ai_review_score") in (0, *(numbers[name] for name in mains)):
        unused.append("ai_review_score")
    return unused


def _as_score(key: str, answer: str | int | float) -> dict[str, Any] | None:
    if not isinstance(answer, str):
        return score(answer)
    text = answer.strip()
    if "\n" in text or len(text) > _LONGEST_LABEL:
        return None
    named, parts = _SCORE_NAME.search(key), score(text)
    # "3 good" and "6: above the threshold" are scores, but "3 seeds are too few" is a sentence.
    if parts and (len(text.split()) <= (4 if named else 2) or re.match(r"[\d.]+ ?[:=/(–-]", text)):
        return parts
    return {"value": text} if named and len(text) <= _LONGEST_ANSWER else None
