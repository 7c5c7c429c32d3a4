"""`add`: any tool's reviews to readable records, with nothing private in them."""

import datetime
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from reviewdigest.commands import terminal
from reviewdigest.commands.stored import read_inventory, taking_turns
from reviewdigest.encoding import text_of
from reviewdigest.folders import visible_files
from reviewdigest.identifiers import parse_paper_id
from reviewdigest.importing.adding import add
from reviewdigest.importing.ai_scientist.folders import usual_first
from reviewdigest.importing.flags import Flags
from reviewdigest.importing.inputs import find_inputs, lies_in
from reviewdigest.importing.jq.filtering import compiled
from reviewdigest.importing.own.other_digests import with_their_digests
from reviewdigest.importing.report import AddReport
from reviewdigest.model import one_line
from reviewdigest.problems import Failure, Problem, Unreadable, error, errors, shortened
from reviewdigest.project.discover import DRAFTS
from reviewdigest.records.dates import parse_date
from reviewdigest.records.split import NOT_READ, ONLY_JSON


def checked_flags(reviewer: str, machines: tuple[str, ...], paper: str, date: str, model: str, jq: str | None) -> Flags:
    reviewer, paper, model = (one_line(text.encode(errors="replace").decode()) for text in (reviewer, paper, model))
    if model and reviewer not in ("", model):
        raise click.UsageError("--model names the reviewer, so leave out --reviewer.")
    is_id = parse_paper_id(paper) is not None
    if paper and not is_id and " " not in paper:
        remedy = "Give an arXiv id, a DOI, an OpenReview address, or the paper's title in quotes."
        raise click.BadParameter(f'"{paper}" is no paper\'s id. {remedy}', param_hint="--paper")
    try:
        moment = parse_date(date).isoformat().removesuffix("T00:00:00+00:00") if date else ""
    except Unreadable as fault:
        raise click.BadParameter(f"{fault.message}. {fault.hint}", param_hint="--date") from None
    return Flags(
        reviewer=model or reviewer,
        machines=machines,
        paper_id=paper if is_id else "",
        paper_title="" if is_id else paper,
        date=moment or (datetime.date.today().isoformat() if model else ""),
        is_raw_answer=bool(model),
        jq="" if jq is None else _checked_filter(jq),
    )


def add_reviews(paths: Sequence[str], flags: Flags, as_draft: bool, dry_run: bool) -> None:
    """Stores every sound record, then fails if any other had errors."""
    files = usual_first(list(with_their_digests(find_inputs(paths))))
    report = AddReport(as_draft, is_dry_run=dry_run)
    with nullcontext() if dry_run else taking_turns():
        add(files, flags, read_inventory(), report, terminal.TerminalProgress())
    if all(lies_in(path, DRAFTS) for path in paths) and not files:
        click.echo("No draft is waiting.")
        return
    if not report.found and not errors(report.problems):
        report.problems.append(_nothing_found(paths, flags))
    for line in report.summary():
        click.echo(line)
    problems = list(dict.fromkeys(report.problems))
    terminal.show_problems(problems)
    if report.stored or report.held or not errors(problems):
        for line in report.advice():
            click.echo(line)
    if errors(problems):
        raise Failure()


def _checked_filter(written: str) -> str:
    try:
        data = Path(written[1:]).read_bytes() if written.startswith("@") else written.encode(errors="replace")
        program = text_of(data)
        if not program.strip():
            raise Unreadable("the filter is empty", "Write one, such as '{paper: {title}, summary: .text}'.")
        compiled(program)
    except OSError as fault:
        raise click.BadParameter(f"{written[1:]} cannot be read: {fault.strerror}.", param_hint="--jq") from None
    except Unreadable as fault:
        place = f"{written[1:]}: " if written.startswith("@") else ""
        raise click.BadParameter(f"{place}{fault.message}. {fault.hint}", param_hint="--jq") from None
    return program


def _nothing_found(paths: Sequence[str], flags: Flags) -> Problem:
    named = shortened(", ".join(paths), 200)
    kinds = Counter(NOT_READ.get(Path(file).suffix.lower()) for path in paths for file in visible_files(path))
    if flags.jq:
        return error("the filter yields nothing", "Check the keys that it reads, and what it selects.", file=named)
    if others := [kind for kind, _ in kinds.most_common() if kind]:
        return error(f"found no records, and {' and '.join(others)} files are not read", ONLY_JSON, file=named)
    return error(
        "found no records", "Name records, a model's JSON, OpenReview exports or AI Scientist folders.", file=named
    )
