"""An issue as Markdown, for chat: absolute links, and math in plain form."""

from collections.abc import Sequence

from reviewdigest import urls
from reviewdigest.site.exports.blurb import blurb_heading, blurb_lines
from reviewdigest.site.lists.issues import Issue
from reviewdigest.site.pages.view import PaperView
from reviewdigest.text.output.to_markdown import escape_markdown


def issue_as_markdown(issue: Issue, papers: Sequence[PaperView]) -> str:
    writer, settings, language = papers[0].writer, papers[0].settings, papers[0].language
    gettext, shown, days = language.gettext, papers[0].wording.shown, language.week(issue.week)
    mix = ", ".join(f"{shown(share.verdict).label} {language.number(share.papers)}" for share in issue.mix)
    tally = language.ngettext("%(num)s paper: %(verdicts)s", "%(num)s papers: %(verdicts)s", issue.papers, verdicts=mix)
    parts = [
        f"# {_text(writer.plain(issue.title) or gettext('Reviews of %(week)s', week=days))}",
        _text(f"{settings.title} · {days} · {tally}"),
        writer.letter_markdown(issue.introduction, f"{settings.base_url}/") if issue.introduction else "",
        *(_paper(paper, number < issue.picks) for number, paper in enumerate(papers)),
        f"[{_text(gettext('Read this issue on the site'))}]({settings.base_url}/{urls.issue(issue.week)})",
    ]
    return language.unmarked("\n\n".join(filter(None, parts)))


def _paper(paper: PaperView, is_pick: bool) -> str:
    gettext = paper.language.gettext
    pick = _text(gettext("Editor’s pick")) + " · " if is_pick else ""
    lines = [
        f"- **{_text(line.label)}** {_text(line.text)}" if line.label else f"- {_text(line.text)}"
        for line in blurb_lines(paper, has_heading=True)
    ]
    return "\n".join([f"## {pick}[{_text(blurb_heading(paper))}]({paper.url})\n", *lines])


def _text(plain: str) -> str:
    """Brackets too, since it may stand inside a link."""
    return "\\]".join("\\[".join(map(escape_markdown, part.split("["))) for part in plain.split("]"))
