"""Jobs to bytes."""

import uuid
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from markupsafe import Markup
from msgspec import msgpack

from reviewdigest import urls
from reviewdigest.counts import counted
from reviewdigest.engine.jobs import Bench
from reviewdigest.hashes import hash_of
from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.model import Text
from reviewdigest.model.dates import timestamp
from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Review
from reviewdigest.problems import Problem
from reviewdigest.site.exports import citations, rows, tables
from reviewdigest.site.formulas import Formulas, Pending
from reviewdigest.site.frame import Frame
from reviewdigest.site.jobs import Card, PageJob, PaperJob, Rendered
from reviewdigest.site.pages.review import History, ReviewPage
from reviewdigest.site.pages.threads import threads
from reviewdigest.site.pages.view import PaperView
from reviewdigest.site.search.entry import search_entry
from reviewdigest.site.search.texts import searchable
from reviewdigest.site.wording import Wording, sentence_case
from reviewdigest.site.writer import Sheet, Writer
from reviewdigest.theme.catalogue import UNTRANSLATED
from reviewdigest.theme.language import Language
from reviewdigest.theme.templates import ROOT, Templates
from reviewdigest.version import VERSION

_REVIEW = msgpack.Decoder(Review)
_EXPORTS = citations.bibtex, citations.paper_bibtex, citations.coins, citations.checklist, citations.structured_data


class Renderer:
    def __init__(self, frame: Frame) -> None:
        self._frame, self._language = frame, Language(frame.catalogue)
        self._wording = Wording(frame.settings, self._language)
        self._settings = self._wording.settings
        # Exports are read by programs, so they are in English whatever the site's language.
        self._english = (
            self._wording if frame.catalogue == UNTRANSLATED else Wording(frame.settings, Language(UNTRANSLATED))
        )
        self._writer = Writer(frame.settings.macros)
        self._formulas = Formulas(frame)
        navigation = self._navigation()
        self._tabs = {path for _, path in navigation}
        shared = {
            "site": self._settings,
            "frame": frame,
            "holds": frame,  # as editors' copies of older templates call it
            "language": self._language,
            "wording": self._wording,
            "urls": urls,
            "navigation": navigation,
            "custom_styles": frame.custom_styles,
            "version": VERSION,
        }
        functions = (
            *_EXPORTS,
            counted,
            timestamp,
            sentence_case,
            parse_arxiv_id,
            self.view,
            self.feed_id,
            self.tab,
            self.letter,
        )
        filters = self._writer.filters() | {function.__name__: function for function in functions}
        filters |= {name: getattr(self._language, name) for name in ("day", "month", "week", "number", "percent")}
        self.templates = Templates(frame.templates, self._language, shared, filters)

    def view(self, paper: Paper) -> PaperView:
        return PaperView(paper, self._wording, self._writer, self._english)

    def tab(self, path: str) -> str:
        """The entry of the navigation that a page marks, if any."""
        return path if path in self._tabs else ""

    def letter(self, text: Text) -> Markup:
        """The editor's Markdown for feeds and e-mail."""
        return self._writer.letter(text, f"{self._settings.base_url}/")

    def feed_id(self, path: str) -> str:
        """It does not depend on the site's address, so that readers see the same feed after a move."""
        return uuid.uuid5(
            uuid.NAMESPACE_URL, f"reviewdigest:{self._settings.site_id or self._settings.title}/{path}"
        ).urn

    def card(self, paper: Paper) -> Callable[[], Card]:
        self._writer.sheet = Sheet()
        pending = self._pending("excerpts/card.html", {"paper": self.view(paper)})
        return lambda: Card(html := self._formulas.filled(pending), hash_of(html))

    def page(self, job: PageJob, bench: Bench) -> Callable[[], tuple[Problem, ...]]:
        excerpts = [
            Markup(html.decode()) for html in (*(card.html for card in job.cards), *map(bench.load, job.stored))
        ]
        pending = self._page(job.path, job.template, job.context | {"excerpts": excerpts})

        def end() -> tuple[Problem, ...]:
            self._write(job.path, pending, bench)
            # Texts from records are reported with their own pages.
            return tuple(problem for text, problem in self._formulas.problems(pending) if text.file)

        return end

    def paper(self, job: PaperJob, bench: Bench) -> Callable[[], Rendered]:
        paper = self.view(job.paper)
        wholes = {name: _REVIEW.decode(bench.load(name)) for name in job.needs()}
        posts = threads(job.paper, wholes)
        pages = [
            ReviewPage(view, wholes[view.head.content], posts.get(view.head.content, []), paper)
            for view in paper.reviews
        ]
        current = sorted((page for page in pages if page.view.is_current), key=lambda page: page.view.name.casefold())
        published = [page for page in pages if page.view.head.standing != "waiting"]
        context = {
            "paper": paper,
            "history": History(paper),
            "discussion": posts.get(None, []),
            "related": [(Markup(neighbour.card.html.decode()), neighbour.terms) for neighbour in job.neighbours],
        }
        by_path = {
            page.view.path: self._page(page.view.path, "paper.html", context | {"page": page, "review": page.flat})
            for page in pages
        }
        if paper.is_panel:
            by_path[paper.path] = self._page(paper.path, "panel.html", context | {"columns": current})
        if len(pages) > 1:  # what follows repeats their texts, whose problems are not the last page's
            self._writer.sheet = Sheet()
        for path in _forwarding(paper):
            by_path[path] = self._pending("forward.html", {"paper": paper, "path": path})
        tested = [page for page in published if _has_a_test(page)]
        falsifier = self._pending("excerpts/falsifier.html", context | {"pages": tested}) if tested else None
        split = self._pending("excerpts/split.html", context) if paper.is_split else None
        entry = (
            bench.keep(search_entry(searchable(paper, current, posts.get(None, [])))) if self._settings.search else b""
        )
        lines = tables.rows(rows.paper_row(paper.in_english), [rows.review_row(page.in_english) for page in published])

        def end() -> Rendered:
            for path, pending in by_path.items():
                self._write(path, pending, bench)
            kept = [bench.keep(self._formulas.filled(pending)) if pending else b"" for pending in (falsifier, split)]
            return Rendered(self._problems(paper, by_path, wholes), kept[0], kept[1], entry, lines)

        return end

    def _problems(
        self, paper: PaperView, by_path: Mapping[str, Pending], wholes: Mapping[bytes, Review]
    ) -> dict[bytes, tuple[Problem, ...]]:
        """Each goes to the record that holds its text. The side-by-side page adds only what no review's page has."""
        replies = [(forum.content, reply) for forum in paper.paper.forums for reply in wholes[forum.content].replies]
        owners = {text: name for name, reply in replies for text in (reply.title, reply.text)}
        shown: dict[str, bytes] = {paper.path: b""} | {view.path: view.head.content for view in paper.reviews}
        found: dict[bytes, list[Problem]] = {}
        for path, content in shown.items():
            for text, problem in self._formulas.problems(by_path[path]):
                if owner := owners.get(text, content) or (text.file and paper.lead.head.content):
                    found.setdefault(owner, []).append(problem)
        return {name: tuple(problems) for name, problems in found.items()}

    def _navigation(self) -> list[tuple[str, str]]:
        frame, settings, gettext = self._frame, self._settings, self._language.gettext
        links = [
            (gettext("Latest"), urls.HOME, True),
            (gettext("Issues"), urls.ISSUES, frame.has_issues),
            (gettext("Topics"), urls.TOPICS, frame.has_topics),
            (gettext("Verdicts"), urls.VERDICTS, True),
            (gettext("Keywords"), urls.KEYWORDS, settings.shows("keywords")),
            (gettext("Falsifiers"), urls.FALSIFIERS, settings.shows("falsifier")),
            (gettext("Search"), urls.SEARCH, settings.search),
            (gettext("Saved"), urls.SAVED, True),
            *((self._writer.plain(title), path, True) for title, path in frame.pages),
            (gettext("About"), urls.ABOUT, True),
        ]
        return [(label, path) for label, path, is_shown in links if is_shown]

    def _page(self, path: str, template: str, context: dict[str, Any]) -> Pending:
        self._writer.sheet = Sheet()
        return self._pending(template, context | {"path": path})

    def _pending(self, template: str, context: dict[str, Any]) -> Pending:
        return self._formulas.pending(self.templates.render(template, context), self._writer.sheet)

    def _write(self, path: str, pending: Pending, bench: Bench) -> None:
        root = urls.root_from(path, self._settings.base_url)
        bench.write(path, self._formulas.filled(pending).replace(ROOT.encode(), root.encode()))


def _forwarding(paper: PaperView) -> Iterator[str]:
    """The permanent addresses that lead on to the paper's page, so that the site does not double."""
    if not paper.is_panel:
        yield paper.lead.permanent_path
    yield from (urls.review(paper.paper.id, *address) for address in paper.paper.shared_tags)


def _has_a_test(page: ReviewPage) -> bool:
    """An earlier review stays on the board once its falsifier has been run."""
    return bool(page.view.outcome or (page.view.is_current and (page.flat.falsifier or page.flat.proposed_test)))
