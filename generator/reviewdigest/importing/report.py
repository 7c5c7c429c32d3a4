"""What `add` took, held and left out, and why."""

import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reviewdigest.counts import counted
from reviewdigest.importing.dry_run import first_record_lines, mapping_lines
from reviewdigest.importing.inputs import REVIEWS
from reviewdigest.importing.omissions import Omissions
from reviewdigest.library.reading import Record
from reviewdigest.problems import Failure, Problem, Severity, error, shortened
from reviewdigest.project.discover import DRAFTS

_MOST_MAPPINGS = 5


@dataclass
class AddReport:
    as_draft: bool = False
    is_dry_run: bool = False
    problems: list[Problem] = field(default_factory=list)
    omissions: Omissions = field(default_factory=Omissions)
    found: int = 0
    stored: list[Record] = field(default_factory=list)
    mended: list[Record] = field(default_factory=list)
    released: list[Record] = field(default_factory=list)
    held: list[tuple[str, str]] = field(default_factory=list)  # each file, and why
    repeated: int = 0
    rejected: int = 0
    edited: int = 0
    erased: int = 0
    marked: int = 0
    overruled: Counter[str] = field(default_factory=Counter)  # the flags that gave way to a file
    broken: list[str] = field(default_factory=list)  # the digest's own files that have errors
    first: tuple[dict[str, Any], object] | None = None  # for a dry run, a stored record and its original
    guesses: dict[tuple[str, ...], str] = field(default_factory=dict)  # which key became which field, and in which file
    before: dict[Path, bytes | None] = field(default_factory=dict)  # what each changed file held, for an undo

    def notice(self, message: str, hint: str, file: object, line: int = 0) -> None:
        self.problems.append(Problem(Severity.NOTICE, message, hint, str(file), line))

    def warn(self, message: str, hint: str, file: object, line: int = 0) -> None:
        self.problems.append(Problem(Severity.WARNING, message, hint, str(file), line))

    def took(self, record: Record) -> None:
        self.stored.append(record)
        if record.head.held:
            self.held.append((record.file, record.head.held))

    def converted(self, record: dict[str, Any], original: object, guessed_in: str = "") -> None:
        if self.is_dry_run and (not self.first or self.first[0].get("role") == "paper" != record.get("role")):
            self.first = record, original
        if guessed_in and record.get("role") != "paper" and len(self.guesses) < _MOST_MAPPINGS:
            self.guesses.setdefault(tuple(mapping_lines(record, original)), guessed_in)

    def require_readable_store(self) -> None:
        """Before a record is taken for deleted: it may only be broken."""
        for file in self.broken:
            if Path(file).is_relative_to(REVIEWS) or Path(file).is_relative_to(DRAFTS):
                message = f"this was added before, perhaps as {file}, which now has errors"
                raise Failure(error(message, "Mend what `reviewdigest check` lists."))

    def summary(self) -> Iterator[str]:
        if self.first:
            yield from first_record_lines(*self.first)
        yield from self._on_reviews()
        papers = [record.head for record in self.stored if not record.head.is_review]
        if papers:
            replies = sum(len(head.thread) for head in papers)
            more = f", with {replies:,} new {'reply' if replies == 1 else 'replies'}" if replies else ""
            count = len({head.paper for head in papers})
            yield f"{self._did('Stored', 'store')} the details of {counted(count, 'paper')}{more}."
        for count, past, verb, rest in (
            (len(self.mended), "Replaced", "replace", "review{} with what has been mended at the source"),
            (len(self.released), "Released", "release", "draft{}"),
            (self.marked, "Marked", "mark", "stored review{} as written by a model"),
            (self.erased, "Updated", "update", "stored record{} to what OpenReview now shows"),
            (self.rejected, "Passed over", "pass over", "record{} that you have rejected"),
        ):
            if count:
                yield f"{self._did(past, verb)} {count:,} {rest.format('' if count == 1 else 's')}."
        for flag, count in self.overruled.items():
            yield f"{flag} was overruled by what the file says, {'once' if count == 1 else f'{count:,} times'}."
        if self.overruled:
            yield "If the file is a model's own answer, use --model, which does not believe it."
        if left_out := list(self.omissions.lines()):
            yield "Left out:"
            yield from (f"  {reason}" for reason in left_out)

    def advice(self) -> Iterator[str]:
        reviews = [record.head for record in self.stored if record.head.is_review]
        if unknown := Counter(head.reviewer.name for head in reviews if not head.reviewer.kind):
            yield from _on_unknown_kinds(unknown)
        if undated := sum(not head.created for head in reviews):
            yield f"{counted(undated, 'review')} came without a date, and an undated review is in no issue."
            yield 'Give the date with --date when you add a review, or write "created_at" into its record.'
        for lines, file in () if self.is_dry_run else self.guesses.items():
            yield f"What the keys of {file} mean is a guess, so what was made of it is a draft."
            yield from lines
        if self.held:
            yield f"Held until you have read {'it' if len(self.held) == 1 else 'them'}:"
            yield from (f"  {file}, because {why}" for file, why in self.held)
            yield "`reviewdigest add FILE` releases a held draft, and `reviewdigest reject FILE` discards it."
        yield from self._next_step()

    def _on_reviews(self) -> Iterator[str]:
        drafts = sum(record.head.is_draft for record in self.stored if record.head.is_review)
        live = sum(record.head.is_review for record in self.stored) - drafts
        places = []
        if live or not (drafts or self.as_draft):
            places.append(f"{counted(live, 'review')} to {REVIEWS}")
        if drafts or self.as_draft:
            places.append(f"{counted(drafts, 'review')} to {DRAFTS}")
        line = f"{self._did('Added', 'add')} {' and '.join(places)}"
        if live or drafts:
            line += ", without private fields"
        if self.repeated:
            line += f"; {self.repeated:,} {'was' if self.repeated == 1 else 'were'} already there"
        if live or drafts or self.repeated or not (self.released or self.held or self.mended):
            yield f"{line}."
        if self.edited:
            yield f"Of those, {self.edited:,} had been edited on OpenReview."

    def _next_step(self) -> Iterator[str]:
        heads = [record.head for record in self.stored]
        if self.is_dry_run:
            yield "This was a dry run, so nothing was stored."
        elif any(head.is_draft and not head.held for head in heads):
            yield f"Next: `reviewdigest serve` shows the drafts, and `reviewdigest add {DRAFTS}` releases them."
        elif any(head.paper.scheme == "arxiv" and not (head.details and head.details.title) for head in heads):
            yield "Next: `reviewdigest fetch` gets the papers' titles, and `reviewdigest serve` shows the site."
        elif heads or self.released or self.mended:
            yield "Next: `reviewdigest serve` shows the site."

    def _did(self, past: str, verb: str) -> str:
        return f"Would {verb}" if self.is_dry_run else past


def _on_unknown_kinds(by_name: Counter[str]) -> Iterator[str]:
    reviews, (name, *others) = by_name.total(), by_name
    result = "it is not called a machine review" if reviews == 1 else "they are not called machine reviews"
    yield f"Nothing says whether a model wrote {counted(reviews, 'review')}, so {result}."
    is_typable = not others and name.isprintable() and shortened(name) == name
    pattern = shlex.quote(name or "*") if is_typable else "NAME (a reviewer's name, or a pattern such as 'model-*')"
    yield f"If one did, repeat this command with --machine {pattern}"
