"""Every address of the site, as a path from its root. Addresses are permanent."""

from urllib.parse import quote, urlsplit

HOME = "index.html"
VERDICTS = "verdicts/index.html"
KEYWORDS = "keywords/index.html"
FALSIFIERS = "falsifiers/index.html"
SPLITS = "splits/index.html"
ARCHIVE = "archive/index.html"
SEARCH = "search.html"
STATS = "stats.html"
ABOUT = "about.html"
NOT_FOUND = "404.html"
FEED = "feed.xml"
SITEMAP = "sitemap.xml"
CSV = "data/reviews.csv"
JSON_LINES = "data/reviews.jsonl"
SEARCH_INDEX = "search/"
STATIC = "static/"


def file_stem(arxiv_id: str) -> str:
    return arxiv_id.replace("/", "-")


def paper(arxiv_id: str) -> str:
    return f"papers/{file_stem(arxiv_id)}.html"


def earlier_review(arxiv_id: str, paper_version: int | None, tag: str) -> str:
    return f"papers/{file_stem(arxiv_id)}-v{paper_version or 0}-{tag}.html"


def verdict(slug: str) -> str:
    return f"verdicts/{slug}.html"


def verdict_feed(slug: str) -> str:
    return f"verdicts/{slug}.xml"


def keyword(slug: str) -> str:
    return f"keywords/{slug}.html"


def keyword_letter(letter: str) -> str:
    return f"keywords/index/{letter}.html"


def keyword_search(slug: str) -> str:
    return f"{SEARCH}?keyword={quote(slug)}"


def month(year_and_month: str) -> str:
    return f"archive/{year_and_month}.html"


def editor_page(slug: str) -> str:
    return ABOUT if slug == "about" else f"pages/{slug}.html"


def sitemap_part(number: int) -> str:
    return f"sitemap-{number}.xml"


def numbered(first: str, number: int) -> str:
    """Later pages of a list go in a folder of their own, where no slug can meet them."""
    if number == 1:
        return first
    folder, slash, name = first.rpartition("/")
    inside = folder + slash if name == HOME else first.removesuffix(".html") + "/"
    return f"{inside}page/{number}.html"


def root_from(path: str, base_url: str) -> str:
    """The way from a page to the site's root. The 404 page is served at any depth, so its way is absolute."""
    return base_path(base_url) if path == NOT_FOUND else "../" * path.count("/")


def base_path(base_url: str) -> str:
    return urlsplit(base_url).path.rstrip("/") + "/"


def arxiv(arxiv_id: str, version: int | None = None, form: str = "abs") -> str:
    return f"https://arxiv.org/{form}/{arxiv_id}" + (f"v{version}" if version else "")
