"""What `add` took, what it left out, and why."""

import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from reviewdigest.counts import counted
from reviewdigest.importing.inputs import REVIEWS
from reviewdigest.importing.omissions import Omissions
from reviewdigest.model.review import Head
from reviewdigest.problems import Problem, Severity, shortened
from reviewdigest.project.discover import DRAFTS


@dataclass
class AddReport:
    as_draft: bool
    is_dry_run: bool = False
    problems: list[Problem] = field(default_factory=list)
    omissions: Omissions = field(default_factory=Omissions)
    found: int = 0
    added: int = 0
    repeated: int = 0
    edited: int = 0
    released: int = 0
    marked: int = 0
    papers: int = 0
    replies: int = 0
    undated: int = 0
    lacks_titles: bool = False
    overruled: Counter[str] = field(default_factory=Counter)  # the flags that gave way to a file
    of_unknown_kind: Counter[str] = field(default_factory=Counter)  # reviews, by their reviewer's name

    def notice(self, message: str, hint: str, file: object, line: int = 0) -> None:
        self.problems.append(Problem(Severity.NOTICE, message, hint, str(file), line))

    def warn(self, message: str, hint: str, file: object, line: int = 0) -> None:
        self.problems.append(Problem(Severity.WARNING, message, hint, str(file), line))

    def took(self, head: Head) -> None:
        self.added += head.is_review
        self.papers += not head.is_review
        self.undated += head.is_review and not head.created
        if head.is_review and not head.reviewer.kind:
            self.of_unknown_kind[head.reviewer.name] += 1
        self.lacks_titles |= head.paper.scheme == "arxiv" and not (head.details and head.details.title)

    def summary(self) -> Iterator[str]:
        line = f"{self._did('Added', 'add')} {counted(self.added, 'review')} to {DRAFTS if self.as_draft else REVIEWS}"
        if self.added:
            line += ", without private fields"
        if self.repeated:
            line += f"; {self.repeated:,} {'was' if self.repeated == 1 else 'were'} already there"
        yield line + "."
        if self.edited:
            yield f"Of those, {self.edited:,} had been edited on OpenReview. The earlier versions stay."
        if self.papers:
            replies = (
                f", with {self.replies:,} new {'reply' if self.replies == 1 else 'replies'}" if self.replies else ""
            )
            yield f"{self._did('Stored', 'store')} the details of {counted(self.papers, 'paper')}{replies}."
        if self.released:
            yield f"{self._did('Released', 'release')} {counted(self.released, 'draft')}."
        if self.marked:
            yield f"{self._did('Marked', 'mark')} {counted(self.marked, 'stored review')} as written by a model."
        for flag, count in self.overruled.items():
            yield f"{flag} was overruled by what the file says, {'once' if count == 1 else f'{count:,} times'}."
        if self.overruled:
            yield "If the file is a model's own answer, use --model, which does not believe it."
        if left_out := list(self.omissions.lines()):
            yield "Left out:"
            yield from (f"  {reason}" for reason in left_out)

    def advice(self) -> Iterator[str]:
        if self.of_unknown_kind:
            yield from self._on_unknown_kinds()
        if self.undated:
            yield f"{counted(self.undated, 'review')} came without a date, and an undated review is in no issue."
            yield 'Give the date with --date when you add a review, or write "created_at" into its record.'
        if self.is_dry_run:
            yield "This was a dry run, so nothing was stored."
        elif self.as_draft and (self.added or self.papers):
            yield f"Next: `reviewdigest serve` shows the drafts, and `reviewdigest add {DRAFTS}/FILE` releases one."
        elif self.lacks_titles:
            yield "Next: `reviewdigest fetch` gets the papers' titles, and `reviewdigest serve` shows the site."
        elif self.added or self.papers or self.released:
            yield "Next: `reviewdigest serve` shows the site."

    def _did(self, past: str, verb: str) -> str:
        return f"Would {verb}" if self.is_dry_run else past

    def _on_unknown_kinds(self) -> Iterator[str]:
        reviews, (name, *others) = self.of_unknown_kind.total(), self.of_unknown_kind
        result = "it is not called a machine review" if reviews == 1 else "they are not called machine reviews"
        yield f"Nothing says whether a model wrote {counted(reviews, 'review')}, so {result}."
        is_typable = not others and name.isprintable() and shortened(name) == name
        pattern = shlex.quote(name or "*") if is_typable else "NAME (a reviewer's name, or a pattern such as 'model-*')"
        yield f"If one did, repeat this command with --machine {pattern}"
