"""Which papers get which pages."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from reviewdigest import urls
from reviewdigest.model import KNOWN_VERDICTS, Head
from reviewdigest.problems import Problem, Severity, did_you_mean, shortened
from reviewdigest.records.history import Record, tags
from reviewdigest.records.papers import Row
from reviewdigest.settings.editorial import Decision, Editorial
from reviewdigest.settings.site import FILE, Settings
from reviewdigest.site.jobs import Keyword, OtherReview, PageJob, ReviewJob
from reviewdigest.slugs import slug, verdict_slug


class PaperPlan(NamedTuple):
    reviews: list[tuple[Record, ReviewJob]]
    notices: list[PageJob]  # at the addresses of withdrawn reviews
    problems: list[Problem]


def plan_papers(
    reviewed: Mapping[str, Sequence[Record]],
    sources: Mapping[str, str],
    papers: Mapping[str, Row],
    editorial: Editorial,
    settings: Settings,
) -> PaperPlan:
    plan = PaperPlan([], [], [])
    shown = {}
    for arxiv_id, records in reviewed.items():
        decision = editorial.decisions.get(arxiv_id)
        if decision is None or not (decision.hidden or decision.withdrawn):
            shown[arxiv_id] = records
        elif not decision.hidden:
            plan.notices.extend(_notices(records, decision))
    keywords = _Keywords([records[0].head for records in shown.values()], editorial.aliases, settings)
    for arxiv_id, records in shown.items():
        addresses = _addresses(records)
        history = tuple(
            OtherReview(path, record.head.verdict, record.head.paper_version, record.head.created)
            for record, (path, _) in zip(records, addresses, strict=True)
            if len(records) > 1
        )
        about = papers.get(arxiv_id), editorial.decisions.get(arxiv_id)
        for record, (path, tag) in zip(records, addresses, strict=True):
            job = ReviewJob(sources[record.file], record.piece, path, tag, keywords.of(record.head), history, *about)
            plan.reviews.append((record, job))
            if verdict_slug(record.head.verdict) not in settings.verdicts:
                plan.problems.append(_unknown_verdict(record, settings))
    used = {verdict_slug(record.head.verdict) for record, _ in plan.reviews}
    for name in settings.verdicts:
        if name not in used and name not in KNOWN_VERDICTS and (suggestion := did_you_mean(name, KNOWN_VERDICTS)):
            message, hint = f"no review has this verdict{suggestion}", "Correct its name, or remove it."
            plan.problems.append(Problem(Severity.WARNING, message, hint, FILE, field=f"verdicts.{name}"))
    return plan


def _addresses(records: Sequence[Record]) -> list[tuple[str, str]]:
    """Each review's path and tag."""
    heads = [record.head for record in records]
    return [
        (urls.earlier_review(head.arxiv_id, head.paper_version, tag) if number else urls.paper(head.arxiv_id), tag)
        for number, (head, tag) in enumerate(zip(heads, tags(heads), strict=True))
    ]


def _notices(records: Sequence[Record], decision: Decision) -> Iterator[PageJob]:
    for path, _ in _addresses(records):
        yield PageJob(path, "withdrawn.html", {"arxiv_id": records[0].head.arxiv_id, "notice": decision.withdrawn})


def _unknown_verdict(record: Record, settings: Settings) -> Problem:
    written = record.head.verdict
    message = f'unknown verdict "{shortened(written)}", shown as written{did_you_mean(written, settings.verdicts)}'
    hint = "Correct it, or give it a label and a meaning under [verdicts] in reviewdigest.toml."
    return Problem(Severity.WARNING, message, hint, record.file, record.piece.line, "verdict")


class _Keywords:
    """Each written keyword after the editor's replacements, and whether enough papers use it for a page."""

    def __init__(self, listed: Sequence[Head], aliases: Mapping[str, str], settings: Settings) -> None:
        self._aliases, self._settings = aliases, settings
        self._known: dict[str, Keyword] = {}
        self._uses = Counter(name for head in listed for name in {slug(self._label(word)) for word in head.keywords})

    def of(self, head: Head) -> tuple[Keyword, ...]:
        distinct: dict[str, Keyword] = {}
        for word in head.keywords if self._settings.shows("keywords") else ():
            keyword = self._known.get(word) or self._known.setdefault(word, self._resolve(word))
            distinct.setdefault(keyword.slug, keyword)
        return tuple(distinct.values())

    def _label(self, word: str) -> str:
        return self._aliases.get(slug(word), word) if self._aliases else word

    def _resolve(self, word: str) -> Keyword:
        label = self._label(word)
        return Keyword(slug(label), label, self._uses[slug(label)] >= self._settings.min_keyword_reviews)
