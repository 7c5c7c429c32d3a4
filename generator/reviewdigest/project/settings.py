"""`reviewdigest.toml`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from reviewdigest.model import one_line
from reviewdigest.model.review import Head
from reviewdigest.problems import Problem, Unreadable, describe, did_you_mean
from reviewdigest.project.licences import Licence, licence_named
from reviewdigest.project.reviewers import ReviewerRule, ScaleRule, read_reviewers, read_scales
from reviewdigest.project.sections import SECTIONS
from reviewdigest.project.verdicts import VERDICTS, WITHDRAWN, Verdict, built_in, translated_aliases
from reviewdigest.slugs import slug, topic_slug, verdict_slug
from reviewdigest.theme.catalogue import ENGLISH
from reviewdigest.tomlfile.table import Table, count, line, name, switch, text, texts
from reviewdigest.translatable import translatable

FILE = "reviewdigest.toml"
MATH_MODES = ("build", "browser")
SEARCH_SCOPES = ("brief", "standard", "all")
MACHINE_DESCRIPTION = translatable(
    "Machine reviews of arXiv papers: what each claims, whether it holds, and what would settle it."
)
GENERAL_DESCRIPTION = translatable(
    "Reviews of research papers: what each claims, whether it holds, and what would settle it."
)
VENUE_DESCRIPTION = translatable("Every paper with its reviews and scores, side by side.")
BUILT_IN_WORDING = {
    *(MACHINE_DESCRIPTION, GENERAL_DESCRIPTION, VENUE_DESCRIPTION),
    *(words for verdict in (*VERDICTS, WITHDRAWN) for words in (verdict.label, verdict.meaning)),
}
_PREVIEW_FORMATS = (".png", ".jpg", ".jpeg", ".webp", ".gif")


class Topic(NamedTuple):
    slug: str
    label: str
    keywords: tuple[str, ...] = ()  # as slugs
    categories: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    title: str = "Review Digest"
    description: str = MACHINE_DESCRIPTION
    base_url: str = ""
    domain: str = ""
    contact: str = ""
    licence: Licence | None = None  # of the reviews that name none
    accent: str = "#1f5592"
    page_size: int = 50
    math: str = "build"
    search: bool = True
    search_scope: str = "all"
    issues: bool = True
    image: str = ""  # a path on the site, such as static/preview.png, or an https address
    logo: str = ""  # a path on the site
    site_id: str = ""  # names the feeds; if it is empty, the title does
    min_keyword_reviews: int = 1
    language: str = ENGLISH
    home: str = ""  # a file among the editor's pages
    nav: tuple[str, ...] | None = None  # addresses from the site's root
    scales: tuple[ScaleRule, ...] = ()
    reviewers: tuple[ReviewerRule, ...] = ()
    topics: dict[str, Topic] = field(default_factory=dict)
    macros: dict[str, str] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=lambda: {verdict.slug: verdict for verdict in VERDICTS})
    verdict_aliases: dict[str, str] = field(default_factory=dict)  # by slug, the name of the verdict meant
    withdrawn: Verdict = WITHDRAWN
    omitted: tuple[str, ...] = ()

    def meant(self, written: str) -> str:
        """The name of the verdict that an alias stands for. Anything else is itself."""
        return self.verdict_aliases.get(verdict_slug(written), written) if self.verdict_aliases else written

    def verdict(self, written: str) -> Verdict:
        """An unknown verdict is shown as written, in a neutral colour."""
        meant = verdict_slug(self.meant(written))
        return self.verdicts.get(meant) or (self.withdrawn if meant == WITHDRAWN.slug else Verdict(meant, written))

    def knows(self, written: str) -> bool:
        """Whether a verdict is built in or described in the settings."""
        meant = verdict_slug(self.meant(written))
        return meant in self.verdicts or meant == WITHDRAWN.slug

    def licence_of(self, review: Head) -> Licence | None:
        """The one that the review names, or else the site's."""
        if review.credit and review.credit.licence:
            return licence_named(review.credit.licence)
        return self.licence

    def shows(self, section: str) -> bool:
        return section not in self.omitted


def load_settings(data: bytes | None, problems: list[Problem], file: str = FILE, **flags: Any) -> Settings:
    """The file's settings, if there is one, under any flags that were given. A faulty key keeps its default."""
    table = Table.load(data or b"", file, problems)
    table.allow([*READERS, "macros", "verdicts", "sections", "topics", "scales", "reviewers"])
    sections = table.table("sections")
    sections.allow(SECTIONS)
    chosen = table.read_all(READERS) | {name: value for name, value in flags.items() if value is not None}
    if chosen.get("domain") and not chosen.get("base_url"):
        chosen["base_url"] = f"https://{chosen['domain']}"
    settings = Settings(**chosen, omitted=tuple(name for name in SECTIONS if sections.read(name, switch) is False))
    return replace(
        _with_verdicts(table.table("verdicts"), settings),
        scales=read_scales(table.repeated("scales")),
        reviewers=read_reviewers(table.table("reviewers")),
        macros=_macros(table.table("macros")),
        topics=_topics(table.table("topics")),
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


def _domain(value: object) -> str:
    if (domain := line(value).lower()) and not re.fullmatch(r"[a-z0-9-]+(?:\.[a-z0-9-]+)+", domain):
        raise Unreadable(f"expected a domain, found {describe(value)}", "Write it bare, as reviews.example.org.")
    return domain


def _contact(value: object) -> str:
    contact = line(value).removeprefix("mailto:")
    if re.fullmatch(r"[^\s@:/?]+@[^\s@:/?]+", contact):
        return f"mailto:{contact}"
    if contact and not re.fullmatch(r"https?://\S+", contact):
        hint = 'Write "editor@example.org" or "https://github.com/name/repo/issues/new".'
        raise Unreadable(f"expected an email or web address, found {describe(value)}", hint)
    return contact


def _colour(value: object) -> str:
    if not re.fullmatch(r"#(?:[0-9a-f]{3}){1,2}", colour := line(value).lower()):
        raise Unreadable(f"expected a colour, found {describe(value)}", 'Write it in hexadecimal, as "#1f5592".')
    return colour if len(colour) == 7 else "#" + "".join(digit * 2 for digit in colour[1:])


def _one_of(modes: tuple[str, ...]) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (mode := line(value)) not in modes:
            hint = "Write " + " or ".join(f'"{name}"' for name in modes) + "."
            raise Unreadable(f'unknown mode "{mode}"{did_you_mean(mode, modes)}', hint)
        return mode

    return read


def _expansion(value: object) -> str:
    if re.search(r"[\x00-\x09\x0b-\x1f]|\n(?:abla|eq|ot|u\b)", expansion := text(value)):
        raise Unreadable("a backslash was read as an escape, such as \\t or \\b", "Put TeX in 'single quotes'.")
    return expansion


def _static_picture(value: object, formats: tuple[str, ...]) -> str:
    if not (written := text(value).strip()):
        return ""
    file = re.sub(r"^(?:\.?/)?static/", "", written.replace("\\", "/"))
    if ":" in file or any(not part or part.startswith(".") for part in file.split("/")):
        hint = 'Put the picture in static/, and name it as "static/picture.png".'
        raise Unreadable(f"expected a file in static/, found {describe(value)}", hint)
    if not file.lower().endswith(formats):
        raise Unreadable(f"expected a picture, found {describe(value)}", f"Use one of: {', '.join(formats)}.")
    return f"static/{file}"


def _image(value: object) -> str:
    written = text(value).strip()
    if re.search(r"\.svgz?(?:[?#]|$)", written, re.IGNORECASE):
        raise Unreadable("previews of links cannot show SVG", "Use a PNG or JPEG of about 1200 by 630 pixels.")
    if re.fullmatch(r"https://[\w.-]+(?::\d+)?/[^\s<>\"\\\x00-\x1f]+", written):
        return written
    return _static_picture(value, _PREVIEW_FORMATS)


def _logo(value: object) -> str:
    return _static_picture(value, (*_PREVIEW_FORMATS, ".svg", ".avif"))


def _keyword_slugs(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(slug(keyword) for keyword in map(one_line, texts(value)) if keyword))


def _verdict_slugs(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(verdict_slug(alias) for alias in map(one_line, texts(value)) if alias))


def _addresses(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(address for address in map(one_line, texts(value)) if address))


def _language(value: object) -> str:
    """As HTML spells a tag: pt-BR."""
    from babel import Locale, UnknownLocaleError, parse_locale  # here, since most sites never need it to start

    try:
        parts = parse_locale(line(value).replace("-", "_"))
        Locale(parts[0])
    except (ValueError, UnknownLocaleError):
        hint = 'Write a tag such as "de", "zh", "ja" or "pt-BR".'
        raise Unreadable(f"expected a language, found {describe(value)}", hint) from None
    language, region, script = parts[:3]
    return "-".join(filter(None, (language, script, region)))


def _categories(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(category for category in map(one_line, texts(value)) if category))


READERS: dict[str, Callable[[Any], Any]] = {
    "title": name,
    "description": line,
    "base_url": base_url,
    "domain": _domain,
    "contact": _contact,
    "licence": lambda value: licence_named(line(value)),
    "accent": _colour,
    "page_size": count,
    "math": _one_of(MATH_MODES),
    "search": switch,
    "search_scope": _one_of(SEARCH_SCOPES),
    "issues": switch,
    "image": _image,
    "logo": _logo,
    "site_id": line,
    "min_keyword_reviews": count,
    "language": _language,
    "home": line,
    "nav": _addresses,
}
TOPIC_READERS: dict[str, Callable[[Any], Any]] = {
    "label": name,
    "keywords": _keyword_slugs,
    "categories": _categories,
}
VERDICT_READERS: dict[str, Callable[[Any], Any]] = {
    "label": name,
    "meaning": line,
    "colour": _colour,
    "symbol": name,
    "aliases": _verdict_slugs,
}


def _macros(table: Table) -> dict[str, str]:
    macros = {}
    for key in table.data:
        if not re.fullmatch(r"\\?[A-Za-z]+", key):
            table.report(key, "a macro's name holds letters only", r"Write it as RR = '\mathbb{R}'.")
        elif (expansion := table.read(key, _expansion)) is not None:
            macros["\\" + key.lstrip("\\")] = expansion
    return macros


def _with_verdicts(table: Table, settings: Settings) -> Settings:
    """A label counts as an alias too, unless it is the name of another verdict, or its alias."""
    verdicts = dict(settings.verdicts)
    aliases: dict[str, str] = {}
    labels: dict[str, list[str]] = {}
    described = {*verdicts, WITHDRAWN.slug, *map(verdict_slug, table.data)}
    for written, entry in table.tables():
        entry.allow(list(VERDICT_READERS))
        verdict = built_in(meant := one_line(written))._replace(**entry.read_all(VERDICT_READERS))
        verdict = verdict._replace(aliases=tuple(alias for alias in verdict.aliases if alias != verdict.slug))
        verdicts[verdict.slug] = verdict
        meant = verdict.slug if verdict.slug in (*settings.verdicts, WITHDRAWN.slug) else meant
        labels.setdefault(verdict_slug(verdict.label), []).append(meant)
        for alias in verdict.aliases:
            if alias in described or aliases.setdefault(alias, meant) != meant:
                entry.report("aliases", "one of these already names another verdict", "Keep it under one verdict.")
    own_labels = {label: meant[0] for label, meant in labels.items() if len(meant) == 1 and label not in described}
    return replace(settings, verdicts=verdicts, verdict_aliases=translated_aliases(described) | own_labels | aliases)


def _topics(table: Table) -> dict[str, Topic]:
    topics = {}
    for written, entry in table.tables():
        entry.allow(list(TOPIC_READERS))
        topic = Topic(topic_slug(written), one_line(written))._replace(**entry.read_all(TOPIC_READERS))
        if not topic.label:
            table.report(written, "a topic needs a name", "Write it as [topics.dropout].")
        elif topic.slug in topics:
            table.report(written, "another topic has the same address", "Join them, or rename one.")
        else:
            topics[topic.slug] = topic
    return topics
