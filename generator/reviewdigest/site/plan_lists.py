"""Every page that is not a paper's: lists, indexes, feeds, exports and the fixed pages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from reviewdigest import urls
from reviewdigest.records.pages import EditorPage
from reviewdigest.settings.site import Settings, Verdict
from reviewdigest.site import statistics
from reviewdigest.site.jobs import Card, PageJob
from reviewdigest.slugs import verdict_slug

FEED_LENGTH = 50
SITEMAP_LENGTH = 50_000
_NEWEST_PER_VERDICT = 3
_MOST_USED = 24
_KEYWORDS_PER_PAGE = 400
_UNDATED = datetime.min.replace(tzinfo=UTC)


class KeywordCount(NamedTuple):
    slug: str
    label: str
    reviews: int


def plan_lists(cards: Iterable[Card], pages: Sequence[EditorPage], settings: Settings) -> list[PageJob]:
    newest = sorted(cards, key=lambda card: (card.created or _UNDATED, card.arxiv_id), reverse=True)
    lists = _Lists(newest, settings)
    jobs = [
        *lists.paginated(urls.HOME, "home.html", {"splits": sum(bool(card.excerpts.split) for card in newest)}, newest),
        *lists.verdict_pages(),
        *lists.keyword_pages(),
        *lists.boards(),
        *lists.archive(),
        lists.statistics(),
        *_fixed_pages(pages, settings),
    ]
    by_id = sorted(newest, key=lambda card: card.arxiv_id)
    if settings.base_url:
        jobs += [*_sitemaps(by_id, jobs), *lists.feeds()]
    return [
        *jobs,
        PageJob(urls.NOT_FOUND, "404.html", {}),
        PageJob(urls.CSV, "data/reviews.csv", {}, tuple(card.excerpts.csv_row for card in newest)),
        PageJob(urls.JSON_LINES, "data/reviews.jsonl", {}, tuple(card.excerpts.json_row for card in newest)),
    ]


class _Lists:
    def __init__(self, newest: list[Card], settings: Settings) -> None:
        self.cards, self.settings = newest, settings
        self.by_verdict: dict[str, list[Card]] = {slug: [] for slug in settings.verdicts}
        self.by_keyword: dict[str, list[Card]] = {}
        self.by_month: dict[str, list[Card]] = {}
        spellings: dict[str, list[str]] = {}
        for card in newest:
            self.by_verdict.setdefault(verdict_slug(card.verdict), []).append(card)
            if card.created:
                self.by_month.setdefault(statistics.month_of(card.created), []).append(card)
            for slug, label, has_page in card.keywords:
                if has_page:
                    self.by_keyword.setdefault(slug, []).append(card)
                    spellings.setdefault(slug, []).append(label)
        self.keywords = [KeywordCount(slug, _commonest(used), len(used)) for slug, used in sorted(spellings.items())]
        self.most_used = sorted(self.keywords, key=lambda keyword: -keyword.reviews)[:_MOST_USED]
        self.verdicts: list[Verdict] = [
            settings.verdicts.get(slug) or settings.verdict(_commonest([card.verdict for card in listed]))
            for slug, listed in self.by_verdict.items()
        ]

    def paginated(
        self, first: str, template: str, context: dict[str, Any], cards: Sequence[Card], excerpt: str = "card"
    ) -> Iterator[PageJob]:
        digests = [digest for card in cards if (digest := getattr(card.excerpts, excerpt))]
        for pager, part in _pages(first, digests, self.settings.page_size):
            yield PageJob(urls.numbered(first, pager[1]), template, {**context, "pager": pager}, tuple(part))

    def verdict_pages(self) -> Iterator[PageJob]:
        groups: list[tuple[Verdict, int, int, int]] = []
        newest: list[bytes] = []
        for verdict in self.verdicts:
            listed = self.by_verdict[verdict.slug]
            shown = [card.excerpts.card for card in listed[:_NEWEST_PER_VERDICT]]
            groups.append((verdict, len(listed), len(newest), len(newest) + len(shown)))
            newest += shown
            if listed:
                yield from self.paginated(urls.verdict(verdict.slug), "verdict.html", {"verdict": verdict}, listed)
        groups.sort(key=lambda group: not group[1])
        yield PageJob(urls.VERDICTS, "verdicts.html", {"groups": groups}, tuple(newest))

    def keyword_pages(self) -> Iterator[PageJob]:
        if not self.settings.shows("keywords"):
            return
        letters: dict[str, list[KeywordCount]] = {}
        for keyword in self.keywords:
            context = {"keyword": keyword.label, "slug": keyword.slug}
            yield from self.paginated(
                urls.keyword(keyword.slug), "keyword.html", context, self.by_keyword[keyword.slug]
            )
            is_letter = keyword.slug[0].isalpha() and not keyword.slug.startswith("x--")
            letters.setdefault(keyword.slug[0] if is_letter else "other", []).append(keyword)
        groups = sorted(letters.items(), key=lambda group: (len(group[0]), group[0]))
        counts = [(letter, len(keywords)) for letter, keywords in groups]
        is_long = len(self.keywords) > _KEYWORDS_PER_PAGE
        most_used = [keyword for keyword in self.most_used if keyword.reviews > 1]
        index = {"most_used": most_used, "letters": counts, "groups": [] if is_long else groups}
        yield PageJob(urls.KEYWORDS, "keywords.html", index)
        for letter, keywords in groups if is_long else ():
            for pager, part in _pages(urls.keyword_letter(letter), keywords, _KEYWORDS_PER_PAGE):
                page = {"letter": letter, "letters": list(dict(counts)), "keywords": part, "pager": pager}
                yield PageJob(urls.numbered(*pager[:2]), "keyword_letter.html", page)

    def boards(self) -> Iterator[PageJob]:
        if self.settings.shows("falsifier"):
            yield from self.paginated(urls.FALSIFIERS, "falsifiers.html", {}, self.cards, "falsifier")
        yield from self.paginated(urls.SPLITS, "splits.html", {}, self.cards, "split")

    def archive(self) -> Iterator[PageJob]:
        months = list(self.by_month)
        yield PageJob(
            urls.ARCHIVE, "archive.html", {"months": [(month, len(self.by_month[month])) for month in months]}
        )
        for later, month, earlier in zip(["", *months], months, [*months[1:], ""], strict=False):
            context = {"month": month, "later": later, "earlier": earlier}
            yield from self.paginated(urls.month(month), "month.html", context, self.by_month[month])

    def statistics(self) -> PageJob:
        present = [verdict for verdict in self.verdicts if self.by_verdict[verdict.slug]]
        context = statistics.tally(self.cards, present) | {"keywords": self.most_used[:12]}
        return PageJob(urls.STATS, "stats.html", context)

    def feeds(self) -> Iterator[PageJob]:
        yield _feed(urls.FEED, urls.HOME, "", self.cards)
        for verdict in self.verdicts:
            if listed := self.by_verdict[verdict.slug]:
                yield _feed(urls.verdict_feed(verdict.slug), urls.verdict(verdict.slug), verdict.label, listed)


Pager = tuple[str, int, int, int]  # the first page's path, this page's number, the number of pages, of items


def _pages(first: str, items: Sequence[Any], size: int) -> Iterator[tuple[Pager, Sequence[Any]]]:
    """An empty list still has one page."""
    count = max(1, -(-len(items) // size))
    for number in range(1, count + 1):
        yield (first, number, count, len(items)), items[(number - 1) * size : number * size]


def _commonest(spellings: list[str]) -> str:
    distinct = set(spellings)
    if len(distinct) == 1:
        return spellings[0]
    counts = Counter(spellings)
    return max(distinct, key=lambda spelling: (counts[spelling], spelling))


def _fixed_pages(pages: Sequence[EditorPage], settings: Settings) -> Iterator[PageJob]:
    if settings.search:
        yield PageJob(urls.SEARCH, "search.html", {})
    own_about = next((page for page in pages if page.slug == "about"), None)
    yield PageJob(urls.ABOUT, "about.html", {"page": own_about})
    yield from (
        PageJob(urls.editor_page(page.slug), "page.html", {"page": page}) for page in pages if page != own_about
    )


def _feed(path: str, page: str, subject: str, cards: Sequence[Card]) -> PageJob:
    context = {"page": page, "subject": subject, "updated": cards[0].created if cards else None}
    return PageJob(path, "feed.xml", context, tuple(card.excerpts.feed_entry for card in cards[:FEED_LENGTH]))


def _sitemaps(cards: Sequence[Card], pages: Sequence[PageJob]) -> Iterator[PageJob]:
    addresses = [(urls.paper(card.arxiv_id), card.created.date().isoformat() if card.created else "") for card in cards]
    addresses += [(job.path, "") for job in pages]
    parts = [part for _, part in _pages(urls.SITEMAP, addresses, SITEMAP_LENGTH)]
    if len(parts) == 1:
        yield PageJob(urls.SITEMAP, "sitemap.xml", {"addresses": addresses})
        return
    paths = [urls.sitemap_part(number) for number in range(1, len(parts) + 1)]
    yield PageJob(urls.SITEMAP, "sitemap_index.xml", {"parts": paths})
    yield from (PageJob(path, "sitemap.xml", {"addresses": part}) for path, part in zip(paths, parts, strict=True))
