"""Checking a conversion against its original, since a page can say something else with no word changed."""

import re
from collections import Counter
from typing import Any

from reviewdigest.importing.importer import InDoubt
from reviewdigest.importing.leaves import leaves_of
from reviewdigest.importing.loose import keys
from reviewdigest.problems import shortened
from reviewdigest.records.values import bare_key, is_prose

_SENTENCE = 60  # characters; a shorter text may be a label
_ONLY_A_VENUE_SAYS = re.compile(r"\b(?:poster|oral|spotlight|withdrawn)\b")
_INTRODUCTION = re.compile("[1i]?introduction")
_A_REVIEWERS_NUMBER = re.compile(r"reviewer\d+")


def is_like_a_review(path: tuple[str, ...], value: object) -> bool:
    """Whether it is a sentence under keys that speak of a review."""
    is_sentence = is_prose(value) and len(str(value)) >= _SENTENCE
    return is_sentence and any(map(keys.speaks_of_a_review, path)) and not any(map(keys.is_no_part_of_a_review, path))


def is_manuscript(key: str, value: object) -> bool:
    """Whether it is a paper's introduction, or the sections of a paper that has one."""
    if bare_key(key) == "sections":
        return any(_INTRODUCTION.fullmatch(bare_key(name)) for name in _headings(value))
    return bare_key(key) == "introduction" and is_prose(value)


def require_a_reviews_sections(fields: dict[str, Any], record: dict[str, Any]) -> None:
    """A parsed paper has sections too, so something has to say that these are a reviewer's."""
    if record.keys() & {"verdict", "scores", "reviewer", *keys.TEXTS.values()} != {"sections"}:
        return
    is_named_so = any(bare_key(key) == "sections" for leaf in leaves_of(fields) for key in leaf.path)
    if is_named_so and not any(map(keys.lists_faults_or_merits, _headings(fields))):
        raise InDoubt('"sections" may be the paper\'s own text')


def _headings(value: object) -> list[str]:
    """Sections are given as objects, as pairs or by name, so any key or short text may be a heading."""
    return [name for path, text in leaves_of(value) for name in (*path, str(text)) if len(name) < _SENTENCE]


def require_nothing_lost(fields: dict[str, Any], record: dict[str, Any]) -> None:
    """A text that is left out casts doubt by its name, or by being most of a field or of the whole review."""
    kept_text = "".join(leaf.squeezed for leaf in leaves_of(record))
    kept: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    for leaf in leaves_of(fields):
        path, text = leaf.path, str(leaf.value)
        if not is_prose(text) or any(map(keys.is_no_part_of_a_review, path)):
            continue
        inside = tuple(key for key in path[:-1] if bare_key(key) not in keys.WRAPPERS) + path[-1:]
        if leaf.ending in kept_text:
            kept[inside[0]] += len(text)
        elif bare_key(inside[0]).startswith("raw"):  # the answer before it was parsed
            continue
        elif (
            keys.is_criticism(path[-1])
            or is_like_a_review(inside, text)
            or (len(inside) > 1 and keys.is_named_as_a_text(path[-1]))
        ):
            raise InDoubt(f"text like a review's lies at {shortened('.'.join(path))}, which was not understood")
        elif bare_key(inside[0]) != "paper" and (len(inside) > 1 or (len(text) >= _SENTENCE and not _has_text(record))):
            lost[inside[0]] += len(text)
    for key, size in lost.items():
        if size > (kept[key] if keys.is_named_as_a_text(key) else kept.total()):
            raise InDoubt(f"text like a review's lies under {shortened(key)}, which was not understood")


def require_one_reviewer(record: dict[str, Any]) -> None:
    marks = [bare_key(score["name"]) for score in record.get("scores", ())]
    if marks.count("score") > 1 or any(map(_A_REVIEWERS_NUMBER.fullmatch, marks)):
        raise InDoubt("its scores may be those of several reviewers")
    if re.search(r"\w@[\w-]+\.[a-z]", str(record.get("reviewer", {}).get("name"))):
        raise InDoubt("its reviewer's name is an e-mail address, which would be published")


def require_own_verdict(fields: dict[str, Any], record: dict[str, Any]) -> None:
    """Data sets keep the venue's decision beside a review, under the key that models use for their own verdict."""
    verdict = record.get("verdict", "")
    if not any(bare_key(key) in keys.DECISIONS and value == verdict for key, value in fields.items()):
        return
    mains = (score for score in record.get("scores", ()) if bare_key(score["name"]) in keys.MAIN_SCORES + keys.VERDICTS)
    own = "".join(f"{score['value']} {score.get('label', '')}"[:30] for score in mains).lower()
    said = verdict.lower()
    disagrees = any(a in said and b in own and a not in own for a, b in (("accept", "reject"), ("reject", "accept")))
    is_only_listed = "abstract" in record.get("paper", {}) and not _has_text(record)
    if disagrees or is_only_listed or _ONLY_A_VENUE_SAYS.search(said):
        raise InDoubt("its decision may be a venue's, and not the reviewer's verdict")


def _has_text(record: dict[str, Any]) -> bool:
    return any(field in record for field in keys.TEXTS.values())
