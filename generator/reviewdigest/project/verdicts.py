"""The built-in verdicts, and what `[verdicts]` in the settings makes of them."""

from collections.abc import Collection
from typing import NamedTuple

from reviewdigest.slugs import verdict_slug
from reviewdigest.translatable import translatable

NEUTRAL = "#5d6570"


class Verdict(NamedTuple):
    slug: str
    label: str
    meaning: str = ""
    colour: str = NEUTRAL
    symbol: str = "•"
    aliases: tuple[str, ...] = ()  # as slugs


VERDICTS = (
    Verdict(
        "accept",
        translatable("Accept"),
        translatable("The review finds that the paper supports its main claims."),
        "#1d7347",
        "✓",
    ),
    Verdict(
        "conditional",
        translatable("Conditional"),
        translatable("The review finds that the main claims may hold, but only if the gaps that it names are closed."),
        "#d49a14",
        "◐",
    ),
    Verdict(
        "reject",
        translatable("Reject"),
        translatable("The review finds that the paper does not support a central claim."),
        "#b3261e",
        "✕",
    ),
    Verdict("unverdicted", translatable("Unverdicted"), translatable("The review reached no verdict."), NEUTRAL, "?"),
)
# The fate of a paper and no judgement of it, so it is not among the verdicts that every site lists.
WITHDRAWN = Verdict("withdrawn", translatable("Withdrawn"), translatable("The paper was withdrawn."), NEUTRAL, "–")
_BUILT_IN = {verdict.slug: verdict for verdict in (*VERDICTS, WITHDRAWN)}
# As the shipped catalogues have them. They count on a site in any language, so that its language moves no address.
_TRANSLATIONS = {
    "accept": ("Annahme", "Aceptación", "Acceptation", "採択", "接收"),
    "conditional": ("Mit Auflagen", "Con condiciones", "Sous conditions", "条件付き", "有条件接收"),
    "reject": ("Ablehnung", "Rechazo", "Rejet", "不採択", "拒稿"),
    "unverdicted": ("Ohne Urteil", "Sin veredicto", "Sans verdict", "判定なし", "未判定"),
    "withdrawn": ("Zurückgezogen", "Retirado", "Retiré", "取り下げ", "已撤回"),
}


def translated_aliases(described: Collection[str]) -> dict[str, str]:
    """By slug, the verdict that each shipped translation means, unless the editor has described that word."""
    aliases = {verdict_slug(word): meant for meant, words in _TRANSLATIONS.items() for word in words}
    return {alias: meant for alias, meant in aliases.items() if alias not in described}


def built_in(written: str) -> Verdict:
    """An unknown verdict is shown as written, in a neutral colour."""
    name = verdict_slug(written)
    return _BUILT_IN.get(name) or Verdict(name, written)
