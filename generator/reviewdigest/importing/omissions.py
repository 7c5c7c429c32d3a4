"""What an import left out, and why."""

from collections import Counter
from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import Any

from reviewdigest.model import one_line
from reviewdigest.problems import Unreadable, shortened
from reviewdigest.records.near_misses import meant_key
from reviewdigest.records.private import is_private
from reviewdigest.records.reasoning import without_reasoning

_MOST_NAMES = 12


class Reason(StrEnum):
    RESTRICTED = "not public"
    PRIVATE = "private or personal"
    REASONING = "a model's reasoning"
    THOUGHTS = "what may be a model's chain of thought"
    ETHICS = "ethics flags, which can allege misconduct"
    DELETED = "deleted by their writers"
    BOOKKEEPING = "bookkeeping"
    PLACEHOLDER = "placeholders"
    NO_TEXT = "without any text to show"
    UNKNOWN = "not part of the record's format"
    CLAIMED = "what a model cannot know"
    HELD_BACK = "records that their digest does not publish"
    FILTERED = "objects for which the filter yields nothing"
    NO_REVIEW = "files that are not reviews"


class Omissions:
    """It holds names only, because the values may be private and logs are often public."""

    def __init__(self) -> None:
        self.names: dict[Reason, Counter[str]] = {reason: Counter() for reason in Reason}

    def add(self, reason: Reason, name: str) -> None:
        self.names[reason][shortened(one_line(name))] += 1

    def add_unknown(self, key: str, fields: dict[str, Any], known: Collection[str], prefix: str) -> None:
        """Name a field that the record's format lacks, or refuse the record if its prose would be missed."""
        if meant := meant_key(key, fields, known):
            message = f'not added: the text under "{shortened(prefix + key)}" would be lost; did you mean "{meant}"?'
            raise Unreadable(message, "Rename or remove that key, in the file or with a --jq filter.")
        self.add(Reason.PRIVATE if is_private(key) else Reason.UNKNOWN, prefix + key)

    def removed(self, item: object, name: str) -> dict[str, bool]:
        """What keeps the number of an item that is marked as removed, private or the like."""
        if item != {"removed": True}:
            self.add(Reason.RESTRICTED, name)
        return {"removed": True}

    def without_reasoning(self, value: Any, name: str) -> Any:
        said = without_reasoning(value)
        if said != value:
            self.add(Reason.REASONING, name)
        return said

    def extend(self, others: "Omissions") -> None:
        for reason, names in others.names.items():
            self.names[reason] += names

    def lines(self) -> Iterator[str]:
        for reason, names in self.names.items():
            shown = [name if count == 1 else f"{name} ({count:,})" for name, count in names.most_common(_MOST_NAMES)]
            if len(names) > _MOST_NAMES:
                shown.append(f"and {len(names) - _MOST_NAMES:,} more")
            if shown:
                yield f"{reason}: {', '.join(shown)}"
