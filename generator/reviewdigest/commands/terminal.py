"""Problems, summaries and progress, as a person reads them."""

import io
import re
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

import click

from reviewdigest.counts import counted, in_units
from reviewdigest.engine.progress import Progress
from reviewdigest.problems import Problem, Severity
from reviewdigest.request import BROKEN_DRAFT, Report

T = TypeVar("T")

_MOST_OF_A_GROUP = {Severity.ERROR: 20, Severity.WARNING: 12, Severity.NOTICE: 8, Severity.NOTE: 8}
_MOST_IN_ALL = 100
_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTICE: "cyan", Severity.NOTE: "cyan"}
_SECONDS_BEFORE_A_BAR = 0.4
# A record can hold anything, and must not be able to steer the terminal.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


def tolerate_any_console() -> None:
    """A character that the console's encoding lacks is escaped, rather than ending the program."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def problem_lines(problems: Iterable[Problem], in_full: bool = False) -> Iterator[str]:
    """Problems with the same remedy form a group, which states it once, and which is summed up if it is long."""
    groups: dict[tuple[Severity, str], list[Problem]] = {}
    for problem in problems:
        groups.setdefault((problem.severity, problem.hint), []).append(problem)
    for severity, colour in _COLOURS.items():
        by_remedy = {hint: group for (level, hint), group in groups.items() if level is severity}
        if not by_remedy:
            continue
        yield click.style(counted(sum(map(len, by_remedy.values())), severity), fg=colour, bold=True)
        most = max(2, min(_MOST_OF_A_GROUP[severity], _MOST_IN_ALL // len(by_remedy)))
        for hint, group in by_remedy.items():
            lines = map(str, group) if in_full or len(group) <= most else _summary(group, most)
            yield from (_CONTROLS.sub(" ", line) for line in lines)
            if hint:
                yield click.style("\n".join(f"    {line.lstrip()}" for line in hint.split("\n")), dim=True)
        yield ""


def _summary(group: Sequence[Problem], most: int) -> Iterator[str]:
    """The commonest causes first, since one edit may mend all that have the same. Each error needs its own edit."""
    by_cause: dict[str, list[Problem]] = {}
    for problem in group:
        cause = str(problem) if problem.severity is Severity.ERROR else problem.cause or problem.message
        by_cause.setdefault(cause, []).append(problem)
    commonest = sorted(by_cause.items(), key=lambda item: len(item[1]), reverse=True)
    for cause, same in commonest[:most]:
        if len(same) == 1:
            yield str(same[0])
        else:
            yield f"{len(same):,} times: {cause}"
            if example := ": ".join(filter(None, (same[0].place, same[0].field))):
                yield f"  as in {example}"
    if rest := sum(len(same) for _, same in commonest[most:]):
        yield f"... and {rest:,} more like this"


def show_problems(problems: Iterable[Problem], in_full: bool = False) -> None:
    for line in problem_lines(problems, in_full):
        click.echo(line, err=True)


def worth_showing(report: Report) -> list[Problem]:
    return [problem for problem in report.problems if problem.severity is not Severity.NOTE]


def show_report(report: Report, seconds: float, place: str) -> None:
    problems = worth_showing(report)
    show_problems(problems)
    if len(problems) > min(_MOST_OF_A_GROUP.values()):
        click.echo("`reviewdigest check` lists every problem.", err=True)
    counts = Counter(problem.severity for problem in report.problems)
    if not report.ok:
        because = "" if counts[Severity.ERROR] else ", because --strict allows no warnings"
        click.secho(f"The build stopped{because}.", fg="red", err=True)
        return
    figures = [counted(report.pages, "page"), in_units(report.size), f"{seconds:.1f} s"]
    figures.append(counted(counts[Severity.WARNING], "warning"))
    built = click.style(f"Built {counted(report.reviews, 'review')}", fg="green", bold=True)
    click.echo(f"{built}{place}: {', '.join(figures)}.")
    if counts[Severity.ERROR]:
        click.echo(f"Skipped the records with the {counted(counts[Severity.ERROR], 'error')} listed above.")


def show_drafts(report: Report) -> None:
    broken = {(problem.file, problem.line) for problem in report.problems if problem.cause == BROKEN_DRAFT}
    if report.drafts or broken:
        line = f"{counted(report.drafts, 'draft')} {'waits' if report.drafts == 1 else 'wait'}"
        click.echo(f"{line}, and {len(broken):,} more cannot be read." if broken else f"{line}, and none is broken.")


def tally(problems: Sequence[Problem]) -> dict[str, int]:
    return {f"{severity}s": sum(problem.severity is severity for problem in problems) for severity in Severity}


class TerminalProgress(Progress):
    def track(self, items: Iterable[T], total: int, label: str) -> Iterator[T]:
        """The bar appears only in a terminal, and only once the work has proved long."""
        if not sys.stderr.isatty():
            yield from items
            return
        remaining, started = iter(items), time.monotonic()
        for done, item in enumerate(remaining):
            if time.monotonic() - started > _SECONDS_BEFORE_A_BAR:
                rest = chain([item], remaining)
                with click.progressbar(rest, total, f"{label:8}", file=sys.stderr, show_pos=True) as bar:
                    bar.update(done)
                    yield from bar
                return
            yield item

    def waiting(self) -> None:
        click.echo("Waiting for another build of this folder to finish...", err=True)
