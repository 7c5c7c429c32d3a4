"""An issue as Markdown, for chat: absolute links, and math in plain form."""

from collections.abc import Iterator, Sequence

from reviewdigest import urls
from reviewdigest.counts import counted
from reviewdigest.site.lists.issues import Issue
from reviewdigest.site.pages.view import PaperView
from reviewdigest.text.output.to_markdown import escape_markdown


def issue_as_markdown(issue: Issue, papers: Sequence[PaperView]) -> str:
    writer, settings, days = papers[0].writer, papers[0].settings, papers[0].language.week(issue.week)
    mix = ", ".join(f"{share.verdict.label} {share.papers}" for share in issue.mix)
    parts = [
        f"# {_text(writer.plain(issue.title) or f'Reviews of {days}')}",
        _text(f"{settings.title} · {days} · {counted(issue.papers, 'paper')}: {mix}"),
        writer.letter_markdown(issue.introduction, f"{settings.base_url}/") if issue.introduction else "",
        *("\n".join(_paper(paper, number < issue.picks)) for number, paper in enumerate(papers)),
        f"[Read this issue on the site]({settings.base_url}/{urls.issue(issue.week)})",
    ]
    return "\n\n".join(filter(None, parts))


def _paper(paper: PaperView, is_pick: bool) -> Iterator[str]:
    writer, pick = paper.writer, "Editor’s pick: " if is_pick else ""
    yield f"## {pick}[{_text(paper.page_title)}]({paper.url})\n"
    for review in paper.current:
        name = f"{_text(review.name)}: " if paper.is_panel else ""
        yield f"- **{name}{_text(review.badge.label)}.** {_text(writer.plain_prose(review.head.finding))}".rstrip()
    if paper.paper.note:
        yield f"- Editor’s note: {_text(writer.plain_prose(paper.paper.note))}"
    by = f" by {paper.lead.authors}" if paper.lead.authors and not paper.is_panel else ""
    about = [paper.noun + by, paper.plain_title, paper.lead.label, *(mark.label for mark in paper.marks)]
    yield f"- {_text(' · '.join(filter(None, about)))}"


def _text(plain: str) -> str:
    """Brackets too, since it may stand inside a link."""
    return "\\]".join("\\[".join(map(escape_markdown, part.split("["))) for part in plain.split("]"))
