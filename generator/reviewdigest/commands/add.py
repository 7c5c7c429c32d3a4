"""`add`: any tool's reviews to readable records, with nothing private in them."""

from collections.abc import Sequence

import click

from reviewdigest.commands import terminal
from reviewdigest.engine.workspace import locked
from reviewdigest.identifiers import parse_paper_id
from reviewdigest.importing.ai_scientist.folders import Experiments, usual_first
from reviewdigest.importing.converting import Converter
from reviewdigest.importing.given import Given
from reviewdigest.importing.intake import Intake
from reviewdigest.importing.openreview.notes import Forum
from reviewdigest.importing.report import AddReport
from reviewdigest.importing.sources import REVIEWS, Source, find_sources, piped_input, read_source
from reviewdigest.model import one_line
from reviewdigest.problems import Failure, Unreadable, error, errors
from reviewdigest.records.dates import parse_date


def checked_flags(reviewer: str, machines: tuple[str, ...], paper: str, date: str) -> Given:
    reviewer, paper = (one_line(text.encode(errors="replace").decode()) for text in (reviewer, paper))
    is_id = parse_paper_id(paper) is not None
    if paper and not is_id and " " not in paper:
        remedy = "Give an arXiv id, a DOI, an OpenReview address, or the paper's title in quotes."
        raise click.BadParameter(f'"{paper}" is no paper\'s id. {remedy}', param_hint="--paper")
    try:
        moment = parse_date(date).isoformat().removesuffix("T00:00:00+00:00") if date else ""
    except Unreadable as fault:
        raise click.BadParameter(f"{fault.message}. {fault.hint}", param_hint="--date") from None
    return Given(reviewer, machines, paper if is_id else "", "" if is_id else paper, moment)


def add_reviews(paths: Sequence[str], given: Given, as_draft: bool) -> None:
    """Stores every sound record, then fails if any other had errors."""
    sources = usual_first(find_sources(paths))
    piped, account = piped_input(sources), AddReport(as_draft)
    with locked(REVIEWS, lambda: click.echo("Waiting for another `add` to finish...", err=True)):
        _add(sources, piped, given, account)
    if not account.found and not errors(account.problems):
        hint = "Name records, a model's JSON, OpenReview exports or AI Scientist folders."
        account.problems.append(error("found no records", hint, file=", ".join(paths)))
    for line in account.summary():
        click.echo(line)
    problems = list(dict.fromkeys(account.problems))
    if errors(problems):
        raise Failure(*problems)
    terminal.show_problems(problems)
    for line in account.advice():
        click.echo(line)


def _add(sources: list[Source], piped: bytes, given: Given, account: AddReport) -> None:
    progress = terminal.TerminalProgress()
    intake = Intake(given, account, progress)
    found: dict[str, Forum] = {}
    converter = Converter(given, intake, Experiments(sources), found, account)
    for source in progress.track(sources, len(sources), "Adding"):
        if intake.release(source):
            continue
        # A draft's file is removed on its release, which Windows refuses while it is open.
        pieces = read_source(source.file, piped, found)
        for equals in converter.records(source, iter(list(pieces)) if source.is_draft else pieces):
            account.found += len(equals)
            intake.add(equals)
    intake.finish(found)
