"""A model's own JSON as an importer: one review, or a paper with a list of reviews and a decision beside it."""

import re
from collections.abc import Iterator
from typing import Any

from reviewdigest.importing.importer import Converted, InDoubt, Original, Run
from reviewdigest.importing.leaves import leaves_of
from reviewdigest.importing.loose import doubts, keys
from reviewdigest.importing.loose.review import MOST_WORDS_IN_A_JUDGEMENT, plain_fields, says_something
from reviewdigest.importing.loose.values import is_restricted, listed, tidied
from reviewdigest.importing.names import filled, says_draft
from reviewdigest.importing.omissions import Omissions, Reason
from reviewdigest.records.five_role import has_roles
from reviewdigest.records.plain.table import is_plain
from reviewdigest.records.values import bare_key, is_blank, is_prose, unpacked

Fields = dict[str, Any]

_SAYS_WHAT_IT_IS = keys.names("title type kind role invitation") | keys.REVIEWER
_NO_REVIEW = re.compile(r"(?:(?:final|paper|^)decision|metareview|rebuttal|(?:official|public|^)comment|^authors?)$")


def recognises(original: Original, run: Run) -> bool:
    return keys.has_signs(original.value)


def convert(original: Original, run: Run) -> Iterator[Converted]:
    whole = original.value
    if key := next((key for key, value in whole.items() if _lists_reviews(key, unpacked(value))), ""):
        yield from _each_review(whole, key, run.omissions)
        return
    record = _review(whole, run.omissions)
    if not run.flags.is_raw_answer and record.get("reviewer", {}).get("kind") != "model":
        doubts.require_own_verdict(whole, record)
    yield Converted(record, whole)


def _review(written: Fields, omissions: Omissions) -> Fields:
    fields = tidied(written, "", omissions) or {}
    if any(bare_key(key) == "error" and value for key, value in fields.items()):
        raise InDoubt("it records an error, so it may be a failed run and no review")
    record = plain_fields(fields, omissions)
    doubts.require_a_reviews_sections(fields, record)
    doubts.require_nothing_lost(fields, record)
    doubts.require_one_reviewer(record)
    if not says_something(record):
        raise InDoubt("no text, verdict or score of a review was found in it")
    return record


def _lists_reviews(key: str, value: object) -> bool:
    """Under "review", a list may also be the points of one."""
    items = listed(value) if isinstance(value, list) or bare_key(key) == "reviews" else []
    if bare_key(key) == "reviews" and isinstance(value, list) and items and all(map(is_prose, items)):
        return True
    if not items or not all(isinstance(item, dict) for item in items):
        return False
    if bare_key(key) == "review":
        return all(map(_is_whole_review, items))
    return bare_key(key).endswith("reviews") and "meta" not in bare_key(key)


def _is_whole_review(fields: Fields) -> bool:
    inner = (value for key, value in fields.items() if bare_key(key) in keys.WRAPPERS and isinstance(value, dict))
    signs = {"summary", "strengths", "weaknesses", "rating", "overall", *keys.VERDICTS, *keys.REVIEWER}
    return any(bare_key(key) in signs for part in (fields, *inner) for key in part)


def _each_review(whole: Fields, key: str, omissions: Omissions) -> Iterator[Converted]:
    written = (item if isinstance(item, dict) else {"review": item} for item in listed(unpacked(whole[key])))
    entries = [entry for entry in written if not is_restricted(entry, key, omissions)]
    if any(map(has_roles, entries)):
        raise InDoubt(f'five-role records are wrapped in an object, under "{key}"; save them as an array')
    beside = {name: value for name, value in whole.items() if name != key}
    shared = {name: value for name, value in beside.items() if _is_about_the_paper(bare_key(name))}
    # A verdict or a summary beside the list is no single reviewer's.
    others = {name: value for name, value in beside.items() if name not in shared}
    context = shared | {f"{name} (beside the reviews)": value for name, value in others.items()}
    decision, meta_reviews = _decision_and_meta_reviews(others, omissions)
    common = filled({"draft": any(map(says_draft, [beside, *beside.values()])) or None})
    _require_only_reviews(entries, key)
    outer = plain_fields(tidied(shared, "", omissions) or {}, omissions)
    if decision and "reviewer" in outer:
        raise InDoubt("the decision beside its reviews may be the model's, and not a venue's")
    outer["paper"] = filled(outer.get("paper", {}) | {"decision": decision})
    for entry in entries:
        record = entry if is_plain(entry) else _listed_review(entry, outer, omissions)
        yield Converted(record | common, context | entry)
    for entry in meta_reviews:
        record = _listed_review(entry, outer, omissions)
        reviewer = {"name": "Meta-review"} | record.get("reviewer", {})
        yield Converted(record | common | {"role": "meta-review", "reviewer": reviewer}, context | entry)


def _is_about_the_paper(name: str) -> bool:
    is_shared_fact = keys.AS_WRITTEN.get(name) in ("created_at", "keywords", "draft", "paper_version")
    return name in keys.PAPER or name in keys.MODEL or name == "paper" or is_shared_fact


def _decision_and_meta_reviews(others: Fields, omissions: Omissions) -> tuple[str, list[Fields]]:
    decision, meta_reviews, rest = "", [], {}
    for key, written in others.items():
        name, value = bare_key(key), tidied(written, key, omissions)
        if is_blank(value):
            continue
        if name in keys.DECISIONS and isinstance(value, bool):
            decision = decision or ("Accept" if value else "Reject")
        elif name in keys.DECISIONS and isinstance(value, str) and len(value.split()) <= MOST_WORDS_IN_A_JUDGEMENT:
            decision = value
        elif name in keys.DECISIONS:
            raise InDoubt(f'"{key}", beside the reviews, is more than a decision of a few words')
        elif name in ("metareview", "metareviews"):
            meta_reviews += [item if isinstance(item, dict) else {"summary": item} for item in listed(value)]
        else:
            omissions.add(Reason.UNKNOWN, f"{key} (beside the reviews)")
            rest[key] = value
    for key, value in rest.items():
        looks_so = any(isinstance(item, dict) and keys.has_signs(item) for item in listed(value))
        is_report = bare_key(key) != "summary" and any(
            doubts.is_like_a_review(*leaf) for leaf in leaves_of(value, (key,))
        )
        if (looks_so or is_report) and not keys.is_no_part_of_a_review(key):
            raise InDoubt(f'text like a review\'s lies under "{key}", beside the reviews')
    return decision, meta_reviews


def _require_only_reviews(entries: list[Fields], key: str) -> None:
    """Some tools put the decision, the rebuttals and readers' questions in the same list."""
    flagged = any(
        (value is True and "meta" in bare_key(name)) or (bare_key(name) in _SAYS_WHAT_IT_IS and _is_no_review(value))
        for entry in entries
        for name, value in entry.items()
    )
    judged = [any(bare_key(name) in (*keys.MAIN_SCORES, *keys.VERDICTS) for name in filled(one)) for one in entries]
    are_unlike = any(judged) and not all(
        judges or _is_whole_review(one) for judges, one in zip(judged, entries, strict=True)
    )
    if flagged or are_unlike:
        raise InDoubt(f'"{key}" seems to hold more than reviews, such as a decision or comments')


def _is_no_review(label: object) -> bool:
    return isinstance(label, str) and bool(_NO_REVIEW.search(bare_key(label)))


def _listed_review(entry: Fields, outer: Fields, omissions: Omissions) -> Fields:
    """`outer` is what the list's wrapper says of every review in it."""
    record = _review(entry, omissions)
    paper, own = outer["paper"], record.get("paper", {})
    if "id" in paper and own.get("id", paper["id"]) != paper["id"]:
        raise InDoubt("a review in the list names another paper than the one beside the list")
    if "title" in paper and ("id" in paper or "id" not in own) and own.get("title", paper["title"]) != paper["title"]:
        if paper.keys() == {"title"}:
            raise InDoubt("a review in the list has a title, which may be its own or its paper's")
        record["sections"] = [{"heading": "Title", "text": own.pop("title")}, *record.get("sections", ())]
    if "authors" in own and paper.keys() & {"id", "title"} and "title" not in own:
        omissions.add(Reason.UNKNOWN, "author (of a review)")
        del own["authors"]
    reviewer = outer.get("reviewer", {}) | record.get("reviewer", {})
    return outer | record | {"paper": paper | own} | filled({"reviewer": reviewer})
