"""Atom feeds and the sitemap."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from reviewdigest import urls
from reviewdigest.model.dates import UNDATED
from reviewdigest.model.paper import Paper
from reviewdigest.site.jobs import PageJob
from reviewdigest.site.lists.groups import paginated
from reviewdigest.site.lists.issues import WholeIssue, in_their_order, most_needed_first

FEED_LENGTH = 50
SITEMAP_LENGTH = 50_000
_ISSUES_IN_THE_FEED = 12
_ITEMS_IN_AN_ENTRY = 20


def feed(path: str, page: str, subject: str, papers: Iterable[Paper]) -> PageJob:
    """A reply, an outcome or a dated note, such as a correction, brings a paper back to the top."""
    latest = heapq.nlargest(FEED_LENGTH, papers, key=lambda paper: paper.updated or UNDATED)
    slug = PurePosixPath(page).stem
    context = {
        "page": page,
        "subject": subject,
        "verdict_slug": slug if page == urls.verdict(slug) else "",  # its label is then in the site's language
        "papers": latest,
        "updated": latest[0].updated if latest else None,
    }
    return PageJob(path, "feed.xml", context)


def issue_feed(issues: Sequence[WholeIssue]) -> PageJob:
    """There is no clock, so the newest week is taken to be over only once the editor has written its file."""
    over = issues if issues[0].issue.is_edited else issues[1:]
    shown = []
    for issue, items, _ in over[:_ISSUES_IN_THE_FEED]:
        room = _ITEMS_IN_AN_ENTRY + sum(item.rights_a_wrong for item in items)
        shown.append((issue, in_their_order(items, most_needed_first(items)[:room])))
    updated = max((issue.updated for issue, _ in shown), default=None)
    context = {"page": urls.ISSUES, "verdict_slug": "", "issues": shown, "updated": updated}
    return PageJob(urls.ISSUE_FEED, "issue_feed.xml", context)


def sitemaps(papers: Iterable[Paper], pages: Iterable[str]) -> Iterator[PageJob]:
    addresses = []
    for paper in sorted((paper for paper in papers if not paper.is_draft), key=lambda paper: str(paper.id)):
        changed, current = paper.updated.date().isoformat() if paper.updated else "", paper.current
        addresses.append((urls.paper(paper.id), changed))
        for review in (*(current if len(current) > 1 else ()), *paper.meta_reviews):
            addresses.append((urls.review(paper.id, review.paper_version, review.tag), changed))
    addresses += [(path, "") for path in pages]
    parts = [part for _, part in paginated(urls.SITEMAP, addresses, SITEMAP_LENGTH)]
    if len(parts) == 1:
        yield PageJob(urls.SITEMAP, "sitemap.xml", {"addresses": addresses})
        return
    paths = [urls.sitemap_part(number) for number in range(1, len(parts) + 1)]
    yield PageJob(urls.SITEMAP, "sitemap_index.xml", {"parts": paths})
    yield from (PageJob(path, "sitemap.xml", {"addresses": part}) for path, part in zip(paths, parts, strict=True))
