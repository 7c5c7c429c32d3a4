"""GitHub Pages holds at most 1 GB."""

from collections import Counter
from collections.abc import Collection

from reviewdigest.counts import in_units
from reviewdigest.engine.stage import Output
from reviewdigest.problems import Problem, Severity
from reviewdigest.project.settings import Settings

LIMIT = 10**9
_NEAR = 0.8


def size_warnings(outputs: Collection[Output], settings: Settings) -> list[Problem]:
    total = sum(output.size for output in outputs)
    if total < _NEAR * LIMIT:
        return []
    folders: Counter[str] = Counter()
    for output in outputs:
        folders["".join(output.path.partition("/")[:2])] += output.size
    largest = ", ".join(f"{folder} {in_units(size)}" for folder, size in folders.most_common(4))
    remedies = [
        *(['math = "browser"'] if settings.math != "browser" else []),
        *(['search_scope = "brief"'] if settings.search and settings.search_scope != "brief" else []),
        *(["a higher min_keyword_reviews"] if settings.shows("keywords") else []),
        "fewer parts of each review under [sections]",
        *(["search = false"] if settings.search else []),
    ]
    message = f"the site takes {in_units(total)}, {total / LIMIT:.0%} of the 1 GB that GitHub Pages holds: {largest}"
    return [
        Problem(Severity.WARNING, message, f"These settings in reviewdigest.toml reduce it: {'; '.join(remedies)}.")
    ]
