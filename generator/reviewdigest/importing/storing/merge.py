"""A later export merged into stored records, which the editor may have corrected.

A record is compared part by part: each field, detail of the paper, section, score and reply. The hash that each part
had when it was imported tells who has changed it since: the editor, its writer, or both.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, NotRequired, TypedDict

import msgspec

from reviewdigest.importing.names import filled
from reviewdigest.importing.openreview import decisions
from reviewdigest.records.compared import (
    NAMED_BY,
    NOT_COMPARED,
    as_list,
    item_name,
    part_hash,
    part_hashes,
    parts_of,
    released,
)
from reviewdigest.records.imported import bookkeeping, with_bookkeeping

_BEFORE_ANY_NOTE = 1  # when the parts of a paper's record that is no export's count as edited


class MergedRecord(NamedTuple):
    record: dict[str, Any]
    disputed: list[str]  # the parts that both sides changed


class _OfReview(TypedDict):
    edited: int
    hashes: dict[str, str]
    carried: NotRequired[dict[str, dict[str, str]]]  # by version, the corrections that have been taken into account


class _OfPaper(TypedDict):
    edited: dict[str, int]
    hashes: dict[str, str]
    decision: decisions.Evidence
    reviews: dict[str, int]  # each that has been stored, with its last edit
    withheld: NotRequired[dict[str, int]]
    originals: NotRequired[list[str]]


def is_mergeable(record: dict[str, Any]) -> bool:
    """Whether its bookkeeping is as `add` left it."""
    try:
        msgspec.convert(bookkeeping(record), _OfPaper if record.get("role") == "paper" else _OfReview)
    except (msgspec.ValidationError, UnicodeError):
        return False
    return True


def as_mergeable(paper: dict[str, Any], imported: dict[str, Any]) -> dict[str, Any]:
    """A paper's record that came from no export. What a note of OpenReview says counts before it."""
    decision = parts_of(paper).get("paper.decision")
    evidence = {"given": {"text": str(decision), "edited": _BEFORE_ANY_NOTE}} if decision else {}
    base = part_hashes(paper)
    edited = {name: _BEFORE_ANY_NOTE for name in base if name != "paper.decision"}  # whose time is in the evidence
    return with_bookkeeping(paper, imported | {"decision": evidence, "reviews": {}, "edited": edited, "hashes": base})


def with_corrections(review: dict[str, Any], versions: Iterable[dict[str, Any]]) -> MergedRecord:
    """A version of a review, with what the editor has changed in the others since it last looked at them."""
    imported, parts, disputed = bookkeeping(review), parts_of(review), []
    carried = dict(imported.get("carried", {}))
    for other in versions:
        version, kept, theirs = str(other.get("review_version") or 1), bookkeeping(other), parts_of(other)
        before, corrected = kept["hashes"] | carried.get(version, {}), {}
        for name in theirs | before:
            own, now, then = part_hash(name, parts.get(name)), part_hash(name, theirs.get(name)), before.get(name, "")
            if now != (original := kept["hashes"].get(name, "")):
                corrected[name] = now
            if own in (then, original):
                parts[name] = theirs.get(name)
            elif now not in (then, own):
                disputed.append(name)
        # Whatever the other had taken into account has come with it.
        carried = kept.get("carried", {}) | carried | {version: corrected}
    imported = imported | filled({"carried": filled(carried)})
    return MergedRecord(_whole(review, parts, imported), list(dict.fromkeys(disputed)))


def merge_paper(stored: dict[str, Any], later: dict[str, Any]) -> MergedRecord:
    """New and edited parts come in, and none goes because an export lacks it. In a dispute the editor's text stays."""
    kept, new = bookkeeping(stored), bookkeeping(later)
    parts, theirs = parts_of(stored), parts_of(later)
    base, now = dict(kept["hashes"]), dict(new["hashes"])
    evidence = decisions.combined(kept["decision"], new["decision"])
    if (decision := decisions.decision(evidence)) != decisions.decision(new["decision"]):
        theirs["paper.decision"] = decision or None
        now["paper.decision"] = part_hash("paper.decision", decision or None)
    disputed = []
    # `later` may be a draft, whose parts the editor has changed, added or removed as well.
    for name in theirs | now:
        if name == "paper.id" or _is_outdated(name, new, kept):
            continue
        mine, incoming, original = (
            part_hash(name, parts.get(name)),
            part_hash(name, theirs.get(name)),
            base.get(name, ""),
        )
        if mine == original != incoming:
            parts[name] = theirs.get(name)
        elif mine and len({mine, original, incoming}) == 3:
            disputed.append(name)
        if name in now:
            base[name] = now[name]
    latest = {key: _latest(kept.get(key, {}), new.get(key, {})) for key in ("edited", "reviews", "withheld")}
    originals = list(dict.fromkeys([*kept.get("originals", ()), *new.get("originals", ())]))
    imported = kept | filled({"forum": new.get("forum"), "originals": originals} | latest)
    if "forum" in new and "forum" not in kept:
        stored = stored | {"source": later["source"]}  # the credit for the replies
    record = _whole(stored, parts, imported | {"decision": evidence, "hashes": base})
    return MergedRecord(with_marked_replies(record, machines_in(stored) | machines_in(later)), disputed)


def corrected_as(paper: dict[str, Any], draft: dict[str, Any]) -> MergedRecord:
    """A paper's record, in which each part that the editor has changed in the draft is the draft's."""
    base, now = bookkeeping(draft)["hashes"], bookkeeping(paper)["hashes"]
    parts, mine, disputed = parts_of(paper), parts_of(draft), []
    for name in now:
        if part_hash(name, mine.get(name)) != base.get(name, ""):
            parts[name] = mine.get(name)
            disputed += [name] if name in mine and now[name] != base.get(name) else []
    return MergedRecord(_whole(paper, parts, bookkeeping(paper)), disputed)


def only(paper: dict[str, Any], is_wanted: Callable[[str], bool]) -> dict[str, Any]:
    """A paper's record as if its export had held only some of the parts."""
    imported = bookkeeping(paper)
    parts, base = (
        {name: value for name, value in values.items() if name == "paper.id" or is_wanted(name)}
        for values in (parts_of(paper), imported["hashes"])
    )
    return _whole(paper, parts, imported | {"hashes": base})


def machines_in(record: dict[str, Any]) -> set[str]:
    """The names that a record marks as models'."""
    return {str(reply.get("from")) for reply in replies_in(record) if _is_marked(reply)}


def with_marked_replies(record: dict[str, Any], machines: set[str]) -> dict[str, Any]:
    def marked(reply: object) -> object:
        unmarked = isinstance(reply, dict) and "kind" not in reply and str(reply.get("from")) in machines
        return reply | {"kind": "model"} if isinstance(reply, dict) and unmarked else reply

    return record | {"replies": list(map(marked, replies_in(record)))} if "replies" in record else record


def replies_in(record: dict[str, Any]) -> list[Any]:
    return as_list(record.get("replies"))


def reply_name(reply: object) -> str:
    return item_name("replies", reply)


def _is_marked(reply: object) -> bool:
    return isinstance(reply, dict) and reply.get("kind") == "model"


def _is_outdated(name: str, new: dict[str, Any], kept: dict[str, Any]) -> bool:
    """A detail that a later copy of the submission lacked is outdated too, for it may have been restricted."""
    is_of_submission = name.startswith("paper.") and name in new["edited"] and "standing" in new["decision"]
    submitted = kept["decision"].get("standing", {}).get("edited", 0) if is_of_submission else 0
    return bool(new["edited"].get(name, 0) < kept["edited"].get(name, submitted))


def _latest(one: dict[str, int], other: dict[str, int]) -> dict[str, int]:
    return one | {name: max(edited, one.get(name, 0)) for name, edited in other.items()}


def _whole(stored: dict[str, Any], parts: dict[str, Any], imported: dict[str, Any]) -> dict[str, Any]:
    compared = released(stored).keys() - set(NOT_COMPARED)
    record: dict[str, Any] = {"paper": {}} | {key: value for key, value in stored.items() if key not in compared}
    for name, value in parts.items():
        key, _, inner = name.partition(".")
        if value is None:
            continue
        if key == "paper":
            record[key][inner] = value
        elif key in NAMED_BY:
            record.setdefault(key, []).append(value)
        else:
            record[name] = value
    order = [key for key in stored | record if key in record and key != "source"]
    return with_bookkeeping({key: record[key] for key in order} | filled({"source": stored.get("source")}), imported)
