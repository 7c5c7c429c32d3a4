"""`fetch`: fill `content/papers.jsonl`, from arXiv's API or its bulk snapshot."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import click

from reviewdigest.commands import terminal
from reviewdigest.commands.fetch.arxiv import Arxiv
from reviewdigest.commands.fetch.paper_store import PaperStore
from reviewdigest.commands.fetch.snapshot import snapshot_papers
from reviewdigest.commands.stored import read_stored
from reviewdigest.counts import counted
from reviewdigest.engine.workspace import cache_folder, locked
from reviewdigest.problems import Failure, Problem, Severity, error, errors
from reviewdigest.project.arxiv_rows import ArxivRow
from reviewdigest.project.discover import CONTENT, PAPERS

STORE = Path(CONTENT, PAPERS)
_AS_REVIEWED = ("title", "authors", "categories", "abstract")
_AS_OF_TODAY = ("latest_version", "journal_ref", "doi")


def fetch_papers(snapshot: str | None, refresh: bool) -> None:
    problems: list[Problem] = []
    reviewed = _reviewed_versions(problems)
    progress = terminal.TerminalProgress()
    with locked(cache_folder(Path.cwd()) / "fetch", progress.waiting):
        store = PaperStore(STORE)
        named = {name for name, row in store.rows.items() if row.title}
        # A stored title is kept, so a paper that has one needs no particular version.
        wanted = {
            name: None if name in named else reviewed[name] for name in sorted(reviewed) if refresh or name not in named
        }
        if not wanted:
            terminal.show_problems(problems)
            done = f"{STORE} already names every paper. To look for later versions, add --refresh."
            click.echo(done if reviewed else "No review is of an arXiv paper, so there is nothing to fetch.")
            return
        if snapshot:
            arrivals = snapshot_papers(snapshot, wanted, problems)
        else:
            click.echo(f"Asking arXiv for {counted(len(wanted), 'paper')}...")
            arrivals = Arxiv(lambda message: click.echo(message, err=True), problems).papers(wanted)
        try:
            saved = sum(progress.track(_save(arrivals, store, may_be_old=bool(snapshot)), len(wanted), "Papers"))
        finally:
            terminal.show_problems(problems)
    click.echo(f"Saved {counted(saved, 'paper')} in {STORE}.")


def _reviewed_versions(problems: list[Problem]) -> dict[str, int | None]:
    """Of several reviews of a paper, that of its latest version counts, and a draft only if none is live."""
    stored = read_stored()
    if not stored.records:
        hint = "Run `reviewdigest add FILE...` in the digest's folder first."
        raise Failure(*errors(stored.problems) or [error("found no records", hint, file=CONTENT)])
    if unread := len(errors(stored.problems)):
        message = f"{counted(unread, 'error')} kept records from being read"
        problems.append(Problem(Severity.WARNING, message, "Run `reviewdigest check`."))
    heads = [record.head for record in stored.records if record.head.paper.scheme == "arxiv"]
    heads.sort(key=lambda head: (head.is_review, not head.is_draft, head.paper_version or 0))
    return {head.paper.value: head.paper_version for head in heads}


def _save(arrivals: Iterable[Mapping[str, ArxivRow]], store: PaperStore, may_be_old: bool) -> Iterator[bool]:
    """Each batch is saved as it arrives. Yields, for each paper, whether anything was new."""
    for rows in filter(None, arrivals):
        store.notice_edits()
        news = {name: _news(row, store.rows.get(name), may_be_old) for name, row in rows.items()}
        store.save({name: fields for name, fields in news.items() if fields})
        yield from map(bool, news.values())


def _news(row: ArxivRow, stored: ArxivRow | None, may_be_old: bool) -> dict[str, object]:
    """The keys to set. What the editor may have corrected is kept, and nothing is blanked."""
    if stored is None:
        known = [key for key in _AS_OF_TODAY if getattr(row, key)]
        return {key: getattr(row, key) for key in (*_AS_REVIEWED, *known)}
    keys = [] if stored.title else [key for key in _AS_REVIEWED if not getattr(stored, key)]
    if not (may_be_old and row.latest_version and row.latest_version < (stored.latest_version or 0)):
        keys += [key for key in _AS_OF_TODAY if getattr(row, key) != getattr(stored, key)]
    return {key: getattr(row, key) for key in keys if getattr(row, key)}
