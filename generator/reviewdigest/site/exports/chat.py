"""An issue as Markdown, for chat: absolute links, math in plain form, and no mention that the editor did not write."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from reviewdigest import urls
from reviewdigest.model.paper import Paper
from reviewdigest.site.exports.blurb import blurb_heading, issue_blurb
from reviewdigest.site.exports.letter import letter_markdown
from reviewdigest.site.exports.news import Told, dotted, news_heading, told, untitled
from reviewdigest.site.lists.issues import Item, WholeIssue
from reviewdigest.site.pages.view import PaperView
from reviewdigest.site.wording import Wording
from reviewdigest.site.writer import Writer
from reviewdigest.text.output.to_markdown import escape_markdown

# A link's address, or else the sign that opens a mention. An e-mail address and pass@1 summon nobody.
_MENTION = re.compile(r"(?P<address>\]\((?:https?|mailto):(?:\\.|[^\s)])*\))|(?<!\w)@|@(?=everyone|here)|<(?=[!#])")
_ZERO_WIDTH_SPACE = "\u200b"


def issue_as_markdown(whole: WholeIssue, view: Callable[[Paper], PaperView], wording: Wording) -> str:
    issue, items, _ = whole
    settings, language = wording.settings, wording.language
    gettext, days, plain = language.gettext, language.week(issue.week), Writer(settings.macros).plain
    mix = ", ".join(f"{wording.shown(share.verdict).label} {language.number(share.papers)}" for share in issue.mix)
    tally = language.ngettext("%(num)s paper: %(verdicts)s", "%(num)s papers: %(verdicts)s", issue.papers, verdicts=mix)
    body = [_paper(item, view(item.paper), items) for item in items if item.part == "pick"]
    if issue.news:
        body.append(f"## {_text(gettext('News of earlier papers'))}")
    for paper, news in groupby((item for item in items if item.step), key=lambda item: item.paper):
        body.append(f"### {_link(plain(news_heading(paper)), urls.paper(paper.id), wording)}")
        body.append("\n".join(_told(told(item.step, paper, wording), wording) for item in news if item.step))
    body += [_paper(item, view(item.paper), items) for item in items if item.part == "rest"]
    parts = [
        f"# {_text(plain(issue.title) or untitled(issue, wording))}",
        _text(dotted([settings.title, days if issue.title else "", tally if issue.papers else ""])),
        letter_markdown(issue.introduction, settings, is_document=True) if issue.introduction else "",
        _MENTION.sub(_defused, "\n\n".join(body)),
        _link(gettext("Read this issue on the site"), urls.issue(issue.week), wording),
    ]
    return language.unmarked("\n\n".join(filter(None, parts)))


def _paper(item: Item, paper: PaperView, items: Sequence[Item]) -> str:
    is_pick = item.part == "pick"
    pick = _text(paper.language.gettext("Editor’s pick")) if is_pick else ""
    parts = [f"## {dotted([pick, _link(blurb_heading(paper), paper.path, paper.wording)])}"]
    if item.why:
        label = paper.language.gettext("%(label)s:", label=paper.language.gettext("Why we picked it"))
        why = _labelled(f"**{_text(label)}**", letter_markdown(item.why, paper.settings))
        parts.append(textwrap.indent(why, "> ", lambda _: True))
    parts.append("\n".join(_lines(paper, is_pick, items)))
    return "\n\n".join(parts)


def _lines(paper: PaperView, is_pick: bool, items: Sequence[Item]) -> Iterator[str]:
    blurb = issue_blurb(paper, is_pick, items)
    for label, words, text in blurb.lines:
        opening = [f"**{_text(label)}**" if label else "", _text(words), "·" if words and text else ""]
        yield _list_item(" ".join(filter(None, opening)), letter_markdown(text, paper.settings) if text else "")
    yield from (_told(said, paper.wording) for said in blurb.since)
    yield from (f"- {_text(line)}" for line in blurb.small_print)


def _told(said: Told, wording: Wording) -> str:
    gettext = wording.language.gettext
    parts = [letter_markdown(said.text, wording.settings)] if said.text else []
    if said.evidence:
        parts.append(f"[{_text(gettext('See the evidence'))}]({re.sub(r'[()<>]', _percent_encoded, said.evidence)})")
    label = gettext("%(label)s:", label=said.label) if parts else said.label
    return _list_item(f"**{_text(label)}**", "\n\n".join(parts))


def _list_item(opening: str, markdown: str) -> str:
    return "- " + textwrap.indent(_labelled(opening, markdown), "  ").strip()


def _labelled(opening: str, markdown: str) -> str:
    """A text that starts with a word shares the opening's line. A list, a quotation or a table cannot."""
    gap = " " if re.match(r"[^\W\d_]|\[", markdown) else "\n\n"
    return f"{opening}{gap}{markdown}"


def _link(words: str, path: str, wording: Wording) -> str:
    return f"[{_text(words)}]({wording.settings.base_url}/{path})"


def _text(plain: str) -> str:
    """Brackets too, since it may stand inside a link."""
    return "\\]".join("\\[".join(map(escape_markdown, part.split("["))) for part in plain.split("]"))


def _defused(found: re.Match[str]) -> str:
    if found["address"]:
        return re.sub("@(?=everyone|here)", _percent_encoded, found[0])
    return found[0] + _ZERO_WIDTH_SPACE


def _percent_encoded(found: re.Match[str]) -> str:
    return f"%{ord(found[0]):02X}"
