"""The files that are not pages."""

import re
from collections.abc import Iterator, Mapping

import orjson

from reviewdigest import urls
from reviewdigest.engine.folder import DOMAIN_FILE, ROBOTS_FILE
from reviewdigest.project.settings import Settings
from reviewdigest.theme.catalogue import Catalogue
from reviewdigest.theme.colours import colour_styles

STYLES = "site.css"
CUSTOM_STYLES = "custom.css"
_MESSAGES = "messages.js"
_FOR_BROWSER_MATH = ("katex/katex.min.js", "katex/mhchem.min.js", "typeset.js", "math.js")
# Styles and scripts are written by subject, and published whole so that a page asks for few files.
_PARTS = {STYLES: re.compile(r"styles/\d\d-[^/]+\.css"), "site.js": re.compile(r"scripts/\d\d-[^/]+\.js")}


def assets(static: Mapping[str, bytes], settings: Settings, catalogue: Catalogue) -> Iterator[tuple[str, bytes]]:
    verdict_colours = {slug: verdict.colour for slug, verdict in settings.verdicts.items()}
    made = {"colours.css": colour_styles(settings.accent, verdict_colours).encode()}
    static = dict(static)
    for whole, pattern in _PARTS.items():
        parts = sorted(filter(pattern.fullmatch, static))
        made[whole] = b"\n".join(static.pop(name) for name in parts)
    made[_MESSAGES] = _for_scripts(catalogue) + static.pop(_MESSAGES)
    made["site.js"] = made[_MESSAGES] + made["site.js"]
    if settings.math == "browser":
        made["macros.js"] = b"globalThis.reviewdigestMacros = %s;\n" % orjson.dumps(settings.macros)
    yield from ((urls.STATIC + name, data) for name, data in made.items() if name not in static)
    for name, data in static.items():
        if (settings.math == "browser" or name not in _FOR_BROWSER_MATH) and (
            settings.search or not name.startswith("search/")
        ):
            yield urls.STATIC + name, data
    yield ".nojekyll", b""
    if settings.base_url and urls.base_path(settings.base_url) == "/":  # crawlers look nowhere else
        yield ROBOTS_FILE, f"User-agent: *\nAllow: /\nSitemap: {settings.base_url}/{urls.SITEMAP}\n".encode()
    if settings.domain:
        yield DOMAIN_FILE, f"{settings.domain}\n".encode()


def _for_scripts(catalogue: Catalogue) -> bytes:
    messages = {name: catalogue.messages[name] for name in catalogue.scripted if name in catalogue.messages}
    data = {"language": catalogue.language, "messages": messages, "pluralForms": catalogue.plural_forms}
    return b'"use strict";\nglobalThis.reviewdigestCatalogue = %s;\n' % orjson.dumps(data)
