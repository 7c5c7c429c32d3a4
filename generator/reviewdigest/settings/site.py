"""`reviewdigest.toml`."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from reviewdigest.model import one_line
from reviewdigest.problems import Problem, Unreadable, describe, did_you_mean
from reviewdigest.settings.sections import SECTIONS
from reviewdigest.settings.table import Table, count, switch, text
from reviewdigest.slugs import verdict_slug

FILE = "reviewdigest.toml"
MATH_MODES = ("build", "browser")
NEUTRAL = "#5d6570"


class Verdict(NamedTuple):
    slug: str
    label: str
    meaning: str = ""
    colour: str = NEUTRAL
    symbol: str = "•"


_VERDICTS = (
    Verdict("accept", "Accept", "The review finds that the paper supports its main claims.", "#1d7347", "✓"),
    Verdict(
        "conditional",
        "Conditional",
        "The review finds that the main claims may hold, but only if the gaps that it names are closed.",
        "#d49a14",
        "◐",
    ),
    Verdict("reject", "Reject", "The review finds that the paper does not support a central claim.", "#b3261e", "✕"),
    Verdict("unverdicted", "Unverdicted", "The review reached no verdict.", NEUTRAL, "?"),
)


@dataclass(frozen=True)
class Settings:
    title: str = "Review Digest"
    description: str = "Machine reviews of arXiv papers: what each claims, whether it holds, and what would settle it."
    base_url: str = ""
    domain: str = ""
    contact: str = ""
    accent: str = "#1f5592"
    page_size: int = 50
    math: str = "build"
    search: bool = True
    min_keyword_reviews: int = 1
    macros: dict[str, str] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=lambda: {verdict.slug: verdict for verdict in _VERDICTS})
    omitted: tuple[str, ...] = ()

    def verdict(self, written: str) -> Verdict:
        """An unknown verdict is shown as written, in a neutral colour."""
        slug = verdict_slug(written)
        return self.verdicts.get(slug) or Verdict(slug, written)

    def shows(self, section: str) -> bool:
        return section not in self.omitted


def load_settings(problems: list[Problem], **flags: Any) -> Settings:
    """The working folder's settings, under any flags that were given. A faulty key keeps its default."""
    table = Table.load(FILE, problems) if os.path.lexists(FILE) else Table({}, FILE, "", problems)
    table.allow([*READERS, "macros", "verdicts", "sections"])
    sections = table.table("sections")
    sections.allow(list(SECTIONS))
    chosen = table.read_all(READERS) | {name: value for name, value in flags.items() if value is not None}
    if chosen.get("domain") and not chosen.get("base_url"):
        chosen["base_url"] = f"https://{chosen['domain']}"
    settings = Settings(**chosen, omitted=tuple(name for name in SECTIONS if sections.read(name, switch) is False))
    return replace(
        settings, macros=_macros(table.table("macros")), verdicts=_verdicts(table.table("verdicts"), settings)
    )


def base_url(value: object) -> str:
    """Without its final slash."""
    written = text(value).strip()
    if written and not re.fullmatch(r"https?://[\w.-]+(?::\d+)?(?:/[^\s?#<>\"\\\x00-\x1f]*)?", written, re.IGNORECASE):
        raise Unreadable(
            f"expected a full address, found {describe(value)}", "Write it as https://name.github.io/repo."
        )
    path = urlsplit(written).path
    return written.removesuffix(path) + quote(re.sub("/+", "/", path).rstrip("/"), safe="/%~@+")


def _line(value: object) -> str:
    return one_line(text(value))


def _name(value: object) -> str:
    if not (name := _line(value)):
        raise Unreadable("this cannot be empty", "Write some text, or remove the line.")
    return name


def _domain(value: object) -> str:
    if (domain := _line(value).lower()) and not re.fullmatch(r"[a-z0-9-]+(?:\.[a-z0-9-]+)+", domain):
        raise Unreadable(f"expected a domain, found {describe(value)}", "Write it bare, as reviews.example.org.")
    return domain


def _contact(value: object) -> str:
    contact = _line(value).removeprefix("mailto:")
    if re.fullmatch(r"[^\s@:/?]+@[^\s@:/?]+", contact):
        return f"mailto:{contact}"
    if contact and not re.fullmatch(r"https?://\S+", contact):
        hint = 'Write "editor@example.org" or "https://github.com/name/repo/issues/new".'
        raise Unreadable(f"expected an email or web address, found {describe(value)}", hint)
    return contact


def _colour(value: object) -> str:
    if not re.fullmatch(r"#(?:[0-9a-f]{3}){1,2}", colour := _line(value).lower()):
        raise Unreadable(f"expected a colour, found {describe(value)}", 'Write it in hexadecimal, as "#1f5592".')
    return colour if len(colour) == 7 else "#" + "".join(digit * 2 for digit in colour[1:])


def _math(value: object) -> str:
    if (mode := _line(value)) not in MATH_MODES:
        raise Unreadable(f'unknown mode "{mode}"{did_you_mean(mode, MATH_MODES)}', 'Write "build" or "browser".')
    return mode


def _expansion(value: object) -> str:
    if re.search(r"[\x00-\x09\x0b-\x1f]|\n(?:abla|eq|ot|u\b)", expansion := text(value)):
        raise Unreadable("a backslash was read as an escape, such as \\t or \\b", "Put TeX in 'single quotes'.")
    return expansion


READERS: dict[str, Callable[[Any], Any]] = {
    "title": _name,
    "description": _line,
    "base_url": base_url,
    "domain": _domain,
    "contact": _contact,
    "accent": _colour,
    "page_size": count,
    "math": _math,
    "search": switch,
    "min_keyword_reviews": count,
}
VERDICT_READERS: dict[str, Callable[[Any], Any]] = {
    "label": _name,
    "meaning": _line,
    "colour": _colour,
    "symbol": _name,
}


def _macros(table: Table) -> dict[str, str]:
    macros = {}
    for key in table.data:
        if not re.fullmatch(r"\\?[A-Za-z]+", key):
            table.report(key, "a macro's name holds letters only", r"Write it as RR = '\mathbb{R}'.")
        elif (expansion := table.read(key, _expansion)) is not None:
            macros["\\" + key.lstrip("\\")] = expansion
    return macros


def _verdicts(table: Table, defaults: Settings) -> dict[str, Verdict]:
    verdicts = dict(defaults.verdicts)
    for name, entry in table.tables():
        entry.allow(list(VERDICT_READERS))
        verdict = defaults.verdict(one_line(name))._replace(**entry.read_all(VERDICT_READERS))
        verdicts[verdict.slug] = verdict
    return verdicts
