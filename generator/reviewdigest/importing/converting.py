"""One JSON object from a source to the records that `add` would store for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from reviewdigest.importing.ai_scientist import review as ai_scientist
from reviewdigest.importing.ai_scientist.folders import Experiments
from reviewdigest.importing.given import Given, complete_five_role, complete_plain
from reviewdigest.importing.loose import review as loose
from reviewdigest.importing.omissions import Reason
from reviewdigest.importing.openreview.notes import Forum, gather
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.sources import REVIEWS, Source
from reviewdigest.importing.store import Store
from reviewdigest.problems import Problem, Unreadable
from reviewdigest.records import foreign
from reviewdigest.records.decode import decode, decode_exactly
from reviewdigest.records.parts import is_draft_key
from reviewdigest.records.private import without_private
from reviewdigest.records.read import characters
from reviewdigest.records.split import Piece

_LITTLE = 200  # characters


class Incoming(NamedTuple):
    record: dict[str, Any]
    source: Source
    piece: Piece
    kind: str  # which other tool's it was


@dataclass
class Converter:
    given: Given
    store: Store
    experiments: Experiments
    forums: dict[str, Forum]
    account: AddReport

    def records(self, source: Source, found: Iterator[Piece | Problem]) -> Iterator[Incoming]:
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
                yield from (
                    Incoming(record, source, piece, kind) for record in self._convert(original, kind, source, piece)
                )
        if not reviews and (self.experiments.is_broken_clutter(source) if faults else clutter):
            self.account.omissions.add(Reason.NO_REVIEW, Path(source.file).name)
        else:
            self.account.problems += faults

    def _kind(self, original: dict[str, Any], source: Source) -> str:
        kind = foreign.foreign_kind(original)
        if kind != foreign.LOOSE or not {"arxiv_id", "verdict"} <= original.keys():
            return kind
        # It was stored as a five-role record, and converting it would publish fields that have never been public.
        copies = self.store.with_fields(without_private(original))
        return "" if source.is_stored or any(copy.file.is_relative_to(REVIEWS) for copy in copies) else kind

    def _is_clutter(self, original: dict[str, Any], kind: str, source: Source) -> bool:
        if kind == foreign.AI_SCIENTIST or foreign.is_plain(original) or "arxiv_id" in original:
            return False
        if kind == foreign.LOOSE:
            return self.experiments.is_experiment_file(source) and not foreign.has_judgement(original)
        return self.experiments.may_be_clutter(source)

    def _convert(self, original: dict[str, Any], kind: str, source: Source, piece: Piece) -> Iterator[dict[str, Any]]:
        omissions = self.account.omissions
        is_five_role = not kind and not foreign.is_plain(original)
        if is_five_role:
            original = decode_exactly(piece.data)  # every field is kept, so no long number may be rounded
        if not self.account.as_draft and source.is_draft:
            original = released(original)
        if is_five_role:
            yield complete_five_role(original, self.given, omissions)
            return
        if kind == foreign.AI_SCIENTIST:
            around = self.experiments.around(source.file, original)
            records = [ai_scientist.convert(original, around, self.given, omissions)]
        elif kind:
            reviews = loose.each_review(original)
            records = loose.told_apart([loose.convert(review, self.given, omissions) for review in reviews])
        else:
            records = [complete_plain(original, self.given, omissions)]
        if characters(original) > max(2 * characters(records), _LITTLE):
            hint = "Rename its fields as `reviewdigest schema` has them, delete the stored copy, and add it again."
            self.account.warn("most of this review was left out", hint, source.file, piece.line)
        yield from records


def released(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if not is_draft_key(key)}
