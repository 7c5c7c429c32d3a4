"""`[reviewers]` and `[[scales]]` in the settings: what the editor knows and the records do not say."""

import math
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from reviewdigest.model import one_line
from reviewdigest.model.review import Kind, Scale
from reviewdigest.problems import Unreadable, describe, did_you_mean
from reviewdigest.tomlfile.table import Table, line, name

_KINDS: dict[str, Kind] = {"model": "model", "machine": "model", "human": "human", "person": "human"}
SCALE_KEYS = ("score", "from", "to", "venue")


class ReviewerRule(NamedTuple):
    pattern: str  # or a plain name
    label: str = ""
    kind: Kind = ""

    def fits(self, reviewer: str) -> bool:
        return self.is_named(reviewer) or fnmatchcase(reviewer.casefold(), self.pattern.casefold())

    def is_named(self, reviewer: str) -> bool:
        return reviewer.casefold() == self.pattern.casefold()


class ScaleRule(NamedTuple):
    score: str
    venue: str  # empty for any
    scale: Scale

    def fits(self, score: str, venue: str) -> bool:
        return self.score.casefold() == score.casefold() and self.venue.casefold() in ("", venue.casefold())


def rule_for(reviewer: str, rules: Sequence[ReviewerRule]) -> ReviewerRule:
    """Key by key, a name counts before a pattern, and an earlier pattern before a later one."""
    fitting = [rule for rule in rules if rule.fits(reviewer)]
    fitting.sort(key=lambda rule: (rule.pattern != reviewer, not rule.is_named(reviewer)))
    label = next((rule.label for rule in fitting if rule.label), "")
    return ReviewerRule(reviewer, label, next((rule.kind for rule in fitting if rule.kind), ""))


def read_reviewers(table: Table) -> tuple[ReviewerRule, ...]:
    rules = []
    for pattern, entry in table.tables():
        entry.allow(list(REVIEWER_READERS))
        rules.append(ReviewerRule(one_line(pattern), **entry.read_all(REVIEWER_READERS)))
    return tuple(rules)


def read_scales(tables: Sequence[Table]) -> tuple[ScaleRule, ...]:
    """Those of one venue come first."""
    rules: dict[tuple[str, str], ScaleRule] = {}
    for table in tables:
        table.allow(SCALE_KEYS)
        for key, example in (("score", '"Overall"'), ("from", "1"), ("to", "10")):
            table.require(key, example)
        score, venue = table.read("score", name), table.read("venue", line) or ""
        low, high = table.read("from", _number), table.read("to", _number)
        if not score or low is None or high is None:
            continue
        if high <= low:
            table.report("to", "a scale must end above its start", "Give the lowest score as from, the highest as to.")
        elif (score.casefold(), venue.casefold()) in rules:
            table.report("score", "this score has two scales", "Keep one, or give each its venue.")
        else:
            rules[score.casefold(), venue.casefold()] = ScaleRule(score, venue, Scale(low, high))
    return tuple(sorted(rules.values(), key=lambda rule: not rule.venue))


def _number(value: object) -> float:
    try:
        number = float(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else math.nan
    except (ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise Unreadable(f"expected a number, found {describe(value)}", "Write one such as 1 or 10.")
    return number


def _kind(value: object) -> Kind:
    if (kind := line(value).lower()) not in _KINDS:
        raise Unreadable(f'unknown kind "{kind}"{did_you_mean(kind, ("model", "human"))}', 'Write "model" or "human".')
    return _KINDS[kind]


REVIEWER_READERS: dict[str, Callable[[Any], Any]] = {"label": name, "kind": _kind}
