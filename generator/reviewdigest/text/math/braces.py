"""TeX's groups."""

import re

_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


def partners(text: str) -> dict[int, int]:
    """Where each balanced `{` closes. One pass serves every rule, which keeps long runs of braces linear."""
    opened: list[int] = []
    closes: dict[int, int] = {}
    for found in _BRACE.finditer(text):
        if found[0] == "{":
            opened.append(found.start())
        elif found[0] == "}" and opened:
            closes[opened.pop()] = found.start()
    return closes
