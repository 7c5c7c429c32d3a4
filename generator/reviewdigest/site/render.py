"""Jobs to bytes."""

import uuid
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from reviewdigest import urls
from reviewdigest.engine.jobs import Bench
from reviewdigest.hashes import hash_of
from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.model.dates import timestamp
from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Head, Review
from reviewdigest.problems import Problem
from reviewdigest.site.exports import blurb, citations, rows, tables
from reviewdigest.site.exports.revision import paper_revision
from reviewdigest.site.formulas import Formulas, Pending
from reviewdigest.site.frame import Frame
from reviewdigest.site.jobs import Card, PageJob, PaperJob, Rendered
from reviewdigest.site.pages.body import Bodies
from reviewdigest.site.pages.history import History
from reviewdigest.site.pages.review_view import ReviewView
from reviewdigest.site.pages.view import PaperView
from reviewdigest.site.search.entry import search_entry
from reviewdigest.site.search.texts import searchable
from reviewdigest.site.wording import Wording, sentence_case
from reviewdigest.site.writer import Writer
from reviewdigest.theme.catalogue import UNTRANSLATED
from reviewdigest.theme.compiling import markup
from reviewdigest.theme.language import Language
from reviewdigest.theme.templates import Templates
from reviewdigest.version import VERSION

_PAPERS_PAGES = ("paper.html", "panel.html", "withdrawn.html")
_EXPORTS = citations.bibtex, citations.paper_bibtex, citations.coins, citations.checklist, citations.structured_data


class Renderer:
    def __init__(self, frame: Frame) -> None:
        self._frame, self._language = frame, Language(frame.catalogue)
        self._wording = Wording(frame.settings, self._language)
        self._settings = self._wording.settings
        # Exports are read by programs, so they are in English whatever the site's language.
        self._english = Wording(frame.settings, Language(UNTRANSLATED), is_for_exports=True)
        self._writer = Writer(frame.settings.macros, self._language.tag, self._language.direction)
        self._formulas = Formulas(frame)
        navigation = self._navigation()
        self._tabs = {path for _, path in navigation}
        shared = {
            "site": self._settings,
            "frame": frame,
            "contents": frame.contents,
            "language": self._language,
            "wording": self._wording,
            "urls": urls,
            "navigation": navigation,
            "custom_styles": frame.custom_styles,
            "version": VERSION,
        }
        functions = (
            *_EXPORTS,
            timestamp,
            sentence_case,
            parse_arxiv_id,
            self.view,
            self.feed_id,
            self.tab,
            self._wording.shown,
            self._wording.worded,
            self._wording.point_name,
            *blurb.FILTERS,
        )
        filters = self._writer.filters() | {function.__name__: function for function in functions}
        filters |= {name: getattr(self._language, name) for name in ("day", "month", "week", "number", "percent")}
        self.templates = Templates(frame.templates, self._language, shared, filters)

    def view(self, paper: Paper) -> PaperView:
        return PaperView(paper, self._wording, self._writer, self._english)

    def tab(self, path: str) -> str:
        """The entry of the navigation that a page marks, if any."""
        return path if path in self._tabs else ""

    def feed_id(self, path: str) -> str:
        """It does not depend on the site's address, so that readers see the same feed after a move."""
        return uuid.uuid5(
            uuid.NAMESPACE_URL, f"reviewdigest:{self._settings.site_id or self._settings.title}/{path}"
        ).urn

    def card(self, paper: Paper) -> Callable[[], Card]:
        self._writer.begin()
        pending = self._pending("excerpts/card.html", {"paper": self.view(paper)})
        return lambda: Card(html := self._formulas.filled(pending), hash_of(html))

    def page(self, job: PageJob, bench: Bench) -> Callable[[], tuple[Problem, ...]]:
        excerpts = [
            markup(html.decode()) for html in (*(card.html for card in job.cards), *map(bench.load, job.stored))
        ]
        pending = self._page(job.path, job.template, job.context | {"excerpts": excerpts})

        def end() -> tuple[Problem, ...]:
            self._write(job.path, pending, bench)
            # Texts from records are reported with their own pages.
            return tuple(problem for text, problem in self._formulas.problems(pending) if text.file)

        return end

    def paper(self, job: PaperJob, bench: Bench) -> Callable[[], Rendered]:
        bodies = Bodies(job.paper, bench.load)
        paper = PaperView(job.paper, self._wording, self._writer, self._english, bodies)
        related = [(markup(neighbour.card.html.decode()), neighbour.terms) for neighbour in job.neighbours]
        context = {"paper": paper, "history": History(paper), "related": related}
        by_path = {}
        for review, english in zip(paper.reviews, paper.in_english.reviews, strict=True):
            by_path[review.path] = self._page(review.path, "paper.html", context | {"review": review, "cited": english})
        if paper.is_panel:
            by_path[paper.path] = self._page(paper.path, "panel.html", context)
        self._writer.begin()  # what follows repeats their texts, whose problems are not the last page's
        for path in _forwarding(paper):
            by_path[path] = self._pending("forward.html", {"paper": paper, "path": path})
        tests = _with_tests(paper)
        falsifier = self._pending("excerpts/falsifier.html", context | {"tests": tests}) if tests else None
        split = self._pending("excerpts/split.html", context) if paper.is_split else None
        words = search_entry(searchable(paper)) if self._settings.search else b""
        entry = bench.keep(words) if words else b""
        lines = tables.lines_of(rows.rows_of(paper.in_english, paper_revision(job.paper, bodies.records)))

        def end() -> Rendered:
            for path, pending in by_path.items():
                self._write(path, pending, bench)
            kept = [bench.keep(self._formulas.filled(pending)) if pending else b"" for pending in (falsifier, split)]
            return Rendered(self._problems(paper, by_path, bodies.records), kept[0], kept[1], entry, len(words), lines)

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
        return [
            (self._writer.plain(link.name) or self._wording.page_name(link.path, self._frame.contents), link.path)
            for link in self._frame.navigation
        ]

    def _page(self, path: str, template: str, context: dict[str, Any]) -> Pending:
        self._writer.begin(is_editable=self._frame.is_preview and template in _PAPERS_PAGES)
        return self._pending(template, context | {"path": path})

    def _pending(self, template: str, context: dict[str, Any]) -> Pending:
        return self._formulas.pending(self.templates.render(template, context), self._writer.sheet)

    def _write(self, path: str, pending: Pending, bench: Bench) -> None:
        root = urls.root_from(path, self._settings.base_url)
        bench.write(path, self._formulas.filled(pending).replace(urls.ROOT.encode(), root.encode()))


def _forwarding(paper: PaperView) -> Iterator[str]:
    """The permanent addresses that lead on to the paper's page, so that the site does not double."""
    if not paper.is_panel:
        yield paper.lead.permanent_path
    yield from (urls.review(paper.paper.id, *address) for address in paper.paper.shared_tags)
    yield from sorted({path for review in paper.reviews for path in _former_paths(review.head)})


def _former_paths(head: Head) -> Iterator[str]:
    """An earlier release took some spellings of an id for another paper."""
    if head.former_paper:
        yield urls.paper(head.former_paper)
        yield urls.review(head.former_paper, head.paper_version, head.tag)


def _with_tests(paper: PaperView) -> list[ReviewView]:
    """The reviews on the falsifier board, tested ones first. An earlier one stays once its falsifier has been run."""
    untested = []
    for review in paper.published:
        fields = review.body.fields
        if review.is_current and not review.outcome and (fields["falsifier"] or fields["proposed_test"]):
            untested.append(review)
    return [*(review for review in paper.published if review.outcome), *untested]
