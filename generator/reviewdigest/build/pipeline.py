"""Read, review, plan, render: everything up to the moment that the site's folder changes."""

from collections.abc import Iterable
from pathlib import Path

from reviewdigest import urls
from reviewdigest.build.inputs import Inputs, Run
from reviewdigest.build.making import Maker, ShardJob
from reviewdigest.build.reading import survey
from reviewdigest.build.request import Report, Request
from reviewdigest.build.size import size_warnings
from reviewdigest.model import Output
from reviewdigest.output.cache import Cache
from reviewdigest.output.folder import SiteFolder
from reviewdigest.output.stage import Stage
from reviewdigest.problems import Problem, Severity, error, errors
from reviewdigest.records.history import Record, by_paper
from reviewdigest.records.pages import EditorPage, read_pages
from reviewdigest.records.papers import read_papers
from reviewdigest.settings.editorial import load_editorial
from reviewdigest.site.assets import CUSTOM_STYLES, assets
from reviewdigest.site.jobs import Card, Result, ReviewJob, Site
from reviewdigest.site.plan_lists import plan_lists
from reviewdigest.site.plan_papers import plan_papers
from reviewdigest.site.search_index import MANIFEST, deal, manifest
from reviewdigest.slugs import slug

_NO_BASE_URL = Problem(
    Severity.NOTICE,
    "there is no base URL, so feeds, the sitemap and sharing tags are left out",
    "Set base_url in reviewdigest.toml, or pass --base-url.",
)


def make_site(run: Run, cache: Cache, stage: Stage, folder: SiteFolder | None) -> tuple[Report, list[Output]]:
    request, inputs, scratch, pool, progress = run
    settings, content = inputs.settings, inputs.content
    # Going on past a fault in these could publish what the editor has hidden, so even --keep-going stops.
    fatal = list(inputs.settings_problems)
    editorial = load_editorial({file: Path(file).read_bytes() for file in content.editorial}, fatal)
    papers, paper_problems = read_papers({file: Path(file).read_bytes() for file in content.papers})
    pages, page_problems = read_pages({file: Path(file).read_bytes() for file in content.pages})
    maker = Maker(_site(request, inputs, pages), cache, stage, folder.holds if folder else lambda _: False, progress)

    found = survey(inputs.records, scratch, cache, pool, progress)
    reviewed, conflicts = by_paper(found.records)
    skipped = [*inputs.record_problems, *found.problems, *conflicts, *paper_problems, *page_problems]
    if not reviewed and (request.keep_going or not errors(skipped)):
        fatal.append(_no_records(request))
    plan = plan_papers(reviewed, found.sources, papers, editorial, settings)
    results = maker.reviews([job for _, job in plan.reviews], pool)
    problems = [
        *fatal,
        *skipped,
        *editorial.unmatched(
            {record.head.arxiv_id for record in found.records} | found.faulty,
            {slug(keyword) for record in found.records for keyword in record.head.keywords},
            bool(errors(found.problems)),
        ),
    ]
    if request.keep_going:
        problems += (_may_be_outdated(reviewed[arxiv_id][0]) for arxiv_id in sorted(found.faulty & reviewed.keys()))
    problems += [*plan.problems, *_problems_of(plan.reviews, results)]
    if folder and _stops(request, fatal, problems):
        return Report(False, problems), []

    cards = _cards(plan.reviews, results)
    entries = {card.arxiv_id: card.excerpts.search_entry for card in cards if settings.search and folder}
    dealt = enumerate(deal(entries).items())
    shards = [ShardJob(name, number == 0, tuple(entries[id_] for id_ in ids)) for number, (name, ids) in dealt]
    lists = maker.pages([*plan.notices, *plan_lists(cards, pages, settings)], pool)
    pool.dismiss()  # which leaves the workers' memory to Pagefind
    results += maker.shards(shards, scratch)
    versions = {shard.name: shard.key(b"") for shard in shards}
    problems += dict.fromkeys(problem for result in lists for problem in result.problems)

    outputs = [stage.write(path, data) for path, data in assets(inputs.static, settings)]
    outputs += [stage.write(MANIFEST, manifest(versions))] if settings.search and folder else []
    outputs += [output for result in (*results, *lists) for output in result.outputs]

    problems += size_warnings(outputs, settings)
    problems += [_NO_BASE_URL] if folder and not settings.base_url else []
    page_count = sum(output.path.endswith(".html") for output in outputs)
    totals = len(plan.reviews), page_count, sum(output.size for output in outputs)
    return Report(not _stops(request, fatal, problems), problems, settings.base_url, *totals), outputs


def _site(request: Request, inputs: Inputs, pages: Iterable[EditorPage]) -> Site:
    navigation = tuple((page.title, urls.editor_page(page.slug)) for page in pages if page.slug != "about")
    verify_math = inputs.settings.math == "browser" and (request.strict or request.out is None)
    return Site(inputs.settings, navigation, CUSTOM_STYLES in inputs.static, verify_math, inputs.theme_version)


def _stops(request: Request, fatal: list[Problem], problems: list[Problem]) -> bool:
    warned = any(problem.severity is Severity.WARNING for problem in problems)
    return bool(fatal or (errors(problems) and not request.keep_going) or (warned and request.strict))


def _no_records(request: Request) -> Problem:
    hint = "Put .json or .jsonl files of reviews there, or run `reviewdigest add FILE...`."
    return error("found no records to publish", hint, file=", ".join(request.content))


def _may_be_outdated(shown: Record) -> Problem:
    message = f"this review of {shown.head.arxiv_id} is shown as current, but a skipped one may be newer"
    return Problem(Severity.WARNING, message, "Mend the skipped record.", shown.file, shown.piece.line)


def _problems_of(reviews: list[tuple[Record, ReviewJob]], results: list[Result]) -> Iterable[Problem]:
    pairs = zip(reviews, results, strict=True)
    return dict.fromkeys(p.at(record.file, record.piece.line) for (record, _), result in pairs for p in result.problems)


def _cards(reviews: list[tuple[Record, ReviewJob]], results: list[Result]) -> list[Card]:
    return [
        Card(
            record.head.arxiv_id,
            record.head.created,
            record.head.verdict,
            job.keywords,
            result.novelty,
            result.excerpts,
        )
        for (record, job), result in zip(reviews, results, strict=True)
        if result.excerpts
    ]
