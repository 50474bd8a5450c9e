"""Turns any colour into shades that can be read on the app's light and dark backgrounds."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import ImageColor

from daywise.programme import DaywiseError
from daywise.service.look.messages import NotAColour

Rgb = tuple[int, ...]

MIN_CONTRAST = 4.6
"""WCAG asks 4.5 of text, and checkers round differently."""
WASH = 0.14
"""The colour's share in the tint behind a chosen tab or chip."""
STEPS = 100
# The style sheet's --card, --paper and --sunk; in the dark also --night.
LIGHT = ("#ffffff", "#faf6ef", "#f0eade")
DARK = ("#1e212e", "#14161f", "#282c3c", "#2a2f52")


@dataclass(frozen=True, slots=True)
class Palette:
    """For each colour scheme, a shade for text and buttons, and a tint on which that can be read."""

    light: str
    light_wash: str
    dark: str
    dark_wash: str


def parse_colour(typed: str) -> str:
    """As #rrggbb, from any of CSS's usual spellings, or hexadecimal digits alone."""
    for spelling in (typed, f"#{typed}"):
        try:
            rgb = _rgb(spelling)
        except ValueError:
            continue
        if max(rgb) <= 255:
            return _hex(rgb)
    raise DaywiseError(NotAColour(typed[:40]))


def palette(colour: str) -> Palette:
    light_wash = _wash(colour, LIGHT[0])
    dark_wash = _wash(colour, DARK[0])
    return Palette(
        light=_readable(colour, (*LIGHT, light_wash), towards=0),
        light_wash=light_wash,
        dark=_readable(colour, (*DARK, dark_wash), towards=1),
        dark_wash=dark_wash,
    )


def _readable(colour: str, backgrounds: Sequence[str], towards: float) -> str:
    """The same hue, with its lightness moved no further than it takes."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in _rgb(colour)))
    for step in range(STEPS + 1):
        parts = colorsys.hls_to_rgb(hue, lightness + (towards - lightness) * step / STEPS, saturation)
        shade = _hex(tuple(round(255 * part) for part in parts))
        if all(_contrast(shade, background) >= MIN_CONTRAST for background in backgrounds):
            break
    return shade


def _wash(colour: str, card: str) -> str:
    pairs = zip(_rgb(colour), _rgb(card), strict=True)
    return _hex(tuple(round(WASH * own + (1 - WASH) * behind) for own, behind in pairs))


def _contrast(one: str, other: str) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    """Relative luminance, as WCAG 2 defines it."""
    parts = (part / 255 for part in _rgb(colour))
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _rgb(colour: str) -> Rgb:
    return ImageColor.getrgb(colour)[:3]


def _hex(rgb: Rgb) -> str:
    return f"#{bytes(rgb).hex()}"
