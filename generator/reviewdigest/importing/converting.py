"""One JSON object from a source to the records that `add` would store for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reviewdigest.importing.ai_scientist import review as ai_scientist
from reviewdigest.importing.ai_scientist.folders import Experiments
from reviewdigest.importing.given import Given, complete_five_role, complete_plain
from reviewdigest.importing.incoming import Incoming, released
from reviewdigest.importing.intake import Intake
from reviewdigest.importing.loose import review as loose
from reviewdigest.importing.omissions import Reason
from reviewdigest.importing.openreview.notes import Forum, gather
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.sources import Source
from reviewdigest.problems import Problem, Unreadable
from reviewdigest.records import foreign
from reviewdigest.records.decode import decode, decode_exactly
from reviewdigest.records.split import Piece
from reviewdigest.records.values import characters

_LITTLE = 200  # characters


@dataclass
class Converter:
    given: Given
    intake: Intake
    experiments: Experiments
    forums: dict[str, Forum]
    account: AddReport

    def records(self, source: Source, found: Iterator[Piece | Problem]) -> Iterator[list[Incoming]]:
        """Among experiments, a file with no review in it is passed over, even a broken one."""
        faults, reviews, clutter = [], 0, 0
        for piece in found:
            if isinstance(piece, Problem):
                faults.append(piece.at(source.file))
                continue
            try:
                original = decode(piece.data)
            except Unreadable as fault:
                faults.append(fault.problem().at(source.file, piece.line))
                continue
            kind = self._kind(original, source)
            if kind == foreign.OPENREVIEW:
                gather(original, source.file, self.forums)
            elif self._is_clutter(original, kind, source):
                clutter += 1
            elif original.keys() == {"title"}:
                self.account.found += 1
                self.account.notice("passed over, because it has a title and no review", "", source.file, piece.line)
            else:
                reviews += 1
                yield list(self._convert(original, kind, source, piece))
        if not reviews and (self.experiments.is_broken_clutter(source) if faults else clutter):
            self.account.omissions.add(Reason.NO_REVIEW, Path(source.file).name)
        else:
            self.account.problems += faults

    def _kind(self, original: dict[str, Any], source: Source) -> str:
        kind = foreign.foreign_kind(original)
        if kind != foreign.LOOSE or not {"arxiv_id", "verdict"} <= original.keys():
            return kind
        # It was stored as a five-role record, and converting it would publish fields that have never been public.
        return "" if source.is_stored or self.intake.is_stored(original) else kind

    def _is_clutter(self, original: dict[str, Any], kind: str, source: Source) -> bool:
        if kind == foreign.AI_SCIENTIST or foreign.is_plain(original) or "arxiv_id" in original:
            return False
        if kind == foreign.LOOSE:
            return self.experiments.is_experiment_file(source) and not foreign.has_judgement(original)
        return self.experiments.may_be_clutter(source)

    def _convert(self, original: dict[str, Any], kind: str, source: Source, piece: Piece) -> Iterator[Incoming]:
        omissions = self.account.omissions
        is_five_role = not kind and not foreign.is_plain(original)
        if is_five_role:
            original = decode_exactly(piece.data)  # every field is kept, so no long number may be rounded
        if not self.account.as_draft and source.is_draft:
            original = released(original)
        if is_five_role:
            yield Incoming(complete_five_role(original, self.given, omissions), source, piece, original)
            return
        originals: list[Any] = [original]
        if kind == foreign.AI_SCIENTIST:
            around = self.experiments.around(source.file, original)
            originals = [[original, ai_scientist.paper_of(around.template).get("title") or around.name]]
            records = [ai_scientist.convert(original, around, self.given, omissions)]
        elif kind:
            originals = list(loose.each_review(original))
            records = [loose.convert(review, self.given, omissions) for review in originals]
        else:
            records = [complete_plain(original, self.given, omissions)]
        if characters(original) > max(2 * characters(records), _LITTLE):
            hint = "Rename its fields as `reviewdigest schema` has them, delete the stored copy, and add it again."
            self.account.warn("most of this review was left out", hint, source.file, piece.line)
        for record, value in zip(records, originals, strict=True):
            yield Incoming(record, source, piece, value, may_rename=kind == foreign.AI_SCIENTIST)
