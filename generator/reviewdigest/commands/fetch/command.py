"""`fetch`: fill `content/papers.jsonl`, from arXiv's API or its bulk snapshot."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import click

from reviewdigest.commands import terminal
from reviewdigest.commands.fetch.arxiv import Arxiv
from reviewdigest.commands.fetch.snapshot import snapshot_papers
from reviewdigest.commands.stored import read_stored
from reviewdigest.counts import counted
from reviewdigest.engine.workspace import cache_folder, locked
from reviewdigest.model.review import Head
from reviewdigest.problems import Failure, Problem, Severity, error, errors
from reviewdigest.project.arxiv_rows import ArxivRow
from reviewdigest.project.discover import CONTENT
from reviewdigest.project.paper_store import DRAFT_ROWS, LIVE_ROWS, PaperStore, release_rows

_AS_REVIEWED = ("title", "authors", "categories", "abstract")
_AS_OF_TODAY = ("latest_version", "journal_ref", "doi")


def fetch_papers(snapshot: str | None, refresh: bool) -> None:
    problems: list[Problem] = []
    reviews = _leading_reviews(problems)
    progress = terminal.TerminalProgress()
    with locked(cache_folder(Path.cwd()) / "fetch", progress.waiting):
        stores = _stores(reviews)
        wanted: dict[str, int | None] = {}
        for name, store in sorted(stores.items()):
            if name not in store.rows or not store.rows[name].title:
                wanted[name] = reviews[name].paper_version
            elif refresh:
                wanted[name] = None  # a stored title is kept, so no particular version is needed
        if not wanted:
            terminal.show_problems(problems)
            done = f"Every paper is named in {_files(stores.values())}. To look for later versions, add --refresh."
            click.echo(done if reviews else "No review is of an arXiv paper, so there is nothing to fetch.")
            return
        if snapshot:
            arrivals = snapshot_papers(snapshot, wanted, problems)
        else:
            click.echo(f"Asking arXiv for {counted(len(wanted), 'paper')}...")
            arrivals = Arxiv(lambda message: click.echo(message, err=True), problems).papers(wanted)
        try:
            saved = sum(progress.track(_save(arrivals, stores, may_be_old=bool(snapshot)), len(wanted), "Papers"))
        finally:
            terminal.show_problems(problems)
    click.echo(f"Saved {counted(saved, 'paper')} in {_files(stores[name] for name in wanted)}.")


def _leading_reviews(problems: list[Problem]) -> dict[str, Head]:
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
    return {head.paper.value: head for head in heads}


def _stores(reviews: Mapping[str, Head]) -> dict[str, PaperStore]:
    """The file for each paper's row. A paper that has only drafts has it among them, which git does not see."""
    release_rows(Path(), [name for name, head in reviews.items() if not head.is_draft])
    live, drafts = PaperStore(LIVE_ROWS), PaperStore(DRAFT_ROWS)
    stores = {name: drafts if head.is_draft and name not in live.rows else live for name, head in reviews.items()}
    rules = DRAFT_ROWS.with_name(".gitignore")
    if drafts in stores.values() and not rules.exists():
        rules.parent.mkdir(exist_ok=True)
        rules.write_text("*\n")
    return stores


def _files(stores: Iterable[PaperStore]) -> str:
    return " and ".join(sorted({str(store.file) for store in stores}))


def _save(
    arrivals: Iterable[Mapping[str, ArxivRow]], stores: Mapping[str, PaperStore], may_be_old: bool
) -> Iterator[bool]:
    """Each batch is saved as it arrives. Yields, for each paper, whether anything was new."""
    for rows in arrivals:
        for store in {stores[name] for name in rows}:
            store.notice_edits()
            own = {name: row for name, row in rows.items() if stores[name] is store}
            news = {name: _news(row, store.rows.get(name), may_be_old) for name, row in own.items()}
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
