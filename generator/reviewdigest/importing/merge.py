"""A later export merged into stored records, which the editor may have corrected.

A record is compared part by part: each field, detail of the paper, section, score and reply. The hash that each part
had when it was imported tells who has changed it since: the editor, its writer, or both.
"""

from typing import Any, NamedTuple

from reviewdigest.importing.names import fingerprint
from reviewdigest.importing.openreview import decisions

_NAMED_BY = {"replies": "id", "sections": "heading", "scores": "name"}
# These are the digest's own affair, and no export changes them.
_NOT_COMPARED = ("format", "role", "id", "reviewer", "review_version", "draft", "source")


class Merged(NamedTuple):
    record: dict[str, Any]
    disputed: list[str]  # the parts that both sides changed


def bookkeeping(record: dict[str, Any]) -> dict[str, Any]:
    source = record.get("source")
    imported = source.get("imported") if isinstance(source, dict) else None
    return imported if isinstance(imported, dict) else {}


def is_mergeable(record: dict[str, Any]) -> bool:
    """Whether it came from an export, and its bookkeeping is as `add` left it."""
    kept = bookkeeping(record)
    if not isinstance(kept.get("hashes"), dict) or not isinstance(kept.get("forum"), str):
        return False
    if record.get("role") != "paper":
        return isinstance(kept.get("edited"), int)
    match kept:
        case {"edited": dict(edited), "decision": dict(evidence), "reviews": dict(reviews)}:
            moments = [
                item.get("edited") if isinstance(item, dict) and "text" in item else None for item in evidence.values()
            ]
            return all(isinstance(moment, int) for moment in (*edited.values(), *reviews.values(), *moments))
    return False


def hashes(record: dict[str, Any]) -> dict[str, str]:
    return {name: _hash(name, value) for name, value in _parts(record).items()}


def next_version(stored: dict[str, Any], edited: dict[str, Any]) -> Merged:
    """The review as its writer has edited it, with the editor's corrections to the parts that did not change."""
    base, now = bookkeeping(stored)["hashes"], bookkeeping(edited)["hashes"]
    mine, theirs = _parts(stored), _parts(edited)
    parts, disputed = {}, []
    for name in theirs | mine:
        changed = base.get(name) != now.get(name)
        parts[name] = theirs.get(name) if changed else mine.get(name)
        if changed and _hash(name, mine.get(name)) not in (base.get(name, ""), now.get(name, "")):
            disputed.append(name)
    return Merged(_whole(stored, parts, bookkeeping(edited)), disputed)


def merge_paper(stored: dict[str, Any], later: dict[str, Any]) -> Merged:
    """New and edited parts come in, and none goes because an export lacks it. In a dispute the editor's text stays."""
    kept, new = bookkeeping(stored), bookkeeping(later)
    parts, theirs = _parts(stored), _parts(later)
    base, now, edited = dict(kept["hashes"]), dict(new["hashes"]), dict(kept["edited"])
    evidence = decisions.combined(kept["decision"], new["decision"])
    if (decision := decisions.decision(evidence)) != decisions.decision(new["decision"]):
        theirs["paper.decision"] = decision or None
        now["paper.decision"] = _hash("paper.decision", decision or None)
    disputed = []
    # `later` may be a draft, whose parts the editor has changed, added or removed as well.
    for name in theirs | now:
        if new["edited"].get(name, 0) < edited.get(name, 0):
            continue
        mine, incoming, original = _hash(name, parts.get(name)), _hash(name, theirs.get(name)), base.get(name, "")
        if mine == original != incoming:
            parts[name] = theirs.get(name)
        elif mine and len({mine, original, incoming}) == 3:
            disputed.append(name)
        if name in now:
            base[name] = now[name]
        if name in new["edited"]:
            edited[name] = new["edited"][name]
    reviews = kept["reviews"] | {name: max(at, kept["reviews"].get(name, 0)) for name, at in new["reviews"].items()}
    imported = kept | {"decision": evidence, "edited": edited, "hashes": base, "reviews": reviews}
    record = _whole(stored, parts, imported)
    return Merged(with_marked_replies(record, machines_in(stored) | machines_in(later)), disputed)


def machines_in(record: dict[str, Any]) -> set[str]:
    """The names that a record marks as models'."""
    names = {str(reply.get("from")) for reply in _objects(record.get("replies")) if reply.get("kind") == "model"}
    return names | {str(who.get("name")) for who in _objects(record.get("reviewer")) if who.get("kind") == "model"}


def with_marked_replies(record: dict[str, Any], machines: set[str]) -> dict[str, Any]:
    def marked(reply: object) -> object:
        unmarked = isinstance(reply, dict) and "kind" not in reply and str(reply.get("from")) in machines
        return reply | {"kind": "model"} if isinstance(reply, dict) and unmarked else reply

    replies = record.get("replies")
    return record | {"replies": list(map(marked, replies))} if isinstance(replies, list) else record


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _hash(name: str, value: object) -> str:
    if name.startswith("replies.") and isinstance(value, dict):
        value = {key: item for key, item in value.items() if key != "kind"}  # which comes from --machine
    return "" if value is None else fingerprint(value)


def _parts(record: dict[str, Any]) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    for key, value in record.items():
        if key == "paper":
            details = value if isinstance(value, dict) else {"id": value}
            parts |= {f"paper.{name}": detail for name, detail in details.items()}
        elif key in _NAMED_BY:
            for number, item in enumerate(value if isinstance(value, list) else [value]):
                name = f"{key}.{item.get(_NAMED_BY[key]) if isinstance(item, dict) else None}"
                parts[f"{name}#{number}" if name in parts else name] = item
        elif key not in _NOT_COMPARED:
            parts[key] = value
    return parts


def _whole(stored: dict[str, Any], parts: dict[str, Any], imported: dict[str, Any]) -> dict[str, Any]:
    record: dict[str, Any] = {"paper": {}} | {key: stored[key] for key in _NOT_COMPARED if key in stored}
    for name, value in parts.items():
        key, _, inner = name.partition(".")
        if value is None:
            continue
        if key == "paper":
            record[key][inner] = value
        elif key in _NAMED_BY:
            record.setdefault(key, []).append(value)
        else:
            record[name] = value
    source = record.pop("source") | {"imported": imported}
    return {key: record[key] for key in stored if key in record} | record | {"source": source}
