"""The stylesheet of the editor's colours, each adjusted until it can be read in both schemes."""

import colorsys
from collections.abc import Mapping

# The tints that site.css puts behind coloured text cost some contrast, so this is above WCAG's 4.5.
_LIGHT, _LEAST_ON_LIGHT = "#fcfbf8", 5.6
_DARK, _LEAST_ON_DARK = "#16181c", 7.5
# A bar in a chart needs less contrast than text, which leaves its hue easier to tell from the next.
_FILL_SHARE = 0.55


def colour_styles(accent: str, verdicts: Mapping[str, str]) -> str:
    """`verdicts` maps each slug to its colour."""

    def rules(background: str, least: float) -> str:
        lines = [f":root {{ --accent: {readable(accent, background, least)}; }}"]
        for slug, colour in verdicts.items():
            selector = f'[data-verdict="{slug}"], [data-tone="{slug}"]'
            text, fill = readable(colour, background, least), readable(colour, background, least * _FILL_SHARE)
            lines.append(f"{selector} {{ --verdict: {text}; --verdict-fill: {fill}; }}")
        return "\n".join(lines)

    dark = rules(_DARK, _LEAST_ON_DARK)
    return f"{rules(_LIGHT, _LEAST_ON_LIGHT)}\n@media screen and (prefers-color-scheme: dark) {{\n{dark}\n}}\n"


def readable(colour: str, background: str, least: float) -> str:
    """The same hue, lightened or darkened only as far as the contrast needs."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))
    step = 0.01 if _luminance(background) < 0.5 else -0.01
    while contrast(colour, background) < least:
        lightness = min(1.0, max(0.0, lightness + step))
        channels = colorsys.hls_to_rgb(hue, lightness, min(saturation, 0.72))
        colour = "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)
    return colour


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _channels(colour: str) -> list[float]:
    return [byte / 255 for byte in bytes.fromhex(colour[1:])]


def _luminance(colour: str) -> float:
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in _channels(colour))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
