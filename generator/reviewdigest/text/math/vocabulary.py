"""The commands and symbols that the bundled KaTeX knows, read from its own script so that the two never differ."""

import json
import re
from functools import cache

from reviewdigest.bundled import bundled

_SYMBOL = re.compile(r'"((?:\\u[0-9a-f]{4})+|\\x[0-9a-f]{2}|[^"\\])","\\\\([A-Za-z]+)"(?:,!0)?\)')


def script() -> str:
    """KaTeX, its extension for chemistry, and the function that calls it with this project's options."""
    return _read("katex/katex.min.js", "katex/mhchem.min.js", "typeset.js")


def _read(*names: str) -> str:
    return "\n".join((bundled("static") / name).read_text("utf-8") for name in names)


@cache
def commands() -> frozenset[str]:
    return frozenset(re.findall(r'"\\\\([A-Za-z]+)"', _read("katex/katex.min.js", "typeset.js")))


@cache
def symbols() -> dict[str, str]:
    found = _SYMBOL.findall(_read("katex/katex.min.js"))
    return {name: json.loads('"' + glyph.replace("\\x", "\\u00") + '"') for glyph, name in found}
