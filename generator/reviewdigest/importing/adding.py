"""The story of one `add`: release the drafts that it names, convert and store the rest, and write it all at the end."""

import os
from collections.abc import Collection, Sequence

from reviewdigest.engine.progress import Progress
from reviewdigest.importing.converting import Converter
from reviewdigest.importing.drafts import open_store, release_draft, save
from reviewdigest.importing.flags import Flags
from reviewdigest.importing.importer import Run
from reviewdigest.importing.inputs import REVIEWS, InputFile, lies_in
from reviewdigest.importing.openreview.forums import ForumIntake
from reviewdigest.importing.openreview.notes import Forum
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.storing.arrival import Arrival
from reviewdigest.importing.storing.copies import follow_takedowns
from reviewdigest.importing.storing.intake import Intake
from reviewdigest.importing.storing.store import Store
from reviewdigest.library.inventory import Inventory
from reviewdigest.library.kin import Touches
from reviewdigest.library.reading import Record
from reviewdigest.problems import Failure, Unreadable, errors
from reviewdigest.project.discover import CONTENT
from reviewdigest.records.private import is_private

_NO_REPLIES = (
    'Export again with get_all_notes(…, details="replies"), and save vars(note): note.to_json() drops the replies.'
)


def add(files: Sequence[InputFile], flags: Flags, inventory: Inventory, report: AddReport, progress: Progress) -> None:
    store = open_store(inventory)
    report.broken = sorted({problem.file for problem in errors(inventory.survey.problems)})
    stored = _stored_in(files, inventory)
    # A record that lies in content/ by hand is converted like any other, and must not hold back its own copy.
    in_place = [record for records in stored.values() for record in records if _is_converted_in_place(record)]
    for record in in_place:
        store.forget(record)
        report.warn("a build would read this beside its converted copy", "Move it out of content/.", record.file)
    touches = Touches(inventory.with_ledger(store.ledger), apart_from=in_place)
    intake = Intake(store, touches, flags, report)

    originals = []
    for file in files:
        drafts = [record for record in stored.get(file, ()) if record.head.is_draft]
        if drafts or (file in stored and stored[file][0] not in in_place):
            report.found += len(stored[file])
            report.repeated += len(stored[file]) - len(drafts)
            _release(drafts, intake, is_named=not file.folder)
        else:
            originals.append(file)

    run = Run(flags, report)
    converter = Converter(run, originals, progress)
    for digest in converter.digests.values():
        store.ledger.withhold_all(digest.withheld)
        intake.shown_elsewhere.update(digest.shown)
    copies: list[Arrival] = []
    for file in progress.track(originals, len(originals), "Adding"):
        for equals in converter.records(file):
            copies += intake.add(equals)
    forums = ForumIntake(intake)
    for forum in progress.track(run.forums.values(), len(run.forums), "Forums"):
        forums.add_export(forum)
    for copy in sorted(copies, key=lambda copy: not copy.head.is_review):
        forums.add_copy(copy)
    report.found += len(run.forums)
    follow_takedowns(intake.shown_elsewhere, store, report)

    _warn_of_missing_replies(run.forums.values(), store, report)
    _warn_of_private_fields(inventory, report)
    if not report.is_dry_run:
        save(store, report)


def _stored_in(files: Sequence[InputFile], inventory: Inventory) -> dict[InputFile, list[Record]]:
    """The digest's own records that the command names."""
    own = {os.path.realpath(file.path): file for file in files if file.is_draft or file.is_in_content}
    found: dict[InputFile, list[Record]] = {}
    for record in inventory.all_records() if own else ():
        if file := own.get(os.path.realpath(record.file)):
            found.setdefault(file, []).append(record)
    return found


def _is_converted_in_place(record: Record) -> bool:
    return not (record.head.is_draft or record.head.imported or lies_in(record.file, REVIEWS))


def _release(drafts: Sequence[Record], intake: Intake, is_named: bool) -> None:
    """Naming a folder releases only the drafts that are not held."""
    report = intake.report
    for record in drafts:
        draft = intake.touches.draft(record)
        if report.as_draft:
            report.repeated += 1
        elif draft.held and not is_named:
            report.held.append((record.file, draft.held))
        else:
            try:
                release_draft(record, intake.store, report, intake.flags)
            except Failure as failure:
                report.problems += [problem.at(record.file, record.line) for problem in failure.problems]
            except Unreadable as fault:
                report.problems.append(fault.problem().at(record.file, record.line))


def _warn_of_missing_replies(forums: Collection[Forum], store: Store, report: AddReport) -> None:
    for forum in forums:
        if forum.notes.keys() != {forum.id} or any(record.head.is_review for record in store.of_forum(forum.id)):
            return
    if forums:
        first = min(forum.file for forum in forums)
        report.warn("this export holds submissions, but no review or reply", _NO_REPLIES, first)


def _warn_of_private_fields(inventory: Inventory, report: AddReport) -> None:
    hint = "Move this file out of content/ before you push. `reviewdigest add` stores a copy without them."
    for problem in inventory.survey.problems:
        if problem.file.startswith(CONTENT) and is_private(problem.field.split(".")[-1]):
            report.warn("this file still holds private fields", hint, problem.file)
