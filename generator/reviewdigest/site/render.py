"""Jobs to bytes."""

import uuid
from collections.abc import Iterator, Mapping
from typing import Any

from markupsafe import Markup
from msgspec import msgpack

from reviewdigest import __version__, urls
from reviewdigest.engine.jobs import Bench
from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.model import Text
from reviewdigest.model.paper import Paper
from reviewdigest.model.review import Review
from reviewdigest.problems import Problem
from reviewdigest.site import exports, summaries, tables, wording
from reviewdigest.site.jobs import PageJob, PaperJob, Rendered
from reviewdigest.site.kit import Site
from reviewdigest.site.review_page import History, ReviewPage
from reviewdigest.site.search_entry import search_entry
from reviewdigest.site.threads import threads
from reviewdigest.site.view import PaperView
from reviewdigest.site.writer import Sheet, Writer
from reviewdigest.text.formula import Formula
from reviewdigest.text.katex import Typeset, Typesetter
from reviewdigest.theme.templates import ROOT, Templates

_REVIEW = msgpack.Decoder(Review)
_WORDING = wording.day, wording.month, wording.week, wording.timestamp, wording.counted, wording.sentence_case
_EXPORTS = exports.bibtex, exports.paper_bibtex, exports.coins, exports.checklist, exports.structured_data


class Renderer:
    def __init__(self, site: Site) -> None:
        self._site, self._settings = site, site.settings
        self._writer = Writer(site.settings.macros)
        self._typesetter = Typesetter(site.settings.macros)
        self._typeset: dict[Formula, Typeset] = {}  # for the job in hand
        navigation = self._navigation()
        self._tabs = {path for _, path in navigation}
        shared = {
            "site": site.settings,
            "holds": site,
            "urls": urls,
            "navigation": navigation,
            "custom_styles": site.custom_styles,
            "version": __version__,
        }
        functions = *_WORDING, *_EXPORTS, parse_arxiv_id, self.view, self.feed_id, self.tab, self.letter
        filters = self._writer.filters() | {function.__name__: function for function in functions}
        self.templates = Templates(site.templates, shared, filters)

    def view(self, paper: Paper) -> PaperView:
        return PaperView(paper, self._settings, self._writer)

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

    def card(self, paper: Paper) -> bytes:
        self._start_sheet()
        return self._render("excerpts/card.html", {"paper": self.view(paper)})

    def page(self, job: PageJob, bench: Bench) -> tuple[Problem, ...]:
        self._start_sheet()
        excerpts = [*(card.html for card in job.cards), *map(bench.load, job.stored)]
        self._write(bench, job.path, job.template, job.context | {"excerpts": [Markup(e.decode()) for e in excerpts]})
        # Texts from records are reported with their own pages.
        return tuple(problem for text, problem in self._writer.sheet.problems(self._typeset) if text.file)

    def paper(self, job: PaperJob, bench: Bench) -> Rendered:
        paper = self.view(job.paper)
        wholes = {name: _REVIEW.decode(bench.load(name)) for name in job.needs()}
        posts = threads(job.paper, wholes)
        pages = [
            ReviewPage(view, wholes[view.filed.content], posts.get(view.filed.content, []), paper)
            for view in paper.reviews
        ]
        current = sorted((page for page in pages if page.view.is_current), key=lambda page: page.view.name.casefold())
        context = {
            "paper": paper,
            "history": History(paper),
            "discussion": posts.get(None, []),
            "related": [(Markup(neighbour.card.html.decode()), neighbour.terms) for neighbour in job.neighbours],
        }
        problems: dict[bytes, list[Problem]] = {}
        for page in pages:
            self._start_sheet()
            self._write(bench, page.view.path, "paper.html", context | {"page": page, "review": page.flat})
            self._note_problems(page.view.filed.content, job.paper, wholes, problems)
        if paper.is_panel:
            self._start_sheet()
            self._write(bench, paper.path, "panel.html", context | {"columns": current})
            self._note_problems(None, job.paper, wholes, problems)
        for path in _forwarding(paper):
            self._write(bench, path, "forward.html", {"paper": paper})

        published = [page for page in pages if page.view.filed.standing != "waiting"]
        tested = [page for page in published if _has_a_test(page)]
        return Rendered(
            problems={name: tuple(found) for name, found in problems.items()},
            falsifier=bench.keep(self._render("excerpts/falsifier.html", context | {"pages": tested}))
            if tested
            else b"",
            split=bench.keep(self._render("excerpts/split.html", context)) if paper.is_split else b"",
            search_entry=bench.keep(search_entry(summaries.searchable(paper, current)))
            if self._settings.search
            else b"",
            rows=tables.rows(summaries.paper_row(paper), list(map(summaries.review_row, published))),
        )

    def _note_problems(
        self, shown: bytes | None, paper: Paper, wholes: Mapping[bytes, Review], found: dict[bytes, list[Problem]]
    ) -> None:
        """Each goes to the record that holds its text. `shown` is None for a page that repeats several reviews."""
        if not (problems := list(self._writer.sheet.problems(self._typeset))):
            return
        replies = [(forum.content, reply) for forum in paper.forums for reply in wholes[forum.content].replies]
        owners = {text: name for name, reply in replies for text in (reply.title, reply.text)}
        for text, problem in problems:
            if owner := owners.get(text, shown) or (text.file and paper.reviews[0].content):
                found.setdefault(owner, []).append(problem)

    def _navigation(self) -> list[tuple[str, str]]:
        site, settings = self._site, self._settings
        links = [
            ("Latest", urls.HOME, True),
            ("Issues", urls.ISSUES, site.has_issues),
            ("Topics", urls.TOPICS, site.has_topics),
            ("Verdicts", urls.VERDICTS, True),
            ("Keywords", urls.KEYWORDS, settings.shows("keywords")),
            ("Falsifiers", urls.FALSIFIERS, settings.shows("falsifier")),
            ("Search", urls.SEARCH, settings.search),
            ("Saved", urls.SAVED, True),
            *((self._writer.plain(title), path, True) for title, path in site.pages),
            ("About", urls.ABOUT, True),
        ]
        return [(label, path) for label, path, is_shown in links if is_shown]

    def _start_sheet(self) -> None:
        self._writer.sheet, self._typeset = Sheet(), {}

    def _write(self, bench: Bench, path: str, template: str, context: dict[str, Any]) -> None:
        root = urls.root_from(path, self._settings.base_url)
        bench.write(path, self._render(template, context | {"path": path}).replace(ROOT.encode(), root.encode()))

    def _render(self, template: str, context: dict[str, Any]) -> bytes:
        """The page holds a stand-in for each formula, so that all of them go to KaTeX together."""
        data = self.templates.render(template, context).encode()
        if b"\x02" not in data:
            return data
        in_browser = self._settings.math == "browser"
        formulas = dict.fromkeys(self._writer.sheet.formulas())
        if self._site.verify_math or not in_browser:
            self._typeset |= self._typesetter.typeset(formula for formula in formulas if formula not in self._typeset)
        markup = {
            formula.stand_in()[1:-1].encode(): formula.browser_html().encode()
            if in_browser
            else self._typeset[formula].html
            for formula in formulas
        }
        parts = data.replace(b"\x03", b"\x02").split(b"\x02")
        # A stand-in that a template's own filter has altered is shown as its source.
        parts[1::2] = [markup.get(key) or Formula.from_stand_in(key).failed_html().encode() for key in parts[1::2]]
        return b"".join(parts)


def _forwarding(paper: PaperView) -> Iterator[str]:
    """The permanent addresses that lead on to the paper's page, so that the site does not double."""
    if not paper.is_panel:
        yield paper.lead.permanent_path
    yield from (urls.review(paper.paper.id, *address) for address in paper.paper.shared_tags)


def _has_a_test(page: ReviewPage) -> bool:
    """An earlier review stays on the board once its falsifier has been run."""
    return bool(page.view.outcome or (page.view.is_current and (page.flat.falsifier or page.flat.proposed_test)))
