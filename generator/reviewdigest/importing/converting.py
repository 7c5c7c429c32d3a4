"""The way from a file to the records that `add` would store for it, whichever importer it takes."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from reviewdigest.engine.progress import Progress
from reviewdigest.hashes import hash_of_json
from reviewdigest.importing.ai_scientist.folders import Experiments
from reviewdigest.importing.flags import five_role_with_flags, plain_with_flags
from reviewdigest.importing.importer import Converted, Importer, InDoubt, Original, Run
from reviewdigest.importing.importers import IMPORTERS, LOOSE
from reviewdigest.importing.inputs import MOST_ORIGINAL_BYTES, InputFile, all_values
from reviewdigest.importing.jq.shape import not_understood
from reviewdigest.importing.omissions import Omissions, Reason
from reviewdigest.importing.own.other_digests import published_by
from reviewdigest.importing.own.plain import allowed_fields
from reviewdigest.importing.storing.arrival import Incoming
from reviewdigest.problems import Problem, Unreadable, system_error
from reviewdigest.records.decode import decode_any
from reviewdigest.records.marks import why_private
from reviewdigest.records.plain.schema import SCHEMA
from reviewdigest.records.plain.table import FORMAT
from reviewdigest.records.scanner import MOST_BYTES
from reviewdigest.records.split import Piece, split
from reviewdigest.records.values import characters

_LITTLE = 200  # characters
_Found = tuple[Importer | None, Original] | Problem


class Converter:
    def __init__(self, run: Run, files: Sequence[InputFile], progress: Progress) -> None:
        self._run, self._report = run, run.report
        self._experiments = Experiments(() if run.flags.jq else files)
        self.digests = {root: published_by(root, progress) for root in {file.digest for file in files} if root}
        self._shapes: dict[tuple[str, str], str] = {}  # by file or folder, and cause, the first that was shown
        for digest in self.digests.values():
            self._report.problems += digest.problems

    def records(self, file: InputFile) -> Iterator[list[Incoming]]:
        """Each list holds equals. Among experiments, a file with no review in it is passed over, even a broken one."""
        faults: list[Problem] = []
        reviews, clutter = 0, 0
        for item in self._originals(file):
            if isinstance(item, Problem):
                faults.append(item.at(file.path))
                continue
            importer, original = item
            if importer in (None, LOOSE) and self._experiments.is_clutter(original, has_signs=bool(importer)):
                clutter += 1
                continue
            reviews += 1
            if equals := self._converted(importer, original):
                yield equals
        if not reviews and (self._experiments.is_broken_clutter(file) if faults else clutter):
            self._report.omissions.add(Reason.NO_REVIEW, Path(file.path).name)
        else:
            self._report.problems += faults

    def _originals(self, file: InputFile) -> Iterator[_Found]:
        try:
            with file.open() as stream:
                start = stream.read(MOST_BYTES)
                for importer in () if self._run.flags.jq or file.digest else IMPORTERS:
                    if importer.wants_whole_file and importer.wants_whole_file(start):
                        whole = Original(all_values(stream), file, Piece(b"", 0, 1))
                        if importer.recognises(whole, self._run):
                            yield importer, whole
                            return
                for piece in split(stream, file.path, most_bytes=MOST_ORIGINAL_BYTES):
                    if file.digest:
                        yield from self._published(piece, file, file.digest)
                    else:
                        yield piece if isinstance(piece, Problem) else self._recognised(piece, file)
        except Unreadable as fault:
            yield fault.problem()
        except OSError as fault:
            yield system_error(fault, file.path)

    def _published(self, piece: Piece | Problem, file: InputFile, digest: Path) -> Iterator[_Found]:
        """The digest's own errors have been reported."""
        if isinstance(piece, Piece) and (part := self.digests[digest].part_of(piece, file.path)):
            yield self._recognised(part, file)
        else:
            self._report.found += 1
            self._report.omissions.add(Reason.HELD_BACK, Path(file.path).name)

    def _recognised(self, piece: Piece, file: InputFile) -> _Found:
        try:
            original = Original(decode_any(piece.data), file, piece)
        except Unreadable as fault:
            return fault.problem().at(file.path, piece.line)
        candidates = IMPORTERS if isinstance(original.value, dict) or self._run.flags.jq else ()
        return next((row for row in candidates if row.recognises(original, self._run)), None), original

    def _converted(self, importer: Importer | None, original: Original) -> list[Incoming]:
        place = original.file.path, original.piece.line
        if importer is None and isinstance(original.value, dict) and original.value.keys() == {"title"}:
            self._report.found += 1
            self._report.notice("passed over, because it has a title and no review", "", *place)
            return []
        self._run.omissions = Omissions()
        try:
            if importer is None:
                raise InDoubt("")
            equals = [self._finished(one, importer, original) for one in importer.convert(original, self._run)]
        except InDoubt as doubt:
            self._report.problems.append(self._refusal(str(doubt), original).at(*place))
            return []
        except Unreadable as fault:
            self._report.problems.append(fault.problem().at(*place))
            return []
        self._report.omissions.extend(self._run.omissions)
        self._report.found += len(equals)
        if equals and importer is LOOSE:
            kept = characters([incoming.record for incoming in equals])
            if characters(original.value) > max(2 * kept, _LITTLE):
                hint = "If you want more of it, add it with a filter: see --jq and --dry-run."
                self._report.warn("most of this review was left out", hint, *place)
        return equals

    def _finished(self, converted: Converted, importer: Importer, original: Original) -> Incoming:
        record, flags = converted.record, self._run.flags
        if importer.gives_five_role:
            record = five_role_with_flags(record, flags, self._report)
        else:
            record = allowed_fields({"format": FORMAT} | record, self._run.omissions)
            record = plain_with_flags(record, flags, self._report)
        if importer is LOOSE and not record["paper"]:
            raise InDoubt("it names no paper, so give one with --paper or with a filter")
        if importer.makes_ids and record.get("role") != "paper":
            record = _with_id(record, converted.known_by)
        is_guess = importer is LOOSE and not flags.is_raw_answer
        return Incoming(
            record, original, converted.known_by, converted.may_rename, is_guess, _mark(converted, original)
        )

    def _refusal(self, doubt: str, original: Original) -> Problem:
        """Originals that are refused for one cause share the shape of the first, which is then shown once."""
        problem = not_understood(original.value, doubt).problem()
        key = original.file.folder or original.file.path, problem.message
        return problem._replace(hint=self._shapes.setdefault(key, problem.hint))


def _mark(converted: Converted, original: Original) -> str:
    """By which it calls itself private. In a list of papers, "withdrawn" is said of the paper and not of its record."""
    for value in (converted.record, converted.known_by, original.value):
        mark = why_private(value) if isinstance(value, dict) else ""
        if mark and not (converted.record.get("role") == "paper" and "withdraw" in mark.lower()):
            return mark
    return ""


def _with_id(record: dict[str, Any], known_by: object) -> dict[str, Any]:
    """Its permanent address is made from this, so the recipe must never change."""
    made = hash_of_json([hash_of_json(known_by), _inner(record, "paper", "id"), _inner(record, "reviewer", "name")])
    named = {"id": made} | record
    return {key: named[key] for key in SCHEMA["properties"] if key in named}


def _inner(record: dict[str, Any], part: str, key: str) -> object:
    return record[part].get(key) if isinstance(record.get(part), dict) else None
