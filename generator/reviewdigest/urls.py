"""Every address of the site, as a path from its root. Addresses are permanent."""

from urllib.parse import quote, urlsplit

from reviewdigest.identifiers import PaperId

# A card is rendered once and shown at several depths, so links start with this until their page is known.
ROOT = "\x01"

HOME = "index.html"
VERDICTS = "verdicts/index.html"
KEYWORDS = "keywords/index.html"
FALSIFIERS = "falsifiers/index.html"
SPLITS = "splits/index.html"
ARCHIVE = "archive/index.html"
ISSUES = "issues/index.html"
ISSUE_FEED = "issues/feed.xml"
TOPICS = "topics/index.html"
DRAFTS = "drafts/index.html"
SAVED = "saved.html"
SEARCH = "search.html"
STATS = "stats.html"
ABOUT = "about.html"
NOT_FOUND = "404.html"
FEED = "feed.xml"
SITEMAP = "sitemap.xml"
CSV = "data/reviews.csv"
JSON_LINES = "data/reviews.jsonl"
EACH_REVIEW_CSV = "data/each-review.csv"
SCORES_CSV = "data/scores.csv"
POINTS_CSV = "data/points.csv.gz"
ADDRESSES = "data/addresses.json"
SEARCH_INDEX = "search/"
STATIC = "static/"

ORDERS = ("gap", "highest", "lowest")  # of search, by scores
_FOLDERS_OF_PAGES = [
    "papers",
    "page",
    "verdicts",
    "keywords",
    "topics",
    "issues",
    "falsifiers",
    "splits",
    "archive",
    "pages",
    "drafts",
]


def paper(paper_id: PaperId) -> str:
    return f"papers/{paper_id.stem}.html"


def beside(path: str) -> str:
    """As a page in the same folder links to it, which is shorter where a page has dozens of such links."""
    return path.rpartition("/")[2]


def review(paper_id: PaperId, paper_version: int | None, tag: str) -> str:
    return f"papers/{paper_id.stem}-v{paper_version or 0}-{tag}.html"


def issue(week: str) -> str:
    return f"issues/{week}.html"


def topic(slug: str) -> str:
    return f"topics/{slug}.html"


def topic_feed(slug: str) -> str:
    return f"topics/{slug}.xml"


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


def sorted_search(order: str) -> str:
    return f"{SEARCH}?sort={order}"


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


def is_in_own_folder(path: str) -> bool:
    """Whether this is a page, a feed or a part of the search index, in a folder where only builds put those."""
    folder, _, name = path.partition("/")
    if name.rpartition("/")[2].startswith("."):
        return False
    return path.startswith(SEARCH_INDEX) or (folder in _FOLDERS_OF_PAGES and name.endswith((".html", ".xml")))


def base_path(base_url: str) -> str:
    return urlsplit(base_url).path.rstrip("/") + "/"


def arxiv(arxiv_id: str, version: int | None = None, form: str = "abs") -> str:
    return f"https://arxiv.org/{form}/{arxiv_id}" + (f"v{version}" if version else "")
