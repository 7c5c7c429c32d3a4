"""What an import left out, and why."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum

from reviewdigest.model import one_line
from reviewdigest.problems import shortened

_MOST_NAMES = 12


class Reason(StrEnum):
    RESTRICTED = "not public"
    PRIVATE = "private or personal"
    REASONING = "a model's <think> block"
    THOUGHTS = "what may be a model's chain of thought"
    ETHICS = "ethics flags, which can allege misconduct"
    DELETED = "deleted by their writers"
    BOOKKEEPING = "bookkeeping"
    PLACEHOLDER = "placeholders"
    NO_TEXT = "without any text to show"
    UNKNOWN = "not part of the plain record"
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
