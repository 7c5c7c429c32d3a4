"""Which original a stored record came from. `add` writes that into the record, so no correction can disguise it."""

from pathlib import Path
from typing import Any, NamedTuple

from reviewdigest.hashes import hash_of_json
from reviewdigest.identifiers import local_id, parse_paper_id
from reviewdigest.importing.flags import Flags
from reviewdigest.importing.incoming import Incoming
from reviewdigest.importing.names import filled
from reviewdigest.model.review import Head
from reviewdigest.records.compared import released
from reviewdigest.records.imported import bookkeeping, without_bookkeeping
from reviewdigest.records.private import without_private


class Origin(NamedTuple):
    """Hashes, none of a private field: beside the rest of a record, a short one could be guessed from its hash."""

    original: str  # of the value in the file, which an upgrade does not change
    content: str  # of the record as converted, which neither the value's wrapper nor a reworded filter changes
    flags: dict[str, str]  # of the reviewer and the paper that the command named
    inherited: list[str]  # from the digest in which it was first stored
    formerly: list[str]  # as earlier releases stored it

    def as_bookkeeping(self) -> dict[str, Any]:
        originals = list(dict.fromkeys([*self.inherited, self.original, self.content]))
        return filled({"originals": originals, "flags": self.flags})

    def repeated(self, originals: int, contents: int) -> "Origin":
        """Told from the reviews before it in one list, of which so many, with it, have the same hashes."""
        origin = self._replace(content=hash_of_json([self.content, contents]), formerly=[]) if contents > 1 else self
        return origin._replace(original=hash_of_json([self.original, originals])) if originals > 1 else origin

    def names_another(self, flags: dict[str, Any]) -> bool:
        """One file may be added for several reviewers or papers, if the command names each."""
        return any(flags.get(name, value) != value for name, value in self.flags.items())


def origin_of(incoming: Incoming, flags: Flags) -> Origin:
    record, kept = incoming.record, bookkeeping(incoming.record)
    if flags.date and record.get("created_at") == flags.date:
        record = record | {"created_at": None}
    paper = (
        parse_paper_id(flags.paper_id or local_id(flags.paper_title)) if flags.paper_id or flags.paper_title else None
    )
    named = filled({"reviewer": flags.reviewer.casefold(), "paper": paper and [str(paper[0]), paper[1] or 1]})
    public = without_private(incoming.original)
    # Earlier releases took more answers for the AI Scientist's, and knew those by the name of the file or its folder.
    path = Path(incoming.file.path).absolute()
    formerly = [*incoming.formerly, *([incoming.original, name] for name in (path.stem, path.parent.name))]
    return Origin(
        original=hash_of_json(public),
        content=content_hash(record),
        flags=flags_in(kept) | {name: hash_of_json(value) for name, value in named.items()},
        inherited=originals_in(kept),
        formerly=[*map(hash_of_json, formerly), hash_of_json(incoming.original), content_hash(incoming.record)],
    )


def content_hash(record: dict[str, Any]) -> str:
    fields = released(without_bookkeeping(record))
    return hash_of_json({key: value for key, value in fields.items() if key != "id" and value is not None})


def review_hash(head: Head) -> str:
    """What the versions of one review have in common."""
    return hash_of_json([str(head.paper), head.id, head.reviewer.name.casefold()])


def originals_in(imported: dict[str, Any]) -> list[str]:
    originals = imported.get("originals")
    return [item for item in originals if isinstance(item, str)] if isinstance(originals, list) else []


def flags_in(imported: dict[str, Any]) -> dict[str, Any]:
    flags = imported.get("flags")
    return flags if isinstance(flags, dict) else {}


def shares_most_texts(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """All that there is to go by, for a corrected record that has neither an id nor a stored original."""
    mine, theirs = _texts(one), _texts(other)
    return 2 * len(mine & theirs) > max(len(mine), len(theirs))


def leaves(value: object) -> set[object]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return set().union(*map(leaves, value))
    return set() if value in (None, "") else {value}


def _texts(record: dict[str, Any]) -> set[str]:
    """Its prose. Words such as a verdict or an id are alike in quite different reviews."""
    own = {key: value for key, value in record.items() if key not in ("paper", "reviewer", "created_at", "source")}
    return {leaf for leaf in leaves(own) if isinstance(leaf, str) and " " in leaf}
