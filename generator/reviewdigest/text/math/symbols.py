"""Common symbols typed outside dollars, as in `n \\geq 13`."""

import re

from reviewdigest.text.math.vocabulary import symbols

_COMMON = re.compile(
    r"(?:var)?(?:epsilon|theta|phi|rho|sigma|pi)|alpha|beta|gamma|delta|zeta|eta|iota|kappa|lambda|[mn]u|xi|tau"
    r"|upsilon|chi|psi|omega|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Upsilon|Phi|Psi|Omega|ell|hbar"
    r"|[lg]eq?|[lg]eqslant|ll|gg|approx|sim|simeq|lesssim|gtrsim|equiv|propto|pm|mp|times|div|cdot|circ|odot|oplus|otimes"
    r"|in|(?:sub|sup)set(?:eq)?|cup|cap|emptyset|forall|exists|infty|partial|nabla|sum|prod|int|top|perp|dagger"
    r"|to|mapsto|(?:[lL]eft|[rR]ight|[lL]eftright|up|down|[lL]ongright)arrow|[lr]angle"
)
# KaTeX builds these from parts.
_COMPOSED = {"ne": "≠", "neq": "≠", "notin": "∉", "cdots": "⋯", "implies": "⇒", "iff": "⇔"}
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_PATH = re.compile(r"[:.\\]\\[A-Za-z]+\\|\b[A-Za-z]:\\|\\\w+\.[a-z]{2,4}\b|\\\\")
_ABOUT_THE_COMMAND = re.compile(r" (?:instead|rather|command|macro)\b")
_REACH = 60


def symbol(name: str) -> str | None:
    return symbols().get(name) if _COMMON.fullmatch(name) else _COMPOSED.get(name)


def stands_alone(text: str, start: int, end: int) -> bool:
    """Not in a path, nor among commands that stay as typed, such as `\\hat\\beta`, nor advice on what to type."""
    before, after = re.split(r"\s", text[max(0, start - _REACH) : start])[-1], text[start : end + _REACH].split()[0]
    names = _COMMAND.findall(re.sub(r"\\(?:emph|text[a-z]+)\{|\\[lc]?dots", "", before + after))
    return all(map(symbol, names)) and not _PATH.search(before + after) and not _ABOUT_THE_COMMAND.match(text, end)


def with_symbols(text: str) -> str:
    """The text with its symbols set, if they are its only commands."""
    if not all(map(symbol, _COMMAND.findall(text))):
        return text
    return _COMMAND.sub(lambda command: symbol(command[1]) or command[0], text)
