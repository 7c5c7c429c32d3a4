"""The topics of a paper: the editor's own, its arXiv categories and its venue."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from reviewdigest.model import one_line
from reviewdigest.model.paper import Term
from reviewdigest.project.settings import Settings, Topic
from reviewdigest.slugs import topic_slug

# arXiv has two names for each of these categories, and the second is the one that it prefers.
_ALIASES = {
    "cs.na": "math.na",
    "cs.sy": "eess.sy",
    "math.it": "cs.it",
    "math.mp": "math-ph",
    "stat.th": "math.st",
    "q-fin.ec": "econ.gn",
}


def topics_of(
    categories: Sequence[str], venue: str, keyword_slugs: Sequence[str], settings: Settings
) -> tuple[Term, ...]:
    """The editor's come first. One of theirs with the name of a built-in topic takes its place."""
    if not (settings.shows("topics") and (categories or venue or settings.topics)):
        return ()
    written = [category.lower() for category in categories]
    aliases = {topic_slug(_ALIASES[code]): (topic_slug(code),) for code in written if code in _ALIASES}
    codes = [_ALIASES.get(code.lower(), code) for code in categories]
    built_in = [topic for code in codes if (topic := _category(code))]
    if venue := one_line(venue):
        built_in.append(Topic(topic_slug(venue), venue))
    both = [*codes, *written]
    slugs, keywords = {*(topic.slug for topic in built_in), *map(topic_slug, both)}, set(keyword_slugs)
    names = {name for category in both for name in _names(category)}
    topics = {
        topic.slug: topic
        for topic in settings.topics.values()
        if topic.slug in slugs
        or not keywords.isdisjoint(topic.keywords)
        or not names.isdisjoint(map(str.lower, topic.categories))
    }
    for topic in built_in:
        topics.setdefault(topic.slug, topic)
    return tuple(
        Term(topic.slug, topic.label, aliases=tuple(name for name in aliases.get(topic.slug, ()) if name not in topics))
        for topic in topics.values()
    )


def _names(category: str) -> tuple[str, str, str]:
    """Every way in which a topic can name this category."""
    archive = category.lower().partition(".")[0]
    return category.lower(), archive, f"{archive}.*"


def _category(code: str) -> Topic | None:
    """None for what is no arXiv category, such as the MSC and ACM codes that arXiv lists among them."""
    taxonomy = _taxonomy()
    if known := taxonomy.get(code.lower()):
        return known
    # A category that is newer than the list.
    if (found := re.fullmatch(r"([a-z-]+)\.[a-z-]{2,20}", code.lower())) and found[1] in taxonomy:
        return Topic(topic_slug(code), f"{taxonomy[found[1]].label} ({code})", categories=(code,))
    return None


@cache
def _taxonomy() -> dict[str, Topic]:
    names = tomllib.loads(files("reviewdigest.library.subjects").joinpath("categories.toml").read_text("utf-8"))
    return {code.lower(): Topic(topic_slug(code), name, categories=(code,)) for code, name in names.items()}
