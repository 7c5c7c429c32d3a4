"""A paper's authors, one by one."""

import re

_BETWEEN_AUTHORS = re.compile(r"[({]|[)}]|\\.|,? and |[,;](?! ?(?:Jr|Sr|II|III|IV|2nd|3rd)\b)")


def author_names(authors: str) -> list[str]:
    """arXiv gives one string, in which brackets hold affiliations with commas of their own."""
    names, start, depth = [], 0, 0
    for found in _BETWEEN_AUTHORS.finditer(authors):
        if found[0] in "({":
            depth += 1
        elif found[0] in ")}":
            depth = max(0, depth - 1)
        elif found[0] == " and " and not (
            _is_name(authors[start : found.start()]) and _is_name(authors[found.end() :])
        ):
            continue  # as in "Gravity and Cosmology Group"
        elif depth == 0 and found[0][0] != "\\":
            names.append(authors[start : found.start()])
            start = found.end()
    return [name.strip() for name in (*names, authors[start:]) if name.strip()]


def _is_name(text: str) -> bool:
    """Whether it starts with at least two words."""
    return bool(re.match(r"\s*[^\s,;]+[ .~]\S", text))
