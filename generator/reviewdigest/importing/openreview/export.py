"""OpenReview as an importer. It only gathers notes, since a forum may span files, and is stored when all are read."""

from collections.abc import Iterator

from reviewdigest.importing.importer import Converted, Original, Run
from reviewdigest.importing.openreview.notes import gather, is_note, notes_in
from reviewdigest.problems import Unreadable
from reviewdigest.records.marks import why_private
from reviewdigest.records.plain.table import is_plain


def recognises(original: Original, run: Run) -> bool:
    return any(notes_in(original.value))


def convert(original: Original, run: Run) -> Iterator[Converted]:
    values = original.value if isinstance(original.value, list) else [original.value]
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    objects = [item for item in items if isinstance(item, dict)]
    flags = run.flags
    if flags.is_raw_answer:
        hint = "Leave out --model. To mark the reviewers that are models, use --machine."
        raise Unreadable("this is an OpenReview export, and no model's answer", hint)
    for wrapper in objects:
        mark = "" if is_note(wrapper) or run.report.as_draft else why_private(wrapper)
        if mark and "withdraw" not in mark.lower():  # which is said of the paper
            raise Unreadable(f"this export says {mark}", "Add it with --draft, or remove that from it.")
    gather(original.value, original.file.path, run.forums)
    unused = {"--reviewer": flags.reviewer, "--paper": flags.paper_id or flags.paper_title, "--date": flags.date}
    run.report.overruled.update(flag for flag, value in unused.items() if value)
    if any(is_plain(item) or {"arxiv_id", "verdict"} <= item.keys() for item in objects):
        message = "records lie among this export's notes, and were not added"
        run.report.warn(message, "Put them in a file of their own, and add that.", original.file.path)
    yield from ()
