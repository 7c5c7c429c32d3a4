"""Jobs to staged files. A batch is drafted first, so that all its formulas go to KaTeX together."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from reviewdigest import __version__, urls
from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.output.stage import Stage
from reviewdigest.records.review import located, reread_review
from reviewdigest.records.split import read_piece
from reviewdigest.site import exports, wording
from reviewdigest.site.jobs import Excerpts, PageJob, Result, ReviewJob, Site
from reviewdigest.site.search_entry import Option, Searchable, search_entry
from reviewdigest.site.view import ReviewView
from reviewdigest.site.writer import Sheet, Writer
from reviewdigest.text.formula import Formula
from reviewdigest.text.katex import Typeset, Typesetter
from reviewdigest.theme.environment import ROOT
from reviewdigest.theme.templates import Templates


class _Draft(NamedTuple):
    path: str
    content: bytes
    sheet: Sheet
    record: bytes = b""
    excerpts: tuple[bytes, ...] = ()
    novelty: str = ""


class Renderer:
    def __init__(self, site: Site) -> None:
        self.site, self._settings = site, site.settings
        self._writer = Writer(site.settings.macros)
        self._typesetter = Typesetter(site.settings.macros)
        shared = {
            "site": site.settings,
            "urls": urls,
            "navigation": self._navigation(),
            "custom_styles": site.custom_styles,
            "version": __version__,
        }
        words = (wording.day, wording.month, wording.timestamp, wording.counted, wording.sentence_case)
        forms = (exports.bibtex, exports.checklist, exports.structured_data, parse_arxiv_id)
        self._templates = Templates(shared, self._writer.filters() | {f.__name__: f for f in (*words, *forms)})

    def render(self, jobs: Sequence[ReviewJob | PageJob], stage: Stage) -> list[Result]:
        drafts = []
        for job in jobs:
            self._writer.sheet = Sheet()
            drafts.append(self._review(job) if isinstance(job, ReviewJob) else self._page(job))
        in_browser = self._settings.math == "browser"
        formulas = dict.fromkeys(formula for draft in drafts for formula in draft.sheet.formulas())
        typeset = self._typesetter.typeset(formulas) if self.site.verify_math or not in_browser else {}
        markup = {
            formula.stand_in()[1:-1].encode(): formula.browser_html().encode() if in_browser else typeset[formula].html
            for formula in formulas
        }
        return [self._finish(draft, typeset, markup, stage) for draft in drafts]

    def _navigation(self) -> list[tuple[str, str]]:
        settings = self._settings
        return [
            ("Latest", urls.HOME),
            ("Verdicts", urls.VERDICTS),
            *[("Keywords", urls.KEYWORDS)] * settings.shows("keywords"),
            *[("Falsifiers", urls.FALSIFIERS)] * settings.shows("falsifier"),
            *[("Search", urls.SEARCH)] * settings.search,
            *[(self._writer.plain(title), path) for title, path in self.site.navigation],
            ("About", urls.ABOUT),
        ]

    def _review(self, job: ReviewJob) -> _Draft:
        record = read_piece(job.source, job.piece)
        view = ReviewView(reread_review(record), job, self._settings, self._writer)
        context = {"path": job.path, "view": view, "review": view.review}
        page = self._templates.render("paper.html", context)
        excerpts = () if view.superseded else self._excerpts(view, context)
        return _Draft(job.path, page, self._writer.sheet, record, excerpts, view.review.novelty)

    def _excerpts(self, view: ReviewView, context: dict[str, Any]) -> tuple[bytes, ...]:
        """In the order of `Excerpts`."""

        def rendered(name: str, wanted: object = True) -> bytes:
            return self._templates.render(f"excerpts/{name}", context) if wanted else b""

        fields = exports.card_fields(view)
        return (
            rendered("card.html"),
            rendered("falsifier.html", view.review.falsifier or view.review.proposed_test),
            rendered("split.html", view.split),
            rendered("feed_entry.xml", self._settings.base_url),
            exports.csv_row(fields),
            exports.json_row(fields),
            search_entry(_searchable(view)) if self._settings.search else b"",
        )

    def _page(self, job: PageJob) -> _Draft:
        """`job.excerpts` holds the excerpts themselves here."""
        if job.path in (urls.CSV, urls.JSON_LINES):
            content = b"".join((exports.csv_header() if job.path == urls.CSV else b"", *job.excerpts))
        else:
            excerpts = [Markup(excerpt.decode()) for excerpt in job.excerpts]
            content = self._templates.render(job.template, {**job.context, "path": job.path, "excerpts": excerpts})
        return _Draft(job.path, content, self._writer.sheet)

    def _finish(
        self, draft: _Draft, typeset: dict[Formula, Typeset], markup: dict[bytes, bytes], stage: Stage
    ) -> Result:
        root = urls.root_from(draft.path, self._settings.base_url)
        data = _with_formulas(draft.content, markup)
        output = stage.write(draft.path, data.replace(ROOT.encode(), root.encode()))
        problems = tuple(located(draft.sheet.problems(typeset), draft.record))
        excerpts = Excerpts(*(_with_formulas(part, markup) for part in draft.excerpts)) if draft.excerpts else None
        return Result((output,), problems, excerpts, draft.novelty)


def _with_formulas(data: bytes, markup: dict[bytes, bytes]) -> bytes:
    if b"\x02" not in data:
        return data
    parts = data.replace(b"\x03", b"\x02").split(b"\x02")
    # A stand-in that a template's own filter has altered is shown as its source.
    parts[1::2] = [markup.get(key) or Formula.from_stand_in(key).failed_html().encode() for key in parts[1::2]]
    return b"".join(parts)


def _searchable(view: ReviewView) -> Searchable:
    review, writer = view.review, view.writer
    comments = [f"{writer.plain(item.place)} {writer.plain_prose(item.body)}" for item in review.major_comments]
    said = review.one_line_summary, review.lead, review.falsifier, review.proposed_test
    badges = [Option(view.verdict.slug, view.verdict.label, view.verdict.symbol)]
    keywords = zip(view.keywords, view.plain_keywords, strict=True)
    return Searchable(
        id=review.arxiv_id,
        versioned_id=view.versioned_id,
        label=f"arXiv:{review.arxiv_id}",
        stem=urls.file_stem(review.arxiv_id),
        headline=view.plain_claim,
        is_claim=True,
        finding=view.plain_finding,
        title=view.plain_title,
        authors=[writer.plain(view.authors(n, n + 1)) for n in range(view.author_count)],
        body=[*comments, *map(writer.plain_prose, said)],
        formulas=[],
        created=review.created,
        badges=badges,
        marks=[],
        facets={
            "verdict": badges,
            "confidence": [Option(level.lower(), level) for level in [review.confidence] if level],
            "risk": [Option(level.lower(), level) for level in [review.correctness_risk] if level],
            "keyword": [Option(keyword.slug, label) for keyword, label in keywords],
        },
    )
